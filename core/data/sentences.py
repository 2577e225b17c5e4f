"""Tells a column of sentences from one of categories or codes."""

import re
from collections.abc import Sequence

FEWEST_WORDS = 4
SAMPLE = 1000

HAN = "\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U0003134f"
_CHINESE_RUN = f"[{HAN}]+"
_OTHER_RUN = rf"[^\W{HAN}]+"
_LETTER = re.compile(r"[^\W\d_]")


def holds_sentences(levels: Sequence[str], present_count: int) -> bool:
    """Whether over half of a column's present cells are distinct, and its values average four words or more."""
    if not levels or 2 * len(levels) <= present_count:
        return False
    sample = levels[:: max(1, len(levels) // SAMPLE)]
    return sum(map(_word_count, sample)) >= FEWEST_WORDS * len(sample)


def _word_count(text: str) -> int:
    """A run of Chinese characters counts as its overlapping pairs. A timestamp, URL or UUID is one word."""
    text = text[:1000]  # enough to tell, however long a document is
    pairs = sum(max(1, len(run) - 1) for run in re.findall(_CHINESE_RUN, text))
    if not pairs and sum(_LETTER.search(part) is not None for part in text.split()) < 2:
        return 1
    return pairs + len(re.findall(_OTHER_RUN, text))
