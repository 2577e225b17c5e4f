"""Several text files: a message on each line, or a table in each."""

import pytest

from core.files.location import Location
from core.files.sources import open_source, read_source
from core.files.tables.reading import Reading
from core.fitting.selection import check_usable
from core.notices import Refusal

HAM = ["Hi, are we meeting today?", '"Ok he said, call mum, then come home', "#1 see you at lunch", "NA"]
SPAM = ["WIN a free prize now", "you have won 1,000 pounds; call us today", "claim your big prize"]


def two_files(folder, first, second, encoding="utf-8"):
    (folder / "a.txt").write_text("\n".join(first) + "\n\n", encoding)
    (folder / "b.txt").write_text("\n".join(second), encoding)
    return Location.of([folder / "a.txt", folder / "b.txt"])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_every_line_is_one_message_as_it_was_written(tmp_path, encoding):
    table = read_source(two_files(tmp_path, HAM, SPAM, encoding), Reading())
    assert table.names == ("text", "class")
    assert table.texts(0).to_pylist() == HAM + SPAM


@pytest.mark.parametrize("separator", [" ", "\t", ", "])
def test_tables_of_words_keep_their_columns(tmp_path, separator):
    rows = ["sunny hot high weak", "rain mild high strong", "sunny cool normal weak", "rain cool high weak"]
    lines = [row.replace(" ", separator) for row in rows]
    table = read_source(two_files(tmp_path, lines[:2], lines[2:]), Reading(header=False))
    assert len(table.names) == 5


def test_a_bad_cell_is_refused_with_its_own_file_and_row(tmp_path):
    good = [f"{160 + i}.5 {50 + i}.5" for i in range(20)]
    location = two_files(tmp_path, good, [*good[:2], "l75.6 60.5", *good])
    with pytest.raises(Refusal, match=r"b\.txt: Row 3 of x1"):
        check_usable(open_source(location).project.document.dataset.columns[0])
