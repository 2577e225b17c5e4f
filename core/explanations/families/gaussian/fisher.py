"""Fisher's linear discriminant: the scatter within and between the classes, and the direction that parts them best.

The definitions are those of Duda, Hart and Stork, Pattern Classification.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial

import numpy as np

from ....caching import cached_property
from ....content.elements import GAP, Content, Equation, Fold, Paragraph, Symbol, Term
from ....data.moments import Moments
from ....fitting.noise import clean_matrix
from ....fitting.problems.exact import inverse_and_determinant
from ....language import _, join_sentences
from ....models.canonical import canonical
from ....models.covariance import SINGULAR, Covariance
from ...arithmetic import (
    Values,
    add_up,
    as_term,
    bracket_negative,
    dot_product,
    equal,
    explain,
    full_matrix,
    is_exact,
    product,
    quotient,
    scalar,
    times,
    total,
)
from ...notation import MOST_ACROSS, X, Z
from ...steps import DerivationStep, prior_odds
from .normals import INVERSE, Normals

MOST_FEATURES = 30
MOST_DIRECTIONS = 3  # that are written out
CRITERION = r"J(w)=\frac{w^{T}S_{\mathrm{b}}w}{w^{T}S_{\mathrm{w}}w}"

WITHIN = Symbol("S", "w")
WITHIN_INVERSE = Symbol("S", "w", INVERSE)
BETWEEN = Symbol("S", "b")
DIRECTION = Symbol("w", above="*")  # the star tells it from the model's own w
THRESHOLD = Symbol("y", "0")


@dataclass(frozen=True, eq=False)
class Scatters:
    """Of the rows. A given class counts as one row, with its Σ for a scatter."""

    normals: Normals
    counts: list[int]
    means: list[Values]
    own: list[Values]  # each class's scatter

    @cached_property
    def within(self) -> Values:
        return total(*self.own)

    @cached_property
    def inverse(self) -> Values | None:
        """None if the scatter within the classes is singular."""
        within = np.asarray(self.within, float)
        sizes = np.sqrt(within.diagonal())
        if not sizes.all() or np.linalg.eigvalsh(within / np.outer(sizes, sizes))[0] < SINGULAR:
            return None
        if is_exact(self.within):
            return inverse_and_determinant(self.within)[0]
        return clean_matrix(Covariance(within).precision)

    @cached_property
    def renumbered(self) -> bool:
        """Whether a class is called w or b, so that its scatter would look like S_w or S_b."""
        return any(self.normals.subject.notation.tag(k) in ("w", "b") for k in range(len(self.means)))

    def symbol(self, letter: str, k: int) -> Symbol:
        return Symbol(letter, str(k + 1) if self.renumbered else self.normals.subject.notation.tag(k))


def fisher_step(normals: Normals) -> DerivationStep | None:
    """None for one feature, which leaves no direction to choose, and where the fit has not kept whole scatters."""
    if len(normals.gaussian.means) < 2 or not 2 <= normals.width <= MOST_FEATURES or normals.low_rank:
        return None
    scatters = _scatters_of(normals)
    if scatters is None:
        return None
    words = [_("Fisher seeks the line on which the means lie furthest apart for the spread within the classes.")]
    if not normals.subject.model.is_estimated:
        words.append(_("With no rows, each class's Σ stands for its scatter."))
    if scatters.renumbered:
        classes = normals.subject.model.classes
        names = _(", ").join(f"{k + 1} = {classes[k]}" for k in normals.subject.shown)
        words.append(_("The classes: {names}.").format(names=names))
    folds = [Fold(_("The scatter matrices"), partial(_scatter_matrices, scatters), "fisher:scatters")]
    lines = []
    if normals.width <= MOST_ACROSS:  # larger matrices are only in their fold
        lines.append(Equation([WITHIN, "=", as_term(scatters.within), GAP, BETWEEN, "=", as_term(_between(scatters))]))

    if scatters.inverse is None:
        words.append(_("Here the scatter within the classes has no inverse, so there is no such direction."))
    elif len(scatters.means) == 2:
        fisher = TwoClasses(scatters)
        lines += fisher.results()
        words.append(fisher.rule())
        folds.append(Fold(_("The direction, the threshold and J"), fisher.working, "fisher:direction"))
        folds.append(Fold(_("Fisher's w and LDA's"), fisher.against_lda, "fisher:lda"))
    else:
        directions = _eigenvectors(scatters)
        lines += directions[:1]
        words.append(_("With more than two classes, the directions are eigenvectors, and J is their eigenvalue λ."))
        folds.append(Fold(_("The eigenvectors"), partial(_about_eigenvectors, directions), "fisher:direction"))
    return DerivationStep(_("Fisher's direction"), join_sentences(*words), [CRITERION], lines, "fisher", folds)


def _scatters_of(normals: Normals) -> Scatters | None:
    classes = range(len(normals.gaussian.means))
    if not normals.subject.model.is_estimated:
        sigmas = [full_matrix(normals.sigma(k)) for k in classes]
        return Scatters(normals, [1] * len(classes), [normals.mean(k) for k in classes], sigmas)
    if not normals.itemised or normals.scatter(0).ndim != 2:
        return None
    counts = [normals.count(k) for k in classes]
    return Scatters(normals, counts, [normals.centre(k) for k in classes], [normals.scatter(k) for k in classes])


# The scatter matrices


def _gap(scatters: Scatters) -> Values:
    first, second = scatters.normals.subject.pair
    return total(scatters.means[first], -scatters.means[second])


def _gap_symbols(scatters: Scatters) -> list[Term]:
    first, second = scatters.normals.subject.pair
    return [scatters.symbol("m", first), "−", scatters.symbol("m", second)]


def _centre(scatters: Scatters) -> Values:
    weighted = [n * mean for n, mean in zip(scatters.counts, scatters.means, strict=True)]
    return total(*weighted) / sum(scatters.counts)


def _between(scatters: Scatters) -> Values:
    if len(scatters.means) == 2:
        return np.outer(_gap(scatters), _gap(scatters))
    centre = _centre(scatters)
    gaps = [total(mean, -centre) for mean in scatters.means]
    return total(*(n * np.outer(gap, gap) for n, gap in zip(scatters.counts, gaps, strict=True)))


def _scatter_matrices(scatters: Scatters) -> Content:
    subject = scatters.normals.subject
    i = subject.model.symbols.index
    own: list[str | Equation] = []
    if subject.model.is_estimated:
        own.append(rf"S_{i}=\sum_{{x\in C_{i}}}(x-m_{i})(x-m_{i})^{{T}}")
    for k in subject.shown:
        own.append(equal(scatters.symbol("m", k), as_term(scatters.means[k])))
        own.append(equal(scatters.symbol("S", k), as_term(scatters.own[k])))
    is_whole = len(subject.shown) == len(scatters.own)
    addends = add_up([scatters.symbol("S", k)] for k in subject.shown) if is_whole else []
    content = [
        *explain(_("Each class has a mean m and a scatter S."), *own),
        *explain(_("The scatter within the classes is their sum."), equal(WITHIN, addends, as_term(scatters.within))),
    ]

    between = as_term(_between(scatters))
    if len(scatters.means) == 2:
        gap = _gap(scatters)
        symbols = _gap_symbols(scatters)
        outer: list[Term] = ["(", *symbols, ")", "(", *symbols, Symbol(")", above="T")]
        words = _("The scatter between them comes from the difference of the means.")
        return [*content, *explain(words, equal(symbols, as_term(gap)), equal(BETWEEN, outer, between))]
    count = f"n_{i}" if subject.model.is_estimated else ""
    formula = rf"S_{{\mathrm{{b}}}}=\sum_{i} {count}(m_{i}-m)(m_{i}-m)^{{T}}"
    words = _("The scatter between them is that of their means about the overall mean m.")
    return [*content, *explain(words, formula, equal(Symbol("m"), as_term(_centre(scatters))), equal(BETWEEN, between))]


# Two classes


@dataclass(frozen=True, eq=False)
class TwoClasses:
    scatters: Scatters

    @property
    def pair(self) -> tuple[int, int]:
        return self.scatters.normals.subject.pair

    @cached_property
    def w(self) -> Values:
        return product(self.scatters.inverse, _gap(self.scatters))

    @cached_property
    def projected_means(self) -> list[Values]:
        return [product(self.w, self.scatters.means[k]) for k in self.pair]

    @property
    def threshold(self) -> Values:
        return total(*self.projected_means) / 2

    @property
    def criterion(self) -> Values:
        """At this w, the numerator of J is the square of its denominator."""
        return product(self.w, _gap(self.scatters))

    def _vector(self) -> Term:
        """With enough digits for w*·x to fall on the right side of the threshold."""
        if is_exact(self.w):
            return as_term(self.w)
        return as_term(self.w, self._resolution / self.scatters.normals.subject.digits.sizes)

    def _place(self, y: Values) -> Term:
        return scalar(y) if is_exact(y) else as_term(y, np.array(self._resolution))

    @property
    def _resolution(self) -> float:
        """A step of z, as a step along w."""
        return self.scatters.normals.subject.digits.step / sum(self.scatters.counts)

    def rule(self) -> str:
        if not self.criterion:
            return _("The means are equal, so no direction parts the classes.")
        wording = _("The best is w*. It decides {name} where w*·x is above y₀, midway between the projected means.")
        return wording.format(name=self.scatters.normals.subject.notation.symbol(self.pair[0]))

    def results(self) -> list[Equation]:
        direction = equal(DIRECTION, [WITHIN_INVERSE, "(", *_gap_symbols(self.scatters), ")"], self._vector())
        criterion: list[Term] = [Symbol("J"), "(", DIRECTION, ")", "=", scalar(self.criterion)]
        return [direction, Equation([THRESHOLD, "=", self._place(self.threshold), GAP, *criterion])]

    def working(self) -> Content:
        scatters = self.scatters
        inverse = as_term(scatters.inverse)
        projections = []
        for k, value in zip(self.pair, self.projected_means, strict=True):
            numbers = dot_product(self.w, scatters.means[k]) if len(self.w) <= MOST_ACROSS else []
            projections.append(equal([DIRECTION, "·", scatters.symbol("m", k)], numbers, self._place(value)))
        first, second = map(self._place, self.projected_means)
        middle: list[Term] = ["(", first, "+", *bracket_negative(second), ")", "/", 2]
        content = [
            *explain(
                _("J is greatest along w*. Its length does not matter."),
                equal(WITHIN_INVERSE, inverse),
                equal(DIRECTION, times(inverse, as_term(_gap(scatters))), self._vector()),
            ),
            *explain(_("Project each mean on to w*."), *projections),
            *explain(
                _("The threshold lies midway between them."), equal(THRESHOLD, middle, self._place(self.threshold))
            ),
        ]
        if not self.criterion:
            return content
        ratio = equal(
            [Symbol("J"), "(", DIRECTION, ")"], quotient(self.criterion**2, self.criterion), scalar(self.criterion)
        )
        words = _("J is the squared gap between the projected means, over the scatter of the projections.")
        return [*content, *explain(words, ratio), *self._with_unequal_counts()]

    def _with_unequal_counts(self) -> Content:
        n_1, n_2 = (self.scatters.counts[k] for k in self.pair)
        if n_1 == n_2:
            return []
        y_1, y_2 = self.projected_means
        mean: list[Term] = ["(", *times(n_1, self._place(y_1)), "+", *times(n_2, self._place(y_2)), ")", "/", n_1 + n_2]
        words = _("Some books put the threshold at the mean of all the projected rows instead.")
        return explain(words, equal(mean, self._place(total(n_1 * y_1, n_2 * y_2) / (n_1 + n_2))))

    def against_lda(self) -> Content:
        normals = self.scatters.normals
        subject = normals.subject
        divisor = sum(self.scatters.counts) - 2 * normals.ddof if subject.model.is_estimated else 2
        sigma = np.asarray(self.scatters.within, float) / max(divisor, 1)
        tolerance = 1e-9 * np.sqrt(np.outer(sigma.diagonal(), sigma.diagonal()))
        is_lda = all((abs(normals.gaussian.covariance(k).matrix - sigma) <= tolerance).all() for k in self.pair)
        if not is_lda or subject.model.spec.by_hand or normals.gaussian.dimensions is not None:
            words = _(
                "Plain LDA takes a multiple of the scatter within the classes for its Σ, so its w has Fisher's "
                "direction. This model's Gaussians are not those of plain LDA, so its boundary need not be Fisher's."
            )
            return [Paragraph(words)]
        words = _(
            "Here Σ is the scatter within the classes over {count}, so LDA's w is {count} times Fisher's. The two "
            "rules agree if the priors are equal and both errors cost the same."
        )
        shifted: list[Term] = [divisor, "(", DIRECTION, "·", X, "−", THRESHOLD, ")"]
        return explain(words.format(count=divisor), equal(Z, [*shifted, "+", *prior_odds(subject)]))


# More classes


def _eigenvectors(scatters: Scatters) -> list[Equation]:
    """Those that separate anything, the strongest first, each of length 1."""
    counts = np.array(scatters.counts)
    means = np.array(scatters.means, float)
    within = np.asarray(scatters.within, float)
    moments = Moments(counts, np.broadcast_to(counts[:, None], means.shape), means, within[None])
    functions = canonical(moments, Covariance(within / max(counts.sum() - len(counts), 1)))
    lines = []
    for r in range(min(functions.rank, MOST_DIRECTIONS)):
        w = functions.coefficients[:, r]
        eigenvalue: list[Term] = [Symbol("λ", str(r + 1)), "=", float(functions.eigenvalues[r])]
        lines.append(Equation([*eigenvalue, GAP, Symbol("w", str(r + 1), "*"), "=", as_term(w / np.linalg.norm(w))]))
    return lines


def _about_eigenvectors(directions: list[Equation]) -> Content:
    if not directions:
        return [Paragraph(_("The means are equal, so no direction parts the classes."))]
    words = _("K classes have up to K − 1 directions. These are the strongest, scaled to length 1, and in decimals.")
    relation = _(
        "They are the directions of the canonical functions. Plain LDA gives the same answers on all K − 1 "
        "projections as on the features."
    )
    formula = r"S_{\mathrm{w}}^{-1}S_{\mathrm{b}}\,w=\lambda w"
    return [*explain(words, formula, *directions), Paragraph(relation)]
