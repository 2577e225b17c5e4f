"""The words that speak most for each class, and each word's part in a message."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from ...arrays import Floats, Integers
from ...content.elements import Cell, Content, Exp, Grid, Heading, Paragraph, Term
from ...content.numbers import number
from ...data.words import has_single_letters, places_in, words_of
from ...fitting.factors import Factor
from ...fitting.model import Model
from ...language import _
from ...models.densities.categorical import Multinomial
from ...models.densities.words import BagOfWords, WordOccurrences, WordPresence
from .dispatch import FeatureLikelihood, Tables, likelihood_note, likelihood_terms, linear_form_note, parameter_tables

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
