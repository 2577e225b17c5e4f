"""From parsed arguments to a way of reading, a document and a view."""

from __future__ import annotations

from argparse import Namespace
from collections.abc import Iterator
from dataclasses import replace

from ..analysis.analysis import Analysis
from ..analysis.document import Document, ProblemDocument, Scheme
from ..analysis.edits.settings import set_spec, set_threshold
from ..files.disk import check_apart, format_of
from ..files.project import SUFFIX
from ..files.sources import Opened, open_source
from ..files.tables.table import Kind, Reading, reading_like
from ..fitting.fit import fit
from ..fitting.model import Model
from ..fitting.naming import resolved
from ..fitting.problems.model import decision_settings
from ..fitting.problems.settings import PROBLEM_SETTINGS, fit_problem, idle_notice, nothing_to_fit
from ..fitting.selection import chosen_features
from ..fitting.spec import SELECTIONS, ModelSpec
from ..fitting.suited import default_model
from ..language import N_, _
from ..models.registry import declared_options
from ..notices import Notice, Refusal, concerning
from .parser import flag_of
from .terminal import print_notices


def reading_of(arguments: Namespace, missing: tuple[str, ...] | None = None) -> Reading:
    decimal = {"point": ".", "comma": ",", None: None}[arguments.decimal]
    a = arguments
    gaps = (text for text in dict.fromkeys((*reading_like(missing).missing, *a.missing)) if text not in a.not_missing)
    reading = Reading(a.encoding, a.separator, decimal, a.header, a.skip, a.sheet, tuple(gaps))
    reading = replace(reading, not_missing=a.not_missing)
    if "label" not in arguments:
        return reading
    types: dict[str, Kind] = {
        **dict.fromkeys(a.numeric, "number"),
        **dict.fromkeys((*(a.categorical or ()), *(a.text or ())), "text"),
    }
    return replace(reading, label=a.label, types=types, keep_case=a.keep_case, labels=a.labels, group=a.group or None)


def schemes_of(arguments: Namespace) -> list[Scheme]:
    schemes = []
    if arguments.holdout is not None:
        schemes.append(Scheme("holdout", arguments.holdout, seed=arguments.seed))
    if arguments.folds == "loo":
        schemes.append(Scheme("loo"))
    elif arguments.folds:
        schemes.append(Scheme("folds", folds=int(arguments.folds), seed=arguments.seed))
    return schemes


def check_output(arguments: Namespace, output: str | None, formats: tuple[str, ...]) -> None:
    """Before any work, so that a slip costs no time and no data."""
    if output is not None and format_of(output, formats) != SUFFIX:
        for name in ("file", "test", "labels", "test_labels"):
            if source := getattr(arguments, name, None):
                check_apart(output, source)


def open_and_fit(arguments: Namespace) -> tuple[Opened, Analysis, list[Notice]]:
    opened = open_source(arguments.file, reading_of(arguments))
    document = opened.project.document
    with concerning(arguments.file):
        if opened.reading is None and arguments.labels:
            raise Refusal("bad-setting", N_("It has its own classes. Only a table can take them from another file."))
        if isinstance(document, ProblemDocument):
            if arguments.threshold is not None:
                raise Refusal("bad-setting", N_("For a problem, give costs (--costs) in place of a threshold."))
            return opened, *solve(arguments, opened)
        if opened.reading is None and arguments.label not in (None, document.dataset.label):
            wording = N_("Its class column is {column}. Only a table's class column can be chosen.")
            raise Refusal("bad-setting", wording, column=document.dataset.label)
        names = (*SELECTIONS, *declared_options())
        given = {name: value for name in names if (value := getattr(arguments, name, None)) is not None}
        if "sensitivity" in given and (arguments.threshold is not None or "costs" in given):
            raise Refusal("bad-setting", N_("A sensitivity sets the threshold. Give no threshold or costs with it."))
        spec = _spec(document, given)
        notices = list(opened.notices)
        if opened.reading:
            spec, chosen = default_model(document.dataset, spec)
            notices += chosen
        # Costs and losses that were asked for reach `fit`, which refuses them where they mean nothing.
        asked_for = {name: getattr(spec, name) for name in ("costs", "loss", "reject", "sensitivity") if name in given}
        try:
            model = fit(document.dataset, spec.effective.changed(**asked_for))
        except Refusal as refusal:
            if refusal.notice.code == "no-features":  # how the columns were read may be the cause
                print_notices(opened.notices)
            raise
        if arguments.threshold is not None:
            spec = with_threshold(replace(document, spec=spec), model, arguments.threshold).spec
            model = fit(document.dataset, spec.effective)
    return opened, Analysis(replace(document, spec=spec), model), [*notices, *_idle_flags(spec, given)]


