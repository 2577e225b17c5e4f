"""Generated drawings, and the brush's spray."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from ..arrays import Floats
from ..language import N_
from .dataset import Dataset

Random: TypeAlias = "np.random.Generator"  # quoted, so that numpy.random is not imported at launch


def spray(centre: Floats, radii: Floats, count: int, random: Random) -> Floats:
    """Points that thin out towards the edge of a brush and never pass it."""
    distance = np.sqrt(-0.5 * np.log1p(-random.random(count) * (1 - np.exp(-2))))
    return centre + radii * distance[:, None] * _circle(random.uniform(0, 2 * np.pi, count))


def _circle(angles: Floats) -> Floats:
    return np.column_stack([np.cos(angles), np.sin(angles)])


def _cloud(
    random: Random, count: int, mean: tuple[float, float], deviations: tuple[float, float], degrees: float = 0
) -> Floats:
    """Gaussian points, with these standard deviations along axes that are rotated by `degrees`."""
    axes = _circle(np.radians([degrees, degrees + 90])) * np.array(deviations)[:, None]
    return random.standard_normal((count, 2)) @ axes + mean


def _two_clouds(random: Random) -> list[Floats]:
    return [
        _cloud(random, 40, mean=(-2.6, 1.8), deviations=(2.6, 1.5), degrees=30),
        _cloud(random, 40, mean=(2.6, -1.8), deviations=(2.6, 1.5), degrees=30),
    ]


def _three_clouds(random: Random) -> list[Floats]:
    return [
        _cloud(random, 40, mean=(-4.2, -2.2), deviations=(2.2, 1.3), degrees=-40),
        _cloud(random, 40, mean=(4.2, -2.2), deviations=(2.2, 1.3), degrees=40),
        _cloud(random, 40, mean=(0, 3.6), deviations=(2.4, 1.3)),
    ]


def _ring(random: Random) -> list[Floats]:
    return [
        _cloud(random, 60, mean=(0, 0), deviations=(1.5, 1.5)),
        random.normal(6.2, 0.8, (90, 1)) * _circle(random.uniform(0, 2 * np.pi, 90)),
    ]


def _cross(random: Random) -> list[Floats]:
    return [
        _cloud(random, 70, mean=(0, 0), deviations=(4.2, 0.8), degrees=45),
        _cloud(random, 70, mean=(0, 0), deviations=(4.2, 0.8), degrees=-45),
    ]


def _moons(random: Random) -> list[Floats]:
    arcs = []
    for _ in range(2):
        arc = 5.2 * _circle(random.uniform(0, np.pi, 70)) - [2.6, 1.2]
        arcs.append(arc + random.normal(0, 0.6, (70, 2)))
    return [arcs[0], -arcs[1]]


SHAPES: dict[str, tuple[str, Callable[[Random], list[Floats]]]] = {
    "two-clouds": (N_("Two clouds"), _two_clouds),
    "three-clouds": (N_("Three clouds"), _three_clouds),
    "ring": (N_("A ring around a cloud"), _ring),
    "cross": (N_("A cross"), _cross),
    "moons": (N_("Two moons"), _moons),
}


def shape(name: str, seed: int = 1) -> Dataset:
    _title, generate = SHAPES[name]
    groups = generate(np.random.default_rng(seed))
    labels = np.repeat(range(len(groups)), [len(group) for group in groups])
    drawing = Dataset.drawing([str(k + 1) for k in range(len(groups))])
    return drawing.with_rows(np.concatenate(groups).round(3), labels)
