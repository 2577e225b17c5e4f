"""The sheets of pictures of a fitted model. Each is in raw pixels, whatever features the model works on."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence

import numpy as np

from ..analysis.analysis import Analysis
from ..analysis.document import Scheme, SheetKind, View
from ..analysis.evaluation.predictions import Predictions
from ..arrays import Floats, Integers
from ..caching import cached_per_dataset
from ..content.numbers import number, percent
from ..data.dataset import Dataset
from ..fitting.model import Model
from ..fitting.sampling import CANNOT_SAMPLE, class_samples
from ..language import N_, _, join_sentences
from ..models.mixture import MOST_FULL_FEATURES, GaussianMixture
from ..notices import Notice, Refusal
from ..progress import tracked
from .pixels import DRAWS, ClassSpread, Pixels, has_bent_features, pixel_weights
from .sheet import Heading, Scale, Sheet, Tile, TileRow

NO_PICTURES = N_("These columns are not known to be the pixels of a picture (--picture WxH).")
MADE_UP = N_("Made up by the model")
OF_ROWS: frozenset[SheetKind] = frozenset({"mistakes", "atypical"})  # the sheets that are nothing but real rows

SAMPLES = 10  # of each class
REAL_ROWS = 3  # beside them
DIRECTIONS = 4
DEVIATIONS = 2  # by which the mean is moved along a direction
MOST_FEATURES_FOR_DIRECTIONS = 2500
MOST_MISTAKES = 40
ATYPICAL_ROWS = 10  # of each class
USUAL_COMPONENTS = 40  # principal ones, for a remedy
WIDEST = 20  # columns, on a sheet of drawn rows


def sheet_of(analysis: Analysis, view: View, with_rows: bool = True) -> Sheet:
    """The sheet that the view asks for, or the samples. If there can be none, it is empty and says why.

    Without `with_rows`, no real row can be read from it. Another sheet may then take the place of the one asked for.
    """
    kind = view.sheet or "samples"
    try:
        if analysis.document.dataset.picture is None:
            raise Refusal("no-pictures", NO_PICTURES)
        model = analysis.deciding()
        if not with_rows and (kind == "samples" or kind in OF_ROWS):
            return _without_rows(analysis, model, view)
        return _MAKERS[kind](analysis, model, view)
    except Refusal as refusal:
        return Sheet(kind, why_empty=refusal.notice)


def is_slow(analysis: Analysis, view: View) -> bool:
    """Whether the sheet should be made off the GUI thread: it may refit the model, or read every row or kernel."""
    return view.sheet not in (None, "samples") or bool(analysis.model and analysis.model.holds_rows)


def _without_rows(analysis: Analysis, model: Model, view: View) -> Sheet:
    if model.bayes is None:
        return _weights(analysis, model, view)
    if model.holds_rows:  # a kernel's sample is a training row with a little noise
        return _means(analysis, model, view)
    return _samples(analysis, model, view, beside_rows=False)


# What the model makes


def _samples(analysis: Analysis, model: Model, view: View, beside_rows: bool = True) -> Sheet:
    _check_generative(model, CANNOT_SAMPLE)
    dataset = analysis.document.dataset
    pixels = _pixels(dataset)
    rows = []
    for k, label in enumerate(analysis.members):
        drawn = class_samples(model, k, SAMPLES, view.sample_seed)
        tiles = [Tile(picture, label=label, made_up=True) for picture in pixels.pictures(model.inputs, drawn)]
        if beside_rows:
            tiles += _first_rows(dataset, label)
        rows.append(TileRow(tuple(tiles), model.classes[k], label))
    headings = [Heading(_(MADE_UP), SAMPLES)]
    real_count = max(len(row.tiles) for row in rows) - SAMPLES
    if real_count:
        headings.append(Heading(_("Real rows"), real_count, apart=True))
    caption = _("{model} drew these at random, with seed {seed}.").format(model=model.name, seed=view.sample_seed)
    return Sheet(
        "samples", tuple(rows), _grey(dataset), join_sentences(caption, _on_components(model)), tuple(headings)
    )


@cached_per_dataset
def _first_rows(dataset: Dataset, label: int) -> tuple[Tile, ...]:
    rows = np.flatnonzero(dataset.labels == label)[:REAL_ROWS]
    pictures = _pixels(dataset).pictures(dataset.names, dataset.rows(rows))
    return tuple(Tile(picture, label=label, row=row) for row, picture in zip(rows.tolist(), pictures, strict=True))


def sheet_of_drawn_rows(model: Model, samples: Dataset) -> Sheet:
    """Rows that the model has drawn, class by class. With no data at hand, its means set the scale."""
    if model.picture is None:
        raise Refusal("no-pictures", NO_PICTURES)
    pixels = Pixels(model.pixels, model.picture)
    rows = []
    for label, name in enumerate(samples.class_names):
        pictures = pixels.pictures(samples.names, samples.rows(np.flatnonzero(samples.labels == label)))
        tiles = tuple(Tile(picture, label=label, made_up=True) for picture in pictures)
        rows += [TileRow(tiles[at : at + WIDEST], name, label) for at in range(0, len(tiles), WIDEST)]
    means = pixels.pictures(model.inputs, np.array([spread.mean for spread in _spreads(model)]))
    heading = Heading(_(MADE_UP), max((len(row.tiles) for row in rows), default=1))
    scale = _grey_between(float(np.nanmin(means)), float(np.nanmax(means)))
    return Sheet("samples", tuple(rows), scale, headings=(heading,))


# What the model has learnt


def _means(analysis: Analysis, model: Model, view: View) -> Sheet:
    dataset = analysis.document.dataset
    means = np.array([spread.mean for spread in _spreads(model)])
    tiles = _class_tiles(analysis, _pixels(dataset).pictures(model.inputs, means))
    caption = _("Each class's mean picture under {model}.").format(model=model.name)
    return Sheet(
        "means", _wrapped(tiles), _grey(dataset), join_sentences(caption, _on_estimates(model), _on_components(model))
    )


def _variances(analysis: Analysis, model: Model, view: View) -> Sheet:
    variances = np.array([spread.variances for spread in _spreads(model)])
    pictures = _pixels(analysis.document.dataset).pictures(model.inputs, variances)
    largest = float(np.nan_to_num(pictures).max()) or 1.0
    scale = Scale(0.0, largest, False, _("Variance"), "0", number(largest, 3))
    caption = _("How much each pixel varies within a class, under {model}.").format(model=model.name)
    alike = ""
    if np.allclose(pictures, pictures[0], rtol=1e-6, atol=1e-9 * largest, equal_nan=True):
        alike = _("The classes share their variances, so these pictures are all the same.")
    caption = join_sentences(caption, alike, _on_estimates(model), _on_components(model))
    return Sheet("variances", _wrapped(_class_tiles(analysis, pictures)), scale, caption)


def _directions(analysis: Analysis, model: Model, view: View) -> Sheet:
    spreads = _spreads(model)
    if len(model.pipeline.kept_names) > MOST_FEATURES_FOR_DIRECTIONS:
        wording = N_("Directions are found for at most {most} features. Use principal components (--pca).")
        refusal = Refusal("too-many-features", wording, most=MOST_FEATURES_FOR_DIRECTIONS)
        refusal.notice.offering(Notice("", N_("Use principal components")), pca=USUAL_COMPONENTS)
        raise refusal
    dataset = analysis.document.dataset
    pixels = _pixels(dataset)
    columns = np.flatnonzero(np.isin(model.inputs, pixels.names)).tolist()
    if not columns:
        raise Refusal("no-pictures", N_("None of the model's features is a pixel."))
    rows = []
    one_pixel_each = True
    for spread, label in zip(tracked(spreads), analysis.members, strict=True):
        moved = [spread.mean]
        for step in spread.directions(columns, DIRECTIONS):
            moved += [spread.mean - DEVIATIONS * step, spread.mean + DEVIATIONS * step]
            one_pixel_each &= np.count_nonzero(abs(step) > 1e-6 * abs(step).max()) == 1
        tiles = tuple(Tile(picture, label=label) for picture in pixels.pictures(model.inputs, np.array(moved)))
        rows.append(TileRow(tiles, model.classes[spread.k], label))

    count = max(len(row.tiles) for row in rows) // 2
    pairs = [Heading(_("Direction {number}").format(number=at + 1), 2, apart=True) for at in range(count)]
    caption = _(
        "Each pair is the mean, moved {count} standard deviations either way along a direction in which the class "
        "varies most under {model}."
    ).format(count=DEVIATIONS, model=model.name)
    if one_pixel_each:
        caption = join_sentences(caption, _("Its pixels vary independently, so each direction is a single pixel."))
    caption = join_sentences(caption, _on_estimates(model))
    return Sheet("directions", tuple(rows), _grey(dataset), caption, (Heading(_("Mean")), *pairs))


def _components(analysis: Analysis, model: Model, view: View) -> Sheet:
    mixtures = [density.components() for density in model.bayes.densities] if model.bayes else []
    is_step_of_em = analysis.provisional and isinstance(model.classifier, GaussianMixture)  # it starts from one
    if not is_step_of_em and all(len(components) < 2 for components in mixtures):
        wording = N_("No class of this model has several components. Use a mixture (--model mixture).")
        refusal = Refusal("no-components", wording)
        fewer_features = {"pca": USUAL_COMPONENTS} if len(model.features) > MOST_FULL_FEATURES else {}
        refusal.notice.offering(Notice("", N_("Use a mixture")), model="mixture", components=2, **fewer_features)
        raise refusal
    dataset = analysis.document.dataset
    rows = []
    for name, label, components in zip(model.classes, analysis.members, mixtures, strict=True):
        tiles = []
        for weight, normal in sorted(components, key=lambda component: -component[0]):
            picture = _pixels(dataset).pictures(model.inputs, model.pipeline.decode(normal.mean[None]))[0]
            tiles.append(Tile(picture, percent(weight, 0), label))
        rows.append(TileRow(tuple(tiles), name, label))
    caption = _("The mean of each component, with its weight in its class.")
    return Sheet("components", tuple(rows), _grey(dataset), join_sentences(caption, _on_components(model)))


def _weights(analysis: Analysis, model: Model, view: View) -> Sheet:
    if has_bent_features(model):
        wording = N_(
            "The features are not linear in the pixels, so a pixel has no single weight. Fit without products, "
            "transforms or discrete principal components."
        )
        raise Refusal("not-linear", wording)
    weights = pixel_weights(model, _pixels(analysis.document.dataset))
    if weights is None:
        wording = N_(
            "Under {model}, z is not linear: what a pixel counts for depends on the picture, so there is no map of "
            "weights. LDA has one (--model gaussian --shared)."
        )
        refusal = Refusal("not-linear", wording, model=model.name)
        refusal.notice.offering(Notice("", N_("Use LDA")), model="gaussian", shared=True, pooling=None, estimator="ml")
        raise refusal

    first, second = analysis.pair(view.pair)
    names = {"first": model.classes[first], "second": model.classes[second]}
    tiles = [Tile(weights[first] - weights[second], _("{first} against {second}").format(**names))]
    caption = _("What a brighter pixel counts for {first} and against {second}: the w of z.").format(**names)
    if len(model.classes) > 2:
        tiles = _class_tiles(analysis, weights) + tiles
        caption = _(
            "What a brighter pixel counts for or against each class, beside the average class. The last picture is "
            "the w of z, for {first} against {second}."
        ).format(**names)
    return Sheet("weights", _wrapped(tiles), _for_and_against(tiles), caption)


def _for_and_against(tiles: Sequence[Tile]) -> Scale:
    """A pixel that is hardly ever lit can have a huge weight, so the largest hundredth is beyond the ends."""
    sizes = abs(np.array([tile.values for tile in tiles]))
    sizes = sizes[sizes > 0]
    end = float(np.quantile(sizes, 0.99, method="higher")) if len(sizes) else 1.0
    against = _("against: ≤ {value}").format(value=number(-end, 2))
    in_favour = _("for: ≥ {value}").format(value=number(end, 2))
    return Scale(-end, end, True, _("Weight"), against, in_favour)


# The rows that it finds hard


def _mistakes(analysis: Analysis, model: Model, view: View) -> Sheet:
    document = analysis.document
    predictions, finding = _judged(analysis, view)
    counts = {"errors": number(predictions.errors), "rows": number(predictions.rows)}
    if not predictions.errors:
        raise Refusal("no-mistakes", finding, **counts)

    worst = predictions.worst(MOST_MISTAKES)
    worst = worst[np.lexsort((worst, predictions.chosen[worst], predictions.truth[worst]))]
    judged = document.dataset if document.test is None else document.test
    pictures = _pixels(document.dataset).pictures(judged.names, judged.rows(worst))
    tiles = []
    for row, picture in zip(worst.tolist(), pictures, strict=True):
        true = predictions.classes[predictions.truth[row]]
        label = document.dataset.class_names.index(true)
        caption = f"{true} → {predictions.answer_name(row)}"
        tiles.append(Tile(picture, caption, label, row=row, in_test_file=document.test is not None))

    sentences = [_(finding).format(**counts)]
    if len(worst) < predictions.errors:
        sentences.append(_("These are the {count} that the model is surest of.").format(count=len(worst)))
    sentences.append(_("Under each: true class → predicted class."))
    sentences += [notice.message for notice in predictions.remarks]
    return Sheet("mistakes", _wrapped(tiles), _grey(document.dataset), join_sentences(*sentences))


def _judged(analysis: Analysis, view: View) -> tuple[Predictions, str]:
    """The answers to the test file, or else by the view's scheme; and the wording of how many are wrong."""
    if analysis.document.test is not None:
        predictions = analysis.evaluation(Scheme("test")).predictions
        return predictions, N_("Wrong in the test file: {errors} of {rows}.")
    if view.scheme.kind == "train":
        assert analysis.predictions
        return analysis.predictions, N_("Wrong, with no rows held out: {errors} of {rows}.")
    predictions = analysis.evaluation(view.held_out_scheme).predictions
    return predictions, N_("Wrong when held out: {errors} of {rows}.")


