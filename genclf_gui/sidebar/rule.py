"""A problem's decision rule: which it is, and the one number that it may take."""

from __future__ import annotations

from functools import partial

from core.analysis.document import Document
from core.analysis.edits.settings import rule_name, set_rule, set_spec, set_threshold
from core.explanations.losses import rule_in_brief
from core.fitting.losses import gives_losses
from core.fitting.problems.rules import Minimax, NeymanPearson, Rule
from core.language import N_, _
from core.models.decision import COSTS
from core.notices import Refusal

from ..context import SessionView, WindowContext
from ..widgets.controls import ComboBox, boxed, column, label, row
from .losses import loss_button
from .per_class import NumberFields
from .sliders import LiveSlider, Scale


class RuleControls(SessionView):
    follows_rows = False

    def __init__(self, context: WindowContext) -> None:
        super().__init__(context)
        titles = {
            "": _("Bayes' decision"),
            "threshold": _(Rule.title),
            "sensitivity": _(NeymanPearson.title),
            "minimax": _(Minimax.title),
        }
        self._choice = ComboBox(_("Decision rule"), titles, self._choose)
        self._choice.setObjectName("rule")
        self._about = label(role="quiet", wrap=True)
        self._positive = ComboBox(_("Positive class"), {}, self._name_positive)
        self._positive_row = boxed(row(label(_("Positive")), self._positive))
        self._sliders = {
            "threshold": LiveSlider(self.session, _("Threshold"), _("Set threshold"), _with_threshold, Scale(), 1),
            "sensitivity": LiveSlider(self.session, _("Fixed error"), _("Set threshold"), _with_error, Scale(), 1),
        }
        self._sliders["threshold"].field.setObjectName("rule-threshold")
        self._sliders["sensitivity"].field.setObjectName("rule-error")
        self._costs = NumberFields(context, COSTS, _("Cost of missing {name}"))  # a project or a flag may give them
        self._losses = loss_button(context)
        head = row(label(_("DECISION"), "section"), self._choice, spacing=12)
        parts = (self._positive_row, self._about, *self._sliders.values(), self._costs, self._losses)
        self.setLayout(column(head, *parts, spacing=3))

    def refresh(self) -> None:
        spec = self.session.document.spec
        names = self.session.document.dataset.class_names
        rule = rule_name(spec)
        self._choice.show_value(rule)
        self._choice.setEnabled(len(names) == 2 or bool(rule))
        self._choice.setToolTip("" if len(names) == 2 else _("The other rules are for two classes."))
        self._positive.set_options({name: name for name in names})
        self._positive.show_value(spec.positive or names[0])
        self._positive_row.setVisible(rule in self._sliders)
        for name, slider in self._sliders.items():
            slider.setVisible(name == rule)
        if spec.threshold:
            self._sliders["threshold"].show_number(spec.threshold)
        if spec.sensitivity:
            self._sliders["sensitivity"].show_number(_rest(spec.sensitivity))
        self._costs.setVisible(bool(spec.costs))
        self._losses.setVisible(rule not in self._sliders)
        self._about.setText(_about(self.session.document))

    def _choose(self, name: str) -> None:
        self.session.apply(_("Change the rule"), partial(set_rule, name=name))

    def _name_positive(self, name: str) -> None:
        self.session.apply(_("Name the positive class"), lambda document: set_spec(document, positive=name))


def _about(document: Document) -> str:
    spec = document.spec
    positive = (spec.positive or document.dataset.class_names[0])[:20]
    if spec.threshold:
        return _("Predict {name} if its posterior is above").format(name=positive)
    if spec.sensitivity:
        return _("Fix the error of class {name} at").format(name=positive)
    if spec.minimax:
        return _("The larger of the classes' risks is kept least.")
    if gives_losses(spec):
        return rule_in_brief(spec)
    return _("The cost of missing each class") if spec.costs else _("The most probable class is decided.")


def _with_threshold(document: Document, level: float) -> Document:
    first, second = document.dataset.class_names[:2]
    return set_threshold(document, first, second, level)


def _with_error(document: Document, error: float) -> Document:
    """Books state Neyman and Pearson's rule by the positive class's error, which is 1 − sensitivity."""
    if not 0 < error < 1:
        raise Refusal("bad-setting", N_("The fixed error must be between 0 and 1, such as 0.05."))
    return set_spec(document, sensitivity=_rest(error))


def _rest(share: float) -> float:
    return round(1 - share, 15)  # so that 0.95 leaves 0.05, and not 0.050000000000000044
