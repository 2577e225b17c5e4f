"""The boundary's equation, and the thresholds of a single feature."""

from __future__ import annotations

import math
from fractions import Fraction

import numpy as np

from ....content.elements import Content, Equation, Fold, Paragraph, Precise, Symbol, Term
from ....fitting.noise import denoised
from ....fitting.problems.exact import WithLogs
from ....fitting.problems.overlap import crossings
from ....language import _, join_sentences
from ....models.gaussian import Gaussian
from ...arithmetic import Addend, bracket_negative, equal, explain, full_matrix, scalar, sum_terms, times, total
from ...fractions import with_decimal
from ...losses import threshold_formula, weighs_errors
from ...notation import A, B, W
from ...steps import DerivationStep
from .expansion import LogOdds, about_variables, constant_parts

T = Symbol("t")

Work = tuple[list[Equation], Content]  # the thresholds, and how they were found


def boundary_step(z: LogOdds) -> DerivationStep:
    subject = z.normals.subject
    threshold = z.threshold
    words = [_("The two classes are equally probable where z = 0.")]
    formulas = [r"w\cdot x+b=0" if z.one_sigma else r"x^{T}Ax+w\cdot x+b=0"]
    lines = []
    right = sum_terms(constant_parts(threshold))
    if float(threshold) and not weighs_errors(subject.model):
        words = [_("The decision changes where z equals the rule's threshold t.")]
        formulas = [formulas[0][:-1] + "t"]
    elif float(threshold):
        words = [_("The two mistakes have different losses, so both decisions have the same risk at z = t, not at 0.")]
        formulas = ["t=" + threshold_formula(subject.model.symbols), formulas[0][:-1] + "t"]
        words.append(subject.model.symbols.loss_meaning)
        lines.append(equal(T, right))
    if len(subject.model.classes) > 2:
        words.append(_("It is a boundary on the map only where no third class does better."))
    words += [element.text for element in about_variables(z.normals) if isinstance(element, Paragraph)]
    if not any(value for value, _factors in z.variable_parts):
        words = [_("z does not depend on x, so there is no boundary between these two classes.")]
        return DerivationStep(_("The boundary"), words[0], [], [], "boundary")

    lines.append(Equation([*sum_terms(z.parts), "=", *right]))
    constant = z.b_less_threshold
    if z.normals.width == 1:
        work = _linear_threshold(z, constant, threshold) if z.one_sigma else _roots(z, constant, threshold)
        results, algebra = work
        if not results:
            words.append(_("z never crosses the threshold, so the same class is preferred at every x."))
        folds = [Fold(_("Solve for x"), algebra, "thresholds")]
        return DerivationStep(
            _("The thresholds"), join_sentences(*words), formulas, [*lines, *results], "boundary", folds
        )
    folds = []
    j = _linear_feature(z) if z.normals.width == 2 else None
    if j is not None:
        algebra = _solved_for(z, j, constant)
        lines.append(next(element for element in reversed(algebra) if isinstance(element, Equation)))
        folds.append(Fold(_("Solve for one feature"), algebra, "boundary"))
    return DerivationStep(_("The boundary"), join_sentences(*words), formulas, lines, "boundary", folds)


def _linear_feature(z: LogOdds) -> int | None:
    """A feature that has a weight but no part in A; the second for choice, since it is drawn upwards."""
    return next((j for j in (1, 0) if z.w[j] and not np.count_nonzero(full_matrix(z.A)[j])), None)


def _solved_for(z: LogOdds, j: int, constant: WithLogs | float) -> Content:
    x = z.normals.variable(j)
    weight = z.weights[j]
    variables = [(-value, factors) for value, factors in z.variable_parts if list(factors) != [x]]
    moved: list[Addend] = [*variables, *((-value, factors) for value, factors in constant_parts(constant))]
    return [
        *explain(
            _("Move every other term to the right."), Equation([*sum_terms([(weight, [x])]), "=", *sum_terms(moved)])
        ),
        *explain(
            _("Divide both sides by this feature's weight."),
            Equation([x, "=", *sum_terms((value / weight, factors) for value, factors in moved)]),
        ),
    ]


def _constant_symbols(threshold: WithLogs | float) -> list[Term]:
    return ["(", B, "−", T, ")"] if float(threshold) else [B]


def _linear_threshold(z: LogOdds, constant: WithLogs | float, threshold: WithLogs | float) -> Work:
    w = scalar(z.weights[0])
    root = Symbol("x", "0")
    result: list[Term] = [Precise(-float(constant) / float(w), z.digits.step / abs(float(w)))]
    if isinstance(constant, WithLogs) and isinstance(w, Fraction):
        result = with_decimal(WithLogs(-constant.rational / w, tuple((-f / w, x) for f, x in constant.logs)))
    numbers: list[Term] = ["−", "(", *sum_terms(constant_parts(constant)), ")", "/", "(", w, ")"]
    words = _("Move the constant to the right, and divide by w.")
    return [equal(root, result)], explain(
        words, equal(root, ["−", *_constant_symbols(threshold), "/", W], numbers, result)
    )


def _roots(z: LogOdds, constant: WithLogs | float, threshold: WithLogs | float) -> Work:
    a = float(z.A.flat[0])
    w = float(z.w[0])
    c = float(constant)
    gaussian = z.normals.gaussian
    pair = list(z.pair)
    roots = sorted(
        crossings(Gaussian(gaussian.priors[pair], tuple(gaussian.densities[k] for k in pair)), float(threshold))
    )
    # From the roots, since w² − 4Ab cancels badly far from the origin.
    discriminant = (a * (roots[-1] - roots[0])) ** 2 if len(roots) == 2 else float(total(w * w, -4 * a * c))
    delta = Symbol("Δ")
    symbols: list[Term] = [Symbol("w", above="2"), "−", 4, A, *_constant_symbols(threshold)]
    content = explain(
        _("This is a quadratic equation. It has two roots if its discriminant Δ is above 0."),
        equal(delta, symbols, [*bracket_negative(w), "²", "−", *times(4, a, c)], discriminant),
    )
    if len(roots) < 2:
        return [], content
    results = []
    lines = []
    signs = "−+" if a > 0 else "+−"
    for side, root, sign in zip("LR", roots, signs, strict=True):
        name = Symbol("x", side)  # left and right, since x₁ and x₂ are features
        value = Precise(denoised(root, roots[1] - roots[0]), float(z.normals.deviation(pair[0])[0]) * z.digits.step)
        formula: list[Term] = ["(", "−", W, sign, "√", delta, ")", "/", "(", 2, A, ")"]
        numbers: list[Term] = ["(", -w + 0.0, sign, math.sqrt(discriminant), ")", "/", *bracket_negative(2 * a)]
        lines.append(equal(name, formula, numbers, value))
        results.append(equal(name, value))
    content += explain(_("Use the formula for its roots."), *lines)
    content.append(
        Paragraph(_("The class with the smaller variance is preferred between the roots, and the other outside them."))
    )
    return results, content
