"""The parameters, w and b, and σ(z)."""

from __future__ import annotations

from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressBar, QWidget

from core.analysis.evaluation.truth import likelihood
from core.content.elements import Content, Paragraph
from core.content.numbers import number
from core.explanations.fractions import offers_fractions, shown_model, why_decimals
from core.explanations.pages.compare import truth_content
from core.explanations.pages.parameters import class_content, log_odds_content, per_class_content
from core.explanations.pages.summary import bayes_error_content, parameter_content
from core.language import _
from core.plane.charts import sigmoid_chart

from ..context import SessionView, WindowContext
from ..session.changes import Change
from ..session.workers import PAUSE
from ..widgets.chart_view import ChartView
from ..widgets.content_label import ContentLabel
from ..widgets.controls import action_button, boxed, check_box, column, configured, label, row, scrolling, set_checked
from ..widgets.folding_label import FoldingLabel, FoldPath
from .panel import PairChoice, Panel

MOST_CLASSES = 12


class Gauge(SessionView):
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
        wanted = (
            model
            and not self.session.pending
            and model.is_estimated
            and (
                model.spec.by_hand
                or (self.context.actions["tool:hand"].isChecked() and self.context.actions["tool:hand"].isEnabled())
            )
        )
        self._body.setVisible(bool(wanted))
        if model and wanted:
            found = likelihood(model, self.session.document.dataset)
            self._bar.setValue(round(1000 * found.level))
            wording = (
                _("Log-likelihood {now}, which is {loss} below its maximum of {best}.")
                if found.loss > 1e-9
                else _("Log-likelihood {now}, which is its maximum.")
            )
            if found.loss < -1e-9:
                wording = _("Log-likelihood {now}. Points that do not spread in every direction have no maximum.")
            self._text.setText(
                wording.format(now=number(found.now, 5), loss=number(found.loss), best=number(found.best, 5))
            )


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
        if progress := self.session.picture.em:
            self._chart.show_chart(progress.chart())
            self._text.setText(progress.summary)


class FractionSwitch(QWidget):
    """Offered for a small problem. Once it is on it stays, and says why if it cannot apply."""

    def __init__(self, context: WindowContext) -> None:
        super().__init__()
        self.session = context.session
        self._box = check_box(_("Fractions"), lambda on: self.session.set_view(exact=on))
        self._box.setObjectName("fractions")
        self._why = configured(label(role="quiet", wrap=True), objectName="why-decimals")
        self.setLayout(column(row(None, self._box), self._why, spacing=2))
        self.hide()

    def refresh(self) -> None:
        analysis, view = self.session.analysis, self.session.view
        if not self.session.pending:
            offered = analysis.model is not None and not self.session.unexplained and offers_fractions(analysis.model)
            if not (offered or view.exact) and self.isHidden():
                return
            self.setVisible(offered or (view.exact and analysis.model is not None))
        set_checked(self._box, view.exact)
        why = why_decimals(analysis, view)
        self._why.setText(why.message if why else "")
        self._why.setVisible(why is not None)


