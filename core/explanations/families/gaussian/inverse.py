"""det Σ and Σ⁻¹, by the rules that suit pencil and paper."""

from __future__ import annotations

from fractions import Fraction
from functools import partial

import numpy as np

from ....content.elements import Content, Exp, Fold, Paragraph, Symbol, Term
from ....language import _
from ...arithmetic import (
    Values,
    as_term,
    dot_product,
    equal,
    explain,
    full_matrix,
    is_exact,
    quotient,
    scalar,
    square_term,
    times,
    total,
)
from ...notation import MOST_ACROSS
from ...steps import DerivationStep, in_numbers
from .normals import INVERSE, Normals

MOST_DIAGONAL = 6


def inverse_step(normals: Normals) -> DerivationStep:
    subject = normals.subject
    lines = []
    folds = []
    for k in normals.with_own_sigma:
        sigma = normals.sigma_symbol(k)
        lines.append(equal(["det", sigma], normals.determinant(k)))
        if not normals.low_rank:
            lines.append(equal(normals.sigma_symbol(k, INVERSE), square_term(normals.inverse(k))))
        lines.append(equal(Symbol("c", sigma.below, mark=sigma.mark), Exp(normals.gaussian.densities[k].log_peak)))
        if not normals.low_rank and normals.width <= MOST_DIAGONAL:
            work = partial(_by_hand, normals, k)
            title = _("In your numbers: class {name}")
            own = Fold(title.format(name=subject.model.classes[k]), work, f"inverse:numbers:{k}")
            folds.append(in_numbers("inverse", work) if subject.notation.shared else own)
    words = _("The density needs the inverse of Σ for its distances, and the determinant for its height c.")
    formula = r"c=\frac{1}{\sqrt{(2\pi)^{D}\det\Sigma}}"
    return DerivationStep(_("The inverse and the determinant"), words, [formula], lines, "inverse", folds)


def _by_hand(normals: Normals, k: int) -> Content:
    sigma = full_matrix(normals.sigma(k))
    if np.count_nonzero(sigma) == normals.width:
        content = _diagonal(normals, k, np.diagonal(sigma))
    elif normals.width == 2:
        content = _two_by_two(normals, k, sigma)
    elif normals.width == 3:
        content = _three_by_three(normals, k, sigma)
    else:
        content = _elimination(normals, k, sigma)
    if 1 < normals.width <= MOST_ACROSS:
        identity = np.eye(normals.width, dtype=int).astype(object)
        check = times(square_term(normals.sigma(k)), square_term(normals.inverse(k)))
        content += explain(_("Check: Σ times its inverse is the identity."), equal(check, as_term(identity)))
    return content


def _determinant_line(normals: Normals, k: int, *sides: list[Term]) -> Content:
    return [equal(["det", normals.sigma_symbol(k)], *sides, normals.determinant(k))]


def _diagonal(normals: Normals, k: int, variances: Values) -> Content:
    inverse = normals.sigma_symbol(k, INVERSE)
    if normals.width == 1:
        words = _("With one feature, Σ is the variance. It is its own determinant, and its inverse is 1 over it.")
        reciprocal: list[Term] = quotient(Fraction(1), variances[0])
        return explain(words, equal(inverse, reciprocal, square_term(normals.inverse(k))))
    return [
        Paragraph(_("Σ is diagonal, so its determinant is the product of the variances.")),
        *_determinant_line(normals, k, times(*map(scalar, variances))),
        *explain(_("Its inverse has 1 over each variance."), equal(inverse, square_term(normals.inverse(k)))),
    ]


def _cross(a: Values, b: Values, c: Values, d: Values) -> list[Term]:
    """ad − bc"""
    return [*times(scalar(a), scalar(d)), "−", *times(scalar(b), scalar(c))]


def _over_determinant(normals: Normals, k: int, adjugate: Values) -> Content:
    divided = quotient(as_term(adjugate), normals.determinant(k))
    return [equal(normals.sigma_symbol(k, INVERSE), divided, square_term(normals.inverse(k)))]


def _two_by_two(normals: Normals, k: int, sigma: Values) -> Content:
    (a, b), (c, d) = sigma
    return [
        Paragraph(_("The determinant is the product down the diagonal, less the product of the other two entries.")),
        *_determinant_line(normals, k, _cross(a, b, c, d), [scalar(a * d), "−", scalar(b * c)]),
        Paragraph(_("Swap the diagonal's entries, change the sign of the other two, and divide by the determinant.")),
        *_over_determinant(normals, k, np.array([[d, -b], [-c, a]])),
    ]


def _three_by_three(normals: Normals, k: int, sigma: Values) -> Content:
    cofactors = np.zeros_like(sigma)
    lines = []
    for i, j in zip(*np.triu_indices(3), strict=True):
        (a, b), (c, d) = np.delete(np.delete(sigma, i, 0), j, 1)
        odd = (i + j) % 2
        cofactors[i, j] = cofactors[j, i] = total(b * c, -a * d) if odd else total(a * d, -b * c)
        terms: list[Term] = ["−", "(", *_cross(a, b, c, d), ")"] if odd else _cross(a, b, c, d)
        lines.append(equal(Symbol("m", f"{i + 1}{j + 1}"), terms, scalar(cofactors[i, j])))
    words = _(
        "For each entry, cover its row and column and take the determinant of what is left. Change the sign where "
        "row + column is odd. These cofactors m are symmetric, as Σ is."
    )
    return [
        *explain(words, *lines),
        Paragraph(_("The determinant is the first row of Σ times its cofactors.")),
        *_determinant_line(normals, k, dot_product(sigma[0], cofactors[0])),
        Paragraph(_("Divide the matrix of cofactors by the determinant.")),
        *_over_determinant(normals, k, cofactors),
    ]


def _elimination(normals: Normals, k: int, sigma: Values) -> Content:
    """Gauss–Jordan. A covariance's pivots are positive, so no rows are swapped."""
    size = len(sigma)
    identity = np.eye(size, dtype=int).astype(object) if is_exact(sigma) else np.eye(size)
    rows = np.hstack([sigma, identity])
    pivots = []
    content: Content = [
        Paragraph(_("Start with U = Σ and V = I. Do the same to the rows of both until U is I; then V is Σ⁻¹."))
    ]
    for j in range(size):
        pivots.append(scalar(rows[j, j]))
        rows[j] = rows[j] / rows[j, j]
        for i in set(range(size)) - {j}:
            rows[i] = total(rows[i], -rows[i, j] * rows[j])
        words = _("Divide row {row} by its pivot p, and subtract multiples of it to clear the rest of column {row}.")
        content += explain(
            words.format(row=j + 1),
            equal(Symbol("p", str(j + 1)), pivots[-1]),
            equal(Symbol("U", str(j + 1)), as_term(rows[:, :size].copy())),
            equal(Symbol("V", str(j + 1)), as_term(rows[:, size:].copy())),
        )
    content.append(Paragraph(_("The determinant is the product of the pivots.")))
    return [*content, *_determinant_line(normals, k, times(*pivots))]
