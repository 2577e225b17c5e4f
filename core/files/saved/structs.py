"""The parts that saved models and projects are made of: settings, columns, a model's fit, and a given problem.

Each struct fixes the names and types in the file, whatever the program's own classes come to be called.
"""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction
from typing import Annotated, Any, Literal, Self

import msgspec
import numpy as np
from msgspec import Meta, Struct, field

from ... import limits
from ...data.dataset import Column
from ...data.notation import Notation
from ...explanations.families.table import struct_of
from ...fitting.model import Model
from ...fitting.problems.checks import check_problem
from ...fitting.problems.problem import Component, GivenClass, GivenGaussian, GivenMixture, GivenProblem
from ...fitting.spec import SELECTIONS, ModelSpec
from ...fitting.steps.derived import Products, Transform, product_count
from ...fitting.steps.pipeline import Pipeline
from ...fitting.steps.principal import PrincipalComponents
from ...fitting.steps.step import FeatureStep, Indicators, Relation
from ...models.classifier import Classifier
from ...models.registry import declared_options
from .versions import convert

# A model's settings

SavedSettings = dict[str, Any]  # those of version 1, and by its name any other option that is not at its default


class SavedGaussian(Struct):
    mean: tuple[float, float]
    covariance: tuple[tuple[float, float], tuple[float, float]]

    @classmethod
    def of(cls, gaussian: GivenGaussian[Any]) -> Self:
        return msgspec.convert(gaussian, cls, from_attributes=True)

    def restored(self) -> GivenGaussian[float]:
        return GivenGaussian.in_plane(self.mean, self.covariance)


class _Version1(Struct):
    model: str = "gaussian"
    covariance: Literal["full", "diagonal", "spherical"] = "full"
    shared: bool | None = None
    estimator: str = "ml"
    priors: Literal["frequency", "equal", "smoothed"] | dict[str, float] = "frequency"
    costs: dict[str, float] = {}
    alpha: float = 1.0
    l2: float = 0.0
    features: tuple[str, ...] | None = None
    classes: tuple[str, ...] | None = None
    categorical: tuple[str, ...] = ()
    bins: dict[str, int] = {}
    bernoulli: tuple[str, ...] = ()
    thresholds: dict[str, float] = {}
    by_hand: dict[str, SavedGaussian] = {}


_VERSION_1 = _Version1.__struct_fields__


def saved_settings(spec: ModelSpec) -> SavedSettings:
    saved = {name: getattr(spec, name) for name in _VERSION_1} | spec.given
    saved["by_hand"] = {name: SavedGaussian.of(given) for name, given in spec.by_hand.items()}
    return saved


def restored_settings(saved: SavedSettings) -> ModelSpec:
    settings = msgspec.structs.asdict(msgspec.convert(saved, _Version1))
    settings["by_hand"] = {name: gaussian.restored() for name, gaussian in settings["by_hand"].items()}
    known = {*SELECTIONS, *declared_options()} - set(_VERSION_1)
    later = {name: value for name, value in saved.items() if name in known}
    return ModelSpec(**settings, **later)


# A column


class SavedNotation(Struct, omit_defaults=True):
    unit: str | None = ""
    decimal: Literal[".", ","] | None = None
    guessed: bool = False
    digits: Annotated[int, Meta(ge=0, le=308)] = 0
    gap_codes: tuple[float, ...] = ()
    value_codes: tuple[float, ...] = ()


PictureShape = tuple[Annotated[int, Meta(ge=1)], Annotated[int, Meta(ge=1)]]  # height and width


class SavedColumn(Struct):
    name: str
    levels: tuple[str, ...] | None = None
    identifier: bool = False
    stray: tuple[int, str] | None = None
    sentences: bool = False
    notation: SavedNotation | None = None
    early_words: bool = True  # only the files of earlier releases leave it out

    @classmethod
    def of(cls, column: Column) -> Self:
        notation = msgspec.convert(column.notation, SavedNotation | None, from_attributes=True)
        return cls(
            column.name, column.levels, column.identifier, column.stray, column.sentences, notation, column.early_words
        )

    def restored(self) -> Column:
        notation = msgspec.convert(self.notation, Notation | None, from_attributes=True)
        early_words = self.early_words and self.levels is not None
        return Column(self.name, self.levels, self.identifier, self.stray, self.sentences, notation, early_words)


# A model file's `fitted`: the classifier's numbers. Each built-in model's struct is with its family.


def saved_fit(model: Model) -> object:
    """A model from outside the package is saved as its dataclass fields."""
    struct = struct_of(type(model.classifier))
    return struct.of(model) if struct else model.classifier


def restored_fit(saved: dict[str, Any], spec: ModelSpec, pipeline: Pipeline) -> tuple[Classifier, Pipeline]:
    struct = struct_of(spec.classifier)
    if struct:
        return convert(saved, struct).restored(spec, pipeline)
    return convert(saved, spec.classifier), pipeline


# A model file's `coding`: the columns that a row must have, and how they become features


class _Relation(Struct):
    feature: int
    offset: float
    weights: dict[int, float]


class _Products(Struct):
    factors: tuple[int, ...]
    degree: int


