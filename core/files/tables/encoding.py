"""How a file's bytes become text. The user is asked where the bytes do not tell."""

import math
import re

import charset_normalizer

from ...language import N_
from ...notices import Notice, Refusal

# The last three are Windows' forms of Big5, Shift-JIS and Latin-1.
ENCODINGS = ["ascii", "utf_8", "utf_16", "gb18030", "cp950", "cp932", "cp1252"]
MOST_CHAOS = 0.19  # the library's measure of how unlike writing a text is; it gives 0.2 to rare characters
_NARROW_KANA = re.compile("[\uff61-\uff9f]")  # tables hardly use them, but nearly any bytes spell them in Shift-JIS


def choose_encoding(content: bytes, given: str | None) -> tuple[str, list[Notice]]:
    if given:
        return given, []
    matches = charset_normalizer.from_bytes(
        _telling_part(content), cp_isolation=ENCODINGS, threshold=math.inf, preemptive_behaviour=False
    )
    possible = {match.encoding: match for match in matches}
    if "utf_16" in possible:
        return "utf-16", []
    if b"\0" in content[:1024]:
        raise Refusal("not-a-table", N_("It is not a text table, a workbook, an ARFF file or a genclf project."))
    if "utf_8" in possible:  # other text is hardly ever valid UTF-8
        return "utf-8-sig" if possible["utf_8"].bom else "utf-8", []

    plausible = [match for match in matches if match.chaos <= MOST_CHAOS and not _NARROW_KANA.search(str(match))]
    least = min((match.chaos for match in plausible), default=0)
    best = [match.encoding for match in plausible if match.chaos == least]
    if len(best) != 1:
        wording = N_(
            "Its encoding is not clear. Choose one (--encoding): gb18030 for Simplified Chinese, big5 for Traditional "
            "Chinese, shift_jis for Japanese, cp1252 for Western European, or cp1250 for Central European."
        )
        raise Refusal("encoding", wording)
    wording = N_("The text is read as {encoding}. If names look wrong, choose another encoding (--encoding).")
    return best[0], [Notice("encoding", wording, encoding=best[0])]


def _telling_part(content: bytes) -> bytes:
    """From just before the first byte beyond ASCII. The library judges a few samples, which could all miss it."""
    if content.isascii():
        return b""
    ascii_part = re.match(rb"[\0-\x7f]*+", content)
    assert ascii_part
    return content[max(0, ascii_part.end() - 20) :]


def encoding_refusal(encoding: str | None) -> Refusal:
    wording = N_("It cannot be read as {encoding}. Choose another encoding (--encoding).")
    return Refusal("encoding", wording, encoding=encoding)
