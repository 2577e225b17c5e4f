"""The tables of a discriminant analysis: the canonical functions, the assumptions, the features and the cases."""

from __future__ import annotations

from functools import partial

from PySide6.QtWidgets import QTabBar

from core.content.elements import Paragraph
from core.content.pages import Results
from core.explanations.pages.statistics import pages
from core.language import _
from core.notices import Notice

from ..context import WindowContext
from ..widgets.controls import action_button, column, configured, label, row, scrolling
from ..widgets.results_view import ResultsView
from .panel import Panel

PAGES = pages(with_rows=True)


class StatisticsPanel(Panel):
    pages = tuple(PAGES)

    def __init__(self, context: WindowContext) -> None:
        super().__init__(context)
        self._pages = configured(
            QTabBar(),
            objectName="statistics-pages",
            accessibleName=_("Statistics"),
            drawBase=False,
            usesScrollButtons=False,
        )
        for title, _make in PAGES.values():
            self._pages.addTab(_(title))
        self._pages.currentChanged.connect(self._on_page_changed)
        self._state = label(role="quiet")
        self._state.setFixedHeight(self.fontMetrics().height())
        self._results = ResultsView(context, _("Statistics"))
        self._results.setObjectName("statistics")
        head = column(self._pages)
        body = column(self._state, self._results, None, spacing=0)
        for part in (head, body):
            part.setContentsMargins(10, 0, 10, 2)
        shortcuts = (action_button(context.actions[name]) for name in ("fisher", "export-scores", "export-report"))
        foot = row(*shortcuts, None, margin=4, spacing=0)
        self.setLayout(column(head, scrolling(body, _("Statistics")), foot, spacing=2))

    @property
    def page(self) -> str:
        return list(PAGES)[self._pages.currentIndex()]

    def show_page(self, name: str) -> None:
        if name in PAGES:
            self._pages.setCurrentIndex(list(PAGES).index(name))

    def content(self) -> Results:
        return [] if self.busy else self._results.results

    def refresh(self) -> None:
        analysis = self.session.analysis
        if self.session.pending:
            self.cancel_background()
            self._state.setText(_("Fitting…"))
        elif not analysis.decides:
            self.cancel_background()
            self.on_failed(analysis.why_no_model)
        elif self.job_inputs.take_changes():
            _title, make_page = PAGES[self.page]
            self.run_in_background(_("Evaluating"), partial(make_page, analysis), self._show)
            self._state.setText(_("Evaluating…"))
            self.session.saw_statistics = True

    def clear(self) -> None:
        self._show([])

    def on_failed(self, notice: Notice) -> None:
        self._show([Paragraph(notice.message)])

    def _on_page_changed(self) -> None:
        self.clear()
        self.job_inputs.invalidate()
        self.refresh_if_visible()

    def _show(self, results: Results) -> None:
        self._state.clear()
        self._results.show_results(results, self.session.document.dataset.classes)
