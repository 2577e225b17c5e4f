"""The words that speak most for each class, and each word's part in a message."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from ....arrays import Floats, Integers
from ....content.elements import Cell, Content, Exp, Fold, Grid, Heading, Name, Paragraph, Ratio, Symbol, Term
from ....content.numbers import number
from ....data.columns import Column
from ....data.words import has_single_letters, places_in, words_of
from ....fitting.factors import Factor
from ....fitting.model import Model
from ....language import _
from ....models.densities.categorical import Multinomial
from ....models.densities.density import Density
from ....models.densities.words import BagOfWords, WordOccurrences, WordPresence
from ... import proofs
from ...family import (
    Code,
    FeatureLikelihood,
    Tables,
    likelihood_note,
    likelihood_terms,
    linear_form_note,
    parameter_tables,
)
from ...steps import DerivationStep, Subject, line
from ..gaussian.saved import density_code, density_entries
from .derivation import MOST_COLUMNS, Weights, factor_steps, factor_weights, typical_values, why_counting

MOST_WORDS = 10
MOST_IGNORED = 12


def strongest_words(bags: Sequence[BagOfWords], k: int, count: int, rare: bool = False) -> tuple[Integers, Floats]:
    """The words that are likeliest in class k against the average of the others, and how many times as likely.

    Rare words could point to a message, so they count only if `rare` is true.
    """
    others = np.mean([bag.probabilities for at, bag in enumerate(bags) if at != k] or [bags[k].probabilities], axis=0)
    with np.errstate(divide="ignore", invalid="ignore"):
        ratios = bags[k].probabilities / others
    order = np.lexsort((-bags[k].counts, -ratios))
    if not rare:
        order = order[~bags[k].rare[order]]
    best = order[:count]
    return best, ratios[best]


@parameter_tables.register(BagOfWords)
def _tables(density: BagOfWords, factor: Factor[BagOfWords], model: Model, shown: Sequence[str]) -> Tables:
    total = np.sum([bag.counts for bag in factor.densities], axis=0)

    def of_class(k: int) -> Content:
        counts, (best, ratios) = factor.densities[k].counts, strongest_words(factor.densities, k, MOST_WORDS)
        rows: list[list[Cell]] = [
            [density.vocabulary[v], round(counts[v]), round(total[v] - counts[v]), ratio]
            for v, ratio in zip(best.tolist(), ratios.tolist(), strict=True)
        ]
        return [Grid([_("Word"), _("Here"), _("Elsewhere"), _("Times as likely")], rows)] if rows else []

    wording = _("The words of {column} that speak most for each class, out of {count}, with their counts.")
    caption = wording.format(column=factor.names[0], count=number(len(total)))
    if density.rare.any():
        wording = _("The {count} words that are in fewer than three messages count too, but are never listed.")
        caption += " " + wording.format(count=number(int(density.rare.sum())))
    return Tables([Paragraph(caption)], of_class)


@linear_form_note.register(WordOccurrences)
def _occurrences_note(density: WordOccurrences, linear: bool) -> str:
    return _("A word enters as the number of times that the message has it.") if linear else ""


@linear_form_note.register(WordPresence)
def _presence_note(density: WordPresence, linear: bool) -> str:
    return _("A word enters as 1 if the message has it, and otherwise as 0.") if linear else ""


def _likelihood(position: int, label: str, logs: Floats) -> FeatureLikelihood:
    def term(k: int) -> Term:
        return Exp(float(logs[k]))

    return FeatureLikelihood(position, "", logs, term, label)


def _places(density: BagOfWords, factor: Factor[BagOfWords], x: Floats) -> dict[str, int]:
    """The message's words in their order, each with its place in the vocabulary, or −1."""
    words = words_of((factor.columns[0].levels or ())[int(x[0])])
    return dict(zip(words, places_in(density.vocabulary, words, density.salt).tolist(), strict=True))


