"""A model of words refers to texts by their position among a column's levels. These let it read other texts."""

from __future__ import annotations

from dataclasses import replace

from ..data.dataset import Column
from ..data.tokens import count_words
from ..models.densities.words import BagOfWords
from ..models.naive_bayes import NaiveBayes


def reading(classifier: NaiveBayes, features: tuple[Column, ...]) -> NaiveBayes:
    """The same classifier, with each bag of words counting the levels of these features."""
    factors = []
    for group, part in classifier.parts:
        densities = part.densities
        if bags := [density for density in densities if isinstance(density, BagOfWords)]:
            table = count_words(features[group[0]].levels or (), bags[0].vocabulary).table
            densities = tuple(replace(bag, table=table) for bag in bags)
        factors.append((group, densities))
    return classifier.of_factors(classifier.priors, factors)
