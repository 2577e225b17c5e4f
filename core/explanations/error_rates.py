"""A problem's errors, worked out: each class's under the rule that is set, the Bayes error, and a bound on that."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import product

import numpy as np

from ..content.elements import GAP, Cell, Content, Equation, Fold, Grid, Name, Paragraph, Rounded, Symbol, Term
from ..fitting.noise import denoised
from ..fitting.problems.bayes_error import bayes_error, has_losses, model_regions
from ..fitting.problems.errors import confusion
from ..fitting.problems.exact import Fractions, inverse_and_determinant
from ..fitting.problems.model import ProblemModel
from ..fitting.problems.overlap import ACCURACY, Region, normal_cdf
from ..fitting.problems.ratio import Bhattacharyya, bhattacharyya
from ..language import _, join_sentences
from ..models.gaussian import Gaussian
from .arithmetic import add_up, as_term, bracket_negative, equal, explain, times
from .fractions import is_short
from .notation import SIGMA, Notation
from .steps import MOST_CLASSES, DerivationStep, Subject, in_numbers, line, prior_odds

ERROR = Name("P(error)")
PHI = Symbol("Φ")
DELTA = Symbol("Δ")
AVERAGE = Symbol("Σ", "av")
MOST_COMBINATIONS = 24
BY_CLASS = r"P(\mathrm{error})=\sum_k P(C_k)\,e_k"


def error_steps(subject: Subject) -> Iterator[DerivationStep]:
    """Nothing for a model that was fitted to rows."""
    model = subject.model
    if not isinstance(model, ProblemModel):
        return
    if model.rule or has_losses(model):
        yield _class_errors_step(subject, model)
        model = replace(model, rule=None, spec=model.spec.changed(costs={}, loss=None, reject=None))
    yield _bayes_error_step(subject, model)
    bound = bhattacharyya(model.problem)
    if bound:
        yield _bound_step(subject, model, bound)


def error_symbol(notation: Notation, k: int) -> Symbol:
    return Symbol("e", notation.tag(k))


def phi(value: float) -> list[Term]:
    return [PHI, "(", value + 0.0, ")"]


def _result(symbol: Term, value: float, exact: bool) -> Equation:
    return equal(symbol, value) if exact else line(symbol, "≈", Rounded(value, 4))


def _class_errors_step(subject: Subject, model: ProblemModel) -> DerivationStep:
    found = confusion(model)
    exact = not found.accuracy
    words = _("Under this rule, e is the share of a class that falls where another class is decided.")
    folds = _folds(subject, model, "class-errors")
    lines = _by_phi(model, folds)
    if lines:
        words = join_sentences(words, _("Φ(u) is the share of a standard Gaussian that lies below u."))
    else:
        lines = [_result(error_symbol(subject.notation, k), float(found.errors[k]), exact) for k in subject.shown]
        lines.append(_result(ERROR, float(model.given_bayes.priors @ found.errors), exact))
    return DerivationStep(_("Each class's error"), words, [BY_CLASS], lines, "error", folds)


def has_phi(equation: Equation) -> bool:
    return any(isinstance(term, Symbol) and term == PHI for term in equation.terms)


def _by_phi(model: ProblemModel, folds: Sequence[Fold]) -> list[Equation]:
    """Of the sums by hand for one feature: each class's error as values of Φ, and the weighted total."""
    if not folds or len(model.inputs) > 1 or model.problem.has_mixtures:
        return []
    *steps, total = (element for element in folds[0].elements if isinstance(element, Equation))
    errors = [step for step in steps if isinstance(step.terms[0], Symbol) and step.terms[0].letter == "e"]
    return [*errors, total] if any(map(has_phi, errors)) else []


def _bayes_error_step(subject: Subject, model: ProblemModel) -> DerivationStep:
    """For a model that decides the most probable class."""
    error = bayes_error(model.problem)
    folds = _folds(subject, model, "error")
    words = [_("The Bayes error is how often the most probable class is wrong. No rule is wrong less often.")]
    formula = r"P(\mathrm{error})=1-\int\max_k P(C_k)\,p(x|C_k)\,dx"
    if model.problem.levels:
        words.append(_("At each x the largest product is chosen, and all the others are mistakes."))
        formula = r"P(\mathrm{error})=1-\sum_x\max_k P(C_k)\,P(x|C_k)"
    elif folds:
        words.append(_("e is the share of a class that falls where another is chosen."))
        words.append(_("Φ(u) is the share of a standard Gaussian that lies below u."))
        formula = BY_CLASS
    elif not error.exact:
        wording = _("These regions have no simple formula, so it is integrated to within {accuracy}.")
        words.append(wording.format(accuracy=ACCURACY))
    total = _result(ERROR, error.value, error.exact)
    if error.fraction is not None:
        total = equal(ERROR, subject.parameters.typed(error.fraction))
    lines = _by_phi(model, folds) or [total]
    return DerivationStep(_("The Bayes error"), join_sentences(*words), [formula], lines, "error", folds)


