"""Pictures of one size as rows of grey levels, from 0 for black to 255 for white."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps, UnidentifiedImageError

from ... import limits
from ...language import N_
from ...notices import Refusal
from ...progress import tracked
from .. import disk
from .raw_file import damaged

KINDS = ("PNG", "JPEG", "BMP", "GIF", "TIFF", "WEBP", "PPM")  # Pillow knows more, and runs a program for EPS
MOST_PIXELS = limits.COLUMNS - 1  # one column holds the file's name
WHITE_IN_16_BITS = 2**16 - 1

Size = tuple[int, int]  # width and height


def read_pictures(files: Sequence[Path]) -> NDArray[np.uint8]:
    """(N, height, width). Every size is checked before any picture is decoded."""
    stored = [_stored_size(file) for file in files]
    # A camera may store a picture on its side, and a PNG file can say so after its pixels.
    _check_one_size(files, stored, [(min(size), max(size)) for size in stored])
    width, height = stored[0]
    limits.check_cells(len(files), width * height)

    pictures = [_grey_levels(file) for file in tracked(files)]
    upright = [(picture.shape[1], picture.shape[0]) for picture in pictures]
    _check_one_size(files, upright, upright)
    return np.stack(pictures)


def _check_one_size(files: Sequence[Path], sizes: list[Size], compared: list[Size]) -> None:
    [(commonest, _count)] = Counter(compared).most_common(1)
    usual = compared.index(commonest)
    for file, size, own in zip(files, sizes, compared, strict=True):
        if own != commonest:
            wording = N_("It has {size} pixels, and {other} has {usual}. Give all the pictures one size.")
            with disk.reading(file):
                raise Refusal(
                    "picture-size",
                    wording,
                    size=size_text(size),
                    other=files[usual].name,
                    usual=size_text(sizes[usual]),
                )


def size_text(size: Size) -> str:
    width, height = size
    return f"{width} × {height}"


@contextmanager
def _opened(file: Path) -> Iterator[Image.Image]:
    with disk.reading(file), file.open("rb") as content:
        try:
            with Image.open(content, formats=KINDS) as picture:
                yield picture
        except Refusal:
            raise
        except UnidentifiedImageError as error:
            wording = N_("It is not a picture in one of the formats {kinds}. Convert it, or move it away.")
            raise Refusal("not-a-picture", wording, kinds=KINDS) from error
        except (Image.DecompressionBombError, Image.DecompressionBombWarning) as error:
            raise _too_large() from error
        except (OSError, ValueError, SyntaxError, EOFError, TypeError) as error:
            raise damaged(file.suffix, error) from error


def _too_large() -> Refusal:
    wording = N_("It has more than {limit} pixels, which is the limit. Scale the pictures down, such as to 64 × 64.")
    return Refusal("too-many-columns", wording, limit=MOST_PIXELS)


def _stored_size(file: Path) -> Size:
    with _opened(file) as picture:
        if picture.width * picture.height > MOST_PIXELS:
            raise _too_large()
        has_thumbnail = picture.format == "MPO"  # a camera's JPEG
        if getattr(picture, "is_animated", False) and not has_thumbnail:
            raise Refusal("several-pictures", N_("It holds several pictures. Save each in a file of its own."))
        return picture.size


def _grey_levels(file: Path) -> NDArray[np.uint8]:
    """As a viewer shows it: upright, and on white where it is transparent."""
    with _opened(file) as stored:
        picture = ImageOps.exif_transpose(stored)
        if picture.mode.startswith(("I", "F")):
            return _from_16_bits(picture)
        white = Image.new("RGBA", picture.size, "white")
        return np.asarray(Image.alpha_composite(white, picture.convert("RGBA")).convert("L"))


def _from_16_bits(picture: Image.Image) -> NDArray[np.uint8]:
    """Pillow's own conversion would make every level above 255 white."""
    levels = np.asarray(picture)
    if picture.mode == "F" or levels.min() < 0 or levels.max() > WHITE_IN_16_BITS:
        raise Refusal("not-a-picture", N_("Its pixels have no fixed black and white. Save it with 8 or 16 bits."))
    if "transparency" in picture.info:
        levels = np.where(levels == picture.info["transparency"], WHITE_IN_16_BITS, levels)
    return np.asarray(np.rint(levels * (255 / WHITE_IN_16_BITS)), np.uint8)
