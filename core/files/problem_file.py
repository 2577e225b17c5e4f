"""A given problem as a small TOML file. Its decimals are taken as written, and its fractions stay fractions."""

from __future__ import annotations

import json
import re
import tomllib
from collections.abc import Iterable
from decimal import Decimal, InvalidOperation
from fractions import Fraction
from pathlib import Path
from typing import Any

from ..data.numbers import typed_name
from ..fitting.problems.problem import GivenClass, GivenProblem
from ..fitting.problems.toml import problem_from
from ..language import N_
from ..notices import Notice, Refusal, Verbatim
from .disk import PathLike, reading, write_bytes

PROBLEM_SUFFIX = ".toml"
MOST_BYTES = 10**6

# What people type that TOML does not allow, by how the faulty line looks outside its strings and comments.
_SLIPS = (
    ("^```", N_("Delete the lines of backticks around the problem.")),
    ("[“”‘’]", N_('Use straight quotes, as in "1/2".')),
    ("[，：；＝［］【】｛｝（）．\u3000\u00a0]", N_("Use ASCII punctuation and spaces, such as , = [ ].")),
    (r"\d\s*/\s*\d", N_('Put a fraction in quotes, as in "1/2".')),
    ("[−–]", N_("Write a minus sign as -.")),
    (r"[^\x00-\x7f]", N_('Put a name in quotes unless it is all ASCII letters and digits, as in [classes."甲"].')),
    (r"(?<![\w\"])\.\d|\d\.(?!\w)", N_("A decimal needs a digit on both sides of its point, as in 0.5.")),
    (r"=\s*-?\d+,\d", N_("Write a decimal with a point, as in 0.5, and a list in square brackets.")),
    (r"=.*(;|\d\s+-?\d|\()", N_("Write a vector as [1, 2], and a matrix as [[1, 0], [0, 1]].")),
    (r"^\s*\[classes\.[^\]]*\w\s+\w", N_('Put a name that has a space in quotes, as in [classes."sea bass"].')),
    (r"^[^=]*:", N_("Write = between a key and its value.")),
    (r"\{\s*$", N_("What stands between braces must be on one line.")),
)


def is_problem(path: PathLike) -> bool:
    """Notepad adds .txt to a name that it does not know."""
    return Path(path).name.lower().removesuffix(".txt").endswith(PROBLEM_SUFFIX)


def load_problem(path: PathLike) -> tuple[GivenProblem, list[Notice]]:
    with reading(path):
        with Path(path).open("rb") as file:
            content = file.read(MOST_BYTES + 1)
        if len(content) > MOST_BYTES:
            raise Refusal("too-large", N_("A problem file can hold up to 1 MB, and this one holds more."))
        try:
            text = content.decode(json.detect_encoding(content))  # any Unicode, with or without a byte order mark
        except UnicodeError as error:
            raise Refusal("bad-encoding", N_("A problem file must be saved as UTF-8. Save it again so.")) from error
        return problem_from(_parsed(re.sub("\r+\n?", "\n", text)))


def _decimal(text: str) -> Decimal | str:
    """One whose exponent is beyond any `Decimal` stays text, to be refused with its class and key."""
    try:
        return Decimal(text)
    except InvalidOperation:
        return text


def _parsed(text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text, parse_float=_decimal)
    except (ValueError, ArithmeticError, RecursionError) as error:
        place = re.search(r" \(at line (\d+), column \d+\)", str(error))
        if place is None:
            raise Refusal("bad-toml", N_("It is not valid TOML ({reason})."), reason=error) from error
        number = int(place[1])
        line = text.split("\n")[number - 1].strip(" \t")
        bare = re.sub(r"\"[^\"]*\"|'[^']*'|#.*", '""', line[:1000])
        slips = (Notice("", advice) for pattern, advice in _SLIPS if re.search(pattern, bare))
        advice = next(slips, None) or Verbatim(str(error)[: place.start()][:200] + ".")
        wording = N_("Line {number} is not valid TOML: “{line}”. {advice}")
        raise Refusal("bad-toml", wording, number=number, line=line, advice=advice) from error


def save_problem(path: PathLike, problem: GivenProblem) -> None:
    write_bytes(path, problem_text(problem).encode())


def problem_text(problem: GivenProblem) -> str:
    lines = [f"features = {_list(map(_quoted, problem.features))}"]
    at_the_top = problem.one_covariance and problem.shared
    if at_the_top:
        lines.append(_covariance_line(problem.classes[0]))
    for own in problem.classes:
        lines += ["", f"[classes.{_key(own.name)}]", f"prior = {_number(own.prior)}"]
        if not problem.levels:
            lines.append(f"mean = {_list(map(_number, own.mean))}")
            if not at_the_top:
                lines.append(_covariance_line(own))
            continue
        for feature, levels, table in zip(problem.features, problem.levels, own.probabilities, strict=True):
            pairs = (f"{_key(level)} = {_number(value)}" for level, value in zip(levels, table, strict=True))
            lines.append(f"probabilities.{_key(feature)} = {{ {', '.join(pairs)} }}")
    return "\n".join(lines) + "\n"


def _covariance_line(own: GivenClass) -> str:
    return f"covariance = {_list(_list(map(_number, row)) for row in own.covariance)}"


def _list(items: Iterable[str]) -> str:
    return f"[{', '.join(items)}]"


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False).replace("\x7f", r"\u007f")


def _key(name: str) -> str:
    return name if re.fullmatch("[A-Za-z0-9_-]+", name) else _quoted(name)


def _number(value: Fraction) -> str:
    text = typed_name(value)
    return text if re.fullmatch(r"-?\d{1,18}(\.\d+)?", text) else _quoted(text)
