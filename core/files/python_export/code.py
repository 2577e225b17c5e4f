"""A part of the exported module."""

from __future__ import annotations

from dataclasses import dataclass, field

from ...language import N_
from ...notices import Refusal


@dataclass(frozen=True)
class Code:
    expression: str  # what the part computes from the rows x
    constants: dict[str, object] = field(default_factory=dict)  # an array is written as np.array(…)
    functions: tuple[str, ...] = ()


def no_template() -> Refusal:
    wording = N_("This model cannot be written as a Python module. Save it as .json, and use genclf.load_model.")
    return Refusal("unknown-format", wording)
