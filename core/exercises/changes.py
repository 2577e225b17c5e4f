"""What a lesson's step changes, in words. A handout has these in place of the task, which speaks of controls."""

from __future__ import annotations

from ..content.numbers import number, setting, value_text
from ..explanations.pages.summary import setting_lines
from ..language import _
from ..models.options import Number, Preset
from ..pictures.sheet import TITLES
from .quantities import Stage

MOST_PROBE_VALUES = 6
MOST_CLASSES = 6
LONGEST_VALUE = 100  # characters


def changes(before: Stage, after: Stage) -> list[str]:
    """A line for each setting that differs. Another model has other settings, and those are not listed."""
    old = _facts(before)
    new = _facts(after)
    if before.analysis.document.spec.model == after.analysis.document.spec.model:
        old = _settings(before) | old
        new = _settings(after) | new
    lines = []
    for title in [title for title in new if title in old]:
        was = old[title] or _("none")
        is_now = new[title] or _("none")
        if was != is_now:
            lines.append(_("{setting}: {before} → {after}").format(setting=title, before=was, after=is_now))
    has_other_rows = before.analysis.document.dataset is not after.analysis.document.dataset
    if has_other_rows and old[_("Rows in each class")] == new[_("Rows in each class")]:
        lines.insert(0, _("The data change, as the figure shows."))
    return lines


def _settings(stage: Stage) -> dict[str, str]:
    model = stage.analysis.model
    if model is None:
        return {}
    found = setting_lines(model)
    for name, option in model.spec.options.items():
        has_switch = isinstance(option, Number) and option.outranks and name not in model.spec.given
        if has_switch or isinstance(option, Preset):
            found.pop(_(option.title), None)  # other lines say the same
    reject = model.spec.reject
    found[_("Loss of declining")] = "" if reject is None else setting(reject)
    if len(found.get(_("Features"), "")) > LONGEST_VALUE:
        found[_("Features")] = number(len(model.inputs))
    for name in model.classes:
        is_by_hand = name in model.spec.by_hand
        found[_("Gaussian of class {name}").format(name=name)] = _("set by hand") if is_by_hand else _("estimated")
    for name in model.inputs:
        threshold = model.threshold(name)
        if threshold is not None:
            found[_("Threshold of {column}").format(column=name)] = setting(threshold, 3)
    return found


def _facts(stage: Stage) -> dict[str, str]:
    """What can differ under any model."""
    document = stage.analysis.document
    dataset = document.dataset
    model = stage.analysis.model
    view = stage.view
    counts = zip(dataset.class_names[:MOST_CLASSES], dataset.counts.tolist(), strict=False)
    return {
        _("Model"): model.name if model else "",
        _("Rows in each class"): _(", ").join(f"{name} ({count})" for name, count in counts),
        _("Subject"): document.spec.group or "",
        _("Probe"): _probe_text(stage),
        _("Overlay"): _(", ").join(map(_, view.overlays)),
        _("Samples from the model"): number(view.sample_count) if view.sample_count else "",
        _("Pictures"): _(TITLES[view.sheet]) if view.sheet else "",
        _("Fade where no class is typical"): _("yes") if view.fade else _("no"),
    }


def _probe_text(stage: Stage) -> str:
    probe = stage.view.probe
    if probe is None:
        return ""
    columns = [column for column in stage.analysis.document.dataset.columns if column.name in probe]
    values = [f"{column.name} = {value_text(column, probe[column.name])}" for column in columns[:MOST_PROBE_VALUES]]
    if len(columns) > MOST_PROBE_VALUES:
        values.append("…")
    values += [f"“{text}”" for text in stage.view.probe_texts.values()]
    return _(", ").join(values)
