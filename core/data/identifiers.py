"""Columns that name the rows instead of describing them. A model would only memorise them."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from ..arrays import Floats
from .words import holds_sentences

FEWEST_ROWS = 10  # with fewer, values that do not repeat say nothing
DISTINCT_SHARE = 0.9
LONG = 10_000  # five digits or more

_THINGS = (
    "account|acct|customer|cust|client|user|member|patient|student|employee|person|passenger|subject|participant|"
    "respondent|sample|case|record|row|line|serial|order|invoice|ticket|transaction|loan|policy|card|phone|item|product"
)
_IDENTIFIER_NAME = re.compile(
    "(.* )?(id|uid|uuid|no|nr|key)|id .*"  # as a word of its own: lipid is a measurement
    f"|(.* )?({_THINGS}) ?(id|no|nr|num|number|code|code number|index|#)"
    "|#|№|row ?names?|row|index|idx|code|identifier|serial|seqn?|obs|account|case|subject|unnamed 0"
    "|.*(编号|序号|学号|工号|账号|帐号|卡号|单号|考号|证号|行号|号码|编码|代码)"
)
_SUBJECT = re.compile("(subject|patient|participant|speaker|individual|被试|患者)(id|no|编号)?")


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
        return is_named_id(name) or (_is_identifier_name(name) and _are_whole_and_distinct(values))
    if holds_sentences(levels, int(np.count_nonzero(~np.isnan(values)))):
        return names_people(name, levels, values)
    return is_named_id(name) or _hardly_repeat(levels, values)


def _hardly_repeat(levels: Sequence[str], values: Floats) -> bool:
    present = int(np.count_nonzero(~np.isnan(values)))
    return present >= FEWEST_ROWS and len(levels) > DISTINCT_SHARE * present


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
    if len(sample) < FEWEST_ROWS or sample.min() < LONG or not _are_whole_and_distinct(sample):
        return False
    return _are_whole_and_distinct(values)


def _is_identifier_name(name: str) -> bool:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[^\x00-ɏ])(?=[A-Za-z])", " ", name)  # CustomerId, 客户ID
    words = re.findall(r"[^\W_]+|[#№]", spaced.casefold())
    return _IDENTIFIER_NAME.fullmatch(" ".join(words)) is not None


def _are_whole_and_distinct(values: Floats) -> bool:
    present = values[~np.isnan(values)]
    if not np.array_equal(present, np.rint(present)):
        return False
    return len(np.unique(present)) > DISTINCT_SHARE * len(present)
