"""The summary of a model that heads every report: its settings, its parameters, and a problem's Bayes error."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from math import isinf
from typing import Any

from ...analysis.edits.settings import threshold
from ...content.elements import Cell, Content, Equation, Grid, Heading, Paragraph, Precise, Rounded, Symbol, Term
from ...content.numbers import setting
from ...fitting.model import Model
from ...fitting.noise import Noise
from ...fitting.problems.bayes_error import bayes_error, bayes_regions, bayes_risk, has_losses, model_regions
from ...fitting.problems.model import DECISION_SETTINGS, ProblemModel
from ...fitting.problems.overlap import ACCURACY, Region
from ...fitting.selection import distribution_of
from ...language import _
from ...models.canonical import kept_by
from ...models.decision import COSTS
from ...models.options import Choice, Number, Option, Preset, Switch
from ..losses import loss_content
from ..notation import variable
from .parameters import class_content, log_odds_content, per_class_content
from .readout import whole_model_options
from .tuning import tuning_line

MOST_FEATURES = 50


def setting_lines(model: Model) -> dict[str, str]:
    """The value of each setting, by its title. It is empty for one that is off."""
    features = []
    for column in model.input_columns[:MOST_FEATURES]:
        distribution = distribution_of(column, model.spec) if model.is_estimated else None
        features.append(f"{column.name} ({_(distribution.title)})" if distribution else column.name)
    more = "…" if len(model.inputs) > MOST_FEATURES else ""
    lines = {_("Class column"): model.label if model.is_estimated else "", _("Features"): _(", ").join(features) + more}
    if model.picture and model.inputs == model.pixels and not model.spec.classifier.distributions:
        height, width = model.picture
        lines[_("Features")] = _("{width} × {height} pixels").format(width=width, height=height)
    if model.selection and not model.selection.kept:
        del lines[_("Features")]
    lines[_("Positive class")] = model.spec.positive or ""
    if len(model.classes) == 2 and model.spec.costs:
        first, second = (model.classes[k] for k in model.pair)
        title = _("Threshold on P({name} | x)").format(name=model.symbols.event(model.pair[0]))
        lines[title] = setting(threshold(model.spec, first, second))
    for option in whole_model_options(model.spec):
        if model.is_estimated or option.name in DECISION_SETTINGS:
            lines[_(option.title)] = _value_text(option, model.settings_used[option.name])
    if model.spec.sensitivity:  # its costs only stand for the threshold
        lines.pop(_(COSTS.title), None)
    return lines


def settings_content(model: Model) -> Content:
    lines = setting_lines(model)
    wording = _("{setting}: {value}")
    settings = (Paragraph(wording.format(setting=title, value=value)) for title, value in lines.items() if value)
    tuned = [Paragraph(tuning_line(model.tuning, model.spec))] if model.tuning else []
    if model.selection:
        words = _("Stepwise selection kept {kept} of {count} features.")
        tuned.append(
            Paragraph(words.format(kept=len(kept_by(model.selection.moves)), count=len(model.selection.candidates)))
        )
    return [Heading(model.title), *settings, *tuned, *loss_content(model)]


def changed_settings(model: Model, given: Collection[str]) -> str:
    """On one line: those of the model's options that the user has `given`, and any name for them together."""
    lines = []
    for option in whole_model_options(model.spec):
        applies = model.is_estimated or option.name in DECISION_SETTINGS
        value = ""
        if applies and (option.name in given or isinstance(option, Preset)):
            value = _value_text(option, model.settings_used[option.name])
        if value:
            lines.append(_("{setting}: {value}").format(setting=_(option.title), value=value))
    return _("; ").join(lines)


def _value_text(option: Option, value: Any) -> str:
    if isinstance(value, Mapping):
        return _(", ").join(f"{name} = {_value_text(option, item)}" for name, item in value.items())
    if isinstance(option, Switch):
        return _("yes") if value else _("no")
    if isinstance(option, Choice) and value is not None:
        return _(option.choices[value])
    if isinstance(option, Number) and value is not None:
        return _(option.rules[value]) if isinstance(value, str) else setting(value)
    return _(", ").join(value or ())


def parameter_content(model: Model) -> Content:
    many = len(model.classes) > 2 and model.classifier.output != "number"
    return [
        *class_content(model),
        *(per_class_content(model) if many else log_odds_content(model, model.pair)),
        *bayes_error_content(model),
    ]


# A given problem's Bayes error and risk, and its thresholds in one dimension.


def bayes_error_content(model: Model) -> Content:
    """Nothing for a model that was fitted to rows. In three or more dimensions it can take a second."""
    if not isinstance(model, ProblemModel):
        return []
    error = bayes_error(model.problem)
    line: list[Term] = ["P(error)", "=", error.value] if error.exact else ["P(error)", "≈", Rounded(error.value, 4)]
    if error.fraction is not None and 1 < error.fraction.denominator < 10**6:
        line[2:2] = [error.fraction, "="]
    note = _("No classifier makes fewer mistakes on these distributions.")
    if not error.exact:
        wording = _("No classifier makes fewer mistakes on these distributions. It is integrated to within {accuracy}.")
        note = wording.format(accuracy=ACCURACY)
    content: Content = [Heading(_("Bayes error")), Equation(line), Paragraph(note)]
    regions = bayes_regions(model.problem)
    if regions:
        content.append(_region_table(regions, model, _("Most probable class"), model.classes))
    return [*content, *_risk_content(model)] if has_losses(model) else content


def _risk_content(model: Model) -> Content:
    risk = bayes_risk(model)
    note = _("The expected loss of the decisions, and the least that any rule can have.")
    if risk.accuracy:
        wording = _("The expected loss of the decisions, and the least that any rule can have, to within {accuracy}.")
        note = wording.format(accuracy=setting(risk.accuracy, 2))
    line: list[Term] = [Symbol("R"), "≈" if risk.accuracy else "=", risk.value]
    content: Content = [Heading(_("Bayes risk")), Equation(line), Paragraph(note)]
    regions = model_regions(model)
    if regions:
        content.append(_region_table(regions, model, _("Decision"), model.answer_names))
    if len(model.inputs) == 1:
        words = _("The plot shades the mistakes of these decisions, which can be more than the Bayes error.")
        content.append(Paragraph(words))
    return content


def _region_table(regions: Sequence[Region], model: Model, title: str, names: Sequence[str]) -> Grid:
    feature = model.inputs[0]
    resolution = float(Noise.of(model).spreads[0]) / 50  # of a standard deviation, however far from 0 the classes lie

    def interval(region: Region) -> Cell:
        low: list[Term] = [] if isinf(region.low) else [Precise(region.low, resolution), "<"]
        high: list[Term] = [] if isinf(region.high) else ["<", Precise(region.high, resolution)]
        if not high:
            return Equation([*variable(feature), ">", low[0]]) if low else _("everywhere")
        return Equation([*low, *variable(feature), *high])

    return Grid([title, _("Region")], [[names[region.choice], interval(region)] for region in regions])
