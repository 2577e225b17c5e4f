"""Numbers and fractions as people type them."""

from fractions import Fraction as Q
from itertools import product

import pytest

from core.data.conversion import typed_fraction, typed_number
from core.data.numbers import as_fraction, is_number_cell, typed_name, value_of
from core.notices import Refusal


@pytest.mark.parametrize(
    ("text", "value"),
    [
        *[("1/3", Q(1, 3)), (" -3 / 2 ", Q(-3, 2)), ("0.1", Q(1, 10)), ("1e-3", Q(1, 1000)), ("−3/2", Q(-3, 2))],
        *[
            ("－１／３", Q(-1, 3)),
            ("０。５", Q(1, 2)),
            ("0,5", Q(1, 2)),
            ("-½", Q(-1, 2)),
            ("0.5/3", Q(1, 6)),
            ("2.", 2),
        ],
    ],
)
def test_a_typed_number_is_taken_as_written(text, value):
    assert typed_fraction(text, "x") == value


@pytest.mark.parametrize(
    "text",
    ["", "1/0", "1/", "1/2/3", "1 1/2", "1½", "10²", "1e999999999", "1e-999999999", "nan", "1,234/5", "9" * 999],
)
def test_anything_else_is_refused_by_name(text):
    with pytest.raises(Refusal, match="the prior"):
        typed_fraction(text, "the prior")


def test_a_fraction_in_a_table_is_no_number():
    assert value_of("1/3") is None
    assert not is_number_cell("1/3")


def test_a_typed_fraction_survives_being_a_float():
    for top, bottom in product(range(-40, 400, 7), range(1, 1000, 13)):
        value = typed_number(f"{top}/{bottom}", "x")
        assert as_fraction(value) == Q(top, bottom) == typed_fraction(typed_name(value), "x")
    assert as_fraction(0.333333) == Q(333333, 10**6)
