"""The typeface of all mathematics, STIX Two Math, and formulas drawn in it as SVG."""

from __future__ import annotations

import re
import warnings
from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path
from string import ascii_letters
from threading import Lock
from typing import NamedTuple

from ..libraries import ziamath, ziamath_tex
from .tex_characters import MATH
from .wrapping import AT_GAP, formula_breaks, spans

FACE = "STIX Two Math"
AXIS = 0.258  # the height of a minus sign or a fraction's bar above the baseline, in ems
LONGEST_FORMULA = 2000  # characters
VARIABLE = (  # a letter that is a variable, within a name in an equation
    r"^[^\W\d](?=\(.*\)$|\d*²?$)"  # the P of P(…), or a name of one letter
    r"|(?<=\| )x(?=\)$)|(?<=\()[xz](?=\)$| \|)"  # the x of P(… | x) and p(x | …), and the z of σ(z)
    r"|\b[Cxωα](?=[₀-₉₋])"  # C₁, x₁, ω₁ and α₁
)

_lock = Lock()  # ziamath's settings and font tables are global

# The face has no italic style. Its italic letters are characters of their own, in Unicode's mathematical alphabets.
_ITALIC = (
    {ord(letter): 0x1D434 + at for at, letter in enumerate(ascii_letters[26:] + ascii_letters[:26])}
    | {ord("α") + at: 0x1D6FC + at for at in range(25)}
    | {ord("h"): 0x210E, ord("Σ"): 0x1D6BA}  # the covariance is bold, which tells it from the sign of a sum
)

# What a formula that a user writes may hold
LONGEST_USER_FORMULA = 1000  # characters
DEEPEST = 12  # braces within braces

_STRUCTURE = "frac dfrac tfrac binom sqrt left right big Big bigl bigr Bigl Bigr begin end"
_STYLES = "text textbf mathbf mathrm mathit mathsf mathcal boldsymbol operatorname displaystyle limits"
_ACCENTS = "hat widehat bar overline underline tilde widetilde vec dot underbrace overbrace"
_FUNCTIONS = "ln log exp det max min arg sup inf lim sin cos tan tanh Pr"
_SIGNS = "top leq geq neq to gets iff implies mapsto dots ldots vert lvert rvert lVert rVert colon quad qquad"
_COMMANDS = {
    *" ".join([_STRUCTURE, _STYLES, _ACCENTS, _FUNCTIONS, _SIGNS]).split(),
    *re.findall(r"\\([A-Za-z]+)", " ".join(MATH.values())),
    *",;:! {}|%\\",
}
_ENVIRONMENTS = {"matrix", "bmatrix", "pmatrix", "vmatrix", "cases", "aligned"}
_TOKEN = re.compile(r"\\(?:begin|end)\s*\{[A-Za-z]*\}|\\[A-Za-z]+|\\.|.", re.DOTALL)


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
    """With italics for the variables of such names as P(C₁ | x), σ(z) and u1."""
    return re.sub(VARIABLE, lambda match: variable(match.group()), words)


def with_bold_sigma(latex: str) -> str:
    return re.sub(r"(?<!\\boldsymbol\{)(?<!\\mathbf\{)\\Sigma(?![A-Za-z])", r"{\\boldsymbol{\\Sigma}}", latex)


@lru_cache(maxsize=4096)
def formula_svg(latex: str, size: float, colour: str) -> bytes:
    """It takes a twentieth of a second, so the window calls it on a worker thread."""
    with _lock, warnings.catch_warnings(action="ignore", category=DeprecationWarning):  # of its font loader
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
        try:
            mathml = ziamath_tex.tex2mml(latex)
        except Exception:
            return False
    return not re.search(r"<mi[^>]*>\\[A-Za-z]|[\u2e80-\ud7ff\uff00-\uffef]", mathml)


# Formulas that users write


def checked_formula(source: str) -> str | None:
    """A user's formula in ASCII, or None if it has anything but balanced, known notation.

    TeX is a programming language, so only its mathematical notation is let through.
    """
    source = " ".join(source.split())
    latex = "".join(f"{MATH[sign]} " if sign in MATH else sign for sign in source)
    # ^^5c is another way to write a backslash.
    if not latex or len(latex) > LONGEST_USER_FORMULA or not re.fullmatch("[ -~]+", latex) or "^^" in latex:
        return None
    openers = {"}": "{", r"\right": r"\left"}
    opened: list[str] = []
    for token in _TOKEN.findall(latex):
        command, _brace, environment = token.rstrip("}").replace(" ", "").partition("{")
        if command in (r"\begin", r"\end") and environment not in _ENVIRONMENTS:
            return None
        if token in ("{", r"\left") or command == r"\begin":
            opened.append(environment or token)
        elif token in openers or command == r"\end":
            if not opened or opened.pop() != openers.get(token, environment):
                return None
        elif not _is_allowed(token, in_environment=bool(opened) and opened[-1] in _ENVIRONMENTS):
            return None
        if len(opened) > DEEPEST:
            return None
    return None if opened else latex


def user_formula_svg(latex: str, size: float, colour: str) -> bytes | None:
    """None if it cannot be typeset, as when a fraction lacks its denominator."""
    try:
        return formula_svg(latex, size, colour)
    except Exception:  # the typesetter's errors have no common class
        return None


def _is_allowed(token: str, in_environment: bool) -> bool:
    if token in ("&", r"\\"):
        return in_environment
    if token.startswith("\\"):
        return token[1:] in _COMMANDS
    return token not in "#$%"
