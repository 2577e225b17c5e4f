"""How a model declares its options. The settings, flags, sidebar, summary and checks are made from these.

Titles are in English here, and are translated where they are shown.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, Literal, Protocol


class Settings(Protocol):
    """The value of each option, as an attribute of the option's name."""

    def __getattr__(self, name: str) -> Any: ...


@dataclass(frozen=True, eq=False)
class Option:
    name: str  # of the setting, and of its flag
    title: str
    default: Any = None
    _: KW_ONLY
    by: Literal["class", "column"] | None = None  # whether each class or column can have a value of its own
    applies: Callable[[Settings], bool] | None = None  # if it has an effect only under some other settings
    advanced: bool = False  # whether the sidebar keeps it behind "More"


@dataclass(frozen=True, eq=False, kw_only=True)
class Choice(Option):
    choices: Mapping[str, str]  # the title of each value


@dataclass(frozen=True, eq=False, kw_only=True)
class Preset(Choice):
    """Each choice is a name for values of other options. Only those are kept, so the two can never disagree."""

    stands_for: Mapping[str, Mapping[str, object]]

    def value_in(self, spec: Settings) -> str | None:
        """The choice that these settings amount to, if any."""
        for value, settings in self.stands_for.items():
            if all(getattr(spec, name) == wanted for name, wanted in settings.items()):
                return value
        return None


@dataclass(frozen=True, eq=False, kw_only=True)
class Switch(Option):
    """On or off. Until the user decides it is None, and the model takes its `usual` value."""

    usual: bool = False
    off_flag: str | None = None


@dataclass(frozen=True, eq=False, kw_only=True)
class Number(Option):
    low: float = 0.0
    high: float = math.inf
    above_low: bool = False  # whether `low` itself is ruled out
    whole: bool = False
    rules: Mapping[str, str] = field(default_factory=dict)  # words that may stand for a number, with their titles
    initial: float = 1.0  # with `by`: where the number of a class or column starts
    slider: tuple[float, float] | None = None  # the ends of its slider, which is logarithmic unless it starts at 0
    candidates: tuple[float, ...] = ()  # for a smoothing setting: the values that tuning tries
    least_if_wide: float = 0.0  # with fewer than 2D rows, tuning tries no value under this, and prefers large ones
    outranks: Switch | None = None  # a switch that stands for its two ends, and decides it while it is None

    @property
    def takes_one_number(self) -> bool:
        """Whether a single number is a value. With `by`, it then serves every class or column."""
        return self.by is None or isinstance(self.default, int | float)


@dataclass(frozen=True, eq=False)
class Columns(Option):
    """The names of some columns."""

    default: Any = ()


class Loss(Option):
    """The loss of one action, or None if the action is not allowed."""


class LossTable(Option):
    """A loss for each true class and each decision, or None."""


@dataclass(frozen=True, eq=False)
class Distribution:
    """A distribution that a model offers for a single column."""

    name: str
    title: str
    _: KW_ONLY
    numbers: bool = True  # whether it suits a numeric column
    text: bool = False  # whether it suits a text column
    chosen_by: Option | None = None  # the option that names the columns which have it
    tuned_by: Number | None = None  # an option with a number for each of those columns
    options: tuple[Option, ...] = ()  # the model's options that matter only to columns with this distribution
    # Settings under which another model is the same as this one with this distribution in every column
    equivalent: Mapping[str, object] = field(default_factory=dict)


# The options for derived features, which every model takes.

TRANSFORM = Choice(
    "transform",
    "Transform",
    {},
    by="column",
    choices={"log": "log(x)", "log1p": "log(1+x)", "sqrt": "sqrt(x)"},
    advanced=True,
)
DEGREE = Number("degree", "Degree of products", 1, low=1, high=3, whole=True, advanced=True)
PCA = Number("pca", "Principal components", None, low=1, whole=True, rules={"auto": "By cross-validation"})
DERIVED = (TRANSFORM, DEGREE, PCA)


# The switch of the models that can also learn from rows without a class.

UNLABELLED_ROWS = Switch("unlabelled", "Learn from rows without a class", advanced=True)
