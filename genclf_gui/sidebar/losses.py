"""The loss table's editor. It floats beside the canvas, which follows every entry."""

from __future__ import annotations

import re
from functools import partial
from itertools import pairwise

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QGridLayout, QWidget

from core.analysis.edits import Edit
from core.analysis.edits.settings import allow_declining, clear_losses, loss_table, set_loss, set_spec
from core.data.conversion import typed_fraction
from core.explanations.losses import rule_lines
from core.language import _
from core.models.densities.density import ATYPICAL

from ..context import SessionView, WindowContext
from ..widgets.controls import (
    FractionField,
    boxed,
    button,
    check_box,
    column,
    configured,
    label,
    row,
    scrolling,
    set_checked,
)
from ..widgets.notation_choice import NotationChoice

MOST_CLASSES = 20
MOST_IN_VIEW = 8  # a larger table scrolls


def add_loss_action(context: WindowContext, owner: QWidget) -> None:
    def why_not() -> str:
        return _(context.session.document.why_no_losses)

    context.add("losses", _("Losses and declining…"), lambda: show_losses(context, owner), unless=why_not)


def loss_button(context: WindowContext) -> QWidget:
    opener: QWidget = button(_("Losses and declining…"), lambda: show_losses(context, opener))
    opener.setObjectName("open-losses")
    return opener


def show_losses(context: WindowContext, owner: QWidget) -> None:
    dialog = owner.window().findChild(QDialog, "loss-table")
    if dialog is None:
        dialog = configured(QDialog(owner.window()), objectName="loss-table", windowTitle=_("Losses and declining"))
        context.destroyed.connect(dialog.deleteLater)
        editor = LossEditor(context)
        dialog.setLayout(column(editor, row(editor.reset, None, button(_("Close"), dialog.close)), margin=14))
        dialog.addActions([context.actions[name] for name in ("undo", "redo")])
        editor.refresh()
        corner = owner.window().geometry().topRight()  # over the panels, so that the canvas stays in sight
        dialog.adjustSize()
        dialog.move(corner.x() - dialog.width() - 12, corner.y() + 90)
    dialog.show()
    dialog.raise_()
    dialog.activateWindow()


