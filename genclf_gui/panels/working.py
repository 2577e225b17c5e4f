"""The derivation. Pointing at a symbol highlights it on the canvas."""

from __future__ import annotations

from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QMenu, QToolButton

from core.content.elements import Content, Formula, Heading
from core.content.formulas import formula_drawings
from core.exercises.solutions import permitted_working
from core.explanations.pages.working import derivation
from core.explanations.steps import STEP_KEYS
from core.language import _
from core.notices import Notice
from core.progress import tracked

from ..context import WindowContext
from ..painting.typesetter import math_size
from ..session.changes import Change
from ..session.workers import PAUSE
from ..widgets.controls import button, column, configured, label, row, scrolling
from ..widgets.folding_label import Folding, FoldingLabel, FoldPath
from ..widgets.notation_choice import NotationChoice
from .panel import PairChoice, Panel


class WorkingPanel(Panel):
    job_depends_on = Change.ANALYSIS | Change.PAIR | Change.PROBE | Change.FRACTIONS

    def __init__(self, context: WindowContext) -> None:
        super().__init__(context)
        self._text = configured(FoldingLabel(self.theme, _("Working")), objectName="working")
        self._text.highlighted.connect(self.session.set_highlight)
        self._text.fold_toggled.connect(self._toggle)
        self.fade_while_outdated(self._text)
        self._folding = Folding()
        self._step = ""
        self._waiting = label(_("Typesetting…"), "muted")
        self._unfold = configured(button("", self.toggle_all), objectName="unfold-all")
        self._page = scrolling(column(self._waiting, self._text, None, margin=10), _("Working"))
        self._steps = configured(QToolButton(), text=_("Steps") + " ▾", toolTip=_("Go to a step"), objectName="steps")
        self._steps.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self._steps.setMenu(QMenu(self._steps))
        self._steps.menu().aboutToShow.connect(self._list_steps)
        head = row(NotationChoice(context), self._steps, self._unfold, margin=6, spacing=2)
        head.setStretch(0, 1)
        head.setAlignment(self._unfold, Qt.AlignmentFlag.AlignRight)
        self.setLayout(column(head, PairChoice(context, margin=6), self._page, spacing=0))
        self.clear()

    def content(self) -> Content:
        return permitted_working(self.session.analysis, self.session.view)

    def refresh(self) -> None:
        self._typeset(delay=PAUSE // 3)

    def clear(self) -> None:
        self._show([], self._folding)

    def show_page(self, name: str) -> None:
        """The name is the number of a step, or its key."""
        self._step = name
        self.cancel_background()  # it is scrolled to once the derivation is typeset
        self.refresh_if_visible()

    def toggle_all(self) -> None:
        self._set_folding(Folding(all_open=not self._folding.all_open))

    def on_failed(self, notice: Notice) -> None:
        if self._folding != self._text.folding:  # an unfolding was cancelled
            self._folding = self._text.folding
            self.job_inputs.invalidate()
        super().on_failed(notice)

    def _toggle(self, path: FoldPath) -> None:
        self._set_folding(self._folding.toggled(path))

    def _set_folding(self, folding: Folding) -> None:
        self._folding = folding
        self.job_inputs.invalidate()
        self._typeset(delay=0)

    def _typeset(self, delay: int) -> None:
        analysis = self.session.analysis
        view = self.session.view
        folding = self._folding
        size = math_size(self._text.font())
        ink = self.theme.ink

        def work() -> Content:
            """Open folds and formulas keep what is worked out here, so the window's thread only lays them out."""
            content = permitted_working(analysis, view)
            formulas = [element for _depth, element, _path in folding.shown(content) if isinstance(element, Formula)]
            for formula in tracked(formulas):
                formula_drawings(formula.latex, size, ink)
            return content

        if not self.session.pending and self.job_inputs.take_changes():
            self.run_in_background(_("Typesetting"), work, lambda content: self._show(content, folding), delay)
        self._waiting.setVisible(not self._text.content and bool(self.session.pending or self.busy))

    def _show(self, content: Content, folding: Folding) -> None:
        self._waiting.hide()
        self._text.folding = folding
        self._text.show_content(content)
        self._unfold.setText(_("Fold all") if folding.all_open else _("Unfold all"))
        self._unfold.setVisible(bool(self._text.buttons))
        self._steps.setVisible(len(self._headings()) > 1)
        if self._step and content:
            QTimer.singleShot(0, self, self._scroll_to_step)  # once the page has its new height

    def _scroll_to_step(self) -> None:
        number = self._step
        if number in STEP_KEYS:
            number = str(len(derivation(self.session.analysis, self.session.view, up_to=number)))
        self._scroll_to_heading(f"{number}. ")
        self._step = ""

    def _scroll_to_heading(self, start: str) -> None:
        top = self._text.top_of_heading(start)
        if top is not None:
            self._page.verticalScrollBar().setValue(top + 4)

    def _headings(self) -> list[str]:
        return [element.text for element in self._text.content if isinstance(element, Heading)]

    def _list_steps(self) -> None:
        menu = self._steps.menu()
        menu.clear()
        for heading in self._headings():
            menu.addAction(heading.replace("&", "&&"), partial(self._scroll_to_heading, heading))
