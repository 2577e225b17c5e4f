"""The legend of a scene's plot."""

from __future__ import annotations

from typing import Any

import numpy as np
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from ...language import _
from ...plane.boundary import shows_band
from ...plane.marks import rings_of, rings_title
from ...plane.points import NO_CLASS
from ...plane.scene import Scene
from .overlap import error_key
from .style import HATCH, PAPER, SHAPES, type_scale

MOST_CLASSES = 40


def legend_entries(scene: Scene) -> list[tuple[Any, str]]:
    analysis, dataset = scene.analysis, scene.analysis.document.dataset

    def key(marker: str = "", line: Any = "none", **style: Any) -> Line2D:
        size = style.pop("markersize", 6) * type_scale()
        return Line2D([], [], marker=marker, linestyle=line, markersize=size, **{"color": PAPER.ink, **style})

    entries: list[tuple[Any, str]] = [
        (key(SHAPES[label.marker], color=colour), label.name)
        for label, colour, count in zip(dataset.classes, scene.colours, dataset.counts, strict=True)
        if count or analysis.document.given
    ][:MOST_CLASSES]
    if len(dataset) > dataset.counts.sum():
        entries.append((key("o", color=NO_CLASS, markerfacecolor="none"), _("No class")))
    if scene.sample_markers:
        entries.append((key("o", alpha=0.3, markeredgewidth=0), _("Drawn from the model")))
    if scene.test_markers:
        entries.append((key("s", markerfacecolor="none", markeredgewidth=0.5, markersize=8), _("Test point")))
    if scene.ellipses and scene.shows("means"):
        fill = "white" if scene.view.figure.grey else "#b9bdc6"
        entries.append((key("X", markerfacecolor=fill, markeredgewidth=0.7, markersize=8), _("Mean")))
    if scene.ellipses and scene.shows("ellipses"):
        mixed = any(ellipse.components > 1 for ellipse in scene.ellipses)
        title = _("Component: weight, 1σ and 2σ") if mixed else _("1σ and 2σ") if 2 in scene.deviations else "1σ"
        entries.append((key(line="-", color="#8a909c", linewidth=1), title))
    if analysis.decides and scene.shows("boundary"):
        entries.append((key(line="-"), _("Boundary")))
    if shows_probe(scene):
        entries.append((key(markersize=8, **probe_style(scene)), _("Probe")))
    if shows_band(scene):
        entries.append((Patch(linewidth=0.5, **HATCH), _("Declined")))
    entries += [(key(line=(0, overlay.dashes), color=overlay.colour), _(overlay.name)) for overlay in scene.overlays]
    if scene.shows("errors") and len(rings_of(scene).places):
        entries.append((key("o", markerfacecolor="none", markeredgewidth=0.7, markersize=9), rings_title(scene)))
    if scene.shows("errors") and scene.plane.given and scene.plane.line and scene.surface:
        entries.append((error_key(), _("Error")))
    return entries


def shows_probe(scene: Scene) -> bool:
    """A probe with a blank feature has no one place."""
    return scene.probe is not None and not np.isnan(scene.probe).any() and not scene.plane.line


def probe_style(scene: Scene) -> dict[str, Any]:
    return {"marker": "o", "color": "white" if scene.view.figure.grey else "#ffc400", "markeredgecolor": PAPER.ink}
