"""Where each component's weight is written."""

from collections.abc import Sequence

import numpy as np

from ..arrays import Floats
from .ellipses import Ellipse
from .viewport import Viewport

ROOM = np.array([40.0, 19.0])  # pixels between the middles of two tags that do not touch
# From the short axis, where a tag hides the fewest points, towards the long one.
_ANGLES = np.radians([90, 270, 55, 125, 235, 305, 0, 180])
_DIRECTIONS = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])


def weight_tags(ellipses: Sequence[Ellipse], viewport: Viewport, scale: float = 1.0) -> list[tuple[Ellipse, Floats]]:
    """In pixels: on the inner ellipse, or just outside a small one, and where possible clear of tags and means."""
    if not any(ellipse.weight_text for ellipse in ellipses):
        return []
    room, tags = scale * ROOM, []
    taken = [viewport.to_pixels(ellipse.mean) for ellipse in ellipses]
    for ellipse, mean in zip(ellipses, list(taken), strict=True):
        if not ellipse.weight_text or not viewport.shows(mean):
            continue
        axes = ellipse.axes / viewport.pixel
        long, short = axes if np.hypot(*axes[0]) >= np.hypot(*axes[1]) else axes[::-1]
        offsets = _DIRECTIONS @ np.array([long, short if short[1] < 0 else -short])
        reach = abs(offsets / room).max(axis=1, keepdims=True)
        places = mean + offsets / np.clip(reach, 1e-300, 1)
        clearance = abs((places[:, None] - np.array(taken)) / room).max(axis=2).min(axis=1)
        taken.append(places[np.argmax(np.minimum(clearance, 0.99) * viewport.shows(places, -12))])
        if viewport.shows(taken[-1]):
            tags.append((ellipse, taken[-1]))
    return tags
