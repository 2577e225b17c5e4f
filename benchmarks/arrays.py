"""Reading 60,000 × 784 pixels from a .npz, against NumPy's own load and conversion to float64."""

from __future__ import annotations

import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

from core.files.sources import open_source

from .measure import Result, typical


def processor_time(work: Callable[[], object]) -> float:
    """In milliseconds, of all threads."""
    start = time.process_time()
    work()
    return 1000 * (time.process_time() - start)


def run() -> Iterator[Result]:
    random = np.random.default_rng(0)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "digits.npz"
        pixels = random.integers(256, size=(60_000, 784), dtype=np.uint8)
        pixels[:, :100] %= np.arange(1, 101, dtype=np.uint8)  # as at the edge of a picture, which is never bright
        np.savez(path, X=pixels, y=random.integers(10, size=60_000))

        def load() -> object:
            with np.load(path) as arrays:
                return arrays["X"].astype(np.float64), arrays["y"]

        rounds = [(processor_time(lambda: open_source(path)), processor_time(load)) for _ in range(8)]
    ours, theirs = typical(rounds[1:])  # the first round loads the code
    yield Result("reading 60,000 × 784 from .npz, processor time; NumPy", ours, theirs, "ms", 2, faster=False)
