"""From text to cells: quotes, the header, and the rows around a table."""

import subprocess
import sys

import pytest

from core import Refusal
from core.files.tables.opening import read_pasted, read_table
from core.files.tables.reading import Reading
from tests.making import fit_report, written

HEADER = "a,b,kind\n"
ROWS = "1.5,2,x\n2.5,3,y\n3.5,5,x\n4.5,4,y\n5.5,7,x\n6.5,6,y\n"
WORDS = "low,dry,wait\nmid,wet,sow\nlow,wet,wait\nmid,dry,sow\nlow,dry,sow\nmid,wet,wait\n"
MESSAGES = (
    "ham\tsee you at the station\nspam\twin a big prize now, call us\n"
    "ham\tI will be late today\nspam\tfree entry to our draw\n"
)


def read(text, **choices):
    return read_pasted(text, Reading(**choices))


def cells(table):
    return [list(row) for row in zip(*(column.to_pylist() for column in table.columns), strict=True)]


def split(text, separator=","):
    return [line.split(separator) for line in text.splitlines()]


def counts(table):
    return {notice.code: notice.values.get("count") for notice in table.notices}


def test_columns_that_orange_marks_are_no_features(genclf, tmp_path):
    rows = [f"{n * n % 7}.5\t{n % 2}.1\t{'ab'[n % 2]}" for n in range(20)]
    path = written(tmp_path / "t.tab", "\n".join(["x\tleak\tkind", "c\tc\td", "\tignore\tclass", *rows]))
    assert fit_report(genclf, path)["features"] == ["x"]


def test_a_summary_row_and_a_class_named_na_get_a_notice(genclf, tmp_path):
    rows = [f"{('EU', 'AS', 'NA')[n % 3]},{n * n % 7}.5" for n in range(20)]
    messages = genclf("fit", written(tmp_path / "t.csv", "\n".join(["class,x", *rows, "Average,3.5"])))[2]
    assert "alone has class Average" in messages and "NA is read as no class" in messages


@pytest.mark.parametrize(
    "above", ["Survey\n\n", "# by hand\n", "Survey,,\n", "Year,2024,\n", "Sizes,,Result\n", 'Survey of 5" nails\n']
)
def test_a_title_is_skipped_and_counted(above):
    table = read(above + HEADER + ROWS)
    assert (table.names, cells(table), counts(table)) == (("a", "b", "kind"), split(ROWS), {"rows-above": 1})


@pytest.mark.parametrize(
    ("under", "rows"),
    [
        ("cm,per m2,\n", ROWS),
        ("%,1000 t,\n", ROWS),
        ("numeric,numeric,class\n", ROWS),
        ('How long?,How many?,Which?\n"{""Id"":""1""}","{""Id"":""2""}","{""Id"":""3""}"\n', ROWS),
        ("How high is it?,Is it dry?,What do you do?\n", WORDS),
        (",Response,Response\n", WORDS),
        (",,Response\n", WORDS),
        (",Bus,Response\n", "1,Bus,x\n2,,y\n3,,x\n4,Bus,y\n5,,y\n6,Bus,x\n"),
        ("Response,Response,Response\n", WORDS),
        ("cm,cm,kind\n", ROWS),
        ("c,c,d\n,,class\n", ROWS),
        ("c,c,x\\ y z\nmeta,meta,class\n", ROWS.replace("x", "x y")),
        ("discrete,discrete,discrete\n,,class\n", WORDS),
        ("low mid,dry wet,sow wait\n,,class\n", WORDS),
    ],
)
def test_units_types_and_questions_under_the_header_are_skipped_and_counted(under, rows):
    table = read(HEADER + under + rows)
    assert (table.names, cells(table)) == (("a", "b", "kind"), split(rows))
    assert counts(table) == {"rows-under-header": under.count("\n")}
    assert cells(read_pasted(HEADER + under + rows, table.reading)) == split(rows)


@pytest.mark.parametrize("title", ["", "Survey\n"])
@pytest.mark.parametrize(
    ("header", "rows", "names"),
    [
        ("Skull,,kind\nlength,width,\n", ROWS, ("Skull length", "Skull width", "kind")),
        ("Skull,Skull,kind\nlength,width,\n", ROWS, ("Skull length", "Skull width", "kind")),
        ("Soil?,,Action?\nheight,water,height\n", WORDS, ("Soil? height", "Soil? water", "Action?")),
        ("kind,Jaw,\n,length,depth\n", "x,1,2\ny,2,4\n" * 3, ("kind", "Jaw length", "Jaw depth")),
        (",A,,B,,\nn,x,y,x,y,kind\n", "p,1,2,3,4,u\nq,2,4,6,8,v\n" * 3, ("n", "A x", "A y", "B x", "B y", "kind")),
    ],
)
def test_group_names_are_joined_to_the_names_below_them(title, header, rows, names):
    text = title + header + rows
    table = read(text)
    for same in (table, read_pasted(text, table.reading), read(text, expected=names[1:])):
        assert (same.names, cells(same)) == (names, split(rows))


