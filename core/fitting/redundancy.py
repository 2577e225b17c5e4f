"""Finds the columns of a table that add nothing: constants, and exact combinations of earlier columns."""

from __future__ import annotations

from collections.abc import Sequence
from typing import cast

import numpy as np

from ..data.dataset import Column
from ..data.moments import Moments
from ..language import N_
from ..libraries import scipy_linalg
from ..models.covariance import SINGULAR, is_singular
from ..notices import Notice
from .steps.step import Relation

IDLE_PIXELS = N_("Pixels that never vary, or that follow exactly from others, are set aside: {count}.")


def redundant(
    moments: Moments, columns: Sequence[Column], combinations: bool = True
) -> tuple[list[Relation], list[Notice]]:
    """Combinations are sought only with whole scatter matrices, and more rows than could agree by chance."""
    centre = moments.centre
    deviations = moments.deviations
    names = [column.name for column in columns]
    constant = [j for j, column in enumerate(columns) if column.numeric and deviations[j] == 0]
    relations = [Relation(j, float(centre[j]), {}) for j in constant]
    notices = []
    if constant:
        wording = N_("Set aside for having only one value: {columns}.")
        notices.append(Notice("constant-column", wording, columns=[names[j] for j in constant]))

    varying = np.flatnonzero(deviations > 0).tolist()
    enough_rows = moments.counts.sum() > len(varying) + len(moments.counts)
    if combinations and moments.scatters.ndim == 3 and varying and enough_rows:
        kept, found = _combinations(moments, varying)
        for j, weights in found.items():
            offset = centre[j] - sum(weight * centre[kept[at]] for at, weight in weights.items())
            relations.append(Relation(j, float(offset), weights))
            wording = N_("{column} is an exact combination of {others}, so it adds nothing and is set aside.")
            others = [names[kept[at]] for at in weights]
            notices.append(Notice("dependent-column", wording, column=names[j], others=others))
    return relations, notices


def with_pixels_counted(notices: Sequence[Notice], pixels: Sequence[str]) -> list[Notice]:
    """Blank corners are usual in pictures, so the pixels that are set aside are counted and not named."""
    is_pixel = set(pixels)
    others = []
    count = 0
    for notice in notices:
        if notice.code == "binary-column":
            binary = cast(list[str], notice.values["columns"])
            if is_pixel.issuperset(binary) and 2 * len(binary) < len(pixels):  # faint corners of grey pictures
                continue
        names: list[str] = []
        if notice.code == "constant-column":
            names = cast(list[str], notice.values["columns"])
        elif notice.code == "dependent-column":
            names = [str(notice.values["column"])]
        if names and is_pixel.issuperset(names):
            count += len(names)
        else:
            others.append(notice)
    if not count:
        return others
    return [Notice("idle-pixels", IDLE_PIXELS, count=count), *others]


def _combinations(moments: Moments, varying: list[int]) -> tuple[list[int], dict[int, dict[int, float]]]:
    """Cholesky's factorisation of the correlations, column by column, skipping each with nothing left."""
    moments = moments.of_columns(varying)
    within = moments.scatters.sum(0)
    between = moments.between
    # An exact relation holds within and between the classes alike, so their weights are free. The scatter
    # between classes that are a million deviations apart is scaled down, or it alone would pass for a relation.
    inside = np.diagonal(within)
    outside = np.diagonal(between)
    both = (inside > 0) & (outside > 0)
    least_ratio = (inside[both] / outside[both]).min(initial=1.0)
    scatter = within + between * min(1.0, 1e4 * least_ratio)
    if not is_singular(scatter):
        return varying, {}
    scales = np.sqrt(np.diagonal(scatter))
    correlation = scatter / scales / scales[:, None]

    factor = np.zeros_like(correlation)
    kept: list[int] = []
    found = {}
    for j in range(len(varying)):
        rest = correlation[j:, j] - factor[j:, : len(kept)] @ factor[j, : len(kept)]
        if rest[0] > SINGULAR:
            factor[j:, len(kept)] = rest / np.sqrt(rest[0])
            kept.append(j)
            continue
        shares = scipy_linalg.solve_triangular(factor[kept, : len(kept)].T, factor[j, : len(kept)])
        involved = np.flatnonzero(abs(shares) > 1e-9)
        found[varying[j]] = {int(at): float(shares[at] * scales[j] / scales[kept[at]]) for at in involved}
    return [varying[j] for j in kept], found
