"""Tables whose features are the pixels of a picture: giving one its shape, and seeing that it may have one.

A shape is written as the user writes it: “28x20” is 28 pixels wide and 20 high, listed row by row. “28x20.T” is the
same picture listed column by column, as MATLAB lists it. “none” says that the rows are no pictures.
"""

from __future__ import annotations

import math
import re
from collections import defaultdict
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..arrays import Floats
from ..language import N_, _
from ..notices import Notice, Refusal, Remedy
from .dataset import Dataset

NO_PICTURE = "none"
LEAST_SIDE = 5  # of a shape that is suggested
SAMPLE = 300  # rows are enough to suggest one

_SHAPE = re.compile(r"([1-9][0-9]{0,4}) ?[x×*] ?([1-9][0-9]{0,4})(\.T)?", re.IGNORECASE)
_PIXEL_NAME = re.compile(r"(pixel|pix|px|像素)[\W_]*\d", re.IGNORECASE)
_NUMBER = re.compile("[0-9]{1,9}")


class PictureShape(NamedTuple):
    width: int
    height: int
    by_column: bool = False  # how the file lists the pixels

    @property
    def text(self) -> str:
        return f"{self.width}x{self.height}{'.T' * self.by_column}"

    @property
    def size(self) -> str:
        return f"{self.width} × {self.height}"

    @property
    def title(self) -> str:
        return _("{size}, transposed").format(size=self.size) if self.by_column else self.size

    @property
    def transposed(self) -> PictureShape:
        return PictureShape(self.height, self.width, not self.by_column)

    def arranged(self, positions: list[int]) -> list[int]:
        """From the file's order to row by row."""
        if not self.by_column:
            return positions
        return list(np.reshape(positions, (self.width, self.height)).T.ravel().tolist())


def parse_shape(text: object) -> PictureShape | None:
    if text == NO_PICTURE:
        return None
    found = _SHAPE.fullmatch(text.strip()) if isinstance(text, str) else None
    if found is None:
        wording = N_(
            "“{text}” is no shape of a picture. Write its width and height as in 28x28, or as in 28x28.T if the pixels "
            "are listed column by column."
        )
        raise Refusal("bad-setting", wording, text=str(text))
    return PictureShape(int(found[1]), int(found[2]), by_column=bool(found[3]))


def shape_text(shape: PictureShape | None) -> str:
    return shape.text if shape else NO_PICTURE


def shape_of(dataset: Dataset) -> PictureShape | None:
    if dataset.picture is None:
        return None
    height, width = dataset.picture
    pixels = pixel_columns(dataset)
    return PictureShape(width, height, by_column=pixels != sorted(pixels))


def pixel_columns(dataset: Dataset) -> list[int]:
    """The positions of the columns that are pixels, or would be, in the file's order.

    They are the columns of numbers; but if most of those are named alike, such as pixel0 and pixel1, only those.
    """
    if dataset.picture:
        return _in_file_order(dataset, list(range(len(dataset.pixels))))
    numbers = _number_columns(dataset)
    by_stem = defaultdict(list)
    for j in numbers:
        by_stem[_NUMBER.sub("#", dataset.names[j])].append(j)
    alike = max(by_stem.values(), key=len, default=[])
    return alike if len(alike) > 0.9 * len(numbers) else numbers


def _number_columns(dataset: Dataset) -> list[int]:
    numbers = [j for j, column in enumerate(dataset.columns) if column.numeric and not column.identifier]
    return _in_file_order(dataset, numbers)


def _in_file_order(dataset: Dataset, positions: list[int]) -> list[int]:
    places = {name: at for at, name in enumerate(dataset.header or dataset.names)}
    return sorted(positions, key=lambda j: places.get(dataset.names[j], len(places)))


