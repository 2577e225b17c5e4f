"""Flags and keywords that are made from declared options."""

import inspect

import pytest

import genclf
from core.cli.arguments import reading_of
from core.cli.parser import build_parser
from core.files.tables.reading import Reading


def defaults_of(function):
    return {name: parameter.default for name, parameter in inspect.signature(function).parameters.items()}


def test_read_table_has_the_documented_keywords():
    automatic = ("label", "labels", "weights", "sheet", "array", "encoding", "separator", "decimal", "header", "skip")
    assert defaults_of(genclf.read_table) == {
        "path": inspect.Parameter.empty,
        **dict.fromkeys((*automatic, "picture")),
        **dict.fromkeys(("missing", "not_missing", "numeric", "categorical"), ()),
        **dict.fromkeys(("keep_case", "merge_case"), False),
    }
    assert "skip: the lines above the table." in genclf.read_table.__doc__


def test_plot_has_the_documented_keywords():
    assert defaults_of(genclf.plot) == {
        "model": inspect.Parameter.empty,
        **dict.fromkeys(("data", "ax", "of", "title", "chart", "pictures")),
        **dict.fromkeys(("axes", "hide", "models"), ()),
        **dict.fromkeys(("legend", "colorbar"), True),
        **dict.fromkeys(("fisher", "principal", "fade"), False),
        "resample": 0,
        "map": "posterior",
        "scale": "linear",
    }


def test_a_misspelt_keyword_is_an_error():
    with pytest.raises(TypeError, match=r"read_table.*'seperator'"):
        genclf.read_table("example:iris", seperator=";")


def test_the_flags_say_how_a_table_is_read():
    flags = "--separator tab --decimal comma --no-header --skip 0 --label 2 --numeric a --categorical b --merge-case"
    arguments = build_parser().parse_args(["fit", "table.csv", *flags.split()])
    assert reading_of(arguments) == Reading(
        separator="\t",
        decimal=",",
        header=False,
        skip=0,
        label="2",
        types={"a": "number", "b": "text"},
        keep_case=False,
    )
