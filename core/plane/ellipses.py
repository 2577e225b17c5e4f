"""The ellipses of the Gaussians on the plane."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from ..data.columns import ClassLabel
from ..models.densities.normal import Normal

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


def ellipses_for(labels: Sequence[ClassLabel], components: Sequence[Sequence[tuple[float, Normal]]]) -> list[Ellipse]:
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
