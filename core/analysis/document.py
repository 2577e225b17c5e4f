"""A user's work: the document, which undo steps through, and the view of it, which is only saved."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any, ClassVar, Literal

from ..data.blocks import UNLABELLED
from ..data.dataset import Dataset
from ..fitting.late import fitting
from ..fitting.model import Model
from ..fitting.problems.model import given_model
from ..fitting.problems.problem import TOO_FEW_CLASSES, GivenClass, GivenProblem
from ..fitting.selection import chosen_features
from ..fitting.spec import ModelSpec, uses_em
from ..fitting.suited import suited_variants
from ..language import N_
from ..models.options import Option
from ..notices import Notice, Refusal

MapKind = Literal["posterior", "regions", "class", "likelihood", "evidence"]
Layer = Literal["map", "boundary", "means", "ellipses", "arrow", "points", "errors", "test"]
ScaleKind = Literal["linear", "units", "transformed"]
PictureKind = Literal["plane", "projection", "surface"]
SheetKind = Literal["samples", "means", "variances", "directions", "components", "weights", "mistakes", "atypical"]
ReportSection = Literal[
    "figure",
    "settings",
    "data",
    "notices",
    "working",
    "algebra",
    "fisher",
    "parameters",
    "probe",
    "evaluation",
    "statistics",
]
QuestionKind = Literal["mean", "covariance", "w", "b", "boundary", "posterior", "risk", "decision", "error"]
QuestionState = Literal["open", "right", "revealed"]
Truth = Mapping[str, GivenClass]  # what each class was drawn from: in a lesson, or by sampling a problem
MOST_SAMPLES = 100_000
USUAL_RESAMPLES = 20
MOST_RESAMPLES = 200


@dataclass(frozen=True)
class Bounds:
    """A rectangle of the plane."""

    left: float = -10.0
    right: float = 10.0
    bottom: float = -10.0
    top: float = 10.0

    def __post_init__(self) -> None:
        has_width = -1e152 < self.left < self.right < 1e152
        has_height = -1e152 < self.bottom < self.top < 1e152
        if not (has_width and has_height):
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
class Resampling:
    """The other data that the model is refitted to, to show how much its boundary would move."""

    count: int = 0  # of resamples; 0 shows none
    rows: int | None = None  # in each sample from known distributions; None: as many as the data have
    model: str = ""  # for a problem, the common name of the model that is fitted; by default the problem's own

    def __post_init__(self) -> None:
        if self.count == 1 or not 0 <= self.count <= MOST_RESAMPLES:
            raise Refusal("bad-setting", N_("Ask for 2 to {most} resamples, or 0 for none."), most=MOST_RESAMPLES)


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
class ReportForm:
    """What a report for people holds."""

    short: bool = False  # whether each section has only the answer and its main steps
    sections: frozenset[ReportSection] | None = None  # None: the usual ones


@dataclass(frozen=True)
class View:
    """How a document is shown. It is saved with it, but a change to it is no step to undo."""

    axes: tuple[str, ...] = ()  # the features on the canvas; the first two in use if these are not
    fisher: bool = False  # show Fisher's discriminant plane instead
    principal: bool = False  # show the plane of principal components instead of either
    scale: ScaleKind = "linear"  # of an axis whose feature is transformed; the other two are spaced as the transform
    bounds: Bounds | None = None  # None: a drawing's frame, or all of a table's rows
    map: MapKind = "posterior"
    hidden: frozenset[Layer] = frozenset({"test"})
    fade: bool = False  # whether the map fades where no class is typical
    selected: int = 0  # the class that clicks add to, and that a one-class map shows
    no_class: bool = False  # whether clicks add points without a class instead
    pair: tuple[int, int] = (0, 1)  # the classes whose log odds are shown, among those that have rows
    overlays: tuple[str, ...] = ()  # other models whose boundaries are drawn, by common name
    side_by_side: tuple[str, ...] = ()  # the models that stand side by side in the canvas's place, by common name
    probe: dict[str, float] | None = None  # a sample by column name; a text value is its level's position
    probe_texts: dict[str, str] = field(default_factory=dict)  # its messages, for columns of words
    typed_probe: dict[str, float] = field(default_factory=dict, compare=False)  # values that were typed
    scheme: Scheme = Scheme()
    sample_count: int = 0  # the samples that are drawn from the model and shown
    sample_seed: int = 0
    step: int = 0  # of the notes
    exact: bool = False  # whether a small problem's numbers are shown as fractions
    snap: float = 0.0  # the spacing of the grid that points are placed on; 0 for none
    equal_scales: bool = False  # whether a unit is as long on both axes; in a drawing it always is
    functions: tuple[int, ...] = (0, 1)  # on the axes of those two planes; one alone is a histogram
    loadings: bool = True  # on those two planes: whether the features show as arrows
    held_out: bool = False  # whether the rings and the Data tab show held-out predictions
    picture: PictureKind = "plane"
    sheet: SheetKind | None = None  # for data of pixels, the pictures that are shown in place of the plane
    direction: float | None = None  # of a projection, in degrees from the first axis; None is along w
    angle: tuple[float, float] = (-30.0, 28.0)  # from which a surface is seen: round it, and above it, in degrees
    figure: FigureStyle = FigureStyle()
    report: ReportForm | None = None  # None until the user has chosen
    resampling: Resampling = Resampling()
    curve_setting: str = ""  # the option that the errors are plotted against
    learning_models: tuple[str, ...] | None = None  # those with a learning curve, by common name; None: the usual

    @property
    def compared(self) -> tuple[str, ...]:
        """The models that are overlaid, or set side by side."""
        return self.overlays + self.side_by_side

    @property
    def held_out_scheme(self) -> Scheme:
        """The scheme, or folds in its place if it holds none of the dataset's rows out."""
        return replace(self.scheme, kind="folds") if self.scheme.kind in ("train", "test") else self.scheme

    def with_exports_of(self, other: View) -> View:
        """How figures and reports are exported is the user's choice, which a lesson's step leaves alone."""
        return replace(self, figure=other.figure, report=other.report)

    def label_to_add(self, classes: int, secondary: bool = False) -> int:
        """The class of a new point. The secondary one is the next in the list, which "No class" ends."""
        if self.no_class:
            return 0 if secondary else UNLABELLED
        return (self.selected + 1) % classes if secondary else self.selected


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
    problem: GivenProblem | None = None
    test: Dataset | None = None
    exercise: Exercise | None = None

    # A guided step also has the state that it begins in, so that it can tell when the student has done it.
    start: LessonStep | None = None
    prediction: Prediction | None = None
    task: str = ""  # what to do
    outcome: str = ""  # what is to be learnt, once that is done
    pointer: tuple[str, ...] = ()  # the names of controls; the first that is in sight is pointed at
    hides: frozenset[str] = frozenset()  # the tabs, and the parts of the window, that are not yet explained
    watch: tuple[str, ...] = ()  # the quantities to show before and now; if none, the usual ones that the step changes

    @property
    def sets_up(self) -> bool:
        """Whether “Do it” does anything."""
        return any(part is not None for part in (self.spec, self.view, self.data, self.panel))


