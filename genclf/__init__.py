"""Generative classifiers: read a table, fit, evaluate, plot, save, and open the window.

>>> import genclf
>>> data = genclf.read_table("example:iris")
>>> genclf.evaluate(data, genclf.ModelSpec(shared=True), folds="loo").errors
3
"""

from importlib import import_module
from typing import TYPE_CHECKING

from . import _loading

if TYPE_CHECKING:
    from core.api.evaluating import EvaluationResult as EvaluationResult
    from core.api.evaluating import error_curve as error_curve
    from core.api.evaluating import evaluate as evaluate
    from core.api.evaluating import rank as rank
    from core.api.exercises import ExerciseSheet as ExerciseSheet
    from core.api.exercises import make_exercise as make_exercise
    from core.api.exercises import new_exercise as new_exercise
    from core.api.generating import fill as fill
    from core.api.generating import sample as sample
    from core.api.model import fit as fit
    from core.api.plotting import plot as plot
    from core.api.problems import bayes_error as bayes_error
    from core.api.problems import bayes_risk as bayes_risk
    from core.api.problems import bhattacharyya as bhattacharyya
    from core.api.problems import class_errors as class_errors
    from core.api.problems import exact_parameters as exact_parameters
    from core.api.problems import make_problem as make_problem
    from core.api.problems import read_problem as read_problem
    from core.api.problems import roc_curve as roc_curve
    from core.api.problems import thresholds as thresholds
    from core.api.problems import write_problem as write_problem
    from core.api.reading import read_table as read_table
    from core.api.reports import write_report as write_report
    from core.api.statistics import StatisticsResult as StatisticsResult
    from core.api.statistics import statistics as statistics
    from core.api.window import show as show
    from core.data.dataset import Dataset as Dataset
    from core.files.saved.model import load_model as load_model
    from core.fitting.model import Model as Model
    from core.fitting.problems.problem import GivenProblem as GivenProblem
    from core.fitting.spec import ModelSpec as ModelSpec
    from core.notices import Notice as Notice
    from core.notices import NoticeWarning as NoticeWarning
    from core.notices import Refusal as Refusal
    from core.version import __version__ as __version__
else:
    _loading.install()

    from ._core import __version__ as __version__

    # This is a seam (core/seams.py): a program loads only the modules of the names that it uses.
    _NAMES_BY_MODULE = {
        "api.evaluating": ["EvaluationResult", "error_curve", "evaluate", "rank"],
        "api.exercises": ["ExerciseSheet", "make_exercise", "new_exercise"],
        "api.generating": ["fill", "sample"],
        "api.model": ["fit"],
        "api.plotting": ["plot"],
        "api.problems": [
            "bayes_error",
            "bayes_risk",
            "bhattacharyya",
            "class_errors",
            "roc_curve",
            "exact_parameters",
            "make_problem",
            "read_problem",
            "thresholds",
            "write_problem",
        ],
        "api.reading": ["read_table"],
        "api.reports": ["write_report"],
        "api.statistics": ["StatisticsResult", "statistics"],
        "api.window": ["show"],
        "data.dataset": ["Dataset"],
        "files.saved.model": ["load_model"],
        "fitting.model": ["Model"],
        "fitting.problems.problem": ["GivenProblem"],
        "fitting.spec": ["ModelSpec"],
        "notices": ["Notice", "NoticeWarning", "Refusal"],
    }
    __all__ = [name for names in _NAMES_BY_MODULE.values() for name in names]

    def __getattr__(name: str) -> object:
        for module, names in _NAMES_BY_MODULE.items():
            if name in names:
                return getattr(import_module(f"._core.{module}", __name__), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
