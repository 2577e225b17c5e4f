"""The derivation of the Gaussian models, from the rows or the given numbers to w, b and the posterior."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from ....content.elements import Content, Equation, Exp, Fold, Symbol, Term
from ....fitting.problems.exact import WithLogs
from ....language import _, join_sentences
from ....models.gaussian import Gaussian
from ...arithmetic import (
    Values,
    as_term,
    bracket_negative,
    dot_product,
    equal,
    explain,
    full_matrix,
    is_exact,
    matrix_times,
    product,
    scalar,
    square_term,
    sum_terms,
    times,
    total,
)
from ...fractions import with_decimal
from ...notation import MOST_ACROSS, XT, A, B, W, X, Z
from ...steps import (
    DerivationStep,
    Subject,
    cross_entropy_steps,
    in_numbers,
    line,
    posterior_step,
    prior_odds,
    priors_step,
    sigmoid_step,
)
from . import expansion
from .boundary import boundary_step
from .estimates import estimate_steps
from .expansion import MOST_EXPANDED, LogOdds, log_odds_of
from .fisher import fisher_step
from .inverse import inverse_step
from .normals import INVERSE, Normals, normals_of

MOST_WRITTEN = 6  # features, up to which a product is written out entry by entry


def gaussian_steps(subject: Subject, gaussian: Gaussian) -> Iterator[DerivationStep]:
    normals = normals_of(subject, gaussian, list(range(gaussian.means.shape[1])), subject.model.spec.covariance)
    yield priors_step(subject)
    yield density_step(normals)
    if normals.low_rank:
        first = normals.positions[:MOST_ACROSS]
        yield _low_rank(normals, len(first))
        yield from estimate_steps(replace(normals, gaussian=gaussian.marginal(first), positions=first))
    elif gaussian.dimensions is not None:
        unreduced = tuple(
            replace(own, mean=mu) for own, mu in zip(gaussian.densities, subject.moments.means, strict=True)
        )
        yield from estimate_steps(replace(normals, gaussian=replace(gaussian, densities=unreduced)))
        yield _reduced_rank(normals)
    elif subject.model.is_estimated:
        yield from estimate_steps(normals)
    yield from decision_steps(normals)
    fisher = fisher_step(normals)
    if fisher:
        yield fisher
    yield from cross_entropy_steps(subject)


def decision_steps(normals: Normals) -> Iterator[DerivationStep]:
    """From each class's μ and Σ to the boundary, and to the posterior at one point."""
    subject = normals.subject
    yield inverse_step(normals)
    if len(normals.gaussian.means) < 2:
        return
    yield sigmoid_step(subject)
    step = posterior_step(subject, subject.x, subject.about_x)
    if normals.width <= MOST_ACROSS and not normals.low_rank:
        densities = Fold(_("The densities at x"), partial(_densities_at_x, normals), "posterior:densities")
        step = replace(step, folds=[densities, *step.folds])
    form = normals.gaussian.contrast(*subject.pair)
    if form:
        z = log_odds_of(normals, form)
        yield from (_quadratic(z), _weights(z), _bias(z))
        if normals.width <= MOST_WRITTEN and not normals.low_rank:
            yield boundary_step(z)
        again = Fold(
            _("The same z from w and {b}").format(b=subject.model.symbols.bias),
            partial(_z_at_x, z),
            "posterior:weights",
        )
        step = replace(step, folds=[*step.folds, again])
    yield step


def density_step(normals: Normals) -> DerivationStep:
    subject = normals.subject
    lines = [equal(Symbol("D"), normals.width)]
    words = _("Each class is a Gaussian over D features, with mean μ and covariance Σ. Its height at μ is c.")
    if not subject.model.is_estimated:
        words = join_sentences(words, _("Here μ and Σ are given, so there is nothing to estimate."))
        lines += [equal(subject.notation.mean(k), normals.mean_term(k)) for k in subject.shown]
        lines += [equal(normals.sigma_symbol(k), square_term(normals.sigma(k))) for k in normals.with_own_sigma]
    formulas = [
        r"p(x|C_k)=c_k\,e^{-\frac{1}{2}(x-\mu_k)^{T}\Sigma_k^{-1}(x-\mu_k)}",
        r"c_k=\frac{1}{\sqrt{(2\pi)^{D}\det\Sigma_k}}",
    ]
    return DerivationStep(_("The density"), words, formulas, lines, "density")


