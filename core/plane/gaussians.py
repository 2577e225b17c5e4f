"""The Gaussians on the plane: their ellipses, where their weights are written, and the E step as colour."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..analysis.analysis import Analysis
from ..arrays import Floats
from ..content.numbers import number
from ..data.blocks import UNLABELLED
from ..data.columns import ClassLabel
from ..models.densities.density import Component, Density
from .colours import Paper, component_shade, hex_colour, rgb
from .em_progress import Shades
from .viewport import Viewport

LEVELS = 8  # responsibilities are rounded to eighths, so that few different markers need drawing
TAG_ROOM = np.array([40.0, 19.0])  # pixels between the middles of two tags that do not touch
# The places to try for a tag: from the short axis, where it hides the fewest points, towards the long one.
_TAG_ANGLES = np.radians([90, 270, 55, 125, 235, 305, 0, 180])
_TAG_DIRECTIONS = np.column_stack([np.cos(_TAG_ANGLES), np.sin(_TAG_ANGLES)])


class Ellipse(NamedTuple):
    """A class's Gaussian on the plane, or one of its components. It is drawn at one and two standard deviations."""

    label: ClassLabel
    mean: Floats
    axes: Floats  # (2, 2): a row for each half axis at one standard deviation
    flat: bool  # whether its covariance was singular, and had to be repaired
    member: int  # the position of its class in the model
    component: int  # its position among that class's components
    components: int  # how many the class has
    weight: float

    @property
    def weight_text(self) -> str:
        """Empty for a class's only Gaussian."""
        if self.components == 1:
            return ""
        return number(self.weight)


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
    cos = math.cos(angle)
    sin = math.sin(angle)
    return np.array([[cos * px + sin * qx, cos * py + sin * qy], [cos * qx - sin * px, cos * qy - sin * py]])


# The E step as colour: each component has a shade of its class's colour, and a point mixes the shades.


def responsibility_colours(analysis: Analysis, order: Shades, paper: Paper) -> list[str | None]:
    """For each row; None if it has no part in EM.

    A row with a class is shared among that class's components, and a row without one among those of all classes.
    """
    model = analysis.model
    dataset = analysis.document.dataset
    colours: list[str | None] = [None] * len(dataset)
    if model is None or model.bayes is None:
        return colours
    rows = model.pipeline.encode(dataset.values[:, dataset.positions(model.inputs)])
    joints = []  # for each component of each class
    shades = []
    owners = []
    for k, (density, label) in enumerate(zip(model.bayes.densities, analysis.class_labels, strict=True)):
        parts: Sequence[tuple[float, Density | Component]] = density.components() or [(1.0, density)]
        for j, (weight, part) in enumerate(parts):
            joints.append(np.log(weight) + part.log_pdf_with_gaps(rows))
            shade = order[k][j] if len(parts) > 1 else 0
            shades.append(rgb(component_shade(label.colour, shade, len(parts), paper)))
            owners.append(k)

    unlabelled = (dataset.labels == UNLABELLED)[:, None] & analysis.learns_from_unlabelled
    own = dataset.labels[:, None] == np.array(analysis.members)[owners]
    logs = np.column_stack(joints)
    logs = np.where(own, logs, np.where(unlabelled, logs + model.bayes.log_priors[owners], -np.inf))
    known = np.flatnonzero(np.isfinite(logs.max(axis=1)))
    shares = np.rint(LEVELS * np.exp(logs[known] - logs[known].max(axis=1, keepdims=True)))
    blends = shares @ np.array(shades) / shares.sum(axis=1, keepdims=True)
    for row, blend in zip(known.tolist(), blends, strict=True):
        colours[row] = hex_colour(blend)
    return colours


# Where each component's weight is written.


def weight_tags(
    ellipses: Sequence[Ellipse], viewport: Viewport, scale: float, handles: Sequence[Floats]
) -> list[tuple[Ellipse, Floats]]:
    """In pixels: on the inner ellipse, or just outside a small one; if possible clear of tags, means and handles."""
    room = scale * TAG_ROOM
    tags = []
    means = [viewport.to_pixels(ellipse.mean) for ellipse in ellipses]
    taken = [*means, *map(viewport.to_pixels, handles)]
    for ellipse, mean in zip(ellipses, means, strict=True):
        if not ellipse.weight_text or not viewport.shows(mean):
            continue
        axes = ellipse.axes / viewport.pixel
        long, short = axes if np.hypot(*axes[0]) >= np.hypot(*axes[1]) else axes[::-1]
        upwards = short if short[1] < 0 else -short
        offsets = _TAG_DIRECTIONS @ np.array([long, upwards])
        reach = abs(offsets / room).max(axis=1, keepdims=True)
        places = mean + offsets / np.clip(reach, 1e-300, 1)
        clearance = abs((places[:, None] - np.array(taken)) / room).max(axis=2).min(axis=1)
        merit = np.minimum(clearance, 0.99) * viewport.shows(places, margin=-12)  # the first that is clear wins
        place = places[merit.argmax()]
        taken.append(place)
        if viewport.shows(place):
            tags.append((ellipse, place))
    return tags
