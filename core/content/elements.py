"""The elements that content is made of. Any text in them is plain text, which a renderer escapes."""

from __future__ import annotations

from base64 import b64decode
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction

from ..arrays import Floats, Integers
from ..caching import cached_property

GAP = "\t"  # between two statements on one line
RELATIONS = ("=", "≈", "<", ">", "≤", "≥", "≠", "∝", "⇒", "⇔")
SIGNS = ("+", "−")
OPENING = ("(", "[")
CLOSING = (")", "]")
FUNCTIONS = ("ln", "exp", "det", "tr", "diag", "softmax")
LARGE_OPERATORS = ("∑", "∏")


@dataclass(frozen=True)
class Symbol:
    """A letter in an equation, perhaps with a class's name below it."""

    letter: str
    below: str = ""
    above: str = ""
    mark: str = ""  # what it is on the canvas, as `kind` or `kind:class position`, such as `mean:0`


@dataclass(frozen=True)
class Name:
    """A user's words inside an equation."""

    text: str


@dataclass(frozen=True, eq=False)
class Matrix:
    """Make it with `as_term`, which gives a plain number if there is only one entry."""

    values: Floats  # a vector stands as a column; exact entries are `Fraction` objects
    resolution: Floats | None = None  # in the shape of the values: the difference that each must be able to show
    diagonal: bool = False  # the values are a diagonal matrix's diagonal
    places: int | None = None  # decimal places, where a sum has settled them


@dataclass(frozen=True)
class Rounded:
    """A number shown to so many decimal places."""

    value: float
    places: int


class Precise(float):
    """A number that is shown with the usual digits, or with more if those could not show a change of `resolution`."""

    __slots__ = ("resolution",)
    resolution: float

    def __new__(cls, value: float, resolution: float = 0.0) -> Precise:
        number = super().__new__(cls, value)
        number.resolution = resolution
        return number

    def __neg__(self) -> Precise:
        return Precise(-float(self), self.resolution)

    def __abs__(self) -> Precise:
        return Precise(abs(float(self)), self.resolution)

    def __truediv__(self, divisor: float) -> Precise:
        return Precise(float(self) / float(divisor), self.resolution / abs(float(divisor)))


class Percent(float):
    """A share from 0 to 1, which is shown as a percentage. A spreadsheet gets the share itself."""

    __slots__ = ()


@dataclass(frozen=True)
class Ratio:
    numerator: float
    denominator: float


@dataclass(frozen=True)
class Exp:
    """A positive number kept as its natural logarithm, so that 10⁻⁵⁰⁰ is not shown as 0."""

    log: float


@dataclass(frozen=True)
class Bar:
    """A fraction from 0 to 1, drawn in a class's colour."""

    share: float
    owner: str


@dataclass(frozen=True, eq=False)
class Struck:
    """Terms that cancel, shown struck out."""

    terms: Sequence[Term]


# A `str` is an operator of our own. "∑" is the sign of a sum, and `Symbol("∑", below, above)` is one with limits.
Term = str | int | float | Fraction | Rounded | Symbol | Name | Matrix | Ratio | Exp | Struck


@dataclass(frozen=True)
class Heading:
    text: str
    owner: str | None = None  # the class that it introduces
    remark: str = ""  # a quieter remark on the same line


@dataclass(frozen=True)
class FoldedHeading(Heading):
    """On a page of results, the window hides what follows it, up to the next heading, until it is clicked."""


@dataclass(frozen=True)
class Paragraph:
    text: str


@dataclass(frozen=True)
class Hint(Paragraph):
    """What the reader can do in the window. An export leaves it out."""


@dataclass(frozen=True)
class MarkdownText(Paragraph):
    """A lecturer's notes in a document: Markdown, with formulas between $ signs."""


