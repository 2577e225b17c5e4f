"""How a model reaches its answer for one sample."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np

from ...arrays import Floats
from ...content.elements import Bar, Cell, Content, Grid, Heading, Paragraph
from ...fitting.model import Model
from ...fitting.noise import Noise
from ...fitting.principal_gaps import lack_a_source
from ...language import _
from ...models.decision import DECLINED, NO_ANSWER, NONE_OF_THESE
from ..families.table import family_of
from ..family import AnyFamily
from ..losses import risk_content, weighs_errors
from ..notation import Notation
from ..typicality import typicality_verdict, typicality_working


def probe_row(model: Model, probe: Mapping[str, float] | None) -> Floats | None:
    """The probe as the model's inputs. What it does not name is missing."""
    return None if probe is None else np.array([probe.get(name, np.nan) for name in model.inputs], float)


def probe_content(model: Model, row: Floats, pair: tuple[int, int] = (0, 1), with_typicality: bool = True) -> Content:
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
    content += family.probe_details(x, pair)
    if model.probabilistic and len(model.classes) > 1 and answered:
        content += _log_odds(family, row, scores[0], pair)
    if with_typicality:
        content += typicality_working(model, x)
    return [*content, *(Paragraph(notice.message) for notice in model.answer_notices(row[None], chosen))]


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
    return [Heading(title), *family.parameters.log_odds_lines(meaning, z, line, x, pair)]
