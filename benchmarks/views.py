"""What a click costs with other tabs, with more classes, and on a dense screen."""

from __future__ import annotations

from collections.abc import Iterator

from .measure import Result, typical
from .processes import python
from .timed_window import Bench

CLICKS = 9
TABS = ("model", "probe", "working", "compare", "evaluate", "statistics", "data")
EDIT = "from benchmarks.timed_window import Bench; bench = Bench(200, {classes}); print(bench.edit()); bench.close()"


def run() -> Iterator[Result]:
    benches = {tab: _with_tab(tab) for tab in TABS} | {"ten": _with_tab("model", classes=10)}
    rounds = [{name: bench.work_of_a_click(n) for name, bench in benches.items()} for n in range(CLICKS + 1)][1:]
    work = {name: typical((one[name], one["model"]) for one in rounds) for name in benches}
    for bench in benches.values():
        bench.close()
    for tab in TABS[1:]:
        title = f"All the work of a click, {tab.capitalize()} tab; Model tab"
        yield Result(title, *work[tab], "ms", 2, faster=False)
    yield Result("All the work of a click, ten classes; two", *work["ten"], "ms", 2, faster=False)

    dense, plain = typical((_edit(5, scale=2), _edit(2, scale=1)) for _ in range(9))
    yield Result("Add or drag a point, five classes at 200%; two at 100%", dense, plain, "ms", 2.5, faster=False)


def _with_tab(tab: str, classes: int = 2) -> Bench:
    bench = Bench(200, classes)
    if tab == "probe":
        bench.window.session.set_view(probe={"x1": 0.5, "x2": 0.5})
    bench.window.context.actions[f"panel:{tab}"].trigger()
    bench.rest()
    return bench


def _edit(classes: int, scale: int) -> float:
    return float(python(EDIT.format(classes=classes), QT_SCALE_FACTOR=str(scale))[1][-1])
