"""Words and counts in the JSON report and the exported module."""

from __future__ import annotations

from typing import Any

import numpy as np

from ..fitting.factors import Factor
from ..fitting.model import Model
from ..models.densities.categorical import Multinomial
from ..models.densities.density import Density
from ..models.densities.words import BagOfWords
from .class_entries import density_entries
from .python_export.code import Code
from .python_export.scores import density_code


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
