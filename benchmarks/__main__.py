"""python -m benchmarks [PART …]: prints Markdown tables, and fails on a missed target."""

import os
import sys
import tempfile
import warnings
from importlib import import_module

PARTS = ["window", "views", "sliders", "pad", "models", "wide", "words", "arrays", "processes", "growth"]


def main(names: list[str]) -> int:
    if not (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    warnings.filterwarnings("ignore", "Set aside|.* is set aside")  # the blank pixels of pictures
    missed = 0
    with tempfile.TemporaryDirectory() as home:
        os.environ["GENCLF_HOME"] = home
        print("| Work; what it is compared with | Ours | The other | Ratio | Target |\n|---|--:|--:|--:|--:|")
        for name in names:
            print(end="\n" * (name == "growth"))
            for result in import_module(f"benchmarks.{name}").run():
                print(result, flush=True)
                missed += not getattr(result, "met", True)
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:] or PARTS))
