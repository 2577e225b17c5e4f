"""The entry point. It picks a command or the window before anything imports Qt."""

import sys
from collections.abc import Sequence

from . import import_own_core

COMMANDS = ("fit", "rank", "predict", "plot", "exercise", "handout", "list")


def main(argv: Sequence[str] | None = None) -> int:
    arguments = list(sys.argv[1:] if argv is None else argv)
    if len(arguments) > 1 or (arguments and (arguments[0] in COMMANDS or arguments[0].startswith("-"))):
        import_own_core()
        from core.cli.commands import run

        return run(arguments)
    from .launch import launch

    return launch(arguments[0] if arguments else None)


if __name__ == "__main__":
    sys.exit(main())
