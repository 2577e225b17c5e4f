"""Asks for the shape of the pictures that a table's rows are, and shows some rows in it."""

from __future__ import annotations

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QPixmap
from PySide6.QtWidgets import QLabel, QWidget

from core.data.dataset import Dataset
from core.data.pixels import PictureShape, possible_shapes, shape_of, some_pictures, suggested_shape
from core.language import _

from ..widgets.controls import ComboBox, button, configured, label, row
from .dialog import FormDialog

SHOWN = 6  # pictures
SIDE = 72  # of each, on the screen


class PictureShapeDialog(FormDialog):
    def __init__(self, parent: QWidget, dataset: Dataset, chosen: Callable[[PictureShape | None], None]) -> None:
        super().__init__(parent, _("Shape of the pictures"), _("OK"))
        self._dataset = dataset
        self._chosen = chosen
        self._shapes = possible_shapes(dataset)
        squarest = min(self._shapes, key=lambda shape: abs(shape.width - shape.height))
        self._shape: PictureShape | None = shape_of(dataset) or suggested_shape(dataset) or squarest
        sizes: dict[tuple[int, int] | None, str] = {None: _("Not pictures")}
        sizes.update(((shape.width, shape.height), shape.size) for shape in self._shapes)
        self._size = configured(ComboBox(_("Width × height"), sizes, self._resize), objectName="picture-size")
        self._transpose_button = button(_("Transpose"), self._transpose)
        self._tiles = [configured(QLabel(), alignment=Qt.AlignmentFlag.AlignCenter) for _tile in range(SHOWN)]
        for tile in self._tiles:
            tile.setFixedSize(SIDE, SIDE)
        hint = label(_("If the pictures lie on their side and are mirrored, transpose them."), "quiet", wrap=True)
        self._show_shape()
        self.fill(row(label(_("Width × height")), self._size, self._transpose_button), row(*self._tiles), hint)

    def submit(self) -> None:
        self._chosen(self._shape)

    def _resize(self, size: tuple[int, int] | None) -> None:
        by_column = bool(self._shape and self._shape.by_column)
        self._shape = None if size is None else PictureShape(*size, by_column)
        self._show_shape()

    def _transpose(self) -> None:
        assert self._shape
        self._shape = self._shape.transposed
        self._show_shape()

    def _show_shape(self) -> None:
        shape = self._shape
        self._size.show_value(shape and (shape.width, shape.height))
        self._transpose_button.setEnabled(shape is not None)
        for tile in self._tiles:
            tile.clear()
        if shape is None:
            return
        for tile, levels in zip(self._tiles, some_pictures(self._dataset, shape, SHOWN), strict=False):
            data = levels.tobytes()
            image = QImage(data, shape.width, shape.height, shape.width, QImage.Format.Format_Grayscale8)
            tile.setPixmap(QPixmap.fromImage(image.scaled(SIDE, SIDE, Qt.AspectRatioMode.KeepAspectRatio).copy()))
            tile.setAccessibleName(_("A row as a picture of {size} pixels").format(size=shape.size))