def with_threshold(document: Document, model: Model, level: float) -> Document:
    if len(model.classes) != 2 or not model.probabilistic or model.decision.by_risk:
        raise Refusal("bad-setting", N_("A threshold needs two classes, a model with posteriors, and no loss table."))
    first, second = (model.classes[k] for k in model.pair)
    return set_threshold(document, first, second, level)


def _spec(document: Document, given: dict[str, object]) -> ModelSpec:
    dataset = document.dataset
    spec = set_spec(document, **given).spec
    spec = spec.changed(**{name: getattr(spec, name) for name in given})  # even a default counts as given
    if dataset.label in (*(spec.features or ()), *spec.bins, *spec.bernoulli) and dataset.label not in dataset.names:
        wording = N_("{column} is the class column, so it cannot be a feature. Choose another class column (--label).")
        raise Refusal("bad-setting", wording, column=dataset.label)
    spec = resolved(spec, dataset)
    categorical = tuple(name for name in spec.categorical if name != dataset.label)
    bernoulli = (*spec.bernoulli, *spec.thresholds) if "thresholds" in given else spec.bernoulli
    spec = spec.changed(categorical=categorical, bernoulli=bernoulli)
    if "categorical" in given and spec.features is None and "categorical" not in spec.options:
        usual = chosen_features(dataset, spec)
        named = (column.name for j, column in enumerate(dataset.columns) if column.name in categorical or j in usual)
        spec = spec.changed(features=tuple(named))
    return spec


def _idle_flags(spec: ModelSpec, given: dict[str, object]) -> Iterator[Notice]:
    applies = {*SELECTIONS, "categorical", *spec.options}  # --categorical also says how to read
    if flags := [flag_of(name, value) for name, value in given.items() if name in spec.given.keys() - applies]:
        yield Notice("idle-setting", N_("{flags} has no effect on {model}."), flags=flags, model=_(spec.common_name))


# The commands' flags, where FILE is a problem whose distributions are given.

NEED_ROWS = ("folds", "holdout", "gallery", "fisher", "tune", "sensitivity", "group")
FOR_TABLES = ("label", "sheet", "encoding", "separator", "decimal", "header", "skip", "missing", "not_missing")
OTHER_IDLE = ("numeric", "keep_case", "seed")


def solve(arguments: Namespace, opened: Opened) -> tuple[Analysis, list[Notice]]:
    """The problem as the flags change it. A flag that cannot apply is refused, or named in a notice."""
    document, flags = opened.project.document, vars(arguments)
    assert isinstance(document, ProblemDocument)
    for name in NEED_ROWS:
        if flags.get(name):
            raise nothing_to_fit(f"--{name}")
    if arguments.priors in ("frequency", "smoothed"):
        raise nothing_to_fit(f"--priors {arguments.priors}")
    if arguments.model not in (None, "naive-bayes" if document.problem.levels else "gaussian"):
        raise nothing_to_fit(f"--model {arguments.model}")

    given = {name: flags[name] for name in (*SELECTIONS, *declared_options()) if flags.get(name) is not None}
    applied = {name: value for name, value in given.items() if name in PROBLEM_SETTINGS}
    kept = decision_settings(document.spec).changed(classes=arguments.classes)
    spec = set_spec(replace(document, spec=kept), **applied).spec
    model = fit_problem(document.problem, spec)
    labels = tuple(label for label in document.dataset.classes if label.name in model.classes)
    dataset = replace(model.problem.dataset(), classes=labels)
    document = replace(document, dataset=dataset, problem=model.problem, spec=decision_settings(model.spec))

    idle = [flag_of(name, given[name]) for name in declared_options() if name in given.keys() - applied.keys()]
    unread = OTHER_IDLE if flags.get("test") else (*FOR_TABLES, "test_sheet", *OTHER_IDLE)
    idle += [f"--{name.replace('_', '-')}" for name in unread if _is_given(name, flags.get(name))]
    notices = [*opened.notices, idle_notice(idle)] if idle else list(opened.notices)
    if flags.get("test") and arguments.label:  # it names the test file's class column
        model = replace(model, label=arguments.label, header=(*model.inputs, arguments.label))
    return Analysis(document, model), notices


def _is_given(name: str, value: object) -> bool:
    return value is not None if name in ("header", "skip", "keep_case") else bool(value)
