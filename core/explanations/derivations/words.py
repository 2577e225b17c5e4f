"""The steps that words and columns of counts add to the derivation of naive Bayes."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from ...arrays import Floats
from ...content.elements import Fold, Name, Ratio, Symbol, Term
from ...data.columns import Column
from ...fitting.factors import Factor
from ...fitting.model import Model
from ...language import _
from ...models.densities.categorical import Multinomial
from ...models.densities.words import BagOfWords, WordPresence
from ..densities.words import strongest_words
from . import proofs
from .naive_bayes import MOST_COLUMNS, Weights, factor_steps, factor_weights, typical_values, why_counting
from .steps import DerivationStep, Subject, line

OCCURRENCE = r"\theta_{kv}=\frac{n_{kv}+\alpha}{n_k+\alpha V}"
PRESENCE = r"\theta_{kv}=\frac{n_{kv}+\alpha}{n_k+2\alpha}"


def _example_words(bags: Sequence[BagOfWords], pair: tuple[int, int], rare: bool) -> list[int]:
    """The two that speak most for each class of the pair."""
    classes = [min(k, len(bags) - 1) for k in pair]
    return list(dict.fromkeys(v for k in classes for v in strongest_words(bags, k, 2, rare)[0].tolist()))


def with_made_up_messages(model: Model, pair: tuple[int, int]) -> Model:
    """The model with one message in each column of words, in place of the training messages."""
    columns = []
    for name, bags in model.bags.items():
        message = " ".join(bags[0].vocabulary[v] for v in _example_words(bags, pair, rare=False))
        columns.append(Column(name, (message,), sentences=True))
    return model.for_texts(columns)


@factor_steps.register(BagOfWords)
def _word_steps(density: BagOfWords, factor: Factor[BagOfWords], subject: Subject) -> Iterator[DerivationStep]:
    bags, size, presence = factor.densities, len(density.vocabulary), isinstance(density, WordPresence)
    pair = [min(k, len(bags) - 1) for k in subject.pair]
    examples = _example_words(bags, subject.pair, subject.with_rows)

    lines = [line(Symbol("V"), "=", size)]
    for k in subject.shown:
        counted = bags[k].texts if presence else float(bags[k].counts.sum())
        lines.append(line(Symbol("n", subject.notation.tag(k)), "=", round(counted)))
        for v in examples:
            ratio = Ratio(float(bags[k].counts[v] + density.alpha), counted + density.alpha * (2 if presence else size))
            event = Name(f"P({density.vocabulary[v]} | {subject.notation.tag(k)})")
            lines.append(line(event, "=", ratio, "=", float(bags[k].probabilities[v])))
    if presence:
        words = _("For each of the V words, count how many of a class's n messages have it. A few words are shown.")
    else:
        words = _("For each of the V words, count how many of a class's n words are that word. A few words are shown.")
    yield DerivationStep(
        _("Counting words"), words, [PRESENCE if presence else OCCURRENCE], lines, "counting", [why_counting(subject)]
    )

    first, second = (bags[k] for k in pair)
    if len(bags) > 1 and (ours := first.quadratic()) and (theirs := second.quadratic()):
        lines = []
        for v in examples:
            p, q = float(first.probabilities[v]), float(second.probabilities[v])
            terms: list[Term] = ["ln", "(", p, "/", q, ")"]
            if presence:
                terms += ["−", "ln", "(", 1 - p, "/", 1 - q, ")"]
            lines.append(line(Symbol("w", density.vocabulary[v]), "=", *terms, "=", float(ours.w[v] - theirs.w[v])))
        formula = r"w_v=\ln\frac{\theta_{1v}}{\theta_{2v}}" + (
            r"-\ln\frac{1-\theta_{1v}}{1-\theta_{2v}}" if presence else ""
        )
        words = _("A word's weight is what it adds to z. One above 0 speaks for C₁.")
        fold = Fold(
            _("Multiply out z, term by term"), proofs.bernoulli_weight if presence else proofs.count_weight, "w"
        )
        yield DerivationStep(_("Each word's weight"), words, [formula], lines, "w", [fold])


@typical_values.register(BagOfWords)
def _first_text(density: BagOfWords, factor: Factor[BagOfWords], between_means: Floats) -> Floats:
    return np.array([0.0 if density.table.shape[0] else np.nan])


@factor_steps.register(Multinomial)
def _count_steps(density: Multinomial, factor: Factor[Multinomial], subject: Subject) -> Iterator[DerivationStep]:
    alpha, lines = subject.model.spec.alpha, []
    for k in subject.shown:
        own = factor.densities[k]
        for j, name in enumerate(factor.names[:MOST_COLUMNS]):
            ratio = Ratio(float(own.counts[j] + alpha), float(own.counts.sum() + alpha * len(own.counts)))
            lines.append(
                line(Name(f"P({name} | {subject.notation.tag(k)})"), "=", ratio, "=", float(own.probabilities[j]))
            )
    words = _("Add up each of the V columns over a class's rows, and divide by the total n of all its counts.")
    yield DerivationStep(_("Adding up counts"), words, [OCCURRENCE], lines, "counting", [why_counting(subject)])


@factor_weights.register(Multinomial)
def _count_weights(density: Multinomial, factor: Factor[Multinomial], subject: Subject) -> Weights:
    first, second = (factor.densities[k].probabilities[:MOST_COLUMNS].tolist() for k in subject.pair)
    terms: list[list[Term]] = [["ln", "(", p, "/", q, ")"] for p, q in zip(first, second, strict=True)]
    return Weights([r"w_v=\ln\frac{\theta_{1v}}{\theta_{2v}}"], terms, [proofs.count_weight])


@typical_values.register(Multinomial)
def _whole_counts(density: Multinomial, factor: Factor[Multinomial], between_means: Floats) -> Floats:
    return np.rint(between_means)
