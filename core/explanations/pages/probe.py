"""How a model reaches its answer for one sample."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from ...arrays import Floats
from ...content.elements import Bar, Cell, Content, Element, Equation, Grid, Heading, Paragraph, Rounded
from ...content.numbers import feature_symbol
from ...data.conversion import cell_text
from ...data.dataset import Column
from ...data.numbers import typed_name
from ...fitting.filling import fill_gaps, why_no_filling
from ...fitting.model import Model
from ...fitting.noise import Noise
from ...fitting.principal_gaps import lack_a_source
from ...language import _
from ...models.decision import DECLINED, NO_ANSWER, NONE_OF_THESE
from ...models.densities.density import ATYPICAL
from ...models.densities.normal import Normal
from ..discriminants import discriminants_at
from ..families.table import family_of
from ..family import AnyFamily
from ..losses import risk_content, risk_lines, verdict_text, weighs_errors
from ..notation import Notation
from ..rules import rule_at
from ..typicality import typicality_in_words, typicality_verdict, typicality_working

MOST_VALUES = 20  # of the probe, in a sentence
MOST_QUICK_FEATURES = 100  # above this, each new pattern of gaps takes longer than a frame


def probe_row(model: Model, probe: Mapping[str, float] | None) -> Floats | None:
    """The probe as the model's inputs. What it does not name is missing."""
    return None if probe is None else np.array([probe.get(name, np.nan) for name in model.inputs], float)


def probe_content(
    model: Model, row: Floats, pair: tuple[int, int] = (0, 1), with_typicality: bool = True, with_log_odds: bool = True
) -> Content:
    scores = model.scores(row[None])
    chosen = model.decide(scores)
    answered = chosen[0] != NO_ANSWER
    if not answered and not model.bayes:
        why = _("This model needs every feature. A generative model can do without some.")
        return [Heading(_("No answer")), Paragraph(why)]

    family = family_of(model)
    x = model.pipeline.encode(row[None])[0]
    answer = NONE_OF_THESE if len(model.like_none(row[None])) else int(chosen[0])
    content: Content = [_answer_heading(model, answer)]
    if lack_a_source(model.pipeline, x[None])[0]:
        content += _without_components(model, row, scores, int(chosen[0]))
        return [*content, *(Paragraph(notice.message) for notice in model.answer_notices(row[None], chosen))]
    content += family.answer_table(row, scores[0])
    if with_typicality:
        content += typicality_verdict(model, x)
    if answered and weighs_errors(model):
        content += risk_content(model, family.parameters.posteriors(x), int(chosen[0]))
    content += rule_at(model, scores[0], int(chosen[0]))
    content += family.probe_details(x, pair)
    if with_log_odds and model.probabilistic and len(model.classes) > 1 and answered:
        content += discriminants_at(model, x, pair)
        content += _log_odds(family, row, scores[0], pair)
    if with_typicality:
        content += typicality_working(model, x)
    return [*content, *(Paragraph(notice.message) for notice in model.answer_notices(row[None], chosen))]


def brief_probe_content(model: Model, row: Floats, pair: tuple[int, int]) -> Content:
    """The decision as a heading, and then the probe's factors, its posteriors and any risks."""
    scores = model.scores(row[None])
    chosen = int(model.decide(scores)[0])
    x = model.pipeline.encode(row[None])[0]
    if chosen == NO_ANSWER or lack_a_source(model.pipeline, x[None])[0]:
        return probe_content(model, row, pair, with_typicality=False)

    family = family_of(model)
    content = family.brief_details(x, pair)
    content += map(_without_bars, family.answer_table(row, scores[0]))
    by_rule = rule_at(model, scores[0], chosen)[1:]
    if by_rule:  # its likelihood ratio takes the place of z
        content += by_rule
    elif family.prefers_discriminants:
        content += discriminants_at(model, x, pair)[1:]
    elif model.probabilistic and model.contrast(*pair) is not None:
        content += [line for line in _log_odds(family, row, scores[0], pair) if isinstance(line, Equation)][-2:]
    if weighs_errors(model):
        posteriors = family.parameters.posteriors(x)
        content += [*risk_lines(model, posteriors), Paragraph(verdict_text(model, posteriors, chosen))]
    content += [Paragraph(notice.message) for notice in model.answer_notices(row[None], np.array([chosen]))]
    return [probe_decision(model, row), *content]


def probe_decision(model: Model, row: Floats) -> Heading:
    chosen = int(model.decide(model.scores(row[None]))[0])
    is_like_none = chosen != NO_ANSWER and len(model.like_none(row[None]))
    return _answer_heading(model, NONE_OF_THESE if is_like_none else chosen)


def _without_bars(element: Element) -> Element:
    if not (isinstance(element, Grid) and isinstance(element.rows[0][-1], Bar)):
        return element
    return Grid(element.header[:-1], [row[:-1] for row in element.rows])


