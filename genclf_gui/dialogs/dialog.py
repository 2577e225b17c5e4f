"""What the dialogs have in common, and the small standard ones."""

from __future__ import annotations

import os
from collections.abc import Callable, Collection, Mapping, Sequence
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import (
    QColorDialog,
    QDialog,
    QDialogButtonBox,
    QFileDialog,
    QLayout,
    QLineEdit,
    QMessageBox,
    QWidget,
)

from core.files.disk import same_file
from core.files.location import Location
from core.files.tables.formats import SUFFIXES
from core.language import _
from core.notices import Refusal

from ..widgets.controls import announce, column, configured, label

LEAST_WIDTH = 312  # pixels
Role = QMessageBox.ButtonRole
Answers = Mapping[str, tuple[Role, Callable[[], object] | None]]  # by the text of their buttons


def present(dialog: QDialog) -> None:
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.open()


class FormDialog(QDialog):
    """If `submit` raises a refusal, the dialog stays open and shows the reason."""

    def __init__(self, parent: QWidget, title: str, verb: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.error_label = label(role="error", wrap=True)
        self._buttons = QDialogButtonBox()
        self.confirm = self._buttons.addButton(verb, QDialogButtonBox.ButtonRole.AcceptRole)
        self.confirm.setDefault(True)
        self._buttons.addButton(_("Cancel"), QDialogButtonBox.ButtonRole.RejectRole)
        self._buttons.accepted.connect(self._submit)
        self._buttons.rejected.connect(self.reject)

    def fill(self, *parts: QWidget | QLayout) -> None:
        layout = column(*parts, self.error_label, self._buttons, margin=14, spacing=8)
        layout.addStrut(LEAST_WIDTH)  # a minimum width of the dialog would override what its parts need
        self.setLayout(layout)
        present(self)

    def submit(self) -> None:
        raise NotImplementedError

    def _submit(self) -> None:
        try:
            self.submit()
        except Refusal as refusal:
            self.error_label.setText(str(refusal))
            announce(self, str(refusal))
        else:
            self.accept()


class TextDialog(FormDialog):
    def __init__(self, parent: QWidget, title: str, text: str, entered: Callable[[str], None]) -> None:
        super().__init__(parent, title, _("OK"))
        self._entered = entered
        self._field = configured(QLineEdit(text), accessibleName=title, minimumWidth=280)
        self._field.selectAll()
        self.fill(self._field)

    def submit(self) -> None:
        self._entered(self._field.text())


def ask(parent: QWidget, text: str, answers: Answers, details: str = "") -> QMessageBox:
    box = QMessageBox(QMessageBox.Icon.Warning, "genclf", text, parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setDetailedText(details)
    for title, (role, run) in answers.items():
        answer = box.addButton(title, role)
        if run:
            answer.clicked.connect(lambda _checked=False, run=run: run())
    present(box)
    return box


def warn(parent: QWidget, text: str) -> None:
    ask(parent, text, {_("OK"): (Role.AcceptRole, None)})


def choose_colour(parent: QWidget, colour: str, chosen: Callable[[str], None]) -> None:
    dialog = QColorDialog(QColor(colour), parent)
    dialog.colorSelected.connect(lambda picked: chosen(picked.name()))
    present(dialog)


def _file_dialog(parent: QWidget, title: str, folder: Path) -> QFileDialog:
    tables = " ".join(f"*{suffix}" for suffix in (".genclf", ".toml", *SUFFIXES))
    return QFileDialog(parent, title, str(folder), f"{_('All files')} (*);;{_('Projects and tables')} ({tables})")


def choose_file(parent: QWidget, title: str, folder: Path, chosen: Callable[[Path], object]) -> None:
    dialog = _file_dialog(parent, title, folder)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    dialog.fileSelected.connect(lambda name: chosen(Path(name)))
    present(dialog)


def choose_files(parent: QWidget, title: str, folder: Path, chosen: Callable[[Location], object]) -> None:
    """One or several. They are sorted, since the order of the clicks means nothing."""
    dialog = _file_dialog(parent, title, folder)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFiles)
    dialog.filesSelected.connect(lambda names: chosen(Location.of(sorted(names))))
    present(dialog)


def choose_folder(parent: QWidget, title: str, folder: Path, chosen: Callable[[Location], object]) -> None:
    dialog = QFileDialog(parent, title, str(folder))
    dialog.setFileMode(QFileDialog.FileMode.Directory)
    dialog.fileSelected.connect(lambda name: chosen(Location.of(name)))
    present(dialog)


def final_name(typed: Path, selected: str, known: Collection[str]) -> Path:
    """A known suffix that is typed wins over the one that is selected. Any other ending is part of the name."""
    if typed.suffix.lower() in known:
        return typed
    return typed.with_name(typed.name + selected)


def choose_target(
    parent: QWidget,
    title: str,
    stem: Path,
    kinds: Mapping[str, str],
    chosen: Callable[[Path], object],
    inputs: Sequence[Path] = (),
    unfit: Collection[str] = (),
) -> None:
    """`kinds` describes each suffix. Asks before a file is replaced, except for `inputs`, which `chosen` refuses.
    It also gets, to refuse, a name that ends in one of the `unfit` suffixes.

    Native dialogs differ in whether and when they add a suffix, so both the suffix and the question are ours.
    """
    filters = {f"{name} (*{suffix})": suffix for suffix, name in kinds.items()}
    suffixes = list(kinds)
    dialog = QFileDialog(parent, title, str(stem.parent))
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setOption(QFileDialog.Option.DontConfirmOverwrite)
    dialog.setNameFilters(list(filters))
    dialog.selectFile(stem.name if len(suffixes) > 1 else stem.name + suffixes[0])

    def on_selected(name: str) -> None:
        selected = filters.get(dialog.selectedNameFilter(), suffixes[0])
        path = final_name(Path(name), selected, [*suffixes, *unfit])
        is_refused = path.suffix.lower() in unfit or any(same_file(path, source) for source in inputs)
        if is_refused or not os.path.exists(path):  # noqa: PTH110
            chosen(path)
            return
        answers: Answers = {
            _("Choose another name…"): (
                Role.AcceptRole,
                lambda: choose_target(parent, title, path.with_suffix(""), kinds, chosen, inputs, unfit),
            ),
            _("Replace"): (Role.DestructiveRole, lambda: chosen(path)),
            _("Cancel"): (Role.RejectRole, None),
        }
        ask(parent, _("“{name}” already exists. Replace it?").format(name=path.name), answers)

    dialog.fileSelected.connect(on_selected)
    present(dialog)
