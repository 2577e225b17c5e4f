"""Equations as Office Math (OMML), which Word edits as its own.

Both kinds of equation are first written as MathML, by mathml.py. MathML is a flat row of signs where Office Math is a
tree, so brackets are paired here, and each sum is given the terms that it sums.

LibreOffice reads Office Math as an expression, and shows an error for an operator that lacks an operand or a bracket
that lacks its partner. Such signs are marked as literal. Nor does it break an equation, so the lines are broken here.
"""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence
from html import escape
from typing import NamedTuple
from xml.etree.ElementTree import Element as Node
from xml.etree.ElementTree import fromstring

from .elements import RELATIONS, Equation, Formula, Matrix, Term
from .mathml import MathMl, formula_tree
from .numbers import DIGITS, matrix_places
from .plain import text_width
from .sums import round_terms
from .wrapping import AT_GAP, SMALLEST, Break, formula_breaks, lines, spans, term_breaks

MATRIX_LIMIT = 10  # rows and columns of a matrix, if the page is wide enough
ABRIDGED = 5  # those of a matrix that cannot be shown whole
TALLEST_VECTOR = 4  # a longer one is written as a row, transposed
INDENT = 2.0  # of a line that continues another, in ems

_OPENING = "([{⟨"
_CLOSING = ")]}⟩"
_BARS = "|‖"
_LARGE = ("∑", "∏", "∫")
_ENDS_A_SUM = (*RELATIONS, "+", "−", ",", "←", "→", "⟺", "⟹")
_BINARY = (*_ENDS_A_SUM, "×", "·", "⋅", "∣", "∈", "∼", "±")
_ACCENTS = {"^": "\u0302", "~": "\u0303", "¯": "\u0305", "―": "\u0305", "→": "\u20d7", "˙": "\u0307"}
_BRACES = ("⏞", "⏟")
_LIMITS = ("max", "min", "sup", "inf", "lim", "argmax", "argmin")
_SCRIPTED = {  # the scripts that each has, after its base
    "msub": ("sub",),
    "msup": ("sup",),
    "msubsup": ("sub", "sup"),
    "munder": ("sub",),
    "mover": ("sup",),
    "munderover": ("sub", "sup"),
}
_SCRIPT_CHARACTERS = "[₀-₉₋]+|[⁰¹²³⁴-⁹⁻ᵀ]+"
_THIN_SPACE = "\u2009"
_TOKENS = ("mi", "mn", "mo", "mtext")
_ALPHABETS = ("script", "fraktur", "double-struck", "sans-serif")
_FONT = '<w:rPr><w:rFonts w:ascii="Cambria Math" w:hAnsi="Cambria Math"/></w:rPr>'


class Math(NamedTuple):
    xml: str  # what an m:oMath holds
    width: float  # roughly, in ems


class Line(NamedTuple):
    math: Math
    continues: bool  # whether it is indented, as the rest of the line above


def cell_math(terms: Sequence[Term]) -> Math:
    """For a table, whose rows stay one line high."""
    tree = fromstring(MathMl(DIGITS, MATRIX_LIMIT).inline(terms))
    _slant_fractions(tree)
    return _row([tree])


def _terms_math(terms: Sequence[Term], most: int) -> Math:
    return _row([fromstring(MathMl(DIGITS, most).inline(terms))])


def formula_math(latex: str) -> Math | None:
    """None if it cannot be typeset, as when a fraction lacks its denominator."""
    tree = formula_tree(latex)
    return None if tree is None else _row([tree])


def displayed_math(element: Equation | Formula, room: float) -> list[Line]:
    """In lines of at most `room` ems. There are none for a formula that cannot be typeset."""
    if isinstance(element, Formula):
        return _formula_lines(element.latex, room)
    terms = _with_vectors_as_rows(round_terms(element.terms, DIGITS))
    breaks = term_breaks(terms)
    pieces = [terms[span] for span in spans(breaks, len(terms))]
    for most in _matrix_limits(terms):
        widths = [_terms_math(piece, most).width for piece in pieces]
        if max(widths) <= room - 2 * INDENT:
            break
    found = []
    for row in _rows(breaks, widths, room):
        math = _terms_math([term for k in row for term in pieces[k]], most)
        found.append(Line(math, breaks[row[0]].rank != AT_GAP))
    return found


