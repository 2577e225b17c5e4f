"""The Bayes error of a given problem, worked out."""

from __future__ import annotations

import math
from collections.abc import Sequence
from fractions import Fraction
from functools import partial
from itertools import product

from ....content.elements import Cell, Content, Fold, Grid, Name, Paragraph, Rounded, Symbol, Term
from ....fitting.noise import denoised
from ....fitting.problems.bayes_error import bayes_error, bayes_regions
from ....fitting.problems.model import ProblemModel
from ....fitting.problems.overlap import ACCURACY, Region, has_closed_form, normal_cdf
from ....fitting.problems.problem import GivenProblem
from ....language import _, join_sentences
from ...arithmetic import add_up, bracket_negative, equal, explain, scalar, times
from ...steps import MOST_CLASSES, DerivationStep, Subject, in_numbers, line, prior_odds
from .normals import INVERSE, Normals

ERROR = Name("P(error)")
PHI = Symbol("Φ")
MOST_COMBINATIONS = 24


def _problem(subject: Subject) -> GivenProblem:
    assert isinstance(subject.model, ProblemModel)
    return subject.model.problem


def _step(subject: Subject, words: str, formula: str, sides: list[Term], folds: Sequence[Fold]) -> DerivationStep:
    error = bayes_error(_problem(subject))
    result = error.value if error.fraction is None else subject.parameters.typed(error.fraction)
    total = equal(ERROR, sides, result) if error.exact else line(ERROR, "≈", Rounded(error.value, 4))
    lead = _("The Bayes error is how often the most probable class is wrong. No rule is wrong less often.")
    return DerivationStep(_("The Bayes error"), join_sentences(lead, words), [formula], [total], "error", folds)


def _phi(value: float) -> list[Term]:
    return [PHI, "(", value + 0.0, ")"]


def gaussian_error_step(normals: Normals) -> DerivationStep:
    subject = normals.subject
    gaussian = normals.gaussian
    about_phi = _("Φ(u) is the share of a standard Gaussian that lies below u.")
    by_class = r"P(\mathrm{error})=P(C_1)\,e_1+\cdots+P(C_K)\,e_K"
    shares = _("e is the share of a class that falls where another is chosen.")
    if normals.width == 1 and len(gaussian.priors) <= MOST_CLASSES:
        folds = [in_numbers("error", partial(_on_a_line, normals))]
        return _step(subject, join_sentences(shares, about_phi), by_class, [], folds)
    if len(gaussian.priors) == 2 and gaussian.priors.all() and has_closed_form(gaussian):
        folds = []
        if (gaussian.means != gaussian.means[0]).any():
            folds.append(in_numbers("error", partial(_with_one_sigma, normals)))
        return _step(
            subject, join_sentences(shares, about_phi), r"P(\mathrm{error})=P(C_1)\,e_1+P(C_2)\,e_2", [], folds
        )
    words = _("These regions have no simple formula, so it is integrated to within {accuracy}.")
    formula = r"P(\mathrm{error})=1-\int\max_k P(C_k)\,p(x|C_k)\,dx"
    return _step(subject, "" if has_closed_form(gaussian) else words.format(accuracy=ACCURACY), formula, [], [])


def _weighted(normals: Normals, missed: Sequence[float]) -> Content:
    terms = add_up(times(scalar(normals.prior(k)), share) for k, share in enumerate(missed))
    return explain(
        _("Weight each class by its prior."), equal(ERROR, terms, bayes_error(_problem(normals.subject)).value)
    )


def _on_a_line(normals: Normals) -> Content:
    subject = normals.subject
    regions = bayes_regions(_problem(subject))
    missed = []
    rows: list[list[Cell]] = [[subject.model.classes[region.choice], region.low, region.high] for region in regions]
    content: Content = [Grid([_("Most probable class"), _("from"), _("to")], rows)]
    for k, name in enumerate(subject.model.classes):
        mu = float(normals.mean(k)[0])
        sigma = float(normals.deviation(k)[0])
        wrong = _merge_touching([region for region in regions if region.choice != k])
        ends = sorted({end for region in wrong for end in (region.low, region.high) if math.isfinite(end)})
        scores = {end: denoised((end - mu) / sigma, 1.0) for end in ends}
        deviation = Symbol("σ", subject.notation.tag(k))
        lines = [equal(deviation, ["√", normals.sigma_symbol(k)], sigma)]
        lines += [
            equal(["(", denoised(end, sigma), "−", *bracket_negative(mu), ")", "/", sigma], u)
            for end, u in scores.items()
        ]
        pieces = [_mass(scores.get(region.low), scores.get(region.high)) for region in wrong]
        missed.append(math.fsum(value for _terms, value in pieces))
        words = _("Class {name}: measure each threshold from its mean, in standard deviations.")
        if ends:
            content += explain(words.format(name=name), *lines)
        share = equal(Symbol("e", subject.notation.tag(k)), add_up(terms for terms, _value in pieces), missed[-1])
        content += explain(_("Add up its share of the stretches where another class is chosen."), share)
    return [*content, *_weighted(normals, missed)]


