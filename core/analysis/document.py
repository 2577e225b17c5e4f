"""A user's work: the document, which undo steps through, and the view of it, which is only saved."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

from ..data.blocks import UNLABELLED
from ..data.dataset import Dataset
from ..fitting.problems.problem import GivenClass, GivenProblem
from ..fitting.spec import GivenGaussian, ModelSpec
from ..language import N_
from ..notices import Refusal

MapKind = Literal["posterior", "regions", "class", "likelihood", "evidence"]
Layer = Literal["map", "boundary", "means", "ellipses", "arrow", "points", "errors", "test"]
PictureKind = Literal["plane", "projection", "surface"]
QuestionKind = Literal["mean", "covariance", "w", "b", "posterior", "risk", "decision"]
QuestionState = Literal["open", "right", "revealed"]
MOST_SAMPLES = 100_000


@dataclass(frozen=True)
class Bounds:
    """A rectangle of the plane."""

    left: float = -10.0
    right: float = 10.0
    bottom: float = -10.0
    top: float = 10.0

    def __post_init__(self) -> None:
        if not (-1e152 < self.left < self.right < 1e152 and -1e152 < self.bottom < self.top < 1e152):
            raise Refusal("bad-view", N_("The view's range is empty or too large."))


@dataclass(frozen=True)
class Scheme:
    """Which rows a model is evaluated on."""

    kind: Literal["train", "holdout", "test", "folds", "loo"] = "folds"
    share: float = 0.3  # of the rows, for a hold-out
    folds: int = 5
    seed: int = 0

    def __post_init__(self) -> None:
        if not (0 < self.share < 1 and 2 <= self.folds < 2**31 and 0 <= self.seed < 2**63):
            wording = N_("A hold-out needs a share between 0 and 1, folds must be 2 or more, and a seed 0 or more.")
            raise Refusal("bad-setting", wording)


@dataclass(frozen=True)
class FigureStyle:
    """How a figure is exported. A text that is None is chosen to suit the plot."""

    width: float = 6.5  # inches
    height: float = 5.2
    dpi: int = 200
    font_size: float = 9.0  # points
    grey: bool = False
    title: str | None = None
    x_label: str | None = None
    y_label: str | None = None
    caption: str | None = None
    legend: bool = True
    hidden: frozenset[Layer] | None = None  # None: the layers of the canvas


@dataclass(frozen=True)
class View:
    axes: tuple[str, ...] = ()  # the features on the canvas; the first two in use if these are not
    fisher: bool = False  # show Fisher's discriminant plane instead
    bounds: Bounds | None = None  # None: a drawing's frame, or all of a table's rows
    map: MapKind = "posterior"
    hidden: frozenset[Layer] = frozenset({"test"})
    selected: int = 0  # the class that clicks add to, and that a one-class map shows
    no_class: bool = False  # whether clicks add points without a class instead
    pair: tuple[int, int] = (0, 1)  # the classes whose log odds are shown, among those that have rows
    overlays: tuple[str, ...] = ()  # other models whose boundaries are drawn, by common name
    probe: dict[str, float] | None = None  # a sample by column name; a text value is its level's position
    probe_texts: dict[str, str] = field(default_factory=dict)  # its messages, for columns of words
    scheme: Scheme = Scheme()
    sample_count: int = 0  # the samples that are drawn from the model and shown
    sample_seed: int = 0
    step: int = 0  # of the notes
    exact: bool = False  # whether a small problem's numbers are shown as fractions
    snap: float = 0.0  # the spacing of the grid that points are placed on; 0 for none
    equal_scales: bool = False  # whether a unit is as long on both axes; in a drawing it always is
    functions: tuple[int, ...] = (0, 1)  # with `fisher`: the canonical functions on the axes; one alone is a histogram
    loadings: bool = True  # with `fisher`: whether the features show as arrows
    held_out: bool = False  # whether the rings and the Data tab show held-out predictions
    picture: PictureKind = "plane"
    direction: float | None = None  # of a projection, in degrees from the first axis; None is along w
    angle: tuple[float, float] = (-30.0, 28.0)  # from which a surface is seen: round it, and above it, in degrees
    figure: FigureStyle = FigureStyle()

    @property
    def held_out_scheme(self) -> Scheme:
        """The scheme, or folds in its place if it holds none of the dataset's rows out."""
        return replace(self.scheme, kind="folds") if self.scheme.kind in ("train", "test") else self.scheme

    def label_to_add(self, classes: int, secondary: bool = False) -> int:
        """The class of a new point. The secondary one is the next in the list, which "No class" ends."""
        if self.no_class:
            return 0 if secondary else UNLABELLED
        return (self.selected + 1) % classes if secondary else self.selected