def _atypical(analysis: Analysis, model: Model, view: View) -> Sheet:
    model.check_typicality()
    dataset = analysis.document.dataset
    rows = []
    for k, label in enumerate(tracked(analysis.members)):
        least = _least_typical(model, dataset, k, label)
        pictures = _pixels(dataset).pictures(dataset.names, dataset.rows(least))
        tiles = [Tile(picture, label=label, row=row) for row, picture in zip(least.tolist(), pictures, strict=True)]
        rows.append(TileRow(tuple(tiles), model.classes[k], label))
    if not any(row.tiles for row in rows):
        raise Refusal("no-rows", N_("Every row has a missing value, so none can be ranked."))
    caption = _("The complete rows that are least typical of their own class under {model}, the least typical first.")
    return Sheet("atypical", tuple(rows), _grey(dataset), caption.format(model=model.name))


def _least_typical(model: Model, dataset: Dataset, k: int, label: int) -> Integers:
    """Typicality rises with the density, which still tells rows apart where their typicality rounds to 0."""
    rows = np.flatnonzero(dataset.labels == label)
    features = model.pipeline.encode(dataset.rows(rows).take(dataset.positions(model.inputs), axis=1))
    complete = ~np.isnan(features).any(axis=1)
    logs = model.yardsticks[k].log_pdf(features[complete])
    return rows[complete][np.argsort(logs, kind="stable")[:ATYPICAL_ROWS]]


