"""Columns that name, date or split the rows instead of describing them. A model would only memorise them."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from ..arrays import Floats
from .words import holds_sentences

FEWEST_ROWS = 10  # with fewer, values that do not repeat say nothing
DISTINCT_SHARE = 0.9
COUNTING_SHARE = 0.75  # of the steps from row to row; the others skip a number or start again
LONG = 10_000  # five digits or more

_THINGS = (
    "account|acct|customer|cust|client|user|member|patient|student|employee|person|passenger|subject|participant|"
    "respondent|sample|case|record|row|line|serial|order|invoice|ticket|transaction|loan|policy|card|phone|item|product|"
    "obs|observation|specimen"
)
_IDENTIFIER_NAME = re.compile(
    "(.* )?(id|uid|uuid|no|nr|key)|id .*"  # as a word of its own: lipid is a measurement
    f"|(.* )?({_THINGS}) ?(id|no|nr|num|number|code|code number|index|#)"
    "|#|№|row ?names?|row|index|idx|code|identifier|serial|seqn?|obs|account|case|subject|unnamed 0"
    "|.*(编号|序号|学号|工号|账号|帐号|卡号|单号|考号|证号|行号|号码|编码|代码)"
)
_SUBJECT = re.compile("(subject|patient|participant|speaker|individual|被试|患者)(id|no|编号)?")
_TRAINING_FLAG = re.compile(
    "((is|in|for) ?)?(train|training|holdout)( ?(set|flag|test))?|(is|in|for) ?(test|valid(ation)? set)"
    "|test ?(set|flag)|(data |train test |cv )?(split|fold)|(是否)?(训练|测试)集"
)
_PART = re.compile("(train|test)(ing)?|val|valid|validation|dev|holdout|(训练|测试|验证)集?")
_MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*[.]?"
_YEAR = "(19|20)[0-9]{2}"
_DATE = re.compile(
    rf"({_YEAR}[-/.年] ?[01]?\d(月|[-/.月] ?\d\d?日?)?|{_YEAR}[01]\d[0-3]\d"  # 2023-06-03, 2023年6月, 20230603
    rf"|\d\d?[-/.]\d\d?[-/.](\d\d|{_YEAR})"  # 3/6/23
    rf"|\d\d?[-/ ]?{_MONTH}([-/ ]?\d{{2,4}})?|{_MONTH}[- ](\d\d?,? )?\d{{2,4}})"  # 3-Jun-23; June 3, 2023
    r"([ t]\d\d?:\d\d.*)?|\d\d:\d\d(:\d\d)?"  # with a time of day, or that alone
)


def is_named_id(name: str) -> bool:
    return name.casefold() in ("id", "编号")


@lru_cache(maxsize=4096)
def is_subject_name(name: str) -> bool:
    """Whether it is a usual name for the column that tells whose measurements a row holds."""
    letters = re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", name).casefold())
    return is_named_id(letters) or _SUBJECT.fullmatch(letters) is not None


def names_people(name: str, levels: Sequence[str], values: Floats) -> bool:
    """Whether a text column holds people's names, which can have as many words as a sentence."""
    return name.casefold() in ("name", "姓名") and _hardly_repeat(levels, values)


def is_identifier(name: str, levels: Sequence[str] | None, values: Floats) -> bool:
    """By its name, or for being text that hardly repeats. `values` are numbers, or positions among `levels`."""
    if levels is None:
        words = _words_in(name)
        if _IDENTIFIER_NAME.fullmatch(words):
            return is_named_id(name) or _are_whole_and_distinct(values) or _count_upwards(values)
        return words in ("number", "num") and _count_upwards(values)
    if holds_sentences(levels, int(np.count_nonzero(~np.isnan(values)))):
        return names_people(name, levels, values)
    return is_named_id(name) or _hardly_repeat(levels, values)


def _hardly_repeat(levels: Sequence[str], values: Floats) -> bool:
    present = int(np.count_nonzero(~np.isnan(values)))
    return present >= FEWEST_ROWS and len(levels) > DISTINCT_SHARE * present


def _count_upwards(values: Floats) -> bool:
    """Whether they run 1, 2, 3…, even if they start again in each group."""
    return len(values) >= FEWEST_ROWS and bool(np.mean(np.diff(values) == 1) >= COUNTING_SHARE)


def numbers_the_rows(values: Floats) -> bool:
    """Whether they are consecutive whole numbers, in any order, with at most a few skipped."""
    rows = len(values)
    if rows < FEWEST_ROWS or not np.ptp(values) < rows + rows // 5:  # a gap makes the range NaN
        return False
    if np.ptp(values) < rows - 1 or (values % 1).any():
        return False
    return len(np.unique(values)) == rows


def could_be_serial_numbers(values: Floats) -> bool:
    """Whether they are long whole numbers that hardly repeat, as account numbers are, but also incomes."""
    sample = values[:: max(1, len(values) // 1000)]
    sample = sample[~np.isnan(sample)]
    if len(sample) < FEWEST_ROWS or np.median(sample) < LONG or not _are_whole_and_distinct(sample):
        return False
    return _are_whole_and_distinct(values)


def are_dates(texts: Sequence[str]) -> bool:
    """Whether most of a column's different values are dates or times."""
    sample = texts[:: max(1, len(texts) // 20)]
    return 2 * sum(_DATE.fullmatch(text.casefold()) is not None for text in sample) > len(sample)


def marks_training_rows(name: str, texts: Sequence[str]) -> bool:
    """Whether a column says which rows are for training, by its name or by its different values."""
    if _TRAINING_FLAG.fullmatch(_words_in(name)):
        return True
    return len(texts) > 1 and all(_PART.fullmatch(text.casefold()) for text in texts)


def _words_in(name: str) -> str:
    """In lower case, with a space between them."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[^\x00-ɏ])(?=[A-Za-z])", " ", name)  # CustomerId, 客户ID
    return " ".join(re.findall(r"[^\W_]+|[#№]", spaced.casefold()))


def _are_whole_and_distinct(values: Floats) -> bool:
    present = values[~np.isnan(values)]
    if not np.array_equal(present, np.rint(present)):
        return False
    return len(np.unique(present)) > DISTINCT_SHARE * len(present)
