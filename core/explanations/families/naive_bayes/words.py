"""What naive Bayes says of messages: the words that speak most for each class, and each word's part in one."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np

from ....arrays import Floats, Integers
from ....content.elements import Cell, Content, Equation, Fold, Grid, Paragraph, Ratio, Symbol, Term
from ....content.numbers import number
from ....data.columns import Column
from ....data.words import has_single_letters, places_in, words_of
from ....fitting.factors import Factor
from ....fitting.model import Model
from ....language import N_, _, join_sentences
from ....models.densities.words import BagOfWords
from ....models.naive_bayes import NaiveBayes
from ....models.quadratic import Quadratic
from ... import proofs
from ...family import Family, FeatureLikelihood, Tables
from ...notation import B, W
from ...parameters import Pair
from ...steps import DerivationStep, Subject, line
from .counts import OCCURRENCE, OCCURRENCE_WEIGHT, why_counting
from .family import NaiveBayesFamily

MOST_WORDS = 10  # of each class
MOST_IGNORED = 12
LARGEST = 5  # weights of each sign
PRESENCE = r"\theta_{kv}=\frac{n_{kv}+\alpha}{n_k+2\alpha}"
PRESENCE_WEIGHT = OCCURRENCE_WEIGHT + r"-\ln\frac{1-\theta_{#1v}}{1-\theta_{#2v}}"


class TextFamily(NaiveBayesFamily):
    """Naive Bayes with a column of messages. Its w has a weight for every word."""

    weight_for_each_feature = False
    term_title = N_("Word")
    pushes_title = N_("Which way each word pushes")

    def coefficients(self, z: Quadratic, pair: Pair) -> Content:
        """Rare words could point to a message, so they are never listed."""
        model = self.model
        order = np.argsort(-z.w, kind="stable")
        listed = order[~model.rare_terms[order]].tolist()
        content: Content = [Equation([B, "=", z.b])]
        if not listed:
            return content
        if len(listed) > 2 * LARGEST:
            listed = listed[:LARGEST] + listed[-LARGEST:]
        if model.rare_terms.any():
            wording = _("The highest and the lowest of {count} weights, apart from those of rare words:")
            content.append(Paragraph(wording.format(count=number(len(order)))))
        elif len(listed) < len(order):
            content.append(
                Paragraph(_("The highest and the lowest of {count} weights:").format(count=number(len(order))))
            )
        return [*content, Grid([_("Word"), Equation([W])], [(model.terms[j], float(z.w[j])) for j in listed])]

    def without_rows(self, pair: Pair) -> Model:
        """With one made-up message in each column of words, in place of the training messages."""
        columns = []
        for name, bags in self.model.bags.items():
            message = " ".join(bags[0].vocabulary[v] for v in _example_words(bags, pair, rare=False))
            columns.append(Column(name, (message,), sentences=True))
        return self.model.for_texts(columns)

    def quotes_a_row(self, probe: Mapping[str, float]) -> bool:
        return any(name in probe for name in self.model.bags)

    def model_entries(self) -> dict[str, Any]:
        return {"terms": self.model.terms}


class WordOccurrencesFamily(Family[NaiveBayes, BagOfWords]):
    """One column of messages, in which every occurrence of a word counts."""

    continuous = False

    def factor_tables(self, factor: Factor[BagOfWords], shown: Sequence[str]) -> Tables:
        bags = factor.densities
        total = np.sum([bag.counts for bag in bags], axis=0)

        def of_class(k: int) -> Content:
            counts = bags[k].counts
            best, ratios = strongest_words(bags, k, MOST_WORDS)
            rows: list[list[Cell]] = [
                [bags[k].vocabulary[v], round(counts[v]), round(total[v] - counts[v]), ratio]
                for v, ratio in zip(best.tolist(), ratios.tolist(), strict=True)
                if ratio >= 1
            ]
            return [Grid([_("Word"), _("Here"), _("Elsewhere"), _("Times as likely")], rows)] if rows else []

        wording = _("The words of {column} that speak most for each class, out of {count}, with their counts.")
        caption = wording.format(column=factor.names[0], count=number(len(total)))
        if bags[0].rare.any():
            wording = _("The {count} words that are in fewer than three messages count too, but are never listed.")
            caption = join_sentences(caption, wording.format(count=number(int(bags[0].rare.sum()))))
        return Tables([Paragraph(caption)], of_class)

    def linear_form_note(self, factor: Factor[BagOfWords], linear: bool) -> str:
        return _("A word enters as the number of times that the message has it.") if linear else ""

    def likelihood_terms(self, factor: Factor[BagOfWords], x: Floats) -> list[FeatureLikelihood]:
        if math.isnan(x[0]):
            return []
        bag = factor.densities[0]
        message = bag.evidence(bag.table[[int(x[0])]])  # one sparse row
        probabilities = np.array([own.probabilities for own in factor.densities])
        with np.errstate(divide="ignore"):
            logs = np.log(probabilities[:, message.indices]) * message.data
        found = {place: at for at, place in enumerate(message.indices.tolist())}
        terms = []
        for word, place in _places(factor, x).items():
            if place in found:
                times = int(message.data[found[place]])
                label = word if times == 1 else f"{word} ×{times}"
                terms.append(FeatureLikelihood(factor.positions[0], "", logs[:, found[place]], label))
        return terms + self._absent_words(factor.positions[0], probabilities, message.indices)

    def _absent_words(self, position: int, probabilities: Floats, present: Integers) -> list[FeatureLikelihood]:
        return []

    def likelihood_note(self, factor: Factor[BagOfWords], x: Floats) -> str:
        if math.isnan(x[0]):
            return ""
        notes = []
        unknown = [word for word, place in _places(factor, x).items() if place < 0]
        if unknown:
            listed = _(", ").join(unknown[:MOST_IGNORED])
            if len(unknown) > MOST_IGNORED:
                listed += "…"
            wording = _("Never seen in training, and so ignored: {words}.")
            if self.model.spec.min_count > 1:
                wording = _("In fewer than {count} training messages, and so ignored: {words}.")
            notes.append(wording.format(words=listed, count=self.model.spec.min_count))
        if has_single_letters(_message(factor, x)):
            notes.append(_("A single letter or digit is not counted as a word."))
        return join_sentences(*notes)

    def estimate_steps(self, factor: Factor[BagOfWords], subject: Subject) -> Iterator[DerivationStep]:
        bags = factor.densities
        examples = _example_words(bags, subject.pair, subject.with_rows)
        lines = [line(Symbol("V"), "=", len(bags[0].vocabulary))]
        for k in subject.shown:
            bag = bags[k]
            n, outcomes = self._trials(bag)
            lines.append(line(Symbol("n", subject.notation.tag(k)), "=", round(n)))
            for v in examples:
                event = subject.notation.given(bag.vocabulary[v], k)
                ratio = Ratio(float(bag.counts[v] + bag.alpha), n + bag.alpha * outcomes)
                lines.append(line(event, "=", ratio, "=", float(bag.probabilities[v])))
        words, formula = self._counting_rule()
        if self.model.spec.min_count > 1:
            wording = _("The vocabulary is the words that are in at least {count} training messages.")
            words = join_sentences(wording.format(count=self.model.spec.min_count), words)
        yield DerivationStep(_("Counting words"), words, [formula], lines, "counting", [why_counting(subject)])
        if len(bags) < 2:
            return

        first, second = (bags[k] for k in subject.pair)
        first_score = first.quadratic()
        second_score = second.quadratic()
        if first_score and second_score:
            lines = []
            for v in examples:
                terms = self._weight_terms(float(first.probabilities[v]), float(second.probabilities[v]))
                weight = float(first_score.w[v] - second_score.w[v])
                lines.append(line(Symbol("w", first.vocabulary[v]), "=", *terms, "=", weight))
            formula, proof = self._weight_rule()
            words = _("A word's weight is what it adds to z. One above 0 speaks for {name}.").format(
                name=subject.pair_symbols[0]
            )
            fold = Fold(_("Multiply out z, term by term"), partial(proof, *subject.pair_symbols), "w")
            yield DerivationStep(_("Each word's weight"), words, [formula], lines, "w", [fold])

    def _trials(self, bag: BagOfWords) -> tuple[float, int]:
        """How many trials a class's counts are out of, and how many outcomes each has."""
        return float(bag.counts.sum()), len(bag.vocabulary)

    def _counting_rule(self) -> tuple[str, str]:
        words = _("For each of the V words, count how many of a class's n words are that word. A few words are shown.")
        return words, OCCURRENCE

    def _weight_rule(self) -> tuple[str, Callable[[str, str], Content]]:
        return OCCURRENCE_WEIGHT, proofs.count_weight

    def _weight_terms(self, p: float, q: float) -> list[Term]:
        return ["ln", "(", p, "/", q, ")"]

    def typical_values(self, factor: Factor[BagOfWords], between_means: Floats) -> Floats:
        """The first message, if there is one."""
        return np.array([0.0 if factor.densities[0].table.shape[0] else np.nan])

    def factor_entries(self, factor: Factor[BagOfWords], k: int) -> dict[str, Any]:
        """For every column of words, since they share one key. A word that the class never has is left out."""
        by_column = {}
        for name, bags in self.model.bags.items():
            pairs = zip(bags[k].vocabulary, bags[k].counts.tolist(), strict=True)
            by_column[name] = {word: int(count) if count.is_integer() else count for word, count in pairs if count}
        return {"word_counts": by_column}