_MAKERS: dict[SheetKind, Callable[[Analysis, Model, View], Sheet]] = {
    "samples": _samples,
    "means": _means,
    "variances": _variances,
    "directions": _directions,
    "components": _components,
    "weights": _weights,
    "mistakes": _mistakes,
    "atypical": _atypical,
}


# What the sheets share


def _pixels(dataset: Dataset) -> Pixels:
    assert dataset.picture
    return Pixels(dataset.pixels, dataset.picture)


def _check_generative(model: Model, wording: str) -> None:
    if model.bayes is None:
        refusal = Refusal("not-generative", wording, model=model.name)
        refusal.notice.offering(Notice("", N_("Use a Gaussian model")), model="gaussian")
        raise refusal


def _spreads(model: Model) -> list[ClassSpread]:
    wording = N_("{model} learns only the boundary, not what a class looks like. A generative model learns both.")
    _check_generative(model, wording)
    return [ClassSpread(model, k) for k in range(len(model.classes))]


def _on_estimates(model: Model) -> str:
    if not any(spread.is_estimated for spread in _spreads(model)):
        return ""
    return _("They are estimated from {count} samples of each class.").format(count=DRAWS)


def _on_components(model: Model) -> str:
    if model.principal is None:
        return ""
    return _("They are rebuilt from {count} principal components.").format(count=model.principal.count)