@dataclass(frozen=True)
class TrueClass:
    """The Gaussian that a class was really drawn from."""

    gaussian: GivenGaussian
    weight: float


Truth = Mapping[str, TrueClass | GivenClass]  # by class: from a lesson, or from the problem that was sampled


@dataclass(frozen=True)
class Prediction:
    """A question that the student answers before seeing what happens."""

    question: str
    choices: tuple[str, ...]
    right: int


@dataclass(frozen=True)
class LessonStep:
    """A step of a lesson: what to read, and what one click does. Settings, a view or data that are None stay."""

    text: str
    spec: ModelSpec | None = None
    view: View | None = None
    data: Dataset | None = None
    panel: str | None = None
    # These four come with `data`, as in a document.
    truth: Truth = field(default_factory=dict)
    given: GivenProblem | None = None
    test: Dataset | None = None
    exercise: Exercise | None = None

    # A guided step also has the state that it begins in, so that it can tell when the student has done it.
    start: LessonStep | None = None
    prediction: Prediction | None = None
    task: str = ""  # what to do
    outcome: str = ""  # what is to be learnt, once that is done
    pointer: tuple[str, ...] = ()  # the names of controls; the first that is in sight is pointed at
    hides: frozenset[str] = frozenset()  # the tabs, and the parts of the window, that are not yet explained

    @property
    def sets_up(self) -> bool:
        """Whether “Do it” does anything."""
        return any(part is not None for part in (self.spec, self.view, self.data, self.panel))


@dataclass(frozen=True)
class Notes:
    title: str
    steps: tuple[LessonStep, ...]
    markdown: bool = False  # whether the steps' texts are Markdown with formulas, or plain
    sequel: str = ""  # the name of the bundled lesson that comes next

    def step(self, at: int) -> LessonStep:
        return self.steps[min(at, len(self.steps) - 1)]


@dataclass(frozen=True)
class Question:
    """What an exercise asks for, and how far the student has got with it. The right answer is never stored."""

    kind: QuestionKind
    of: str = ""  # a class; none for a shared Σ, and for a decision
    against: str = ""  # for w and b, the second class
    at: tuple[tuple[str, float], ...] = ()  # a point by column name; a text value is its level's position
    answer: tuple[str, ...] = ()  # as it was typed, entry by entry
    state: QuestionState = "open"


@dataclass(frozen=True)
class Exercise:
    questions: tuple[Question, ...]
    kind: str = ""  # of a generated exercise, with its seed
    seed: int = 0

    @property
    def asked(self) -> tuple[Question, ...]:
        """The questions, without the student's progress."""
        return tuple(replace(question, answer=(), state="open") for question in self.questions)


@dataclass(frozen=True, eq=False)
class Document:
    dataset: Dataset = field(default_factory=Dataset.drawing)
    spec: ModelSpec = field(default_factory=ModelSpec)
    truth: Truth = field(default_factory=dict)  # for data from known distributions
    notes: Notes | None = None
    credit: str = ""  # who made the data
    test: Dataset | None = None  # rows from a separate file, to evaluate on
    given: GivenProblem | None = None  # distributions in place of data; the dataset then has no rows
    exercise: Exercise | None = None

    @property
    def unanswered(self) -> frozenset[QuestionKind]:
        """The kinds of the exercise's open questions. Views hide whatever would give one of them away."""
        if self.exercise is None:
            return frozenset()
        return frozenset(question.kind for question in self.exercise.questions if question.state == "open")

    @property
    def concealed(self) -> frozenset[Layer]:
        """The layers that would give an open question away."""
        unanswered = self.unanswered
        layers: set[Layer] = {"map", "boundary", "arrow", "errors"} if unanswered else set()
        if unanswered & {"mean", "covariance"}:
            layers.add("ellipses")
        if "mean" in unanswered:
            layers.add("means")
        return frozenset(layers)
