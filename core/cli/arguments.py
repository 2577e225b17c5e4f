"""What the commands share: from their parsed flags to a way of reading, a fitted model and its schemes."""

from __future__ import annotations

from argparse import Namespace
from dataclasses import replace

from ..analysis.analysis import Analysis
from ..analysis.document import Document, ProblemDocument, Scheme
from ..analysis.edits.data import leave_out
from ..analysis.edits.settings import set_spec, set_threshold
from ..files.disk import check_apart
from ..files.export.formats import format_of
from ..files.location import Location
from ..files.project import Project
from ..files.sources import Opened, is_example, open_source
from ..files.tables.reading import FORMAT_OPTIONS, READING_OPTIONS, Reading, reading_from
from ..fitting.fit import fit
from ..fitting.model import Model
from ..fitting.naming import resolve_names
from ..fitting.problems.model import DECISION_SETTINGS, decision_settings
from ..fitting.problems.settings import PROBLEM_SETTINGS, fit_problem, idle_notice, nothing_to_fit
from ..fitting.selection import chosen_features
from ..fitting.spec import SELECTIONS, ModelSpec
from ..fitting.suited import default_model
from ..language import N_, _
from ..late import reloading
from ..models.registry import declared_options
from ..notices import Notice, Refusal, concerning
from .flags import flag_named, flag_of
from .terminal import print_notices

# Flags that do not apply to a problem whose distributions are given
NEED_ROWS = (
    "folds",
    "holdout",
    "gallery",
    "models",
    "fisher",
    "principal",
    "tune",
    "group",
    "leave_out",
)  # refused
FOR_TABLES = ("label", *(option.name for option in FORMAT_OPTIONS), "test_sheet")  # idle, unless there is a test file
ALWAYS_IDLE = ("numeric", "keep_case", "merge_case", "seed")


def reading_of(arguments: Namespace, missing: tuple[str, ...] | None = None) -> Reading:
    """`missing` is what meant a gap in the training table, if this is another."""
    flags = vars(arguments)
    values = {option.name: flags.get(option.name) for option in READING_OPTIONS}
    # These flags of the model also say how its columns are read.
    values["categorical"] = [*(flags.get("categorical") or ()), *(flags.get("text") or ())]
    values["group"] = flags.get("group") or None
    values["not_class"] = tuple(name for flag in ("features", "exclude", "text") for name in flags.get(flag) or ())
    return reading_from(values, missing)


def schemes_of(arguments: Namespace) -> list[Scheme]:
    schemes = []
    if arguments.holdout is not None:
        schemes.append(Scheme("holdout", arguments.holdout, seed=arguments.seed))
    if arguments.folds == "loo":
        schemes.append(Scheme("loo"))
    elif arguments.folds:
        schemes.append(Scheme("folds", folds=int(arguments.folds), seed=arguments.seed))
    return schemes


def check_output(arguments: Namespace, output: str | None, *kinds: type) -> None:
    """That its format can hold one of these kinds of subject, and that it would replace no input.

    This comes before any work, so that a slip costs no time and no data.
    """
    if output is None:
        return
    if Project in format_of(output, *kinds).writers:  # a project may be saved over itself
        return
    for path in getattr(arguments, "data", None) or ():
        check_apart(output, path)
    for name in ("file", "test", "labels", "test_labels"):
        source = getattr(arguments, name, None)
        if source:
            for path in Location.of(source).paths:
                check_apart(output, path)


def open_and_fit(arguments: Namespace) -> tuple[Opened, Analysis, list[Notice]]:
    """Opens FILE, and fits the model that the flags ask for."""
    opened = open_source(arguments.file, reading_of(arguments))
    if arguments.data:
        opened = _with_data(arguments, opened)
    document = opened.project.document
    with concerning(arguments.file):
        if opened.reading is None and arguments.labels and not arguments.data:
            raise Refusal("bad-setting", N_("It has its own classes. Only a table can take them from another file."))
        if opened.reading is None and (arguments.weights or (arguments.picture and not arguments.data)):
            raise Refusal("bad-setting", N_("It is not a table, so there is no way of reading it to choose."))
        if isinstance(document, ProblemDocument):
            analysis, notices = _solve_problem(arguments, document)
        else:
            analysis, notices = _fit_rows(arguments, opened)
    return opened, analysis, [*opened.notices, *notices]


