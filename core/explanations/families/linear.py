"""What the models that learn w and b directly say: logistic regression, and the two kinds of least squares."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
from msgspec import Struct

from ...arrays import Floats
from ...content.elements import GAP, Content, Symbol, Term
from ...fitting.model import Model
from ...fitting.noise import Noise
from ...fitting.spec import ModelSpec
from ...fitting.steps.pipeline import Pipeline
from ...language import _, join_sentences
from ...models.classifier import Classifier
from ...models.densities.density import Density
from ...models.linear import CodedRegression, LeastSquares, Linear
from ...models.logistic import Logistic
from ...models.quadratic import Quadratic
from ..arithmetic import as_term
from ..digits import Digits
from ..family import Family
from ..notation import B, W, X, Z, sigmoid_line, signed_sum
from ..steps import DerivationStep, Subject, line

CENTRE = Symbol("m")
PENALTY = Symbol("λ")


# What a model file holds of the models that learn w and b directly.


class SavedLinearFit(Struct):
    centre: Floats
    weights: Floats
    biases: Floats

    @classmethod
    def of(cls, model: Model) -> Self:
        linear = model.classifier
        assert isinstance(linear, Linear)
        return cls(linear.centre, linear.weights, linear.biases)

    def restored(self, spec: ModelSpec, pipeline: Pipeline) -> tuple[Classifier, Pipeline]:
        assert issubclass(spec.classifier, Linear)
        return spec.classifier(self.centre, self.weights, self.biases), pipeline


class SavedLogisticFit(Struct):
    centre: Floats
    weights: Floats
    biases: Floats
    l2: float

    @classmethod
    def of(cls, model: Model) -> Self:
        logistic = model.classifier
        assert isinstance(logistic, Logistic)
        return cls(logistic.centre, logistic.weights, logistic.biases, logistic.l2)

    def restored(self, spec: ModelSpec, pipeline: Pipeline) -> tuple[Classifier, Pipeline]:
        return Logistic(self.centre, self.weights, self.biases, self.l2), pipeline


# Logistic regression


class LogisticFamily(Family[Logistic, Density]):
    struct = SavedLogisticFit

    def derivation(self, subject: Subject) -> Iterator[DerivationStep]:
        first, second = subject.pair
        z = self.classifier.discriminant(first) - self.classifier.discriminant(second)
        totals = _training_totals(subject, self.classifier)
        yield self._model_step(subject, z)
        yield self._loss_step(subject, totals)
        yield self._minimum_step(subject, totals, z)
        yield self._use_step(subject, z)

    def _model_step(self, subject: Subject, z: Quadratic) -> DerivationStep:
        words = _(
            "The posterior has the same form as in LDA, but w and {b} are learnt directly, with no model of p(x | {C})."
        ).format(b=self.model.symbols.bias, C=self.model.symbols.letter)
        formula = r"P(C_#1|x)=\sigma(w\cdot x+b)"
        if len(self.model.classes) > 2:
            formula = r"P(C_k|x)=\frac{e^{w_k\cdot x+b_k}}{\sum_j e^{w_j\cdot x+b_j}}"
        digits = subject.digits.for_function(z)
        coefficients = line(W, "=", digits.vector(z.w), GAP, B, "=", digits.constant(z.b))
        return DerivationStep(_("The model"), words, [formula], [coefficients])

    def _loss_step(self, subject: Subject, totals: _Totals) -> DerivationStep:
        l2 = self.classifier.l2
        weights = self.classifier.weights
        if len(weights) == 2:
            weights = weights[0] - weights[1]
        size = float(((weights * subject.moments.deviations) ** 2).sum())
        lines = [
            line(PENALTY, "=", l2),
            line(Symbol("L"), "=", totals.loss, "+", "½", PENALTY, "·", size, "=", totals.loss + l2 * size / 2),
        ]
        words = _(
            "The fit makes the loss L as small as it can be. The penalty is on each weight times its feature's "
            "standard deviation s."
        )
        formula = r"L=-\sum\ln P(C_{\mathrm{true}}|x)+\frac{\lambda}{2}\sum_j(s_jw_j)^2"
        return DerivationStep(_("The loss"), words, [formula], lines)

    def _minimum_step(self, subject: Subject, totals: _Totals, z: Quadratic) -> DerivationStep:
        k = subject.pair[0]
        moments = subject.moments
        observed = moments.counts[k] * (moments.means[k] - self.classifier.centre)
        w = z.w if len(self.model.classes) == 2 else self.classifier.weights[k]
        centred: list[Term] = ["(", X, "−", CENTRE, ")"]
        lines = [
            line(subject.notation.count(k), "=", int(moments.counts[k])),
            line("∑", Symbol("p"), "=", totals.expected_count),
            line("∑", Symbol("t"), *centred, "=", as_term(observed)),
            line("∑", Symbol("p"), *centred, "=", as_term(totals.expected_sum)),
            line(PENALTY, Symbol("s", above="2"), W, "=", as_term(self.classifier.l2 * moments.deviations**2 * w)),
        ]
        words = _(
            "Let t be 1 for a row of class {name} and 0 for any other, p its probability of that class, and m the mean "
            "row. Where the loss is least, what the model expects matches what was seen."
        )
        formulas = [r"\sum p=n_#1", r"\sum t\,(x-m)-\sum p\,(x-m)=\lambda s^2w"]
        return DerivationStep(_("At the minimum"), words.format(name=self.model.classes[k]), formulas, lines)

    def _use_step(self, subject: Subject, z: Quadratic) -> DerivationStep:
        value = float(z.w @ subject.x + z.b)
        lines = [line(X, "=", as_term(subject.x)), line(Z, "=", W, "·", X, "+", B, "=", value), sigmoid_line(value)]
        formula = r"z=w\cdot x+b\qquad\sigma(z)=\frac{1}{1+e^{-z}}"
        return DerivationStep(_("Using it"), subject.about_x, [formula], lines, "posterior")


@dataclass
class _Totals:
    """Sums over the training rows, with p the probability of the pair's first class."""

    loss: float  # −Σ ln P(true class)
    expected_count: float  # Σ p
    expected_sum: Floats  # Σ p (x − centre)


