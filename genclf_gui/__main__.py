"""The entry point. This is a seam: a command loads no Qt, and the window loads no command."""

import atexit
import gc
import os
import sys
from collections.abc import Sequence

from . import import_own_core

COMMANDS = ("fit", "rank", "predict", "sample", "plot", "exercise", "handout", "list")


def main(argv: Sequence[str] | None = None) -> int:
    arguments = list(sys.argv[1:] if argv is None else argv)
    if _is_command(arguments):
        return _run_command(arguments)
    from .launch import launch

    return launch(arguments)


def _is_command(arguments: list[str]) -> bool:
    """Of several words, a first that is no file is taken for a mistyped command."""
    if not arguments:
        return False
    if arguments[0] in COMMANDS or any(argument.startswith("-") for argument in arguments):
        return True
    return len(arguments) > 1 and not os.path.exists(arguments[0])  # noqa: PTH110


def _run_command(arguments: list[str]) -> int:
    """The imports make many lasting objects, and searching them for garbage takes a tenth of a short command."""
    thresholds = gc.get_threshold()
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    try:
        import_own_core()
        from core.cli.main import run

        return run(arguments)
    finally:
        gc.set_threshold(*thresholds)


if __name__ == "__main__":
    sys.exit(main())