def with_shape(dataset: Dataset, shape: PictureShape | None) -> Dataset:
    """With the pixels as its first columns, row by row. The header keeps the file's order, for any second file."""
    if shape is None:
        return replace(dataset, picture=None)
    count = shape.width * shape.height
    pixels = pixel_columns(dataset)
    if len(pixels) != count and len(_number_columns(dataset)) == count:
        pixels = _number_columns(dataset)
    if len(pixels) != count:
        wording = N_("A picture of {size} has {count} pixels, but {found} columns could be pixels. Check the shape.")
        raise Refusal("picture-size", wording, size=shape.size, count=count, found=len(pixels))
    others = sorted(set(range(len(dataset.columns))) - set(pixels))
    arranged = dataset.select([*shape.arranged(pixels), *others])
    header = dataset.header or (*dataset.names, dataset.label)
    return replace(arranged, picture=(shape.height, shape.width), header=header)


def possible_shapes(dataset: Dataset) -> list[PictureShape]:
    """Every way of putting the pixels in several rows and columns, the narrowest first."""
    count = len(pixel_columns(dataset))
    return [PictureShape(width, count // width) for width in range(2, count // 2 + 1) if count % width == 0]


def some_pictures(dataset: Dataset, shape: PictureShape, count: int) -> NDArray[np.uint8]:
    """(count, height, width): rows from all over the table, from black for their least value to white."""
    values = _spread_rows(dataset, count)[:, shape.arranged(pixel_columns(dataset))]
    known = values[~np.isnan(values)]
    if len(known):
        values = (values - known.min()) / (np.ptp(known) or 1)
    levels = np.rint(255 * np.nan_to_num(values)).astype(np.uint8)
    return levels.reshape(-1, shape.height, shape.width)


def _spread_rows(dataset: Dataset, most: int) -> Floats:
    return dataset.rows(np.linspace(0, len(dataset) - 1, min(len(dataset), most)).astype(int))


# Whether a table looks like pictures


def suggested_shape(dataset: Dataset) -> PictureShape | None:
    """If the columns have one range, and are named as pixels or vary with their neighbours as pixels do."""
    if len(dataset.columns) < LEAST_SIDE**2 or not len(dataset):
        return None
    pixels = pixel_columns(dataset)
    names = [dataset.names[j] for j in pixels]
    side = math.isqrt(len(pixels))
    shape = _shape_in_names(names) or PictureShape(side, side)
    if shape.width * shape.height != len(pixels) or min(shape.width, shape.height) < LEAST_SIDE:
        return None
    values = _spread_rows(dataset, SAMPLE)[:, pixels]
    values = values[~np.isnan(values).any(axis=1)]
    if not len(values):
        return None
    values = values / (abs(values).max() or 1)  # so that no square overflows
    if not _have_one_range(values):
        return None
    if all(map(_PIXEL_NAME.match, names)) or _neighbours_correlate(values, shape.width):
        return shape
    return None


def _shape_in_names(names: list[str]) -> PictureShape | None:
    """Names such as pixel_3_4 give a row and a column."""
    places = [tuple(_NUMBER.findall(name)) for name in names]
    if not places or any(len(place) != 2 for place in places):
        return None
    rows = dict.fromkeys(row for row, _column in places)
    columns = dict.fromkeys(column for _row, column in places)
    if len(rows) * len(columns) != len(places) or places != [(row, column) for row in rows for column in columns]:
        return None
    return PictureShape(len(columns), len(rows))


def _have_one_range(values: Floats) -> bool:
    """Not all need fill it, since the corners of a picture may always be blank."""
    return bool(np.median(np.ptp(values, axis=0)) > 0.4 * np.ptp(values))


def _neighbours_correlate(values: Floats, width: int) -> bool:
    """A pixel varies with the one beside it and the one below it, and much less with one half a row further on.

    In a spectrum, the correlation only falls with the distance.
    """
    centred = values - values.mean(axis=0)

    def correlation(distance: int) -> float:
        return float((centred[:, distance:] * centred[:, :-distance]).mean() / (centred**2).mean())

    return correlation(1) > 0.25 and correlation(width) > max(0.25, correlation(width // 2) + 0.15)


def picture_offers(dataset: Dataset) -> list[Notice]:
    shape = None if dataset.picture else suggested_shape(dataset)
    if shape is None:
        return []
    wording = N_("The rows look like pictures of {size} pixels (--picture {text}).")
    notice = Notice("maybe-pictures", wording, size=shape.size, text=shape.text)
    notice.remedies = (Remedy(Notice("", N_("Show as pictures…")), {}, action="picture-shape"),)
    return [notice]