def _reduced_rank(normals: Normals) -> DerivationStep:
    words = _(
        "Only the first R canonical functions a are kept. Each mean is moved so that it differs from the centre m "
        "along those alone, and from here on μ is the moved mean."
    )
    formulas = [r"\mu_k\leftarrow m+\sum_{r=1}^{R}\Sigma a_r\,a_r^{T}(\mu_k-m)"]
    moved = [
        line(Symbol("μ", normals.subject.notation.tag(k)), "=", as_term(normals.gaussian.means[k]))
        for k in normals.subject.shown
    ]
    return DerivationStep(
        _("Reduced rank"), words, formulas, [line(Symbol("R"), "=", normals.gaussian.dimensions or 0), *moved]
    )


def _low_rank(normals: Normals, shown: int) -> DerivationStep:
    words = _(
        "With fewer rows than features, the shrunk Σ is kept as a diagonal v plus a weighted term for each row's "
        "d = x − μ, and is never written out. The estimates below are shown for the first {count} features."
    )
    formula = r"\Sigma=\mathrm{diag}(v)+a_1d_1d_1^{T}+\cdots+a_Nd_Nd_N^{T}"
    lines = [line(Symbol("N"), "=", sum(normals.subject.model.counts), "<", Symbol("D"), "=", normals.width)]
    return DerivationStep(_("More features than rows"), words.format(count=shown), [formula], lines)


# A, w and b


def _quadratic(z: LogOdds) -> DerivationStep:
    normals = z.normals
    a, b = z.pair
    formulas = [r"z=x^{T}Ax+w\cdot x+b", r"A=-\frac{1}{2}\Sigma_#1^{-1}+\frac{1}{2}\Sigma_#2^{-1}"]
    symbols: list[Term] = ["−", "½", normals.sigma_symbol(a, INVERSE), "+", "½", normals.sigma_symbol(b, INVERSE)]
    folds = [Fold(_("Multiply out z, term by term"), partial(expansion.in_symbols, z), "A")]
    if normals.width <= MOST_EXPANDED and not normals.low_rank:
        folds.append(in_numbers("A", partial(expansion.in_numbers, z)))
    if z.one_sigma:
        words = _(
            "Multiply out both exponents. With one Σ their terms in x² are equal, so they cancel and z is linear."
        )
        return DerivationStep(_("The quadratic terms cancel"), words, formulas, [equal(A, symbols, 0)], "A", folds)
    halves: list[Term] = [square_term(-normals.inverse(a) / 2), "+", square_term(normals.inverse(b) / 2)]
    words = _("Multiply out both exponents. With a Σ for each class their terms in x² differ, so the boundary curves.")
    lines = [equal(A, symbols, halves, z.A_term)]
    return DerivationStep(_("The quadratic terms remain"), words, formulas, lines, "A", folds)


def _weights(z: LogOdds) -> DerivationStep:
    normals = z.normals
    a, b = z.pair
    mean = normals.subject.notation.mean
    inverse = partial(normals.sigma_symbol, above=INVERSE)
    numbers: list[Term] = []
    if normals.subject.notation.shared:
        symbols: list[Term] = [inverse(a), "(", mean(a), "−", mean(b), ")"]
        if not normals.low_rank:
            numbers = times(square_term(normals.inverse(a)), as_term(total(normals.mean(a), -normals.mean(b))))
        words = _("w collects the terms in x. It is the difference of the means, corrected for the covariance.")
        formula = r"w=\Sigma^{-1}(\mu_#1-\mu_#2)"
    else:
        symbols = [inverse(a), mean(a), "−", inverse(b), mean(b)]
        numbers = [as_term(z.solved(a)), "−", *bracket_negative(as_term(z.solved(b)))]
        words = _("w collects the terms in x.")
        formula = r"w=\Sigma_#1^{-1}\mu_#1-\Sigma_#2^{-1}\mu_#2"
    folds = [Fold(_("Collect the terms in x"), partial(_weights_in_symbols, z, symbols), "w")]
    if normals.width <= MOST_WRITTEN and not normals.low_rank:
        folds.append(in_numbers("w", partial(_weights_in_numbers, z)))
    return DerivationStep(_("The weights w"), words, [formula], [equal(W, symbols, numbers, z.w_term)], "w", folds)


