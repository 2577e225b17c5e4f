"""The answer first: the errors, w and b, and σ(z). Then each class's parameters."""

from __future__ import annotations

from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QProgressBar, QWidget

from core.analysis.evaluation.truth import likelihood
from core.content.elements import Content, Paragraph
from core.content.numbers import log_likelihood, number
from core.explanations.fractions import offers_fractions, shown_model, why_decimals
from core.explanations.pages.compare import truth_content
from core.explanations.pages.correlations import NamedCovariance, wide_covariances
from core.explanations.pages.evaluate import training_errors_content
from core.explanations.pages.parameters import class_content, log_odds_content, per_class_content
from core.explanations.pages.principal import scree_results
from core.explanations.pages.problem import bayes_error_content
from core.explanations.pages.summary import parameter_content
from core.fitting.model import Model
from core.language import _
from core.notices import Notice
from core.plane.charts import bare_sigmoid_chart, sigmoid_chart
from core.plane.principal import PrincipalPlane

from ..context import SessionView, WindowContext
from ..session.changes import Change
from ..session.workers import PAUSE, Worker
from ..widgets.chart_view import ChartView
from ..widgets.content_label import ContentLabel
from ..widgets.controls import (
    ComboBox,
    action_button,
    boxed,
    check_box,
    column,
    configured,
    label,
    row,
    scrolling,
    set_checked,
)
from ..widgets.folding_label import FoldingLabel, FoldPath
from ..widgets.results_view import ResultsView
from .on_request import StandardErrorsSection
from .panel import PairChoice, Panel

MOST_CLASSES = 12
LINEAR_FORM_LINES = 8  # of text: the height of w and b in a drawing


class LikelihoodGauge(SessionView):
    """The log-likelihood against its maximum, while a Gaussian is or can be set by hand."""

    def __init__(self, context: WindowContext) -> None:
        super().__init__(context)
        self._bar = configured(QProgressBar(), maximum=1000, textVisible=False, accessibleName=_("Log-likelihood"))
        self._bar.setFixedHeight(self.theme.px(10))
        self._text = label(wrap=True)
        self._text.setObjectName("gauge")
        self._body = boxed(
            column(self._text, self._bar, row(action_button(context.actions["estimate"]), None), spacing=4)
        )
        self.setLayout(column(self._body))
        context.actions["tool:hand"].toggled.connect(self.refresh_if_visible)

    def refresh(self) -> None:
        model = self.session.analysis.model
        hand_tool = self.context.actions["tool:hand"]
        hand_in_use = hand_tool.isChecked() and hand_tool.isEnabled()
        if model and not self.session.pending and model.is_estimated and (model.spec.by_hand or hand_in_use):
            self._body.show()
            self._show_likelihood(model)
        else:
            self._body.hide()

    def _show_likelihood(self, model: Model) -> None:
        result = likelihood(model, self.session.document.dataset)
        self._bar.setValue(round(1000 * result.level))
        if result.loss > 1e-9:
            wording = _("Log-likelihood {now}, which is {loss} below its maximum of {best}.")
        elif result.loss < -1e-9:
            wording = _("Log-likelihood {now}. Points that do not spread in every direction have no maximum.")
        else:
            wording = _("Log-likelihood {now}, which is its maximum.")
        now = number(log_likelihood(result.now))
        best = number(log_likelihood(result.best))
        self._text.setText(wording.format(now=now, loss=number(result.loss), best=best))


class EmChart(SessionView):
    """The log-likelihood at each step of EM, while the user steps through it."""

    follows_rows = False

    def __init__(self, context: WindowContext) -> None:
        super().__init__(context)
        self._text = configured(label(wrap=True), objectName="em-likelihood")
        self._chart = configured(ChartView(context, 180, legend=False), objectName="em-chart")
        final = label(
            _("The canvas shows this step. The numbers below are those of the final fit."), "quiet", wrap=True
        )
        self.setLayout(column(self._chart, self._text, final, spacing=2))
        self.hide()

    def refresh_if_visible(self) -> None:
        self.setVisible(self.session.picture.em is not None)
        super().refresh_if_visible()

    def refresh(self) -> None:
        progress = self.session.picture.em
        if progress:
            self._chart.show_chart(progress.chart())
            self._text.setText(progress.summary)