def _with_vectors_as_rows(terms: Sequence[Term]) -> Sequence[Term]:
    """Beside a matrix, or with a transpose of its own, a vector stays a column."""
    matrices = [term for term in terms if isinstance(term, Matrix)]
    are_long_vectors = all(m.values.ndim == 1 and not m.diagonal and len(m.values) > TALLEST_VECTOR for m in matrices)
    if not are_long_vectors or any(isinstance(term, str) and "ᵀ" in term for term in terms):
        return terms
    written: list[Term] = []
    for term in terms:
        if isinstance(term, Matrix):
            resolution = None if term.resolution is None else term.resolution[None]
            written += [Matrix(term.values[None], resolution, places=matrix_places(term, DIGITS)), "ᵀ"]
        else:
            written.append(term)
    return written


def _matrix_limits(terms: Sequence[Term]) -> list[int]:
    """How many rows and columns to try, from the most."""
    heights = [len(term.values) for term in terms if isinstance(term, Matrix)]
    tallest = max(heights, default=0)
    if tallest <= 1:
        return list(range(MATRIX_LIMIT, 2, -1))
    abridged = list(range(ABRIDGED, 2, -1))
    return [MATRIX_LIMIT, *abridged] if tallest <= MATRIX_LIMIT else abridged


def _formula_lines(latex: str, room: float) -> list[Line]:
    if formula_math(latex) is None:
        return []
    breaks = formula_breaks(latex)
    pieces = [latex[span] for span in spans(breaks, len(latex))]
    widths = [_formula_or_text(piece).width for piece in pieces]
    found = []
    for row in _rows(breaks, widths, room):
        math = _formula_or_text("".join(pieces[k] for k in row))
        found.append(Line(math, breaks[row[0]].rank != AT_GAP))
    return found


def _formula_or_text(latex: str) -> Math:
    return formula_math(latex) or _words(latex)


def _rows(breaks: Sequence[Break], widths: Sequence[float], room: float) -> list[list[int]]:
    """`lines` lets a line run over where the window would shrink it. A page does not shrink it."""
    rows = lines(breaks, widths, room, INDENT)
    if any(sum(widths[k] for k in row) > room for row in rows):
        return lines(breaks, widths, room * SMALLEST, INDENT)
    return rows


# Rows


def _row(nodes: Sequence[Node]) -> Math:
    nodes = _with_scripts_attached(_with_brackets_paired(_flattened(nodes)))
    parts = []
    at = 0
    while at < len(nodes):
        node = nodes[at]
        end = at + 1
        if _sign(_base(node)) in _LARGE:
            while end < len(nodes) and _sign(nodes[end]) not in _ENDS_A_SUM and not _is_gap(nodes[end]):
                end += 1
            parts.append(_sum(node, nodes[at + 1 : end]))
        elif _sign(node) in _BINARY:
            parts.append(_binary(nodes, at))
        elif _is_function(node) or _is_thin_space(node):
            parts.append(_spaced(nodes, at))
        else:
            parts.append(_node(node))
        at = end
    return _joined(parts)


def _joined(parts: Sequence[Math]) -> Math:
    return Math("".join(part.xml for part in parts), sum(part.width for part in parts))


def _flattened(nodes: Sequence[Node]) -> list[Node]:
    """Without the groups that only MathML needs. What \\left and \\right enclose becomes a pair of brackets."""
    flat: list[Node] = []
    for node in nodes:
        if node.tag in _TOKENS and not node.text:
            continue
        if node.get("class") == "struck" or node.tag not in ("math", "mrow", "mstyle", "mpadded"):
            flat.append(node)
        elif len(node) and node[0].get("fence") and node[0].get("form") == "prefix":
            is_closed = len(node) > 1 and node[-1].get("fence")  # the brace of `cases` is not
            closing = _sign(node[-1]) if is_closed else ""
            flat.append(_fenced(_sign(node[0]), node[1:-1] if is_closed else node[1:], closing))
        else:
            flat += _flattened(list(node))
    return flat


def _with_brackets_paired(nodes: Sequence[Node]) -> list[Node]:
    """In MathML the square of (x − μ)² is on the last bracket. Here it moves to the whole."""
    paired: list[Node] = []
    opened: list[int] = []  # the places in `paired` of the brackets that are open
    for node in nodes:
        sign = _sign(_base(node))
        last = _sign(paired[opened[-1]]) if opened else ""
        closes_bar = sign == last and _is_one_of(sign, _BARS)
        if _is_one_of(sign, _CLOSING):
            while opened and _sign(paired[opened[-1]]) in _BARS:  # the bar of P(C | x) has no partner
                opened.pop()
        if opened and (closes_bar or _is_one_of(sign, _CLOSING)):
            start = opened.pop()
            group = _fenced(_sign(paired[start]), paired[start + 1 :], sign)
            if node.tag in _SCRIPTED:
                group = _parent(node.tag, [group, *node[1:]])
            paired[start:] = [group]
            continue
        if _is_one_of(_sign(node), _OPENING + _BARS):
            opened.append(len(paired))
        paired.append(node)
    return paired


