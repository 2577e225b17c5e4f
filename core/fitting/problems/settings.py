"""Settings applied to a given problem: other priors, or only some of its features and classes."""

from __future__ import annotations

from dataclasses import replace
from fractions import Fraction

from ...data.numbers import as_fraction
from ...language import N_
from ...notices import Notice, Refusal
from ..losses import with_losses_renamed
from ..naming import resolve_names
from ..setting_checks import unknown_choice
from ..spec import ModelSpec
from .checks import check_problem
from .model import DECISION_SETTINGS, ProblemModel, given_model
from .problem import GivenClass, GivenProblem

PROBLEM_SETTINGS = ("model", "priors", "features", "exclude", "classes", *DECISION_SETTINGS)  # all that have an effect


def fit_problem(problem: GivenProblem, spec: ModelSpec) -> ProblemModel:
    """The model of the problem as the settings change it, with a notice of those that have no effect."""
    check_problem(problem)
    dataset = problem.dataset()
    spec = resolve_names(spec, dataset)
    _check_settings(problem, spec)

    excluded = dataset.positions(spec.exclude)
    features = [j for j in dataset.positions(spec.features or problem.features) if j not in excluded]
    classes = [given for given in problem.classes if spec.classes is None or given.name in spec.classes]
    left_out = dict.fromkeys(given.name for given in problem.classes if given not in classes)
    priors = _priors(classes, spec)
    total = sum(priors)
    if left_out and total:
        priors = [prior / total for prior in priors]
    changed = replace(problem, classes=tuple(classes)).with_priors(priors).marginal(features)

    costs = {name: cost for name, cost in spec.costs.items() if name not in left_out}
    model = given_model(changed, with_losses_renamed(spec.changed(costs=costs), left_out))
    idle = [name for name in spec.given if name not in (*PROBLEM_SETTINGS, "fixed")]
    if idle:
        return replace(model, notices=(*model.notices, idle_notice(idle)))
    return model


def _check_settings(problem: GivenProblem, spec: ModelSpec) -> None:
    """Refuses a class that the problem lacks, and a model that is not the problem's."""
    names = list(spec.classes or ())
    if isinstance(spec.priors, dict):
        names += spec.priors
    names += spec.costs
    if spec.positive:
        names.append(spec.positive)
    for name in names:
        if name not in problem.class_names:
            raise unknown_choice("class", name, problem.class_names)
    own_model = problem.model_name
    if spec.model not in (own_model, "gaussian"):  # the latter is the default
        raise nothing_to_fit(spec.model)


def nothing_to_fit(what: str) -> Refusal:
    wording = N_("A problem gives its distributions and has no rows, so {what} cannot be used with it.")
    return Refusal("no-rows", wording, what=what)


def idle_notice(settings: list[str]) -> Notice:
    wording = N_("The distributions are given and nothing is estimated, so these have no effect: {settings}.")
    return Notice("idle-setting", wording, settings=settings)


def _priors(classes: list[GivenClass], spec: ModelSpec) -> list[Fraction]:
    if spec.priors == "equal":
        return [Fraction(1, len(classes)) for _own in classes]
    if spec.priors == "smoothed":
        raise nothing_to_fit("priors = smoothed")
    if not isinstance(spec.priors, dict):
        return [given.prior for given in classes]
    absent = [given.name for given in classes if given.name not in spec.priors]
    if absent:
        wording = N_("No prior is given for {names}. Give every class a weight; 0 rules a class out.")
        raise Refusal("bad-setting", wording, names=absent)
    weights = [as_fraction(spec.priors[given.name]) for given in classes]
    return [weight / (sum(weights) or 1) for weight in weights]