def _merge_touching(regions: Sequence[Region]) -> list[Region]:
    stretches: list[Region] = []
    for region in regions:
        if stretches and stretches[-1].high == region.low:
            stretches[-1] = stretches[-1]._replace(high=region.high)
        else:
            stretches.append(region)
    return stretches


def _mass(low: float | None, high: float | None) -> tuple[list[Term], float]:
    """The share of a standard Gaussian between two ends, of which None is infinite. A right tail is mirrored."""
    if low is None:
        return ([1], 1.0) if high is None else (_phi(high), normal_cdf(high))
    if high is None:
        return _phi(-low), normal_cdf(-low)
    if low > 0:
        return _mass(-high, -low)
    return [*_phi(high), "−", *_phi(low)], normal_cdf(high) - normal_cdf(low)


def _with_one_sigma(normals: Normals) -> Content:
    subject = normals.subject
    gaussian = normals.gaussian
    mu = normals.subject.notation.mean
    squared = normals.squared_separation()
    distance = math.sqrt(squared)
    odds = denoised(math.log(gaussian.priors[0] / gaussian.priors[1]), 1.0)
    delta = Symbol("Δ")
    shift = Symbol("h")
    row: list[Term] = ["(", mu(0, "T"), "−", mu(1, "T"), ")"]
    column: list[Term] = ["(", mu(0), "−", mu(1), ")"]
    form = [*row, normals.sigma_symbol(0, INVERSE), *column]
    lines = []
    missed = []
    for k, sign in enumerate("−+"):
        u = denoised(-distance / 2 + (odds if k else -odds) / distance, distance)
        missed.append(normal_cdf(u))
        symbols: list[Term] = [PHI, "(", "−", "½", delta, sign, shift, "/", delta, ")"]
        lines.append(equal(Symbol("e", subject.notation.tag(k)), symbols, _phi(u), missed[-1]))
    return [
        *explain(
            _("Δ is the distance between the means, in standard deviations. h is the log odds of the priors."),
            equal(delta, ["√", "(", *form, ")"], ["√", "(", squared, ")"], distance),
            equal(shift, prior_odds(subject), odds),
        ),
        *explain(
            _("z is linear in x, so within a class it is Gaussian too, with the standard deviation Δ and these means:"),
            r"E[z|C_1]=h+\frac{1}{2}\Delta^2\qquad E[z|C_2]=h-\frac{1}{2}\Delta^2",
        ),
        *explain(_("C₁ is missed where z is below 0, and C₂ where it is above."), *lines),
        *_weighted(normals, missed),
    ]


def table_error_step(subject: Subject) -> DerivationStep:
    problem = _problem(subject)
    small = math.prod(map(len, problem.levels)) <= MOST_COMBINATIONS and len(problem.classes) <= MOST_CLASSES
    folds = [in_numbers("error", partial(_over_combinations, subject))] if small else []
    words = _("At each x the largest product is chosen, and all the others are mistakes.")
    formula = r"P(\mathrm{error})=1-\sum_x\max_k P(C_k)\,P(x|C_k)"
    return _step(subject, words, formula, [], folds)


def _over_combinations(subject: Subject) -> Content:
    problem = _problem(subject)
    rows: list[list[Cell]] = []
    missed: list[Fraction] = []
    shown = subject.parameters.typed
    for x in product(*(range(len(levels)) for levels in problem.levels)):
        joints = [
            math.prod((table[v] for table, v in zip(own.probabilities, x, strict=True)), start=prior)
            for prior, own in zip(problem.priors, problem.classes, strict=True)
        ]
        missed.append(sum(joints, Fraction(0)) - max(joints))
        name = ", ".join(levels[v] for levels, v in zip(problem.levels, x, strict=True))
        rows.append([name, *map(shown, joints), shown(missed[-1])])
    return [
        Paragraph(_("For every x, multiply each class's prior by its probabilities. All but the largest are missed.")),
        Grid(["x", *subject.model.classes, _("missed")], rows),
        *explain(
            _("Add up the last column."),
            equal(ERROR, add_up([shown(value)] for value in missed), shown(sum(missed, Fraction(0)))),
        ),
    ]
