"""How time and memory grow with the rows."""

from __future__ import annotations

import tempfile
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from core import Dataset, ModelSpec, fit

from .measure import clouds, medians
from .processes import COMMAND, on_table, write_table
from .timed_window import Bench

HEAD = "| Rows | Edit | Zoom | `fit`, 20 features | `genclf fit`, 10 features | Its peak memory |"


def run() -> Iterator[str]:
    yield HEAD + "\n" + "|--:" * 6 + "|"
    for rows in (100_000, 1_000_000, 10_000_000):
        bench = Bench(rows - 100)  # the edits add points, and ten million is the limit
        edit, zoom = bench.edit(), bench.zoom()
        bench.close()
        with tempfile.TemporaryDirectory() as folder:
            write_table(path := Path(folder) / "table.csv", rows)
            ((times_taken, memory),) = on_table(path, COMMAND, repeats=3)
        times = f"{edit:.1f} ms | {zoom:.1f} ms | {_fitting(rows):,.0f} ms | {median(times_taken) / 1000:.2f} s"
        yield f"| {rows:,} | {times} | {memory:,.0f} MiB |"


def _fitting(rows: int) -> float:
    X, y = clouds(rows, 20, 3)
    return medians(lambda: fit(Dataset.from_arrays(X, y), ModelSpec(shared=False)), repeats=3)[0]
