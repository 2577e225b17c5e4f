"""The base class and names of genclf 1.0, for models that were written against it. New ones use `Classifier`."""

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
