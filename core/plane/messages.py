"""The messages that are shown when samples are drawn from a model of words."""

from __future__ import annotations

from textwrap import shorten

from ..data.conversion import cell_text
from ..fitting.late import sampling
from ..language import _
from .scene import Scene

MOST_MESSAGES = 6
MESSAGE_WIDTH = 120  # characters


def sampled_messages(scene: Scene) -> list[str]:
    """A line for each, which starts with its class. There are none unless samples are shown."""
    model = scene.analysis.model
    if not (model and model.bags and scene.sample_markers):
        return []
    samples = sampling.sample_each_class(model, max(1, MOST_MESSAGES // len(model.classes)), scene.view.sample_seed)
    j = model.inputs.index(next(iter(model.bags)))
    lines = []
    for k, text in zip(samples.labels[:MOST_MESSAGES], samples.column(j), strict=False):
        message = shorten(cell_text(samples.columns[j], text), MESSAGE_WIDTH, placeholder=" …")
        lines.append(_("{name}: {text}").format(name=model.classes[k], text=message))
    return lines