def _folds(subject: Subject, model: ProblemModel, key: str) -> list[Fold]:
    """The sums by hand, where there are any."""
    problem = model.problem
    if len(problem.classes) > MOST_CLASSES:
        return []
    if problem.levels:
        if math.prod(map(len, problem.levels)) > MOST_COMBINATIONS:
            return []
        work = _over_combinations
    elif len(problem.features) == 1:
        work = _on_a_line
    elif separation(model) and all(problem.priors) and len(model.decision.thresholds(0, 1)) == 1 and _two_sided(model):
        work = _with_one_sigma
    else:
        return []
    return [in_numbers(key, partial(work, subject, model))]


def _two_sided(model: ProblemModel) -> bool:
    """Whether each of two classes is decided where it is all but certain."""
    return model.decision.choose(np.array([[0, -np.inf], [-np.inf, 0]])).tolist() == [0, 1]


def _weighted(subject: Subject, model: ProblemModel, missed: Sequence[float] | Sequence[Fraction]) -> Content:
    priors = model.problem.priors
    shown = subject.parameters.typed
    terms = []
    for k, prior in enumerate(priors):
        share = missed[k]
        terms.append(times(shown(prior), shown(share) if isinstance(share, Fraction) else share))
    total = np.dot(np.array(priors), np.array(missed, object))
    result = shown(total) if isinstance(total, Fraction) else total
    return explain(_("Weight each class by its prior."), equal(ERROR, add_up(terms), result))


# One feature


def _on_a_line(subject: Subject, model: ProblemModel) -> Content:
    regions = model_regions(model)
    rows: list[list[Cell]] = [[model.answer_names[region.choice], region.low, region.high] for region in regions]
    content: Content = [Grid([_("Decision"), _("from"), _("to")], rows)]
    missed = confusion(model).errors.tolist()
    for k, given in enumerate(model.problem.classes):
        wrong = _merge_touching([region for region in regions if region.choice >= 0 and region.choice != k])
        lines = []
        sums = []
        for m, (weight, gaussian) in enumerate(given.components):
            is_alone = weight == 1
            tag = subject.notation.tag(k) if is_alone else f"{subject.notation.tag(k)},{m + 1}"
            variance = _shown(subject, gaussian.covariance[0][0])
            own_lines, terms = _share_within(wrong, float(gaussian.mean[0]), variance, tag)
            lines += own_lines
            sums.append(terms if is_alone or not terms else [subject.parameters.typed(weight), "·", "(", *terms, ")"])
        if len(regions) > 1 and wrong:
            words = _("Class {name}: measure each threshold from its mean, in standard deviations.")
            content += explain(words.format(name=given.name), *lines)
        share = equal(error_symbol(subject.notation, k), add_up(filter(None, sums)), missed[k])
        content += explain(_("Add up its share of the stretches where another class is chosen."), share)
    return [*content, *_weighted(subject, model, missed)]


def _share_within(
    regions: Sequence[Region], mu: float, variance: float | Fraction, tag: str
) -> tuple[list[Equation], list[Term]]:
    """The lines that put the regions' ends in standard deviations, and the Gaussian's share as a sum of Φ."""
    sigma = math.sqrt(variance)
    ends = sorted({end for region in regions for end in (region.low, region.high) if math.isfinite(end)})
    scores = {end: denoised((end - mu) / sigma, 1.0) for end in ends}
    lines = [equal(Symbol("σ", tag), ["√", variance], sigma)]
    for end, u in scores.items():
        lines.append(equal(["(", denoised(end, sigma), "−", *bracket_negative(mu), ")", "/", sigma], u))
    return lines, add_up(_mass(scores.get(region.low), scores.get(region.high)) for region in regions)


