"""The `.genclf` project: a zip archive of `project.json`, and of the rows as raw little-endian arrays."""

from __future__ import annotations

import zipfile
import zlib
from dataclasses import replace
from pathlib import Path
from typing import Any, BinaryIO

import msgspec
import numpy as np

from ... import limits
from ...analysis.document import Document, LessonStep, Notes, ProblemDocument, View
from ...analysis.edits.names import NameChange, with_names
from ...analysis.edits.privacy import datasets_of, without_deleted_texts, without_other_columns
from ...data.blocks import UNLABELLED
from ...data.dataset import Dataset
from ...fitting.problems.problem import GivenProblem
from ...language import N_
from ...notices import Refusal
from ...progress import tracked
from ..disk import PathLike, content_digest, reading, real_path, replacing
from ..project import MANIFEST, Project
from .manifest import Manifest, SavedDataset, SavedExercise, SavedStep, restored_truth, saved_sources, saved_truth
from .source import SavedSource
from .structs import SavedProblem, restored_settings, saved_settings
from .versions import check_head, damaged, encode
from .view import SavedView

FORMAT = "genclf-project"
VERSION = 3

# What reading a damaged archive can raise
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


def save_project(path: PathLike, project: Project, expected_digest: str | None = None, private: bool = False) -> str:
    """Returns the new file's digest. With `expected_digest`, it replaces only a file that still has that one.

    The new file is read back before it takes the old one's place. Only a `private` copy holds its table's whole path.
    """
    document, view = without_deleted_texts(project.document, project.view)
    view = without_other_columns(view, document.dataset)
    folder = None if private else real_path(path).parent
    with replacing(path, expected_digest) as file:
        try:
            _write(file, document, view, folder)
            _read(file, folder)
        except (Refusal, UnicodeError) as error:
            wording = N_(
                "It was not saved, because it would not open again. Nothing was changed. Undo the last change, and "
                "save again."
            )
            raise Refusal("unsaveable", wording) from error
        return content_digest(file)


def _write(file: BinaryIO, document: Document, view: View, folder: Path | None) -> None:
    source = None if document.exercise else document.source  # an exercise is for handing out
    notes = document.notes
    steps = notes.steps if notes else ()
    datasets = datasets_of(document)
    manifest = Manifest(
        format=FORMAT,
        version=VERSION,
        datasets=[SavedDataset.of(dataset) for dataset in datasets],
        settings=saved_settings(document.spec),
        view=SavedView.of(view),
        truth=saved_truth(document.truth),
        sources=saved_sources(document.truth),
        credit=document.credit,
        given=SavedProblem.of(document.problem) if isinstance(document, ProblemDocument) else None,
        exercise=SavedExercise.of(document.exercise) if document.exercise else None,
        test=None if document.test is None else datasets.index(document.test),
        title=notes.title if notes else None,
        steps=[SavedStep.of(step, datasets) for step in steps],
        markdown=bool(notes and notes.markdown),
        sequel=notes.sequel if notes else "",
        read_from=SavedSource.of(source, folder) if source else None,
    )
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr(MANIFEST, encode(manifest))
        for at, dataset in enumerate(datasets):
            with archive.open(f"{at}/values", "w", force_zip64=True) as member:
                for block in tracked(dataset.blocks):
                    member.write(block.values.astype("<f8", copy=False).tobytes())
            archive.writestr(f"{at}/labels", dataset.given_labels.astype("<i2").tobytes())


def load_project(path: PathLike, private: bool = False) -> Project:
    with reading(path), Path(path).open("rb") as file:
        return _read(file, None if private else real_path(path).parent)


def _read(file: BinaryIO, folder: Path | None) -> Project:
    wording = N_("It is not a genclf project. If it is a table, give it the suffix of its kind.")
    foreign = Refusal("foreign-file", wording)
    file.seek(0)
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
            return _read_project(msgspec.json.decode(content, type=Manifest), archive, folder)
    except Refusal:
        raise
    except _DAMAGE as error:
        raise damaged(error) from error


