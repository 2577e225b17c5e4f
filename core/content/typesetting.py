"""Formulas as SVG."""

import warnings
from functools import cache
from threading import Lock

_lock = Lock()  # ziamath's settings and font tables are global


@cache
def formula_svg(latex: str, size: float, colour: str) -> bytes:
    """It takes a twentieth of a second, so the window calls it on a worker thread."""
    with _lock, warnings.catch_warnings(action="ignore", category=DeprecationWarning):  # of its font loader
        import ziamath

        ziamath.config.svg2 = False  # Qt cannot read SVG 2's symbols
        return str(ziamath.Latex(latex, size=size, color=colour).svg()).encode()
