"""Formulas that users write. TeX is a programming language, so only its mathematical notation is let through."""

import re

from .tex_characters import MATH
from .typesetting import formula_svg

LONGEST = 1000  # characters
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


def checked_formula(source: str) -> str | None:
    """The formula in ASCII, or None if it has anything but balanced, known notation."""
    latex = "".join(f"{MATH[sign]} " if sign in MATH else sign for sign in " ".join(source.split()))
    # ^^5c is another way to write a backslash.
    if not latex or len(latex) > LONGEST or not re.fullmatch("[ -~]+", latex) or "^^" in latex:
        return None
    opened: list[str] = []
    for token in _TOKEN.findall(latex):
        kind, _brace, environment = token.rstrip("}").replace(" ", "").partition("{")
        if kind in (r"\begin", r"\end") and environment not in _ENVIRONMENTS:
            return None
        if token in ("{", r"\left") or kind == r"\begin":
            opened.append(environment or token)
        elif token in ("}", r"\right") or kind == r"\end":
            if not opened or opened.pop() != {"}": "{", r"\right": r"\left"}.get(token, environment):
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
    return token[1:] in _COMMANDS if token.startswith("\\") else token not in "#$%"