def _read_project(manifest: Manifest, archive: zipfile.ZipFile, folder: Path | None) -> Project:
    datasets = [_read_dataset(data, archive, at) for at, data in enumerate(manifest.datasets)]
    steps = tuple(step.restored(datasets) for step in manifest.steps)
    spec = restored_settings(manifest.settings)
    spec.classifier  # noqa: B018 (refuses a model that this program does not have)
    document = Document(
        dataset=datasets[0],
        spec=spec,
        truth=restored_truth(manifest.truth, manifest.sources),
        notes=None if manifest.title is None else Notes(manifest.title, steps, manifest.markdown, manifest.sequel),
        credit=manifest.credit,
        exercise=manifest.exercise.restored() if manifest.exercise else None,
        test=None if manifest.test is None else datasets[manifest.test],
        source=manifest.read_from.restored(folder) if manifest.read_from else None,
    )
    if manifest.given:
        document = document.holding(document.dataset, manifest.given.restored())
    if manifest.version < 3:
        document = _upgrade(document)
    _check(document)
    selected = min(max(manifest.view.selected, 0), len(datasets[0].classes) - 1)
    return Project(document, replace(manifest.view.restored(), selected=selected))


def _upgrade(document: Document) -> Document:
    """Up to version 2, a step held its dataset without its problem or test file, and nothing followed a new name.

    "Do it" could so part a problem from its dataset, and test rows could be left with no list of classes.
    """
    has_no_rows = not len(document.dataset)
    if isinstance(document, ProblemDocument) and has_no_rows and not _matches(document.problem, document.dataset):
        document = with_names(document, document.problem.dataset())
    dataset = document.dataset

    def upgrade_step(step: LessonStep) -> LessonStep:
        if step.data is None or step.start:
            return step
        change = NameChange.between(step.data, dataset)
        if isinstance(document, ProblemDocument) and not len(step.data):
            # The step's own problem is lost, so it leaves the present one as it is.
            return replace(change.step(step), data=None)
        if not change.classes or None in change.classes.values():
            return step
        if not np.array_equal(step.data.counts, dataset.counts):  # another class may have taken the place of one
            return step
        return NameChange.between(step.data, change.renamed(step.data)).step(step)

    notes = document.notes
    if notes:
        notes = replace(notes, steps=tuple(map(upgrade_step, notes.steps)))
    test = document.test
    if test is not None and not test.classes:
        test = replace(test, classes=dataset.classes)
    elif test is not None:  # they may have kept a name that "Do it" took back
        test = NameChange.between(test, replace(test, classes=dataset.classes)).renamed(test)
    return replace(document, notes=notes, test=test)


def _check(document: Document) -> None:
    document.dataset.positions(document.spec.features or ())
    if not all(dataset.classes for dataset in datasets_of(document)):
        raise ValueError("a dataset has no classes")
    problems: list[tuple[GivenProblem | None, Dataset]] = []
    if isinstance(document, ProblemDocument):
        problems.append((document.problem, document.dataset))
    if document.notes:
        problems += [(step.problem, step.data) for step in document.notes.steps if step.data is not None]
    if any(problem and not _matches(problem, dataset) for problem, dataset in problems):
        raise ValueError("the problem does not match its columns and classes")


def _matches(problem: GivenProblem, dataset: Dataset) -> bool:
    own = problem.dataset()
    return not len(dataset) and (own.columns, own.class_names) == (dataset.columns, dataset.class_names)


def _read_dataset(data: SavedDataset, archive: zipfile.ZipFile, at: int) -> Dataset:
    limits.check_shape(data.rows, len(data.columns))
    limits.check_classes(len(data.classes))
    labels: Any = np.frombuffer(archive.read(f"{at}/labels"), "<i2").reshape(data.rows)
    values: Any = np.frombuffer(archive.read(f"{at}/values"), "<f8").reshape(len(labels), len(data.columns))
    dataset = data.without_rows().with_rows(values, labels)
    if not dataset.names or any(len(set(names)) < len(names) for names in (dataset.names, dataset.class_names)):
        raise ValueError("columns and classes need different names")
    if ((labels < UNLABELLED) | (labels >= len(data.classes))).any() or np.isinf(values).any():
        raise ValueError("a row is out of range")
    if data.frame is not None and not 1e-100 < data.frame < 1e100:
        raise ValueError("the frame is out of range")
    for j, column in enumerate(data.columns):
        if column.levels is None:
            continue
        positions = values[~np.isnan(values[:, j]), j]
        if not np.isin(positions, range(len(column.levels))).all():
            raise ValueError("a text cell is out of range")
    if not all(0 <= row < data.rows for row in data.left_out):
        raise ValueError("a row that is left out does not exist")
    return dataset.leaving_out(data.left_out)
