"""The step from the posteriors to the decision, where errors differ in their losses."""

from __future__ import annotations

from ...content.elements import Fold, Formula, Paragraph
from ...language import _
from ...models.decision import NO_ANSWER
from ..losses import risk_lines, rule_lines, threshold_lines, verdict_text, weighs_errors
from ..probe import posteriors_at
from .steps import DerivationStep, Subject


def with_risk_step(steps: list[DerivationStep], subject: Subject) -> list[DerivationStep]:
    """It comes last, or before the step that finds the error."""
    if not steps or not weighs_errors(subject.model):
        return steps
    at = next((at for at, step in enumerate(steps) if step.key == "error"), len(steps))
    return [*steps[:at], _risk_step(subject), *steps[at:]]


def _risk_step(subject: Subject) -> DerivationStep:
    model, row, lines = subject.model, subject.probe, []
    words = [_("Weigh the loss of each outcome by its posterior, and take the decision with the least sum.")]
    words.append(_("λ is the loss of deciding j when the class is k."))
    words += rule_lines(model)[len(model.classes) > 2 :]
    if row is None:
        words.append(_("Pin the probe to see the sums."))
    elif (chosen := int(model.decide(model.scores(row[None]))[0])) != NO_ANSWER:
        posteriors = posteriors_at(model, row)
        lines = risk_lines(model, posteriors)
        words += [_("Here x is the probe."), verdict_text(model, posteriors, chosen)]
    folds = []
    if numbers := threshold_lines(model):
        about = _("λ has the true class first and the decision second. At the threshold the two risks are equal.")
        algebra = (
            r"\lambda_{11}P(C_1|x)+\lambda_{21}P(C_2|x)=\lambda_{12}P(C_1|x)+\lambda_{22}P(C_2|x)",
            r"(\lambda_{12}-\lambda_{11})P(C_1|x)=(\lambda_{21}-\lambda_{22})P(C_2|x)",
            r"z=\ln\frac{P(C_1|x)}{P(C_2|x)}=\ln\frac{\lambda_{21}-\lambda_{22}}{\lambda_{12}-\lambda_{11}}",
        )
        folds = [Fold(_("The threshold on z"), [Paragraph(about), *map(Formula, algebra), *numbers], "risk")]
    formula = r"R(j|x)=\sum_k\lambda_{kj}P(C_k|x)"
    return DerivationStep(_("The least risk"), " ".join(words), [formula], lines, "risk", folds)