def _with_scripts_attached(nodes: Sequence[Node]) -> list[Node]:
    """Characters such as ² and ₁ become real scripts of what they follow."""
    attached: list[Node] = []
    for node in nodes:
        text = node.text or ""
        if attached and re.fullmatch(_SCRIPT_CHARACTERS, text):
            script = _leaf("mn", unicodedata.normalize("NFKC", text))
            tag = "msub" if "₀" <= text[0] <= "₋" else "msup"
            attached[-1] = _parent(tag, [attached[-1], script])
        else:
            attached.append(node)
    return attached


def _is_one_of(sign: str, signs: str) -> bool:
    return len(sign) == 1 and sign in signs


def _fenced(opening: str, inside: Sequence[Node], closing: str) -> Node:
    node = _parent("mfenced", inside)
    node.attrib.update(open=opening, close=closing)
    return node


def _parent(tag: str, children: Sequence[Node]) -> Node:
    node = Node(tag)
    node.extend(children)
    return node


def _leaf(tag: str, text: str) -> Node:
    node = Node(tag)
    node.text = text
    return node


def _sign(node: Node) -> str:
    """Empty for anything but an operator or a letter."""
    return (node.text or "") if node.tag in ("mo", "mi") else ""


def _base(node: Node) -> Node:
    """What its scripts are on, or else the node itself."""
    if node.tag in _SCRIPTED:
        inside = _flattened(node[:1])
        if len(inside) == 1:
            return inside[0]
    return node


def _is_gap(node: Node) -> bool:
    return node.tag == "mspace" and _space_width(node) >= 1


def _is_thin_space(node: Node) -> bool:
    return node.tag == "mspace" and not _is_gap(node)


def _is_function(node: Node) -> bool:
    """Such as ln."""
    return re.fullmatch("[A-Za-z]{2,}", _sign(node)) is not None


def _spaced(nodes: Sequence[Node], at: int) -> Math:
    """A function's name or a thin space. No space is added where a sign or another space has left one."""
    before = nodes[at - 1]
    has_space = at == 0 or _sign(before) in (*_BINARY, "/") or _is_function(before) or before.tag == "mspace"
    text = "" if has_space else _THIN_SPACE
    if _is_function(nodes[at]):
        text += _sign(nodes[at])
        if at + 1 < len(nodes) and nodes[at + 1].tag != "mfenced":
            text += _THIN_SPACE
    return _words(text) if text else Math("", 0)


def _binary(nodes: Sequence[Node], at: int) -> Math:
    """A relation or a sign. An empty text stands for an operand that is missing, or on another line."""
    sign = _sign(nodes[at])
    parts = [Math(_run(sign), 1.3 if sign != "," else 0.5)]
    lacks_left = at == 0 or _sign(nodes[at - 1]) in _BINARY
    if lacks_left and sign == "−":
        parts = [Math(_run(sign), 0.9)]
    elif lacks_left:
        parts.insert(0, _NOTHING)
    if at == len(nodes) - 1:
        parts.append(_NOTHING)
    return _joined(parts)


# Structures


def _node(node: Node) -> Math:
    if node.tag in _TOKENS:
        return _token(node)
    if node.tag in _SCRIPTED:
        return _scripted(node)
    if node.tag == "mspace":
        return Math(_words("\u2003" * round(_space_width(node))).xml, _space_width(node))
    if node.tag == "mfrac":
        return _fraction(node)
    if node.tag == "mtable":
        return _matrix(node)
    if node.tag == "mroot":
        inside = _argument("e", node[:1])
        return Math(f"<m:rad>{_argument('deg', node[1:]).xml}{inside.xml}</m:rad>", inside.width + 1.2)
    inside = _argument("e", list(node))
    if node.tag == "msqrt":
        return Math(f"<m:rad>{_properties('rad', degHide='1')}<m:deg/>{inside.xml}</m:rad>", inside.width + 1)
    if node.tag == "mfenced":
        properties = _properties("d", begChr=node.attrib["open"], endChr=node.attrib["close"])
        return Math(f"<m:d>{properties}{inside.xml}</m:d>", inside.width + 0.9)
    if node.tag == "menclose" or node.get("class") == "struck":
        # LibreOffice shows only a level stroke.
        properties = _properties("borderBox", hideTop="1", hideBot="1", hideLeft="1", hideRight="1", strikeH="1")
        return Math(f"<m:borderBox>{properties}{inside.xml}</m:borderBox>", inside.width + 0.2)
    return _row(list(node))


