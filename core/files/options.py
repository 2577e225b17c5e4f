"""How an option for reading a table, or for drawing a figure, is declared.

A command's flags, a Python function's keywords and a dialog's controls are made from these. The declarations are in
`tables/reading.py` and `figures/options.py`. Titles and help are translated where they are shown.
"""

from __future__ import annotations

import csv
from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, Literal

from ..data.numbers import fraction_of
from ..language import _

Takes = Literal[
    "text",
    "integer",
    "names",  # any number of them: A,B as a flag; a name or a list as a keyword
    "yes or no",  # --name or --no-name; True or False
    "nothing",  # a bare --name; True
    "choices",  # the flag may be given several times
]


@dataclass(frozen=True, eq=False)
class FileOption:
    name: str  # of the keyword; the flag is the same with dashes
    takes: Takes
    help: str = ""  # of the flag
    _: KW_ONLY
    listed: str = ""  # what stands for {names} in the help
    doc: str = ""  # of the keyword, where the flag's help will not do
    default: Any = None  # of the keyword
    flag: bool = True  # whether there is a flag
    metavar: str | None = None  # what stands for the value in the flag's help
    choices: tuple[str, ...] | None = None
    parse: Callable[[str], object] | None = None  # reads the flag's text; its ValueError says what the text should be
    title: str = ""  # of its control in the window; without it, there is no such control
    hint: str = ""  # beside the control, as its tooltip or its placeholder
    menu: Mapping[Any, str] = field(default_factory=dict)  # the title of each value that the control offers


def name_list(text: str) -> tuple[str, ...]:
    """From A,B or "A, with a comma",B"""
    names = next(csv.reader([text], skipinitialspace=True), [])
    return tuple(name.strip() for name in names if name.strip())


def parse_number(text: str) -> float:
    value = fraction_of(text)
    if value is None:
        raise ValueError(_("“{text}” should be a number, such as 0.3 or 1/3").format(text=text))
    return float(value)
