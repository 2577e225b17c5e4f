"""The typeface of all mathematics, STIX Two Math, and formulas drawn in it as SVG."""

import re
import warnings
from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path
from string import ascii_letters
from threading import Lock
from typing import NamedTuple

from .wrapping import AT_GAP, formula_breaks, spans

FACE = "STIX Two Math"
AXIS = 0.258  # the height of a minus sign or a fraction's bar above the baseline, in ems
LONGEST_FORMULA = 2000  # characters

_lock = Lock()  # ziamath's settings and font tables are global

# The face has no italic style. Its italic letters are characters of their own, in Unicode's mathematical alphabets.
_ITALIC = (
    {ord(letter): 0x1D434 + at for at, letter in enumerate(ascii_letters[26:] + ascii_letters[:26])}
    | {ord("α") + at: 0x1D6FC + at for at in range(25)}
    | {ord("h"): 0x210E, ord("Σ"): 0x1D6BA}  # the covariance is bold, which tells it from the sign of a sum
)


class Drawing(NamedTuple):
    svg: bytes
    width: float
    height: float
    ascent: float  # from the top to the baseline


def face_file() -> Path:
    """It comes with ziamath, which is slow to import."""
    package = find_spec("ziamath")
    assert package and package.origin
    return Path(package.origin).parent / "fonts" / "STIXTwoMath-Regular.ttf"


def variable(letter: str) -> str:
    """A letter in italics. A word stays upright."""
    if letter == "ŷ":
        return "y".translate(_ITALIC) + "\u0302"
    return letter.translate(_ITALIC) if len(letter) == 1 else letter


@lru_cache(maxsize=512)
def with_variables(words: str) -> str:
    """With italics for the variables of such names as P(A | x), σ(z) and x1."""
    pattern = r"^[^\W\d](?=\(.*\)$|\d*²?$)|(?<=\| )x(?=\)$)|(?<=\()[xzk](?=\)$| \|)"
    return re.sub(pattern, lambda match: variable(match.group()), words)


def with_bold_sigma(latex: str) -> str:
    return re.sub(r"(?<!\\boldsymbol\{)(?<!\\mathbf\{)\\Sigma(?![A-Za-z])", r"{\\boldsymbol{\\Sigma}}", latex)


@lru_cache(maxsize=4096)
def formula_svg(latex: str, size: float, colour: str) -> bytes:
    """It takes a twentieth of a second, so the window calls it on a worker thread."""
    with _lock, warnings.catch_warnings(action="ignore", category=DeprecationWarning):  # of its font loader
        import ziamath

        ziamath.config.svg2 = False  # Qt cannot read SVG 2's symbols
        latex = re.sub(r"\\(ln|log|exp|det)(?![A-Za-z])(?!\s*(?:[(\[_^]|\\left))", r"\\\1\\,", with_bold_sigma(latex))
        latex = re.sub(r"(?<=[\w})])\s*(?<!\\left)(?=\\(?:ln|log|exp|det)(?![A-Za-z]))", r"\\,", latex)
        return str(ziamath.Latex(latex, size=size, color=colour).svg()).encode()


@lru_cache(maxsize=1024)
def formula_drawings(latex: str, size: float, colour: str) -> tuple[Drawing, ...]:
    """One for each piece between `formula_breaks`; none if it cannot be typeset, and so is to be shown as text."""
    if len(latex) > LONGEST_FORMULA or not _is_typesettable(latex):
        return ()
    breaks = formula_breaks(latex)
    drawings = []
    for start, span in zip(breaks, spans(breaks, len(latex)), strict=True):
        # An empty group stands for what comes before, so that a leading sign is spaced as one between two terms.
        source = latex[span] if start.rank == AT_GAP else "{}" + latex[span]
        try:
            svg = formula_svg(source, size, colour)
        except Exception:  # ziamath and its parser raise errors of many unrelated classes
            return ()
        box = re.search(rb'viewBox="([^"]+)"', svg)
        assert box
        _left, top, width, height = map(float, box.group(1).split())
        drawings.append(Drawing(svg, width, height, -top))
    return tuple(drawings)


def _is_typesettable(latex: str) -> bool:
    """ziamath would print an unknown command's name, and a box for a Chinese character."""
    with _lock, warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        from ziamath.tex import tex2mml

        try:
            mathml = tex2mml(latex)
        except Exception:
            return False
    return not re.search(r"<mi[^>]*>\\[A-Za-z]|[\u2e80-\ud7ff\uff00-\uffef]", mathml)
