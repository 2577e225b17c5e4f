"""What the counted factors of naive Bayes say: categorical and Bernoulli columns, and columns of counts."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np

from ....arrays import Floats
from ....content.elements import Cell, Content, Equation, Fold, Grid, Heading, Name, Ratio, Term
from ....content.numbers import feature_symbol, setting
from ....fitting.factors import Factor
from ....language import _, join_sentences
from ....models.densities.categorical import Categorical, Multinomial
from ....models.naive_bayes import NaiveBayes
from ... import proofs
from ...arithmetic import equal, explain, quotient
from ...family import Code, Family, FeatureLikelihood, Tables, WeightWorking, by_feature
from ...parameters import Parameters
from ...steps import MOST_COLUMNS, DerivationStep, Subject, in_numbers, line, smoothed_ratio

MOST_TABLES = 255
MOST_VALUES = 6  # of a column, that are worked through
OCCURRENCE = r"\theta_{kv}=\frac{n_{kv}+\alpha}{n_k+\alpha V}"
OCCURRENCE_WEIGHT = r"w_v=\ln\frac{\theta_{#1v}}{\theta_{#2v}}"

_COUNTED = '''
def _log_counted(x):
    """The sum of ln P(outcome | class) over the columns. A missing value adds nothing."""
    result = np.zeros((len(x), len(CLASSES)))
    for outcomes, table in zip(x.T, PROBABILITIES):
        known = ~np.isnan(outcomes)
        if known.any():
            result[known] += np.log(table)[outcomes[known].astype(int)]
    return result
'''


_COUNTS = '''
def _log_multinomials(x):
    """The sum of count × ln P(one occurrence | class) over the columns. A missing count adds nothing."""
    x, possible = np.nan_to_num(x), OCCURRENCE_PROBABILITIES > 0
    logs = x @ np.log(np.where(possible, OCCURRENCE_PROBABILITIES, 1)).T
    return np.where(x @ ~possible.T > 0, -np.inf, logs)
'''


class CategoricalFamily(Family[NaiveBayes, Categorical]):
    def factor_tables(self, factor: Factor[Categorical], shown: Sequence[str]) -> Tables:
        alpha = setting(factor.densities[0].alpha)
        title = _("Counts → P(value | class), with α = {alpha}").format(alpha=alpha)
        content: Content = [Heading(title if self.model.is_estimated else _("P(value | class)"))]
        for j, column in enumerate(factor.columns[:MOST_TABLES]):
            by_class = [self._cells(factor, j, k) for k in range(len(factor.densities))]
            rows: list[Sequence[Cell]] = list(zip(column.levels or (), *by_class, strict=True))
            content.append(Grid([column.name, *self.model.classes], rows))
        return Tables(after=content)

    def probability_rows(self, factor: Factor[Categorical]) -> list[list[Cell]]:
        """A counted fraction is not cancelled, so that 3/6 still shows its counts."""
        parameters = Parameters(self.model) if self.model.is_estimated else self.parameters
        classes = range(len(factor.densities))
        rows: list[list[Cell]] = []
        for j, column in enumerate(factor.columns):
            for value, level in enumerate(column.levels or ()):
                cells: list[Cell] = [parameters.probabilities(factor, j, k)[value] for k in classes]
                if self.model.is_estimated:
                    cells = [Equation([parameters.count_ratio(factor, j, value, k)]) for k in classes]
                rows.append([f"{feature_symbol(column.name)} = {level}", *cells])
        return rows

    def _cells(self, factor: Factor[Categorical], j: int, k: int) -> Sequence[Cell]:
        probabilities = self.parameters.probabilities(factor, j, k)
        if not self.model.is_estimated:
            return probabilities
        density = factor.densities[k]
        counts = density.counts[density.outcomes_of(j)].round().astype(int).tolist()
        return list(map(self.parameters.count_cell, counts, probabilities))

    def linear_form_note(self, factor: Factor[Categorical], linear: bool) -> str:
        wording = _("A categorical column adds one term for each of its values, so z is not w·x + {b}.")
        return wording.format(b=self.model.symbols.bias)

    def likelihood_terms(self, factor: Factor[Categorical], x: Floats) -> list[FeatureLikelihood]:
        logs = np.column_stack([density.log_terms(x[None])[0] for density in factor.densities])
        terms = []
        for j, value in enumerate(x.tolist()):
            if not math.isnan(value):
                name = (factor.columns[j].levels or ())[int(value)]
                ratio = partial(self.parameters.count_ratio, factor, j, int(value))
                terms.append(FeatureLikelihood(factor.positions[j], name, logs[j], ratio=ratio))
        return terms

    def estimate_steps(self, factor: Factor[Categorical], subject: Subject) -> Iterator[DerivationStep]:
        density = factor.densities[0]
        lines = []
        for j in range(min(len(factor.columns), MOST_COLUMNS)):
            for k in subject.shown:
                probabilities = self.parameters.probabilities(factor, j, k)
                for value in range(min(len(probabilities), MOST_VALUES)):
                    ratio: list[Term] = []
                    if self.model.is_estimated:
                        ratio = [self.parameters.count_ratio(factor, j, value, k)]
                    lines.append(equal(_event(subject, factor, j, value, k), ratio, probabilities[value]))
        note = ""
        if len(factor.columns) > MOST_COLUMNS or density.sizes.max() > MOST_VALUES:
            note = _("The first columns and values are shown.")
        if not subject.model.is_estimated:
            words = _("The probability of each value in each class is given, so there is nothing to count.")
            yield DerivationStep(_("The given probabilities"), join_sentences(words, note), [], lines, "counting")
            return
        words = _("Count how often a class has each of a column's V values.")
        if density.alpha:
            words = join_sentences(
                words, _("Adding α to every count keeps a value possible in a class that never had it.")
            )
        else:
            words = join_sentences(words, _("With α = 0, a value that a class never had rules that class out."))
        if density.alpha == 1:
            words = join_sentences(words, _("With α = 1, this is Laplace's correction."))
        elif density.alpha == 0:
            words = join_sentences(words, _("These plain shares are the maximum likelihood estimates."))
        folds = [why_counting(subject), in_numbers("counting", partial(self._counting_in_numbers, factor, subject))]
        share = r"\frac{n_{kv}+\alpha}{n_k+\alpha V}" if density.alpha else r"\frac{n_{kv}}{n_k}"
        formula = r"P(x_j=v\,|\,C_k)=" + share
        yield DerivationStep(_("Counting"), join_sentences(words, note), [formula], lines, "counting", folds)

    def _counting_in_numbers(self, factor: Factor[Categorical], subject: Subject) -> Content:
        content: Content = []
        for j, column in enumerate(factor.columns[:MOST_COLUMNS]):
            for k in subject.shown:
                density = factor.densities[k]
                counts = density.counts[density.outcomes_of(j)].tolist()
                probabilities = self.parameters.probabilities(factor, j, k)
                n = sum(counts)
                lines = []
                for value, count in enumerate(counts[:MOST_VALUES]):
                    ratio: list[Term] = []
                    if density.alpha:
                        ratio = smoothed_ratio(subject, count, n, len(counts))
                    elif n:
                        ratio = [Ratio(count, n)]
                    lines.append(equal(_event(subject, factor, j, value, k), ratio, probabilities[value]))
                words = _("Class {name} has n = {count} rows with a value of {column}, which has V = {size} values.")
                words = words.format(name=self.model.classes[k], count=round(n), column=column.name, size=len(counts))
                content += explain(words, *lines)
        return content

    def typical_values(self, factor: Factor[Categorical], between_means: Floats) -> Floats:
        """Each column's commonest value."""
        first = factor.densities[0]
        counts = np.sum([density.counts for density in factor.densities], axis=0)
        commonest = np.full(len(first.sizes), np.nan)
        for j in np.flatnonzero(first.sizes).tolist():
            commonest[j] = counts[first.outcomes_of(j)].argmax()
        return commonest

    def factor_entries(self, factor: Factor[Categorical], k: int) -> dict[str, Any]:
        density = factor.densities[k]

        def by_value(numbers: list[Any]) -> dict[str, dict[str, Any]]:
            return {
                column.name: dict(zip(column.levels or (), numbers[density.outcomes_of(j)], strict=True))
                for j, column in enumerate(factor.columns)
            }

        probabilities = by_value(density.probabilities.tolist())
        if not self.model.is_estimated:
            return {"probabilities": probabilities}
        return {"counts": by_value(density.counts.round().astype(int).tolist()), "probabilities": probabilities}

    def factor_code(self, factor: Factor[Categorical]) -> Code:
        by_outcome = np.column_stack([density.probabilities for density in factor.densities])
        tables = [by_outcome[factor.densities[0].outcomes_of(j)].tolist() for j in range(len(factor.columns))]
        return Code("_log_counted({x})", {"PROBABILITIES": tables}, (_COUNTED,))


