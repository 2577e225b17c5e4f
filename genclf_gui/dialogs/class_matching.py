"""Asks which of the model's classes each value in a test file is."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtWidgets import QGridLayout, QWidget

from core.files.class_matching import NO_CLASS, ClassMatch
from core.language import _

from ..widgets.controls import ComboBox, column, label

ACROSS = 3  # values in a row
LONGEST_VALUE = 16  # characters that are shown


class ClassQuestions(QWidget):
    """It is hidden while every value is spelt like a class."""

    def __init__(self, answered: Callable[[dict[str, str]], None]) -> None:
        super().__init__()
        self._answered = answered
        self._answers: dict[str, str] = {}
        self._boxes: dict[str, ComboBox] = {}
        self._heading = label(wrap=True)
        self._grid = QGridLayout()
        for place in range(ACROSS):
            self._grid.setColumnStretch(2 * place + 1, 1)
        self.setLayout(column(self._heading, self._grid))
        self.hide()

    def show_match(self, match: ClassMatch | None, classes: Sequence[str]) -> None:
        self.setVisible(match is not None and match.needs_answers)
        if match is None or not match.needs_answers:
            return
        self._heading.setText(_("Which class is each value in the column “{column}”?").format(column=match.column))
        if list(self._boxes) != list(match.classes):
            self._make_boxes(list(match.classes), classes)
        for value, name in match.classes.items():
            self._boxes[value].show_value(name)
        if match.unknown:
            self._boxes[match.unknown[0]].setFocus()

    def _make_boxes(self, values: list[str], classes: Sequence[str]) -> None:
        for widget in self.findChildren(QWidget):
            if self._grid.indexOf(widget) >= 0:
                self._grid.removeWidget(widget)
                widget.hide()
                widget.deleteLater()
        self._boxes = {}
        options = {name: name for name in classes} | {NO_CLASS: _("none: do not judge")}
        for at, value in enumerate(values):
            box = ComboBox(_("Class of “{value}”").format(value=value), options, partial(self._answer, value))
            box.setPlaceholderText(_("Choose a class"))
            line, place = divmod(at, ACROSS)
            self._grid.addWidget(label(f"“{value[:LONGEST_VALUE]}” →"), line, 2 * place)
            self._grid.addWidget(box, line, 2 * place + 1)
            self._boxes[value] = box

    def _answer(self, value: str, name: str) -> None:
        self._answers[value] = name
        self._answered(dict(self._answers))
