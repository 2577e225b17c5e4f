"""The statistics that need only the moments. They use the unbiased pooled covariance W, as SPSS and R do."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..arrays import FULL_FEATURES, Floats
from ..caching import cached_property
from ..data.blocks import UNLABELLED
from ..data.moments import Moments, class_moments
from ..fitting.folds import groups_of
from ..fitting.measurements import Measurements, measurements
from ..fitting.redundancy import redundant
from ..fitting.steps.step import Drop
from ..fitting.subjects import subject_column
from ..language import N_
from ..models.canonical import Canonical, canonical, f_to_remove
from ..models.covariance import Covariance, is_singular
from ..notices import LONGEST_LIST, Notice, Refusal
from .analysis import Analysis
from .document import Document
from .significance import (
    Bartlett,
    BoxM,
    ClassDistances,
    Determinant,
    MultivariateTest,
    bartlett,
    box_m,
    class_distances,
    correlations,
    determinant,
    manova,
    one_way,
)


@dataclass(frozen=True, eq=False)
class Statistics:
    """What does not exist is None or NaN, and a notice says why."""

    data: Measurements
    kept: list[int]  # the features that are neither constant nor combinations of others
    selected: bool = False  # whether the features were picked for separating these very rows
    dependence: Notice | None = None  # why the rows are not independent

    @property
    def features(self) -> tuple[str, ...]:
        return self.data.features.names

    @property
    def classes(self) -> tuple[str, ...]:
        return self.data.classes

    @cached_property
    def moments(self) -> Moments:
        """Of the kept features."""
        return self.data.moments.of_columns(self.kept)

    @property
    def rows(self) -> int:
        return int(self.moments.counts.sum())

    @cached_property
    def within(self) -> Covariance | None:
        """W, the pooled covariance within the classes."""
        if self.why_no_functions:
            return None
        return Covariance(self.moments.scatters.sum(axis=0) / (self.rows - len(self.classes)))

    @cached_property
    def canonical(self) -> Canonical | None:
        """Over the kept features."""
        return canonical(self.moments, self.within) if self.within else None

    @cached_property
    def bartlett(self) -> Bartlett | None:
        if self.canonical is None:
            return None
        test = bartlett(self.canonical, self.moments)
        return test._replace(p=np.full_like(test.p, np.nan)) if self.why_no_p else test

    @cached_property
    def manova(self) -> dict[str, MultivariateTest] | None:
        if self.canonical is None:
            return None
        tests = manova(self.canonical, self.moments)
        if self.why_no_p:
            return {name: test._replace(p=np.nan) for name, test in tests.items()}
        return tests

    @cached_property
    def class_distances(self) -> ClassDistances | None:
        if self.within is None:
            return None
        tests = class_distances(self.moments, self.within)
        return tests._replace(p=np.full_like(tests.p, np.nan)) if self.why_no_p else tests

    @cached_property
    def box_m(self) -> BoxM | None:
        if self.why_no_box_m:
            return None
        test = box_m(self.moments)
        return test._replace(p=np.nan, f_p=np.nan) if self.dependence else test

    @cached_property
    def determinants(self) -> tuple[list[Determinant], Determinant] | None:
        """Of each class's covariance, and of W. None if there are too many features to keep those matrices."""
        moments = self.moments
        if moments.residuals is not None or len(moments.scatters) < len(self.classes):
            return None
        by_class = [determinant(S, int(n) - 1) for S, n in zip(moments.scatters, moments.counts, strict=True)]
        return by_class, determinant(moments.scatters.sum(axis=0), self.rows - len(self.classes))

    @cached_property
    def correlations(self) -> Floats | None:
        """(D, D): of all the features, pooled within the classes. None if they are too many for a matrix."""
        moments = self.data.moments
        if moments.residuals is None:
            return correlations(moments.scatters.sum(axis=0))
        if len(self.features) > FULL_FEATURES:
            return None
        return correlations(moments.residuals.T @ moments.residuals)

    @cached_property
    def one_way(self) -> tuple[Floats, Floats]:
        """(D,) each: the F of each feature by itself, and its p."""
        f, p = one_way(self.data.moments)
        if self.dependence:
            p = np.full_like(p, np.nan)
        return f, p

    @property
    def deviations(self) -> Floats:
        """(K, D): each class's standard deviations, dividing by n − 1."""
        moments = self.data.moments
        if len(moments.scatters) < len(self.classes):  # only their sum was kept
            moments = class_moments(self.data.features, "diagonal").of_classes(self.data.members)
        return np.sqrt(moments.squares / np.where(moments.counts > 1, moments.counts - 1, np.nan)[:, None])

    @cached_property
    def f_to_remove(self) -> Floats:
        if self.within is None:
            return np.full(len(self.features), np.nan)
        return self.by_feature(f_to_remove(self.moments, list(range(len(self.kept)))))

    def by_feature(self, values: Floats, otherwise: float = np.nan) -> Floats:
        """From a row for each kept feature to one for every feature."""
        padded = np.full((len(self.features), *values.shape[1:]), otherwise)
        padded[self.kept] = values
        return padded

    @cached_property
    def why_no_p(self) -> Notice | None:
        """Why there is no test of whether the features separate the classes."""
        if self.dependence or not self.selected:
            return self.dependence
        wording = N_(
            "There is no p after stepwise selection: even on pure noise, the features that it picks nearly always give "
            "one under 0.05. Judge them by cross-validation, which selects afresh in each fold."
        )
        return Notice("no-p-after-selection", wording)

    @cached_property
    def why_no_functions(self) -> Notice | None:
        width = len(self.kept)
        free = self.rows - len(self.classes)
        lost = Notice("", N_("So there are no canonical functions, F to remove, Box's M or distances."))
        if width > free:
            wording = N_("With {count} features and only {rows} rows, the pooled covariance is singular. {lost}")
        elif self.moments.residuals is not None:
            wording = N_("There are {count} features, and the limit for a covariance matrix is {limit}. {lost}")
        elif is_singular(self.moments.scatters.sum(axis=0)):
            wording = N_("A feature, or a combination of features, does not vary within the classes. {lost}")
        else:
            return None
        notice = Notice("no-canonical", wording, count=width, rows=self.rows, limit=FULL_FEATURES, lost=lost)
        return notice.offering(Notice("", N_("Select features stepwise")), stepwise=True)

    @cached_property
    def why_no_box_m(self) -> Notice | None:
        if self.why_no_functions:
            return self.why_no_functions
        if len(self.moments.scatters) < len(self.classes):
            return Notice("no-box-m", N_("There is no Box's M: a covariance for each class would pass 1 GB."))
        by_class = zip(self.classes, self.moments.counts, self.moments.scatters, strict=True)
        singular = [name for name, count, scatter in by_class if count <= len(self.kept) or is_singular(scatter)]
        if singular:
            wording = N_("There is no Box's M, since the rows of class {names} do not spread in every direction.")
            return Notice("no-box-m", wording, names=singular)
        return None

    @property
    def notices(self) -> list[Notice]:
        notices = [notice for notice in (self.why_no_box_m, self.why_no_p) if notice]
        kept = set(self.kept)
        left_out = [name for j, name in enumerate(self.features) if j not in kept]
        if len(left_out) > LONGEST_LIST:
            wording = N_("The statistics leave out {count} features that are constant or a combination of others.")
            notices.append(Notice("statistics-aside", wording, count=len(left_out)))
        elif left_out:
            wording = N_("The statistics leave out what is constant or a combination of other features: {columns}.")
            notices.append(Notice("statistics-aside", wording, columns=left_out))
        return notices


