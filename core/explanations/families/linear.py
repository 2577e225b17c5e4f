"""The derivation of the models that learn w and b directly."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Self

import numpy as np
from msgspec import Struct

from ...arrays import Floats
from ...content.elements import Equation, Matrix, Name, Symbol, Term
from ...fitting.model import Model
from ...fitting.spec import ModelSpec
from ...fitting.steps.pipeline import Pipeline
from ...language import _
from ...models.classifier import Classifier
from ...models.linear import CodedRegression, LeastSquares, Linear
from ...models.logistic import Logistic
from ..notation import GAP, B, W, X, Z, sigmoid_line
from ..steps import DerivationStep, Subject, derive, line

CENTRE = Symbol("m")


@derive.register(Logistic)
def _logistic(classifier: Logistic, subject: Subject) -> Iterator[DerivationStep]:
    (a, b), model, moments = subject.pair, subject.model, subject.moments
    two, form = len(model.classes) == 2, classifier.discriminant(a) - classifier.discriminant(b)
    words = _("The posterior has the same form as in LDA, but w and b are learnt directly, with no model of p(x | C).")
    formula = (
        r"P(C_1|x)=\sigma(w\cdot x+b)" if two else r"P(C_k|x)=\frac{e^{w_k\cdot x+b_k}}{\sum_j e^{w_j\cdot x+b_j}}"
    )
    coefficients = line(W, "=", subject.digits.vector(form.w), GAP, B, "=", subject.digits.constant(form.b))
    yield DerivationStep(_("The model"), words, [formula], [coefficients])

    loss, expected, weighted = _totals(subject, classifier)
    size = float(
        (
            ((classifier.weights[0] - classifier.weights[1] if two else classifier.weights) * moments.deviations) ** 2
        ).sum()
    )
    lines = [
        line(Symbol("λ"), "=", classifier.l2),
        line(Symbol("L"), "=", loss, "+", "½", Symbol("λ"), "·", size, "=", loss + classifier.l2 * size / 2),
    ]
    words = _(
        "The fit makes the loss L as small as it can be. The penalty is on each weight times its feature's standard "
        "deviation s."
    )
    yield DerivationStep(
        _("The loss"), words, [r"L=-\sum\ln P(C_{\mathrm{true}}|x)+\frac{\lambda}{2}\sum_j(s_jw_j)^2"], lines
    )

    observed, own = moments.counts[a] * (moments.means[a] - classifier.centre), form.w if two else classifier.weights[a]
    lines = [
        line(subject.notation.count(a), "=", int(moments.counts[a])),
        line(Name("Σ p"), "=", expected),
        line(Name("Σ t (x − m)"), "=", Matrix(observed)),
        line(Name("Σ p (x − m)"), "=", Matrix(weighted)),
        line(Name("λ s² w"), "=", Matrix(classifier.l2 * moments.deviations**2 * own)),
    ]
    words = _(
        "Let t be 1 for a row of class {name} and 0 for any other, p its probability of that class, and m the mean "
        "row. "
        "Where the loss is least, what the model expects matches what was seen."
    )
    formulas = [r"\sum p=n_1", r"\sum t\,(x-m)-\sum p\,(x-m)=\lambda s^2w"]
    yield DerivationStep(_("At the minimum"), words.format(name=model.classes[a]), formulas, lines)

    z = float(form.w @ subject.x + form.b)
    lines = [line(X, "=", Matrix(subject.x)), line(Z, "=", W, "·", X, "+", B, "=", z), sigmoid_line(z)]
    yield DerivationStep(_("Using it"), subject.about_x, [r"z=w\cdot x+b\qquad\sigma(z)=\frac{1}{1+e^{-z}}"], lines)


def _totals(subject: Subject, classifier: Logistic) -> tuple[float, float, Floats]:
    """Over the training rows: −Σ ln P(true class), and for the pair's first class Σ p and Σ p (x − centre)."""
    analysis, loss, expected, weighted, at = subject.analysis, 0.0, 0.0, np.zeros(len(classifier.centre)), 0
    predictions = analysis.predictions
    assert predictions
    for batch in analysis.document.dataset.batches():
        here, at = slice(at, at + len(batch)), at + len(batch)
        used = predictions.evaluated[here]
        logs = predictions.scores_of(here)[used]
        logs = logs - np.logaddexp.reduce(logs, axis=1, keepdims=True)
        p, rows = (
            np.exp(logs[:, subject.pair[0]]),
            subject.model.pipeline.encode(batch.values[used][:, analysis.inputs]),
        )
        loss -= float(logs[np.arange(len(logs)), predictions.truth[here][used]].sum())
        expected, weighted = expected + float(p.sum()), weighted + p @ (rows - classifier.centre)
    return loss, expected, weighted


