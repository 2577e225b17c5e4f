"""What `import genclf` adds for Python callers: reading, evaluating, plotting and opening the window."""

from ..files.saved.model import load_model
from ..fitting.problems.problem import GivenProblem
from ..notices import NoticeWarning
from .evaluating import EvaluationResult, evaluate, rank
from .exercises import ExerciseSheet, make_exercise, new_exercise
from .plotting import plot
from .problems import (
    bayes_error,
    bayes_risk,
    exact_parameters,
    make_problem,
    read_problem,
    sample,
    thresholds,
    write_problem,
)
from .reading import read_table
from .statistics import StatisticsResult, statistics
from .window import show

__all__ = [
    "EvaluationResult",
    "ExerciseSheet",
    "GivenProblem",
    "NoticeWarning",
    "StatisticsResult",
    "bayes_error",
    "bayes_risk",
    "evaluate",
    "exact_parameters",
    "load_model",
    "make_exercise",
    "make_problem",
    "new_exercise",
    "plot",
    "rank",
    "read_problem",
    "read_table",
    "sample",
    "show",
    "statistics",
    "thresholds",
    "write_problem",
]
