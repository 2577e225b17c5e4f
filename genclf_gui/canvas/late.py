"""The seam before the pictures of pixels, which most data never need. See core/seams.py."""

from typing import TYPE_CHECKING

from core.seams import LateModule

if TYPE_CHECKING:
    from . import wall as wall
else:
    wall = LateModule(".wall", __package__)
