"""ARFF files, as Weka's specification describes them."""

import os
import random

import pytest

import genclf as face
from core import limits
from core.files.tables.arff import read_arff
from core.files.tables.reading import MISSING, Reading
from core.notices import Refusal
from core.progress import Cancelled, watched
from tests.making import written

HEAD = "@relation r\n@attribute a numeric\n@attribute b numeric\n@attribute k {x,y}\n@data\n"
BODY = "1.9,0,x\n0,-2,y\n?,3,y\n"
ROWS = [("1.9", "0", "x"), ("0", "-2", "y"), ("", "3", "y")]
MUTATIONS = int(os.environ.get("GENCLF_FUZZ", 150))
SPELLINGS = {
    "plain": HEAD + BODY,
    "capitals": HEAD.replace("@attribute", "@ATTRIBUTE").replace("numeric", "Real").replace("@data", "@Data") + BODY,
    "integer": HEAD.replace("numeric", "integer") + BODY,
    "ranges": HEAD.replace("a numeric", "a real [0.0, 2.0]").replace("b numeric", "b integer(-2,3]") + BODY,
    "comments": "% it's {odd\n" + (HEAD + BODY).replace("\n", " % don't, \"{\n  %\n\n"),
    "tabs": (HEAD + BODY).replace(",", "\t").replace(" ", "\t"),
    "spaces": (HEAD + BODY).replace(",", " ").replace("\n", "\n  "),
    "brace after the name": HEAD.replace("k {x,y}", "k{ x , y }") + BODY.replace("\n", ",\n"),
    "quotes": HEAD.replace(" a ", " 'a' ").replace("x,y", "'x',\"y\"") + "'1.9',0,\"x\"\n0,-2,'y'\n?,3,y",
    "other numbers": HEAD + "+1.9,0.0,x\n-0,-2e0,y\nNaN,3.,y\n",
    "empty cell": HEAD + BODY.replace("?", ""),
    "sparse": HEAD + "{0 1.9}\n{1 -2, 2 y}\n{ 0 ?,1\t3,2 'y' } % last\n",
    "Windows": "\ufeff" + (HEAD + BODY).replace("\n", "\r\n"),
    "old Mac": (HEAD + BODY).replace("\n", "\r"),
    "weights of one": HEAD + BODY.replace("\n", ",{1}\n"),
}
TEXTS = r"""@relation 'a b'
@attribute 'the text' string
@attribute when date "yyyy-MM-dd HH:mm"
@attribute k {NA, na, '?', '5% {of}, it'}
@data
'it\'s \"so\"\t\\ \u00e9\101', "2001-04-03 12:12", NA
#1,?,na
"@data",?,'?'
鸢尾　花,?,'5% {of}, it'
?,?,?
{}
"""


def read(text, **choices):
    return read_arff(text.encode(), Reading(encoding="utf-8", **choices))


def rows(table):
    return list(zip(*(column.to_pylist() for column in table.columns), strict=True))


def test_arff_is_known_without_its_suffix(tmp_path):
    text = "% a comment\n\n@RELATION r\n@attribute x numeric\n@attribute c {a,b}\n@data\n1,a\n2,b\n"
    assert face.read_table(written(tmp_path / "data", text)).class_names == ("a", "b")


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_every_spelling_gives_the_same_table(spelling):
    table = read(SPELLINGS[spelling])
    assert [tuple(cell.lstrip("+") for cell in row) for row in rows(table)] == ROWS
    assert (table.declared, table.notices) == ({"a": None, "b": None, "k": ("x", "y")}, ())


@pytest.mark.parametrize(
    "text",
    [
        HEAD.replace("a numeric", "a numeric {2}") + BODY,
        HEAD.replace("{x,y}", "{x,y} {2}") + BODY,
    ],
)
def test_the_weights_of_attributes_are_ignored_with_a_notice(text):
    table = read(text)
    assert (rows(table), [notice.code for notice in table.notices]) == (ROWS, ["weights-ignored"])


def test_what_stands_inside_quotes_is_a_value():
    table = read(TEXTS)
    assert table.declared == {"the text": (), "when": (), "k": ("NA", "na", "?", "5% {of}, it")}
    assert rows(table) == [
        ('it\'s "so"\t\\ éA', "2001-04-03 12:12", "NA"),
        ("#1", "", "na"),
        ("@data", "", "?"),
        ("鸢尾　花", "", "5% {of}, it"),
        ("", "", ""),
        ("", "", "NA"),
    ]
    assert table.lines.tolist() == [6, 7, 8, 9, 10, 11]


def test_a_gap_that_the_user_names_outranks_a_declared_value():
    assert [row[2] for row in rows(read(HEAD + BODY, missing=(*MISSING, "y")))] == ["x", "", ""]