def statistics_of(analysis: Analysis) -> Statistics:
    """The statistics of the rows, classes and features that the model uses. They are kept with the analysis."""
    if Statistics not in analysis.memo:
        analysis.memo[Statistics] = _compute_statistics(analysis)
    return analysis.memo[Statistics]


def _compute_statistics(analysis: Analysis) -> Statistics:
    model = analysis.deciding()
    document = analysis.document
    if document.why_no_statistics:
        raise Refusal("no-rows", document.why_no_statistics)
    nothing_kept = model.selection and not model.selection.kept
    spec = document.spec.effective if nothing_kept else model.spec
    data = measurements(document.dataset, spec)
    if len(data.members) < 2:
        raise Refusal("no-complete-rows", N_("The statistics need complete rows in two classes."))
    columns = data.features.columns
    relations = redundant(data.moments, columns)[0]
    kept = Drop(columns, tuple(relations)).kept
    if not kept:
        raise Refusal("no-features", N_("No feature varies among the complete rows."))
    selected = model.selection is not None and not nothing_kept
    return Statistics(data, kept, selected, _dependence(document))


def _dependence(document: Document) -> Notice | None:
    """Nine rows of one patient are not nine patients. A test that counts them so finds differences in pure noise."""
    dataset = document.dataset
    spec = document.spec.effective
    groups = groups_of(dataset, spec)
    if groups.count == np.count_nonzero(groups.labels != UNLABELLED):
        return None
    subject = subject_column(dataset, spec)
    if subject is None:
        wording = N_("There is no p: the tests need independent rows, and many of these are exact copies of others.")
        return Notice("no-p-with-copies", wording)
    wording = N_(
        "These statistics have no p: their tests need independent rows, and rows with the same {column} are not. "
        "Judge by cross-validation and its permutation test, or test a table with one row for each {column}."
    )
    return Notice("no-p-with-subjects", wording, column=dataset.names[subject])
