"""Says that a table's rows are pictures of some shape, or that they are none."""

from dataclasses import replace

from ...data.pixels import PictureShape, shape_of, shape_text, with_shape
from ...fitting.suited import default_model
from ..document import Document


def set_picture_shape(document: Document, shape: PictureShape | None) -> Document:
    """A reload keeps the shape. A table that becomes pictures gets their model, unless the user has chosen one."""
    if shape == shape_of(document.dataset):
        return document
    dataset = with_shape(document.dataset, shape)
    after = document.with_dataset(dataset)
    if dataset.names != document.dataset.names:
        after = _with_gaussians_reordered(document, after)
    if document.source:
        choices = {**document.source.choices, "picture": shape_text(shape)}
        after = replace(after, source=replace(document.source, choices=choices))
    if document.dataset.picture is None:
        spec, _notices = default_model(dataset, after.spec)
        if spec.pca != after.spec.pca:
            after = replace(after, spec=spec)
    return after


def _with_gaussians_reordered(before: Document, after: Document) -> Document:
    """The truth and the Gaussians that were set by hand list their features in the order of the columns."""
    places = before.dataset.positions(after.dataset.names)
    truth = {}
    for name, given in before.truth.items():
        if len(given.probabilities or given.mean) == len(places):  # otherwise it is not of these columns
            truth[name] = given.marginal(places)
    after = replace(after, truth=truth)

    if before.spec.by_hand and [places[j] for j in after.chosen_features()] != before.chosen_features():
        swapped = {name: gaussian.marginal([1, 0]) for name, gaussian in before.spec.by_hand.items()}  # each has two
        after = replace(after, spec=after.spec.changed(by_hand=swapped))
    return after
