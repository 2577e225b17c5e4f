"""The model of a problem: Bayes' rule on the given distributions, with nothing to estimate."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import ClassVar

import numpy as np

from ...arrays import Floats
from ...caching import cached_property
from ...data.numbers import typed_name
from ...language import N_
from ...models.bayes import Bayes
from ...models.classifier import Classifier
from ...models.covariance import Covariance
from ...models.decision import Decision
from ...models.densities.categorical import Categorical
from ...models.densities.normal import Normal
from ...models.gaussian import Gaussian
from ...models.mixture import GaussianMixture
from ...models.naive_bayes import NaiveBayes
from ...notices import Notice
from ..losses import check_losses, decision_of, positive_among, with_named_losses
from ..model import Model
from ..spec import ModelSpec
from ..steps.discretise import Discretise, Outcomes
from ..steps.pipeline import Pipeline
from .checks import check_problem
from .overlap import as_mixture
from .problem import GivenProblem
from .rules import RULE_SETTINGS, Rule, rule_of

# They turn posteriors into decisions, and say how those are written.
DECISION_SETTINGS = ("costs", "loss", "reject", "none_below", "positive", "notation", *RULE_SETTINGS)


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class ProblemModel(Model):
    """A model whose distributions were given. It has seen no rows."""

    problem: GivenProblem
    rule: Rule | None = None  # None for Bayes' rule

    is_estimated: ClassVar[bool] = False

    @property
    def common_name(self) -> str:
        return N_("Given distributions")

    @property
    def title(self) -> str:
        return self.name

    @property
    def given_bayes(self) -> Bayes:
        assert self.bayes
        return self.bayes

    @cached_property
    def least_risk(self) -> Decision:
        """Bayes' rule under the losses that were given, whatever rule is set."""
        return decision_of(self.spec, self.classes)

    @cached_property
    def decision(self) -> Decision:
        if self.rule is None:
            return self.least_risk
        return Decision.of_log_costs(self.rule.log_costs(self.pair[0]), self.spec.none_below)

    def no_answer_notice(self, rows: Floats) -> Notice:
        wording = N_("Rows that have the probability 0 in every class, and so get no answer: {count}.")
        return Notice("no-answer", wording, count=len(rows))

    def for_saving(self) -> Model:
        """There are no training rows to keep private."""
        return self


def given_model(problem: GivenProblem, spec: ModelSpec) -> ProblemModel:
    """Of the settings, only `DECISION_SETTINGS` have an effect."""
    check_problem(problem)
    dataset = problem.dataset()
    names = problem.class_names
    spec = with_named_losses(decision_settings(spec), dataset)
    check_losses(spec, names)
    spec = spec.changed(priors=dict(zip(names, map(float, problem.priors), strict=True)))

    rule = rule_of(problem, spec)
    notices = list(_prior_notices(problem))
    if rule:
        notices += rule.notices(names[positive_among(spec, names)])

    classifier: Classifier
    if problem.levels:
        classifier = _naive_bayes_classifier(problem)
        outcomes = {j: _outcomes(levels) for j, levels in enumerate(problem.levels)}
        pipeline = Pipeline(dataset.columns, (Discretise(dataset.columns, outcomes),))
        spec = spec.changed(model=NaiveBayes.name, alpha=0.0)
    elif problem.has_mixtures:
        classifier = _mixture_classifier(problem)
        pipeline = Pipeline(dataset.columns)
        sizes = {given.name: len(given.components) for given in problem.classes}
        spec = spec.changed(model=GaussianMixture.name, components=sizes, shared=problem.shared)
    else:
        classifier = gaussian_classifier(problem)
        pipeline = Pipeline(dataset.columns)
        spec = spec.changed(model=Gaussian.name, shared=problem.shared)
    return ProblemModel(
        spec=spec.effective.changed(threshold=spec.threshold, minimax=spec.minimax),
        label=problem.label,
        classes=names,
        counts=(0,) * len(names),
        pipeline=pipeline,
        classifier=classifier,
        header=(*problem.features, problem.label),
        notices=tuple(notices),
        problem=problem,
        rule=rule,
    )


def decision_settings(spec: ModelSpec) -> ModelSpec:
    return ModelSpec(**{name: getattr(spec, name) for name in DECISION_SETTINGS})


def gaussian_classifier(problem: GivenProblem) -> Gaussian:
    """Classes with equal matrices get one and the same Σ, so that the boundary between them is exactly straight."""
    sigmas = {given.covariance: Covariance(np.array(given.covariance, float)) for given in problem.classes}
    normals = tuple(Normal(np.array(given.mean, float), sigmas[given.covariance]) for given in problem.classes)
    return Gaussian(np.array(problem.priors, float), normals, float(problem.shared))


def _mixture_classifier(problem: GivenProblem) -> GaussianMixture:
    mixtures = tuple(as_mixture(given.gaussian.density()) for given in problem.classes)
    return GaussianMixture(np.array(problem.priors, float), mixtures)


def _naive_bayes_classifier(problem: GivenProblem) -> NaiveBayes:
    sizes = np.array([len(levels) for levels in problem.levels])
    densities = []
    for given in problem.classes:
        probabilities = np.array([p for table in given.probabilities for p in table], float)
        densities.append(Categorical(probabilities, sizes, 0.0))
    features = list(range(len(problem.features)))
    return NaiveBayes.of_factors(np.array(problem.priors, float), [(features, densities)])


def _outcomes(levels: tuple[str, ...]) -> Outcomes:
    positions = tuple(map(float, range(len(levels))))
    return Outcomes("categorical", (), positions, levels, positions)


def _prior_notices(problem: GivenProblem) -> Iterator[Notice]:
    total = sum((given.prior for given in problem.classes), Fraction())
    if abs(total - 1) > 1e-12:  # in floats, 0.9 and 1 − 0.9 miss by a rounding error
        wording = N_("The priors add up to {total}, not 1, so each is divided by {total}.")
        yield Notice("priors-scaled", wording, total=typed_name(total))
    ruled_out = [given.name for given in problem.classes if given.prior == 0]
    if ruled_out:
        wording = N_("A prior of 0 rules out {names}. The log odds are then infinite, so there are no weights.")
        yield Notice("zero-prior", wording, names=ruled_out)
