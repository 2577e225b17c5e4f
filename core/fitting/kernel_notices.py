"""What the user should know about a fit of kernel densities."""

from collections.abc import Iterator

from ..language import N_
from ..models.densities.kernel import KernelColumns, KernelDensity
from ..notices import Notice
from .factors import Factor
from .fit_notices import density_notices
from .training_set import TrainingSet


@density_notices.register(KernelDensity)
def _kernel(density: KernelDensity, factor: Factor[KernelDensity], training: TrainingSet) -> Iterator[Notice]:
    yield from _flat([own.bump.repaired for own in factor.densities], training)


@density_notices.register(KernelColumns)
def _columns(density: KernelColumns, factor: Factor[KernelColumns], training: TrainingSet) -> Iterator[Notice]:
    for name, own in zip(training.classes, factor.densities, strict=True):
        if columns := [column for column, borrowed in zip(factor.names, own.borrowed, strict=True) if borrowed]:
            wording = N_("Class {name} has no value in {columns}, so the values of all classes are used.")
            yield Notice("no-values", wording, name=name, columns=columns)
    yield from _flat([any(column.bump.repaired for column in own.columns) for own in factor.densities], training)


def _flat(flags: list[bool], training: TrainingSet) -> Iterator[Notice]:
    if names := [name for name, flat in zip(training.classes, flags, strict=True) if flat]:
        wording = N_(
            "The points of class {names} do not spread along every feature, so the width of their bumps is partly "
            "assumed. More points will settle it."
        )
        yield Notice("flat-class", wording, names=names)