def _weights_in_symbols(z: LogOdds, w: list[Term]) -> Content:
    a, b = z.pair
    mean = z.normals.subject.notation.mean
    first, second = (z.normals.sigma_symbol(k, INVERSE) for k in z.pair)
    return [
        *explain(
            _("Two terms of z have x exactly once."),
            equal([W, "·", X], [mean(a, "T"), first, X, "−", mean(b, "T"), second, X]),
        ),
        *explain(
            _("Σ⁻¹ is symmetric, so x and μ may change places."),
            line("=", XT, first, mean(a), "−", XT, second, mean(b)),
        ),
        *explain(
            _("Take out what they have in common. Whatever multiplies x is w."),
            line("=", XT, *(w if z.normals.subject.notation.shared else ["(", *w, ")"])),
        ),
    ]


def _weights_in_numbers(z: LogOdds) -> Content:
    normals = z.normals
    a, b = z.pair
    mean = normals.subject.notation.mean
    rows = _("Each entry is a row of Σ⁻¹ times that column.")
    if normals.subject.notation.shared:
        gap = total(normals.mean(a), -normals.mean(b))
        difference: list[Term] = [normals.mean_term(a), "−", *bracket_negative(normals.mean_term(b))]
        entries = [
            equal(dot_product(row, gap), scalar(weight))
            for row, weight in zip(full_matrix(normals.inverse(a)), z.weights, strict=True)
        ]
        return [
            *explain(_("Subtract the means."), equal([mean(a), "−", mean(b)], difference, as_term(gap))),
            *explain(rows, *entries, equal(W, z.w_term)),
        ]
    content: Content = []
    for k in z.pair:
        words = _("Class {name}: multiply each row of its Σ⁻¹ by its mean.").format(
            name=normals.subject.model.classes[k]
        )
        entries = [
            equal(dot_product(row, normals.mean(k)), scalar(entry))
            for row, entry in zip(full_matrix(normals.inverse(k)), z.solved(k), strict=True)
        ]
        content += explain(words, *entries, equal([normals.sigma_symbol(k, INVERSE), mean(k)], as_term(z.solved(k))))
    difference = [as_term(z.solved(a)), "−", *bracket_negative(as_term(z.solved(b)))]
    return [*content, *explain(_("Subtract the second from the first."), equal(W, difference, z.w_term))]


def _length_symbols(z: LogOdds, k: int) -> list[Term]:
    mean = z.normals.subject.notation.mean
    return [mean(k, "T"), z.normals.sigma_symbol(k, INVERSE), mean(k)]


def _with_value(sides: Equation, number: WithLogs | float) -> Equation:
    """Ends an equation with a number, and with its decimal if it has a logarithm."""
    terms = with_decimal(number)
    exact = terms[:-2] if "≈" in terms else terms
    repeats = list(sides.terms[-len(exact) - 1 :]) == ["=", *exact]
    return Equation([*sides.terms, *(terms[len(exact) :] if repeats else ["=", *terms])])


def _bias(z: LogOdds) -> DerivationStep:
    subject = z.normals.subject
    a, b = z.pair
    parts = [(-z.length(a) / 2, []), (z.length(b) / 2, []), z.prior_part]
    symbols: list[list[Term]] = [["−", "½", *_length_symbols(z, a)], ["½", *_length_symbols(z, b)], prior_odds(subject)]
    words = _("{b} collects the terms without x: one for each mean, and the log odds of the priors.")
    formula = (
        r"b=-\frac{1}{2}\mu_#1^{T}\Sigma^{-1}\mu_#1+\frac{1}{2}\mu_#2^{T}\Sigma^{-1}\mu_#2+\ln\frac{P(C_#1)}{P(C_#2)}"
    )
    if not subject.notation.shared:
        parts.append(z.size_part)
        symbols.append(z.size_symbols)
        words = _("{b} collects the terms without x: those of the means, the priors and the two determinants.")
        formula = (
            r"b=-\frac{1}{2}\mu_#1^{T}\Sigma_#1^{-1}\mu_#1+\frac{1}{2}\mu_#2^{T}\Sigma_#2^{-1}\mu_#2"
            r"+\ln\frac{P(C_#1)}{P(C_#2)}-\frac{1}{2}\ln\frac{\det\Sigma_#1}{\det\Sigma_#2}"
        )
    lines = [equal(terms, sum_terms([part])) for terms, part in zip(symbols, parts, strict=True)]
    lines.append(_with_value(equal(B, sum_terms(parts)), z.b))
    small = z.normals.width <= MOST_WRITTEN and not z.normals.low_rank
    folds = [in_numbers("b", partial(_bias_in_numbers, z))] if small else []
    return DerivationStep(subject.bias_title, words.format(b=subject.model.symbols.bias), [formula], lines, "b", folds)


