"""Opens whatever a FILE argument can be: a table, a problem, a project, `example:NAME` or `lesson:NAME`."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

from ..analysis.document import DataSource, Document, View
from ..analysis.edits.names import NameChange
from ..analysis.edits.problem import problem_document, problem_view
from ..analysis.first_view import first_view
from ..data.dataset import Dataset
from ..data.shapes import SHAPES, shape
from ..fitting.selection import check_usable, chosen_features
from ..fitting.spec import ModelSpec
from ..fitting.suited import default_model
from ..language import N_, _
from ..notices import Notice, Refusal, plain_notice
from ..resources import RESOURCES
from .disk import digest_of, reading, real_path
from .late import saved_problem, saved_project, table_classes, table_datasets, table_opening, table_several
from .lessons import lesson_titles, load_lesson
from .location import Location, Source
from .project import Project, is_project
from .tables.reading import Reading

if TYPE_CHECKING:
    from .tables.table import Table


@dataclass(frozen=True, eq=False)
class Opened:
    project: Project
    notices: tuple[Notice, ...] = ()
    reading: Reading | None = None  # how a table was read
    choices: Reading = field(default_factory=Reading)  # the part of `reading` that the user chose
    digest: str = ""  # of a project's file, if it was opened for the window


def bundled() -> dict[str, str]:
    """The title of everything that comes with the program, by its FILE argument."""
    kinds = {"example": example_titles(), "lesson": lesson_titles()}
    return {f"{kind}:{name}": title for kind, titles in kinds.items() for name, title in titles.items()}


def is_bundled(source: Source) -> bool:
    return str(source).startswith(("example:", "lesson:"))


def is_example(source: Source) -> bool:
    """Like a table, an example names no model, and gets the one that suits it."""
    return str(source).startswith("example:")


def is_table(source: Source) -> bool:
    """Whether it is read as cells, unlike a project, a problem, an example or a lesson."""
    file = Location.of(source).file
    return file is None or not (is_bundled(file) or is_project(file) or saved_problem.is_problem(file))


def source_name(source: Source) -> str:
    """What a dataset remembers of where it was read from. A folder could name its owner, so it is left out."""
    if is_bundled(source):
        return str(source)
    return Location.of(source).name


def with_source(project: Project, source: Source, choices: Reading | None = None) -> Project:
    """With the `choices` that a table was read by, the project can read it again."""
    dataset = replace(project.document.dataset, source=source_name(source))
    remembered = None if choices is None else data_source(source, choices, dataset)
    return replace(project, document=replace(project.document, dataset=dataset, source=remembered))


def data_source(source: Source, choices: Reading, dataset: Dataset) -> DataSource:
    if choices.labels:
        choices = replace(choices, labels=str(real_path(choices.labels)))
    class_names = {name: name for name in dataset.class_names}
    return DataSource(Location.of(source).resolved().paths, choices.chosen(), class_names)


def open_source(source: Source, choices: Reading | None = None) -> Opened:
    with reading(str(source)):
        if not is_table(source):
            return _open_saved(Location.of(source).paths[0])
        # Popped from a list, so that `to_dataset` holds the only reference and can free the table's text early.
        held = [read_source(source, choices or Reading())]
        effective = held[0].reading
        dataset, notices = table_datasets.to_dataset(held.pop())
        project = with_source(Project(Document(dataset), View()), source, choices or Reading())
        return Opened(project, tuple(notices), effective)


def _open_saved(path: str) -> Opened:
    if is_bundled(path):
        return Opened(_load_bundled(path))
    if is_project(path):
        return Opened(saved_project.load_project(path))
    problem, assumptions = saved_problem.load_problem(path)
    return Opened(Project(problem_document(problem), problem_view(problem)), tuple(assumptions))


def _load_bundled(source: str) -> Project:
    if source not in bundled():
        wording = N_("There is no such example or lesson. Choose from {names}.")
        raise Refusal("unknown-example", wording, names=list(bundled()))
    kind, name = source.split(":")
    if kind == "lesson":
        return load_lesson(name)
    return with_source(load_example(name), source)


def read_source(source: Source, choices: Reading) -> Table:
    """A table's cells, with the classes from their own file if there is one."""
    location = Location.of(source)
    with reading(str(source)):
        if location.file is None:
            table = table_several.read_several(location, choices, lambda file: _read_class(file, choices))
        else:
            table = table_opening.read_table(location.file, choices)
        return table_classes.with_labels(table, choices)


def _read_class(file: Path, choices: Reading) -> Table:
    check_is_table(file)
    return table_opening.read_table(file, choices)


def check_is_table(file: Path) -> None:
    if not is_table(file):
        raise Refusal("not-a-table", N_("It is a project or a problem, which can only be opened alone."))


def open_to_show(source: Source) -> Opened:
    """Opens for the window, with a model that suits the table. Only text in a numeric column is refused."""
    digest = ""
    file = Location.of(source).file
    with reading(str(source)):
        if file and not is_bundled(file) and is_project(file):
            digest = digest_of(file)  # before it is loaded, so that a change in between counts as a later change
    opened = open_source(source)
    if is_example(source):
        example = _with_names_translated(opened.project)
        spec, _chosen = default_model(example.document.dataset, example.document.spec)
        return Opened(replace(example, document=replace(example.document, spec=spec)))
    if opened.reading is None:
        return replace(opened, digest=digest)
    dataset = opened.project.document.dataset
    spec, chosen = default_model(dataset)
    with reading(str(source)):
        for j in chosen_features(dataset, spec):
            check_usable(dataset.columns[j])
    project = Project(Document(dataset, spec), first_view(dataset, spec))
    return replace(opened, project=project, notices=(*opened.notices, *chosen))