def _with_data(arguments: Namespace, opened: Opened) -> Opened:
    if opened.reading:
        with concerning(arguments.file):
            raise Refusal("bad-setting", N_("It is a table already. --data gives other rows to a project."))
    return reloading.open_with_rows(opened.project, Location.of(arguments.data), reading_of(arguments))


def given_settings(arguments: Namespace) -> dict[str, object]:
    """The settings of the model that the flags give, by name."""
    flags = vars(arguments)
    return {name: flags[name] for name in (*SELECTIONS, *declared_options()) if flags.get(name) is not None}


def _settings_for(document: Document, arguments: Namespace) -> dict[str, object]:
    """Only --notation turns --loss round. A project's notation does not, so a command means the same on any file."""
    given = given_settings(arguments)
    if "loss" in given and "notation" not in given:
        given["loss"] = ModelSpec(loss=given["loss"]).changed(notation=document.spec.notation).loss
    return given


# Where FILE has rows


def _fit_rows(arguments: Namespace, opened: Opened) -> tuple[Analysis, list[Notice]]:
    document = opened.project.document
    is_read_now = opened.reading or arguments.data
    if not is_read_now and arguments.label not in (None, document.dataset.label):
        wording = N_("Its class column is {column}. Only a table's class column can be chosen.")
        raise Refusal("bad-setting", wording, column=document.dataset.label)
    document = _with_rows_left_out(document, arguments.leave_out or [])
    given = _settings_for(document, arguments)
    given.pop("threshold", None)  # it becomes costs, once the classes are known
    if "sensitivity" in given and (arguments.threshold is not None or "costs" in given):
        raise Refusal("bad-setting", N_("A sensitivity sets the threshold. Give no threshold or costs with it."))
    if arguments.threshold is not None and "costs" in given:
        raise Refusal("bad-setting", N_("Give a threshold or costs, not both: each sets the other."))
    spec = _spec(document, given)
    notices: list[Notice] = []
    if opened.reading or is_example(arguments.file):
        spec, notices = default_model(document.dataset, spec)
    # Costs and losses that were asked for reach `fit`, which refuses them where they mean nothing.
    deciding = ("costs", "loss", "reject", "none_below", "sensitivity", "minimax")
    asked_for = {name: getattr(spec, name) for name in deciding if name in given}
    try:
        model = fit(document.dataset, spec.effective.changed(**asked_for))
    except Refusal as refusal:
        if refusal.notice.code == "no-features":  # how the columns were read may be the cause
            print_notices(opened.notices)
        raise
    document = replace(document, spec=spec)
    if arguments.threshold is not None:
        document = replace(document, spec=_with_threshold(document, model, arguments.threshold).spec)
        model = fit(document.dataset, document.spec.effective)
    return Analysis(document, model), [*notices, *_idle_notices(document.spec, given)]


def _with_rows_left_out(document: Document, entries: list[str]) -> Document:
    """Each entry is a row's number, from 1."""
    count = len(document.dataset)
    for entry in entries:
        if not (entry.isdecimal() and 1 <= int(entry) <= count):
            wording = N_("There is no row “{row}” to leave out. The rows are numbered from 1 to {count}.")
            raise Refusal("unknown-row", wording, row=entry, count=count)
    return leave_out(document, [int(entry) - 1 for entry in entries])


