"""The widths of a kernel density's bumps, and the rows that a likelihood comes from."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ...arrays import Floats
from ...content.elements import Bar, Cell, Content, Grid, Heading, Paragraph
from ...content.numbers import number
from ...fitting.factors import Factor
from ...fitting.model import Model
from ...language import _
from ...models.densities.kernel import KernelColumns, KernelDensity
from .dispatch import Tables, parameter_tables, probe_details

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
