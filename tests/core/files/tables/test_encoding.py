"""From bytes to text."""

import pytest

from core import Refusal
from core.files.tables.encoding import choose_encoding


def table(header, first, second, rows=24):
    return header + "\n" + "".join(f"{150 + n % 37}.5,{(first, second)[n % 2]}\n" for n in range(rows))


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("gbk", table("height,sex", "男", "女")),
        ("gbk", table("height,sex", "a", "b", 2000) + "170,这个人的性别没有记录\n" + table("1,a", "a", "b", 300)),
        ("big5", table("身高,性別", "男", "女")),
        ("shift_jis", table("身長,性別", "男性", "女性")),
        ("cp1252", table("Größe,Art", "männlich", "weiblich")),
        ("utf-8", table("x,kind", "é", "É")),
        ("utf-8-sig", table("x,kind", "a", "b")),
        ("utf-16", table("x,kind", "a", "b")),
    ],
    ids=lambda value: value[:9],
)
def test_text_comes_back_as_it_was_written(encoding, text):
    content = text.encode(encoding)
    chosen, _notices = choose_encoding(content, None)
    assert content.decode(chosen) == text


@pytest.mark.parametrize(
    ("encoding", "text"), [("cp1250", "płeć;x\nmąż;1\nżona;2\n"), ("cp1252", "t °C,kind\n1,a\n2,b\n")]
)
def test_the_user_is_asked_where_the_bytes_do_not_tell(encoding, text):
    with pytest.raises(Refusal, match=f"not clear.*{encoding}"):
        choose_encoding(text.encode(encoding), None)
    assert choose_encoding(text.encode(encoding), encoding) == (encoding, [])