def _argument(name: str, nodes: Sequence[Node]) -> Math:
    """Word would show a dotted box for an empty one."""
    inside = _row(nodes)
    return Math(f"<m:{name}>{inside.xml or _NOTHING.xml}</m:{name}>", inside.width)


def _properties(structure: str, **values: str) -> str:
    """Give them in the order of the schema, which Word insists on."""
    inside = "".join(f'<m:{name} m:val="{escape(value)}"/>' for name, value in values.items())
    return f"<m:{structure}Pr>{inside}</m:{structure}Pr>"


def _fraction(node: Node) -> Math:
    above = _argument("num", node[:1])
    below = _argument("den", node[1:])
    properties = ""
    width = max(above.width, below.width) + 0.4
    if node.get("linethickness") == "0":
        properties = _properties("f", type="noBar")
    elif node.get("bevelled"):
        properties = _properties("f", type="lin")
        width = above.width + below.width + 0.3
    return Math(f"<m:f>{properties}{above.xml}{below.xml}</m:f>", width)


def _slant_fractions(node: Node) -> None:
    """Has each fraction of two numbers written on one line, as 14/3."""
    for fraction in node.iter("mfrac"):
        if all(part.tag == "mn" for part in fraction):
            fraction.set("bevelled", "true")


def _matrix(node: Node) -> Math:
    count = max(map(len, node), default=0)
    if not count:
        return _NOTHING
    _slant_fractions(node)  # stacked, 6 above 14/3 would read as a column of three
    rows = [[_argument("e", row[j : j + 1]) for j in range(count)] for row in node]
    sides = [cell.get("columnalign", "right") for cell in max(node, key=len)]
    columns = "".join(f"<m:mc>{_properties('mc', count='1', mcJc=side)}</m:mc>" for side in sides)
    body = "".join(f"<m:mr>{_joined(row).xml}</m:mr>" for row in rows)
    width = sum(max(cell.width for cell in column) + 1 for column in zip(*rows, strict=True))
    return Math(f"<m:m><m:mPr><m:mcs>{columns}</m:mcs></m:mPr>{body}</m:m>", width - 0.7)


def _scripts(node: Node) -> tuple[list[Node], dict[str, Node]]:
    """Its base, and its scripts by their names in Office Math."""
    names = _SCRIPTED.get(node.tag)
    if not names:
        return [node], {}
    return node[:1], dict(zip(names, node[1:], strict=True))


def _sum(node: Node, summed: Sequence[Node]) -> Math:
    sign = _sign(_base(node))
    _sum_sign, scripts = _scripts(node)
    hidden = {f"{name}Hide": "1" for name in ("sub", "sup") if name not in scripts}
    properties = _properties("nary", chr=sign, limLoc="subSup" if sign == "∫" else "undOvr", **hidden)
    limits = [Math("<m:sub/>", 0), Math("<m:sup/>", 0)]
    for at, name in enumerate(("sub", "sup")):
        if name in scripts:
            limits[at] = _argument(name, [scripts[name]])
    inside = _argument("e", summed)
    width = max(1.6, *(0.7 * limit.width for limit in limits)) + inside.width
    return Math(f"<m:nary>{properties}{_joined(limits).xml}{inside.xml}</m:nary>", width)


def _scripted(node: Node) -> Math:
    base_nodes, scripts = _scripts(node)
    base = _argument("e", base_nodes)
    is_limit = node.tag == "msub" and _sign(_base(node)) in _LIMITS
    if node.tag in ("munder", "mover") or is_limit:
        return _stacked(base, node[-1], above=node.tag == "mover")
    arguments = [_argument(name, [script]) for name, script in scripts.items()]
    tag = "s" + "".join(name.title() for name in scripts)  # sSub, sSup or sSubSup
    width = base.width + 0.75 * max((argument.width for argument in arguments), default=0)
    return Math(f"<m:{tag}>{base.xml}{_joined(arguments).xml}</m:{tag}>", width)


