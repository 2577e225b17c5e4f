"""The seams: the few places where a module is loaded only when it is first needed, so that the program starts quickly.

    genclf_gui/__main__.py      a command or the window, never both
    genclf_gui/launch.py        Qt and the window, once the system has been checked
    genclf_gui/panels/tabs.py   the tabs, after the first paint
    genclf_gui/panels/late.py   the lesson editor, and a lesson's numbers
    genclf_gui/canvas/late.py   the pictures of pixels, models side by side, and an enlarged chart
    genclf_gui/dialogs/late.py  the large dialogs
    genclf_gui/commands/late.py the command search
    genclf_gui/late.py          the parts of the core that an empty window does not need
    genclf/__init__.py          each Python name, when a program first uses it
    core/__init__.py            `fit`, and a model's saving and display
    core/late.py                the parts of the core that few commands and Python programs need
    core/files/late.py          figures (matplotlib), saved files (msgspec), tables (pyarrow) and Word (python-docx)
    core/plane/late.py          the surfaces that shade a plane
    core/fitting/late.py        the code that fits, and that draws samples
    core/libraries.py           slow libraries that a function here and there needs, such as SciPy

Everywhere else, imports stand at the top of the file. A late module is imported from its seam, and used by its name:

    from ..libraries import scipy_special  # loads nothing
    scipy_special.chdtrc(df, statistic)    # loads scipy.special

Using it in a constant, a default or a base class would load it at once. tests/test_seams.py says what must stay
unloaded. A seam names each module twice: as an import, for the checks of types and layers, and as a `LateModule`.
"""

from importlib import import_module
from types import ModuleType
from typing import Any


class LateModule:
    """Stands for a module, and imports it when a name in it is first asked for."""

    def __init__(self, name: str, package: str | None = None) -> None:
        self._name = name
        self._package = package  # what a name with a leading dot is relative to
        self._module: ModuleType | None = None

    def __getattr__(self, attribute: str) -> Any:
        if self._module is None:
            self._module = import_module(self._name, self._package)
        return getattr(self._module, attribute)
