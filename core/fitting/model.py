"""A fitted model as its users see it: rows in, posteriors and classes out."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, fields, replace
from os import PathLike
from typing import Any, ClassVar, Protocol

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..arrays import Flags, Floats, Integers
from ..caching import cached_property
from ..content.numbers import number
from ..content.symbols import Symbols
from ..data.conversion import query_rows
from ..data.dataset import Column, Dataset
from ..data.moments import Moments
from ..language import N_, _
from ..models.bayes import Bayes, as_bayes
from ..models.classifier import Classifier
from ..models.decision import DECLINED, NO_ANSWER, NONE_OF_THESE, Decision
from ..models.densities.density import Density
from ..models.densities.words import BagOfWords
from ..models.gaussian import Gaussian
from ..models.naive_bayes import NaiveBayes
from ..models.quadratic import Quadratic
from ..notices import Notice, Refusal, warn
from ..progress import on_two_threads, tracked
from .choices import Selection, Tuning
from .factors import Factor, factors_of, with_dropped
from .losses import DECLINED_NAME, NONE_NAME, check_losses, decision_of, positive_among
from .principal_gaps import lack_a_source, scores_with_gaps
from .privacy import naming_only, without_residuals, without_unused_values
from .setting_checks import unknown_choice
from .spec import ModelSpec
from .steps.pipeline import Pipeline
from .steps.principal import PrincipalComponents
from .texts import for_other_texts, unseen_word_notices, with_rare_words_hashed
from .typicality import NO_TYPICALITY, typicality_by_class


class Presenter(Protocol):
    """Saves and shows a model. Files and wording are in higher layers, so core/__init__.py hands this in."""

    def save_model(self, model: Model, path: str | PathLike[str], with_rows: bool) -> None: ...

    def model_text(self, model: Model) -> str: ...

    def model_html(self, model: Model) -> str: ...


@dataclass(frozen=True, eq=False, kw_only=True)
class Model:
    """A classifier with the names of its classes, and the steps from a table's columns to its features."""

    spec: ModelSpec  # as it took effect
    label: str  # the name of the class column
    classes: tuple[str, ...]  # those that had rows
    counts: tuple[int, ...]  # the rows trained on
    pipeline: Pipeline
    classifier: Classifier
    notices: tuple[Notice, ...] = ()
    originals: tuple[object, ...] | None = None  # the classes as a Python caller gave them
    moments: Moments | None = None  # of the kept features; a model read from a file has none
    log_likelihoods: tuple[float, ...] | None = None  # Σ ln p(x | C) over each class's training rows
    missing: tuple[str, ...] | None = None  # as in its dataset, so that a second file is read the same way
    header: tuple[str, ...] = ()  # the training table's columns, for a second file that does not name its own
    picture: tuple[int, int] | None = None  # height and width, if the training rows were pictures
    pixels: tuple[str, ...] = ()  # the names of the picture's columns, row by row
    tuning: Tuning | None = None  # if the fit chose settings, whose values are then in `spec`
    selection: Selection | None = None  # if the fit chose among the columns; `spec` then names those that it kept

    presenter: ClassVar[Presenter]
    is_estimated: ClassVar[bool] = True  # from rows; the distributions of a `ProblemModel` are given

    # What it is

    @property
    def name(self) -> str:
        return _(self.common_name)

    @property
    def common_name(self) -> str:
        """In English, as files have it."""
        return self.spec.common_name

    @property
    def title(self) -> str:
        """Its name, with the number of parameters that were estimated."""
        if self.parameter_count is None:
            return self.name
        return _("{model}, {count} parameters").format(model=self.name, count=number(self.parameter_count))

    @cached_property
    def symbols(self) -> Symbols:
        """How its classes, decisions and losses are written."""
        return self.spec.symbols.for_classes(self.classes)

    @property
    def input_columns(self) -> tuple[Column, ...]:
        return self.pipeline.inputs

    @cached_property
    def inputs(self) -> tuple[str, ...]:
        """The columns that a row must have, in order."""
        return tuple(column.name for column in self.pipeline.inputs)

    @property
    def features(self) -> tuple[str, ...]:
        """The inputs, with each text column spelt out as its indicators where the model needs numbers."""
        return self.pipeline.features

    @cached_property
    def principal(self) -> PrincipalComponents | None:
        """The step that gives it principal components for features, if it has one."""
        return self.pipeline.step(PrincipalComponents)

    @property
    def raw_features(self) -> tuple[str, ...]:
        """The features, with the columns that principal components are made of in their place."""
        if self.principal is None:
            return self.features
        return (*self.principal.source_names, *self.features[self.principal.count :])

    @property
    def probabilistic(self) -> bool:
        return self.classifier.output == "posterior"

    @property
    def holds_rows(self) -> bool:
        """Whether it is made of its training rows, as kernels are."""
        return self.classifier.holds_rows(self.spec)

    @property
    def output_names(self) -> list[str]:
        """The heading of each column of `posterior`."""
        if self.classifier.output == "number":
            return ["score"]
        heading = "P" if self.probabilistic else "score"
        return [f"{heading}({name})" for name in self.classes]

    @property
    def pair(self) -> tuple[int, int]:
        """The positive class, and the first of the others: the two whose log odds z is."""
        positive = positive_among(self.spec, self.classes)
        other = 1 if positive == 0 else 0
        return positive, other

    @cached_property
    def decision(self) -> Decision:
        return decision_of(self.spec, self.classes)

    @property
    def answer_names(self) -> tuple[str, ...]:
        """What to write for each result of `choose`, which is a position here. The negative ones are last."""
        return (*self.classes, NONE_NAME, DECLINED_NAME, "")

    @property
    def number_names(self) -> list[str]:
        """The heading of each column of `numbers`."""
        if not self.decision.by_risk:
            return self.output_names
        return self.output_names + [f"risk({name})" for name in self.classes]

    # Its parameters

    @cached_property
    def settings_used(self) -> dict[str, Any]:
        """The value of each option, as the fit really used it."""
        return {name: getattr(self.spec, name) for name in self.spec.options} | self.classifier.settings_used()

    @property
    def parameter_count(self) -> int | None:
        """None if its density does not count them."""
        try:
            return self.classifier.parameter_count(self.spec)
        except NotImplementedError:
            return None

    @property
    def bayes(self) -> Bayes | None:
        """Its priors and densities, if it is generative."""
        return as_bayes(self.classifier)

    @property
    def log_likelihood(self) -> float | None:
        return None if self.log_likelihoods is None else sum(self.log_likelihoods)

    @cached_property
    def kept_factors(self) -> list[Factor[Density]]:
        """The densities, as independent factors over the kept features."""
        return factors_of(self.bayes, self.pipeline.drop.columns) if self.bayes else []

    @cached_property
    def factors(self) -> list[Factor[Density]]:
        """The same over all features, for showing."""
        if not self.pipeline.dropped:
            return self.kept_factors
        return [with_dropped(factor, self.pipeline.drop) for factor in self.kept_factors]

    @cached_property
    def bags(self) -> dict[str, list[BagOfWords]]:
        """By column of words, each class's density."""
        found = {}
        for factor in self.kept_factors:
            bags = [density for density in factor.densities if isinstance(density, BagOfWords)]
            if bags:
                found[factor.names[0]] = bags
        return found

    @cached_property
    def terms(self) -> tuple[str, ...]:
        """What w has a weight for: the features that are not texts, and then the words of those that are."""
        terms = [name for name in self.features if name not in self.bags]
        for name, bags in self.bags.items():
            vocabulary = bags[0].vocabulary
            if len(self.features) == 1:
                terms += vocabulary
            else:
                terms += [f"{name}: {word}" for word in vocabulary]
        return tuple(terms)

    @cached_property
    def rare_terms(self) -> Flags:
        """Which of `terms` are words in so few messages that no table may list them."""
        others = np.zeros(len(self.features) - len(self.bags), bool)
        return np.concatenate([others, *(bags[0].rare for bags in self.bags.values())])

    def for_texts(self, columns: Iterable[Column]) -> Model:
        """The same model, for rows whose texts are positions among the levels of these columns."""
        if not self.bags:
            return self
        own = dict(zip(self.inputs, self.input_columns, strict=True))
        other = {}
        for column in columns:
            if column.name in self.bags and column.levels is not own[column.name].levels:
                other[column.name] = column
                if column.early_words != own[column.name].early_words:
                    other[column.name] = replace(column, early_words=own[column.name].early_words)
        if not other:
            return self
        assert isinstance(self.classifier, NaiveBayes)
        pipeline = self.pipeline.with_inputs(tuple((own | other).values()))
        return replace(self, pipeline=pipeline, classifier=for_other_texts(self.classifier, pipeline.drop.columns))

    def threshold(self, column: str) -> float | None:
        """The value above which a numeric Bernoulli column counts as 1."""
        if column not in self.spec.bernoulli or column not in self.inputs:
            return None
        j = self.inputs.index(column)
        cells = self.pipeline.cells(j)
        if cells is None or not self.input_columns[j].numeric:
            return None
        return float(cells.edges[0])

    @property
    def has_typicality(self) -> bool:
        """Words, counts and the discriminative models have none."""
        return self.bayes is not None and self.bayes.densities[0].has_typicality

    @cached_property
    def yardsticks(self) -> Sequence[Density]:
        """For each class, the density of the kept features by which its typicality is measured."""
        self.check_typicality()
        assert self.bayes
        if not self.is_estimated:
            return self.bayes.densities
        return self.bayes.yardsticks(self.spec, self.counts)

    def discriminant(self, k: int) -> Quadratic | None:
        """Class k's score as xᵀAx + w·x + b, with an entry for each of `terms`."""
        return self._over_terms(self.classifier.discriminant(k))

    def contrast(self, first: int | str | None = None, second: int | str | None = None) -> Quadratic | None:
        """The first class's score less the second's: z, the log odds. A class is a position or a name.

        With neither given, they are `pair`.
        """
        if first is None and second is None:
            first, second = self.pair
        if first is None:
            first = 0
        if second is None:
            second = 1
        return self._over_terms(self.classifier.contrast(self._position(first), self._position(second)))

    def on_raw_columns(self, function: Quadratic | None) -> Quadratic | None:
        """A linear function of principal components as one of `raw_features`: w·Vᵀ(x − m) + b = (V w)·x + b − (V w)·m.

        None unless the components are of the columns as they stand.
        """
        step = self.principal
        if step is None or step is not self.pipeline.steps[0] or self.bags:
            return None
        if function is None or function.A is not None:
            return None
        w = step.directions @ function.w[: step.count]
        return Quadratic(np.append(w, function.w[step.count :]), function.b - float(w @ step.mean))

    def _over_terms(self, function: Quadratic | None) -> Quadratic | None:
        """With a weight of 0 for each feature that is dropped."""
        if function is None or not self.pipeline.dropped:
            return function
        not_texts = [name for name in self.features if name not in self.bags]
        places = {name: at for at, name in enumerate(not_texts)}
        of_features = [places[name] for name in self.pipeline.kept_names if name in places]
        of_words = range(len(not_texts), len(self.terms))
        return function.padded([*of_features, *of_words], len(self.terms))

    def _position(self, given: int | str) -> int:
        if not isinstance(given, str):
            return given
        if given not in self.classes:
            raise unknown_choice("class", given, self.classes)
        return self.classes.index(given)

    # What it says. Whatever it ignores of X, and any row that gets no answer, gives a `NoticeWarning`.

    def posterior(self, X: ArrayLike | Dataset) -> Floats:
        """(N, K): P(class | row) in the order of `classes`; NaN where a row gets no answer.

        The regressions have no posterior, and give the scores that `output_names` names.
        """
        model, rows, notices = self.query(X)
        outputs = model.outputs_of(rows)
        warn([*notices, *model._no_answer_notices(rows, np.isnan(outputs[:, 0]))])
        return outputs

    def risk(self, X: ArrayLike | Dataset) -> Floats:
        """(N, K): the expected loss of deciding each class, in the order of `classes`. Declining costs `reject`."""
        if not self.probabilistic:
            wording = N_("{model} gives scores, not probabilities, so it has no risks.")
            raise Refusal("bad-setting", wording, model=self.name)
        return self.decision.risks(self.posterior(X))

    def typicality(self, X: ArrayLike | Dataset) -> Floats:
        """(N,): each row's typicality for the class that it is most like. Under 0.001, it is like none."""
        return self.class_typicality(X).max(axis=1)

    def class_typicality(self, X: ArrayLike | Dataset) -> Floats:
        """(N, K): the chance that a new member of each class is less likely than the row."""
        model, rows, notices = self.query(X)
        chances = model.class_typicality_of(rows)
        warn(notices)
        return chances

    def numbers(self, outputs: Floats) -> Floats:
        """What a table of predictions shows: the posteriors (N, K), and then the risks if losses were given."""
        if not self.decision.by_risk:
            return outputs
        return np.hstack([outputs, self.decision.risks(outputs)])

    def predict(self, X: ArrayLike | Dataset) -> NDArray[Any]:
        """(N,): each row's class, as given; "(reject)" if declined; "(none)" if like no class; None for no answer."""
        chosen = self.choose(X)
        classes = list(self.originals or self.classes)
        # The negative codes count from the end. Without them, the array keeps the type of the classes.
        if np.isin(chosen, (DECLINED, NONE_OF_THESE)).any():
            return np.array([*classes, NONE_NAME, DECLINED_NAME, None], object)[chosen]
        if (chosen == NO_ANSWER).any():
            return np.array([*classes, None])[chosen]
        return np.array(classes)[chosen]

    def choose(self, X: ArrayLike | Dataset) -> Integers:
        """(N,): each row's position in `classes`, or NONE_OF_THESE, DECLINED or NO_ANSWER."""
        model, rows, notices = self.query(X)
        chosen = model.choices_of(rows)
        warn([*notices, *model._no_answer_notices(rows, chosen == NO_ANSWER)])
        return chosen

    def query(self, X: ArrayLike | Dataset) -> tuple[Model, Floats, list[Notice]]:
        """The model that reads X's texts; X as numbers in the order of `inputs`; and what it ignores of X."""
        texts: dict[str, tuple[str, ...] | None] = dict.fromkeys(self.bags)
        notices: list[Notice] = []
        header = [name for name in self.header if name != self.label]
        rows = query_rows(X, self.input_columns, header, texts, notices, self.label)
        model = self.for_texts(Column(name, levels) for name, levels in texts.items() if levels is not None)
        notices += model.pipeline.unseen_notices(rows)
        for name, bags in model.bags.items():
            j = model.inputs.index(name)
            notices += unseen_word_notices(model.input_columns[j], bags[0], rows[:, j], model.spec.min_count)
        return model, rows, notices

    # The same for the program's own rows (N, D), which are numbers in the order of `inputs`. These give no warning.

    def outputs_of(self, rows: Floats) -> Floats:
        return self._in_batches(rows, self.classifier.outputs)

    def choices_of(self, rows: Floats) -> Integers:
        chosen = self._in_batches(rows, self.decide)
        chosen[self.like_none(rows)] = NONE_OF_THESE
        return chosen

    def like_none(self, rows: Floats) -> Integers:
        """The rows that `none_below` keeps from having a class."""
        if self.spec.none_below is None:
            return np.empty(0, int)
        return np.flatnonzero(self.typicality_of(rows) < self.spec.none_below)

    def with_none_below(self, level: float) -> Model:
        """The same fit, which gives no class to a row whose typicality is under this level."""
        model = replace(self, spec=self.spec.changed(none_below=level))
        check_losses(model.spec, model.classes)
        model.check_typicality()
        return model

    def check_typicality(self) -> None:
        if not self.has_typicality:
            raise Refusal("no-typicality", NO_TYPICALITY, model=self.name)

    def typicality_of(self, rows: Floats) -> Floats:
        return self.class_typicality_of(rows).max(axis=1)

    def class_typicality_of(self, rows: Floats) -> Floats:
        return typicality_by_class(self.yardsticks, self.pipeline, rows)

    def scores(self, rows: Floats) -> Floats:
        features = self.pipeline.encode(rows)
        if not (self.principal and self.bayes):
            return self.classifier.scores(features)
        gappy = lack_a_source(self.pipeline, features)
        if not gappy.any():
            return self.classifier.scores(features)
        scores = np.empty((len(rows), len(self.classes)))
        scores[gappy] = scores_with_gaps(self.bayes, self.pipeline, rows[gappy])
        if not gappy.all():
            scores[~gappy] = self.classifier.scores(features[~gappy])
        return scores

    def decide(self, scores: Floats) -> Integers:
        """From scores (N, K) to each row's position in `classes`, or DECLINED, or NO_ANSWER."""
        return self.decision.choose(scores.T)

    def answer_notices(self, rows: Floats, chosen: Integers) -> list[Notice]:
        """What the user should know about the answers to these rows."""
        return [*self.pipeline.unseen_notices(rows), *self._no_answer_notices(rows, chosen == NO_ANSWER)]

    def _no_answer_notices(self, rows: Floats, unanswered: Flags) -> list[Notice]:
        return [self.no_answer_notice(rows[unanswered])] if unanswered.any() else []

    def no_answer_notice(self, rows: Floats) -> Notice:
        """Why these rows get no answer, and the ways out."""
        return _no_answer_notice(self, rows)

    def _in_batches(self, rows: Floats, answer: Callable[[Floats], NDArray[Any]]) -> NDArray[Any]:
        """`answer` turns scores into what is wanted."""
        size = max(256, 2**16 // rows.shape[1])  # a batch and its temporaries stay in the processor's cache
        first = answer(self.scores(rows[:size]))
        result = np.empty((len(rows), *first.shape[1:]), first.dtype)
        result[:size] = first

        def fill(starts: Sequence[int]) -> None:
            for at in tracked(starts):
                result[at : at + size] = answer(self.scores(rows[at : at + size]))

        on_two_threads(fill, range(size, len(rows), size))
        return result

    # Saving and showing

    def for_saving(self) -> Model:
        """As a file, a script or a pickle has it. Its answers are the same. Kernels still are their rows."""
        model = self.for_texts(Column(name, (), sentences=True) for name in self.bags)
        return replace(
            model,
            spec=naming_only(model.classes, model.spec),
            pipeline=without_unused_values(model.pipeline),
            classifier=with_rare_words_hashed(without_residuals(model.classifier)),
            moments=None,
        )

    def save(self, path: str | PathLike[str], with_rows: bool = False) -> None:
        """Writes the `.json` file that `genclf.load_model` and `genclf predict` read.

        Kernels are their training rows, so they are refused unless `with_rows` is true.
        """
        self.presenter.save_model(self, path, with_rows)

    def __getstate__(self) -> dict[str, Any]:
        """A pickle holds no more of the training data than a model file does."""
        saved = self.for_saving()
        return {field.name: getattr(saved, field.name) for field in fields(saved)}

    def __repr__(self) -> str:
        return f"Model({self.name}, classes {self.classes}, features {self.features})"

    def __str__(self) -> str:
        return self.presenter.model_text(self)

    def _repr_html_(self) -> str:
        return self.presenter.model_html(self)


# Why some rows get no answer, and the ways out.


def _no_answer_notice(model: Model, rows: Floats) -> Notice:
    """`rows` are the model's inputs, for the rows that it could not answer."""
    if model.bayes:
        wording = N_("Rows that every class rules out, and so get no answer: {count}. Use an alpha above 0.")
        return Notice("no-answer", wording, count=len(rows)).offering(Notice("", N_("Use α = 1")), alpha=1.0)

    gappy = [model.inputs[j] for j in np.flatnonzero(np.isnan(rows).any(axis=0))]
    can_exclude = 0 < len(gappy) < len(model.inputs)
    wording = N_(
        "Rows with a missing value, which this model cannot answer: {count}. A generative model can (--model gaussian)."
    )
    if can_exclude:
        wording = N_(
            "Rows with a missing value, which this model cannot answer: {count}. A generative model can (--model "
            "gaussian), or fit this one without {columns} (--exclude)."
        )
    notice = Notice("no-answer", wording, count=len(rows), columns=gappy)
    notice.offering(Notice("", N_("Use a Gaussian model")), model=Gaussian.name)
    if can_exclude:
        notice.offering(Notice("", N_("Exclude")), exclude=(*model.spec.exclude, *gappy))
    return notice
