"""An empty window needs no code that fits or shades. It is imported soon after the window is up, or on first use."""

import sys
from importlib import import_module

MODULES = (
    "contourpy",
    "core.analysis.evaluation.predictions",
    "core.explanations.pages.parameters",
    "core.fitting.em",
    "core.plane.captions",
    "core.plane.surfaces.choice",
)


def import_the_rest() -> None:
    for name in MODULES:
        import_module(name)
    if sys.platform == "win32":  # loading its font library on a worker thread can deadlock with the window's timers
        import_module("matplotlib")
