"""The genclf window. Importing this package alone loads no Qt."""

import sys
from importlib import import_module
from pathlib import Path


def import_own_core() -> None:
    """Imports the `core` beside this package, though the working folder may have another.

    It takes that name for the whole process, so only the entry points call it.
    """
    sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
    try:
        import_module("core")
    finally:
        del sys.path[0]
