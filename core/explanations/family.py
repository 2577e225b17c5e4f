"""A family is all that one kind of model says: its tables, probe lines, derivation, report entry, file and code.

`families/table.py` lists them. A model or a density that is not listed gets this class as it stands, so every
default here is true of any model, or else refuses.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, Generic, Protocol, Self, TypeVar, cast

import numpy as np

from ..arrays import Floats
from ..caching import cached_property
from ..content.elements import Bar, Cell, Content, Equation, Exp, Grid, Name, Paragraph, Term
from ..content.numbers import number
from ..fitting.factors import Factor
from ..fitting.model import Model
from ..fitting.noise import Noise
from ..fitting.spec import ModelSpec
from ..fitting.steps.pipeline import Pipeline
from ..language import N_, _
from ..models.bayes import Bayes
from ..models.classifier import Classifier
from ..models.densities.density import Density
from ..models.linear import Linear
from ..models.quadratic import Quadratic
from ..notices import Refusal
from .arithmetic import as_term
from .losses import weighs_errors
from .notation import Notation
from .parameters import Pair, Parameters, log_posteriors, parameters_of
from .steps import DerivationStep, Subject, bayes_step, priors_step

MOST_NAMES = 20  # of features, in one sentence
CLASS_KEYS = ("name", "count", "prior", "log_likelihood", "cost", "A", "w", "b")  # that a report gives to any class
ASIDES = {"fisher", "product", "posterior", "entropy"}  # steps that the probe repeats, or no answer needs

C = TypeVar("C", bound=Classifier)
D = TypeVar("D", bound=Density)


class Family(Generic[C, D]):
    """What is said of one fitted model, whose classifier is a C, or whose densities are Ds.

    The pages and files call the methods about the model. Those call the methods about a factor, on the family of
    each factor's density. Only naive Bayes has more than one factor. An `x` is a row of the kept features.
    """

    struct: ClassVar[type[SavedFit] | None] = None  # without one, a model file has the classifier's dataclass fields
    weight_for_each_feature: ClassVar[bool] = True  # so that w·x + b can be written out
    continuous: ClassVar[bool] = True  # whether any point between the means is a possible row

    def __init__(self, model: Model, table: Mapping[type, type[AnyFamily]]) -> None:
        self.model = model
        self.classifier = cast(C, model.classifier)
        self.table = table

    @cached_property
    def parameters(self) -> Parameters:
        return parameters_of(self.model)

    def of(self, density: Density) -> AnyFamily:
        """The family of one of this model's densities."""
        return self.table.get(type(density), Family)(self.model, self.table)

    def with_families(self, factors: Sequence[Factor[Density]]) -> list[tuple[AnyFamily, Factor[Density]]]:
        return [(self.of(factor.densities[0]), factor) for factor in factors]

    # The model's parameters

    def tables(self, shown: Sequence[str]) -> list[Tables]:
        return [family.factor_tables(factor, shown) for family, factor in self.with_families(self.model.factors)]

    def coefficients(self, z: Quadratic, pair: Pair) -> Content:
        """The A, w and b of the log odds z."""
        return self.parameters.coefficients(z, pair)

    def linear_form_notes(self, linear: bool) -> list[str]:
        notes = [family.linear_form_note(factor, linear) for family, factor in self.with_families(self.model.factors)]
        return [note for note in notes if note]

    # The model at the probe

    def answer_table(self, row: Floats, scores: Floats) -> Content:
        """From a row of the model's inputs to its answer."""
        if self.model.bayes:
            return self._bayes_table(row, scores)
        classes = self.model.classes
        noise = Noise.of(self.model)
        shown = [noise.score(score) for score in scores.tolist()]
        if not self.model.probabilistic:
            return [Grid([_("Class"), _("Score (not a probability)")], list(zip(classes, shown, strict=True)))]
        rows: list[list[Cell]] = []
        for name, score, log in zip(classes, shown, log_posteriors(scores), strict=True):
            rows.append([name, score, Exp(log), Bar(math.exp(log), name)])
        return [Grid([_("Class"), _("Score"), _("→ posterior"), ""], rows)]

    def _bayes_table(self, row: Floats, scores: Floats) -> Content:
        rule = self.parameters.bayes_rule(self.model.pipeline.encode(row[None])[0], scores)
        logs = log_posteriors(scores)
        rows: list[list[Cell]] = []
        for k, name in enumerate(self.model.classes):
            bar = Bar(math.exp(logs[k]), name)
            title = self.model.symbols.named(k)
            rows.append([title, rule.priors[k], rule.likelihoods[k], rule.joints[k], rule.posteriors[k], bar])
        content: Content = [
            Grid(["", _("prior"), _("× likelihood"), _("= joint"), _("→ posterior"), ""], rows),
            Paragraph(_("Each joint is divided by their sum, p(x) = {sum}.").format(sum=number(rule.evidence))),
        ]
        blank = [name for name, value in zip(self.model.inputs, row, strict=True) if math.isnan(value)]
        if blank:
            wording = _("Left blank, and so integrated out: {features}.")
            content.append(Paragraph(wording.format(features=_(", ").join(blank[:MOST_NAMES]))))
        return content

    def probe_details(self, x: Floats, pair: Pair) -> Content:
        bayes = self.model.bayes
        return self.of(bayes.densities[0]).density_details(x, pair) if bayes else []

    def brief_details(self, x: Floats, pair: Pair) -> Content:
        """Those of the details that the short report needs."""
        return []

    def feature_likelihoods(self, x: Floats) -> list[FeatureLikelihood]:
        """Under naive Bayes, the factors of p(x | C), in the order of the features."""
        found = []
        for family, factor in self.with_families(self.model.kept_factors):
            found += family.likelihood_terms(factor, x[factor.positions])
        return sorted(found, key=lambda likelihood: likelihood.position)

    # The model's derivation

    def derivation(self, subject: Subject) -> Iterator[DerivationStep]:
        """Whatever its density, a generative model has priors and Bayes' rule."""
        if self.model.bayes and subject.analysis.decides:
            yield priors_step(subject)
            yield bayes_step(subject, subject.x, subject.about_x)

    def main_steps(self, steps: Sequence[DerivationStep]) -> list[DerivationStep]:
        """Those of a derivation that the short report has: the ones that find a number which the answer needs."""
        asides = set(ASIDES)
        if self.model.is_estimated:
            asides.add("density")  # only a given one has numbers
        if weighs_errors(self.model):
            asides.add("risk")  # the probe's answer has the same sums
        if Notation(self.model).shared:
            asides.add("A")  # which is 0
        if self.prefers_discriminants and any(step.key == "discriminant" for step in steps):
            asides |= {"A", "w", "b"}
        else:
            asides.add("discriminant")
        return [step for step in steps if step.lines and step.key not in asides]

    @property
    def prefers_discriminants(self) -> bool:
        """Whether a short answer has a function for each class, in place of one pair's w and b."""
        return len(self.model.classes) > 2 or self.model.symbols.numbers_classes

    def example_row(self, subject: Subject) -> ExampleRow:
        pipeline = self.model.pipeline
        factors = self.with_families(self.model.kept_factors)
        if not pipeline.steps and all(family.continuous for family, _factor in factors):
            return ExampleRow(subject.x, subject.x, subject.about_x)
        if subject.probe is not None and not np.isnan(subject.probe).any():
            return ExampleRow(pipeline.encode(subject.probe[None])[0], subject.probe, _("Here x is the probe."))
        x = subject.x.copy()
        for family, factor in factors:
            x[factor.positions] = family.typical_values(factor, x[factor.positions])
        return ExampleRow(x, pipeline.decode(x[None])[0], _("Here x is a typical row."))

    def without_rows(self, pair: Pair) -> Model:
        """The model to derive when no training row may be shown."""
        return self.model

    def quotes_a_row(self, probe: Mapping[str, float]) -> bool:
        """Whether one value of the probe is enough to give a training row away."""
        return False

    # The model in files

    def model_entries(self) -> dict[str, Any]:
        """What the JSON report adds after the features."""
        return {}

    def class_entries(self, k: int) -> dict[str, Any]:
        """What the JSON report says of class k's density."""
        entries: dict[str, Any] = {}
        for family, factor in self.with_families(self.model.factors):
            entries |= family.factor_entries(factor, k)
        return entries

    def scores_code(self) -> Code:
        """A classifier that works out its scores in a way of its own is refused."""
        classifier = self.model.classifier
        author = next(kind for kind in type(classifier).__mro__ if "scores" in vars(kind))
        if author not in (Bayes, Linear, *self.table):
            raise no_template()
        if isinstance(classifier, Linear):
            constants = {"CENTRE": classifier.centre, "WEIGHTS": classifier.weights, "BIASES": classifier.biases}
            return Code("(x - CENTRE) @ WEIGHTS.T + BIASES", constants)
        if isinstance(classifier, Bayes):
            return self._bayes_code()
        raise no_template()

    def _bayes_code(self) -> Code:
        """ln P(C), plus each factor's ln p(x | C)."""
        factors = self.with_families(self.model.kept_factors)
        terms = ["np.log(PRIORS)"]
        constants: dict[str, object] = {"PRIORS": self.parameters.bayes.priors}
        functions: list[str] = []
        for at, (family, factor) in enumerate(factors, 1):
            code = family.factor_code(factor)
            x = "x"
            if len(factors) > 1:
                constants[f"FACTOR_{at}"] = factor.positions
                x = f"x[:, FACTOR_{at}]"
            terms.append(code.expression.format(x=x))
            constants |= code.constants
            functions += code.functions
        return Code(" + ".join(terms), constants, tuple(functions))

    # One factor: every class's density over some of the features

    def factor_tables(self, factor: Factor[D], shown: Sequence[str]) -> Tables:
        """`shown` names the features on the canvas, for a density with too many to list."""

        def of_class(k: int) -> Content:
            parameters = factor.densities[k].parameters
            return [Equation([Name(name), "=", _array_term(value)]) for name, value in parameters.items()]

        return Tables(feature_order(factor.names), of_class)

    def probability_rows(self, factor: Factor[D]) -> list[list[Cell]]:
        """For the short report: each event that was counted, followed by its probability in every class."""
        return []

    def linear_form_note(self, factor: Factor[D], linear: bool) -> str:
        """A remark on how this density enters z, which may or may not have the form w·x + b."""
        return "" if linear else _("Under this density z is not w·x + {b}.").format(b=self.model.symbols.bias)

    def density_details(self, x: Floats, pair: Pair) -> Content:
        """How the likelihood of x comes about."""
        return []

    def factor_entries(self, factor: Factor[D], k: int) -> dict[str, Any]:
        parameters = factor.densities[k].parameters
        return {f"density_{name}" if name in CLASS_KEYS else name: value for name, value in parameters.items()}

    def factor_code(self, factor: Factor[D]) -> Code:
        """ln p(x | C) for every class, up to a term that they have in common. `{x}` stands for its features."""
        raise no_template()

    # One factor of naive Bayes. Here x has only the factor's own features.

    def likelihood_terms(self, factor: Factor[D], x: Floats) -> list[FeatureLikelihood]:
        """The likelihood of each feature that is not missing."""
        logs = np.empty((len(factor.densities), len(x)))
        for k, j in np.ndindex(logs.shape):
            logs[k, j] = factor.densities[k].marginal([j]).log_pdf_with_gaps(x[None, [j]])[0]
        return continuous_terms(factor, x, logs)

    def likelihood_note(self, factor: Factor[D], x: Floats) -> str:
        return ""

    def estimate_steps(self, factor: Factor[D], subject: Subject) -> Iterator[DerivationStep]:
        yield from ()

    def weight_working(self, factor: Factor[D], subject: Subject) -> WeightWorking:
        return WeightWorking()

    def typical_values(self, factor: Factor[D], between_means: Floats) -> Floats:
        return between_means