def _spec(document: Document, given: dict[str, object]) -> ModelSpec:
    """The document's settings, changed by those that are given."""
    dataset = document.dataset
    spec = set_spec(document, **given).spec
    spec = spec.changed(**{name: getattr(spec, name) for name in given})  # even a default counts as given
    named_features = (*(spec.features or ()), *spec.bins, *spec.bernoulli)
    if dataset.label in named_features and dataset.label not in dataset.names:
        wording = N_("{column} is the class column, so it cannot be a feature. Choose another class column (--label).")
        raise Refusal("bad-setting", wording, column=dataset.label)
    spec = resolve_names(spec, dataset)
    categorical = tuple(name for name in spec.categorical if name != dataset.label)
    bernoulli = spec.bernoulli
    if "thresholds" in given:
        bernoulli = (*bernoulli, *spec.thresholds)
    spec = spec.changed(categorical=categorical, bernoulli=bernoulli)
    if "categorical" in given and spec.features is None and "categorical" not in spec.options:
        usual = chosen_features(dataset, spec)
        features = (name for j, name in enumerate(dataset.names) if name in categorical or j in usual)
        with_categories = spec.changed(features=tuple(features))
        suited, _notices = default_model(dataset, with_categories)
        if "categorical" not in suited.options:  # a model that counts takes every column of words anyway
            spec = with_categories
    return spec


def _with_threshold(document: Document, model: Model, level: float) -> Document:
    if len(model.classes) != 2 or not model.probabilistic or model.decision.by_risk:
        raise Refusal("bad-setting", N_("A threshold needs two classes, a model with posteriors, and no loss table."))
    first, second = model.pair
    return set_threshold(document, model.classes[first], model.classes[second], level)


def _idle_notices(spec: ModelSpec, given: dict[str, object]) -> list[Notice]:
    applicable = {*SELECTIONS, "categorical", *spec.options}  # --categorical also says how to read
    idle = spec.given.keys() - applicable
    flags = [flag_of(name, value) for name, value in given.items() if name in idle]
    if not flags:
        return []
    return [Notice("idle-setting", N_("{flags} has no effect on {model}."), flags=flags, model=_(spec.common_name))]


# Where FILE is a problem whose distributions are given


def _solve_problem(arguments: Namespace, document: ProblemDocument) -> tuple[Analysis, list[Notice]]:
    """The problem as the flags change it. A flag that cannot apply is refused, or named in a notice."""
    _check_flags_for_problem(arguments, document)
    given = _settings_for(document, arguments)
    applied = {name: value for name, value in given.items() if name in PROBLEM_SETTINGS}
    kept = decision_settings(document.spec).changed(classes=arguments.classes)
    spec = set_spec(replace(document, spec=kept), **applied).spec
    spec = spec.changed(**{name: applied[name] for name in DECISION_SETTINGS if name in applied})  # even in conflict
    model = fit_problem(document.problem, spec)
    labels = tuple(label for label in document.dataset.classes if label.name in model.classes)
    dataset = replace(model.problem.dataset(), classes=labels)
    document = replace(document, dataset=dataset, problem=model.problem, spec=decision_settings(model.spec))

    flags = vars(arguments)
    idle = [flag_of(name, given[name]) for name in declared_options() if name in given and name not in applied]
    unread = ALWAYS_IDLE if flags.get("test") else (*FOR_TABLES, *ALWAYS_IDLE)
    idle += [flag_named(name) for name in unread if _is_given(name, flags.get(name))]
    notices = [idle_notice(idle)] if idle else []
    if flags.get("test") and arguments.label:  # it names the test file's class column
        model = replace(model, label=arguments.label, header=(*model.inputs, arguments.label))
    return Analysis(document, model), notices


def _check_flags_for_problem(arguments: Namespace, document: ProblemDocument) -> None:
    for name in NEED_ROWS:
        if getattr(arguments, name, None):
            raise nothing_to_fit(flag_named(name))
    if arguments.priors in ("frequency", "smoothed"):
        raise nothing_to_fit(f"--priors {arguments.priors}")
    own_model = document.problem.model_name
    if arguments.model not in (None, own_model):
        raise nothing_to_fit(f"--model {arguments.model}")


def _is_given(name: str, value: object) -> bool:
    if name in ("header", "skip"):  # --no-header and --skip 0 are choices too
        return value is not None
    return bool(value)
