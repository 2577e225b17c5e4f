"""A given problem as a small TOML file. Its decimals are taken as written, and its fractions stay fractions."""

from __future__ import annotations

import json
import re
import tomllib
from collections.abc import Iterable, Iterator
from decimal import Decimal, InvalidOperation
from fractions import Fraction
from pathlib import Path
from typing import Any

import numpy as np

from ...arrays import Floats
from ...data.dataset import Dataset
from ...data.numbers import typed_name
from ...fitting.model import Model
from ...fitting.problems.bayes_error import has_losses
from ...fitting.problems.checks import MOST_DIMENSIONS, check_problem
from ...fitting.problems.entries import problem_from
from ...fitting.problems.exact import ExactGaussians, ExactModel, Fractions, exact_model, fractions
from ...fitting.problems.model import ProblemModel
from ...fitting.problems.problem import Component, GivenClass, GivenGaussian, GivenMixture, GivenProblem, mixture_of
from ...language import N_
from ...models.densities.categorical import Categorical
from ...models.densities.density import Density
from ...models.densities.mixture import Mixture
from ...models.densities.normal import Normal
from ...notices import Notice, Refusal, Verbatim
from ..disk import PathLike, reading, write_bytes
from ..origin import UNKNOWN_ORIGIN, Origin

PROBLEM_SUFFIX = ".toml"
MOST_BYTES = 10**6

# What people type that TOML does not allow, by how the faulty line looks outside its strings and comments.
_SLIPS = (
    ("^```", N_("Delete the lines of backticks around the problem.")),
    ("[“”‘’]", N_('Use straight quotes, as in "1/2".')),
    ("[，：；＝［］【】｛｝（）．\u3000\u00a0]", N_("Use ASCII punctuation and spaces, such as , = [ ].")),
    (r"\d\s*/\s*\d", N_('Put a fraction in quotes, as in "1/2".')),
    ("[−–]", N_("Write a minus sign as -.")),
    (r"[^\x00-\x7f]", N_('Put a name in quotes unless it is all ASCII letters and digits, as in [classes."甲"].')),
    (r"(?<![\w\"])\.\d|\d\.(?!\w)", N_("A decimal needs a digit on both sides of its point, as in 0.5.")),
    (r"=\s*-?\d+,\d", N_("Write a decimal with a point, as in 0.5, and a list in square brackets.")),
    (r"=.*(;|\d\s+-?\d|\()", N_("Write a vector as [1, 2], and a matrix as [[1, 0], [0, 1]].")),
    (r"^\s*\[classes\.[^\]]*\w\s+\w", N_('Put a name that has a space in quotes, as in [classes."sea bass"].')),
    (r"^[^=]*:", N_("Write = between a key and its value.")),
    (r"\{\s*$", N_("What stands between braces must be on one line.")),
)


def is_problem(path: PathLike) -> bool:
    """Notepad adds .txt to a name that it does not know."""
    return Path(path).name.lower().removesuffix(".txt").endswith(PROBLEM_SUFFIX)


def load_problem(path: PathLike) -> tuple[GivenProblem, list[Notice]]:
    with reading(path):
        with Path(path).open("rb") as file:
            content = file.read(MOST_BYTES + 1)
        if len(content) > MOST_BYTES:
            raise Refusal("too-large", N_("A problem file can hold up to 1 MB, and this one holds more."))
        try:
            text = content.decode(json.detect_encoding(content))  # any Unicode, with or without a byte order mark
        except UnicodeError as error:
            raise Refusal("bad-encoding", N_("A problem file must be saved as UTF-8. Save it again so.")) from error
        text = re.sub("\r+\n?", "\n", text)
        return problem_from(_parse(text))


def _parse(text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text, parse_float=_decimal)
    except (ValueError, ArithmeticError, RecursionError) as error:
        place = re.search(r" \(at line (\d+), column \d+\)", str(error))
        if place is None:
            raise Refusal("bad-toml", N_("It is not valid TOML ({reason})."), reason=error) from error
        number = int(place[1])
        line = text.split("\n")[number - 1].strip(" \t")
        bare = re.sub(r"\"[^\"]*\"|'[^']*'|#.*", '""', line[:1000])
        slips = (Notice("", advice) for pattern, advice in _SLIPS if re.search(pattern, bare))
        advice = next(slips, None) or Verbatim(str(error)[: place.start()][:200] + ".")
        wording = N_("Line {number} is not valid TOML: “{line}”. {advice}")
        raise Refusal("bad-toml", wording, number=number, line=line, advice=advice) from error


def _decimal(text: str) -> Decimal | str:
    """One whose exponent is beyond any `Decimal` stays text, to be refused with its class and key."""
    try:
        return Decimal(text)
    except InvalidOperation:
        return text


def save_problem(path: PathLike, problem: GivenProblem) -> None:
    write_bytes(path, problem_text(problem).encode())


def problem_text(problem: GivenProblem) -> str:
    lines = [f"features = {_list(map(_quote, problem.features))}"]
    is_shared = problem.one_covariance and problem.shared
    if is_shared:
        lines.append(_covariance_line(problem.gaussians[0]))
    for own in problem.classes:
        lines += ["", f"[classes.{_key(own.name)}]", f"prior = {_number(own.prior)}"]
        if problem.levels:
            lines += _probability_lines(problem, own)
            continue
        for weight, gaussian in own.components:
            if isinstance(own.gaussian, GivenMixture):
                lines += ["", f"[[classes.{_key(own.name)}.components]]", f"weight = {_number(weight)}"]
            lines.append(f"mean = {_list(map(_number, gaussian.mean))}")
            if not is_shared:
                lines.append(_covariance_line(gaussian))
    return "\n".join(lines) + "\n"


