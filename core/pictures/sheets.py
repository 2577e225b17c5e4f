"""The sheets of pictures of a fitted model. Each is in raw pixels, whatever features the model works on."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence

import numpy as np

from ..analysis.analysis import Analysis
from ..analysis.document import SheetKind, View
from ..arrays import Floats
from ..content.numbers import number
from ..data.dataset import Dataset
from ..fitting.sampling import CANNOT_SAMPLE
from ..language import N_, _
from ..notices import Refusal
from .sheet import Heading, Scale, Sheet, Tile, TileRow

NO_PICTURES = N_("These columns are not known to be the pixels of a picture (--picture WxH).")
SAMPLES = 10  # of each class
REAL_ROWS = 3  # beside them


def sheet_of(analysis: Analysis, view: View, with_rows: bool = True) -> Sheet:
    """The sheet that the view asks for, or the samples. If there can be none, it is empty and says why.

    Without `with_rows` it shows no real row.
    """
    kind = view.sheet or "samples"
    try:
        if analysis.document.dataset.picture is None:
            raise Refusal("no-pictures", NO_PICTURES)
        return _MAKERS.get(kind, _means)(analysis, view, with_rows)
    except Refusal as refusal:
        return Sheet(kind, why_empty=refusal.notice)


def is_slow(analysis: Analysis, view: View) -> bool:
    """Whether the sheet should be made off the GUI thread: it refits the model, or reads every row."""
    return view.sheet not in (None, "samples")


def _samples(analysis: Analysis, view: View, with_rows: bool) -> Sheet:
    model = analysis.deciding()
    if model.bayes is None:
        raise Refusal("not-generative", CANNOT_SAMPLE, model=model.name)
    dataset = analysis.document.dataset
    rows = []
    for k, label in enumerate(analysis.members):
        drawn = model.bayes.densities[k].sample(SAMPLES, np.random.default_rng([view.sample_seed, k]))
        pictures = _pictures(dataset, model.inputs, model.pipeline.decode(drawn))
        tiles = [Tile(picture, label=label, made_up=True) for picture in pictures]
        real = np.flatnonzero(dataset.labels == label)[: REAL_ROWS * with_rows]
        pictures = _pictures(dataset, dataset.names, dataset.rows(real))
        tiles += [Tile(picture, label=label, row=int(row)) for row, picture in zip(real, pictures, strict=True)]
        rows.append(TileRow(tuple(tiles), model.classes[k], label))
    headings = (Heading(_("Made up by the model"), SAMPLES), Heading(_("Real rows"), REAL_ROWS, apart=True))
    return Sheet("samples", tuple(rows), _grey(dataset), "", headings[: 1 + with_rows])


def _means(analysis: Analysis, view: View, with_rows: bool) -> Sheet:
    dataset = analysis.document.dataset
    means = np.array([np.nanmean(dataset.values[dataset.labels == label], axis=0) for label in analysis.members])
    pictures = zip(analysis.members, _pictures(dataset, dataset.names, means), strict=True)
    tiles = [Tile(picture, dataset.class_names[label], label) for label, picture in pictures]
    width = math.ceil(math.sqrt(2 * len(tiles)))
    rows = tuple(TileRow(tuple(tiles[at : at + width])) for at in range(0, len(tiles), width))
    return Sheet("means", rows, _grey(dataset))


def _pictures(dataset: Dataset, names: Sequence[str], rows: Floats) -> Floats:
    assert dataset.picture
    places = {name: j for j, name in enumerate(names)}
    padded = np.column_stack([rows, np.full(len(rows), np.nan)])
    return padded[:, [places.get(name, -1) for name in dataset.pixels]].reshape(-1, *dataset.picture)


def _grey(dataset: Dataset) -> Scale:
    values = dataset.blocks[0].values[:, : len(dataset.pixels)]
    low = float(np.nanmin(values))
    high = max(float(np.nanmax(values)), low + 1e-9)
    return Scale(low, high, False, _("Pixel value"), number(low), number(high))


_MAKERS: dict[SheetKind, Callable[[Analysis, View, bool], Sheet]] = {"samples": _samples, "means": _means}
