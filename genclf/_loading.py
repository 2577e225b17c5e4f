"""Imports the package `core` as `genclf._core`, which leaves the name `core` free for a user's own module.

The code is loaded only once. Whichever of the two names is imported second becomes an alias of the first, so both
give the same classes, and a pickle that names `genclf._core` loads in any folder.
"""

import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.abc import Loader
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import spec_from_file_location
from pathlib import Path
from types import ModuleType

PRIVATE_NAME = "genclf._core"
CORE_FILE = Path(__file__).resolve().parents[1] / "core" / "__init__.py"


def install() -> None:
    sys.meta_path.insert(0, _CoreFinder())


class _CoreFinder:
    """Python asks this first about every import. None leaves an import to the usual finders."""

    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        if name == PRIVATE_NAME:
            if _is_ours(getattr(sys.modules.get("core"), "__file__", None)):
                return _alias(name, "core")
            return spec_from_file_location(name, CORE_FILE)
        if name == "core":
            found = PathFinder.find_spec(name)
            if found and _is_ours(found.origin) and PRIVATE_NAME in sys.modules:
                return _alias(name, PRIVATE_NAME)
            return None
        for package, original in (("core", PRIVATE_NAME), (PRIVATE_NAME, "core")):
            is_alias = getattr(sys.modules.get(package), "__name__", None) == original
            if is_alias and name.startswith(package + ".") and PathFinder.find_spec(name, path):
                return _alias(name, original + name.removeprefix(package))
        return None


class _AliasLoader(Loader):
    def exec_module(self, module: ModuleType) -> None:
        # An import gives whatever stands in sys.modules once this returns.
        assert module.__spec__
        sys.modules[module.__name__] = import_module(module.__spec__.loader_state)


def _alias(name: str, original: str) -> ModuleSpec:
    return ModuleSpec(name, _AliasLoader(), loader_state=original)


def _is_ours(file: str | None) -> bool:
    return file is not None and Path(file).resolve() == CORE_FILE