class BernoulliFamily(CategoricalFamily):
    def linear_form_note(self, factor: Factor[Categorical], linear: bool) -> str:
        return _("A Bernoulli feature enters as 0 or 1.") if linear else ""

    def weight_working(self, factor: Factor[Categorical], subject: Subject) -> WeightWorking:
        def log_odds(j: int, k: int) -> list[Term]:
            of_0, of_1 = self.parameters.probabilities(factor, j, k)
            return ["ln", "(", *quotient(of_1, of_0), ")"]

        first, second = subject.pair
        terms: list[list[Term]] = []
        for j in range(min(len(factor.positions), MOST_COLUMNS)):
            terms.append([*log_odds(j, first), "−", *log_odds(j, second)])
        formula = r"w_j=\ln\frac{P(x_j=1|C_#1)}{P(x_j=0|C_#1)}-\ln\frac{P(x_j=1|C_#2)}{P(x_j=0|C_#2)}"
        return WeightWorking([formula], terms, [proofs.bernoulli_weight])


class MultinomialFamily(Family[NaiveBayes, Multinomial]):
    continuous = False

    def factor_tables(self, factor: Factor[Multinomial], shown: Sequence[str]) -> Tables:
        by_class = [
            zip(np.rint(density.counts).astype(int).tolist(), density.probabilities.tolist(), strict=True)
            for density in factor.densities
        ]
        rows: list[Sequence[Cell]] = list(zip(factor.names, *by_class, strict=True))
        title = _("Total counts → P(one occurrence | class), with α = {alpha}").format(
            alpha=setting(self.model.spec.alpha)
        )
        return Tables(after=[Heading(title), Grid([_("Feature"), *self.model.classes], rows)])

    def linear_form_note(self, factor: Factor[Multinomial], linear: bool) -> str:
        return ""

    def likelihood_terms(self, factor: Factor[Multinomial], x: Floats) -> list[FeatureLikelihood]:
        logs = np.array([density.log_probabilities for density in factor.densities])
        return [
            FeatureLikelihood(factor.positions[j], "", x[j] * logs[:, j], f"{factor.columns[j].name} ×{x[j]:g}")
            for j in np.flatnonzero(np.nan_to_num(x)).tolist()
        ]

    def estimate_steps(self, factor: Factor[Multinomial], subject: Subject) -> Iterator[DerivationStep]:
        alpha = self.model.spec.alpha
        lines = []
        for k in subject.shown:
            density = factor.densities[k]
            total = float(density.counts.sum() + alpha * len(density.counts))
            for j, name in enumerate(factor.names[:MOST_COLUMNS]):
                event = subject.notation.given(feature_symbol(name), k)
                ratio = Ratio(float(density.counts[j] + alpha), total)
                lines.append(line(event, "=", ratio, "=", float(density.probabilities[j])))
        words = _("Add up each of the V columns over a class's rows, and divide by the total n of all its counts.")
        yield DerivationStep(_("Adding up counts"), words, [OCCURRENCE], lines, "counting", [why_counting(subject)])

    def weight_working(self, factor: Factor[Multinomial], subject: Subject) -> WeightWorking:
        first, second = (factor.densities[k].probabilities[:MOST_COLUMNS].tolist() for k in subject.pair)
        terms: list[list[Term]] = [["ln", "(", p, "/", q, ")"] for p, q in zip(first, second, strict=True)]
        return WeightWorking([OCCURRENCE_WEIGHT], terms, [proofs.count_weight])

    def typical_values(self, factor: Factor[Multinomial], between_means: Floats) -> Floats:
        return np.rint(between_means)

    def factor_entries(self, factor: Factor[Multinomial], k: int) -> dict[str, Any]:
        density = factor.densities[k]
        return {
            "totals": by_feature(density.counts, factor, self.model),
            "occurrence_probabilities": by_feature(density.probabilities, factor, self.model),
        }

    def factor_code(self, factor: Factor[Multinomial]) -> Code:
        probabilities = np.array([density.probabilities for density in factor.densities])
        return Code("_log_multinomials({x})", {"OCCURRENCE_PROBABILITIES": probabilities}, (_COUNTS,))


def why_counting(subject: Subject) -> Fold:
    return Fold(_("Why counting is best"), partial(proofs.best_shares, subject.model.spec.alpha > 0), "counting")


def _event(subject: Subject, factor: Factor[Categorical], j: int, value: int, k: int) -> Name:
    column = factor.columns[j]
    return subject.notation.given(f"{feature_symbol(column.name)} = {(column.levels or ())[value]}", k)
