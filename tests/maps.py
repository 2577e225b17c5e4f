"""What a map should show, worked out without the code that draws it."""

import numpy as np

from core import Dataset
from core.analysis.document import Document
from core.data.columns import styled
from core.data.dataset import Column
from core.plane.colours import Paper, rgb


def pixel_places(viewport):
    x, y = np.meshgrid(np.arange(viewport.width) + 0.5, np.arange(viewport.height) + 0.5)
    return viewport.to_plane(np.column_stack([x.ravel(), y.ravel()]))


def expected_colours(posterior, colours, paper=None):
    """The likeliest class's colour, deeper as its posterior rises from 1/K to 1."""
    paper, classes = paper or Paper(), posterior.shape[1]
    depth = (posterior.max(axis=1, keepdims=True) - 1 / classes) / (1 - 1 / classes)
    depth = paper.depth * (depth if classes == 2 else 0.3 + 0.85 * depth)  # among many, no region is blank
    return rgb(paper.background) * (1 - depth) + np.array([rgb(c) for c in colours])[posterior.argmax(axis=1)] * depth


def with_a_column_of_words(X, y, spec):
    columns = (*(Column(f"x{j + 1}") for j in range(X.shape[1])), Column("size", ("S", "M", "L")))
    sizes = (y + (np.arange(len(y)) % 4 == 0)) % 3
    return Document(Dataset(columns, styled("abc")).with_rows(np.column_stack([X, sizes]), y), spec)
