"""A user's notes: Markdown with formulas between $ signs. HTML, images and links in them stay text."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import cache, lru_cache
from html import escape
from typing import TYPE_CHECKING

from ..libraries import dollarmath, markdown_it, markdown_tree
from .formulas import checked_formula
from .tex_characters import text as tex_text

if TYPE_CHECKING:
    from markdown_it.tree import SyntaxTreeNode

ShowFormula = Callable[[str], str | None]  # from LaTeX to HTML; None shows the formula as it was typed

MOST_RULED_ROWS = 100  # Qt is slow to lay out the rules of a longer table

DISPLAYED = ("math_block", "math_inline_double")
FORMULAS = ("math_inline", *DISPLAYED)
LITERAL = ("code_inline", "code_block", "fence")
_INLINE_FORMULA = re.compile(r"(?<![\\\d])\$(?!\s)[^$\n]+(?<![\s\\])\$(?!\d)")  # by the parser's own rule
_HIDDEN_BAR = "\ufdd0"  # Unicode keeps this code for a program's own use
_TEX_AROUND = {
    "paragraph": ("", "\n\n"),
    "heading": (r"\subsection*{", "}\n"),
    "strong": (r"\textbf{", "}"),
    "em": (r"\emph{", "}"),
    "bullet_list": ("\\begin{itemize}\n", "\\end{itemize}\n\n"),
    "ordered_list": ("\\begin{enumerate}\n", "\\end{enumerate}\n\n"),
    "blockquote": ("\\begin{quote}\n", "\\end{quote}\n\n"),
    "softbreak": ("\\newline\n", ""),
    "hardbreak": ("\\newline\n", ""),
    "hr": ("\\noindent\\hrulefill\n\n", ""),
}


def formulas_in(source: str) -> list[str]:
    """Each formula that can be shown, as `notes_html` asks for it."""
    found = (formula_of(node) for node in notes_tree(source).walk() if node.type in FORMULAS)
    return list(dict.fromkeys(filter(None, found)))


def notes_html(source: str, show_formula: ShowFormula) -> str:
    """In the subset that Qt's rich text and browsers both understand."""

    def html(node: SyntaxTreeNode) -> str:
        if node.type in FORMULAS:
            latex = formula_of(node)
            shown = show_formula(latex) if latex else None
            if not shown:
                shown = escape(as_typed(node))
            return f'<p align="center" style="margin:6px 0">{shown}</p>' if node.type in DISPLAYED else shown
        if node.type in LITERAL:
            tag = "code" if node.type == "code_inline" else "pre"
            return f"<{tag}>{escape(node.content.rstrip())}</{tag}>"
        if node.type == "text":
            return escape(node.content)
        inner = "".join(map(html, node.children))
        if node.type in ("root", "inline") or node.hidden:
            return inner
        if node.tag in ("br", "hr"):
            return f"<{node.tag}>"
        tag = "h4" if node.type == "heading" else node.tag
        return f"<{tag}{_attributes(node)}>{inner}</{tag}>"

    return html(notes_tree(source))


def _attributes(node: SyntaxTreeNode) -> str:
    if node.type == "table" and len(node.children[-1].children) > MOST_RULED_ROWS:
        return ' cellspacing="0" cellpadding="3" style="margin:4px 0"'
    if node.type == "table":
        return ' cellspacing="0" cellpadding="3" border="1" style="border-collapse:collapse; margin:4px 0"'
    if node.type in ("paragraph", "heading"):
        return ' style="margin:0 0 6px 0"'
    if node.type in ("bullet_list", "ordered_list"):
        return f' start="{int(node.attrs.get("start", 1))}" style="margin:0 0 6px 18px; padding:0; -qt-list-indent:0"'
    return ""


def notes_latex(source: str) -> str:
    def tex(node: SyntaxTreeNode) -> str:
        if node.type in FORMULAS:
            latex = formula_of(node)
            if latex is None:
                return tex_text(as_typed(node))
            return f"\\[ {latex} \\]\n" if node.type in DISPLAYED else f"${latex}$"
        if node.type in LITERAL:
            lines = "\\newline\n".join(rf"\texttt{{{tex_text(line)}}}" for line in node.content.splitlines())
            return lines if node.type == "code_inline" else f"{lines}\n\n"
        if node.type == "text":
            words = node.content
            leading = " " if words.startswith(" ") else ""
            trailing = " " if words.endswith(" ") else ""
            return leading + tex_text(words.strip()) + trailing
        parts = list(map(tex, node.children))
        if node.type == "list_item":
            number = f"[{int(node.info)}.]" if node.info else ""
            return f"\\item{number} {''.join(parts).strip()}\n"
        if node.type == "tr":
            return " & ".join(parts) + " \\\\ \\hline\n"
        if node.type == "table":
            columns = "|l" * len(node.children[0].children[0].children)
            return f"\\begin{{tabular}}{{{columns}|}} \\hline\n{''.join(parts)}\\end{{tabular}}\n\n"
        before, after = _TEX_AROUND.get(node.type, ("", ""))
        return before + "".join(parts) + after

    return tex(notes_tree(source)).strip()


def formula_of(node: SyntaxTreeNode) -> str | None:
    latex = checked_formula(node.content)
    return rf"\textstyle {latex}" if latex and node.type not in DISPLAYED else latex


def as_typed(node: SyntaxTreeNode) -> str:
    return f"{node.markup}{node.content.strip()}{node.markup}"


@lru_cache(maxsize=2)
def notes_tree(source: str) -> markdown_tree.SyntaxTreeNode:
    """A table would end its cell at the bar of $P(C | x)$, so such bars are hidden from the parser."""
    hidden = _INLINE_FORMULA.sub(lambda formula: formula[0].replace("|", _HIDDEN_BAR), source)
    tokens = _parser().parse(hidden)
    for block in tokens:
        for token in (block, *(block.children or ())):
            token.content = token.content.replace(_HIDDEN_BAR, "|")
    return markdown_tree.SyntaxTreeNode(tokens)


@cache
def _parser() -> markdown_it.MarkdownIt:
    parser = markdown_it.MarkdownIt("commonmark", {"html": False}).enable("table")
    parser.disable(["link", "image", "autolink", "reference"])
    # With no space inside the signs and no digit outside them, "$5 and $10" are prices.
    return parser.use(
        dollarmath.dollarmath_plugin, allow_labels=False, allow_space=False, allow_digits=False, double_inline=True
    )