def _training_totals(subject: Subject, classifier: Logistic) -> _Totals:
    analysis = subject.analysis
    predictions = analysis.predictions
    assert predictions
    totals = _Totals(0.0, 0.0, np.zeros(len(classifier.centre)))
    start = 0
    for batch in analysis.document.dataset.batches():
        here = slice(start, start + len(batch))
        start += len(batch)
        used = predictions.evaluated[here]
        scores = predictions.scores_of(here)[used]
        logs = scores - np.logaddexp.reduce(scores, axis=1, keepdims=True)
        p = np.exp(logs[:, subject.pair[0]])
        rows = subject.model.pipeline.encode(batch.values[used][:, analysis.inputs])
        totals.loss -= float(logs[np.arange(len(logs)), predictions.truth[here][used]].sum())
        totals.expected_count += float(p.sum())
        totals.expected_sum += p @ (rows - classifier.centre)
    return totals


# Least squares


@dataclass(frozen=True, eq=False)
class _Regression:
    tag: str  # the subscript of its symbols
    targets: Floats  # (K,): t for a row of each class
    w: Floats
    b: float

    def digits(self, subject: Subject) -> Digits:
        return subject.digits.for_function(Quadratic(self.w, self.b))


class LeastSquaresFamily(Family[LeastSquares, Density]):
    struct = SavedLinearFit

    def derivation(self, subject: Subject) -> Iterator[DerivationStep]:
        targets = np.eye(len(self.model.classes))
        regressions = []
        for k in subject.shown:
            score = self.classifier.discriminant(k)
            regressions.append(_Regression(subject.notation.tag(k), targets[k], score.w, score.b))
        about_targets = _("Each class has its own fit, with target t = 1 for its rows and 0 for the rest.")
        return _regression_steps(subject, self.classifier, regressions, about_targets, _("The largest score wins."))