# The bundled examples: four public tables and some generated drawings


@dataclass(frozen=True)
class _ExampleTable:
    title: str
    credit: str
    file: str
    label: str
    axes: tuple[str, str] | None = None  # without them, it gets the first view of any table
    features: tuple[str, ...] | None = None


_TABLES = {
    "iris": _ExampleTable(
        title=N_("Iris flowers"),
        credit=N_("Measured by Edgar Anderson and published by R. A. Fisher (1936)."),
        file="iris.csv",
        label="species",
        axes=("petal length (cm)", "petal width (cm)"),
    ),
    "wine": _ExampleTable(
        title=N_("Wines of three cultivars"),
        credit=N_("By M. Forina and others; UCI Machine Learning Repository."),
        file="wine.csv",
        label="cultivar",
        axes=("alcohol", "flavanoids"),
    ),
    "penguins": _ExampleTable(
        title=N_("Palmer penguins"),
        credit=N_("Collected by Kristen Gorman and Palmer Station LTER (CC0)."),
        file="penguins.csv",
        label="species",
        axes=("bill_length_mm", "flipper_length_mm"),
        features=("bill_length_mm", "bill_depth_mm", "flipper_length_mm", "body_mass_g"),
    ),
    "digits": _ExampleTable(
        title=N_("Handwritten digits"),
        credit=N_("5,000 of the MNIST digits, by Yann LeCun, Corinna Cortes and Christopher Burges (CC BY-SA 3.0)."),
        file="digits.npz",
        label="digit",
    ),
}


# The columns, classes and values of those tables, which the window shows in its own language
_NAMES = (
    N_("species"),
    N_("sepal length (cm)"),
    N_("sepal width (cm)"),
    N_("petal length (cm)"),
    N_("petal width (cm)"),
    N_("setosa"),
    N_("versicolor"),
    N_("virginica"),
    N_("cultivar"),
    N_("alcohol"),
    N_("malic_acid"),
    N_("ash"),
    N_("alcalinity_of_ash"),
    N_("magnesium"),
    N_("total_phenols"),
    N_("flavanoids"),
    N_("nonflavanoid_phenols"),
    N_("proanthocyanins"),
    N_("color_intensity"),
    N_("hue"),
    N_("od280/od315_of_diluted_wines"),
    N_("proline"),
    N_("island"),
    N_("bill_length_mm"),
    N_("bill_depth_mm"),
    N_("flipper_length_mm"),
    N_("body_mass_g"),
    N_("sex"),
    N_("year"),
    N_("Adelie"),
    N_("Chinstrap"),
    N_("Gentoo"),
    N_("Biscoe"),
    N_("Dream"),
    N_("Torgersen"),
    N_("female"),
    N_("male"),
    N_("digit"),
)


def _with_names_translated(example: Project) -> Project:
    """Only for the window. Commands and programs keep the file's names, so that they work in any language."""
    dataset = example.document.dataset
    columns = tuple(
        replace(column, name=_translated(column.name), levels=column.levels and tuple(map(_translated, column.levels)))
        for column in dataset.columns
    )
    translated = replace(
        dataset,
        columns=columns,
        classes=tuple(replace(label, name=_translated(label.name)) for label in dataset.classes),
        label=_translated(dataset.label),
        header=dataset.header and tuple(map(_translated, dataset.header)),
    )
    change = NameChange.between(dataset, translated)
    document = replace(example.document, dataset=translated, spec=change.spec(example.document.spec))
    return replace(example, document=document, view=change.view(example.view))


def _translated(name: str) -> str:
    return _(name) if name in _NAMES else name


def example_titles() -> dict[str, str]:
    drawings = {name: _(title) for name, (title, _generate) in SHAPES.items()}
    tables = {name: _(table.title) for name, table in _TABLES.items()}
    return drawings | tables


def example_credits() -> list[str]:
    return [
        _("{source}: {message}").format(source=_(table.title), message=_(table.credit)) for table in _TABLES.values()
    ]


def credit_notice(credit: str) -> Notice:
    """An example's credit is translated when it is shown. Any other stays as it was written."""
    if any(credit == table.credit for table in _TABLES.values()):
        return Notice("credit", credit)
    return plain_notice(credit)


def load_example(name: str) -> Project:
    if name in SHAPES:
        return Project(Document(shape(name)), View())
    table = _TABLES[name]
    cells = table_opening.read_table(RESOURCES / "examples" / table.file, Reading(label=table.label))
    dataset, _notices = table_datasets.to_dataset(cells)
    given = ModelSpec(features=table.features)
    spec, _chosen = default_model(dataset, given)
    view = first_view(dataset, spec)
    if table.axes:
        view = View(table.axes, hidden=view.hidden)
    return Project(Document(dataset, given, credit=table.credit), view)