AnyFamily = Family[Any, Any]


# What a family's methods give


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
    label: str = ""  # in place of the feature's name and value, for a part of a feature such as a word
    ratio: Callable[[int], Term] | None = None  # for class k, the fraction that was counted

    def term(self, k: int) -> Term:
        return self.ratio(k) if self.ratio else Exp(float(self.logs[k]))


@dataclass(frozen=True, eq=False)
class ExampleRow:
    x: Floats  # the kept features
    inputs: Floats  # the same row as the user would write it
    source: str  # a sentence that says where it came from


@dataclass(frozen=True)
class WeightWorking:
    """How a factor's part of w is found."""

    formulas: list[str] = field(default_factory=list)
    terms: list[list[Term]] = field(default_factory=list)  # the arithmetic for its first features
    proofs: list[Callable[[str, str], Content]] = field(default_factory=list)  # its algebra, given the pair's symbols


@dataclass(frozen=True)
class Code:
    """A part of the exported module."""

    expression: str  # what the part computes from the rows x
    constants: Mapping[str, object] = field(default_factory=dict)  # an array is written as np.array(…)
    functions: tuple[str, ...] = ()


class SavedFit(Protocol):
    """A model file's `fitted`: the classifier's numbers."""

    @classmethod
    def of(cls, model: Model) -> Self: ...

    def restored(self, spec: ModelSpec, pipeline: Pipeline) -> tuple[Classifier, Pipeline]: ...


