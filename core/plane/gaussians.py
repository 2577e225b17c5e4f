"""The ellipses of the Gaussians on the plane."""

from __future__ import annotations

import colorsys
import math
from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ..analysis.analysis import Analysis
from ..arrays import Floats
from ..data.blocks import UNLABELLED
from ..data.columns import ClassLabel
from ..models.densities.density import Component, Density
from .maps import Paper, rgb

if TYPE_CHECKING:
    from .charts import Shades

CIRCLE = np.column_stack([wave(np.linspace(0, 2 * np.pi, 97)) for wave in (np.cos, np.sin)])


class Ellipse(NamedTuple):
    """A class's Gaussian on the plane, or one of its components. It is drawn at one and two standard deviations."""

    label: ClassLabel
    mean: Floats
    axes: Floats  # (2, 2): a row for each half axis at one standard deviation
    flat: bool
    member: int  # the position of its class in the model
    component: int  # its position among that class's components
    components: int  # how many the class has
    weight: float

    @property
    def weight_text(self) -> str:
        """Empty for a class's only Gaussian."""
        if self.components == 1:
            return ""
        return f"{self.weight:.2f}" if self.weight >= 0.005 else "<0.01"

    def outline(self, deviations: float) -> Floats:
        return self.mean + CIRCLE @ (deviations * self.axes)


def ellipses_for(
    labels: Sequence[ClassLabel], components: Sequence[Sequence[tuple[float, Component]]]
) -> list[Ellipse]:
    """From each class's weighted Gaussians."""
    ellipses = []
    for k, (label, own) in enumerate(zip(labels, components, strict=False)):
        for j, (weight, normal) in enumerate(own):
            sigma = normal.covariance
            axes = np.diag(sigma.root) if sigma.diagonal else _principal_axes(sigma.root)
            ellipses.append(Ellipse(label, normal.mean, axes, sigma.repaired, k, j, len(own), weight))
    return ellipses


def _principal_axes(root: Floats) -> Floats:
    """The longer first. The columns of L, with Σ = L Lᵀ, are turned until they are at right angles.

    Unlike the eigenvalues of Σ, this survives features of very different units.
    """
    (px, qx), (py, qy) = root.tolist()
    angle = 0.5 * math.atan2(2 * (px * qx + py * qy), px * px + py * py - qx * qx - qy * qy)
    cos, sin = math.cos(angle), math.sin(angle)
    return np.array([[cos * px + sin * qx, cos * py + sin * qy], [cos * qx - sin * px, cos * qy - sin * py]])


def rough_outlines(ellipses: Sequence[Ellipse], deviations: Sequence[int]) -> Floats:
    """(deviations, ellipses, corners, 2), with half the usual corners."""
    means, axes = np.array([one.mean for one in ellipses]), np.array([one.axes for one in ellipses])
    return means[:, None] + np.multiply.outer(deviations, CIRCLE[::2] @ axes)


# The E step as colour: each component has a shade of its class's colour, and a point mixes the shades.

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
        parts: Sequence[tuple[float, Density | Component]] = density.components() or [(1.0, density)]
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