@likelihood_terms.register(BagOfWords)
def _terms(density: BagOfWords, factor: Factor[BagOfWords], x: Floats) -> list[FeatureLikelihood]:
    if math.isnan(x[0]):
        return []
    message, position = density.evidence(density.table[[int(x[0])]]), factor.positions[0]
    probabilities = np.array([bag.probabilities for bag in factor.densities])
    with np.errstate(divide="ignore"):
        logs = np.log(probabilities[:, message.indices]) * message.data
    found = {place: at for at, place in enumerate(message.indices.tolist())}
    terms = []
    for word, place in _places(density, factor, x).items():
        if place in found:
            times = int(message.data[found[place]])
            terms.append(_likelihood(position, word if times == 1 else f"{word} ×{times}", logs[:, found[place]]))
    if isinstance(density, WordPresence):
        with np.errstate(divide="ignore"):
            absent = np.log1p(-np.delete(probabilities, message.indices, axis=1)).sum(axis=1)
        terms.append(_likelihood(position, _("(the absent words)"), absent))
    return terms


@likelihood_note.register(BagOfWords)
def _ignored(density: BagOfWords, factor: Factor[BagOfWords], x: Floats) -> str:
    if math.isnan(x[0]):
        return ""
    unknown = [word for word, place in _places(density, factor, x).items() if place < 0]
    listed = _(", ").join(unknown[:MOST_IGNORED]) + ("…" if len(unknown) > MOST_IGNORED else "")
    notes = [_("Never seen in training, and so ignored: {words}.").format(words=listed)] if unknown else []
    if has_single_letters((factor.columns[0].levels or ())[int(x[0])]):
        notes.append(_("A single letter or digit is not counted as a word."))
    return " ".join(notes)


# Numeric columns of counts


@parameter_tables.register(Multinomial)
def _count_tables(density: Multinomial, factor: Factor[Multinomial], model: Model, shown: Sequence[str]) -> Tables:
    by_class = [
        zip(np.rint(own.counts).astype(int).tolist(), own.probabilities.tolist(), strict=True)
        for own in factor.densities
    ]
    rows: list[Sequence[Cell]] = list(zip(factor.names, *by_class, strict=True))
    title = _("Total counts → P(one occurrence | class), with α = {alpha:g}").format(alpha=model.spec.alpha)
    return Tables(after=[Heading(title), Grid([_("Feature"), *model.classes], rows)])


@linear_form_note.register(Multinomial)
def _count_note(density: Multinomial, linear: bool) -> str:
    return ""


@likelihood_terms.register(Multinomial)
def _count_terms(density: Multinomial, factor: Factor[Multinomial], x: Floats) -> list[FeatureLikelihood]:
    logs = np.array([own.log_probabilities for own in factor.densities])
    return [
        _likelihood(factor.positions[j], f"{factor.columns[j].name} ×{x[j]:g}", x[j] * logs[:, j])
        for j in np.flatnonzero(np.nan_to_num(x)).tolist()
    ]


# The steps that words and columns of counts add to the derivation of naive Bayes.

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


# Words and counts in the JSON report and the exported module.


@density_entries.register(BagOfWords)
def _word_entries(density: BagOfWords, factor: Factor[Density], model: Model, k: int) -> dict[str, Any]:
    """For every column of words, since they share one key. A word that the class never has is left out."""
    by_column = {}
    for name, bags in model.bags.items():
        pairs = zip(bags[k].vocabulary, bags[k].counts.tolist(), strict=True)
        by_column[name] = {word: int(count) if count.is_integer() else count for word, count in pairs if count}
    return {"word_counts": by_column}


@density_entries.register(Multinomial)
def _count_entries(density: Multinomial, factor: Factor[Density], model: Model, k: int) -> dict[str, Any]:
    totals, probabilities = np.full((2, len(model.features)), np.nan)
    totals[factor.positions], probabilities[factor.positions] = density.counts, density.probabilities
    return {"totals": totals, "occurrence_probabilities": probabilities}


_COUNTS = '''
def _log_multinomials(x):
    """The sum of count × ln P(one occurrence | class) over the columns. A missing count adds nothing."""
    x, possible = np.nan_to_num(x), OCCURRENCE_PROBABILITIES > 0
    logs = x @ np.log(np.where(possible, OCCURRENCE_PROBABILITIES, 1)).T
    return np.where(x @ ~possible.T > 0, -np.inf, logs)
'''


@density_code.register(Multinomial)
def _count_code(density: Multinomial, factor: Factor[Multinomial]) -> Code:
    probabilities = np.array([own.probabilities for own in factor.densities])
    return Code("_log_multinomials({x})", {"OCCURRENCE_PROBABILITIES": probabilities}, (_COUNTS,))