class _Principal(Struct):
    """The eigenvectors of a covariance, which many sets of rows share. No row's own components are kept."""

    sources: tuple[int, ...]
    mean: list[float]
    directions: list[list[float]]  # one for each component
    variances: list[Annotated[float, Meta(gt=0)]]

    @classmethod
    def of(cls, step: PrincipalComponents) -> Self:
        return cls(step.sources, step.mean.tolist(), step.directions.T.tolist(), step.variances.tolist())

    def restored(self, inputs: tuple[Column, ...]) -> PrincipalComponents:
        directions = np.array(self.directions).T.copy()
        D, N = directions.shape
        in_order = list(self.sources) == sorted(set(self.sources).intersection(range(len(inputs))))
        if not (in_order and len(self.sources) == len(self.mean) == D and len(self.variances) >= N):
            raise ValueError("the principal components do not match their columns")
        return PrincipalComponents(inputs, self.sources, np.array(self.mean), directions, np.array(self.variances))


class SavedCoding(Struct):
    """The outcomes of naive Bayes's discrete columns are not here, but with their counts in `fitted`."""

    inputs: tuple[SavedColumn, ...]
    indicators: dict[int, tuple[int, ...]]
    dropped: tuple[_Relation, ...] = field(default=(), name="aside")
    transforms: dict[int, str] = {}
    products: _Products | None = None
    principal: _Principal | None = None

    @classmethod
    def of(cls, pipeline: Pipeline) -> Self:
        indicators = pipeline.step(Indicators)
        transform = pipeline.step(Transform)
        products = pipeline.step(Products)
        principal = pipeline.step(PrincipalComponents)
        return cls(
            inputs=tuple(map(SavedColumn.of, pipeline.inputs)),
            indicators=indicators.levels if indicators else {},
            dropped=tuple(_Relation(r.feature, r.offset, r.weights) for r in pipeline.dropped),
            transforms=transform.functions if transform else {},
            products=_Products(products.factors, products.degree) if products else None,
            principal=_Principal.of(principal) if principal else None,
        )

    def restored(self) -> Pipeline:
        inputs = tuple(column.restored() for column in self.inputs)
        steps: list[FeatureStep] = []

        def columns_so_far() -> tuple[Column, ...]:
            return steps[-1].columns if steps else inputs

        if self.transforms:
            steps.append(Transform(inputs, self.transforms))
        products = self.products
        if products:
            if products.degree not in (2, 3) or product_count(len(products.factors), products.degree) > limits.COLUMNS:
                raise ValueError("the products are beyond the limits")
            steps.append(Products(columns_so_far(), products.factors, products.degree))
        if self.principal:
            steps.append(self.principal.restored(columns_so_far()))
        if self.indicators:
            steps.append(Indicators(columns_so_far(), self.indicators))
        dropped = tuple(Relation(saved.feature, saved.offset, saved.weights) for saved in self.dropped)
        return Pipeline(inputs, tuple(steps), dropped)


# A given problem. Its numbers are fractions in text, such as "-3/2".

_Number = Annotated[str, Meta(pattern=r"^-?[0-9]{1,200}(/[1-9][0-9]{0,200})?$")]
_Rows = tuple[tuple[_Number, ...], ...]


def _as_texts(rows: Iterable[Iterable[Fraction]]) -> _Rows:
    return tuple(tuple(map(str, row)) for row in rows)


def _as_fractions(rows: _Rows) -> tuple[tuple[Fraction, ...], ...]:
    return tuple(tuple(map(Fraction, row)) for row in rows)


class _SavedComponent(Struct):
    weight: _Number
    mean: tuple[_Number, ...]
    covariance: _Rows

    @classmethod
    def of(cls, component: Component) -> Self:
        weight, gaussian = component
        return cls(str(weight), tuple(map(str, gaussian.mean)), _as_texts(gaussian.covariance))

    def restored(self) -> Component:
        gaussian = GivenGaussian(tuple(map(Fraction, self.mean)), _as_fractions(self.covariance))
        return Component(Fraction(self.weight), gaussian)


class SavedGivenClass(Struct, omit_defaults=True):
    name: str
    prior: _Number
    mean: tuple[_Number, ...] = ()
    covariance: _Rows = ()
    probabilities: _Rows = ()
    components: tuple[_SavedComponent, ...] = ()  # of a mixture, in place of a mean and a covariance

    @classmethod
    def of(cls, own: GivenClass) -> Self:
        components = tuple(map(_SavedComponent.of, own.components))
        if isinstance(own.gaussian, GivenMixture):
            return cls(own.name, str(own.prior), components=components)
        return cls(own.name, str(own.prior), components[0].mean, components[0].covariance, _as_texts(own.probabilities))

    def restored(self) -> GivenClass:
        given = GivenClass(self.name, Fraction(self.prior), probabilities=_as_fractions(self.probabilities))
        components = self.components or (_SavedComponent("1", self.mean, self.covariance),)
        return given.with_components([component.restored() for component in components])


class SavedProblem(Struct, omit_defaults=True):
    features: tuple[str, ...]
    classes: tuple[SavedGivenClass, ...]
    levels: tuple[tuple[str, ...], ...] = ()
    one_covariance: bool = False

    @classmethod
    def of(cls, problem: GivenProblem) -> Self:
        classes = map(SavedGivenClass.of, problem.classes)
        return cls(problem.features, tuple(classes), problem.levels, problem.one_covariance)

    def restored(self) -> GivenProblem:
        classes = (own.restored() for own in self.classes)
        problem = GivenProblem(self.features, tuple(classes), self.levels, self.one_covariance)
        check_problem(problem)
        return problem
