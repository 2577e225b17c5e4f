"""A table's typed columns put together as a dataset, with notices of what was doubtful or left out."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain

import pyarrow as pa

from ... import limits
from ...data.blocks import split
from ...data.columns import styled
from ...data.dataset import Dataset
from ...data.identifiers import could_be_serial_numbers
from ...data.notation import code_notices
from ...data.pixels import parse_shape, picture_offers, with_shape
from ...data.values import likeness
from ...language import N_
from ...notices import Notice, Refusal
from .classes import FEWEST_ROWS, check_class, choose_class
from .columns import Spellings, TypedColumn, Words, merge_spellings, quote_spellings, read_words, type_columns
from .matrix import side_by_side
from .numbers import gaps_among_numbers, unit_notices
from .reading import MISSING
from .table import Table, gap_texts
from .weights import count_notices, read_weights, repeat_rows, weight_column, without_absent_values


def to_dataset(table: Table, typed: list[TypedColumn] | None = None) -> tuple[Dataset, list[Notice]]:
    """A caller that keeps no hold on the table lets its text be freed before the rows are put together."""
    if not len(table):
        raise Refusal("no-rows", N_("It has a header but no rows."))
    if len(table.names) < 2:
        wording = N_(
            "It has only one column, and a class needs a feature beside it. Check the separator (--separator)."
        )
        raise Refusal("one-column", wording)
    notices = list(table.notices)
    if typed is None:
        typed, of_numbers = type_columns(table)
        notices += of_numbers
    weight_at = weight_column(table)
    at, of_guess = choose_class(table, typed)
    if at == weight_at:
        wording = N_("{column} holds the weights, so it cannot be the class column too. Choose another (--label).")
        raise Refusal("class-column", wording, column=table.names[at])
    weights = None if weight_at is None else read_weights(table, weight_at)
    check_class(table, typed, at)
    classes, of_spellings = _read_classes(table, at, typed[at])
    notices += [*of_guess, *of_spellings]
    notices += _unlabelled_notices(table, at, classes)
    notices += _lone_row_notices(table, typed, classes)

    others = [one for j, one in enumerate(typed) if j not in (at, weight_at)]
    features = [one for one in others if one.present or one.column.stray]
    if not features:
        raise Refusal("no-features", N_("Every column but the class, {column}, is empty."), column=table.names[at])
    notices += _serial_number_notices(typed[0])
    notices += [*_number_notices(features), *_spelling_notices(features), *_gap_notices(others)]

    if weights is None:
        notices += count_notices(typed)

    header = table.names
    picture = _picture_among(table, features)
    given_shape = table.reading.picture
    missing = None if table.reading.missing == MISSING else table.reading.missing
    del table
    pa.default_memory_pool().release_unused()
    values = side_by_side([one.source or one.values for one in features])
    columns = tuple(one.column for one in features)
    blocks = split(values, classes.codes)
    labels = styled(classes.levels)
    dataset = Dataset(columns, labels, blocks, label=header[at], missing=missing, header=header, picture=picture)
    if given_shape:
        dataset = with_shape(dataset, parse_shape(given_shape))
    else:
        notices += picture_offers(dataset)
    if weights is None:
        return dataset, notices
    dataset = repeat_rows(dataset, weights)
    if not weights.counts.all():
        dataset = without_absent_values(dataset)
    return dataset, [*notices, weights.notice]


def _picture_among(table: Table, features: list[TypedColumn]) -> tuple[int, int] | None:
    """The table's, if every pixel is among the features."""
    if table.picture is None:
        return None
    height, width = table.picture
    names = tuple(one.column.name for one in features[: height * width] if one.column.numeric)
    return table.picture if names == table.names[: height * width] else None


def _read_classes(table: Table, at: int, one: TypedColumn) -> tuple[Words, list[Notice]]:
    """Rare spellings of a class are merged. Of common ones, only the user can tell."""
    gaps = gap_texts(table, at)
    if one.numbers and len(one.distinct) > 1:
        gaps = gaps_among_numbers(table, at)
    classes = read_words(table.texts(at), gaps, trim=False)
    spellings = Spellings()
    if not table.reading.keep_case and not table.declared.get(table.names[at]):
        classes, spellings = merge_spellings(classes, likeness, even_if_common=table.reading.keep_case is False)
    limits.check_classes(len(classes.levels))
    if spellings.apart:
        wording = N_(
            "Are the spellings {spellings} one class, or different classes? Choose to merge them (--merge-case) or to "
            "keep them apart (--keep-case)."
        )
        raise Refusal("class-spellings", wording, spellings=quote_spellings(spellings.apart))
    if not spellings.merged:
        return classes, []
    wording = N_("Read as one class, under the first spelling: {spellings}. They can be kept apart (--keep-case).")
    return classes, [Notice("class-spellings", wording, spellings=quote_spellings(spellings.merged))]