class LossEditor(SessionView):
    def __init__(self, context: WindowContext) -> None:
        super().__init__(context)
        self._names: tuple[str, ...] = ()
        self._symbols = context.session.document.spec.symbols
        self._fields: dict[tuple[str, str], FractionField] = {}
        self._grid = QWidget()
        self._holder = column(self._grid)
        self._declines = check_box(_("Allow declining, at a loss of"), self._set_declining)
        self._declines.setObjectName("declines")
        self._reject = configured(FractionField(_("Loss of declining"), self._type_reject), objectName="reject")
        self._reject.setFixedWidth(self.theme.px(64))
        self._says_none = check_box(_("Say “none of these” under a typicality of"), self._set_saying_none)
        self._says_none.setObjectName("says-none")
        self._none_below = configured(FractionField(_("Least typicality"), self._type_none), objectName="none-below")
        self._none_below.setFixedWidth(self.theme.px(64))
        self._regions = check_box(_("Colour the map by decision"), self._show_regions)
        self._rule = configured(label(wrap=True), objectName="loss-rule")
        self._error_label = label(role="error", wrap=True)
        self.reset = button(_("Reset"), lambda: self._apply(clear_losses))
        words = _("What each decision loses under each true class. Type 6 or 1/3, or paste a whole table into a cell.")
        about = label(words, "quiet", True)
        declining = row(self._declines, self._reject, None)
        saying_none = row(self._says_none, self._none_below, None)
        parts = (about, self._holder, declining, saying_none, self._regions, self._rule, self._error_label)
        self.setLayout(column(NotationChoice(context), *parts, spacing=8))
        self.setMinimumWidth(self.theme.px(300))
        self.session.typing_wanted.connect(self._finish_typing)

    def refresh_if_visible(self) -> None:
        self._stale = not self.isVisible()  # its dialog is a window, which may be closed
        if not self._stale:
            self.refresh()

    def refresh(self) -> None:
        document = self.session.document
        model = self.session.analysis.model
        spec = document.spec
        names = tuple(name for name in document.dataset.class_names if spec.classes is None or name in spec.classes)
        symbols = spec.symbols.for_classes(model.classes if model else names)
        if names != self._names or symbols != self._symbols:
            self._symbols = symbols
            self._make_grid(names)
        table = loss_table(document) if self._fields else {}
        for (true, decided), field in self._fields.items():
            field.show_number(table[true][decided])
        set_checked(self._declines, spec.reject is not None)
        self._reject.setEnabled(spec.reject is not None)
        if spec.reject is None:
            self._reject.show_text("")
        else:
            self._reject.show_number(spec.reject)
        set_checked(self._says_none, spec.none_below is not None)
        self._says_none.setEnabled(spec.none_below is not None or bool(model and model.has_typicality))
        self._none_below.setEnabled(spec.none_below is not None)
        if spec.none_below is None:
            self._none_below.show_text("")
        else:
            self._none_below.show_number(spec.none_below)
        set_checked(self._regions, self.session.view.map == "regions")
        self.reset.setEnabled(bool(spec.loss or spec.costs or spec.none_below or spec.reject is not None))
        if model and not model.probabilistic:
            self._rule.setText(_("This model gives scores, not probabilities, so it takes no losses."))
        elif model and self.session.analysis.decides:
            self._rule.setText("\n".join(rule_lines(model)))
        else:
            self._rule.setText("")
        self._show_error(self._error_label.text() if self.session.message else "")

    def _make_grid(self, names: tuple[str, ...]) -> None:
        self._grid.hide()
        self._grid.deleteLater()
        self._names = names
        self._fields = {}
        if len(names) > MOST_CLASSES:
            wording = _("A table of more than {count} classes cannot be typed here. Give it with --loss or in Python.")
            self._grid = label(wording.format(count=MOST_CLASSES), wrap=True)
        elif len(names) > MOST_IN_VIEW:
            self._grid = scrolling(self._new_grid(names), _("Losses"))
        else:
            self._grid = boxed(self._new_grid(names))
        self._holder.addWidget(self._grid)
        order: list[QWidget] = [self._declines, *self._fields.values()]
        for before, after in pairwise(order):
            QWidget.setTabOrder(before, after)
        if self._fields:
            QWidget.setTabOrder(order[-1], self._declines)
            QWidget.setTabOrder(self._declines, self._reject)

    def _new_grid(self, names: tuple[str, ...]) -> QGridLayout:
        grid = QGridLayout()
        width = self.theme.px(64)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(4)
        grid.addWidget(label(self._symbols.loss_corner, "quiet"), 0, 0)
        for k, down in enumerate(names, 1):
            row_title, column_title = self._symbols.loss_order(*self._titles(down, width + self.theme.px(16)))
            grid.addWidget(label(column_title), 0, k, Qt.AlignmentFlag.AlignHCenter)
            grid.addWidget(label(row_title), k, 0)
            for j, across in enumerate(names, 1):
                true, decided = self._symbols.loss_order(down, across)
                title = _("Loss of deciding {decided} for {true}").format(decided=decided, true=true)
                field = FractionField(title, partial(self._type, true, decided, title))
                self._fields[true, decided] = field
                field.setAlignment(Qt.AlignmentFlag.AlignCenter)
                field.setFixedWidth(width)
                grid.addWidget(field, k, j, Qt.AlignmentFlag.AlignHCenter)
        grid.setColumnStretch(len(names) + 1, 1)
        return grid

    def _titles(self, name: str, width: int) -> tuple[str, str]:
        """Of a class as the truth, and as a decision. One without rows has no symbol yet."""
        short = self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideRight, width)
        if name not in self._symbols.classes:
            return short, short
        k = self._symbols.classes.index(name)
        return self._symbols.named(k, short), self._symbols.named_action(k, short)

    def _type(self, true: str, decided: str, title: str, text: str) -> None:
        size = len(self._names)
        entries = re.findall(r"[^\s,;，；]+", text)
        if size > 1 and len(entries) == size**2:
            rows = [entries[at : at + size] for at in range(0, len(entries), size)]
            self._apply(lambda document: set_spec(document, loss=rows))
        elif {true, decided} <= set(self.session.document.dataset.class_names):
            self._apply(lambda document: set_loss(document, true, decided, float(typed_fraction(text, title))))

    def _type_reject(self, text: str) -> None:
        self._apply(lambda document: set_spec(document, reject=float(typed_fraction(text, _("Loss of declining")))))

    def _set_declining(self, on: bool) -> None:
        if on:
            self._apply(allow_declining)
        else:
            self._apply(lambda document: set_spec(document, reject=None))

    def _type_none(self, text: str) -> None:
        title = _("Least typicality")
        self._apply(lambda document: set_spec(document, none_below=float(typed_fraction(text, title))))

    def _set_saying_none(self, on: bool) -> None:
        self._apply(lambda document: set_spec(document, none_below=ATYPICAL if on else None))

    def _apply(self, edit: Edit) -> None:
        session = self.session
        before = self.session.document
        session.show_message(None)
        session.apply(_("Set losses"), edit)
        if session.document.spec.loss and not before.spec.loss and session.view.map == "posterior":
            session.set_view(map="regions")  # the likeliest class is no longer the decision
        self.refresh()
        self._show_error(session.message.message if session.message and session.failed else "")

    def _show_error(self, text: str) -> None:
        self._error_label.setText(text)
        self._error_label.setVisible(bool(text))
        window = self.window()
        if window.isVisible():
            needed = window.heightForWidth(window.width())
            if needed > window.height():
                window.resize(window.width(), needed)

    def _show_regions(self, on: bool) -> None:
        self.session.set_view(map="regions" if on else "posterior")

    def _finish_typing(self) -> None:
        for field in (*self._fields.values(), self._reject, self._none_below):
            field.finish()
