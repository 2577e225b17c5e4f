"""The seam before the pictures of pixels and the models side by side, which are seldom needed. See core/seams.py."""

from typing import TYPE_CHECKING

from core.seams import LateModule

if TYPE_CHECKING:
    from . import side_by_side as side_by_side
    from . import wall as wall
else:
    side_by_side = LateModule(".side_by_side", __package__)
    wall = LateModule(".wall", __package__)