def test_a_line_that_starts_with_a_hash_is_a_row_if_it_has_a_rows_cells():
    rows = "#1 in the shop\t1\nit broke on day one\t0\n#happy with this lamp\t1\n" + "far too noisy for me\t0\n" * 9
    assert cells(read(rows + "# checked\tby Ann\n# the end\t\n" + rows)) == split(rows * 2, "\t")
    assert cells(read(HEADER + ROWS + "#7.5,8,x\n" + ROWS)) == split(ROWS * 2)


@pytest.mark.parametrize("heading", ["", "text\n", '"Text"\n'])
@pytest.mark.parametrize(
    "lines",
    [
        ["call me", "win a prize"],
        ["hi, you", "yes, 5; or 6", '"Never" she said', "#1 offer", "it's 5\" long", "Total"],
        ["spam, again"],
        ["1,2,3", "4,5,6"],
    ],
)
def test_a_model_of_one_text_takes_a_message_on_each_line(heading, lines):
    table = read(heading + "\r\n".join(lines), expected=("text",), message_classes=("ham", "spam"))
    assert cells(table) == [[line] for line in lines]


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ('text\n"hi, you"\n"two\nlines"\n', [["hi, you"], ["two\nlines"]]),
        ('id,Text\n1,"hi, you"\n2,call me\n', [["1", "hi, you"], ["2", "call me"]]),
        (MESSAGES, split(MESSAGES, "\t")),
    ],
)
def test_messages_in_a_table_are_still_cells(text, rows):
    assert cells(read(text, expected=("text",), message_classes=("ham", "spam"))) == rows


def test_oranges_rows_declare_the_class_and_the_categories():
    table = read(HEADER + "c,d,d\n,class,\n" + ROWS)
    assert (table.declared_class, table.reading.types) == ("b", {"b": "text", "kind": "text"})


@pytest.mark.parametrize("row", ["oops,typo,x\n", "?,?,z\n", "1.O5,2,z\n", ",,x\n", "7.5,8,\n"])
def test_a_faulty_row_of_data_stays_at_either_end(row):
    assert cells(read(HEADER + row + ROWS)) == split(row + ROWS)
    assert cells(read(HEADER + ROWS + row)) == split(ROWS + row)


@pytest.mark.parametrize("rows", [ROWS, WORDS])
@pytest.mark.parametrize(
    "below",
    [
        "Measured by Ann\n",
        "\nSource:,harbour survey,\n,second season,\n",
        "\nUpdated:,2024,\n",
        "# the end\n",
        "Survey ends here,,\nMeasured by,the second team,\n,,draft\n",
        "Measured by,our team,\n",
        "Note:,wet year,\nNote:,new scales,\n",
        "Note:,wet year,\n,2024,\n",
    ],
)
def test_notes_under_the_table_are_skipped_and_counted(rows, below):
    table = read(HEADER + rows + below)
    assert (cells(table), counts(table)) == (split(rows), {"skipped-rows": len(below.strip().splitlines())})


@pytest.mark.parametrize("row", ["high,,wait\n", ",damp,\n", "high,damp,\n"])
def test_a_short_query_keeps_a_row_with_gaps_at_either_end(row):
    others = "low,dry,sow\n" * 3
    for rows in (row + others, others + row):
        assert cells(read(HEADER + rows, expected=("a", "b", "kind"))) == split(rows)


def test_a_note_may_have_more_commas_than_the_table_and_follow_a_total():
    table = read(HEADER + ROWS + "24,27,Total\nSource: our own survey, spring, north, south\n")
    assert (cells(table), counts(table)) == (split(ROWS), {"skipped-rows": 2})


def test_a_fuller_row_further_down_is_not_the_header():
    rows = "keep,short,,\njunk,long,,\n" * 3 + "other,odd,spilt,over\n" + "keep,long,,\n" * 3
    table = read("verdict,length,,\n" + rows)
    assert (table.names[:2], cells(table)) == (("verdict", "length"), split(rows))