def _unlabelled_notices(table: Table, at: int, classes: Words) -> Iterator[Notice]:
    unlabelled = classes.codes < 0
    if not unlabelled.any():
        return
    wording = N_("Rows without a class, which are predicted but not trained on: {count}.")
    yield Notice("unlabelled-rows", wording, count=int(unlabelled.sum()))
    texts = [text.strip() for text in table.texts(at).filter(unlabelled).unique().to_pylist()]
    marks = [text for text in texts if text in ("NA", "N/A", "n/a", "NaN", "nan")]
    if marks:
        wording = N_("In {column}, {marks} is read as no class. If it is a class, say so (--not-missing).")
        yield Notice("missing-class-mark", wording, column=table.names[at], marks=marks)


def _lone_row_notices(table: Table, typed: list[TypedColumn], classes: Words) -> Iterator[Notice]:
    """A last or first row with a class of its own may be a total, or a header."""
    if len(table) < FEWEST_ROWS:
        return

    def is_alone(code: int) -> bool:
        return bool(code >= 0 and (classes.codes == code).sum() == 1)

    last = classes.codes[-1]
    if is_alone(last):
        wording = N_("The last row, {row}, alone has class {name}. If it sums up the table, remove it from the file.")
        yield Notice("doubtful-last-row", wording, row=int(table.lines[-1]), name=classes.levels[last])
    first = classes.codes[0]
    # A second header above numbers would already show, as words in a numeric column.
    header_is_sure = table.reading.header and any(one.numbers for one in typed)
    if is_alone(first) and not header_is_sure:
        wording = N_(
            "Row {row} is read as data, yet it alone has class {name}. If it is the header, say so (--header, --skip)."
        )
        yield Notice("doubtful-header", wording, row=int(table.lines[0]), name=classes.levels[first])


def _spelling_notices(features: list[TypedColumn]) -> Iterator[Notice]:
    categories = [one for one in features if not one.column.identifier]
    merged = {one.column.name: one.spellings.merged for one in categories if one.spellings.merged}
    if merged:
        wording = N_(
            "Read as one value in {columns}, under the first spelling: {spellings}. They can be kept apart "
            "(--keep-case)."
        )
        yield Notice("merged-values", wording, columns=list(merged), spellings=quote_spellings(chain(*merged.values())))
    apart = {one.column.name: one.spellings.apart for one in categories if one.spellings.apart}
    if apart:
        wording = N_("Kept apart as different values in {columns}: {spellings}. They can be merged (--merge-case).")
        yield Notice("similar-values", wording, columns=list(apart), spellings=quote_spellings(chain(*apart.values())))


def _number_notices(features: list[TypedColumn]) -> Iterator[Notice]:
    yield from unit_notices((one.column.name, one.unit) for one in features)
    yield from (one.why_text for one in features if one.why_text)


def _serial_number_notices(first: TypedColumn) -> Iterator[Notice]:
    if (
        first.column.numeric
        and not first.column.identifier
        and not first.unit
        and could_be_serial_numbers(first.values)
    ):
        wording = N_(
            "Long whole numbers that hardly repeat, in {columns}, are read as measurements. If they only name the "
            "rows, leave them out (--exclude)."
        )
        yield Notice("possible-identifier", wording, columns=[first.column.name])


def _gap_notices(features: list[TypedColumn]) -> Iterator[Notice]:
    yield from code_notices({one.column.name: one.codes for one in features})
    empty = [one.column.name for one in features if not one.present and not one.column.stray]
    if empty:
        yield Notice("empty-column", N_("Left out for having no values: {columns}."), columns=empty)
    incomplete = [one for one in features if 0 < one.present < len(one.values) and not one.column.stray]
    if incomplete:
        count = sum(len(one.values) - one.present for one in incomplete)
        wording = N_("Missing cells in {columns}: {count}.")
        yield Notice("missing-cells", wording, count=count, columns=[one.column.name for one in incomplete])
