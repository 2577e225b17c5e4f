"""The derivation of the Gaussian models, from the counts to w and b."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ...arrays import Floats
from ...content.elements import Equation, Exp, Matrix, Ratio, Symbol, Term
from ...data.moments import Moments
from ...language import _
from ...models.covariance import Covariance
from ...models.gaussian import DDOF, Gaussian
from ...models.low_rank import LowRank
from ...models.quadratic import Quadratic
from ..notation import NARROW, SIGMA, A, B, W, covariance_matrix, mean_vector, signed
from .blend import blend_steps, shaped, shared_estimate
from .steps import DerivationStep, Subject, bayes_step, derive, line, prior_odds, priors_step, together_step

INVERSE = "−1"
FLAT_RULE = r"\Sigma=\frac{S+\mathrm{diag}(r^2)}{n+1}"


@derive.register(Gaussian)
def _gaussian(gaussian: Gaussian, subject: Subject) -> Iterator[DerivationStep]:
    yield priors_step(subject, gaussian)
    yield _density(subject, gaussian)
    moments, shown = subject.moments, gaussian
    if isinstance(gaussian.covariance(0), LowRank):
        first = range(min(NARROW, gaussian.means.shape[1]))
        yield _low_rank(subject, gaussian, len(first))
        moments, shown = moments.of_columns(first), gaussian.marginal(first)
    yield from estimate_steps(subject, shown, moments.with_scatters(), subject.model.spec.covariance)
    if len(gaussian.means) < 2:
        return
    yield bayes_step(subject, gaussian, subject.x, subject.about_x)
    if form := gaussian.contrast(*subject.pair):
        yield from (_quadratic(subject, gaussian), _weights(subject, gaussian, form), _bias(subject, gaussian, form))
        yield together_step(subject, form)


def _sigma(subject: Subject, k: int, above: str = "") -> Symbol:
    return Symbol("Σ", above=above, mark="ellipse") if subject.notation.shared else subject.notation.sigma(k, above)


def _density(subject: Subject, gaussian: Gaussian) -> DerivationStep:
    width = gaussian.means.shape[1]
    lines = [line(Symbol("D"), "=", width)]
    for k in subject.shown[:1] if subject.notation.shared else subject.shown:
        size, sigma = gaussian.covariance(k).log_determinant, _sigma(subject, k)
        peak = Symbol("c", sigma.below, mark=sigma.mark)
        lines.append(line("det", sigma, "=", Exp(size)))
        lines.append(line(peak, "=", Exp(gaussian.densities[k].log_peak)))
    words = _("Each class is a bell with centre μ and shape Σ. Its height c follows from the Σ that is found below.")
    formulas = [
        r"p(x|C_k)=c_k\,e^{-\frac{1}{2}(x-\mu_k)^{T}\Sigma_k^{-1}(x-\mu_k)}",
        r"c_k=\frac{1}{\sqrt{(2\pi)^{D}\det\Sigma_k}}",
    ]
    return DerivationStep(_("The density"), words, formulas, lines, "density")


def _low_rank(subject: Subject, gaussian: Gaussian, shown: int) -> DerivationStep:
    words = _(
        "With fewer rows than features, the shrunk Σ is kept as a diagonal d plus a weighted term for each row, and "
        "is never written out. The estimates below are shown for the first {count} features."
    )
    formula = r"\Sigma=\mathrm{diag}(d)+\sum_i a_i(x_i-\mu)(x_i-\mu)^{T}"
    lines = [line(Symbol("N"), "=", int(subject.moments.counts.sum()), "<", Symbol("D"), "=", gaussian.means.shape[1])]
    return DerivationStep(_("More features than rows"), words.format(count=shown), [formula], lines)


def estimate_steps(subject: Subject, gaussian: Gaussian, moments: Moments, shape: str) -> Iterator[DerivationStep]:
    spec, notation = subject.model.spec, subject.notation
    ddof, blended = DDOF[spec.estimator], 0 < gaussian.pooling < 1 or gaussian.shrinkage > 0
    # With gaps, each column has its own n; with very many features, only the pooled scatter is kept.
    itemised = bool((moments.present == moments.counts[:, None]).all()) and len(moments.scatters) == len(moments.counts)
    lines = []
    for k in subject.shown:
        count, covariance = int(moments.counts[k]), gaussian.covariance(k)
        by_hand = subject.model.classes[k] in spec.by_hand
        total: list[Term] = (
            [Matrix(moments.means[k] * count), "/", notation.count(k), "="] if itemised and not by_hand else []
        )
        lines += [
            line(notation.count(k), "=", count),
            line(notation.mean(k), "=", *total, mean_vector(gaussian.means[k], covariance)),
        ]
        if (notation.shared or blended) and itemised and count > ddof:
            own = shaped(moments.scatters[k], shape) / (count - ddof)
            lines.append(
                line(
                    notation.sigma(k),
                    "=",
                    *_quotient(moments.scatters[k], count - ddof, shape),
                    "=",
                    Matrix(own, diagonal=own.ndim == 1),
                )
            )
        elif not (notation.shared or blended):
            plain = itemised and not (by_hand or covariance.repaired)
            quotient = [*_quotient(moments.scatters[k], count - ddof, shape), "="] if plain else []
            lines.append(line(notation.sigma(k), "=", *quotient, covariance_matrix(covariance)))

    words = [_("The sum of a class's points over n is its mean. Their scatter S about it, over n, is its covariance.")]
    words.append(
        _("Dividing by n − 1 instead makes it unbiased.") if ddof else _("No other μ and Σ make these points likelier.")
    )
    words += {"diagonal": [_("Only the diagonal is kept.")], "spherical": [_("The variances are then averaged.")]}.get(
        shape, []
    )
    formulas = [
        r"\mu_k=\frac{1}{n_k}\sum x\qquad\Sigma_k=\frac{S_k}{n_k" + ("-1" if ddof else "") + "}",
        r"S_k=\sum(x-\mu_k)(x-\mu_k)^{T}",
    ]
    if not blended and any(normal.covariance.repaired for normal in gaussian.densities):
        words.append(_("Points that do not spread in every direction get one imaginary point of spread r."))
        formulas.append(FLAT_RULE)
    if spec.by_hand and not blended:
        words.append(_("A Gaussian that is set by hand stands in place of its estimate."))
    yield DerivationStep(
        _("Unbiased estimates") if ddof else _("Maximum-likelihood estimates"),
        " ".join(words),
        formulas,
        lines,
        "covariance",
    )
    if notation.shared or gaussian.pooling > 0:
        sigma = Covariance(shared_estimate(subject, moments)) if blended else gaussian.covariance(0)
        yield _shared(subject, sigma, moments, itemised and len(subject.shown) == len(moments.counts))
    if blended:
        yield from blend_steps(subject, gaussian, moments)


def _quotient(scatter: Floats, count: int, shape: str) -> list[Term]:
    if shape == "spherical":
        return [float(scatter.sum()), "/", "(", len(scatter), "·", count, ")", Symbol("I")]
    return [Matrix(scatter, diagonal=scatter.ndim == 1), "/", count]


def _shared(subject: Subject, covariance: Covariance, moments: Moments, itemised: bool) -> DerivationStep:
    spec = subject.model.spec
    weights = moments.counts - DDOF[spec.estimator]
    average: list[Term] = []
    if itemised and not (covariance.repaired or spec.by_hand):
        for k in np.flatnonzero(weights).tolist():
            average += ["+" if average else "=", Ratio(int(weights[k]), int(weights.sum())), subject.notation.sigma(k)]
    share = r"\frac{n_k-1}{N-K}" if spec.estimator == "unbiased" else r"\frac{n_k}{N}"
    words = _("One Σ serves every class: the average of their own, weighted by their rows.")
    if not subject.notation.shared:
        words = _("The average of the classes' own, weighted by their rows.")
    lines = [line(SIGMA, *average, "=", covariance_matrix(covariance))]
    return DerivationStep(_("The shared covariance"), words, [rf"\Sigma=\sum_k{share}\Sigma_k"], lines, "shared")


def _precision(gaussian: Gaussian, k: int, factor: float = 1.0) -> Matrix:
    covariance = gaussian.covariance(k)
    return Matrix(factor * covariance.precision, diagonal=covariance.diagonal)


def _quadratic_lines(subject: Subject, gaussian: Gaussian) -> list[Equation]:
    (a, b), shared = subject.pair, subject.notation.shared
    lines = [line(_sigma(subject, k, INVERSE), "=", _precision(gaussian, k)) for k in ((a,) if shared else (a, b))]
    terms = _precision(gaussian, a, -0.5), _precision(gaussian, b, 0.5)
    total = Matrix(terms[0].values + terms[1].values, diagonal=terms[0].diagonal)
    symbols: list[Term] = ["−", "½", _sigma(subject, a, INVERSE), "+", "½", _sigma(subject, b, INVERSE)]
    lines.append(line(A, "=", *symbols, "=", terms[0], "+", terms[1], "=", total))
    return lines


def _quadratic(subject: Subject, gaussian: Gaussian) -> DerivationStep:
    formulas = [r"z=x^{T}Ax+w\cdot x+b", r"A=-\frac{1}{2}\Sigma_1^{-1}+\frac{1}{2}\Sigma_2^{-1}"]
    lines = [line(A, "=", 0)] if isinstance(gaussian.covariance(0), LowRank) else _quadratic_lines(subject, gaussian)
    if gaussian.common_covariance:
        words = _(
            "Multiply out both exponents. With one Σ their terms in x² are equal, so they cancel and z is linear."
        )
        return DerivationStep(_("The quadratic terms cancel"), words, formulas, lines, "A")
    words = _("Multiply out both exponents. With a Σ for each class their terms in x² differ, so the boundary curves.")
    return DerivationStep(_("The quadratic terms remain"), words, formulas, lines, "A")


def _weights(subject: Subject, gaussian: Gaussian, form: Quadratic) -> DerivationStep:
    (a, b), mean = subject.pair, subject.notation.mean
    if subject.notation.shared:
        symbols: list[Term] = [_sigma(subject, a, INVERSE), "(", mean(a), "−", mean(b), ")"]
        inverse = symbols[0] if isinstance(gaussian.covariance(a), LowRank) else _precision(gaussian, a)
        numbers: list[Term] = [inverse, Matrix(gaussian.means[a] - gaussian.means[b])]
        words = _("The terms in x. It is the step from one mean to the other, corrected for the shape of the bells.")
        formula = r"w=\Sigma^{-1}(\mu_1-\mu_2)"
    else:
        symbols = [_sigma(subject, a, INVERSE), mean(a), "−", _sigma(subject, b, INVERSE), mean(b)]
        first, second = (Matrix(gaussian.covariance(k).solve(gaussian.means[k])) for k in (a, b))
        numbers = [first, "−", second]
        words, formula = _("The terms in x."), r"w=\Sigma_1^{-1}\mu_1-\Sigma_2^{-1}\mu_2"
    return DerivationStep(
        _("The weights w"), words, [formula], [line(W, "=", *symbols, "=", *numbers, "=", Matrix(form.w))], "w"
    )


def _bias(subject: Subject, gaussian: Gaussian, form: Quadratic) -> DerivationStep:
    (a, b), mean = subject.pair, subject.notation.mean
    parts: list[tuple[list[Term], float]] = []
    for k, sign, factor in ((a, ["−"], -0.5), (b, [], 0.5)):
        length = float(gaussian.covariance(k).squared_distances(gaussian.means[k][None])[0])
        parts.append(([*sign, "½", mean(k, "T"), _sigma(subject, k, INVERSE), mean(k)], factor * length))
    parts.append((prior_odds(subject), float(gaussian.log_priors[a] - gaussian.log_priors[b])))
    words = _("What is left: a term for each mean, and the log odds of the priors.")
    formulas = [
        r"b=-\frac{1}{2}\mu_1^{T}\Sigma^{-1}\mu_1+\frac{1}{2}\mu_2^{T}\Sigma^{-1}\mu_2",
        r"+\ln\frac{P(C_1)}{P(C_2)}",
    ]
    if not subject.notation.shared:
        sizes = gaussian.covariance(b).log_determinant - gaussian.covariance(a).log_determinant
        parts.append((["½", "ln", "(", "det", _sigma(subject, b), "/", "det", _sigma(subject, a), ")"], sizes / 2))
        words = _("What is left: a term for each mean, the log odds of the priors, and the sizes of the two bells.")
        formulas = [
            r"b=-\frac{1}{2}\mu_1^{T}\Sigma_1^{-1}\mu_1+\frac{1}{2}\mu_2^{T}\Sigma_2^{-1}\mu_2",
            r"+\ln\frac{P(C_1)}{P(C_2)}+\frac{1}{2}\ln\frac{\det\Sigma_2}{\det\Sigma_1}",
        ]
    lines: list[Equation] = [line(*terms, "=", value) for terms, value in parts]
    lines.append(line(B, "=", *signed([(value, []) for _terms, value in parts]), "=", form.b))
    return DerivationStep(_("The bias b"), words, formulas, lines, "b")