def _class_tiles(analysis: Analysis, pictures: Floats) -> list[Tile]:
    names = analysis.document.dataset.class_names
    return [Tile(picture, names[label], label) for label, picture in zip(analysis.members, pictures, strict=True)]


def _wrapped(tiles: Sequence[Tile]) -> tuple[TileRow, ...]:
    """In rows, so that the sheet is somewhat wider than it is high."""
    row_count = max(1, round(math.sqrt(len(tiles) / 1.7)))
    width = math.ceil(len(tiles) / row_count)
    return tuple(TileRow(tuple(tiles[at : at + width])) for at in range(0, len(tiles), width))


def _grey(dataset: Dataset) -> Scale:
    return _grey_between(*_pixel_range(dataset))


def _grey_between(low: float, high: float) -> Scale:
    if not low < high:
        low = float(np.nan_to_num(low))
        high = low + max(1.0, abs(low))
    return Scale(low, high, False, _("Pixel value"), number(low, 3), number(high, 3))


@cached_per_dataset
def _pixel_range(dataset: Dataset) -> tuple[float, float]:
    low = math.nan
    high = math.nan
    for block in dataset.blocks:
        values = block.values[:, : len(dataset.pixels)]
        low = float(np.fmin.reduce(values, axis=None, initial=low))
        high = float(np.fmax.reduce(values, axis=None, initial=high))
    return low, high
