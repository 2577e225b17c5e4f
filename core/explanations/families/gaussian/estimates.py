"""From the rows to each class's μ and Σ."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial

import numpy as np

from ....content.elements import GAP, Content, Equation, Fold, Paragraph, Ratio, Symbol, Term
from ....language import _, join_sentences
from ....models.covariance import shrunk
from ... import proofs
from ...arithmetic import Values, add_up, as_term, bracket_negative, divided, equal, explain, square_term, times, total
from ...notation import MOST_ACROSS, SIGMA
from ...steps import DerivationStep, in_numbers, line
from .normals import INVERSE, Normals

FLAT_RULE = r"\Sigma=\frac{S+\mathrm{diag}(r^2)}{n+1}"


def estimate_steps(normals: Normals) -> Iterator[DerivationStep]:
    yield from (_likelihood(normals), _means(normals), _covariances(normals))
    if normals.subject.notation.shared or normals.gaussian.pooling > 0:
        yield _shared(normals)
    if normals.blended:
        yield from blend_steps(normals)


def _by_class(normals: Normals, key: str, work: Callable[[Normals, int], Content]) -> list[Fold]:
    """A fold of arithmetic on the rows of each class."""
    if not normals.subject.with_rows:
        return []
    subject = normals.subject
    wording = _("In your numbers: class {name}")
    return [
        Fold(wording.format(name=subject.model.classes[k]), partial(work, normals, k), f"{key}:numbers:{k}")
        for k in subject.shown
        if normals.itemised and subject.model.classes[k] not in subject.model.spec.by_hand
    ]


def _omissions(normals: Normals, k: int, listed: int) -> Content:
    """Says which rows and features of a large class are left out."""
    content: Content = []
    if normals.width > MOST_ACROSS:
        content.append(
            Paragraph(_("{shown} of {count} features are shown.").format(shown=MOST_ACROSS, count=normals.width))
        )
    rest = normals.count(k) - listed
    if rest:
        content.append(Paragraph(_("The last term of the sum is the other {count} rows together.").format(count=rest)))
    return content


def _deviation_symbol(i: int, above: str = "") -> Symbol:
    return Symbol("d", str(i + 1), above)


# The likelihood


def _likelihood(normals: Normals) -> DerivationStep:
    words = _("The likelihood L says how well a choice of μ and Σ explains a class's points. We look for its maximum.")
    folds = [Fold(_("From L to its logarithm"), proofs.likelihood, "likelihood")]
    if normals.width <= MOST_ACROSS and normals.itemised and normals.subject.with_rows:
        folds.append(in_numbers("likelihood", partial(_likelihood_in_numbers, normals, normals.subject.pair[0])))
    formula = r"L(\mu,\Sigma)=p(x^{(1)})\cdots p(x^{(n)})"
    return DerivationStep(_("The likelihood"), words, [formula], [], "likelihood", folds)


def _likelihood_in_numbers(normals: Normals, k: int) -> Content:
    notation = normals.subject.notation
    n = normals.count(k)
    rows = normals.first_rows(k)
    steps = [equal(_deviation_symbol(i), [as_term(row), "−", notation.mean(k)]) for i, row in enumerate(rows)]
    inverse = normals.sigma_symbol(k, INVERSE)
    terms: list[Term] = ["ln", Symbol("L", notation.tag(k)), "=", "−", Fraction(n * normals.width, 2)]
    terms += ["ln", "(", 2, Symbol("π"), ")", "−", Fraction(n, 2), "ln", "det", normals.sigma_symbol(k)]
    for i in range(len(rows)):
        terms += ["−", "½", _deviation_symbol(i, "T"), inverse, _deviation_symbol(i)]
    words = _("Class {name} has n = {count} points, and D = {width}. Its μ and Σ are still unknown.")
    return [
        *explain(words.format(name=normals.subject.model.classes[k], count=n, width=normals.width), *steps),
        *explain(
            _("The next two steps find the μ and the Σ that make this as large as it can be."),
            Equation([*terms, *(["−", "⋯"] if len(rows) < n else [])]),
        ),
    ]


# The means


def _means(normals: Normals) -> DerivationStep:
    subject = normals.subject
    lines = []
    for k in subject.shown:
        count = normals.count(k)
        symbol = subject.notation.count(k)
        summed = normals.itemised and subject.model.classes[k] not in subject.model.spec.by_hand
        quotient = divided(as_term(normals.centre(k) * count), count) if summed else []
        lines.append(
            line(symbol, "=", count, GAP, *equal(subject.notation.mean(k), quotient, normals.mean_term(k)).terms)
        )
    words = [_("A class's mean is the sum of its points divided by n. No other μ makes these points likelier.")]
    if subject.model.spec.by_hand:
        words.append(_("A Gaussian that is set by hand stands in place of its estimate."))
    folds = [Fold(_("Set the derivative by μ to zero"), proofs.best_mean, "mean")]
    folds += _by_class(normals, "mean", _mean_in_numbers)
    formula = r"\mu_k=\frac{x^{(1)}+\cdots+x^{(n_k)}}{n_k}"
    return DerivationStep(_("The means"), join_sentences(*words), [formula], lines, "mean", folds)


def _mean_in_numbers(normals: Normals, k: int) -> Content:
    n = normals.count(k)
    rows = normals.first_rows(k)[:, :MOST_ACROSS]
    mean = normals.centre(k)[:MOST_ACROSS]
    addends = list(rows) if len(rows) == n else [*rows, total(mean * n, *-rows)]
    return [
        *_omissions(normals, k, len(rows)),
        *explain(
            _("Add up the points, feature by feature."),
            equal(add_up([as_term(row)] for row in addends), as_term(mean * n)),
        ),
        *explain(
            _("Divide by their number."),
            equal(
                normals.subject.notation.mean(k) if normals.width <= MOST_ACROSS else [],
                divided(as_term(mean * n), n),
                normals.mean_term(k) if normals.width <= MOST_ACROSS else as_term(mean),
            ),
        ),
    ]


# The covariances


def _own_covariance(normals: Normals, k: int) -> Values:
    return in_shape(normals.scatter(k), normals.shape) / (normals.count(k) - normals.ddof)


def _covariances(normals: Normals) -> DerivationStep:
    subject = normals.subject
    ddof = normals.ddof
    shape = normals.shape
    spec = subject.model.spec
    final = not (subject.notation.shared or normals.blended)
    lines = []
    for k in subject.shown:
        symbol = subject.notation.sigma(k)
        divisor = normals.count(k) - ddof
        by_hand = subject.model.classes[k] in spec.by_hand
        repaired = normals.gaussian.covariance(k).repaired
        if final and (by_hand or repaired or not normals.itemised):
            steps = _repair(normals, [k]) if repaired and not by_hand else []
            lines.append(equal(symbol, steps, square_term(normals.sigma(k))))
        elif normals.itemised and divisor > 0:
            quotient = _quotient(normals.scatter(k), divisor, shape)
            lines.append(equal(symbol, quotient, square_term(_own_covariance(normals, k))))

    words = [_("The scatter S adds up the products of the deviations from the mean. S / n is the covariance.")]
    if ddof:
        words.append(_("Dividing by n − 1 instead makes it unbiased."))
    divisor_tex = "n_k-1" if ddof else "n_k"
    formula = rf"\Sigma_k=\frac{{S_k}}{{{divisor_tex}}}"
    proof = proofs.best_covariance
    if normals.width == 1:
        proof = partial(proofs.best_variance, several=False)
    elif shape == "diagonal":
        words.append(_("Only the diagonal is kept."))
        formula = formula.replace("{S_k}", r"{\mathrm{diag}(S_k)}")
        proof = partial(proofs.best_variance, several=True)
    elif shape == "spherical":
        words.append(_("The variances are then averaged."))
        divisor_tex = "(n_k-1)" if ddof else "n_k"
        formula = rf"\Sigma_k=\frac{{\mathrm{{tr}}\,S_k}}{{{divisor_tex}D}}I"
        proof = proofs.best_common_variance
    formulas = [r"S_k=d_1d_1^{T}+\cdots+d_nd_n^{T}", r"d_i=x^{(i)}-\mu_k", formula]
    if final and any(normal.covariance.repaired for normal in normals.gaussian.densities):
        words.append(_("Points that do not spread in every direction get one imaginary point of spread r."))
        formulas.append(FLAT_RULE)
    if spec.by_hand and final:
        words.append(_("A Gaussian that is set by hand stands in place of its estimate."))
    folds = [Fold(_("Set the derivative by Σ to zero"), proof, "covariance")]
    if ddof:
        folds.append(Fold(_("Why n − 1"), proofs.unbiased_covariance, "unbiased"))
    folds += _by_class(normals, "covariance", _scatter_in_numbers)
    return DerivationStep(_("The covariances"), join_sentences(*words), formulas, lines, "covariance", folds)


def _quotient(scatter: Values, count: int, shape: str) -> list[Term]:
    if shape == "spherical" and len(scatter) > 1:
        return [as_term(scatter.sum()), "/", "(", count, "·", len(scatter), ")", "·", Symbol("I")]
    return divided(square_term(scatter), count)


def _repair(normals: Normals, classes: list[int]) -> list[Term]:
    """(S + diag(r²)) / (n + 1). Other shapes than the full one are repaired feature by feature."""
    if normals.shape != "full" or not normals.itemised:
        return []
    scatter = total(*map(normals.scatter, classes))
    n = sum(map(normals.count, classes))
    spread = np.diagonal(normals.sigma(classes[0]) * (n + 1) - scatter)
    return ["(", square_term(scatter), "+", square_term(spread), ")", "/", "(", n, "+", 1, ")"]


def _scatter_in_numbers(normals: Normals, k: int) -> Content:
    rows = normals.first_rows(k)[:, :MOST_ACROSS]
    mean = normals.centre(k)[:MOST_ACROSS]
    scatter = normals.scatter(k)
    diagonal = scatter.ndim == 1
    scatter = scatter[:MOST_ACROSS] if diagonal else scatter[:MOST_ACROSS, :MOST_ACROSS]
    steps = [total(row, -mean) for row in rows]
    squares = [d * d if diagonal else np.outer(d, d) for d in steps]
    differences = [
        equal(_deviation_symbol(i), [as_term(row), "−", *bracket_negative(as_term(mean))], as_term(d))
        for i, (row, d) in enumerate(zip(rows, steps, strict=True))
    ]
    products = []
    for i, (d, square) in enumerate(zip(steps, squares, strict=True)):
        symbols: list[Term] = [_deviation_symbol(i), _deviation_symbol(i, "T")]
        if diagonal and len(d) > 1:
            products.append(equal(["diag", "(", *symbols, ")"], square_term(square)))
        else:
            products.append(equal(symbols, times(as_term(d), as_term(d[None])), square_term(square)))
    if len(rows) < normals.count(k):
        squares.append(total(scatter, *(-square for square in squares)))
    symbol = Symbol("S", normals.subject.notation.tag(k))
    multiply = _("Multiply each by itself, column times row: entry (i, j) is its entry i times its entry j.")
    return [
        *explain(_("Subtract the mean from each point."), *differences),
        *explain(_("Square each entry.") if diagonal or normals.width == 1 else multiply, *products),
        *explain(
            _("Add them up to get the scatter S."),
            equal(symbol, add_up([square_term(square)] for square in squares), square_term(scatter)),
        ),
        *_omissions(normals, k, len(rows)),
    ]


# The shared covariance


def _shared(normals: Normals) -> DerivationStep:
    subject = normals.subject
    ddof = normals.ddof
    classes = list(range(len(subject.model.classes)))
    sigma = shared_estimate(normals) if normals.blended else normals.sigma(0)
    repaired = normals.gaussian.covariance(0).repaired and not normals.blended
    replaced = bool(subject.model.spec.by_hand) and not normals.blended
    words = [_("All classes share one Σ: the average of their covariances, weighted by their numbers of rows.")]
    if not subject.notation.shared:
        words = [_("The shared Σ is the average of the classes' covariances, weighted by their numbers of rows.")]
    shares = (r"\frac{n_1-1}{N-K}", r"\frac{n_K-1}{N-K}") if ddof else (r"\frac{n_1}{N}", r"\frac{n_K}{N}")
    formulas = [rf"\Sigma={shares[0]}\Sigma_1+\cdots+{shares[1]}\Sigma_K"]
    folds = [Fold(_("Why a weighted average"), partial(proofs.weighted_average, bool(ddof)), "shared")]
    steps: list[Term] = []
    if replaced:
        words.append(_("A Gaussian that is set by hand stands in place of its estimate."))
    elif repaired:
        words.append(_("Points that do not spread in every direction get one imaginary point of spread r."))
        formulas.append(FLAT_RULE)
        steps = _repair(normals, classes)
    elif normals.itemised and len(subject.shown) == len(classes):
        divisor = sum(normals.count(k) - ddof for k in classes)
        weights = {k: Ratio(normals.count(k) - ddof, divisor) for k in classes if normals.count(k) > ddof}
        steps = add_up([weight, subject.notation.sigma(k)] for k, weight in weights.items())
        if weights and normals.width <= MOST_ACROSS:
            folds.append(in_numbers("shared", partial(_shared_in_numbers, normals, weights)))
    lines = [equal(SIGMA, steps, square_term(sigma))]
    return DerivationStep(_("The shared covariance"), join_sentences(*words), formulas, lines, "shared", folds)


def _shared_in_numbers(normals: Normals, weights: dict[int, Ratio]) -> Content:
    own = {k: _own_covariance(normals, k) for k in weights}
    scaled = [own[k] * int(weight.numerator) / int(weight.denominator) for k, weight in weights.items()]
    result = normals.without_noise(total(*scaled))
    return [
        *explain(
            _("Put in each class's weight and its Σ."),
            equal(SIGMA, add_up(times(weight, square_term(own[k])) for k, weight in weights.items())),
        ),
        *explain(_("Multiply every entry by the weight."), line("=", *add_up([square_term(m)] for m in scaled))),
        *explain(_("Add entry by entry."), line("=", square_term(result))),
    ]


# The blend: pooling, then shrinkage


def in_shape(scatter: Values, shape: str) -> Values:
    return np.full(len(scatter), scatter.sum() / len(scatter)) if shape == "spherical" else scatter


def shared_estimate(normals: Normals) -> Values:
    """Σ before any shrinkage or repair."""
    counts = normals.subject.model.counts
    scatter = total(*map(normals.scatter, range(len(normals.moments.scatters))))
    return in_shape(scatter, normals.shape) / max(sum(counts) - len(counts) * normals.ddof, 1)


def blend_steps(normals: Normals) -> Iterator[DerivationStep]:
    subject = normals.subject
    gaussian = normals.gaussian
    spec = subject.model.spec
    pooling = normals.typed(gaussian.pooling)
    shrinkage = normals.typed(gaussian.shrinkage)
    shared = shared_estimate(normals)
    if pooling == 1:
        symbols = {0: SIGMA}
        sigmas = {0: shared}
    else:
        symbols = {k: subject.notation.sigma(k) for k in subject.shown}
        sigmas = {
            k: in_shape(normals.scatter(k), normals.shape) / max(normals.count(k) - normals.ddof, 1)
            for k in subject.shown
        }

    if 0 < pooling < 1:
        lines = [line(Symbol("p"), "=", pooling)]
        for k, own in sigmas.items():
            sigmas[k] = total((1 - pooling) * own, pooling * shared)
            terms = *times(1 - pooling, square_term(own)), "+", *times(pooling, square_term(shared))
            lines.append(line(symbols[k], "←", *terms, "=", square_term(sigmas[k])))
        words = _("Each class's Σ moves a share p of the way to the shared one. At 1 the boundary is straight.")
        yield DerivationStep(_("Pooling"), words, [r"\Sigma_k\leftarrow(1-p)\,\Sigma_k+p\,\Sigma"], lines, "shared")

    if shrinkage > 0:
        if spec.shrinkage == "auto":  # as a fraction it would be far too long
            shrinkage = gaussian.shrinkage
            sigmas = {k: sigma.astype(float) for k, sigma in sigmas.items()}
        lines = [line(Symbol("s"), "=", shrinkage)]
        for k, sigma in sigmas.items():
            terms = *times(1 - shrinkage, square_term(sigma)), "+", *times(shrinkage, square_term(np.diagonal(sigma)))
            lines.append(line(symbols[k], "←", *terms, "=", square_term(shrunk(sigma, shrinkage))))
        words = _("The variances stay, and every correlation loses a share s. At 1 the features are independent.")
        if spec.shrinkage == "auto":
            words = join_sentences(
                words, _("Ledoit and Wolf's s is the share of the correlations that chance would explain.")
            )
        formula = r"\Sigma\leftarrow(1-s)\,\Sigma+s\,\mathrm{diag}(\Sigma)"
        yield DerivationStep(_("Shrinkage"), words, [formula], lines, "shared")

    replaced = [k for k in sigmas if gaussian.covariance(k).repaired or spec.by_hand]
    if replaced:
        words = _("A Gaussian that is set by hand stands in place of its estimate.")
        formulas = []
        if any(gaussian.covariance(k).repaired for k in replaced):
            words = _("A blend of m rows that does not spread in every direction gets one imaginary point of spread r.")
            formulas = [r"\Sigma\leftarrow\frac{m\,\Sigma+\mathrm{diag}(r^2)}{m+1}", r"m=(1-p)\,n_k+p\,N"]
        lines = [line(symbols[k], "=", square_term(normals.sigma(k))) for k in replaced]
        yield DerivationStep(_("The covariance that is used"), words, formulas, lines, "shared")
