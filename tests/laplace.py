"""A density and a model from outside the package, with an option of their own. Nothing in genclf knows of them."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Floats
from core.models.bayes import Bayes
from core.models.densities.density import Density
from core.models.options import Number


@dataclass(frozen=True, eq=False)
class Laplace(Density):
    median: Floats
    scale: Floats

    def log_pdf(self, rows):
        return -(abs(rows - self.median) / self.scale + np.log(2 * self.scale)).sum(axis=1)

    def marginal(self, columns):
        return Laplace(self.median[columns], self.scale[columns])

    def sample(self, count, random):
        return random.laplace(self.median, self.scale, (count, len(self.median)))

    @property
    def parameter_count(self):
        return self.median.size + self.scale.size


@dataclass(frozen=True, eq=False)
class LaplaceBayes(Bayes):
    name, title = "laplace", "Laplace"
    options = (Number("least_scale", "Least scale", 0.1, above_low=True), *Bayes.options)

    densities: tuple[Laplace, ...]

    @classmethod
    def fit(cls, training):
        rows, labels = training.arrays()
        densities = []
        for k in range(len(training.classes)):
            median = np.median(rows[labels == k], axis=0)
            scale = abs(rows[labels == k] - median).mean(axis=0)
            densities.append(Laplace(median, np.maximum(scale, training.spec.least_scale)))
        return cls(training.priors, tuple(densities))