def _probability_lines(problem: GivenProblem, own: GivenClass) -> Iterator[str]:
    for feature, levels, table in zip(problem.features, problem.levels, own.probabilities, strict=True):
        pairs = (f"{_key(level)} = {_number(value)}" for level, value in zip(levels, table, strict=True))
        yield f"probabilities.{_key(feature)} = {{ {', '.join(pairs)} }}"


def _covariance_line(own: GivenGaussian[Fraction]) -> str:
    return f"covariance = {_list(_list(map(_number, row)) for row in own.covariance)}"


def _list(items: Iterable[str]) -> str:
    return f"[{', '.join(items)}]"


def _quote(text: str) -> str:
    return json.dumps(text, ensure_ascii=False).replace("\x7f", r"\u007f")


def _key(name: str) -> str:
    return name if re.fullmatch("[A-Za-z0-9_-]+", name) else _quote(name)


def _number(value: Fraction) -> str:
    text = typed_name(value)
    return text if re.fullmatch(r"-?\d{1,18}(\.\d+)?", text) else _quote(text)


# A model's distributions as a problem: the one that it was given, or the one that it estimated


def export_problem(path: PathLike, model: Model, dataset: Dataset, origin: Origin = UNKNOWN_ORIGIN) -> list[Notice]:
    # As JSON, a file's name has no character that would end a comment, or that TOML forbids in one.
    comment = f"# {json.dumps(origin.entries())}\n"
    problem = model.problem if isinstance(model, ProblemModel) else _estimated_problem(model, dataset)
    write_bytes(path, (comment + problem_text(problem)).encode())
    wording = N_("A problem file holds no costs, losses or rule. Save a project to keep them.")
    has_rule = isinstance(model, ProblemModel) and model.rule is not None
    return [Notice("losses-left-out", wording)] if has_losses(model) or has_rule else []


def can_be_a_problem(model: Model) -> bool:
    """Whether its densities are Gaussians or mixtures of its own columns, or tables of their own values."""
    if isinstance(model, ProblemModel):
        return True
    if len(model.factors) != 1 or model.features != model.inputs or model.pipeline.dropped:
        return False
    factor = model.factors[0]
    if isinstance(factor.densities[0], Normal | Mixture):
        return len(model.inputs) <= MOST_DIMENSIONS and not model.spec.transform
    return type(factor.densities[0]) is Categorical and not model.spec.bins and not model.spec.bernoulli


def _estimated_problem(model: Model, dataset: Dataset) -> GivenProblem:
    """In exact fractions where the model has them, and otherwise in decimals."""
    if not can_be_a_problem(model):
        wording = N_("A problem file holds only Gaussians or mixtures of 1 to 6 plain columns, or only categories.")
        raise Refusal("not-a-problem", wording)
    assert model.bayes
    priors = _as_decimals(model.bayes.priors)
    try:
        exact = exact_model(model, dataset)
    except Refusal:
        exact = None
    if exact and exact.gaussians:
        problem = _exact_gaussian_problem(model, exact.gaussians)
    elif isinstance(model.factors[0].densities[0], Normal | Mixture):
        densities = map(_in_decimals, model.factors[0].densities)
        problem = GivenProblem(model.inputs, tuple(map(GivenClass, model.classes, priors, densities)))
    else:
        problem = _categorical_problem(model, priors, exact)
    check_problem(problem)
    return problem


def _exact_gaussian_problem(model: Model, exact: ExactGaussians) -> GivenProblem:
    gaussians = map(_given_gaussian, exact.means, exact.covariances)
    return GivenProblem(model.inputs, tuple(map(GivenClass, model.classes, exact.priors.tolist(), gaussians)))


def _given_gaussian(mean: Fractions, covariance: Fractions) -> GivenGaussian[Fraction]:
    return GivenGaussian(tuple(mean), tuple(map(tuple, covariance)))


def _in_decimals(density: Density) -> GivenGaussian[Fraction] | GivenMixture:
    weights, normals = zip(*density.components(), strict=True)
    components = []
    for weight, normal in zip(_as_decimals(np.array(weights)), normals, strict=True):
        matrix = normal.covariance.matrix
        symmetric = (matrix + matrix.T) / 2  # to the last digit
        components.append(Component(weight, _given_gaussian(fractions(normal.mean), fractions(symmetric))))
    return mixture_of(components)


def _categorical_problem(model: Model, priors: list[Fraction], exact: ExactModel | None) -> GivenProblem:
    factor = model.factors[0]
    columns = range(len(model.inputs))
    if exact:
        priors = exact.priors.tolist()
        tables = [exact.tables[j].tolist() for j in columns]
    else:
        densities = [density for density in factor.densities if isinstance(density, Categorical)]
        tables = [[_as_decimals(own.probabilities[own.outcomes_of(j)]) for own in densities] for j in columns]
    classes = []
    for k, name in enumerate(model.classes):
        probabilities = tuple(tuple(table[k]) for table in tables)
        classes.append(GivenClass(name, priors[k], probabilities=probabilities))
    levels = tuple(column.levels or () for column in factor.columns)
    return GivenProblem(model.inputs, tuple(classes), levels)


def _as_decimals(probabilities: Floats) -> list[Fraction]:
    """Decimals of 15 places that add up to one: the largest takes up the rounding."""
    decimals = [round(Fraction(probability), 15) for probability in probabilities.tolist()]
    decimals[decimals.index(max(decimals))] += 1 - sum(decimals)
    return decimals
