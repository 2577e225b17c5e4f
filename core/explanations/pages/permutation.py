"""The permutation test as a finding and a histogram."""

from __future__ import annotations

import math

import numpy as np

from ...analysis.permutation import PermutationTest
from ...arrays import Floats
from ...content.charts import Axis, Chart, Series, linear_axis
from ...content.elements import Heading, Paragraph
from ...content.numbers import percent
from ...content.pages import Part, captioned
from ...language import _, join_sentences
from .canonical import SIGNIFICANT, p_text

MOST_BARS = 14
SHUFFLED_COLOUR = "#4477aa"
REAL_COLOUR = "#cc3311"


def permutation_section(test: PermutationTest | None) -> list[Part]:
    if test is None:
        return []
    section: list[Part] = [Heading(_("Permutation test")), Paragraph(_finding(test))]
    if test.refused == test.shuffles:
        return section
    return [*section, *captioned(permutation_chart(test), _caption(test))]


def _finding(test: PermutationTest) -> str:
    if test.p <= SIGNIFICANT:
        verdict = _("This is unlikely to be chance: {p}.")
    elif 1 / (1 + test.shuffles) > SIGNIFICANT:
        verdict = _("These shuffles are too few to tell: {p}.")
    else:
        verdict = _("This could be chance: {p}.")
    counts = _("With the classes shuffled, {count} of {shuffles} tries did as well as the real error of {rate}.")
    sentences = [
        verdict.format(p=p_text(test.p)),
        counts.format(count=test.as_good, shuffles=test.shuffles, rate=percent(test.error_rate)),
    ]
    if not test.as_good:
        sentences.append(_("No smaller p is possible with this many shuffles."))
    if test.refused:
        sentences.append(_("That includes {count} that could not be fitted.").format(count=test.refused))
    if test.undecided:
        sentences.append(_("Here a row that is declined or gets no answer counts as wrong."))
    return join_sentences(*sentences)


def _caption(test: PermutationTest) -> str:
    wording = _("The whole evaluation was repeated for each shuffle. By chance alone, the error is about {rate}.")
    caption = wording.format(rate=percent(float(np.nanmean(test.shuffled_rates))))
    if not test.grouped:
        return caption
    grouping = _("Rows that are held out together were shuffled as one, or among themselves if their classes differ.")
    return join_sentences(caption, grouping)


def permutation_chart(test: PermutationTest) -> Chart:
    rates = test.shuffled_rates[~np.isnan(test.shuffled_rates)]
    counts, edges = np.histogram(rates, _bin_edges(rates))
    outline = np.column_stack([np.repeat(edges, 2), [0, *np.repeat(counts, 2), 0]])
    top = 1.1 * counts.max()
    real = np.array([[test.error_rate, 0], [test.error_rate, top]])
    series = [
        Series(_("Shuffled classes"), SHUFFLED_COLOUR, outline, filled=True),
        Series(_("Real classes"), REAL_COLOUR, real),
    ]
    span = linear_axis("", np.array([0, edges[0], edges[-1], test.error_rate]))
    x = Axis(_("Error rate"), span.low, span.high, [(at, f"{at:.0%}") for at, _text in span.ticks if 0 <= at <= 1])
    y = linear_axis(_("Shuffles"), np.array([top]), margin=0, from_zero=True)
    return Chart(_("Errors by chance"), x, y, series)


def _bin_edges(rates: Floats) -> Floats:
    """An error rate moves in steps of one row. Each bar spans equally many steps, or some would stand out falsely."""
    different = np.unique(rates)
    step = float(np.diff(different).min()) if len(different) > 1 else 0.02
    steps = round((different[-1] - different[0]) / step) + 1
    steps_in_bar = math.ceil(steps / MOST_BARS)
    bars = math.ceil(steps / steps_in_bar)
    return different[0] - step / 2 + step * steps_in_bar * np.arange(bars + 1)