class ModelPanel(Panel):
    exported_by = "export-parameters"

    def __init__(self, context: WindowContext) -> None:
        super().__init__(context)
        self._classes = ContentLabel(self.theme, _("Parameters"))
        self._truth = ContentLabel(self.theme, _("Error on all future points"))
        self._each = FoldingLabel(self.theme, _("Each class's own w and b"))
        self._each.setObjectName("class-functions")
        self._each.fold_toggled.connect(self._toggle_fold)
        self._classes.setObjectName("parameters")
        self._truth.setObjectName("true-error")
        self.fade_while_outdated(self._truth)
        self._form = ContentLabel(self.theme, _("The weights w and the bias b"), digits=4)
        self._form.setObjectName("linear-form")
        self._sigmoid = ChartView(context, 150, legend=False)
        fit_and_pair = Change.ANALYSIS | Change.PAIR | Change.PREDICTIONS
        self._parameter_inputs = self.depends_on(fit_and_pair | Change.FRACTIONS | Change.PLANE)
        self._sigmoid_inputs = self.depends_on(fit_and_pair | Change.MODEL_FORM)
        self._chart_timer = QTimer(self, singleShot=True, interval=PAUSE)  # quick edits do not wait for σ(z)
        self._chart_timer.timeout.connect(self._show_sigmoid)
        self._switch = FractionSwitch(context)
        self._log_odds = boxed(column(PairChoice(context), self._form, self._sigmoid, self._each, spacing=8))
        middle = [self._classes, self._log_odds]
        if self.theme.presenting:  # w and b come first, in large type
            middle.reverse()
            self._form.setFont(self.theme.font(1.2))
        parts = self._switch, EmChart(context), Gauge(context), self._truth, *middle
        self._page = scrolling(column(*parts, None, margin=10, spacing=8), _("Model"))
        self.setLayout(column(self._page))
        self.session.em.started.connect(self._show_em_chart)

    def _show_em_chart(self) -> None:
        """A user who is reading the Working tab, which explains the steps, stays there."""
        self._page.verticalScrollBar().setValue(0)
        working = self.window().findChild(QWidget, "working")
        if working is None or not working.isVisible():
            self.context.panel_wanted.emit("model")

    def _toggle_fold(self, path: FoldPath) -> None:
        self._each.folding = self._each.folding.toggled(path)
        self._each.show_content(self._each.content, self.session.analysis.class_labels)

    def _show_sigmoid(self) -> None:
        if not self.isVisibleTo(self.window()):
            return
        change = self._sigmoid_inputs.take_changes()
        analysis = self.session.analysis
        with_points = self.session.has_predictions
        if change == Change.ANALYSIS and analysis.model and not with_points:
            return  # without its points, the curve is the same for every fit
        if change:
            self._sigmoid.show_chart(sigmoid_chart(analysis, analysis.pair(self.session.view.pair), with_points))

    def content(self) -> Content:
        model = shown_model(self.session.analysis, self.session.view)
        return parameter_content(model) if model else []

    def clear(self) -> None:
        self._parameter_inputs.invalidate()
        self._truth.show_content([])

    def refresh(self) -> None:
        session, analysis = self.session, self.session.analysis
        self._switch.refresh()
        self._log_odds.setVisible("w-and-b" not in session.unexplained)
        if not self._parameter_inputs.take_changes():
            self._show_sigmoid()  # which may have been hidden when its turn came
            return
        model = shown_model(analysis, session.view)
        class_labels = analysis.class_labels
        axes = [one.name for one in session.scene.plane.columns[:2]]
        pair = analysis.pair(session.view.pair)
        if model:
            self._each.show_content(per_class_content(model), class_labels)
            self._classes.show_content(class_content(model, axes, MOST_CLASSES), class_labels)
            self._form.show_content(log_odds_content(model, pair), class_labels)
        else:
            hint = _("Each class's n, prior, μ and Σ appear here as you add points.")
            waiting = _("Fitting…") if session.pending else analysis.notices[0].message if analysis.notices else ""
            self._classes.show_content([] if waiting else [Paragraph(hint)])
            self._form.show_content([Paragraph(waiting or _("w and b appear once a second class has a point."))])
            self._each.show_content([])
        if not (session.only_rows_changed and session.hurried):
            self._show_sigmoid()
        elif not self._chart_timer.isActive():
            self._chart_timer.start()
        if analysis.document.truth and analysis.decides:
            if self.job_inputs.take_changes():
                work = partial(truth_content, analysis)
                self.run_in_background(_("Error on all future points"), work, self._truth.show_content, PAUSE // 3)
        elif model and not model.is_estimated:
            if self.job_inputs.take_changes():
                self.run_in_background(
                    _("Bayes error"), partial(bayes_error_content, model), self._truth.show_content, delay=0
                )
        else:
            self.cancel_background()
            self._truth.show_content([])
