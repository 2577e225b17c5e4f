"""From a problem to data that was drawn from it."""

from dataclasses import replace

from ..data.dataset import Dataset
from ..document import Document
from .problem_shape import problem_of
from .settings import set_spec


def with_samples(document: Document, samples: Dataset) -> Document:
    """The samples take the problem's place and remember it. The model is the one that the problem belongs to."""
    problem = problem_of(document)
    truth = {own.name: own for own in problem.classes if own.prior}
    drawn = replace(document, dataset=samples, given=None, exercise=None, truth=truth)
    if problem.levels:
        return set_spec(drawn, model="naive-bayes")
    return set_spec(drawn, model="gaussian", shared=problem.shared)
