"""From the rows to a posterior under kernel densities."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ...content.elements import Equation, Exp, Matrix, Name, Term
from ...language import _
from ...models.kernel import Kernel
from .posterior import bayes_step
from .steps import DerivationStep, Subject, derive, line, priors_step

MOST_WORKED_FEATURES = 6
MOST_TERMS = 3


@derive.register
def _kernel(classifier: Kernel, subject: Subject) -> Iterator[DerivationStep]:
    yield priors_step(subject, classifier)
    yield _widths_step(classifier, subject)
    yield _sum_step(classifier, subject)
    if subject.analysis.decides:
        yield bayes_step(subject, classifier, subject.x)


def _widths_step(classifier: Kernel, subject: Subject) -> DerivationStep:
    bandwidth, lines = float(subject.model.settings_used["bandwidth"]), []
    for k in subject.shown:
        density = classifier.densities[k]
        count, width = density.centres.shape
        h, scott = density.bandwidths[:MOST_WORKED_FEATURES], count ** (-1 / (width + 4))
        name = Name(f"h({subject.notation.tag(k)})")
        lines.append(line(name, "=", bandwidth, "·", Matrix(h / bandwidth / scott), "·", scott, "=", Matrix(h)))
    words = [
        _(
            "A bump's width along a feature is the bandwidth b times the class's standard deviation s there. It "
            "narrows as the class gains rows."
        )
    ]
    if any(classifier.densities[k].bump.repaired for k in subject.shown):
        words.append(_("Where all of a class's values are equal, a default spread r is used for s."))
    if width > MOST_WORKED_FEATURES:
        words.append(_("{shown} of {count} features are shown.").format(shown=MOST_WORKED_FEATURES, count=width))
    formula = r"h_{kd}=b\cdot s_{kd}\cdot n_k^{-1/(D+4)}"
    return DerivationStep(_("The width of the bumps"), " ".join(words), [formula], lines)


def _sum_step(classifier: Kernel, subject: Subject) -> DerivationStep:
    listed = MOST_TERMS if subject.with_rows else 0  # one bump's height tells how far its row is from x
    lines: list[Equation] = []
    for k in subject.shown:
        density = classifier.densities[k]
        logs = np.sort(density.log_terms(subject.x))[::-1] + np.log(len(density.centres))
        terms: list[Term] = []
        for log in logs[:listed].tolist():
            terms += ["+", Exp(log)]
        if len(logs) > listed:
            terms += ["+", Exp(float(np.logaddexp.reduce(logs[listed:])))]
        name, total = Name(f"p(x | {subject.notation.tag(k)})"), Exp(float(density.log_pdf(subject.x[None])[0]))
        lines.append(line(name, "=", "(", *terms[1:], ")", "/", len(logs), "=", total))
    words = _("Each row of the class has a Gaussian bump. The likelihood is their mean height at x, nearest row first.")
    if not subject.with_rows:
        words = _("Each row of the class has a Gaussian bump. The likelihood is the sum of their heights at x, over n.")
    elif any(len(classifier.densities[k].centres) > MOST_TERMS + 1 for k in subject.shown):
        words += " " + _("The fourth term is all the other rows together.")
    formula = r"p(x|C_k)=\frac{1}{n_k}\sum_{i}\prod_{d}N(x_d|x_{id},h_{kd}^2)"
    return DerivationStep(_("A bump on every row"), f"{words} {subject.about_x}", [formula], lines)
