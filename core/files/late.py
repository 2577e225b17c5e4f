"""The seam before what loads a slow library: figures/ (matplotlib), saved/ (msgspec), tables/ (pyarrow) and word.py.

Code that can run without one of those libraries reaches them through these names. See core/seams.py.
"""

from typing import TYPE_CHECKING

from ..seams import LateModule

if TYPE_CHECKING:
    from . import word as word_document
    from .figures import animation as figure_animation
    from .figures import chart as figure_chart
    from .figures import gallery as figure_gallery
    from .figures import plot as figure_plot
    from .figures import rendering as figure_rendering
    from .figures import sheet as figure_sheet
    from .saved import problem as saved_problem
    from .saved import project as saved_project
    from .saved import structs as saved_structs
    from .tables import classes as table_classes
    from .tables import datasets as table_datasets
    from .tables import opening as table_opening
    from .tables import several as table_several
else:
    figure_animation = LateModule(".figures.animation", __package__)
    figure_chart = LateModule(".figures.chart", __package__)
    figure_gallery = LateModule(".figures.gallery", __package__)
    figure_plot = LateModule(".figures.plot", __package__)
    figure_rendering = LateModule(".figures.rendering", __package__)
    figure_sheet = LateModule(".figures.sheet", __package__)
    saved_problem = LateModule(".saved.problem", __package__)
    saved_project = LateModule(".saved.project", __package__)
    saved_structs = LateModule(".saved.structs", __package__)
    table_classes = LateModule(".tables.classes", __package__)
    table_datasets = LateModule(".tables.datasets", __package__)
    table_opening = LateModule(".tables.opening", __package__)
    table_several = LateModule(".tables.several", __package__)
    word_document = LateModule(".word", __package__)
