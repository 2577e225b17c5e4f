"""Puts a model on axes that are spaced as a logarithm or a square root."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ...arrays import Floats
from ...fitting.model import Model
from ...fitting.steps.derived import Transform
from ...models.densities.density import Component
from ..axes import Plane
from .sampled import SampledSurface
from .surface import Surface


def of_places(model: Model, plane: Plane, inputs: list[int]) -> Model | None:
    """The model that takes log(x) where this one takes x. None unless it transforms as the axes do."""
    pipeline = model.pipeline
    transform = pipeline.step(Transform)
    scaled = {inputs[axis]: scale.function for axis, scale in plane.scales.items()}
    if transform is None or not scaled.items() <= transform.functions.items():
        return None
    columns = tuple(transform.columns[j] if j in scaled else column for j, column in enumerate(pipeline.inputs))
    others = {j: name for j, name in transform.functions.items() if j not in scaled}
    steps = [replace(step, functions=others) if step is transform else step for step in pipeline.steps]
    if not others:
        del steps[pipeline.steps.index(transform)]
    return replace(model, pipeline=replace(pipeline, steps=tuple(steps)).with_inputs(columns))


@dataclass(frozen=True, eq=False)
class StretchedSurface(SampledSurface):
    """A surface of the columns' own values, such as that of the true distributions."""

    of_values: Surface
    plane: Plane

    def at(self, points: Floats, density: bool = False) -> Floats:
        return self.of_values.at(self.plane.values_at(points), density)

    def components(self) -> list[Sequence[tuple[float, Component]]]:
        return []