def test_keel_names_its_class():
    assert read(HEAD.replace("@data", "@inputs a, k\n@outputs b\n@data") + BODY).declared_class == "b"


def test_a_long_list_of_values_may_be_followed_by_a_comment():
    values = tuple(f"v{n}" for n in range(5000))
    table = read(f"@attribute k {{{', '.join(values)}}} % a comment\n@data\nv4999")
    assert table.declared == {"k": values}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (HEAD + "1,2,x\n\n1,2\n", "Line 8 has 2 values, but 3"),
        (HEAD + "1,2,x\n1,2,X\n", "Line 7 has “X” in k, whose declared values are x, y"),
        (HEAD + "1,2,x\n1,two,x\n", "Line 7 has “two” in b"),
        (HEAD + "1,2,'x\n", "Line 6 has a quotation mark"),
        (HEAD + "1,2,'" + "\\'" * 100_000, "Line 6 has a quotation mark"),
        (HEAD + "{0 1,3 2}\n", "Line 6 is a sparse row.*0 to 2"),
        (HEAD + "{0 1,0 2}\n", "Line 6 is a sparse row"),
        (HEAD + "{0 1,1}\n", "Line 6 is a sparse row"),
        (HEAD + "{0 1\n", "Line 6 has a brace"),
        (HEAD + "1,2,x,{heavy}\n", "Line 6 has the weight"),
        (HEAD.replace("b numeric", "bag relational"), "Line 3 declares bag as relational"),
        (HEAD.replace("b numeric", "petal width numeric"), "Line 3 gives petal the type “width”"),
        (HEAD.replace("b numeric", "a numeric"), "Line 3 declares a second attribute named a"),
        (HEAD.replace("b numeric", "b"), "Line 3 needs a name and a type"),
        (HEAD.replace("y}", "y"), "Line 4 has a brace"),
        (HEAD.replace("@data\n", BODY), "Line 5 starts with “1.9”"),
        (HEAD.replace("@data\n", "@data 1,2,x\n"), "Line 5 goes on after @data"),
        (HEAD.replace("@data\n", ""), "no @data line"),
    ],
    ids=lambda value: value[-30:],
)
def test_a_refusal_names_the_line_and_the_cause(text, cause):
    with pytest.raises(Refusal, match=cause):
        read(text)


@pytest.mark.parametrize(
    ("limit", "code"), [("ROWS", "too-many-rows"), ("COLUMNS", "too-many-columns"), ("FILE_BYTES", "too-large")]
)
def test_the_limits_hold(monkeypatch, limit, code):
    monkeypatch.setattr(limits, limit, 2)
    with pytest.raises(Refusal) as refused:
        read(HEAD + "{}\n" * 3)
    assert refused.value.notice.code == code


def test_a_long_file_keeps_its_order_reports_progress_and_can_be_cancelled():
    text, done = HEAD + "".join(f"{n},0,x\n" for n in range(100_000)), []
    with watched(done.append):
        assert read(text).columns[0].to_pylist() == [str(n) for n in range(100_000)]
    assert done == sorted(done)
    assert len(set(done)) > 10

    def cancel(fraction):
        if fraction > 0.1:
            raise Cancelled

    with watched(cancel), pytest.raises(Cancelled):
        read(text)


def test_a_mutated_file_gives_a_table_true_to_its_declarations_or_a_refusal():
    chance, originals, outcomes = random.Random(0), [*SPELLINGS.values(), TEXTS], set()
    pieces = [
        *"'\"\\{}%,? \t\n\r\0é-.e9",
        "",
        "@data\n",
        "@attribute z ",
        "{2}",
        "1e999",
        "\\ud800",
        "''",
        "nan",
        "0x1",
    ]
    for _ in range(MUTATIONS * 5):
        text = chance.choice(originals)
        for _ in range(chance.randint(1, 3)):
            at, start = chance.randrange(len(text) + 1), chance.randrange(len(text) + 1)
            piece = chance.choice([*pieces, text[start : start + 20]])
            text = text[:at] + piece + text[at + chance.choice([0, 0, 1, 5]) :]
        try:
            table = read(text)
        except Refusal as refusal:
            assert "line" in str(refusal).lower()
            outcomes.add("refused")
            continue
        outcomes.add("read")
        for name, column in zip(table.names, table.columns, strict=True):
            assert len(column) == len(table)
            for cell in filter(None, column.to_pylist()):
                if (values := table.declared[name]) is None:
                    assert float(cell) == float(cell), text
                elif values:
                    assert cell in values, text
    assert outcomes == {"read", "refused"}
