"""How well the model does, how all models rank, and how they improve with more rows."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtWidgets import QTabBar, QWidget

from core.analysis.analysis import Analysis
from core.analysis.document import Document, Scheme
from core.analysis.edits.settings import adopt, set_spec, set_subject
from core.content.elements import Paragraph
from core.content.pages import Results
from core.data.conversion import typed_number
from core.data.numbers import short_name
from core.explanations.pages.evaluate import (
    EvaluationPage,
    learning_page,
    model_page,
    scheme_title,
    tuning_page,
)
from core.explanations.pages.problem import problem_results
from core.explanations.pages.ranking import ranking_page
from core.explanations.pages.setting_curve import setting_page
from core.fitting.losses import gives_losses
from core.fitting.subjects import subject_column
from core.language import _
from core.notices import Notice

from ..context import SessionView, WindowContext
from ..session.changes import Change
from ..widgets.controls import (
    ComboBox,
    Field,
    IntegerBox,
    action_button,
    boxed,
    button,
    column,
    configured,
    enable_unless,
    label,
    row,
    scrolling,
)
from ..widgets.results_view import ResultsView
from .curves import LearningModels, SettingControls, plotted_option
from .on_request import ChanceSection
from .panel import Panel

EVALUATIONS = {"evaluate": model_page, "ranking": ranking_page}
PAGES = (*EVALUATIONS, "learning", "tuning")


class EvaluatePanel(Panel):
    pages = (*PAGES, "chance")  # which is the first page, with a permutation test
    job_depends_on = Change.DOCUMENT | Change.MODEL | Change.SCHEME | Change.CURVES

    def __init__(self, context: WindowContext) -> None:
        super().__init__(context)
        self._pages = configured(
            QTabBar(), objectName="findings", accessibleName=_("Evaluate"), drawBase=False, usesScrollButtons=False
        )
        for title in (_("This model"), _("All models"), _("Learning curve"), _("Tuning")):
            self._pages.addTab(title)
        self._pages.currentChanged.connect(self._on_page_changed)
        self.session.unloading.connect(self._show_first_page)  # before the next project asks for its own
        self._scheme = SchemeControls(context)
        self._setting = SettingControls(context)
        self._models = LearningModels(self.session)
        self._state = label(role="quiet")
        self._state.setFixedHeight(self.fontMetrics().height())
        self._chance = ChanceSection(context)
        self._chance.hide()
        self._text = ResultsView(context, _("Evaluation"), guest=self._chance)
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
        controls = self._setting, self._models, self._scheme, self._positive
        body = column(*controls, self._state, self._text, *buttons, None, margin=10, spacing=4)
        head = column(self._pages)
        head.setContentsMargins(10, 0, 10, 0)
        body.setContentsMargins(10, 2, 10, 2)
        actions.setContentsMargins(6, 0, 6, 4)
        self.setLayout(column(head, scrolling(body, _("Evaluate")), actions, spacing=2))

    @property
    def page(self) -> str:
        if self._chosen_page == "evaluate" and self._chance.stands:
            return "chance"
        return self._chosen_page

    @property
    def _chosen_page(self) -> str:
        return PAGES[self._pages.currentIndex()]

    def show_page(self, name: str) -> None:
        if name in PAGES:
            self._pages.setCurrentIndex(PAGES.index(name))
        elif name == "chance":
            self.show_page("evaluate")
            self.session.set_view(scheme=self.session.view.held_out_scheme)
            self._chance.start()

    def content(self) -> Results:
        if self._worker.job:
            return []
        if self.page == "chance":
            return [*self._result.results, *self._chance.view.results]
        return self._result.results

    def refresh(self) -> None:
        analysis = self.session.analysis
        pending = self.session.pending
        self._show_controls()
        if not analysis.decides and not pending:
            self.cancel_background()
            self._show_result(EvaluationPage([Paragraph(analysis.why_no_model.message)]))
        elif analysis.model and not analysis.document.uses_rows:
            if self.job_inputs.take_changes():
                self.run_in_background(_("Evaluating"), partial(_problem_page, analysis), self._show_result, delay=0)
        elif pending:
            self.cancel_background()
            if self._chosen_page == "tuning":
                self.clear()
            self._state.setText(_("Fitting…"))
        elif self._chosen_page == "tuning" and not plotted_option(self.session):  # part of the fit, so it is at hand
            self.cancel_background()
            self._show_result(tuning_page(analysis))
        elif self.job_inputs.take_changes():
            self.run_in_background(_("Evaluating"), self._work(), self._show_result)
            self._state.setText(_("Evaluating…"))
            self.session.evaluated = True

    def _work(self) -> Callable[[], EvaluationPage]:
        analysis = self.session.analysis
        view = self.session.view
        option = plotted_option(self.session)
        if self.page == "tuning" and option:
            return partial(setting_page, analysis, option, view.scheme)
        if self.page == "learning":
            return partial(learning_page, analysis, view.scheme, view.learning_models)
        return partial(EVALUATIONS[self._chosen_page], analysis, view.scheme)

    def _show_controls(self) -> None:
        uses_rows = self.session.document.uses_rows
        spec = self.session.document.spec
        page = self._chosen_page
        self._chance.refresh()
        self._pages.setVisible(uses_rows)
        self._positive.setVisible(uses_rows and page == "evaluate" and len(self.session.analysis.members) == 2)
        self._samples.setVisible(not uses_rows)
        self._setting.setVisible(uses_rows and page == "tuning")
        self._models.setVisible(uses_rows and page == "learning" and self.session.analysis.decides)
        plots_setting = page == "tuning" and plotted_option(self.session) is not None
        self._scheme.setVisible(uses_rows and (page in EVALUATIONS or plots_setting))
        self._state.setVisible(page != "tuning" or plots_setting or self.session.pending)
        self._tune.setVisible(uses_rows and page == "tuning" and len(spec.tuned) < len(spec.tunable))

    def clear(self) -> None:
        self._show_result(EvaluationPage([]))

    def on_failed(self, notice: Notice) -> None:
        self._show_result(EvaluationPage([Paragraph(notice.message)]))

    def _show_first_page(self) -> None:
        self.show_page("evaluate")

    def _on_page_changed(self) -> None:
        self.clear()
        self.job_inputs.invalidate()
        self.refresh_if_visible()

    def _show_result(self, result: EvaluationPage) -> None:
        self._result = result
        self._state.clear()
        self._text.show_results(result.results, self.session.document.dataset.classes)
        self._chance.setVisible(self._offers_chance(result))
        self._adopt.setVisible(result.best is not None)
        current = result.best == self.session.document.spec.common_name
        enable_unless(self._adopt, _("This is already the current model.") if current else "")
        self._adopt.setText(_("Use {model}").format(model=_(result.best or "")))

    def _offers_chance(self, result: EvaluationPage) -> bool:
        holds_out = self.session.view.scheme == self.session.view.held_out_scheme
        is_evaluated = len(result.results) > 1  # and not just the reason why it is not
        return self._chosen_page == "evaluate" and self.session.document.uses_rows and holds_out and is_evaluated

    def _adopt_best(self) -> None:
        best = self._result.best
        if best:
            self.session.apply(_("Change the model"), lambda document: adopt(document, best))


class PositiveControls(SessionView):
    """With two classes: which is the positive one, and the sensitivity that the threshold should reach."""

    follows_rows = False

    def __init__(self, context: WindowContext) -> None:
        super().__init__(context)
        self._class = ComboBox(_("Positive class"), {}, self._name_positive)
        self._class.setObjectName("positive")
        self._target = Field(_("Target sensitivity"), self._set_target)
        self._target.setObjectName("sensitivity")
        self._target.setPlaceholderText("%")
        self._target.setFixedWidth(self.fontMetrics().horizontalAdvance("100.0%") + 8)
        self.setLayout(row(label(_("Positive")), self._class, label(_("Sensitivity ≥")), self._target, spacing=3))

    def refresh(self) -> None:
        spec = self.session.document.spec
        model = self.session.analysis.model
        if model:
            titles: dict[str | None, str] = {None: _("Not named")}
            self._class.set_options(titles | {name: name for name in model.classes})
            self._class.show_value(spec.positive)
        self._target.show_text(f"{short_name(100 * spec.sensitivity, 4)}%" if spec.sensitivity else "")
        if "sensitivity" not in spec.options or gives_losses(spec):
            reason = _("It needs posteriors, and no loss table.")
        elif not spec.positive:
            reason = _("First name the class that must be found.")
        else:
            reason = ""
        enable_unless(self._target, reason)

    def _name_positive(self, name: str | None) -> None:
        self.session.apply(_("Name the positive class"), lambda document: set_spec(document, positive=name))

    def _set_target(self, text: str) -> None:
        self.session.apply(_("Set threshold"), lambda document: _with_sensitivity(document, text.strip()))


class SchemeControls(SessionView):
    """Chooses the rows that models are evaluated on."""

    follows_rows = False

    def __init__(self, context: WindowContext) -> None:
        super().__init__(context)
        self._kind = ComboBox(_("Judge on"), self._kinds(), lambda kind: self._set(kind=kind))
        self._kind.setObjectName("scheme")
        self._folds = IntegerBox(_("Folds"), 2, 1000, 5, lambda folds: self._set(folds=folds))
        self._held_out = IntegerBox(_("Held out"), 1, 99, 30, lambda percent: self._set(share=percent / 100))
        self._held_out.setSuffix("%")
        self._seed = IntegerBox(_("Seed"), 0, 999_999, 0, lambda seed: self._set(seed=seed))
        self._parts: dict[QWidget, set[str]] = {  # each with the kinds of scheme that it is shown for
            _with_label(self._folds): {"folds"},
            _with_label(self._held_out): {"holdout"},
            _with_label(self._seed): {"folds", "holdout"},
            action_button(context.actions["test-file"]): {"test"},
        }
        self._subject = ComboBox(_("Subject"), {}, self._name_subject)
        self._subject.setObjectName("subject")
        self._subject.setToolTip(_("Rows with the same value in this column are held out together"))
        self._subject_row = boxed(row(label(_("Subject")), self._subject))
        self.setLayout(
            column(row(label(_("Judge on")), self._kind), row(*self._parts, None, spacing=12), self._subject_row)
        )

    def _kinds(self) -> dict[str, str]:
        return {
            "folds": _("Cross-validation"),
            "loo": _("Leave one out"),
            "holdout": _("Hold-out"),
            "test": scheme_title(Scheme("test"), self.session.document.test),
            "train": _("Training rows"),
        }

    def refresh(self) -> None:
        scheme = self.session.view.scheme
        self._kind.set_options(self._kinds())
        self._kind.show_value(scheme.kind)
        self._folds.show_value(scheme.folds)
        self._held_out.show_value(round(100 * scheme.share))
        self._seed.show_value(scheme.seed)
        for part, kinds in self._parts.items():
            part.setVisible(scheme.kind in kinds)
        self._show_subject()

    def _show_subject(self) -> None:
        dataset = self.session.document.dataset
        holds_out = self.session.view.scheme.kind not in ("test", "train")
        self._subject_row.setVisible(holds_out and not dataset.frame and len(dataset.columns) > 1)
        titles: dict[str | bool, str] = {False: _("None: rows are independent")}
        self._subject.set_options(titles | {name: name for name in dataset.names})
        subject = subject_column(dataset, self.session.document.spec)
        self._subject.show_value(False if subject is None else dataset.names[subject])

    def _name_subject(self, name: str | bool) -> None:
        self.session.apply(_("Name the subject"), lambda document: set_subject(document, name))

    def _set(self, **changes: Any) -> None:
        self.session.set_view(scheme=replace(self.session.view.scheme, **changes))


def _with_label(box: IntegerBox) -> QWidget:
    return boxed(row(label(box.accessibleName()), box))


def _with_sensitivity(document: Document, text: str) -> Document:
    """98, 98% and 0.98 are the same. An empty text takes the target away."""
    number = text.rstrip("%％")
    if not number:
        return set_spec(document, sensitivity=None)
    value = typed_number(number, _("Target sensitivity"))
    is_percentage = value > 1 or number != text
    return set_spec(document, sensitivity=value / 100 if is_percentage else value)


def _problem_page(analysis: Analysis) -> EvaluationPage:
    words = _("A problem has no rows to test on. Its samples show how near a fitted model comes to the Bayes error.")
    return EvaluationPage([*problem_results(analysis.deciding(), analysis.class_labels), Paragraph(words)])
