"""What is shown of a density that says nothing more. Each function is chosen by the type of its first argument."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import singledispatch

import numpy as np

from ..arrays import Floats
from ..content.elements import Content, Equation, Exp, Matrix, Name, Paragraph, Term
from ..fitting.factors import Factor
from ..fitting.model import Model
from ..language import N_, _
from ..models.densities.density import Density
from ..notices import Refusal

MOST_NAMES = 20


@dataclass(frozen=True)
class Tables:
    """A factor's parameters."""

    before: Content = field(default_factory=list)
    of_class: Callable[[int], Content] = lambda k: []  # under each class's heading
    after: Content = field(default_factory=list)


@dataclass(frozen=True, eq=False)
class FeatureLikelihood:
    """One feature's factor in p(x | C) for one sample."""

    position: int  # among the kept features
    value: str | float  # an outcome's name, or a number
    logs: Floats  # (K,)
    term: Callable[[int], Term]  # how it is written, for class k
    label: str = ""  # in place of the feature's name and value, for a part of a feature such as a word


@singledispatch
def parameter_tables(density: Density, factor: Factor[Density], model: Model, shown: Sequence[str]) -> Tables:
    """`shown` names the features on the canvas, for a density with too many to list."""

    def of_class(k: int) -> Content:
        return [
            Equation([Name(name), "=", Matrix(value) if value.ndim else float(value)])
            for name, value in factor.densities[k].parameters.items()
            if value.ndim <= 2
        ]

    return Tables(feature_order(factor.names), of_class)


def feature_order(names: Sequence[str]) -> Content:
    if list(names) == ["x1", "x2"]:
        return []
    listed = _(", ").join(names[:MOST_NAMES]) + ("…" if len(names) > MOST_NAMES else "")
    return [Paragraph(_("Features, in order: {features}.").format(features=listed))]


@singledispatch
def linear_form_note(density: Density, linear: bool) -> str:
    """A remark on how this density enters z, which may or may not have the form w·x + b."""
    return "" if linear else _("Under this density z is not w·x + b.")


@singledispatch
def probe_details(density: Density, model: Model, x: Floats, pair: tuple[int, int]) -> Content:
    """How the likelihood of the kept features x comes about."""
    return []


@singledispatch
def likelihood_terms(density: Density, factor: Factor[Density], x: Floats) -> list[FeatureLikelihood]:
    """For a factor of naive Bayes, and its own features x: the likelihood of each that is not missing."""
    logs = [[own.marginal([j]).log_pdf_with_gaps(x[None, [j]])[0] for j in range(len(x))] for own in factor.densities]
    return continuous_terms(factor, x, np.array(logs))


@singledispatch
def likelihood_note(density: Density, factor: Factor[Density], x: Floats) -> str:
    """What else there is to say about those likelihoods."""
    return ""


def continuous_terms(factor: Factor[Density], x: Floats, logs: Floats) -> list[FeatureLikelihood]:
    """From ln p(x_j | C), (K, D)."""

    def written(own: Floats) -> Callable[[int], Term]:
        return lambda k: Exp(float(own[k]))

    return [
        FeatureLikelihood(position, value, own, written(own))
        for position, value, own in zip(factor.positions, x.tolist(), logs.T, strict=True)
        if not math.isnan(value)
    ]


# A part of the exported module.


@dataclass(frozen=True)
class Code:
    expression: str  # what the part computes from the rows x
    constants: dict[str, object] = field(default_factory=dict)  # an array is written as np.array(…)
    functions: tuple[str, ...] = ()


def no_template() -> Refusal:
    wording = N_("This model cannot be written as a Python module. Save it as .json, and use genclf.load_model.")
    return Refusal("unknown-format", wording)
