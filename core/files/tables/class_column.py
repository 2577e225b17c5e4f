"""Which column of a table holds the class."""

from __future__ import annotations

from collections.abc import Sequence

from ...data.dataset import unknown_column
from ...data.identifiers import is_subject_name
from ...data.values import likeness
from ...language import N_
from ...notices import Notice, Refusal
from .column_types import FEW, Typed
from .layout import CLASS_WORDS
from .table import Table

NAMED = 5  # the most alternatives that a message names
FEW_NUMBERS = 10  # with more different values than this, numbers are likelier to be counts than classes
FEWEST_SUBJECTS = 10


def choose_class(table: Table, typed: Sequence[Typed]) -> tuple[int, list[Notice]]:
    """The column's position, and what the user should know if it is a guess."""
    names, wanted = table.names, table.reading.label
    if wanted is not None:
        if wanted in names:
            return names.index(wanted), []
        if wanted.isdecimal() and 1 <= int(wanted) <= len(names):
            return int(wanted) - 1, []
        raise unknown_column(wanted, names)
    if table.declared_class in names:
        return names.index(table.declared_class), []
    for word in CLASS_WORDS:
        for j, name in enumerate(names):
            if name.casefold() == word and not typed[j].sentences:
                return j, []
    return _guess(table, typed)


def _guess(table: Table, typed: Sequence[Typed]) -> tuple[int, list[Notice]]:
    subjects = _subjects(table, typed)
    allowed = [j for j in range(len(typed)) if j not in subjects] or [len(typed) - 1]
    filled = [j for j in allowed if typed[j].present and not typed[j].sentences] or allowed[-1:]
    last = at = next((j for j in reversed(filled) if _varies(table, typed[j])), filled[-1])
    if typed[last].numbers and len(typed[last].distinct) > 2:
        at = next((j for j in allowed if not typed[j].numbers and typed[j].few), last)
    rest = [one for j, one in enumerate(typed) if j != at and one.column.name != table.reading.group]
    others = _likeliest([one for one in rest if _is_like_a_class(one) and _varies(table, one)])
    if at != last:
        wording = N_("“{column}” is used as the class column, since the last column, “{last}”, holds numbers.")
    elif at != filled[-1]:
        wording = N_("“{column}” is used as the class column, since “{last}” has only one value.")
        last = filled[-1]
    elif others:
        wording = N_("“{column}” is used as the class column, which is a guess.")
    else:
        return at, []
    choice = Notice("class-column", wording, column=typed[at].column.name, last=typed[last].column.name)
    wording = N_("{choice} Another column can be chosen (--label).")
    if others:
        wording = N_("{choice} Another column can be chosen (--label), such as {others}.")
    return at, [Notice("class-column", wording, choice=choice, others=others)]


def _subjects(table: Table, typed: Sequence[Typed]) -> set[int]:
    """The columns that tell whose rows these are. A few speakers can be the classes, if nothing else can."""
    named = {j for j, name in enumerate(table.names) if is_subject_name(name)}
    chosen = {j for j, name in enumerate(table.names) if name == table.reading.group}
    if any(_is_like_a_class(one) for j, one in enumerate(typed) if j not in named | chosen):
        return named | chosen
    return chosen | {j for j in named if typed[j].column.identifier or len(typed[j].distinct) >= FEWEST_SUBJECTS}


def _varies(table: Table, one: Typed) -> bool:
    """Whether it would give more than one class."""
    levels = one.column.levels
    if levels is None or table.reading.keep_case or table.declared.get(one.column.name):
        return len(one.distinct) > 1 or one.column.stray is not None
    return any(likeness(level) != likeness(levels[0]) for level in levels)


def _is_like_a_class(one: Typed) -> bool:
    if one.column.identifier or one.sentences:
        return False
    if not one.numbers:
        return one.few or 2 <= len(one.distinct) <= one.present**0.5
    return one.few and len(one.distinct) <= min(FEW_NUMBERS, one.present / 2) and not (one.distinct % 1).any()


def _likeliest(candidates: Sequence[Typed]) -> list[str]:
    """Those without gaps first; then two values, words, and other numbers; then from left to right."""

    def rank(one: Typed) -> tuple[bool, int]:
        return one.present < len(one.values), 0 if len(one.distinct) == 2 else 2 if one.numbers else 1

    return [one.column.name for one in sorted(candidates, key=rank)[:NAMED]]


def check_class(typed: Sequence[Typed], at: int) -> None:
    """Refuses a class column that has too many different values to be one."""
    one = typed[at]
    fractional = one.column.numeric and len(one.distinct) > FEW and (one.distinct % 1).any()
    if not (one.present > FEW and (2 * len(one.distinct) > one.present or fractional)):
        return
    others = [other for other in typed if other is not one]
    likely = _likeliest(list(filter(_is_like_a_class, others)) or [other for other in others if other.few])
    values = {"column": one.column.name, "count": len(one.distinct), "rows": one.present}
    if likely:
        wording = N_(
            "{column} has {count} different values in {rows} rows, so it looks like a measurement or an "
            "identifier, not a class. Choose the class column (--label); it may be {likely}."
        )
        raise Refusal("class-column", wording, likely=likely, **values)
    wording = N_(
        "{column} has {count} different values in {rows} rows, so it looks like a measurement or an "
        "identifier, not a class. No other column has few values either: add one that holds the class."
    )
    raise Refusal("class-column", wording, **values)
