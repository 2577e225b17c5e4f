"""How well the model does, how all models rank, and how they improve with more rows."""

from __future__ import annotations

from functools import partial

from PySide6.QtWidgets import QTabBar

from core.analysis.edits.settings import adopt
from core.content.elements import Paragraph
from core.content.pages import Results
from core.explanations.pages.evaluate import EvaluationPage, learning_page, model_page, ranking_page, tuning_page
from core.explanations.pages.summary import bayes_error_content
from core.fitting.model import Model
from core.language import _
from core.notices import Notice

from ..context import WindowContext
from ..widgets.controls import action_button, button, column, configured, enable_unless, label, row, scrolling
from ..widgets.results_view import ResultsView
from .panel import Panel
from .positive import PositiveControls
from .scheme import SchemeControls

EVALUATIONS = {"evaluate": model_page, "ranking": ranking_page, "learning": learning_page}
PAGES = (*EVALUATIONS, "tuning")


def _problem_page(model: Model) -> EvaluationPage:
    words = _("A problem has no rows to test on. Its samples show how near a fitted model comes to the Bayes error.")
    return EvaluationPage([*bayes_error_content(model), Paragraph(words)])


class EvaluatePanel(Panel):
    pages = PAGES

    def __init__(self, context: WindowContext) -> None:
        super().__init__(context)
        self._pages = configured(
            QTabBar(), objectName="findings", accessibleName=_("Evaluate"), drawBase=False, usesScrollButtons=False
        )
        for title in (_("This model"), _("All models"), _("Learning curve"), _("Tuning")):
            self._pages.addTab(title)
        self._pages.currentChanged.connect(self._on_page_changed)
        self._scheme = SchemeControls(context)
        self._state = label(role="quiet")
        self._state.setFixedHeight(self.fontMetrics().height())
        self._text = ResultsView(context, _("Evaluation"))
        self._text.setObjectName("evaluation")
        self._positive = PositiveControls(context)
        self._result = EvaluationPage([])
        self._adopt = button("", self._adopt_best)
        self._adopt.setObjectName("adopt")
        self._adopt.hide()
        self._tune = button(_("Tune the settings"), lambda: context.actions["tune"].trigger())
        self._tune.setObjectName("start-tuning")
        self._samples = button(_("Draw samples…"), lambda: context.actions["samples"].trigger())
        shortcuts = (action_button(context.actions[name]) for name in ("mistakes", "export-panel", "predict"))
        actions = row(*shortcuts, None, spacing=0)
        buttons = self._adopt, self._tune, self._samples
        body = column(self._state, self._text, *buttons, None, margin=10, spacing=4)
        head = column(self._pages, self._scheme, self._positive, spacing=4)
        for part in (head, body):
            part.setContentsMargins(10, 0, 10, 2)
        actions.setContentsMargins(6, 0, 6, 4)
        self.setLayout(column(head, scrolling(body, _("Evaluate")), actions, spacing=2))

    @property
    def page(self) -> str:
        return PAGES[self._pages.currentIndex()]

    def show_page(self, name: str) -> None:
        if name in PAGES:
            self._pages.setCurrentIndex(PAGES.index(name))

    def content(self) -> Results:
        return [] if self._worker.job else self._result.results

    def refresh(self) -> None:
        document = self.session.document
        scheme = self.session.view.scheme
        page = self.page
        self._pages.setVisible(not document.given)
        self._positive.setVisible(page == "evaluate" and len(self.session.analysis.members) == 2 and not document.given)
        self._samples.setVisible(document.given is not None)
        self._scheme.setVisible(page not in ("learning", "tuning") and not document.given)
        spec = document.spec
        self._tune.setVisible(page == "tuning" and len(spec.tuned) < len(spec.tunable) and not document.given)
        if not self.session.analysis.decides and not self.session.pending:
            self.cancel_background()
            self._show_result(EvaluationPage([Paragraph(self.session.analysis.why_no_model.message)]))
            return
        if document.given and (model := self.session.analysis.model):
            self.run_in_background(model, _("Evaluating"), partial(_problem_page, model), self._show_result, 0)
            return
        if page == "tuning":  # part of the fit, so there is nothing more to compute
            self.cancel_background()
            pending = self.session.pending
            self._show_result(EvaluationPage([]) if pending else tuning_page(self.session.analysis))
            self._state.setText(_("Fitting…") if pending else "")
            return
        if self.session.pending:
            self.cancel_background()
            self._state.setText(_("Fitting…"))
            return
        work = partial(EVALUATIONS[page], self.session.analysis, scheme)
        started = self.run_in_background((document, scheme, page), _("Evaluating"), work, self._show_result)
        if started:
            self._state.setText(_("Evaluating…"))
            self.session.evaluated = True

    def clear(self) -> None:
        self._show_result(EvaluationPage([]))

    def on_failed(self, notice: Notice) -> None:
        self._show_result(EvaluationPage([Paragraph(notice.message)]))

    def _on_page_changed(self) -> None:
        self.clear()
        self.refresh_if_visible()

    def _show_result(self, result: EvaluationPage) -> None:
        self._result = result
        self._state.clear()
        self._text.show_results(result.results, self.session.document.dataset.classes)
        self._adopt.setVisible(result.best is not None)
        current = result.best == self.session.document.spec.common_name
        enable_unless(self._adopt, _("This is already the current model.") if current else "")
        self._adopt.setText(_("Use {model}").format(model=_(result.best or "")))

    def _adopt_best(self) -> None:
        if best := self._result.best:
            self.session.apply(_("Change the model"), lambda document: adopt(document, best))
