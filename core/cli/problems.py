"""The commands' flags, where FILE is a problem whose distributions are given."""

from argparse import Namespace
from dataclasses import replace

from ..analysis.analysis import Analysis
from ..analysis.edits.settings import set_spec
from ..files.sources import Opened
from ..fitting.problems.problem import decision_settings
from ..fitting.problems.settings import PROBLEM_SETTINGS, fit_problem, idle_notice, nothing_to_fit
from ..fitting.spec import SELECTIONS
from ..models.registry import declared_options
from ..notices import Notice
from .model_flags import flag_of

NEED_ROWS = ("folds", "holdout", "gallery", "fisher", "tune", "sensitivity", "group")
FOR_TABLES = ("label", "sheet", "encoding", "separator", "decimal", "header", "skip", "missing", "not_missing")
OTHER_IDLE = ("numeric", "keep_case", "seed")


def solve(arguments: Namespace, opened: Opened) -> tuple[Analysis, list[Notice]]:
    """The problem as the flags change it. A flag that cannot apply is refused, or named in a notice."""
    document, flags = opened.project.document, vars(arguments)
    assert document.given
    for name in NEED_ROWS:
        if flags.get(name):
            raise nothing_to_fit(f"--{name}")
    if arguments.priors in ("frequency", "smoothed"):
        raise nothing_to_fit(f"--priors {arguments.priors}")
    if arguments.model not in (None, "naive-bayes" if document.given.levels else "gaussian"):
        raise nothing_to_fit(f"--model {arguments.model}")

    given = {name: flags[name] for name in (*SELECTIONS, *declared_options()) if flags.get(name) is not None}
    applied = {name: value for name, value in given.items() if name in PROBLEM_SETTINGS}
    kept = decision_settings(document.spec).changed(classes=arguments.classes)
    spec = set_spec(replace(document, spec=kept), **applied).spec
    model = fit_problem(document.given, spec)
    assert model.given
    labels = tuple(label for label in document.dataset.classes if label.name in model.classes)
    dataset = replace(model.given.dataset(), classes=labels)
    document = replace(document, dataset=dataset, given=model.given, spec=decision_settings(model.spec))

    idle = [flag_of(name, given[name]) for name in declared_options() if name in given.keys() - applied.keys()]
    unread = OTHER_IDLE if flags.get("test") else (*FOR_TABLES, "test_sheet", *OTHER_IDLE)
    idle += [f"--{name.replace('_', '-')}" for name in unread if _is_given(name, flags.get(name))]
    notices = [*opened.notices, idle_notice(idle)] if idle else list(opened.notices)
    if flags.get("test") and arguments.label:  # it names the test file's class column
        model = replace(model, label=arguments.label, header=(*model.inputs, arguments.label))
    return Analysis(document, model), notices


def _is_given(name: str, value: object) -> bool:
    return value is not None if name in ("header", "skip", "keep_case") else bool(value)