@derive.register(LeastSquares)
@derive.register(CodedRegression)
def _regression(classifier: Linear, subject: Subject) -> Iterator[DerivationStep]:
    moments, notation, classes = subject.moments, subject.notation, len(subject.model.classes)
    digits = subject.digits
    if isinstance(classifier, CodedRegression):
        words = _("Each row's target t is the number of its class. This treats the classes as evenly spaced.")
        fits = [("", np.arange(1.0, classes + 1), classifier.weights[1], classifier.fitted_number.b)]
    else:
        words = _("Each class has its own fit, with target t = 1 for its rows and 0 for the rest.")
        fits = [
            (notation.tag(k), np.eye(classes)[k], classifier.weights[k], classifier.discriminant(k).b)
            for k in subject.shown
        ]
    means = [
        line(
            Symbol("t", tag),
            "=",
            float(targets @ moments.counts),
            "/",
            int(moments.counts.sum()),
            "=",
            float(targets @ moments.counts / moments.counts.sum()),
        )
        for tag, targets, _w, _b in fits
    ]
    words += " " + _("The mean targets are:")
    yield DerivationStep(_("The squared error"), words, [r"E=\sum(w\cdot x+b-t)^2"], means)

    scatter = moments.scatters.sum(0) + moments.between
    lines: list[Equation] = [line(CENTRE, "=", Matrix(classifier.centre)), line(Symbol("S"), "=", Matrix(scatter))]
    for tag, targets, w, _b in fits:
        products = targets @ (moments.counts[:, None] * (moments.means - classifier.centre))
        lines += [
            line(Symbol("w", tag, mark="arrow"), "=", digits.vector(w)),
            line(Symbol("S"), Symbol("w", tag), "=", Matrix(products)),
        ]
    words = _("The error is least where its gradient is zero. That is a linear system in w, about the mean row m.")
    yield DerivationStep(_("The normal equations"), words, [r"S=\sum(x-m)(x-m)^{T}", r"S\,w=\sum t\,(x-m)"], lines)

    lines = []
    for tag, _targets, _w, b in fits:
        symbols: list[Term] = [Symbol("t", tag), "−", Symbol("w", tag), "·", CENTRE]
        lines.append(line(Symbol("b", tag, mark="boundary"), "=", *symbols, "=", digits.constant(b)))
    yield DerivationStep(
        _("The bias b"), _("The fit passes through the mean target at the mean row."), [r"b=\bar{t}-w\cdot m"], lines
    )

    lines = [line(X, "=", Matrix(subject.x))]
    for tag, _targets, w, b in fits:
        lines.append(
            line(
                Symbol("s", tag, mark="map"),
                "=",
                Symbol("w", tag),
                "·",
                X,
                "+",
                Symbol("b", tag),
                "=",
                float(w @ subject.x + b),
            )
        )
    rule = (
        _("The score is rounded to a class number.") if classifier.output == "number" else _("The largest score wins.")
    )
    words = " ".join([rule, _("A score is not a probability: it can be below 0 or above 1."), subject.about_x])
    yield DerivationStep(_("Using it"), words, [r"s=w\cdot x+b"], lines)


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