def no_template() -> Refusal:
    wording = N_("This model cannot be written as a Python module. Save it as .json, and use genclf.load_model.")
    return Refusal("unknown-format", wording)


def feature_order(names: Sequence[str]) -> Content:
    if list(names) == ["x1", "x2"]:
        return []
    listed = _(", ").join(names[:MOST_NAMES])
    if len(names) > MOST_NAMES:
        listed += "…"
    return [Paragraph(_("Features, in order: {features}.").format(features=listed))]


def continuous_terms(factor: Factor[Density], x: Floats, logs: Floats) -> list[FeatureLikelihood]:
    """From ln p(x_j | C), (K, D)."""
    return [
        FeatureLikelihood(position, value, of_feature)
        for position, value, of_feature in zip(factor.positions, x.tolist(), logs.T, strict=True)
        if not math.isnan(value)
    ]


def by_feature(values: Floats, factor: Factor[Density], model: Model) -> Floats:
    """A vector or a matrix over a factor's features, as one over all features. A report writes the rest as null."""
    padded = np.full((len(model.features),) * values.ndim, np.nan)
    padded[np.ix_(*[factor.positions] * values.ndim)] = values
    return padded


def _array_term(value: Floats) -> Term:
    """Matrices along a third axis are shown one below another."""
    return as_term(value if value.ndim <= 2 else value.reshape(-1, value.shape[-1]))
