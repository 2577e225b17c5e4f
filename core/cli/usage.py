"""Help and usage errors in the user's language, with argparse's own words among them."""

import argparse
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NoReturn

from ..content.plain import text_width
from ..language import N_, _

# As argparse spells them
ARGPARSE_TEXTS = (
    N_("usage: "),
    N_("positional arguments"),
    N_("options"),
    N_("show this help message and exit"),
    N_("argument %(argument_name)s: %(message)s"),
    N_("unrecognized arguments: %s"),
    N_("the following arguments are required: %s"),
    N_("not allowed with argument %s"),
    N_("expected one argument"),
    N_("invalid %(type)s value: %(value)r"),
    N_("invalid choice: %(value)r (choose from %(choices)s)"),
)

# A word or one Chinese character, with the punctuation that belongs to it. A line may end only between these.
_UNBREAKABLE = re.compile(r"[（“]?(?:[^\s\u3000-\uffff]+|\S)[，。、；：）”]*\s*")


class Parser(argparse.ArgumentParser):
    def __init__(self, **options: Any) -> None:
        # Without abbreviations, a flag that is added later cannot break a short form.
        super().__init__(**options, allow_abbrev=False, formatter_class=_Formatter)

    def error(self, message: str) -> NoReturn:
        wording = _("{command}: {message}. See: {command} --help")
        self.exit(2, wording.format(command=self.prog, message=message) + "\n")


class _Formatter(argparse.HelpFormatter):
    """argparse's own breaks lines only at spaces, and takes a Chinese character to be one column wide."""

    def _split_lines(self, text: str, width: int) -> list[str]:
        lines = [""]
        for piece in _UNBREAKABLE.findall(text):
            if lines[-1] and text_width(lines[-1] + piece.rstrip()) > width:
                lines.append("")
            lines[-1] += piece
        return [line.rstrip() for line in lines]

    def _fill_text(self, text: str, width: int, indent: str) -> str:
        return "\n".join(indent + line for line in self._split_lines(text, width - len(indent)))


def language_flag(argv: Sequence[str]) -> str | None:
    """It is read before the other flags, since their help and their errors are in that language."""
    parser = Parser(add_help=False)
    parser.add_argument("--language", nargs="?")
    known, _others = parser.parse_known_args(argv)
    language: str | None = known.language
    return language


@contextmanager
def argparse_translated() -> Iterator[None]:
    """argparse passes its words through its own `_`, and Python comes with no catalogue for that."""
    names = vars(argparse)
    original = names["_"]
    names["_"] = _
    try:
        yield
    finally:
        names["_"] = original
