"""What kernel densities say: the widths of their bumps, and the rows that a likelihood comes from."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any, Self

import numpy as np
from msgspec import Struct

from ...arrays import Floats
from ...content.elements import Bar, Cell, Content, Equation, Exp, Grid, Heading, Paragraph, Symbol, Term
from ...content.numbers import number
from ...fitting.factors import Factor
from ...fitting.model import Model
from ...fitting.spec import ModelSpec
from ...fitting.steps.pipeline import Pipeline
from ...language import _, join_sentences
from ...models.classifier import Classifier
from ...models.covariance import Covariance
from ...models.densities.density import Density
from ...models.densities.kernel import KernelColumns, KernelDensity
from ...models.kernel import Kernel
from ..arithmetic import as_term
from ..family import Family, Tables, by_feature
from ..parameters import Pair
from ..steps import DerivationStep, Subject, bayes_step, line, priors_step

MOST_FEATURES = 40
MOST_CLASSES_ACROSS = 4  # more go down the table, so that it fits its pane
MOST_VALUES = 3  # of a row, in the probe
NEAREST = 4  # rows, in the probe
MOST_WORKED_FEATURES = 6
MOST_TERMS = 3  # of the sum of bumps, in the working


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


class KernelFamily(Family[Kernel, KernelDensity]):
    struct = SavedKernelFit

    def derivation(self, subject: Subject) -> Iterator[DerivationStep]:
        yield priors_step(subject)
        yield _widths_step(self.classifier, subject)
        yield _sum_step(self.classifier, subject)
        if subject.analysis.decides:
            yield bayes_step(subject, subject.x)

    def factor_tables(self, factor: Factor[KernelDensity], shown: Sequence[str]) -> Tables:
        return _bandwidth_tables(factor, self.model.classes, shown)

    def density_details(self, x: Floats, pair: Pair) -> Content:
        present = np.flatnonzero(~np.isnan(x)).tolist()
        if not present:
            return []
        classes = self.model.classes
        rows: list[Sequence[Cell]] = []
        shown = pair if len(classes) > 1 else [0]
        for k in shown:
            name = classes[k]
            density = self.parameters.bayes.densities[k].marginal(present)
            assert isinstance(density, KernelDensity)
            terms = density.log_terms(x[present])
            if not np.isfinite(terms.max()):
                return []
            shares = np.exp(terms - terms.max())
            shares /= shares.sum()
            order = np.argsort(-terms, kind="stable")
            for i in order[:NEAREST]:
                rows.append([name, _row_text(density.centres[i]), float(shares[i]), Bar(float(shares[i]), name)])
            if len(order) > NEAREST:
                rest = float(shares[order[NEAREST:]].sum())
                others = _("{count} more").format(count=len(order) - NEAREST)
                rows.append([name, others, rest, Bar(rest, name)])
        return [
            Heading(_("The nearest rows' shares of each likelihood")),
            Grid([_("Class"), _("Row"), _("Its share"), ""], rows),
        ]

    def factor_entries(self, factor: Factor[KernelDensity], k: int) -> dict[str, Any]:
        """The bandwidths, and never the rows."""
        density = factor.densities[k]
        return {"bandwidths": by_feature(density.bandwidths, factor, self.model), "flat": density.bump.repaired}


class KernelColumnsFamily(Family[Classifier, KernelColumns]):
    """The columns of naive Bayes that each have a kernel density."""

    def factor_tables(self, factor: Factor[KernelColumns], shown: Sequence[str]) -> Tables:
        return _bandwidth_tables(factor, self.model.classes, shown)

    def factor_entries(self, factor: Factor[KernelColumns], k: int) -> dict[str, Any]:
        return {"bandwidths": by_feature(factor.densities[k].bandwidths, factor, self.model)}


def _bandwidth_tables(
    factor: Factor[KernelDensity | KernelColumns], classes: Sequence[str], shown: Sequence[str]
) -> Tables:
    bandwidths = np.array([density.bandwidths for density in factor.densities])  # (K, D)
    names = factor.names
    rows: list[Sequence[Cell]]
    if len(classes) > MOST_CLASSES_ACROSS and len(names) <= MOST_CLASSES_ACROSS:
        header = [_("Class"), *names]
        rows = [[name, *widths] for name, widths in zip(classes, bandwidths.tolist(), strict=True)]
    else:
        header = [_("Feature"), *(_("h of {name}").format(name=name) for name in classes)]
        listed = list(range(len(names)))
        if len(names) > MOST_FEATURES:
            listed.sort(key=lambda j: names[j] not in shown)  # those on the canvas come first
        rows = [[names[j], *bandwidths[:, j].tolist()] for j in listed[:MOST_FEATURES]]
    content: Content = [Heading(_("Width h of each class's bumps")), Grid(header, rows)]
    if len(names) > MOST_FEATURES:
        content.append(Paragraph(_("{shown} of {count} features are shown.").format(shown=len(rows), count=len(names))))
    return Tables(after=content)


def _row_text(row: Floats) -> str:
    values = [number(value) for value in row[:MOST_VALUES].tolist()]
    if len(row) > MOST_VALUES:
        values.append("…")
    return f"({', '.join(values)})"


# From the rows to a likelihood


def _widths_step(classifier: Kernel, subject: Subject) -> DerivationStep:
    bandwidth = float(subject.model.settings_used["bandwidth"])
    lines = []
    for k in subject.shown:
        density = classifier.densities[k]
        count, width = density.centres.shape
        h = density.bandwidths[:MOST_WORKED_FEATURES]
        scott = count ** (-1 / (width + 4))  # Scott's rule
        name = Symbol("h", subject.notation.tag(k))
        lines.append(line(name, "=", bandwidth, "·", as_term(h / bandwidth / scott), "·", scott, "=", as_term(h)))
    words = [
        _(
            "A bump's width along a feature is the bandwidth β times the class's standard deviation s there. It "
            "narrows as the class gains rows."
        )
    ]
    if any(classifier.densities[k].bump.repaired for k in subject.shown):
        words.append(_("Where all of a class's values are equal, a default spread r is used for s."))
    if width > MOST_WORKED_FEATURES:
        words.append(_("{shown} of {count} features are shown.").format(shown=MOST_WORKED_FEATURES, count=width))
    formula = r"h_{kd}=\beta\cdot s_{kd}\cdot n_k^{-1/(D+4)}"
    return DerivationStep(_("The width of the bumps"), join_sentences(*words), [formula], lines)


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
        name = subject.notation.likelihood(k)
        total = Exp(float(density.log_pdf(subject.x[None])[0]))
        lines.append(line(name, "=", "(", *terms[1:], ")", "/", len(logs), "=", total))
    words = _("Each row of the class has a Gaussian bump. The likelihood is their mean height at x, nearest row first.")
    if not subject.with_rows:
        words = _("Each row of the class has a Gaussian bump. The likelihood is the sum of their heights at x, over n.")
    elif any(len(classifier.densities[k].centres) > MOST_TERMS + 1 for k in subject.shown):
        words = join_sentences(words, _("The fourth term is all the other rows together."))
    formula = r"p(x|C_k)=\frac{1}{n_k}\sum_{i}\prod_{d}\mathcal{N}(x_d|x_{id},h_{kd}^2)"
    return DerivationStep(_("A bump on every row"), join_sentences(words, subject.about_x), [formula], lines)