@dataclass(frozen=True, eq=False)
class PictureSlot:
    """One of a step's two pictures. Each visit to it is a new object, so that undo can tell one from the next."""

    step: int
    after: bool = False  # whether it is the one that “Do it” leads to, and not the one that the step starts in


@dataclass(frozen=True)
class Notes:
    """A lesson, or a user's own notes."""

    title: str
    steps: tuple[LessonStep, ...]
    markdown: bool = False  # whether the steps' texts are Markdown with formulas, or plain
    sequel: str = ""  # the name of the bundled lesson that comes next
    writing: PictureSlot | None = None  # while the lesson is edited, the picture that the document is; it is not saved

    def step(self, at: int) -> LessonStep:
        return self.steps[min(at, len(self.steps) - 1)]


@dataclass(frozen=True)
class Question:
    """What an exercise asks for, and how far the student has got with it. The right answer is never stored."""

    kind: QuestionKind
    of: str = ""  # a class; none for a shared Σ, and for a decision
    against: str = ""  # for w, b and the boundary, the second class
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


@dataclass(frozen=True)
class DataSource:
    """Where a table's rows came from, and how they were read, so that they can be read again."""

    paths: tuple[str, ...]  # absolute; or bare names, if a project could not say where they are
    choices: Mapping[str, Any]  # the fields of `Reading` that the user set
    class_names: Mapping[str, str]  # what each of the file's classes is called now
    remarks: tuple[Notice, ...] | None = None  # those of a reload, which are undone with it; they are not saved

    def names_for(self, rows: Dataset) -> dict[str, str]:
        """What the user calls each class of these rows, by its name in their file."""
        return {name: self.class_names.get(name, name) for name in rows.class_names}