class Correlations(QWidget):
    """A heat map of the shared Σ, or of a chosen class's, if it has too many features to be written out."""

    def __init__(self, context: WindowContext) -> None:
        super().__init__()
        self.session = context.session
        self._worker = Worker(self.session.workers, self)
        self._covariances: list[NamedCovariance] = []
        self._owner = ComboBox(_("Class"), {}, lambda _owner: self._make_map())
        self._owner.setObjectName("correlations-of")
        self._map = configured(ResultsView(context, _("Correlations")), objectName="class-correlations")
        self.setLayout(column(self._owner, self._map))
        self.session.unloading.connect(self._on_unloading)
        self.hide()

    def _on_unloading(self) -> None:
        self.show_model(None)

    def show_model(self, model: Model | None) -> None:
        covariances = wide_covariances(model)
        if not (covariances or self._covariances):
            return
        self._covariances = covariances
        self.setVisible(bool(covariances))
        if not covariances:
            self._worker.drop()
            self._map.show_results([])
            return
        owners = {covariance.owner: covariance.owner for covariance in covariances}
        chosen = self._owner.value
        self._owner.set_options(owners)
        self._owner.show_value(chosen if chosen in owners else covariances[0].owner)
        self._owner.setVisible(len(owners) > 1)
        self._make_map(PAUSE)

    def _make_map(self, delay: int = 0) -> None:
        work = self._covariances[self._owner.currentIndex()].section
        self._worker.start(_("Correlations"), work, self._map.show_results, self._on_failed, delay)

    def _on_failed(self, notice: Notice) -> None:
        self._map.show_results([Paragraph(notice.message)])


class ScreePlot(SessionView):
    """The variance of each principal component, while the model or the plane is made of them."""

    def __init__(self, context: WindowContext) -> None:
        super().__init__(context)
        self._step: object = None
        self._results = configured(ResultsView(context, _("Scree plot")), objectName="scree")
        self.setLayout(column(self._results))
        self.hide()

    def refresh_if_visible(self) -> None:
        model = self.session.analysis.model
        on_plane = isinstance(self.session.scene.plane.projection, PrincipalPlane)
        self.setVisible(on_plane or bool(model and model.principal))
        super().refresh_if_visible()

    def refresh(self) -> None:
        model = self.session.analysis.model
        plane = self.session.scene.plane.projection
        own = model.principal if model else None
        step = own or (plane.step if isinstance(plane, PrincipalPlane) else None)
        if step is not self._step:
            self._step = step
            self._results.show_results(scree_results(step, chosen=own is not None), self.session.analysis.class_labels)


class SteadyBox(QWidget):
    """Keeps the greatest height that its text has needed, so that what is below stays put as the digits change."""

    def __init__(self, text: ContentLabel) -> None:
        super().__init__()
        self._text = text
        self._least = 0
        self.setLayout(column(text, None, spacing=0))

    def start_again(self, least: int = 0) -> None:
        self._least = least
        self.setMinimumHeight(max(least, self._text.minimumHeight()))

    def hold(self) -> None:
        if self._text.minimumHeight() > self.minimumHeight():
            self.setMinimumHeight(self._text.minimumHeight())

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self.start_again(self._least)


