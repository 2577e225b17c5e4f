"""The tables of a discriminant analysis: the canonical functions, the assumptions, the features and the cases."""

from __future__ import annotations

from functools import partial

from PySide6.QtWidgets import QTabBar

from core.content.elements import Paragraph
from core.content.pages import Results
from core.explanations.pages.fit import FitPage, fit_page_of
from core.explanations.pages.statistics import pages
from core.language import _
from core.notices import Notice

from ..context import WindowContext
from ..widgets.controls import ComboBox, action_button, boxed, column, configured, label, row, scrolling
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
        self._wanted_feature = ""  # on the page of the fit; "" for the one that fits worst
        self._feature = configured(ComboBox(_("Feature"), {}, self._show_feature), objectName="fit-feature")
        self._feature_row = boxed(row(label(_("Feature, worst first")), self._feature))
        self._feature_row.hide()
        self.session.unloading.connect(self._forget_feature)
        head = column(self._pages, self._feature_row)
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
        """`fit:NAME` shows the fit of that feature."""
        name, colon, feature = name.partition(":")
        if name in PAGES:
            self._pages.setCurrentIndex(list(PAGES).index(name))
        if colon:
            self._show_feature(feature)

    def _show_feature(self, name: str) -> None:
        self._wanted_feature = name
        self.job_inputs.invalidate()
        self.refresh_if_visible()

    def _forget_feature(self) -> None:
        self._wanted_feature = ""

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
            if self.page == "fit":
                work = partial(fit_page_of, analysis, self._wanted_feature)
                self.run_in_background(_("Evaluating"), work, self._show_fit)
            else:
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

    def _show_fit(self, page: FitPage) -> None:
        self._feature.set_options({name: name for name in page.features})
        self._feature.show_value(page.shown)
        self._show(page.parts, with_features=bool(page.features))

    def _show(self, results: Results, with_features: bool = False) -> None:
        self._feature_row.setVisible(with_features)
        self._state.clear()
        self._results.show_results(results, self.session.document.dataset.classes)