class CodedRegressionFamily(Family[CodedRegression, Density]):
    struct = SavedLinearFit

    def derivation(self, subject: Subject) -> Iterator[DerivationStep]:
        targets = np.arange(1.0, len(self.model.classes) + 1)
        regression = _Regression("", targets, self.classifier.weights[1], self.classifier.fitted_number.b)
        about_targets = _("Each row's target t is the number of its class. This treats the classes as evenly spaced.")
        rule = _("The score is rounded to a class number.")
        return _regression_steps(subject, self.classifier, [regression], about_targets, rule)

    def answer_table(self, row: Floats, scores: Floats) -> Content:
        pipeline = self.model.pipeline
        x = pipeline.drop.invert(pipeline.encode(row[None]))[0]
        function = fitted_number(self.model)
        noise = Noise.of(self.model)
        digits = self.parameters.digits.for_function(function)
        terms = signed_sum(
            [(digits.constant(noise.score(float(function.w @ x))), []), (digits.constant(function.b), [])]
        )
        total = noise.score(float(self.classifier.outputs(scores[None])[0, 0]))
        return self.model.symbols.written([line(Symbol("ŷ"), "=", W, "·", X, "+", B, "=", *terms, "=", total)])


def fitted_number(model: Model) -> Quadratic:
    """Coded regression's ŷ, with a weight for every feature."""
    assert isinstance(model.classifier, CodedRegression)
    function = model.classifier.fitted_number.padded(model.pipeline.drop.kept, len(model.features))
    return Noise.of(model).form(function) or function


def _regression_steps(
    subject: Subject, classifier: Linear, regressions: list[_Regression], about_targets: str, rule: str
) -> Iterator[DerivationStep]:
    moments = subject.moments
    rows = int(moments.counts.sum())
    lines = []
    for fit in regressions:
        total = float(fit.targets @ moments.counts)
        lines.append(line(Symbol("t", fit.tag), "=", total, "/", rows, "=", total / rows))
    words = join_sentences(about_targets, _("The mean targets are:"))
    yield DerivationStep(_("The squared error"), words, [r"E=\sum(w\cdot x+b-t)^2"], lines)

    scatter = moments.scatters.sum(0) + moments.between
    lines = [line(CENTRE, "=", as_term(classifier.centre)), line(Symbol("S"), "=", as_term(scatter))]
    for fit in regressions:
        products = fit.targets @ (moments.counts[:, None] * (moments.means - classifier.centre))
        lines.append(line(Symbol("w", fit.tag, mark="arrow"), "=", fit.digits(subject).vector(fit.w)))
        lines.append(line(Symbol("S"), Symbol("w", fit.tag), "=", as_term(products)))
    words = _("The error is least where its gradient is zero. That is a linear system in w, about the mean row m.")
    yield DerivationStep(_("The normal equations"), words, [r"S=\sum(x-m)(x-m)^{T}", r"S\,w=\sum t\,(x-m)"], lines)

    lines = []
    for fit in regressions:
        symbols: list[Term] = [Symbol("t", fit.tag), "−", Symbol("w", fit.tag), "·", CENTRE]
        lines.append(
            line(Symbol("b", fit.tag, mark="boundary"), "=", *symbols, "=", fit.digits(subject).constant(fit.b))
        )
    words = _("The fit passes through the mean target at the mean row.")
    yield DerivationStep(subject.bias_title, words, [r"b=\bar{t}-w\cdot m"], lines)

    lines = [line(X, "=", as_term(subject.x))]
    for fit in regressions:
        symbols = [Symbol("w", fit.tag), "·", X, "+", Symbol("b", fit.tag)]
        lines.append(line(Symbol("s", fit.tag, mark="map"), "=", *symbols, "=", float(fit.w @ subject.x + fit.b)))
    words = join_sentences(rule, _("A score is not a probability: it can be below 0 or above 1."), subject.about_x)
    yield DerivationStep(_("Using it"), words, [r"s=w\cdot x+b"], lines, "posterior")