def _bias_in_numbers(z: LogOdds) -> Content:
    normals = z.normals
    subject = z.normals.subject
    content: Content = []
    for k in z.pair:
        words = _("Class {name}: work from the right. First Σ⁻¹ times μ, then μ times that, entry by entry.")
        column = times(square_term(normals.inverse(k)), normals.mean_term(k))
        content += explain(
            words.format(name=subject.model.classes[k]),
            equal(_length_symbols(z, k)[1:], column, as_term(z.solved(k))),
            equal(_length_symbols(z, k), dot_product(normals.mean(k), z.solved(k)), scalar(z.length(k))),
        )
    words = _("Equal priors give ln 1, which is 0. Unequal ones favour the class with the larger prior.")
    content += explain(words, equal(prior_odds(subject), z.prior_numbers, sum_terms([z.prior_part])))
    if not subject.notation.shared:
        words = _("A larger determinant means a wider and lower density, which counts against its class.")
        content += explain(words, equal(z.size_symbols, z.size_numbers, sum_terms([z.size_part])))
    return content


# At one point


def _densities_at_x(normals: Normals) -> Content:
    subject = normals.subject
    content = []
    x = normals.point(subject.x)
    for k in subject.shown:
        tag = subject.notation.tag(k)
        sigma = normals.sigma_symbol(k)
        d = total(x, -normals.mean(k))
        inverse = normals.inverse(k)
        solved = matrix_times(inverse if d.dtype == object else inverse.astype(float), d)
        q = scalar(product(d, solved))
        peak = normals.gaussian.densities[k].log_peak
        step = Symbol("d", tag)
        distance = Symbol("q", tag)
        height: list[Term] = [Symbol("c", sigma.below, mark=sigma.mark), "exp", "(", "−", "½", distance, ")"]
        words = _("Class {name}: find d = x − μ, then the squared Mahalanobis distance q, and then the density.")
        content += explain(
            words.format(name=subject.model.classes[k]),
            equal(step, [X, "−", subject.notation.mean(k)], as_term(d)),
            equal([normals.sigma_symbol(k, INVERSE), step], times(square_term(inverse), as_term(d)), as_term(solved)),
            equal(distance, [Symbol("d", tag, "T"), normals.sigma_symbol(k, INVERSE), step], dot_product(d, solved), q),
            equal(
                subject.notation.likelihood(k),
                height,
                [Exp(peak), "·", "exp", "(", scalar(-q / 2), ")"],
                Exp(peak - float(q) / 2),
            ),
        )
    return content


def _z_at_x(z: LogOdds) -> Content:
    normals = z.normals
    subject = z.normals.subject
    x = normals.point(subject.x)
    exact = is_exact(x)  # a probe with many digits is worked in decimals
    linear = product(z.w, x)
    values: Values = x
    if not exact:
        linear = z.digits.constant(linear)
        values = z.digits.values(x, np.asarray(z.w, float))
    products = dot_product(z.weights, values) if normals.width <= MOST_WRITTEN else []
    lines = [equal([W, "·", X], products, scalar(linear))]
    symbols: list[Term] = [W, "·", X, "+", B]
    parts = [(linear, []), *expansion.constant_parts(z.b if exact else z.digits.constant(float(z.b)))]
    if not z.one_sigma:
        solved = matrix_times(z.A if exact else np.asarray(z.A, float), x)
        row = dot_product(x, solved) if normals.width <= MOST_WRITTEN else []
        lines[:0] = [equal([A, X], as_term(solved)), equal([XT, A, X], row, scalar(product(x, solved)))]
        symbols = [XT, A, X, "+", *symbols]
        parts = [(product(x, solved), []), *parts]
    result = subject.parameters.log_odds_at(subject.x, z.pair)
    return [
        *explain(_("Put x into each term."), *lines),
        *explain(
            _("The sum is the same z, found without working out a density."),
            _with_value(equal(Z, symbols, sum_terms(parts)), result),
        ),
    ]