class FractionSwitch(QWidget):
    """Offered for a small problem. Once it is on it stays, and says why if it cannot apply.

    It shares a line with the widget `beside` it, so that nothing moves when it comes or goes.
    """

    def __init__(self, context: WindowContext, beside: QWidget) -> None:
        super().__init__()
        self.session = context.session
        self._box = check_box(_("Fractions"), lambda on: self.session.set_view(exact=on))
        self._box.setObjectName("fractions")
        self._why = configured(label(role="quiet", wrap=True), objectName="why-decimals")
        line = row(beside, self._box)
        line.setStretchFactor(beside, 1)
        line.setAlignment(self._box, Qt.AlignmentFlag.AlignTop)
        self.setLayout(column(line, self._why, spacing=2))
        policy = self._box.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        self._box.setSizePolicy(policy)
        self._box.hide()
        self._why.hide()

    def refresh(self) -> None:
        analysis = self.session.analysis
        view = self.session.view
        if not self.session.pending:
            offered = analysis.model is not None and not self.session.unexplained and offers_fractions(analysis.model)
            if not (offered or view.exact) and self._box.isHidden():
                return
            self._box.setVisible(offered or (view.exact and analysis.model is not None))
        set_checked(self._box, view.exact)
        why = why_decimals(analysis, view)
        self._why.setText(why.message if why else "")
        self._why.setVisible(why is not None and not self._box.isHidden())


