"""A model's distributions as a problem: the one that it was given, or the one that it estimated."""

from __future__ import annotations

import json
from contextlib import suppress
from fractions import Fraction

from ..arrays import Floats
from ..data.dataset import Dataset
from ..fitting.model import Model
from ..fitting.problems.bayes_error import has_losses
from ..fitting.problems.exact import exact_model, fractions
from ..fitting.problems.problem import MOST_DIMENSIONS, GivenClass, GivenProblem, check_problem
from ..language import N_
from ..models.densities.categorical import Categorical
from ..models.densities.normal import Normal
from ..notices import Notice, Refusal
from .disk import PathLike, write_bytes
from .origin import UNKNOWN_ORIGIN, Origin
from .problem_file import problem_text


def export_problem(path: PathLike, model: Model, dataset: Dataset, origin: Origin = UNKNOWN_ORIGIN) -> list[Notice]:
    # As JSON, a file's name has no character that would end a comment, or that TOML forbids in one.
    comment = f"# {json.dumps(origin.entries())}\n"
    write_bytes(path, (comment + problem_text(model.given or _estimated(model, dataset))).encode())
    wording = N_("A problem file holds no costs or losses. Save a project to keep them.")
    return [Notice("losses-left-out", wording)] if has_losses(model) else []


def can_be_a_problem(model: Model) -> bool:
    """Whether its densities are Gaussians of its own columns, or tables of their own values."""
    if model.given:
        return True
    if len(model.factors) != 1 or model.features != model.inputs or model.pipeline.dropped:
        return False
    factor = model.factors[0]
    if isinstance(factor.densities[0], Normal):
        return len(model.inputs) <= MOST_DIMENSIONS and not model.spec.transform
    return type(factor.densities[0]) is Categorical and not model.spec.bins and not model.spec.bernoulli


def _estimated(model: Model, dataset: Dataset) -> GivenProblem:
    """In exact fractions where the model has them, and otherwise in decimals."""
    if not can_be_a_problem(model):
        wording = N_("A problem file holds only Gaussians of 1 to 6 plain columns, or only categories.")
        raise Refusal("not-a-problem", wording)
    factor, names = model.factors[0], model.classes
    assert model.bayes
    priors = _adding_up_to_one(model.bayes.priors)
    if normals := [density for density in factor.densities if isinstance(density, Normal)]:
        means = fractions([normal.mean for normal in normals])
        covariances = fractions([(n.covariance.matrix + n.covariance.matrix.T) / 2 for n in normals])
        with suppress(Refusal):
            if gaussians := exact_model(model, dataset).gaussians:
                priors = gaussians.priors.tolist()
                means, covariances = gaussians.means, gaussians.covariances
        parts = zip(names, priors, map(tuple, means), (tuple(map(tuple, sigma)) for sigma in covariances), strict=True)
        problem = GivenProblem(model.inputs, tuple(GivenClass(*part) for part in parts))
    else:
        counted = [density for density in factor.densities if isinstance(density, Categorical)]
        columns = range(len(model.inputs))
        tables = [[_adding_up_to_one(own.probabilities[own.outcomes_of(j)]) for own in counted] for j in columns]
        with suppress(Refusal):
            exact = exact_model(model, dataset)
            priors = exact.priors.tolist()
            tables = [exact.tables[j].tolist() for j in columns]
        classes = (
            GivenClass(name, priors[k], probabilities=tuple(tuple(table[k]) for table in tables))
            for k, name in enumerate(names)
        )
        problem = GivenProblem(model.inputs, tuple(classes), tuple(column.levels or () for column in factor.columns))
    check_problem(problem)
    return problem


def _adding_up_to_one(probabilities: Floats) -> list[Fraction]:
    """Decimals of 15 places, of which the largest takes up the rounding."""
    decimals = [round(Fraction(probability), 15) for probability in probabilities.tolist()]
    decimals[decimals.index(max(decimals))] += 1 - sum(decimals)
    return decimals
