"""Naive Bayes: within a class the features are independent, each with a distribution of its own.

    p(x | C_k) = Π_j p(x_j | C_k)

A missing value drops one factor, in training and in prediction.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar, Self

import numpy as np

from ..arrays import Floats, Integers
from ..caching import cached_property
from ..data.moments import Detail
from ..libraries import scipy_sparse
from .bayes import ALPHA, PRIORS, Bayes
from .classifier import Projection, Size, Training
from .decision import COSTS
from .densities.categorical import Bernoulli, Categorical, Multinomial
from .densities.density import Density, Product
from .densities.normal import Normal, log_likelihoods
from .densities.words import FEWEST_TEXTS, BagOfWords, WordOccurrences, WordPresence
from .gaussian import Gaussian, estimate
from .gaussian_settings import DDOF, ESTIMATOR, SHARED
from .kernel import COLUMN_BANDWIDTH, KERNEL, kernel_columns, kernel_columns_cost
from .options import UNLABELLED_ROWS, Choice, Columns, Distribution, Number, Option, Preset, Settings
from .quadratic import Quadratic

BAGS: dict[str, type[BagOfWords]] = {"counts": WordOccurrences, "presence": WordPresence}


COUNTING = Preset(
    "counting",
    "Counting",
    choices={"ml": "Maximum likelihood (α = 0)", "laplace": "Laplace's correction (priors too)"},
    stands_for={"ml": {"alpha": 0.0, "priors": "frequency"}, "laplace": {"alpha": 1.0, "priors": "smoothed"}},
)
# It bears on the Gaussian columns alone, so it does not call the whole fit maximum likelihood.
VARIANCE = replace(ESTIMATOR, title="Variance", choices={"ml": "Divided by n", "unbiased": "Unbiased"})
COUNT_ALPHA = replace(ALPHA, slider=(0.001, 100), candidates=(10, 3, 1, 0.5, 0.2, 0.1, 0.03, 0.01))
CATEGORICAL = Columns("categorical", "Columns in which each value is a category")
BINS = Number("bins", "Bins", {}, by="column", low=2, high=100, whole=True, initial=4)
BERNOULLI = Columns("bernoulli", "Columns of 0 and 1")
THRESHOLDS = Number("thresholds", "Threshold", {}, by="column", low=-np.inf, initial=0.0)
MULTINOMIAL = Columns("multinomial", "Columns of counts")
TEXT = Columns("text", "Columns whose words are counted")
WORDS = Choice(
    "words",
    "Words",
    "counts",
    choices={"counts": "How often each occurs", "presence": "Whether each occurs"},
    applies=lambda spec: bool(spec.text) or spec.words != "counts",
)
MIN_COUNT = Number(
    "min_count",
    "Messages that a word needs",
    1,
    low=1,
    whole=True,
    applies=lambda spec: bool(spec.text) or spec.min_count != 1,
)


class NoCommonWord(ValueError):
    """No word is in `min_count` texts."""

    def __init__(self, most: int) -> None:
        self.most = most  # the texts that have the commonest word


@dataclass(frozen=True, eq=False)
class NaiveBayes(Bayes):
    name = "naive-bayes"
    title = "Naive Bayes"
    options: ClassVar[tuple[Option, ...]] = (
        replace(SHARED, usual=False),
        VARIANCE,
        COUNTING,
        PRIORS,
        COUNT_ALPHA,
        WORDS,
        MIN_COUNT,
        COLUMN_BANDWIDTH,
        COSTS,
        UNLABELLED_ROWS,
    )
    options += (CATEGORICAL, BINS, BERNOULLI, THRESHOLDS, KERNEL, MULTINOMIAL, TEXT)
    distributions = (
        Distribution(
            "gaussian",
            "Gaussian",
            options=(SHARED, VARIANCE),
            equivalent={"model": "gaussian", "covariance": "diagonal"},
        ),
        Distribution("categorical", "Categorical", text=True, chosen_by=CATEGORICAL, options=(COUNTING,)),
        Distribution("bins", "Equal bins", chosen_by=BINS, tuned_by=BINS, options=(COUNTING,)),
        Distribution(
            "bernoulli", "Bernoulli", text=True, chosen_by=BERNOULLI, tuned_by=THRESHOLDS, options=(COUNTING,)
        ),
        Distribution("kernel", "Kernel", chosen_by=KERNEL),
        Distribution("multinomial", "Counts", chosen_by=MULTINOMIAL, options=(COUNTING,)),
        Distribution("words", "Words", numbers=False, text=True, chosen_by=TEXT, options=(COUNTING, MIN_COUNT)),
    )

    densities: tuple[Product, ...]

    @classmethod
    def fit(cls, training: Training) -> Self:
        groups: dict[Estimator, list[int]] = {estimator: [] for estimator in ESTIMATORS.values()}
        for j, distribution in enumerate(training.distributions):
            groups[ESTIMATORS[distribution]].append(j)
        texts = groups.pop(bags_of_words)  # each has a vocabulary of its own
        factors = [(group, estimator(training, group)) for estimator, group in groups.items() if group]
        factors += [([j], bags_of_words(training, [j])) for j in texts]
        return cls.of_factors(training.priors, factors)

    @classmethod
    def of_factors(cls, priors: Floats, factors: Sequence[tuple[list[int], Sequence[Density]]]) -> Self:
        """From groups of features, each with a density for every class."""
        groups = tuple(group for group, _ in factors)
        by_class = zip(*(densities for _, densities in factors), strict=True)
        return cls(priors, tuple(Product(groups, densities) for densities in by_class))

    @cached_property
    def parts(self) -> list[tuple[list[int], Bayes]]:
        """A classifier for each factor. Only the first has the priors, so that their scores add up.

        The normal factor is a `Gaussian`, which stays exact when the classes share their variances.
        """
        parts: list[tuple[list[int], Bayes]] = []
        for at, group in enumerate(self.densities[0].groups):
            densities = tuple(product.factors[at] for product in self.densities)
            kind: type[Bayes] = Gaussian if isinstance(densities[0], Normal) else Bayes
            priors = self.priors if at == 0 else np.ones_like(self.priors)
            parts.append((group, kind(priors, densities)))
        return parts

    def scores(self, rows: Floats) -> Floats:
        first_group, first_part = self.parts[0]
        if first_group == list(range(rows.shape[1])):  # one factor has every feature
            return first_part.scores(rows)
        scores = first_part.scores(rows.take(first_group, axis=1))
        for group, part in self.parts[1:]:
            scores = scores + part.scores(rows.take(group, axis=1))
        return scores

    def discriminant(self, k: int) -> Quadratic | None:
        return self._sum_over_factors([part.discriminant(k) for _, part in self.parts])

    def contrast(self, first: int, second: int) -> Quadratic | None:
        return self._sum_over_factors([part.contrast(first, second) for _, part in self.parts])

    def _sum_over_factors(self, functions: Sequence[Quadratic | None]) -> Quadratic | None:
        """The sum of a function for each factor. A text has no weight, but its words have, after the features."""
        features = sorted(j for group, part in self.parts if not _is_text(part) for j in group)
        w = np.zeros(len(features))
        A = np.zeros(len(features))
        b = 0.0
        for (group, part), function in zip(self.parts, functions, strict=True):
            if function is None:
                return None
            b += function.b
            if _is_text(part):
                w = np.append(w, function.w)
                A = np.append(A, np.zeros(len(function.w)))
            else:
                places = np.searchsorted(features, group)
                w[places] = function.w
                if function.A is not None:
                    A[places] = function.A
        return Quadratic(w, b, A if A.any() else None)

    def projected(self, projection: Projection) -> Bayes | None:
        for group, part in self.parts:
            directions = projection.directions[group]
            if np.count_nonzero(directions) == np.count_nonzero(projection.directions):  # the other factors drop out
                within = Projection(directions, projection.offset, projection.inverse[:, group])
                return replace(part, priors=self.priors).projected(within)
        return super().projected(projection)

    def log_likelihoods(self, training: Training) -> Floats:
        total = np.zeros(len(self.priors))
        for group, part in self.parts:
            if isinstance(part, Gaussian):
                total += log_likelihoods(part.densities, training.moments.of_columns(group))
            else:
                total += [density.log_likelihood for density in part.densities]  # type: ignore[attr-defined]
        return total

    def parameter_count(self, spec: Settings) -> int:
        count = super().parameter_count(spec)
        for group, part in self.parts:
            if spec.shared and isinstance(part, Gaussian):
                count -= (len(self.priors) - 1) * len(group)  # one variance serves every class
        return count

    @classmethod
    def detail(cls, spec: Settings) -> Detail:
        return "per-column"

    @classmethod
    def holds_rows(cls, spec: Settings) -> bool:
        return bool(spec.kernel)

    @classmethod
    def cost(cls, spec: Settings, size: Size) -> float:
        for_texts = size.rows / 500 if spec.text else 0.0
        return kernel_columns_cost(spec, size) + for_texts


def _is_text(part: Bayes) -> bool:
    return isinstance(part.densities[0], BagOfWords)


# The estimates of each kind of factor. Each takes a group of features, and gives every class's density of them.


def normals(training: Training, group: list[int]) -> Sequence[Density]:
    """The Gaussian model's estimate, with a diagonal Σ."""
    spec = training.spec
    moments = training.moments.of_columns(group)
    means = np.where(moments.present > 0, moments.means, moments.centre)  # a class may have no value in a column
    moments = replace(moments, means=means)
    return estimate(moments, "diagonal", spec.shared, DDOF[spec.estimator], training.spread[group])


