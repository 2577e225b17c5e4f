"""The bundled examples: three public tables and some generated drawings."""

from dataclasses import dataclass

from ..analysis.document import Document, View
from ..data.shapes import SHAPES, shape
from ..fitting.spec import ModelSpec
from ..language import N_, _
from ..resources import RESOURCES
from .project import Project


@dataclass(frozen=True)
class _ExampleTable:
    title: str
    credit: str
    label: str
    axes: tuple[str, str]
    features: tuple[str, ...] | None = None


_TABLES = {
    "iris": _ExampleTable(
        title=N_("Iris flowers"),
        credit=N_("Measured by Edgar Anderson and published by R. A. Fisher (1936)."),
        label="species",
        axes=("petal length (cm)", "petal width (cm)"),
    ),
    "wine": _ExampleTable(
        title=N_("Wines of three cultivars"),
        credit=N_("By M. Forina and others; UCI Machine Learning Repository."),
        label="cultivar",
        axes=("alcohol", "flavanoids"),
    ),
    "penguins": _ExampleTable(
        title=N_("Palmer penguins"),
        credit=N_("Collected by Kristen Gorman and Palmer Station LTER (CC0)."),
        label="species",
        axes=("bill_length_mm", "flipper_length_mm"),
        features=("bill_length_mm", "bill_depth_mm", "flipper_length_mm", "body_mass_g"),
    ),
}


def example_titles() -> dict[str, str]:
    drawings = {name: _(title) for name, (title, _generate) in SHAPES.items()}
    tables = {name: _(table.title) for name, table in _TABLES.items()}
    return drawings | tables


def example_credits() -> list[str]:
    return [
        _("{source}: {message}").format(source=_(table.title), message=_(table.credit)) for table in _TABLES.values()
    ]


def load_example(name: str) -> Project:
    if name in SHAPES:
        return Project(Document(shape(name)), View())
    from .tables.datasets import to_dataset
    from .tables.opening import read_table
    from .tables.table import Reading

    table = _TABLES[name]
    dataset, _notices = to_dataset(read_table(RESOURCES / "examples" / f"{name}.csv", Reading(label=table.label)))
    return Project(Document(dataset, ModelSpec(features=table.features), credit=_(table.credit)), View(table.axes))
