"""The summary of a model that heads every report: its settings, its parameters, and a problem's Bayes error."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from typing import Any

from ...analysis.edits.settings import threshold
from ...content.elements import Content, Heading, Paragraph
from ...content.numbers import setting
from ...fitting.model import Model
from ...fitting.problems.model import DECISION_SETTINGS, ProblemModel
from ...fitting.problems.rules import NeymanPearson
from ...fitting.selection import distribution_of
from ...language import _
from ...models.canonical import kept_by
from ...models.decision import COSTS, SENSITIVITY
from ...models.options import Choice, Number, Option, Preset, Switch
from ..losses import loss_content
from .parameters import class_content, log_odds_content, per_class_content
from .problem import errors_content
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
    if isinstance(model, ProblemModel) and model.rule:
        lines[_("Decision rule")] = _(model.rule.title)
    elif len(model.classes) == 2 and model.spec.costs:
        first, second = (model.classes[k] for k in model.pair)
        title = _("Threshold on P({name} | x)").format(name=model.symbols.event(model.pair[0]))
        lines[title] = setting(threshold(model.spec, first, second))
    for option in whole_model_options(model.spec):
        if model.is_estimated or option.name in DECISION_SETTINGS:
            lines[_(option.title)] = _value_text(option, model.settings_used[option.name])
    if model.spec.sensitivity:  # its costs only stand for the threshold
        lines.pop(_(COSTS.title), None)
    if _fixed_error(model):
        lines.pop(_(SENSITIVITY.title), None)
    return lines | _fixed_error(model)


def _fixed_error(model: Model) -> dict[str, str]:
    """Neyman and Pearson's rule is stated by the positive class's error, in place of its sensitivity."""
    if not (isinstance(model, ProblemModel) and isinstance(model.rule, NeymanPearson)):
        return {}
    title = _("Fixed error of class {name}").format(name=model.classes[model.pair[0]])
    return {title: setting(model.rule.allowed)}


def settings_content(model: Model) -> Content:
    lines = setting_lines(model)
    wording = _("{setting}: {value}")
    settings = (Paragraph(wording.format(setting=title, value=value)) for title, value in lines.items() if value)
    return [Heading(model.title), *settings, *_choices_and_losses(model)]


def _choices_and_losses(model: Model) -> Content:
    tuned = [Paragraph(tuning_line(model.tuning, model.spec))] if model.tuning else []
    if model.selection:
        words = _("Stepwise selection kept {kept} of {count} features.")
        tuned.append(
            Paragraph(words.format(kept=len(kept_by(model.selection.moves)), count=len(model.selection.candidates)))
        )
    return [*tuned, *loss_content(model)]


def settings_in_use(model: Model) -> Content:
    """For a document: the columns, and then on one line the settings, without advanced ones that do nothing."""
    lines = setting_lines(model)
    for option in whole_model_options(model.spec):
        if _is_idle(option, model.settings_used.get(option.name)):
            lines.pop(_(option.title), None)
    wording = _("{setting}: {value}")
    texts = {title: wording.format(setting=title, value=value) for title, value in lines.items() if value}
    columns = [texts.pop(title) for title in (_("Class column"), _("Features")) if title in texts]
    paragraphs = filter(None, [*columns, _("; ").join(texts.values())])
    return [*map(Paragraph, paragraphs), *_choices_and_losses(model)]


def _is_idle(option: Option, value: Any) -> bool:
    if isinstance(option, Number) and option.outranks:  # at either end, its switch says the same
        return value in (option.low, option.high)
    if isinstance(option, Number):
        return option.advanced and value == option.low and option.default in (None, value)
    return option.advanced and not value


def changed_settings(model: Model, given: Collection[str]) -> str:
    """On one line: those of the model's options that the user has `given`, or a preset's name in their place."""
    options = whole_model_options(model.spec)
    names = set(given)
    for option in options:
        choice = model.settings_used.get(option.name)
        if isinstance(option, Preset) and choice:
            names.difference_update(option.stands_for[choice])
            names.add(option.name)
    if not model.is_estimated:
        names.intersection_update(DECISION_SETTINGS)
    lines = []
    if isinstance(model, ProblemModel) and model.rule:
        lines.append(_("{setting}: {value}").format(setting=_("Decision rule"), value=_(model.rule.title)))
    for title, value in _fixed_error(model).items():
        names.discard(SENSITIVITY.name)
        lines.append(_("{setting}: {value}").format(setting=title, value=value))
    for option in options:
        if option.name in names:
            value = _value_text(option, model.settings_used[option.name])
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
        *errors_content(model),
    ]