def categoricals(training: Training, group: list[int]) -> Sequence[Density]:
    """Counts how often each class has each outcome of each feature."""
    # A class's counts stand in one row: the first feature's outcomes, then the second's, and last the gaps.
    sizes = training.outcomes[group]
    starts = np.cumsum(sizes) - sizes
    gap = sizes.sum()
    counts = np.zeros((len(training.classes), gap + 1))
    for rows, labels, weights in training.batches():
        outcomes = np.fmin(rows.take(group, axis=1) + starts, gap).astype(np.intp)
        cells = np.ravel_multi_index((labels[:, None], outcomes), counts.shape).reshape(-1)
        amounts = 1.0 if weights is None else weights.repeat(len(group))
        np.add.at(counts.reshape(-1), cells, amounts)
    binary = all(training.distributions[j] == "bernoulli" for j in group)
    kind = Bernoulli if binary else Categorical
    return [kind(row[:-1], sizes, training.spec.alpha) for row in counts]


def multinomials(training: Training, group: list[int]) -> Sequence[Density]:
    """Adds up each class's counts."""
    K = len(training.classes)
    totals = np.zeros((K, len(group)))
    sizes = np.zeros(K)
    for rows, labels, weights in training.batches():
        membership = (labels == np.arange(K)[:, None]).astype(float)  # (K, n)
        if weights is not None:
            membership *= weights
        totals += membership @ np.nan_to_num(rows.take(group, axis=1))
        sizes += membership.sum(axis=1)
    return [Multinomial.from_counts(own, n, training.spec.alpha) for own, n in zip(totals, sizes.tolist(), strict=True)]


