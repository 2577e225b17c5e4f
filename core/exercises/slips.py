"""The usual slips, each with the answer that it leads to."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ..analysis.analysis import Analysis, analyse
from ..analysis.document import Question
from ..arrays import Floats
from ..fitting.fit import fits_in_a_frame
from ..fitting.model import Model
from ..fitting.problems.bayes_error import has_losses
from ..fitting.problems.overlap import normal_cdf
from ..language import _
from ..models.gaussian_settings import DDOF
from ..models.quadratic import Quadratic
from ..notices import Refusal
from .answers import loss_table, normals, pair_of, point, position, posteriors, right_answer
from .boundaries import boundary, coefficients
from .error_rates import standard_scores, two_with_one_sigma

Slips = Iterator[tuple[str, Floats | float]]


def slips(question: Question, analysis: Analysis) -> list[tuple[str, Floats]]:
    """The likeliest first. A slip that happens to give the right answer is left out."""
    model = analysis.deciding()
    right = right_answer(question, model)
    with np.errstate(all="ignore"):
        candidates = [*_other_estimator(question, analysis), *_BY_KIND[question.kind](question, model, right)]
    kept = []
    for words, answer in candidates:
        value = np.asarray(answer, float)
        is_possible = value.shape == right.shape and np.isfinite(value).all()
        if is_possible and not np.allclose(value, right, rtol=1e-9, atol=0):
            kept.append((words, value))
    return kept


def _other_estimator(question: Question, analysis: Analysis) -> Slips:
    document = analysis.document
    if "estimator" not in document.fit_options or question.kind in ("mean", "decision"):
        return
    if document.spec.estimator not in DDOF:  # these slips are about dividing by n or by n − 1
        return
    if not fits_in_a_frame(document.dataset, document.spec):  # marking must be instant
        return
    unbiased = document.spec.estimator == "unbiased"
    other = analyse(replace(document, spec=document.spec.changed(estimator="ml" if unbiased else "unbiased"))).model
    if unbiased:
        words = _(
            "You divided by the number of points. The unbiased estimate divides by n − 1, or by N − K for a shared Σ."
        )
    else:
        words = _("You divided by n − 1 (N − K for a shared Σ). Maximum likelihood divides by the number of points.")
    try:
        if other:
            yield words, right_answer(question, other)
    except Refusal:
        return  # the other estimate has no such answer


def _mean(question: Question, model: Model, mean: Floats) -> Slips:
    n = model.counts[position(question.of, model)]
    if n:
        yield _("You divided by n − 1. A mean divides by n."), mean * n / np.float64(n - 1)
        yield _("That is the sum of the points. Divide it by their number."), mean * n
        yield _("You divided by the points of all classes, not this one's."), mean * n / sum(model.counts)
    for normal in normals(model):
        yield _("That is another class's mean."), normal.mean


def _covariance(question: Question, model: Model, sigma: Floats) -> Slips:
    is_shared = not question.of
    n = sum(model.counts) if is_shared else model.counts[position(question.of, model)]
    estimated_means = len(model.classes) if is_shared else 1
    ddof = estimated_means if model.spec.estimator == "unbiased" else 0
    scatter = sigma * (n - ddof)
    if n and is_shared:
        words = _("You divided by N − 1. Maximum likelihood divides by N, and the unbiased estimate by N − K.")
        yield words, scatter / (n - 1)
    if n:
        yield _("That is the scatter matrix. It has yet to be divided."), scatter
    if model.moments and is_shared:
        scatters = model.moments.with_scatters().scatters
        counts = np.array(model.counts)
        if scatters.shape == (len(counts), *sigma.shape):
            average = (scatters / counts[:, None, None]).mean(axis=0)
            yield _("That is the plain average of the classes' Σ. Weight each by its share of the points."), average
    yield _("The entries off the diagonal have the opposite sign."), 2 * np.diag(sigma.diagonal()) - sigma
    roots = sigma + np.diag(np.sqrt(sigma.diagonal()) - sigma.diagonal())
    yield _("Those are standard deviations. The diagonal of Σ holds variances."), roots
    yield _("That is the inverse of Σ."), np.linalg.pinv(sigma)
    for normal in normals(model):
        yield _("That is another class's covariance."), normal.covariance.matrix


def _opposite_sign(question: Question) -> str:
    wording = _("That has the opposite sign. Here z is the log odds of class {first} against class {second}.")
    return wording.format(first=question.of, second=question.against)


def _w(question: Question, model: Model, w: Floats) -> Slips:
    yield _opposite_sign(question), -w
    try:
        first, second = [normals(model)[k] for k in pair_of(question, model)]
    except Refusal:
        return  # the other slips are those of Gaussians
    if first.covariance.equals(second.covariance):
        gap = first.mean - second.mean
        yield _("That multiplies by Σ. The formula has its inverse."), first.covariance.matrix @ gap
        yield _("That is the difference of the means. Multiply it by the inverse of Σ."), gap
        undivided = w * math.exp(min(first.covariance.log_determinant, 700))
        yield _("The inverse of Σ has not been divided by the determinant."), undivided


def _b(question: Question, model: Model, b: Floats) -> Slips:
    wrong_terms = list(_wrong_constants(question, model, float(b)))
    yield from wrong_terms[:1]
    yield _opposite_sign(question), -b
    yield from wrong_terms[1:]


def _wrong_constants(question: Question, model: Model, b: float) -> Iterator[tuple[str, float]]:
    """What b becomes if one of its terms is wrong. The commonest comes first."""
    if model.bayes is None:
        return
    prior_odds = float(np.subtract(*model.bayes.log_priors[list(pair_of(question, model))]))
    yield _("That leaves out the prior. Add the logarithm of the ratio of the priors."), b - prior_odds
    yield _("The ratio of the priors is upside down."), b - 2 * prior_odds
    yield _("That takes the logarithm to base 10. Use ln."), b - prior_odds + prior_odds / math.log(10)
    try:
        first, second = [normals(model)[k] for k in pair_of(question, model)]
    except Refusal:
        return
    determinants = -0.5 * (first.covariance.log_determinant - second.covariance.log_determinant)
    yield _("That leaves out the determinants, which differ between the classes."), b - determinants
    quadratic = b - prior_odds - determinants
    yield _("That leaves out the factor ½ of the terms in μ."), b + quadratic
    yield _("The terms in μ have the opposite sign."), b - 2 * quadratic


def _boundary(question: Question, model: Model, _coefficients: Floats) -> Slips:
    for words, function in _wrong_boundaries(question, model):
        yield words, coefficients(function)


def _wrong_boundaries(question: Question, model: Model) -> Iterator[tuple[str, Quadratic]]:
    pair = pair_of(question, model)
    right = boundary(model, *pair)
    threshold = model.decision.threshold(*pair)
    if has_losses(model):
        yield _("That leaves out the losses, which move the boundary away from z = 0."), right.plus(threshold)
        yield _("The ratio of the losses is upside down."), right.plus(2 * threshold)
    else:
        yield _("That is the boundary of least error, but this problem has another rule."), right.plus(threshold)
    for words, b in _wrong_constants(question, model, right.b + threshold):
        yield words, replace(right, b=b - threshold)
    yield _("The constant has the wrong sign. A term changes sign when it crosses the =."), replace(right, b=-right.b)
    if right.A is None:
        yield from _wrong_directions(question, model, right)
    elif len(right.w) == 1:
        for root in np.roots(coefficients(right)).real:
            yield _("That is one threshold. The variances differ, so there is a second."), Quadratic(np.ones(1), -root)


def _wrong_directions(question: Question, model: Model, right: Quadratic) -> Iterator[tuple[str, Quadratic]]:
    if len(right.w) == 2:
        yield _("The slope has the wrong sign."), Quadratic(right.w * [-1, 1], right.b)
        yield _("The slope has the wrong sign."), Quadratic(right.w * [1, -1], right.b)
        yield _("The two features have changed places."), Quadratic(right.w[::-1], right.b)
    try:
        first, second = [normals(model)[k] for k in pair_of(question, model)]
    except Refusal:
        return
    # With one Σ, the boundary is w·(x − midpoint) + shift = 0, where the shift is from the priors and the losses.
    midpoint = (first.mean + second.mean) / 2
    shift = right.b + right.w @ midpoint
    gap = first.mean - second.mean
    sigma = first.covariance.matrix
    directions = {
        _("That leaves out Σ. Multiply the difference of the means by its inverse."): gap,
        _("That multiplies by Σ. The formula has its inverse."): sigma @ gap,
    }
    if len(gap) == 1:
        directions[_("That divides by the standard deviation. The formula has the variance.")] = gap / np.sqrt(sigma[0])
    for words, w in directions.items():
        yield words, Quadratic(w, float(shift - w @ midpoint))
    yield (
        _("That is only halfway between the means. It leaves out Σ and the priors."),
        Quadratic(gap, -float(gap @ midpoint)),
    )


def _error(question: Question, model: Model, error: Floats) -> Slips:
    yield _("That is how often the decision is right. The error is the rest."), 1 - error
    yield _("Give a share from 0 to 1, or add the % sign."), 100 * error
    gaussian = two_with_one_sigma(model)
    if gaussian is None:
        return
    priors = gaussian.priors
    prior_odds = math.log(priors[0] / priors[1])

    def missed(delta: float) -> Floats:
        return np.array([normal_cdf(u) for u in standard_scores(delta, prior_odds)])

    delta = gaussian.separation
    distance = float(np.linalg.norm(gaussian.means[0] - gaussian.means[1]))
    yield _("That leaves out the priors. Φ(−Δ/2) is the error only if they are equal."), normal_cdf(-delta / 2)
    yield _("That adds the classes' errors as they are. Weight each by its prior."), missed(delta).sum()
    yield _("That is the plain average of the classes' errors. Weight each by its prior."), missed(delta).mean()
    yield _("Each class's error is weighted by the other's prior."), priors[::-1] @ missed(delta)
    for share in (*missed(delta), *(priors * missed(delta))):
        yield _("That counts the mistakes on one class only."), share
    yield _("That uses Δ² for Δ. Take the square root of the squared Mahalanobis distance."), priors @ missed(delta**2)
    yield (
        _("That uses the whole distance between the means. The boundary is about halfway."),
        priors @ missed(2 * delta),
    )
    yield _("That uses the plain distance. Measure it in standard deviations."), priors @ missed(distance)
    if len(model.inputs) == 1:
        yield _("That divides by the variance. Divide by its square root."), priors @ missed(delta**2 / distance)


def _log_likelihoods(question: Question, model: Model) -> Floats:
    """(K,): ln p(x | C)"""
    assert model.bayes
    return model.bayes.log_densities(model.pipeline.encode(point(question, model)))[0]


def _softmax(logs: Floats) -> Floats:
    return np.exp(logs - np.logaddexp.reduce(logs))


def _wrong_posteriors(question: Question, model: Model) -> Iterator[tuple[str, Floats]]:
    """What is often taken for the posteriors, for all classes at once."""
    if model.bayes is None:
        return
    logs = _log_likelihoods(question, model)
    log_priors = model.bayes.log_priors
    yield _("That leaves out the prior. Multiply each likelihood by its class's prior."), _softmax(logs)
    yield _("That is prior × likelihood as it stands. Divide by its sum over the classes."), np.exp(logs + log_priors)
    yield _("That uses the likelihood in place of the posterior."), np.exp(logs)
    yield _("That uses the prior in place of the posterior."), model.bayes.priors
    try:
        determinants = np.array([normal.covariance.log_determinant for normal in normals(model)])
    except Refusal:
        return
    words = _("That leaves out the determinants, which differ between the classes.")
    yield words, _softmax(logs + log_priors + determinants / 2)


def _posterior(question: Question, model: Model, posterior: Floats) -> Slips:
    k = position(question.of, model)
    for words, wrong in _wrong_posteriors(question, model):
        yield words, wrong[k]
    if len(model.classes) == 2:
        yield _("That is the other class's posterior, which z with the opposite sign gives."), 1 - posterior


def _wrong_risks(question: Question, model: Model) -> Iterator[tuple[str, Floats]]:
    loss = loss_table(model)
    words = _("That reads the loss table the wrong way round. A row is the true class, and a column the decision.")
    yield words, loss @ posteriors(question, model)
    for words, wrong in _wrong_posteriors(question, model):
        yield words, wrong @ loss


def _risk(question: Question, model: Model, _risk: Floats) -> Slips:
    k = position(question.of, model)
    for words, risks in _wrong_risks(question, model):
        yield words, risks[k]
    for risk in posteriors(question, model) @ loss_table(model):
        yield _("That is the risk of another decision."), risk


def _decision(question: Question, model: Model, _decision: Floats) -> Slips:
    """With so few choices, a wrong one does not show its cause; only what is true of it is said."""
    if not model.probabilistic:
        return
    likeliest = float(posteriors(question, model).argmax())
    yield _("That is the most probable class, but the decision is the one of least risk."), likeliest
    if model.bayes:
        words = _("That class has the greatest likelihood. Did you leave out the prior?")
        yield words, float(_log_likelihoods(question, model).argmax())


_BY_KIND = {
    "mean": _mean,
    "covariance": _covariance,
    "w": _w,
    "b": _b,
    "boundary": _boundary,
    "posterior": _posterior,
    "risk": _risk,
    "decision": _decision,
    "error": _error,
}
