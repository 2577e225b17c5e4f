"""The colours of a map. Depth shows the value, on a tint pale enough to leave the points readable."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from ..arrays import Floats

Pixels = NDArray[np.uint32]  # 0xAARRGGBB


@dataclass(frozen=True)
class Paper:
    background: str = "#ffffff"
    ink: str = "#1f2430"
    depth: float = 0.4  # how much of a class's colour its deepest tint has
    void: str = "#b9bdc6"  # where no class is possible


def rgb(colour: str) -> Floats:
    return np.array([int(colour[at : at + 2], 16) for at in (1, 3, 5)], float)


def packed(colours: Floats) -> Pixels:
    red, green, blue = np.moveaxis(np.rint(colours).astype(np.uint32), -1, 0)
    return 0xFF000000 | red << 16 | green << 8 | blue


def unpacked(pixels: Pixels) -> NDArray[np.uint8]:
    """(…, 4): red, green, blue and alpha."""
    return np.stack([(pixels >> shift).astype(np.uint8) for shift in (16, 8, 0, 24)], axis=-1)


@lru_cache(maxsize=1024)
def ramp(paper: Paper, colour: str, steps: int, depth: float = 1.0, start: float = 0.0) -> Pixels:
    """From the paper, or from so much of the way, to the colour's deepest tint."""
    fractions = np.linspace(start * paper.depth, min(1.0, paper.depth * depth), steps)[:, None]
    return packed(rgb(paper.background) * (1 - fractions) + rgb(colour) * fractions)
