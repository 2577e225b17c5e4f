"""A project's file: a zip archive of `project.json` and the rows as raw little-endian arrays."""

from __future__ import annotations

import zipfile
import zlib
from dataclasses import replace
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from .. import limits
from ..data.blocks import UNLABELLED
from ..data.dataset import Dataset
from ..document import Document, Notes
from ..fitting.problem import GivenProblem
from ..language import N_
from ..notices import Refusal
from ..progress import tracked
from .disk import PathLike, content_digest, reading, replacing
from .formats.exercise import SavedExercise
from .formats.manifest import Manifest, SavedDataset, SavedStep, restored_truth, saved_sources, saved_truth
from .formats.problem import SavedProblem
from .formats.settings import restored_settings, saved_settings
from .formats.versions import check_head, damaged, encode
from .formats.view import SavedView
from .project import MANIFEST, Project

FORMAT, VERSION = "genclf-project", 3


def write_archive(path: PathLike, project: Project, expected_digest: str | None) -> str:
    document, notes = project.document, project.document.notes
    steps = notes.steps if notes else ()
    starts = [step.start for step in steps if step.start]
    others = (data for data in (document.test, *(step.data for step in (*steps, *starts))) if data is not None)
    datasets = list(dict.fromkeys([document.dataset, *others]))
    manifest = Manifest(
        format=FORMAT,
        version=VERSION,
        datasets=[SavedDataset.of(dataset) for dataset in datasets],
        settings=saved_settings(document.spec),
        view=SavedView.of(project.view),
        truth=saved_truth(document.truth),
        sources=saved_sources(document.truth),
        credit=document.credit,
        given=SavedProblem.of(document.given) if document.given else None,
        exercise=SavedExercise.of(document.exercise) if document.exercise else None,
        test=None if document.test is None else datasets.index(document.test),
        title=notes.title if notes else None,
        steps=[SavedStep.of(step, datasets) for step in steps],
        markdown=bool(notes and notes.markdown),
        sequel=notes.sequel if notes else "",
    )
    with replacing(path, expected_digest) as file:
        with zipfile.ZipFile(file, "w") as archive:
            archive.writestr(MANIFEST, encode(manifest))
            for at, dataset in enumerate(datasets):
                with archive.open(f"{at}/values", "w", force_zip64=True) as member:
                    for block in tracked(dataset.blocks):
                        member.write(block.values.astype("<f8", copy=False).tobytes())
                archive.writestr(f"{at}/labels", dataset.labels.astype("<i2").tobytes())
        return content_digest(file)


def read_archive(path: PathLike) -> Project:
    foreign = Refusal(
        "foreign-file", N_("It is not a genclf project. If it is a table, give it the suffix of its kind.")
    )
    with reading(path), Path(path).open("rb") as file:
        if file.read(2) != b"PK":
            raise foreign
        try:
            with zipfile.ZipFile(file) as archive:
                if MANIFEST not in archive.namelist():
                    raise foreign
                # Our own archives are not compressed, so this stops only one that would unpack to far more.
                limits.check_bytes(sum(member.file_size - member.compress_size for member in archive.infolist()))
                content = archive.read(MANIFEST)
                check_head(content, FORMAT, VERSION, foreign)
                return _project(msgspec.json.decode(content, type=Manifest), archive)
        except Refusal:
            raise
        except _DAMAGE as error:
            raise damaged(error) from error


_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    msgspec.MsgspecError,
    ValueError,
    LookupError,
    EOFError,
    RuntimeError,
    OSError,
)


def _project(manifest: Manifest, archive: zipfile.ZipFile) -> Project:
    datasets = [_dataset(data, archive, at) for at, data in enumerate(manifest.datasets)]
    steps = tuple(step.restored(datasets) for step in manifest.steps)
    spec = restored_settings(manifest.settings)
    spec.classifier  # noqa: B018 (refuses a model that this program does not have)
    datasets[0].positions(spec.features or ())
    document = Document(
        dataset=datasets[0],
        spec=spec,
        truth=restored_truth(manifest.truth, manifest.sources),
        notes=None if manifest.title is None else Notes(manifest.title, steps, manifest.markdown, manifest.sequel),
        credit=manifest.credit,
        given=_problem(manifest.given, datasets[0]) if manifest.given else None,
        exercise=manifest.exercise.restored() if manifest.exercise else None,
        test=None if manifest.test is None else datasets[manifest.test],
    )
    selected = min(max(manifest.view.selected, 0), len(datasets[0].classes) - 1)
    return Project(document, replace(manifest.view.restored(), selected=selected))


def _problem(saved: SavedProblem, dataset: Dataset) -> GivenProblem:
    problem = saved.restored()
    own = problem.dataset()
    if len(dataset) or (own.columns, own.class_names) != (dataset.columns, dataset.class_names):
        raise ValueError("the problem does not match its columns and classes")
    return problem


def _dataset(data: SavedDataset, archive: zipfile.ZipFile, at: int) -> Dataset:
    limits.check_shape(data.rows, len(data.columns))
    limits.check_classes(len(data.classes))
    labels: Any = np.frombuffer(archive.read(f"{at}/labels"), "<i2").reshape(data.rows)
    values: Any = np.frombuffer(archive.read(f"{at}/values"), "<f8").reshape(len(labels), len(data.columns))
    dataset = data.without_rows().with_rows(values, labels)
    if not all(names and len(set(names)) == len(names) for names in (dataset.names, dataset.class_names)):
        raise ValueError("columns and classes need different names")
    if ((labels < UNLABELLED) | (labels >= len(data.classes))).any() or np.isinf(values).any():
        raise ValueError("a row is out of range")
    if data.frame is not None and not 1e-100 < data.frame < 1e100:
        raise ValueError("the frame is out of range")
    for j, column in enumerate(data.columns):
        if (
            column.levels is not None
            and not np.isin(values[~np.isnan(values[:, j]), j], range(len(column.levels))).all()
        ):
            raise ValueError("a text cell is out of range")
    return dataset