@dataclass(frozen=True)
class Formula:
    """Symbols alone, in LaTeX. It never holds a fitted number.

    It is broken into lines to fit, so write it whole. `\\cancel{…}` strikes terms out, and `\\sum` takes limits.
    """

    latex: str


@dataclass(frozen=True, eq=False)
class Equation:
    """Give it = and unrounded numbers. Renderers give a sum's terms the same decimal places, write ≈ where
    arithmetic is rounded, and break lines between terms."""

    terms: Sequence[Term]

    @cached_property
    def comparable(self) -> list[object]:
        """Equal for equations that show the same thing."""
        return [term if type(term) in (str, Symbol, Name) else _comparable(term) for term in self.terms]


@dataclass(frozen=True, eq=False)
class Labelled(Equation):
    """Its first term is the title of a step, so on a page it starts at the margin, with later lines indented."""


# A pair is a count and its probability.
Cell = str | int | float | Fraction | Rounded | Exp | Bar | Equation | tuple[int, float] | None


@dataclass(frozen=True, eq=False)
class Grid:
    header: Sequence[Cell]
    rows: Sequence[Sequence[Cell]]


@dataclass(frozen=True, eq=False)
class ResultGrid(Grid):
    """A table of results. An export never abridges it, and in the window it can be sorted or clicked on."""

    name: str = ""  # for screen readers and tests
    sortable: bool = False
    shades: Floats | None = None  # from 0 to 1, for each cell to the right of the first column
    rows_behind: Callable[[int, int], Integers] | None = None  # the dataset's rows that a cell stands for


@dataclass(frozen=True)
class Illustration:
    """A figure in a document."""

    source: str  # a relative path, or a data URI
    title: str

    @property
    def png(self) -> bytes:
        """What a data URI holds. A path holds nothing."""
        _path, _marker, encoded = self.source.partition("data:image/png;base64,")
        return b64decode(encoded)


@dataclass(frozen=True, eq=False)
class Fold:
    """Detail that the window keeps behind its title until it is clicked. An export shows all of it.

    Give `content` as a function of no arguments, and a closed fold costs nothing. Read it through `elements`.
    """

    title: str
    content: Content | Callable[[], Content]
    key: str = ""  # tells it from other folds with the same title, so that it stays open as its numbers change

    @cached_property
    def elements(self) -> Content:
        return self.content() if callable(self.content) else self.content


Element = Heading | Paragraph | Formula | Equation | Grid | Illustration | Fold
Content = list[Element]


def unfolded(content: Content) -> Iterator[Element]:
    """Every element in reading order, with each fold followed by what it holds."""
    for element in content:
        yield element
        if isinstance(element, Fold):
            yield from unfolded(element.elements)


def same(first: Element, second: Element) -> bool:
    """Whether two elements show the same thing. False is always a safe answer."""
    if isinstance(first, Equation) and isinstance(second, Equation):
        return first.comparable == second.comparable
    return first == second


def _comparable(term: Term) -> object:
    if isinstance(term, Matrix) and term.values.size <= 100:
        resolution = None if term.resolution is None else term.resolution.tolist()
        return term.values.tolist(), term.values.dtype, resolution, term.diagonal, term.places
    if isinstance(term, Precise):
        return Precise, term, term.resolution
    return type(term), term  # 1/2 equals 0.5, but is shown differently


def is_tight(before: Term, after: Term) -> bool:
    """Whether no space stands between two terms."""
    if before in OPENING or after in CLOSING:
        return True
    if isinstance(before, Symbol):
        return after == "(" and before.letter in ("g", "J")  # the names of functions
    return after == "(" and before in ("ln", "exp", "softmax")


def is_sign_of_number(terms: Sequence[Term], at: int) -> bool:
    """Whether the + or − at this position belongs to what follows it, and does not join two terms."""
    before = terms[at - 1] if at > 0 else "("
    return isinstance(before, str) and before in (*OPENING, *RELATIONS, *SIGNS, GAP, "·", "×", "/", ",")
