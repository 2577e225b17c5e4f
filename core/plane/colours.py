"""The colours of a plot: the paper, the tints of a map, and the shades of a mixture's components."""

from __future__ import annotations

import colorsys
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from ..arrays import Floats

NO_CLASS = "#8a909c"
LEFT_OUT = "#b0b5bf"  # a class that is not in the model
HIGHLIGHT = "#ffc400"  # the probe, the selection, and what a symbol in a formula points to

Pixels = NDArray[np.uint32]  # 0xAARRGGBB


@dataclass(frozen=True)
class Paper:
    background: str = "#ffffff"
    ink: str = "#1f2430"
    depth: float = 0.4  # how much of a class's colour its deepest tint has; pale, to leave the points readable
    void: str = "#b9bdc6"  # where no class is possible
    neutral: str = "#777777"  # stands for any class, in a colour bar
    least_contrast: float = 1.0  # of a marker or a line against the background; 1 asks for nothing

    def bright(self, colour: str) -> str:
        """The colour as it is drawn: lightened if the paper is dark, and with the least contrast."""
        return component_shade(colour, 0, 1, self)


def rgb(colour: str) -> Floats:
    """From "#rrggbb" to three numbers between 0 and 255."""
    return np.array([int(colour[at : at + 2], 16) for at in (1, 3, 5)], float)


def hex_colour(colour: Floats) -> str:
    return "#" + bytes(round(part) for part in colour.tolist()).hex()


def contrast(first: str, second: str) -> float:
    """The contrast ratio of WCAG 2, from 1 for equal colours to 21 for black and white."""
    darker, lighter = sorted([_luminance(first), _luminance(second)])
    return (lighter + 0.05) / (darker + 0.05)


def _luminance(colour: str) -> float:
    encoded = rgb(colour) / 255
    linear = np.where(encoded <= 0.04045, encoded / 12.92, ((encoded + 0.055) / 1.055) ** 2.4)
    return float(linear @ [0.2126, 0.7152, 0.0722])


def packed(colours: Floats) -> Pixels:
    """From (…, 3): red, green and blue."""
    red, green, blue = np.moveaxis(np.rint(colours).astype(np.uint32), -1, 0)
    return 0xFF000000 | red << 16 | green << 8 | blue


def unpacked(pixels: Pixels) -> NDArray[np.uint8]:
    """(…, 4): red, green, blue and alpha."""
    return np.stack([(pixels >> shift).astype(np.uint8) for shift in (16, 8, 0, 24)], axis=-1)


@lru_cache(maxsize=1024)
def ramp(paper: Paper, colour: str, steps: int, depth: float = 1.0, start: float = 0.0) -> Pixels:
    """Tints of a colour, from `start` to `depth` times the paper's deepest tint."""
    fractions = np.linspace(start * paper.depth, min(1.0, paper.depth * depth), steps)[:, None]
    return packed(rgb(paper.background) * (1 - fractions) + rgb(colour) * fractions)


@lru_cache(maxsize=2048)
def component_shade(colour: str, component: int, components: int, paper: Paper) -> str:
    """The shades lie on a circle of lightness and hue about the class's colour, so none is a mix of the others."""
    hue, lightness, saturation = colorsys.rgb_to_hls(*rgb(colour) / 255)
    dark_paper = rgb(paper.background).mean() < 128
    if components > 1:
        angle = 2 * np.pi * component / components + 0.4
        lightness = 0.57 - 0.12 * np.cos(angle) if dark_paper else 0.38 - 0.13 * np.cos(angle)
        hue_swing = -0.07 if hue < 0.25 else 0.1  # warm hues are told apart more easily
        hue = (hue + hue_swing * np.sin(angle)) % 1
        saturation *= 0.9
    elif dark_paper:
        lightness = max(lightness, 0.6)
    for moved in np.linspace(lightness, 1 if dark_paper else 0, 50):  # away from the paper, until it shows
        shade = hex_colour(255 * np.array(colorsys.hls_to_rgb(hue, moved, saturation)))
        if contrast(shade, paper.background) >= paper.least_contrast:
            break
    return shade
