"""Reading and writing a problem's file."""

from fractions import Fraction

import numpy as np
import pytest

from core import Refusal, fit
from core.api.problems import make_problem, read_problem, write_problem
from core.notices import NoticeWarning
from tests.making import BOXES, PARABOLA

LINE = "variance = 4\n[classes.b]\nprior = 0.5\nmean = 0\n[classes.a]\nprior = 0.5\nmean = 2\n"


@pytest.fixture
def saved(tmp_path):
    def save(text, name="problem.toml", encoding="utf-8"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return tmp_path / name

    return save


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_decimals_are_taken_as_written_in_any_unicode(saved, encoding):
    text = PARABOLA.replace("[3, 6]", "[0.1, 1.000_000_000_000_000_000_1]").replace("\n", "\r\n")
    assert read_problem(saved(text, encoding=encoding)).classes[0].mean == (Fraction(1, 10), 1 + Fraction(1, 10**19))


@pytest.mark.parametrize(
    ("text", "old", "new", "words"),
    [
        (PARABOLA, "[[2, 0], [0, 2]]", "[[2, 0], [0]]", ["second", "not square"]),
        (PARABOLA, "[[2, 0], [0, 2]]", "[[2, 1], [0, 2]]", ["second", "not symmetric"]),
        (PARABOLA, "[[2, 0], [0, 2]]", "[[2, 0], [0, 0]]", ["second", "variance in row 2"]),
        (PARABOLA, "[[2, 0], [0, 2]]", "[[0.1, 0.3], [0.3, 0.9]]", ["second", "not positive definite"]),
        (PARABOLA, "[[2, 0], [0, 2]]", "2", ["second", "1 × 1"]),
        (PARABOLA, "[3, -2]", "[3]", ["second", "mean"]),
        (PARABOLA, "[3, -2]", "[3, inf]", ["second", "number"]),
        (PARABOLA, "[3, -2]", "[3, true]", ["second", "number"]),
        (PARABOLA, "[3, -2]", "[3, 1e999999999]", ["second", "number"]),
        (PARABOLA, "[3, -2]", "[3， -2]", ["Line 10", "ASCII"]),
        (PARABOLA, "0.5", "-0.5", ["second", "negative"]),
        (PARABOLA, "0.5", '"1/0"', ["second", "1/0"]),
        (PARABOLA, "0.5", "1/2", ["Line 9", "fraction in quotes"]),
        (PARABOLA, "prior = 0.5", "", ["second", "prior"]),
        (PARABOLA, "mean = [3, 6]", "means = [3, 6]", ["first", "Did you mean “mean”"]),
        (PARABOLA, "second", "first", ["Line 8", "twice"]),
        (PARABOLA, '"x2"', '"x1"', ["x1", "twice"]),
        (LINE, "mean = 0", "mean = [0, 0, 0, 0, 0, 0, 0]", ["1 to 6"]),
        (BOXES, "0.6", "0.5", ["two", "colour", "0.9"]),
        (BOXES, "green = 0.6", "gren = 0.6", ["gren", "green"]),
        (BOXES, "colour = { green", "color = { green", ["two", "color"]),
    ],
)
def test_a_faulty_problem_is_refused_with_the_place_and_the_reason(saved, text, old, new, words):
    with pytest.raises(Refusal) as refused:
        read_problem(saved(text.replace(old, new)))
    assert [word for word in words if word not in str(refused.value)] == []


def test_correlations_that_are_possible_only_in_pairs_are_refused():
    impossible = np.full((3, 3), -0.5) + 1.5 * np.eye(3)  # x1 + x2 + x3 has the variance 0
    with pytest.raises(Refusal, match=r"class b .* not positive definite"):
        make_problem({"a": {"mean": [0] * 3, "variance": 1}, "b": {"mean": [0] * 3, "covariance": impossible}})


def test_whatever_is_assumed_gets_a_notice(saved):
    with pytest.warns(NoticeWarning, match="equal"):
        assert read_problem(saved(LINE.replace("prior = 0.5\n", ""))).priors == (Fraction(1, 2),) * 2
    with pytest.warns(NoticeWarning, match="taken to be 0"):
        read_problem(saved(BOXES.replace("green = 0.6, blue = 0.4", "green = 1")))
    assert [notice.code for notice in fit(read_problem(saved(LINE.replace("0.5", "3")))).notices] == ["priors-scaled"]
    nearly_one = LINE.replace("prior = 0.5", "prior = 0.9", 1).replace("prior = 0.5", f"prior = {1 - 0.9}")
    assert not fit(read_problem(saved(nearly_one))).notices


def test_a_written_problem_reads_back_whatever_its_names(saved, tmp_path):
    table = {'a "b".c': {"1.5": "1/3", "好\x7f\\": "2/3"}}
    numbers = {"prior": "1/2", "mean": ["1e-30", 10**30], "variance": [0.1, "1/3"]}
    for problem in (
        make_problem({name: {"prior": "1/2", "probabilities": table} for name in ("甲", "x]\n[y")}),
        make_problem({"2": numbers, "1": numbers}, ["class", "x y"]),
        read_problem(saved(LINE)),
    ):
        write_problem(problem, tmp_path / "out.toml")
        assert read_problem(tmp_path / "out.toml") == problem


def test_a_number_with_a_huge_exponent_is_refused_by_its_class_and_key(tmp_path):
    path = tmp_path / "problem.toml"
    path.write_text(PARABOLA.replace("[3, 6]", "[3, 1e-99999999999999999999]"))
    with pytest.raises(Refusal, match="In class first, “mean” has “1e-99999999999999999999”"):
        read_problem(path)