def _merge_touching(regions: Sequence[Region]) -> list[Region]:
    stretches: list[Region] = []
    for region in regions:
        if stretches and stretches[-1].high == region.low:
            stretches[-1] = stretches[-1]._replace(high=region.high)
        else:
            stretches.append(region)
    return stretches


def _mass(low: float | None, high: float | None) -> list[Term]:
    """The share of a standard Gaussian between two ends, of which None is infinite. A right tail is mirrored."""
    if low is None:
        return [1] if high is None else phi(high)
    if high is None:
        return phi(-low)
    if low > 0:
        return _mass(-high, -low)
    return [*phi(high), "−", *phi(low)]


# Two Gaussians


def separation(model: ProblemModel) -> float:
    """Δ, the Mahalanobis distance between two Gaussians with one Σ. It is 0 for any other problem."""
    bayes = model.given_bayes
    return bayes.separation if isinstance(bayes, Gaussian) else 0.0


def _distance_form(subject: Subject, sigma: Symbol = SIGMA) -> list[Term]:
    """(μ₁ − μ₂)ᵀ Σ⁻¹ (μ₁ − μ₂)"""
    first, second = map(subject.notation.mean, subject.pair)
    gap: list[Term] = ["(", first, "−", second]
    return [*gap, Symbol(")", above="T"), replace(sigma, above="−1"), *gap, ")"]


def _squared_distance(subject: Subject, model: ProblemModel, sigma: Fractions) -> float | Fraction:
    """The value of `_distance_form`, as a fraction if that is short and fractions are shown."""
    first, second = model.problem.classes
    gap = np.array(first.mean) - second.mean
    inverse, _determinant = inverse_and_determinant(sigma)
    return _shown(subject, gap @ inverse @ gap)


def _shown(subject: Subject, value: Fraction) -> float | Fraction:
    return subject.parameters.typed(value) if is_short(np.array([value])) else float(value)


def separation_line(subject: Subject, model: ProblemModel) -> Equation:
    squared = _squared_distance(subject, model, np.array(model.problem.classes[0].covariance))
    return equal(DELTA, ["√", "(", *_distance_form(subject), ")"], ["√", "(", squared, ")"], separation(model))


def _with_one_sigma(subject: Subject, model: ProblemModel) -> Content:
    first, second = subject.pair
    distance = separation(model)
    threshold = model.decision.threshold(first, second)
    priors = model.problem.priors
    shift = denoised(math.log(priors[first] / priors[second]) - threshold, 1.0)
    h = Symbol("h")
    lines = []
    for k, sign, signed_shift in ((first, "−", -shift), (second, "+", shift)):
        u = denoised(-distance / 2 + signed_shift / distance, distance)
        symbols: list[Term] = [PHI, "(", "−", "½", DELTA, sign, h, "/", DELTA, ")"]
        lines.append(equal(error_symbol(subject.notation, k), symbols, phi(u), normal_cdf(u)))

    about_shift = _("Δ is the distance between the means, in standard deviations. h is the log odds of the priors.")
    shift_terms = prior_odds(subject)
    z = "z"
    if threshold:
        about_shift = _(
            "Δ is the distance between the means, in standard deviations. h is the log odds of the priors, less the "
            "threshold t on z."
        )
        shift_terms += ["−", Symbol("t")]
        z = "z-t"
    about_errors = _("Class {first} is missed where this is below 0, and class {second} where it is above.")
    about_errors = about_errors.format(first=subject.notation.symbol(first), second=subject.notation.symbol(second))
    return [
        *explain(about_shift, separation_line(subject, model), equal(h, shift_terms, shift)),
        *explain(
            _("z is linear in x, so within a class it is Gaussian too, with the standard deviation Δ and these means:"),
            rf"E[{z}|C_#1]=h+\frac{{1}}{{2}}\Delta^2\qquad E[{z}|C_#2]=h-\frac{{1}}{{2}}\Delta^2",
        ),
        *explain(about_errors, *lines),
        *_weighted(subject, model, confusion(model).errors.tolist()),
    ]


