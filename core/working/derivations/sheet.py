"""Picks a model's derivation and sets it out as a sheet."""

from __future__ import annotations

from ...analysis import Analysis
from ...document import View
from ...language import _
from ...models.gaussian import Gaussian
from ...models.linear import Linear
from ...models.logistic import Logistic
from ...models.naive_bayes import NaiveBayes
from ...sheets.blocks import Formula, Heading, Paragraph, Sheet
from ..parameters import form_sheet
from ..probe import probe_row
from .direct import logistic_steps, regression_steps
from .gaussian import gaussian_steps
from .naive_bayes import naive_bayes_steps
from .steps import Step, Subject, bayes_step, priors_step


def derivation(analysis: Analysis, view: View) -> list[Step]:
    if (model := analysis.model) is None:
        return []
    subject = Subject(analysis, model, analysis.pair(view.pair), probe_row(model, view.probe))
    match model.estimate:
        case Gaussian() as estimate:
            return list(gaussian_steps(subject, estimate))
        case NaiveBayes() as estimate:
            return list(naive_bayes_steps(subject, estimate))
        case Logistic() as estimate:
            return list(logistic_steps(subject, estimate))
        case Linear() as estimate if not model.probabilistic:
            return list(regression_steps(subject, estimate))
    if (generative := model.generative) and analysis.decides:  # a model with no derivation of its own
        return [priors_step(subject, generative), bayes_step(subject, generative, subject.x, subject.whence)]
    return []


def working_sheet(analysis: Analysis, view: View) -> Sheet:
    if (model := analysis.model) is None:
        return [Paragraph(_("The working appears once there is a model."))]
    sheet: Sheet = []
    if (analysis.decides and model.classes[:2] != ("1", "2")) or len(model.classes) > 2:
        first, second = (model.classes[k] for k in analysis.pair(view.pair))
        sheet.append(
            Paragraph(
                _("In the formulas, C₁ is class {first} and C₂ is class {second}.").format(first=first, second=second)
            )
        )
    if model.coding.aside:
        sheet.append(Paragraph(_("Features that are set aside do not appear.")))
    steps = derivation(analysis, view)
    for number, step in enumerate(steps, 1):
        sheet += [
            Heading(f"{number}. {step.title}"),
            Paragraph(step.words.strip()),
            *map(Formula, step.formulas),
            *step.lines,
        ]
    return sheet if steps else form_sheet(model, analysis.pair(view.pair))