@dataclass(frozen=True, eq=False)
class Document:
    """Rows, and the settings of the model to fit to them. A `ProblemDocument` has distributions in their place."""

    dataset: Dataset = field(default_factory=Dataset.drawing)
    spec: ModelSpec = field(default_factory=ModelSpec)
    truth: Truth = field(default_factory=dict)  # for data from known distributions
    notes: Notes | None = None
    credit: str = ""  # who made the data; an example's is not yet translated
    test: Dataset | None = None  # rows from a separate file, to evaluate on
    exercise: Exercise | None = None
    source: DataSource | None = None

    uses_rows: ClassVar[bool] = True  # whether the model comes from rows, which can be held out, projected and refitted

    # Why something cannot be done with this kind of document, or "" if it can. These are not yet translated.
    why_no_points: ClassVar[str] = ""
    why_no_evaluation: ClassVar[str] = ""
    why_no_statistics: ClassVar[str] = ""

    @property
    def why_no_tuning(self) -> str:
        return "" if self.spec.tunable else N_("This model has no smoothing setting to tune.")

    @property
    def why_no_losses(self) -> str:
        if "loss" in self.spec.options:
            return ""
        return N_("This model gives scores, not probabilities, so it takes no losses.")

    @property
    def why_no_fewer_classes(self) -> str:
        if len(self.dataset.classes) > 1:
            return ""
        return N_("The last class cannot be removed. Clear its points instead.")

    # How its model is made

    def make_model(self, lone_class: bool = False) -> Model:
        """Raises a `Refusal` if there is none. With `lone_class`, one class is enough."""
        return fitting.fit(self.dataset, self.spec.effective, lone_class=lone_class)

    @property
    def assumptions(self) -> tuple[object, ...]:
        """All that the model depends on, apart from the dataset."""
        return (self.spec,)

    def has_same_model(self, other: Document) -> bool:
        return self.dataset is other.dataset and self.assumptions == other.assumptions

    @property
    def fit_options(self) -> Mapping[str, Option]:
        """The options of the model that is fitted."""
        return self.spec.options

    @property
    def is_fitted_by_em(self) -> bool:
        return uses_em(self.spec.effective)

    def rival_specs(self, also: Collection[str] = ()) -> dict[str, ModelSpec]:
        """By common name, the settings of every model that suits its rows, and of any that are named."""
        return suited_variants(self.dataset, self.spec, also)

    def chosen_features(self) -> list[int]:
        """The positions of the columns that the model is offered."""
        return chosen_features(self.dataset, self.spec.effective)

    # What it holds

    @property
    def steps(self) -> tuple[LessonStep, ...]:
        """Of its notes."""
        return self.notes.steps if self.notes else ()

    @property
    def is_blank(self) -> bool:
        return len(self.dataset) == 0

    @property
    def is_made_up(self) -> bool:
        """Whether it is a drawing or a problem, and not somebody's measurements."""
        return self.dataset.frame is not None

    @property
    def has_table(self) -> bool:
        """Whether its rows are a table's, so that another table can take their place."""
        return not self.is_made_up

    def has_distribution(self, k: int) -> bool:
        """Whether there is anything to show of class k."""
        return bool(self.dataset.counts[k])

    def with_dataset(self, dataset: Dataset) -> Document:
        """For a dataset in which one class may have been added, removed, moved or renamed. See `with_names`."""
        return replace(self, dataset=dataset)

    def holding(self, dataset: Dataset, problem: GivenProblem | None = None) -> Document:
        """The same work on other rows, or on a problem. It may so become a document of the other kind."""
        parts = {part.name: getattr(self, part.name) for part in fields(Document)}
        parts["dataset"] = dataset
        if problem is not None or dataset.source != self.dataset.source:
            parts["source"] = None
        if problem is None:
            return Document(**parts)
        return ProblemDocument(**parts, problem=problem)

    def as_step(self, view: View, panel: str, text: str) -> LessonStep:
        """A lesson's step that brings back the whole document, and this view of it."""
        return LessonStep(
            text,
            spec=self.spec,
            view=view,
            data=self.dataset,
            panel=panel,
            truth=self.truth,
            test=self.test,
            exercise=self.exercise,
        )

    # What an exercise hides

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


@dataclass(frozen=True, eq=False, kw_only=True)
class ProblemDocument(Document):
    """Given distributions in place of rows. Its dataset has only the problem's columns and classes."""

    problem: GivenProblem

    uses_rows = False
    why_no_points = N_("A problem has distributions in place of points. Data ▸ Draw samples makes points from them.")
    why_no_evaluation = N_("A problem has no rows to judge. Its Bayes error is the error on all points.")
    why_no_statistics = N_("A problem has no rows to take statistics of. Draw samples from it first.")

    @property
    def why_no_tuning(self) -> str:
        return N_("A problem's distributions are given, so nothing is fitted or tuned.")

    @property
    def why_no_losses(self) -> str:
        return ""

    @property
    def why_no_fewer_classes(self) -> str:
        return "" if len(self.dataset.classes) > 2 else TOO_FEW_CLASSES

    def make_model(self, lone_class: bool = False) -> Model:
        return given_model(self.problem, self.spec)

    @property
    def assumptions(self) -> tuple[object, ...]:
        return (self.spec, self.problem)

    @property
    def fit_options(self) -> Mapping[str, Option]:
        return {}

    @property
    def is_fitted_by_em(self) -> bool:
        return False

    def rival_specs(self, also: Collection[str] = ()) -> dict[str, ModelSpec]:
        return {}

    def chosen_features(self) -> list[int]:
        return list(range(len(self.problem.features)))

    @property
    def is_blank(self) -> bool:
        return False

    @property
    def is_made_up(self) -> bool:
        return True

    def has_distribution(self, k: int) -> bool:
        return True

    def with_dataset(self, dataset: Dataset) -> Document:
        """The problem's classes follow the dataset's."""
        names = dataset.class_names
        if len(names) > len(self.problem.classes):
            problem = self.problem.with_new_class(names[-1])
        elif set(names) <= set(self.problem.class_names):
            problem = self.problem.with_classes(names)
        else:
            problem = self.problem.with_class_names(names)
        return replace(self, dataset=dataset, problem=problem)

    def as_step(self, view: View, panel: str, text: str) -> LessonStep:
        return replace(super().as_step(view, panel, text), problem=self.problem)
