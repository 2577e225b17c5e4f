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
    if dataset.names != document.dataset.names:  # means and covariances list the columns in their old order
        after = replace(after, truth={})
        if after.spec.by_hand:
            after = replace(after, spec=after.spec.changed(by_hand={}))
    if document.source:
        choices = {**document.source.choices, "picture": shape_text(shape)}
        after = replace(after, source=replace(document.source, choices=choices))
    if document.dataset.picture is None:
        spec, _notices = default_model(dataset, after.spec)
        if spec.pca != after.spec.pca:
            after = replace(after, spec=spec)
    return after