class WordPresenceFamily(WordOccurrencesFamily):
    """One column of messages, each of which either has a word or lacks it."""

    def linear_form_note(self, factor: Factor[BagOfWords], linear: bool) -> str:
        return _("A word enters as 1 if the message has it, and otherwise as 0.") if linear else ""

    def _absent_words(self, position: int, probabilities: Floats, present: Integers) -> list[FeatureLikelihood]:
        with np.errstate(divide="ignore"):
            logs = np.log1p(-np.delete(probabilities, present, axis=1)).sum(axis=1)
        return [FeatureLikelihood(position, "", logs, _("(the absent words)"))]

    def _trials(self, bag: BagOfWords) -> tuple[float, int]:
        return bag.texts, 2

    def _counting_rule(self) -> tuple[str, str]:
        words = _("For each of the V words, count how many of a class's n messages have it. A few words are shown.")
        return words, PRESENCE

    def _weight_rule(self) -> tuple[str, Callable[[str, str], Content]]:
        return PRESENCE_WEIGHT, proofs.bernoulli_weight

    def _weight_terms(self, p: float, q: float) -> list[Term]:
        return ["ln", "(", p, "/", q, ")", "−", "ln", "(", 1 - p, "/", 1 - q, ")"]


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


def _example_words(bags: Sequence[BagOfWords], pair: tuple[int, int], rare: bool) -> list[int]:
    """The two that speak most for each class of the pair."""
    classes = [min(k, len(bags) - 1) for k in pair]
    return list(dict.fromkeys(v for k in classes for v in strongest_words(bags, k, 2, rare)[0].tolist()))


def _message(factor: Factor[BagOfWords], x: Floats) -> str:
    return (factor.columns[0].levels or ())[int(x[0])]


def _places(factor: Factor[BagOfWords], x: Floats) -> dict[str, int]:
    """The message's words in their order, each with its place in the vocabulary, or −1."""
    bag = factor.densities[0]
    words = words_of(_message(factor, x), factor.columns[0].early_words)
    return dict(zip(words, places_in(bag.vocabulary, words, bag.salt).tolist(), strict=True))
