"""The options of a figure: what it shows, and its style.

The flags of `genclf plot`, the keywords of `genclf.plot` and the texts of the figure's dialog are made from these.
Nothing here imports matplotlib, so a command that draws nothing can start without it.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, get_args

from ...analysis.document import FigureStyle, Layer, SheetKind
from ...explanations.pages.fit import MODEL_CHARTS
from ...explanations.pages.statistics import CHARTS
from ...language import N_, _
from ...notices import Refusal
from ...plane.maps import MAP_TITLES
from ...plane.scales import SCALE_TITLES
from ...plane.sweeps import EM, Sweep
from ..options import FileOption, name_list, parse_number

LAYERS: tuple[Layer, ...] = get_args(Layer)
MOST_PIXELS = 60_000_000

# What each preset sets; the rest of a style stays as it is.
PRESETS: dict[str, tuple[str, dict[str, Any]]] = {
    "page": (N_("A page's width"), {"width": 6.5, "height": 5.2, "dpi": 200, "font_size": 9.0, "grey": False}),
    "slide": (N_("A slide"), {"width": 10.0, "height": 5.6, "dpi": 200, "font_size": 16.0, "grey": False}),
    "column": (N_("A paper's column"), {"width": 3.4, "height": 3.2, "dpi": 600, "font_size": 7.5, "grey": False}),
    "greyscale": (N_("Greyscale"), {"grey": True}),
}


@dataclass(frozen=True)
class Page:
    """The size of a figure and of its type."""

    width: float = 6.5  # inches
    height: float = 5.2
    dpi: int = 200
    font_size: float = 9.0  # points

    @classmethod
    def of(cls, style: FigureStyle) -> Page:
        return cls(style.width, style.height, style.dpi, style.font_size)

    def __post_init__(self) -> None:
        fits = 2 <= self.width <= 50 and 2 <= self.height <= 50 and 30 <= self.dpi <= 1200
        if not fits or self.width * self.height * self.dpi**2 > MOST_PIXELS:
            wording = N_("A figure needs sides of 2 to 50 inches, 30 to 1200 dpi, and at most 60 million pixels.")
            raise Refusal("bad-setting", wording)
        if not 4 <= self.font_size <= 48:
            raise Refusal("bad-setting", N_("A figure's font size is from 4 to 48 points."))


# The flags' texts


def _parse_functions(text: str) -> tuple[int, ...]:
    numbers = name_list(text)
    are_positive = all(number.isdecimal() and int(number) > 0 for number in numbers)
    if not are_positive or len(numbers) not in (1, 2) or len(set(numbers)) < len(numbers):
        raise ValueError(_("“{text}” should be one or two numbers from 1 up, such as 1,3").format(text=text))
    return tuple(int(number) - 1 for number in numbers)


def _parse_direction(text: str) -> float | str:
    return text if text == "w" else parse_number(text) % 360


def _parse_angle(text: str) -> tuple[float, float]:
    numbers = [parse_number(part) for part in name_list(text)]
    if len(numbers) != 2 or not 0 <= numbers[1] < 90:
        raise ValueError(_("“{text}” should look like 30,25, with a height from 0 to 89").format(text=text))
    azimuth, elevation = numbers
    return azimuth % 360, elevation


def _parse_sweep(text: str) -> Sweep:
    if text == EM:
        return Sweep(EM)
    setting, _equals, ends = text.partition("=")
    if ends.count(":") != 1:
        raise ValueError(_("“{text}” should be em, or look like shrinkage=0:1").format(text=text))
    start, end = map(parse_number, ends.split(":"))
    return Sweep(setting.strip(), start, end)


def _parse_layers(text: str) -> frozenset[str]:
    names = name_list(text)
    for name in names:
        if name not in LAYERS:
            raise ValueError(_("“{text}” should be one of {names}").format(text=name, names=", ".join(LAYERS)))
    return frozenset(names)


def _parse_size(text: str) -> tuple[float, float]:
    try:
        width, height = map(parse_number, text.lower().split("x"))
    except ValueError:
        raise ValueError(_("“{text}” should look like {example}").format(text=text, example="6.5x5")) from None
    return width, height


# What a figure shows
VIEW_OPTIONS = (
    FileOption(
        "axes",
        "names",
        N_("the one or two features to show"),
        doc="the one or two features to show; by default the first two",
        default=(),
    ),
    FileOption(
        "scale",
        "text",
        N_("of a transformed feature's axis; units is spaced as the transform, with ticks in the original units"),
        choices=tuple(SCALE_TITLES),
        doc="of a transformed feature's axis: linear, transformed, or that with ticks in the original units",
        default="linear",
    ),
    FileOption(
        "fisher",
        "nothing",
        N_("show Fisher's discriminant plane"),
        default=False,
    ),
    FileOption("principal", "nothing", N_("show the plane of the first two principal components"), default=False),
    FileOption(
        "functions",
        "text",
        N_("the canonical functions to show; one gives histograms"),
        metavar="I,J",
        parse=_parse_functions,
    ),
    FileOption("loadings", "yes or no", N_("on Fisher's plane, the features as arrows")),
    FileOption(
        "chart",
        "text",
        N_("draw a chart of the statistics instead"),
        choices=(*CHARTS, *MODEL_CHARTS),
        doc="draw instead the fit of the one feature in `axes`, the correlations of the class `of`, or the scree plot",
    ),
    FileOption(
        "pictures",
        "text",
        N_("for data of pixels, draw pictures instead"),
        choices=get_args(SheetKind),
        doc=f"for data of pixels, draw instead the pictures of one of these: {', '.join(get_args(SheetKind))}",
    ),
    FileOption(
        "map",
        "text",
        N_("what the colours show"),
        choices=tuple(MAP_TITLES),
        doc="what the colours show: posterior, regions, evidence, or the class or likelihood of the class `of`",
        default="posterior",
    ),
    FileOption(
        "of",
        "text",
        N_("the class for --map class and --map likelihood"),
        metavar="CLASS",
        doc="that class; by default the first",
    ),
    FileOption(
        "resample",
        "integer",
        N_("add the boundaries of the model refitted to N resamples"),
        metavar="N",
        doc="the number of resamples to refit the model to, each of which adds a thin boundary",
        default=0,
    ),
    FileOption(
        "fade",
        "yes or no",
        N_("fade the map where no class is typical"),
        default=False,
    ),
    FileOption("gallery", "nothing", N_("show every model side by side")),
    FileOption(
        "models",
        "names",
        N_("show only these models side by side, such as LDA,QDA"),
        doc="models to fit to `data` and show side by side in a new figure, such as ['LDA', 'QDA']",
        default=(),
    ),
    FileOption(
        "project",
        "text",
        N_("project on to a line, with each class's histogram"),
        metavar="w|DEGREES",
        parse=_parse_direction,
    ),
    FileOption("surface", "nothing", N_("show the map as a 3-D surface")),
    FileOption(
        "angle",
        "text",
        N_("in degrees, for the surface; write --angle=-30,28 for a minus"),
        metavar="ROUND,ABOVE",
        parse=_parse_angle,
    ),
    FileOption(
        "animate",
        "text",
        N_("the steps of EM, or a sweep such as shrinkage=0:1"),
        metavar="em|SETTING=FROM:TO",
        parse=_parse_sweep,
    ),
)

# The style of a figure: its texts, and then the rest
TEXT_OPTIONS = (
    FileOption(
        "title",
        "text",
        N_("in place of the model's name"),
        metavar="TEXT",
        title=N_("Title"),
        hint=N_("automatic"),
    ),
    FileOption(
        "xlabel",
        "text",
        N_("the name of the horizontal axis"),
        metavar="TEXT",
        title=N_("Across"),
        hint=N_("automatic"),
    ),
    FileOption(
        "ylabel", "text", N_("the name of the vertical axis"), metavar="TEXT", title=N_("Up"), hint=N_("automatic")
    ),
    FileOption(
        "caption",
        "text",
        N_("a line under the figure"),
        metavar="TEXT",
        title=N_("Caption"),
        hint=N_("only if the picture would mislead"),
    ),
)
STYLE_OPTIONS = (
    FileOption("preset", "choices", N_("it may be given twice, as for a grey column"), choices=tuple(PRESETS)),
    *TEXT_OPTIONS,
    FileOption(
        "hide",
        "names",
        N_("layers to leave out, from {names}"),
        listed=",".join(LAYERS),
        parse=_parse_layers,
        default=(),
    ),
    FileOption("legend", "yes or no", N_("whether there is a legend"), default=True),
    FileOption("colorbar", "yes or no", flag=False, doc="whether the map has a colour bar", default=True),
    FileOption("font_size", "text", N_("the size of the type"), metavar="POINTS", parse=parse_number),
    FileOption("size", "text", N_("in inches"), metavar="WxH", parse=_parse_size),
    FileOption("dpi", "integer", N_("dots per inch"), metavar="N"),
)


# The keywords of `plot`
_KEYWORDS = (
    "axes",
    "scale",
    "fisher",
    "principal",
    "chart",
    "map",
    "of",
    "fade",
    "title",
    "hide",
    "legend",
    "colorbar",
    "resample",
    "pictures",
    "models",
)
PLOT_OPTIONS = tuple(option for option in (*VIEW_OPTIONS, *STYLE_OPTIONS) if option.name in _KEYWORDS)


def style_field(option: FileOption) -> str:
    """The name in `FigureStyle` of what an option sets, which is its own but for the axes' labels."""
    return {"xlabel": "x_label", "ylabel": "y_label"}.get(option.name, option.name)


def restyled(style: FigureStyle, values: Mapping[str, Any]) -> FigureStyle:
    """The style as the values of options change it, presets first. None changes nothing."""
    for name, (_title, settings) in PRESETS.items():
        if name in (values.get("preset") or ()):
            style = replace(style, **settings)
    changes = {}
    for option in STYLE_OPTIONS:
        if values.get(option.name) is not None and hasattr(style, style_field(option)):
            changes[style_field(option)] = values[option.name]
    if values.get("size") is not None:
        changes["width"], changes["height"] = values["size"]
    if values.get("hide") is not None:
        changes["hidden"] = frozenset({"test", *values["hide"]})
    return replace(style, **changes)
