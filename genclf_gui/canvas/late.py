"""The seam before the pictures of pixels, the models side by side and an enlarged chart. See core/seams.py."""

from typing import TYPE_CHECKING

from core.seams import LateModule

if TYPE_CHECKING:
    from . import side_by_side as side_by_side
    from . import stage as stage
    from . import wall as wall
else:
    side_by_side = LateModule(".side_by_side", __package__)
    stage = LateModule(".stage", __package__)
    wall = LateModule(".wall", __package__)
