"""What needs a process of its own: the command, the launch, and memory. Memory is read as Linux reports it."""

from __future__ import annotations

import compileall
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from .measure import Result, clouds, typical

# Peak memory comes from the process itself: what `wait4` reports includes the parent that it was forked from.
PEAK = """
import atexit, re, sys
atexit.register(lambda: print(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]))
"""
FIT = "from genclf_gui.__main__ import main; assert main(['fit', sys.argv[1], *{flags!r}.split()]) == 0"
COMMAND = FIT.format(flags="")
SCRIPT = """
import pandas
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.metrics import confusion_matrix
table = pandas.read_csv(sys.argv[1])
X, y = table.iloc[:, :-1].to_numpy(), table.iloc[:, -1].to_numpy()
model = LinearDiscriminantAnalysis(solver="lsqr").fit(X, y)
print(model.means_, model.covariance_, model.coef_, confusion_matrix(y, model.predict(X)))
"""
FIRST_PAINT = """
import os, pyqtgraph
paint = pyqtgraph.GraphicsView.paintEvent
def paint_and_exit(view, event):
    paint(view, event)
    print(*view.window().size().toTuple(), flush=True)
    os._exit(0)
pyqtgraph.GraphicsView.paintEvent = paint_and_exit
"""
OUR_WINDOW = "from genclf_gui.__main__ import main; main([])"
EMPTY_WINDOW = "app = pyqtgraph.mkQApp(); plot = pyqtgraph.PlotWidget(); plot.resize({}, {}); plot.show(); app.exec()"
SCREEN = {"name": "usual", "x": 0, "y": 0, "width": 1920, "height": 1080}  # Qt's own offscreen one is 800 × 800
UNDO = """
import re
from benchmarks.timed_window import Bench
def resident():
    return re.search(r"VmRSS:\\s*(\\d+)", open("/proc/self/status").read())[1]
bench = Bench(1_000_000)
before = resident()
bench.add(1000)
bench.rest()
assert bench.window.session.history.count() == 1000
print(before, resident())
bench.close()
"""


class Runs(NamedTuple):
    milliseconds: list[float]
    peak_mebibytes: float  # the median


def python(code: str, *arguments: str, **environment: str) -> tuple[float, list[str]]:
    """The milliseconds that it took, and the words that it printed."""
    start = time.perf_counter()
    done = subprocess.run(
        [sys.executable, "-c", code, *arguments],
        check=True,
        capture_output=True,
        text=True,
        env=os.environ | environment,
    )
    return 1000 * (time.perf_counter() - start), done.stdout.split()


def write_table(path: Path, rows: int, features: int = 10, classes: int = 3) -> None:
    X, y = clouds(rows, features, classes)
    header = ",".join([*(f"x{j + 1}" for j in range(features)), "class"])
    np.savetxt(path, np.column_stack([X, y]), ["%.6f"] * features + ["%d"], ",", header=header, comments="")


def on_table(path: Path, *programs: str, repeats: int) -> list[Runs]:
    """The programs take turns, after one round to warm up."""
    rounds = [[python(PEAK + code, str(path)) for code in programs] for _ in range(repeats + 1)][1:]
    return [
        Runs([took for took, _ in runs], statistics.median(int(words[-1]) / 1024 for _, words in runs))
        for runs in zip(*rounds, strict=True)
    ]


def paired(ours: Runs, other: Runs) -> tuple[float, float]:
    return typical(zip(ours.milliseconds, other.milliseconds, strict=True))


def run() -> Iterator[Result]:
    for package in ("core", "genclf_gui"):  # as an installation does, and has done for the peers
        compileall.compile_dir(package, quiet=1)
    with tempfile.TemporaryDirectory() as folder:
        write_table(path := Path(folder) / "table.csv", 1_000_000)
        theirs, ours, more = on_table(path, SCRIPT, COMMAND, FIT.format(flags="--statistics"), repeats=11)
        write_table(path, 5000, 20)
        plain, left_out = on_table(path, COMMAND, FIT.format(flags="--folds loo"), repeats=5)
    yield Result("`genclf fit`, 1,000,000 × 10 CSV; the script", *paired(ours, theirs), "ms", 1, faster=True)
    yield Result("Its peak memory; the script's", ours.peak_mebibytes, theirs.peak_mebibytes, "MiB", 1, faster=False)
    yield Result("The same with `--statistics`; without", *paired(more, ours), "ms", 1.25, faster=False)
    yield Result("`genclf fit --folds loo`, 5,000 × 20; without", *paired(left_out, plain), "ms", 1.5, faster=False)

    yield Result("Launch to first paint; an empty pyqtgraph window", *_launches(), "ms", 1.5, faster=False)

    before, after = (int(kilobytes) / 1024 for kilobytes in python(UNDO)[1])
    yield Result("Memory after 1,000 edits at 1,000,000 points; before", after, before, "MiB", 1.5, faster=False)


def _launches() -> tuple[float, float]:
    """Our window as it first opens, and an empty one of the same size."""
    with tempfile.TemporaryDirectory() as home:
        (screens := Path(home) / "screens.json").write_text(json.dumps({"screens": [SCREEN]}))
        launch = partial(python, GENCLF_HOME=home, QT_QPA_PLATFORM=f"offscreen:configfile={screens}")
        _took, size = launch(FIRST_PAINT + OUR_WINDOW)
        windows = OUR_WINDOW, EMPTY_WINDOW.format(*size)
        return typical([[launch(FIRST_PAINT + code)[0] for code in windows] for _ in range(42)][1:])
