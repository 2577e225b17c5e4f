"""What the dialogs have in common, and the small standard ones."""

from __future__ import annotations

from collections.abc import Callable, Mapping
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

from core.language import _
from core.notices import Refusal

from ..widgets.controls import column, configured, label

Role = QMessageBox.ButtonRole
Answers = Mapping[str, tuple[Role, Callable[[], object] | None]]  # by the text of their buttons


def present(dialog: QDialog) -> None:
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.open()


class FormDialog(QDialog):
    """If `submit` raises a refusal, the dialog stays open and shows the reason."""

    def __init__(self, parent: QWidget, title: str, verb: str) -> None:
        super().__init__(parent)
        configured(self, windowTitle=title, minimumWidth=340)
        self.problem = label(role="error", wrap=True)
        self._buttons = QDialogButtonBox()
        self.confirm = self._buttons.addButton(verb, QDialogButtonBox.ButtonRole.AcceptRole)
        self.confirm.setDefault(True)
        self._buttons.addButton(_("Cancel"), QDialogButtonBox.ButtonRole.RejectRole)
        self._buttons.accepted.connect(self._submit)
        self._buttons.rejected.connect(self.reject)

    def fill(self, *parts: QWidget | QLayout) -> None:
        self.setLayout(column(*parts, self.problem, self._buttons, margin=14, spacing=8))
        present(self)

    def submit(self) -> None:
        raise NotImplementedError

    def _submit(self) -> None:
        try:
            self.submit()
        except Refusal as refusal:
            self.problem.setText(str(refusal))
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


def choose_file(parent: QWidget, title: str, folder: Path, chosen: Callable[[Path], object]) -> None:
    tables = "*.genclf *.csv *.tsv *.txt *.dat *.data *.xlsx *.xlsm *.xls *.ods *.arff"
    dialog = QFileDialog(parent, title, str(folder), f"{_('Projects and tables')} ({tables});;{_('All files')} (*)")
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    dialog.fileSelected.connect(lambda name: chosen(Path(name)))
    present(dialog)


def choose_target(
    parent: QWidget, title: str, stem: Path, kinds: Mapping[str, str], chosen: Callable[[Path], object]
) -> None:
    """`kinds` describes each suffix. A file name without a suffix gets that of the selected filter."""
    filters = {f"{name} (*{suffix})": suffix for suffix, name in kinds.items()}
    dialog = QFileDialog(parent, title, str(stem.parent))
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setNameFilters(list(filters))
    dialog.setDefaultSuffix(next(iter(kinds)))
    dialog.selectFile(stem.name + next(iter(kinds)))
    dialog.filterSelected.connect(lambda picked: dialog.setDefaultSuffix(filters.get(picked, "")))
    dialog.fileSelected.connect(lambda name: chosen(Path(name)))
    present(dialog)