@pytest.mark.parametrize(
    ("rows", "separator"),
    [
        (WORDS, ","),
        ("low,?,wait\n" + WORDS, ","),
        (MESSAGES, "\t"),
        ("ham\tOk\n" + MESSAGES + "\tthis one has no label yet\n", "\t"),
        (
            "好评,这家店的菜非常好吃\n差评,等了一个小时还没有上菜\n好评,服务很周到，下次还会再来\n差评,价格太贵而且味道一般\n",
            ",",
        ),
        ("1,2,x\n" + ROWS, ","),
        ("1,2,3\n2,3,1\n3,2,2\n4,1,3\n", ","),
        ("1.5,,\n" + ROWS, ","),
    ],
)
def test_a_table_without_a_header_keeps_every_row(rows, separator):
    table = read(rows)
    assert (table.reading.header, cells(table)) == (False, split(rows, separator))


@pytest.mark.parametrize(
    ("header", "rows"),
    [
        ("level,soil,action", WORDS),
        ("label,text", MESSAGES.replace(",", "").replace("\t", ",")),
        ("1,2,3", ROWS),
        ("0,1,2", "0,1,1\n1,0,0\n1,1,0\n0,0,1\n"),
        ("3 months,6 months,kind", ROWS),
        ("400,410,class", ROWS),
    ],
)
def test_a_first_row_unlike_those_below_is_the_header(header, rows):
    table = read(f"{header}\n{rows}")
    assert (list(table.names), cells(table)) == (header.split(","), split(rows))


def test_a_header_that_could_be_data_gets_a_notice():
    assert list(counts(read("high,dry,wait\n" + WORDS))) == ["doubtful-header"]


def test_a_separator_after_the_header_alone_adds_no_column():
    table = read("a,b,kind,\n" + ROWS)
    assert (table.names, table.notices) == (("a", "b", "kind"), ())


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("'big, red'", "big, red"),
        (r"'O\'Brien'", "O'Brien"),
        ("'O'Brien'", "O'Brien"),
        ("O'Brien", "O'Brien"),
        ("5'11\"", "5'11\""),
        ("'90s", "'90s"),
        ("\"'as is'\"", "'as is'"),
        ('"#4"', "#4"),
        ('"see plot\n#4 first"', "see plot\n#4 first"),
        ('"say ""no"" , twice" ', 'say "no" , twice'),
        ('"1;2;3;4"', "1;2;3;4"),
        ("#DIV/0!", "#DIV/0!"),
    ],
)
def test_a_cell_holds_what_was_meant(written, meant):
    rows = "".join(f"n{n % 2},{n},x\n" for n in range(12))
    table = read(f"note,a,kind\n{rows}{written},7,x\n{rows}")
    assert (cells(table)[12], len(table), table.notices) == ([meant, "7", "x"], 25, ())


def test_separators_inside_quotes_do_not_choose_the_separator():
    assert cells(read('x,"1;2;3"\ny,"4;5;6"\n' * 3, header=False))[0] == ["x", "1;2;3"]


def test_quotation_marks_in_messages_after_a_tab_are_text():
    rows = MESSAGES + 'ham\t"Never again" is what she said\n' + MESSAGES
    table = read(rows)
    assert (cells(table), list(counts(table))) == (split(rows, "\t"), ["plain-quotes"])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("+1 1:0.5 3:2\n-1 2:1e-3\n+1 1:4 2:1 3:7\n", "libsvm"),
        ("".join(f'"{line}"\n' for line in (HEADER + ROWS).splitlines()), "wholly inside quotation marks"),
        (HEADER + ROWS + "1,2,x,9\n" + ROWS * 50, "Row 8 has 4 cells"),
    ],
)
def test_a_refusal_names_the_true_cause(text, cause):
    with pytest.raises(Refusal, match=cause):
        read(text)


@pytest.mark.parametrize(("encoding", "end"), [("utf-8-sig", "\r\n"), ("utf-16", "\n"), ("gb18030", "\r")])
def test_a_large_file_keeps_every_row_in_any_encoding(tmp_path, encoding, end):
    lines = ["调查", "编号,类别", *(f"{n},{'甲乙'[n % 2]}" for n in range(500_000))]
    (path := tmp_path / "large.csv").write_bytes(end.join(lines).encode(encoding))
    table = read_table(path, Reading(encoding=encoding))
    assert table.columns[0].to_pylist() == [str(n) for n in range(500_000)]
    assert (table.names, table.columns[1][-1].as_py(), table.lines[-1]) == (("编号", "类别"), "乙", 500_002)


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_the_process_ends_after_refusing_a_large_file_with_a_ragged_row(tmp_path, encoding):
    (path := tmp_path / "ragged.csv").write_text(HEADER + ROWS * 100 + "1,2,x,9\n" + ROWS * 320_000)
    command = [sys.executable, "-m", "genclf_gui", "fit", str(path), "--encoding", encoding]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120, check=False)
    assert (done.returncode, "Row 602 has 4 cells" in done.stderr) == (2, True)