def _bound_step(subject: Subject, model: ProblemModel, bound: Bhattacharyya) -> DerivationStep:
    words = _(
        "The Bayes error of two Gaussians is at most this bound, which needs no integral. k is their Bhattacharyya "
        "distance."
    )
    formulas = [
        r"\Sigma_{\mathrm{av}}=\frac{\Sigma_#1+\Sigma_#2}{2}",
        r"k=\frac{1}{8}(\mu_#1-\mu_#2)^{T}\Sigma_{\mathrm{av}}^{-1}(\mu_#1-\mu_#2)"
        r"+\frac{1}{2}\ln\frac{|\Sigma_{\mathrm{av}}|}{\sqrt{|\Sigma_#1||\Sigma_#2|}}",
        r"P(\mathrm{error})\leq\sqrt{P(C_#1)\,P(C_#2)}\,\exp(-k)",
    ]
    priors = times(*(subject.parameters.typed(model.problem.priors[k]) for k in subject.pair))
    addends: list[Term] = [bound.of_means, "+", bound.of_covariances] if bound.of_covariances else []
    lines = [
        equal(Symbol("k"), addends, bound.distance),
        line(ERROR, "≤", "√", "(", *priors, ")", "·", "exp", "(", -bound.distance + 0.0, ")", "=", bound.bound),
    ]
    folds = [in_numbers("bound", partial(_distance_in_numbers, subject, model, bound))]
    return DerivationStep(_("The Bhattacharyya bound"), words, formulas, lines, "error", folds)


def _distance_in_numbers(subject: Subject, model: ProblemModel, bound: Bhattacharyya) -> Content:
    shown = np.vectorize(subject.parameters.typed)
    first, second = (model.problem.classes[k] for k in subject.pair)
    sigmas = [np.array(given.covariance) for given in (first, second)]
    average = (sigmas[0] + sigmas[1]) / 2
    means = list(map(subject.notation.mean, subject.pair))
    gap = equal([means[0], "−", means[1]], as_term(shown(np.array(first.mean) - second.mean)))
    squared = _squared_distance(subject, model, average)
    form = equal(_distance_form(subject, AVERAGE), squared)
    eighth = equal(times(Fraction(1, 8), squared), bound.of_means)
    of_means = explain(_("The first term measures how far apart the means are."), gap, form, eighth)
    if model.problem.shared:
        return [*of_means, Paragraph(_("The covariances are equal, so the second term is 0."))]

    symbols = list(map(subject.notation.sigma, subject.pair))
    halved: list[Term] = ["(", symbols[0], "+", symbols[1], ")", "/", 2]
    whole, one, other = (_shown(subject, inverse_and_determinant(matrix)[1]) for matrix in (average, *sigmas))
    determinants: list[Term] = []
    for symbol, value in zip((AVERAGE, *symbols), (whole, one, other), strict=True):
        determinants += [GAP, "det", symbol, "=", value]
    logarithm: list[Term] = ["½", "ln", "[", "(", whole, ")", "/", "√", "(", *times(one, other), ")", "]"]
    return [
        *explain(_("Average the two covariances."), equal(AVERAGE, halved, as_term(shown(average)))),
        *of_means,
        *explain(
            _("The second term measures how much the covariances differ."),
            Equation(determinants[1:]),
            equal(logarithm, bound.of_covariances),
        ),
    ]


# Categories


def _over_combinations(subject: Subject, model: ProblemModel) -> Content:
    problem = model.problem
    shown = subject.parameters.typed
    rows: list[list[Cell]] = []
    missed: list[list[Fraction]] = [[] for _given in problem.classes]  # P(x | C), wherever another class is decided
    for x in product(*(range(len(levels)) for levels in problem.levels)):
        chosen = int(model.decide(model.scores(np.array([x], float)))[0])
        joints = []
        for k, given in enumerate(problem.classes):
            likelihood = math.prod(
                (table[v] for table, v in zip(given.probabilities, x, strict=True)), start=Fraction(1)
            )
            joints.append(problem.priors[k] * likelihood)
            if chosen >= 0 and chosen != k:
                missed[k].append(likelihood)
        name = ", ".join(levels[v] for levels, v in zip(problem.levels, x, strict=True))
        rows.append([name, *map(shown, joints), model.answer_names[chosen]])
    errors = [sum(own, Fraction(0)) for own in missed]
    lines = []
    for k, own in enumerate(missed):
        terms = add_up([shown(value)] for value in own)
        lines.append(equal(error_symbol(subject.notation, k), terms, shown(errors[k])))
    return [
        Paragraph(_("For every x, multiply each class's prior by its probabilities, and decide.")),
        Grid(["x", *model.classes, _("Decision")], rows),
        *explain(_("For each class, add up its probabilities of the x at which another class is decided."), *lines),
        *_weighted(subject, model, errors),
    ]
