"""A given problem, as projects and model files hold it. Its numbers are fractions in text, such as "-3/2"."""

from fractions import Fraction
from typing import Annotated, Self

from msgspec import Meta, Struct

from ...fitting.problems.problem import GivenClass, GivenProblem, check_problem

_Number = Annotated[str, Meta(pattern=r"^-?[0-9]{1,200}(/[1-9][0-9]{0,200})?$")]
_Rows = tuple[tuple[_Number, ...], ...]


class SavedGivenClass(Struct, omit_defaults=True):
    name: str
    prior: _Number
    mean: tuple[_Number, ...] = ()
    covariance: _Rows = ()
    probabilities: _Rows = ()

    @classmethod
    def of(cls, own: GivenClass) -> Self:
        return cls(
            name=own.name,
            prior=str(own.prior),
            mean=tuple(map(str, own.mean)),
            covariance=tuple(tuple(map(str, row)) for row in own.covariance),
            probabilities=tuple(tuple(map(str, row)) for row in own.probabilities),
        )

    def restored(self) -> GivenClass:
        return GivenClass(
            name=self.name,
            prior=Fraction(self.prior),
            mean=tuple(map(Fraction, self.mean)),
            covariance=tuple(tuple(map(Fraction, row)) for row in self.covariance),
            probabilities=tuple(tuple(map(Fraction, row)) for row in self.probabilities),
        )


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
