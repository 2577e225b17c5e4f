"""The E step as colour: each component has a shade of its class's colour, and a point mixes the shades."""

from __future__ import annotations

import colorsys
from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from ..analysis.analysis import Analysis
from ..arrays import Floats
from ..data.blocks import UNLABELLED
from ..models.densities.density import Density
from .colours import Paper, rgb

if TYPE_CHECKING:
    from .em_progress import Shades

LEVELS = 8  # responsibilities are rounded to eighths, so that few different markers need drawing


@lru_cache(maxsize=1024)
def shade(colour: str, component: int, components: int, paper: Paper) -> str:
    """The shades lie on a circle of lightness and hue about the class's colour, so none is a mix of the others."""
    hue, lightness, saturation = colorsys.rgb_to_hls(*rgb(colour) / 255)
    dark_paper = rgb(paper.background).mean() < 128
    if components == 1:
        lightness = max(lightness, 0.6) if dark_paper else lightness
    else:
        angle = 2 * np.pi * component / components + 0.4
        lightness = 0.71 - 0.12 * np.cos(angle) if dark_paper else 0.38 - 0.13 * np.cos(angle)
        hue = (hue + (-0.07 if hue < 0.25 else 0.1) * np.sin(angle)) % 1  # warm hues are told apart more easily
        saturation *= 0.9
    return _hex(255 * np.array(colorsys.hls_to_rgb(hue, lightness, saturation)))


def responsibility_colours(analysis: Analysis, order: Shades, paper: Paper) -> list[str | None]:
    """For each row; None if it has no part in EM.

    A row with a class is shared among that class's components, and a row without one among those of all classes.
    """
    model, dataset = analysis.model, analysis.document.dataset
    colours: list[str | None] = [None] * len(dataset)
    if model is None or model.bayes is None:
        return colours
    rows = model.pipeline.encode(dataset.values[:, dataset.positions(model.inputs)])
    joints, shades, owners = [], [], []
    for k, (density, label) in enumerate(zip(model.bayes.densities, analysis.class_labels, strict=True)):
        parts: Sequence[tuple[float, Density]] = density.components() or [(1.0, density)]
        for j, (weight, part) in enumerate(parts):
            joints.append(np.log(weight) + part.log_pdf_with_gaps(rows))
            shades.append(rgb(shade(label.colour, order[k][j] if len(parts) > 1 else 0, len(parts), paper)))
            owners.append(k)

    unlabelled = (dataset.labels == UNLABELLED)[:, None] & analysis.learns_from_unlabelled
    own = dataset.labels[:, None] == np.array(analysis.members)[owners]
    logs = np.column_stack(joints)
    logs = np.where(own, logs, np.where(unlabelled, logs + model.bayes.log_priors[owners], -np.inf))
    known = np.flatnonzero(np.isfinite(logs.max(axis=1)))
    shares = np.rint(LEVELS * np.exp(logs[known] - logs[known].max(axis=1, keepdims=True)))
    for row, mixed in zip(known.tolist(), shares @ np.array(shades) / shares.sum(axis=1, keepdims=True), strict=True):
        colours[row] = _hex(mixed)
    return colours


def _hex(colour: Floats) -> str:
    return "#" + bytes(round(part) for part in colour.tolist()).hex()
