"""Generative classifiers: read a table, fit, evaluate, plot, save, and open the window.

>>> import genclf
>>> data = genclf.read_table("example:iris")
>>> genclf.evaluate(data, genclf.ModelSpec(shared=True), folds="loo").errors
3
"""

from typing import TYPE_CHECKING

from . import _loading

if TYPE_CHECKING:
    from core import *  # noqa: F403
    from core import __version__ as __version__
    from core.api import *  # noqa: F403
else:
    _loading.install()

    from . import _core
    from ._core import *  # noqa: F403
    from ._core import __version__ as __version__
    from ._core.api import *  # noqa: F403

    __all__ = [*_core.__all__, *_core.api.__all__]