def _stacked(base: Math, mark: Node, above: bool) -> Math:
    """An accent, a bar, a brace or a limit, above or below."""
    sign = _sign(mark)
    side = "top" if above else "bot"
    if sign in _BRACES:
        properties = _properties("groupChr", chr=sign, pos=side, vertJc="bot" if above else "top")
        return Math(f"<m:groupChr>{properties}{base.xml}</m:groupChr>", base.width)
    if sign == "―":
        return Math(f"<m:bar>{_properties('bar', pos=side)}{base.xml}</m:bar>", base.width)
    if sign in _ACCENTS and above:
        return Math(f"<m:acc>{_properties('acc', chr=_ACCENTS[sign])}{base.xml}</m:acc>", base.width)
    limit = _argument("lim", [mark])
    tag = "limUpp" if above else "limLow"
    return Math(f"<m:{tag}>{base.xml}{limit.xml}</m:{tag}>", max(base.width, 0.75 * limit.width))


# Letters, numbers and words


def _token(node: Node) -> Math:
    text = node.text or ""
    if node.tag == "mtext":
        return _name(text)
    if len(text) > 1 and text.isalpha():
        return _words(text)
    if text[:1].isalpha() or _is_mathematical(text):
        return _letter(text, node.get("mathvariant", ""))
    if re.fullmatch("−?[0-9.]+|[∂∞∇⋯⋮⋱]", text):
        return Math(_run(text), 0.55 * len(text) + 0.1)
    return Math(_run(text, "<m:lit/>"), 0.6 * text_width(text)) if text else Math("", 0)


def _name(text: str) -> Math:
    """Such as P(C₁ | x), whose variables are in Unicode's mathematical alphabets. Only its words are text."""
    pieces = re.split(f"([ℎ\U0001d400-\U0001d7ff]\u0302?|{_SCRIPT_CHARACTERS}|[()]| \\| )", text)
    if len(pieces) == 1:
        return _words(text)
    nodes = []
    for at, piece in enumerate(pieces):
        if at % 2:
            nodes.append(_leaf("mo", piece.strip()))
        elif piece:
            nodes.append(_leaf("mtext", piece))
    return _row(nodes)


def _is_mathematical(letter: str) -> bool:
    return letter == "ℎ" or "\U0001d400" <= letter <= "\U0001d7ff"


def _letter(letter: str, variant: str) -> Math:
    """Word keeps a plain letter with its style, where MathML may have a character such as 𝐱."""
    if len(letter) > 1:  # under an accent
        accent = _properties("acc", chr=letter[1])
        return Math(f"<m:acc>{accent}<m:e>{_letter(letter[0], variant).xml}</m:e></m:acc>", 0.7)
    if text_width(letter) > 1:  # a Chinese name of one character
        return _words(letter)
    if _is_mathematical(letter) and letter != "ℎ":
        variant = unicodedata.name(letter, "").lower()
    if _is_mathematical(letter):
        letter = unicodedata.normalize("NFKC", letter)
    properties = "".join(f'<m:scr m:val="{name}"/>' for name in _ALPHABETS if name in variant)
    is_italic = "italic" in variant or not (variant or "Α" <= letter <= "Ω")
    if "bold" in variant:
        properties += f'<m:sty m:val="{"bi" if is_italic and letter != "Σ" else "b"}"/>'
    elif not is_italic:
        properties += '<m:sty m:val="p"/>'
    return Math(_run(letter, properties), 0.7)


def _words(words: str) -> Math:
    """In the font of the text around it. LibreOffice puts it in straight quotes, so it may not hold or escape one."""
    words = words.replace('"', "″")
    if words.endswith("\\"):
        words += " "
    run = f'<m:r><m:rPr><m:nor/></m:rPr><m:t xml:space="preserve">{escape(words)}</m:t></m:r>'
    return Math(run, 0.5 * text_width(words) + 0.1)


def _space_width(node: Node) -> float:
    """In ems."""
    width = re.fullmatch(r"([0-9.]+)em", node.get("width", ""))
    return float(width[1]) if width else 0


def _run(text: str, properties: str = "") -> str:
    if properties:
        properties = f"<m:rPr>{properties}</m:rPr>"
    return f"<m:r>{properties}{_FONT}<m:t>{escape(text)}</m:t></m:r>"


_NOTHING = Math(_words("\u200b").xml, 0)