class ModelPanel(Panel):
    exported_by = "export-parameters"

    def __init__(self, context: WindowContext) -> None:
        super().__init__(context)
        self._errors = configured(ContentLabel(self.theme, _("Training errors")), objectName="training-errors")
        self._parameters = ContentLabel(self.theme, _("Parameters"))
        self._true_error = ContentLabel(self.theme, _("Error on all future points"))
        self._class_functions = FoldingLabel(self.theme, _("Each class's own w and b"))
        self._class_functions.setObjectName("class-functions")
        self._class_functions.fold_toggled.connect(partial(self._toggle_fold, self._class_functions))
        self._parameters.setObjectName("parameters")
        self._true_error.setObjectName("true-error")
        self.fade_while_outdated(self._true_error)
        self._linear_form = FoldingLabel(self.theme, _("The weights w and the bias b"))
        self._linear_form.setObjectName("linear-form")
        self._linear_form.links = False
        self._linear_form.fold_toggled.connect(partial(self._toggle_fold, self._linear_form))
        self._sigmoid = ChartView(context, 150, legend=False)
        fit_and_pair = Change.ANALYSIS | Change.PAIR | Change.PREDICTIONS
        self._parameter_inputs = self.depends_on(fit_and_pair | Change.FRACTIONS | Change.PLANE)
        self._sigmoid_inputs = self.depends_on(fit_and_pair | Change.MODEL_FORM)
        self._chart_timer = QTimer(self, singleShot=True, interval=PAUSE)  # quick edits do not wait for σ(z)
        self._chart_timer.timeout.connect(self._show_sigmoid)
        self._errors_box = SteadyBox(self._errors)
        self._linear_box = SteadyBox(self._linear_form)
        self._form_inputs = self.depends_on(Change.MODEL_FORM | Change.COLUMNS | Change.PAIR | Change.FRACTIONS)
        self._fraction_switch = FractionSwitch(context, beside=self._errors_box)
        self._standard_errors = StandardErrorsSection(context)
        weights = PairChoice(context), self._linear_box, self._standard_errors
        self._log_odds = boxed(column(*weights, self._sigmoid, self._class_functions, spacing=8))
        if self.theme.presenting:
            self._linear_form.setFont(self.theme.font(1.2))
        answer = self._true_error, EmChart(context), ScreePlot(context), LikelihoodGauge(context), self._log_odds
        self._correlations = Correlations(context)
        parts = self._fraction_switch, *answer, self._parameters, self._correlations
        self._page = scrolling(column(*parts, None, margin=10, spacing=8), _("Model"))
        self.setLayout(column(self._page))
        self.session.em.started.connect(self._show_em_chart)

    def show_page(self, name: str) -> None:
        if name == "standard-errors":
            self._standard_errors.tick()

    def _show_em_chart(self) -> None:
        """A user who is reading the Working tab, which explains the steps, stays there."""
        self._page.verticalScrollBar().setValue(0)
        working = self.window().findChild(QWidget, "working")
        if working is None or not working.isVisible():
            self.context.panel_wanted.emit("model")

    def _toggle_fold(self, text: FoldingLabel, path: FoldPath) -> None:
        text.folding = text.folding.toggled(path)
        text.show_content(text.content, self.session.analysis.class_labels)
        self._form_inputs.invalidate()
        self._hold_heights()

    def _show_sigmoid(self) -> None:
        if not self.isVisibleTo(self.window()):
            return
        change = self._sigmoid_inputs.take_changes()
        analysis = self.session.analysis
        with_points = self.session.has_predictions
        if change == Change.ANALYSIS and analysis.model and not with_points:
            return  # without its points, the curve is the same for every fit
        if change and analysis.model and not analysis.decides:
            self._sigmoid.show_chart(bare_sigmoid_chart())
        elif change:
            self._sigmoid.show_chart(sigmoid_chart(analysis, analysis.pair(self.session.view.pair), with_points))

    def content(self) -> Content:
        model = shown_model(self.session.analysis, self.session.view)
        return parameter_content(model) if model else []

    def clear(self) -> None:
        self._parameter_inputs.invalidate()
        self._true_error.show_content([])

    def refresh(self) -> None:
        self._fraction_switch.refresh()
        self._standard_errors.offer()
        self._log_odds.setVisible("w-and-b" not in self.session.unexplained)
        if not self._parameter_inputs.take_changes():
            self._show_sigmoid()  # which may have been hidden when its turn came
            return
        self._show_parameters()
        self._hold_heights()
        if not (self.session.only_rows_changed and self.session.hurried):
            self._show_sigmoid()
        elif not self._chart_timer.isActive():
            self._chart_timer.start()
        self._refresh_true_error()

    def _hold_heights(self) -> None:
        if self._form_inputs.take_changes():
            lines = LINEAR_FORM_LINES if self.session.document.dataset.frame else 0
            self._linear_box.start_again(round(lines * self._linear_form.fontMetrics().height()))
            self._errors_box.start_again()
        self._linear_box.hold()
        self._errors_box.hold()

    def _show_parameters(self) -> None:
        session = self.session
        analysis = session.analysis
        self._errors.show_content(training_errors_content(analysis, session.has_predictions))
        self._correlations.show_model(analysis.model)
        model = shown_model(analysis, session.view)
        if model is None:
            self._show_no_model()
            return
        class_labels = analysis.class_labels
        axes = [feature.name for feature in session.scene.plane.columns[:2]]
        if (session.view.fisher or session.view.principal) and len(set(session.view.axes) & set(model.inputs)) == 2:
            axes = list(session.view.axes)
        self._class_functions.show_content(per_class_content(model), class_labels)
        self._parameters.show_content(class_content(model, axes, MOST_CLASSES), class_labels)
        pair = analysis.pair(session.view.pair)
        self._linear_form.show_content(log_odds_content(model, pair, brief=True), class_labels)

    def _show_no_model(self) -> None:
        notices = self.session.analysis.notices
        if self.session.pending or notices:
            reason = _("Fitting…") if self.session.pending else notices[0].message
            self._parameters.show_content([])
            self._linear_form.show_content([Paragraph(reason)])
        else:
            self._parameters.show_content(
                [Paragraph(_("Each class's n, prior, μ and Σ appear here as you add points."))]
            )
            self._linear_form.show_content(
                [
                    Paragraph(
                        _("w and {b} appear once a second class has a point.").format(
                            b=self.session.document.spec.symbols.bias
                        )
                    )
                ]
            )
        self._class_functions.show_content([])

    def _refresh_true_error(self) -> None:
        analysis = self.session.analysis
        model = analysis.model
        if analysis.document.truth and analysis.decides:
            if self.job_inputs.take_changes():
                work = partial(truth_content, analysis)
                self.run_in_background(_("Error on all future points"), work, self._true_error.show_content, PAUSE // 3)
        elif model and not model.is_estimated:
            if self.job_inputs.take_changes():
                self.run_in_background(
                    _("Bayes error"), partial(bayes_error_content, model), self._true_error.show_content, delay=0
                )
        else:
            self.cancel_background()
            self._true_error.show_content([])
