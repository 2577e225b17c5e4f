"""The widths of a kernel density's bumps, and the rows that a likelihood comes from."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any, Self

import numpy as np
from msgspec import Struct

from ...arrays import Floats
from ...content.elements import Bar, Cell, Content, Equation, Exp, Grid, Heading, Matrix, Name, Paragraph, Term
from ...content.numbers import number
from ...fitting.factors import Factor
from ...fitting.model import Model
from ...fitting.spec import ModelSpec
from ...fitting.steps.pipeline import Pipeline
from ...language import _
from ...models.classifier import Classifier
from ...models.covariance import Covariance
from ...models.densities.density import Density
from ...models.densities.kernel import KernelColumns, KernelDensity
from ...models.kernel import Kernel
from ..family import Tables, parameter_tables, probe_details
from ..steps import DerivationStep, Subject, bayes_step, derive, line, priors_step
from .gaussian.saved import density_entries

MOST_FEATURES = 40
MOST_CLASSES_ACROSS = 4  # more go down the table, so that it fits its pane
MOST_VALUES = 3  # of a row, in the probe
NEAREST = 4


@parameter_tables.register(KernelDensity)
@parameter_tables.register(KernelColumns)
def _tables(
    density: KernelDensity | KernelColumns,
    factor: Factor[KernelDensity | KernelColumns],
    model: Model,
    shown: Sequence[str],
) -> Tables:
    bandwidths, names = np.array([own.bandwidths for own in factor.densities]).T, factor.names
    rows: list[Sequence[Cell]]
    if len(model.classes) > MOST_CLASSES_ACROSS >= len(names):
        header = [_("Class"), *names]
        rows = [[name, *widths] for name, widths in zip(model.classes, bandwidths.T.tolist(), strict=True)]
    else:
        header = [_("Feature"), *(_("h of {name}").format(name=name) for name in model.classes)]
        listed = sorted(range(len(names)), key=lambda j: len(names) > MOST_FEATURES and names[j] not in shown)
        rows = [[names[j], *bandwidths[j].tolist()] for j in listed[:MOST_FEATURES]]
    content: Content = [Heading(_("Width h of each class's bumps")), Grid(header, rows)]
    if len(names) > MOST_FEATURES:
        content.append(Paragraph(_("{shown} of {count} features are shown.").format(shown=len(rows), count=len(names))))
    return Tables(after=content)


@probe_details.register(KernelDensity)
def _details(density: KernelDensity, model: Model, x: Floats, pair: tuple[int, int]) -> Content:
    assert model.bayes
    if not (present := np.flatnonzero(~np.isnan(x)).tolist()):
        return []
    rows: list[Sequence[Cell]] = []
    for k in dict.fromkeys(min(k, len(model.classes) - 1) for k in pair):
        own, name = model.bayes.densities[k].marginal(present), model.classes[k]
        assert isinstance(own, KernelDensity)
        terms = own.log_terms(x[present])
        if not np.isfinite(terms.max()):
            return []
        shares = np.exp(terms - terms.max())
        shares /= shares.sum()
        order = np.argsort(-terms, kind="stable")
        for i in order[:NEAREST]:
            rows.append([name, _written(own.centres[i]), f"{shares[i]:.1%}", Bar(float(shares[i]), name)])
        if len(order) > NEAREST:
            rest, others = float(shares[order[NEAREST:]].sum()), len(order) - NEAREST
            rows.append([name, _("{count} more").format(count=others), f"{rest:.1%}", Bar(rest, name)])
    return [
        Heading(_("The nearest rows' shares of each likelihood")),
        Grid([_("Class"), _("Row"), _("Its share"), ""], rows),
    ]


def _written(row: Floats) -> str:
    values = [number(value, 3) for value in row[:MOST_VALUES].tolist()]
    return f"({', '.join([*values, '…'] if len(row) > MOST_VALUES else values)})"


# From the rows to a posterior under kernel densities.

MOST_WORKED_FEATURES = 6
MOST_TERMS = 3


@derive.register
def _kernel(classifier: Kernel, subject: Subject) -> Iterator[DerivationStep]:
    yield priors_step(subject, classifier)
    yield _widths_step(classifier, subject)
    yield _sum_step(classifier, subject)
    if subject.analysis.decides:
        yield bayes_step(subject, classifier, subject.x)


def _widths_step(classifier: Kernel, subject: Subject) -> DerivationStep:
    bandwidth, lines = float(subject.model.settings_used["bandwidth"]), []
    for k in subject.shown:
        density = classifier.densities[k]
        count, width = density.centres.shape
        h, scott = density.bandwidths[:MOST_WORKED_FEATURES], count ** (-1 / (width + 4))
        name = Name(f"h({subject.notation.tag(k)})")
        lines.append(line(name, "=", bandwidth, "·", Matrix(h / bandwidth / scott), "·", scott, "=", Matrix(h)))
    words = [
        _(
            "A bump's width along a feature is the bandwidth b times the class's standard deviation s there. It "
            "narrows as the class gains rows."
        )
    ]
    if any(classifier.densities[k].bump.repaired for k in subject.shown):
        words.append(_("Where all of a class's values are equal, a default spread r is used for s."))
    if width > MOST_WORKED_FEATURES:
        words.append(_("{shown} of {count} features are shown.").format(shown=MOST_WORKED_FEATURES, count=width))
    formula = r"h_{kd}=b\cdot s_{kd}\cdot n_k^{-1/(D+4)}"
    return DerivationStep(_("The width of the bumps"), " ".join(words), [formula], lines)


def _sum_step(classifier: Kernel, subject: Subject) -> DerivationStep:
    listed = MOST_TERMS if subject.with_rows else 0  # one bump's height tells how far its row is from x
    lines: list[Equation] = []
    for k in subject.shown:
        density = classifier.densities[k]
        logs = np.sort(density.log_terms(subject.x))[::-1] + np.log(len(density.centres))
        terms: list[Term] = []
        for log in logs[:listed].tolist():
            terms += ["+", Exp(log)]
        if len(logs) > listed:
            terms += ["+", Exp(float(np.logaddexp.reduce(logs[listed:])))]
        name, total = Name(f"p(x | {subject.notation.tag(k)})"), Exp(float(density.log_pdf(subject.x[None])[0]))
        lines.append(line(name, "=", "(", *terms[1:], ")", "/", len(logs), "=", total))
    words = _("Each row of the class has a Gaussian bump. The likelihood is their mean height at x, nearest row first.")
    if not subject.with_rows:
        words = _("Each row of the class has a Gaussian bump. The likelihood is the sum of their heights at x, over n.")
    elif any(len(classifier.densities[k].centres) > MOST_TERMS + 1 for k in subject.shown):
        words += " " + _("The fourth term is all the other rows together.")
    formula = r"p(x|C_k)=\frac{1}{n_k}\sum_{i}\prod_{d}N(x_d|x_{id},h_{kd}^2)"
    return DerivationStep(_("A bump on every row"), f"{words} {subject.about_x}", [formula], lines)


# What kernel densities add to a class's entry in the JSON report: the bandwidths, and not the rows.


@density_entries.register(KernelDensity)
def _report_entries(density: KernelDensity, factor: Factor[Density], model: Model, k: int) -> dict[str, Any]:
    return {"bandwidths": _by_feature(density.bandwidths, factor, model), "flat": density.bump.repaired}


@density_entries.register(KernelColumns)
def _columns(density: KernelColumns, factor: Factor[Density], model: Model, k: int) -> dict[str, Any]:
    return {"bandwidths": _by_feature(density.bandwidths, factor, model)}


def _by_feature(bandwidths: Floats, factor: Factor[Density], model: Model) -> Floats:
    """With null for the features that have no kernel."""
    padded = np.full(len(model.features), np.nan)
    padded[factor.positions] = bandwidths
    return padded


# What a model file holds of kernel densities. They are made of the training rows, so the file has those.


class _Bumps(Struct):
    centres: Floats
    weights: Floats
    variances: Floats  # h²
    flat: bool = False

    @classmethod
    def of(cls, density: KernelDensity) -> Self:
        return cls(density.centres, density.weights, density.bump.variances, density.bump.repaired)

    def restored(self) -> KernelDensity:
        shape = self.centres.shape
        if len(shape) != 2 or self.weights.shape != shape[:1] or self.variances.shape != shape[1:]:
            raise ValueError("the bandwidths do not match the rows")
        if min(np.min(self.weights), np.min(self.variances)) <= 0:
            raise ValueError("a weight or a bandwidth is not above 0")
        return KernelDensity(self.centres, Covariance(self.variances, self.flat), self.weights)


class SavedKernelFit(Struct):
    priors: Floats
    classes: list[_Bumps]

    @classmethod
    def of(cls, model: Model) -> Self:
        assert isinstance(model.classifier, Kernel)
        return cls(model.classifier.priors, [_Bumps.of(density) for density in model.classifier.densities])

    def restored(self, spec: ModelSpec, pipeline: Pipeline) -> tuple[Classifier, Pipeline]:
        if any(saved.variances.shape != (len(pipeline.kept_names),) for saved in self.classes):
            raise ValueError("the bandwidths do not match the features")
        return Kernel(self.priors, tuple(saved.restored() for saved in self.classes)), pipeline


class SavedKernelColumns(Struct):
    classes: list[list[_Bumps]]  # by class, then by column
    borrowed: list[tuple[bool, ...]]

    @classmethod
    def of(cls, densities: Sequence[Density]) -> Self:
        kernels = [density for density in densities if isinstance(density, KernelColumns)]
        return cls([list(map(_Bumps.of, own.columns)) for own in kernels], [own.borrowed for own in kernels])

    def restored(self) -> list[Density]:
        if len({len(own) for own in (*self.classes, *self.borrowed)}) != 1:
            raise ValueError("the classes do not have the same kernel columns")
        return [
            KernelColumns(tuple(saved.restored() for saved in columns), borrowed)
            for columns, borrowed in zip(self.classes, self.borrowed, strict=True)
        ]
