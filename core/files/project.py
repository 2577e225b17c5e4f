"""The `.genclf` project: a zip archive of `project.json` and the rows as raw little-endian arrays."""

from __future__ import annotations

import zipfile
import zlib
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from .. import limits
from ..data.blocks import UNLABELLED, split
from ..data.classes import ClassLabel
from ..data.dataset import Column, Dataset
from ..document import Document, LessonStep, Notes, Source, View
from ..language import N_
from ..models.registry import model_kind
from ..models.spec import ModelSpec
from ..notices import Refusal
from ..progress import tracked
from .disk import PathLike, reading, replacing
from .versions import check_head, damaged, encode

SUFFIX, FORMAT, VERSION = ".genclf", "genclf-project", 1
_MANIFEST = "project.json"


@dataclass(frozen=True, eq=False)
class Project:
    document: Document
    view: View


class _Data(msgspec.Struct):
    columns: tuple[Column, ...]
    classes: tuple[ClassLabel, ...]
    rows: int
    frame: float | None
    label: str
    missing: tuple[str, ...] | None = None
    header: tuple[str, ...] | None = None


class _Step(msgspec.Struct):
    text: str
    settings: ModelSpec | None
    view: View | None
    data: int | None  # a position in `datasets`
    panel: str | None
    truth: dict[str, Source] = {}


class _Manifest(msgspec.Struct):
    format: str
    version: int
    datasets: list[_Data]  # the project's own, then its test rows and any that its steps bring in
    settings: ModelSpec
    view: View
    truth: dict[str, Source]
    credit: str
    test: int | None
    title: str | None  # of the notes
    steps: list[_Step]


def save_project(path: PathLike, project: Project) -> None:
    document, notes = project.document, project.document.notes
    steps = notes.steps if notes else ()
    others = (data for data in (document.test, *(step.data for step in steps)) if data is not None)
    datasets = list(dict.fromkeys([document.dataset, *others]))
    manifest = _Manifest(
        FORMAT,
        VERSION,
        [_Data(d.columns, d.classes, len(d), d.frame, d.label, d.missing, d.header) for d in datasets],
        document.spec,
        project.view,
        document.truth,
        document.credit,
        None if document.test is None else datasets.index(document.test),
        notes.title if notes else None,
        [
            _Step(s.text, s.spec, s.view, None if s.data is None else datasets.index(s.data), s.panel, s.truth)
            for s in steps
        ],
    )
    with replacing(path) as file, zipfile.ZipFile(file, "w") as archive:
        archive.writestr(_MANIFEST, encode(manifest))
        for at, dataset in enumerate(datasets):
            with archive.open(f"{at}/values", "w", force_zip64=True) as member:
                for block in tracked(dataset.blocks):
                    member.write(block.values.astype("<f8", copy=False).tobytes())
            archive.writestr(f"{at}/labels", dataset.labels.astype("<i2").tobytes())


def is_project(path: PathLike) -> bool:
    if Path(path).suffix.lower() == SUFFIX:
        return True
    with reading(path):
        if not Path(path).is_file():
            return False
        with Path(path).open("rb") as file:
            return file.read(30 + len(_MANIFEST))[30:] == _MANIFEST.encode()  # the first name in the archive


def load_project(path: PathLike) -> Project:
    foreign = Refusal(
        "foreign-file", N_("It is not a genclf project. If it is a table, give it the suffix of its kind.")
    )
    with reading(path), Path(path).open("rb") as file:
        if file.read(2) != b"PK":
            raise foreign
        try:
            with zipfile.ZipFile(file) as archive:
                if _MANIFEST not in archive.namelist():
                    raise foreign
                # Our own archives are not compressed, so this stops only one that would unpack to far more.
                limits.check_bytes(sum(member.file_size - member.compress_size for member in archive.infolist()))
                content = archive.read(_MANIFEST)
                check_head(content, FORMAT, VERSION, foreign)
                return _project(msgspec.json.decode(content, type=_Manifest), archive)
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


def _project(manifest: _Manifest, archive: zipfile.ZipFile) -> Project:
    datasets = [_dataset(data, archive, at) for at, data in enumerate(manifest.datasets)]
    steps = (
        LessonStep(s.text, s.settings, s.view, None if s.data is None else datasets[s.data], s.panel, s.truth)
        for s in manifest.steps
    )
    notes = None if manifest.title is None else Notes(manifest.title, tuple(steps))
    model_kind(manifest.settings.model)
    datasets[0].positions(manifest.settings.features or ())
    truths = manifest.truth, *(step.truth for step in manifest.steps)
    if not all(0 < source.weight < 1e150 for truth in truths for source in truth.values()):
        raise ValueError("a true class has no weight")
    view = replace(manifest.view, selected=min(max(manifest.view.selected, 0), len(datasets[0].classes) - 1))
    test = None if manifest.test is None else datasets[manifest.test]
    return Project(Document(datasets[0], manifest.settings, manifest.truth, notes, manifest.credit, test), view)


def _dataset(data: _Data, archive: zipfile.ZipFile, at: int) -> Dataset:
    limits.check_shape(data.rows, len(data.columns))
    limits.check_classes(len(data.classes))
    labels: Any = np.frombuffer(archive.read(f"{at}/labels"), "<i2").reshape(data.rows)
    values: Any = np.frombuffer(archive.read(f"{at}/values"), "<f8").reshape(len(labels), len(data.columns))
    dataset = Dataset(
        data.columns,
        data.classes,
        split(values, labels),
        data.frame,
        data.label,
        missing=data.missing,
        header=data.header,
    )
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
