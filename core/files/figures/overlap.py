"""For a problem: the error under its curves, its thresholds, and the posteriors in its cells."""

from __future__ import annotations

from typing import Any

from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.patches import Patch

from ...plane.maps import Paper
from ...plane.marks import cell_labels
from ...plane.one_feature import overlap_in
from ...plane.scene import Scene
from ...plane.viewport import Viewport

INK = Paper().ink
ERROR: dict[str, Any] = {
    "facecolor": to_rgba(INK, 0.15),
    "edgecolor": to_rgba(INK, 0.6),
    "hatch": "xxxx",
    "linewidth": 0,
}


def draw_overlap(axes: Axes, scene: Scene, viewport: Viewport) -> None:
    for (x, y), text in cell_labels(scene):
        axes.text(x, y, text, size="small", ha="center", va="center", clip_on=True, zorder=7).set_in_layout(False)
    if (overlap := overlap_in(scene, viewport)) is None:
        return
    if scene.shows("errors"):
        for heights in overlap.errors.T:
            axes.fill_between(overlap.xs, heights, **ERROR)
    if scene.shows("boundary"):
        box = {"boxstyle": "round,pad=0.3,rounding_size=0.7", "fc": "white", "ec": INK, "lw": 0.7}
        for threshold in overlap.thresholds:
            axes.annotate(
                threshold.text,
                (threshold.x, 1),
                (0, -11 - 15 * threshold.line),
                xycoords=axes.get_xaxis_transform(),
                textcoords="offset points",
                size="small",
                ha="center",
                va="center",
                bbox=box,
                zorder=7,
            ).set_in_layout(False)


def error_key() -> Patch:
    return Patch(**ERROR)