def probe_values(model: Model, row: Floats) -> Content:
    """Which sample it is, for a reader who cannot see the Probe tab's fields."""
    values = []
    for column, value in zip(model.input_columns, row.tolist(), strict=True):
        if not math.isnan(value):
            values.append(f"{feature_symbol(column.name)} = {written_value(column, value)}")
    if len(values) > MOST_VALUES:
        values[MOST_VALUES:] = ["…"]
    return [Paragraph(_("The sample: {values}.").format(values=_(", ").join(values)))] if values else []


def written_value(column: Column, value: float) -> str:
    """As the user would type it."""
    if column.numeric and math.isfinite(value):
        return typed_name(value).replace("-", "−")
    return cell_text(column, value)


def written_point(values: Sequence[str]) -> str:
    return values[0] if len(values) == 1 else "(" + ",\u00a0".join(values) + ")"


def made_up_values(model: Model, row: Floats) -> dict[str, float]:
    """By column, what the model would put in the row's gaps; nothing, if it cannot fill them."""
    gaps = np.flatnonzero(np.isnan(row)).tolist()
    if not gaps or why_no_filling(model):
        return {}
    filled = fill_gaps(model, row[None])[0].tolist()
    return {model.inputs[j]: filled[j] for j in gaps if not math.isnan(filled[j])}


def is_quick_to_answer(model: Model, row: Floats) -> bool:
    """Whether `pad_content` and `made_up_values` can follow the pen."""
    if not model.bayes or not np.isnan(row).any():
        return True
    return len(model.features) <= MOST_QUICK_FEATURES and isinstance(model.bayes.densities[0], Normal)


def pad_content(model: Model, row: Floats) -> Content:
    """The answer to a picture without its working: the class, a bar for each posterior, and the typicality."""
    scores = model.scores(row[None])
    chosen = int(model.decide(scores)[0])
    if chosen == NO_ANSWER:
        return probe_content(model, row, with_typicality=False)[:2]

    gaps = np.isnan(row)
    heading = _answer_heading(model, NONE_OF_THESE if len(model.like_none(row[None])) else chosen)
    verdict: Content = []
    if model.has_typicality and not gaps.all():
        chances = model.class_typicality_of(row[None])[0]
        if not np.isnan(chances).any():
            verdict = typicality_in_words(model, chances, int(scores.argmax()))
        if chances.max() < ATYPICAL:  # the verdict may be out of sight, under many bars
            heading = replace(heading, remark=_("like none of the classes"))

    content: Content = [heading]
    if model.probabilistic:
        rows: list[list[Cell]] = []
        for name, posterior in zip(model.classes, model.classifier.outputs(scores)[0].tolist(), strict=True):
            rows.append([name, Rounded(posterior, 3), Bar(posterior, name)])
        content.append(Grid([_("Class"), _("→ posterior"), ""], rows))
    else:
        content += family_of(model).answer_table(row, scores[0])
    content += verdict
    if gaps.any():
        words = _("Gaps: {count} of {total} values. The answer rests on the others alone.")
        content.append(Paragraph(words.format(count=int(gaps.sum()), total=len(row))))
    return content


def _without_components(model: Model, row: Floats, scores: Floats, chosen: int) -> Content:
    """For a row that lacks some of the columns which principal components are made of."""
    posteriors = model.classifier.outputs(scores)[0].tolist()
    chances = model.class_typicality_of(row[None])[0].tolist() if model.has_typicality else [None] * len(posteriors)
    rows: list[list[Cell]] = []
    for name, posterior, chance in zip(model.classes, posteriors, chances, strict=True):
        rows.append([name, posterior, Bar(posterior, name), chance])
    words = _(
        "Some columns are blank, so the principal components are not known exactly. The blanks are integrated out: a "
        "class is its density on the components, plus noise in the directions that were left out."
    )
    content: Content = [Grid([_("Class"), _("→ posterior"), "", _("Typicality")], rows), Paragraph(words)]
    if chosen != NO_ANSWER and weighs_errors(model):
        content += risk_content(model, posteriors, chosen)
    return content


def _answer_heading(model: Model, chosen: int) -> Heading:
    if chosen == NONE_OF_THESE:
        return Heading(_("None of these"))
    if chosen in (DECLINED, NO_ANSWER):
        return Heading(_("Declined") if chosen == DECLINED else _("No answer"))
    return Heading(_("Predicted: {name}").format(name=model.classes[chosen]), model.classes[chosen])


def _log_odds(family: AnyFamily, row: Floats, scores: Floats, pair: tuple[int, int]) -> Content:
    model = family.model
    first, second = pair
    if scores[first] == scores[second] == -np.inf:
        return []
    noise = Noise.of(model)
    z = noise.score(float(scores[first] - scores[second]))
    x = model.pipeline.expand(row[None])[0]
    line = None
    if family.weight_for_each_feature and not np.isnan(x).any():
        form = noise.form(model.contrast(first, second))
        if form is not None and form.A is None:
            line = form
    title = _("Log odds of {first} against {second}").format(first=model.classes[first], second=model.classes[second])
    meaning = Notation(model).log_odds(first, second)
    return [Heading(title), *model.symbols.written(family.parameters.log_odds_lines(meaning, z, line, x, pair))]
