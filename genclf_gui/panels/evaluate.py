"""How well the model does, how all models rank, and how they improve with more rows."""

from __future__ import annotations

from functools import partial

from PySide6.QtWidgets import QTabBar

from core.language import _
from core.notices import Notice
from core.plane.overlays import current_name
from core.settings import adopt
from core.sheets.blocks import Paragraph, Sheet
from core.working.findings import Findings, learning_findings, model_findings, ranking_findings

from ..desk import Desk
from ..widgets.chart_view import ChartView
from ..widgets.controls import action_button, button, column, configured, enable_unless, label, row, scrolling
from ..widgets.sheet_label import SheetLabel
from .panel import Panel
from .scheme import SchemeControls

PAGES = {"evaluate": model_findings, "ranking": ranking_findings, "learning": learning_findings}


class EvaluatePanel(Panel):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self._pages = configured(
            QTabBar(), objectName="findings", accessibleName=_("Evaluate"), drawBase=False, usesScrollButtons=False
        )
        for title in (_("This model"), _("All models"), _("Learning curve")):
            self._pages.addTab(title)
        self._pages.currentChanged.connect(self._turn)
        self._scheme, self._state = SchemeControls(desk), label(role="quiet")
        self._text = SheetLabel(self.theme, _("Evaluation"))
        self._text.setObjectName("evaluation")
        self._charts = [ChartView(desk, 220), ChartView(desk, 220)]
        self._findings = Findings([])
        self._adopt = button("", self._adopt_best)
        self._adopt.setObjectName("adopt")
        self._adopt.hide()
        actions = row(action_button(desk.actions["export-panel"]), None, action_button(desk.actions["predict"]))
        body = column(self._state, self._text, self._adopt, *self._charts, None, margin=10, spacing=4)
        head = column(self._pages, self._scheme, spacing=4)
        for part in (head, body):
            part.setContentsMargins(10, 0, 10, 2)
        actions.setContentsMargins(6, 0, 6, 4)
        self.setLayout(column(head, scrolling(body, _("Evaluate")), actions, spacing=2))

    @property
    def page(self) -> str:
        return list(PAGES)[self._pages.currentIndex()]

    def show_page(self, name: str) -> None:
        self._pages.setCurrentIndex(list(PAGES).index(name))

    def sheet(self) -> Sheet:
        return [] if self._lane.job else self._findings.sheet

    def refresh(self) -> None:
        document, scheme, page = self.session.document, self.session.view.scheme, self.page
        self._scheme.setVisible(page != "learning")
        if not self.session.analysis.decides and not self.session.pending:
            self.forget()
            self._arrive(Findings([Paragraph(self.session.analysis.lack.message)]))
        elif self.later(
            (document, scheme, page), _("Evaluating"), partial(PAGES[page], document, scheme), self._arrive
        ):
            self._state.setText(_("Evaluating…"))
            self.session.evaluated = True

    def refused(self, notice: Notice) -> None:
        self._arrive(Findings([Paragraph(notice.message)]))

    def _turn(self) -> None:
        self._arrive(Findings([]))
        self.follow()

    def _arrive(self, findings: Findings) -> None:
        self._findings = findings
        self._state.clear()
        self._text.show_sheet(findings.sheet, self.session.document.dataset.classes)
        for view, chart in zip(self._charts, (*findings.charts, None, None), strict=False):
            view.show_chart(chart)
        self._adopt.setVisible(findings.best is not None)
        current = findings.best == current_name(self.session.document)
        enable_unless(self._adopt, _("This is already the current model.") if current else "")
        self._adopt.setText(_("Use {model}").format(model=_(findings.best or "")))

    def _adopt_best(self) -> None:
        if best := self._findings.best:
            self.session.apply(_("Change the model"), lambda document: adopt(document, best))
