"""Picks a model's derivation and sets it out as a sheet."""

from __future__ import annotations

from ...analysis import Analysis
from ...content.elements import Content, Formula, Heading, Paragraph
from ...document import View
from ...language import _
from ...models.gaussian import Gaussian
from ...models.linear import Linear
from ...models.logistic import Logistic
from ...models.naive_bayes import NaiveBayes
from ..parameters import log_odds_content
from ..probe import probe_row
from .direct import logistic_steps, regression_steps
from .gaussian import gaussian_steps
from .naive_bayes import naive_bayes_steps
from .steps import DerivationStep, Subject, bayes_step, priors_step


def derivation(analysis: Analysis, view: View) -> list[DerivationStep]:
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


def derivation_content(analysis: Analysis, view: View) -> Content:
    if (model := analysis.model) is None:
        return [Paragraph(_("The working appears once there is a model."))]
    content: Content = []
    if (analysis.decides and model.classes[:2] != ("1", "2")) or len(model.classes) > 2:
        first, second = (model.classes[k] for k in analysis.pair(view.pair))
        content.append(
            Paragraph(
                _("In the formulas, C₁ is class {first} and C₂ is class {second}.").format(first=first, second=second)
            )
        )
    if model.coding.aside:
        content.append(Paragraph(_("Features that are set aside do not appear.")))
    steps = derivation(analysis, view)
    for number, step in enumerate(steps, 1):
        content += [
            Heading(f"{number}. {step.title}"),
            Paragraph(step.words.strip()),
            *map(Formula, step.formulas),
            *step.lines,
        ]
    return content if steps else log_odds_content(model, analysis.pair(view.pair))
