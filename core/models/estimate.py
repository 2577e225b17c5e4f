"""The base class and names of genclf 1.0, for models that were written against it. New ones use `Classifier`."""

from typing import Any

from .classifier import Classifier
from .quadratic import Quadratic
from .training import Training

__all__ = ["Estimate", "Form", "Training"]

Form = Quadratic


class Estimate(Classifier):
    def form(self, k: int) -> Quadratic | None:
        return None

    def discriminant(self, k: int) -> Quadratic | None:
        return self.form(k)

    def tables(self, classes: tuple[str, ...], features: tuple[str, ...]) -> list[Any]:
        """Parameters to show beyond w and b."""
        return []

    def entries(self, k: int, features: tuple[str, ...]) -> dict[str, object]:
        """The same parameters, for class k's entry in a report."""
        return {}