def bags_of_words(training: Training, group: list[int]) -> Sequence[Density]:
    """Adds up the words of each class's texts. The vocabulary is the words in at least `min_count` of them."""
    (feature,) = group
    words, table = training.word_counts(feature)
    uses = scipy_sparse.csr_array((len(training.classes), table.shape[0]))  # how often each class has each text
    for rows, labels, weights in training.batches():
        present = ~np.isnan(rows[:, feature])
        texts = rows[present, feature].astype(np.intp)
        shares = np.ones(len(texts)) if weights is None else weights[present]
        uses += scipy_sparse.csr_array((shares, (labels[present], texts)), uses.shape)

    words_in_text = table.sum(axis=1).astype(int)
    texts_with_word = (uses.sum(axis=0) @ table.sign()).round()  # under EM, a text's shares add up to 1
    kept = _vocabulary(texts_with_word, training.spec.min_count)
    if len(kept) < len(words):
        words = tuple(words[v] for v in kept)
        table = table[:, kept]
    rare = (texts_with_word[kept] < FEWEST_TEXTS) & training.is_private(feature)

    kind = BAGS[training.spec.words]
    counts = (uses @ kind.evidence(table)).toarray()
    sizes = uses.sum(axis=1).tolist()
    bags = []
    for k, n in enumerate(sizes):
        by_length = np.bincount(words_in_text, uses[[k]].toarray()[0])
        lengths = {length: float(by_length[length]) for length in np.flatnonzero(by_length).tolist() if length}
        bags.append(kind(words, counts[k], n, training.spec.alpha, table, rare, lengths=lengths))
    return bags


def _vocabulary(texts_with_word: Floats, min_count: int) -> Integers:
    """The positions of the words that are in enough texts."""
    most = int(texts_with_word.max(initial=0))
    if 0 < most < min_count:
        raise NoCommonWord(most)
    return np.flatnonzero(texts_with_word >= min_count)


Estimator = Callable[[Training, list[int]], Sequence[Density]]
ESTIMATORS: dict[str, Estimator] = {
    "gaussian": normals,
    "categorical": categoricals,
    "bins": categoricals,
    "bernoulli": categoricals,
    "kernel": kernel_columns,
    "multinomial": multinomials,
    "words": bags_of_words,
}
