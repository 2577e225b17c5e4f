"""The layers, from the bottom up."""

from PySide6.QtGui import QPainter

from .boundaries import paint_arrow, paint_boundaries, paint_loadings
from .frame import Frame
from .gaussians import paint_curves, paint_ellipses, paint_means, paint_weights
from .heatmap import paint_heatmap
from .overlap import paint_cell_labels, paint_overlap, paint_threshold_labels
from .points import paint_points, paint_rings
from .projection import paint_projection

ANTIALIASED_LAYERS = (
    paint_curves,
    paint_overlap,
    paint_points,
    paint_rings,
    paint_ellipses,
    paint_boundaries,
    paint_means,
    paint_weights,
    paint_arrow,
    paint_loadings,
    paint_projection,
    paint_threshold_labels,
    paint_cell_labels,
)


def paint_scene(painter: QPainter, frame: Frame) -> None:
    paint_heatmap(painter, frame)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    for paint in ANTIALIASED_LAYERS:
        paint(painter, frame)
