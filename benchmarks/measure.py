"""What the benchmarks share: their data, their clock, and a row of results."""

from __future__ import annotations

import statistics
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from core.arrays import Floats, Integers


@dataclass(frozen=True)
class Result:
    work: str
    ours: float
    other: float
    unit: str
    target: float | None
    faster: bool  # the target is a least speed-up; otherwise, a greatest multiple of the other figure

    @property
    def ratio(self) -> float:
        return self.other / self.ours if self.faster else self.ours / self.other

    @property
    def met(self) -> bool:
        if self.target is None:
            return True
        return self.ratio >= self.target if self.faster else self.ratio <= self.target

    def __str__(self) -> str:
        ratio, bound = (f"{self.ratio:.1f}× as fast", "≥") if self.faster else (f"{self.ratio:.2f}×", "≤")
        target = "none" if self.target is None else f"{bound} {self.target:g}{'' if self.met else ' **missed**'}"
        cells = self.work, f"{self.ours:,.1f} {self.unit}", f"{self.other:,.1f} {self.unit}", ratio, target
        return f"| {' | '.join(cells)} |"


def typical(rounds: Iterable[Sequence[float]]) -> tuple[float, float]:
    """Of pairs that were each measured together, the one with the median ratio. A machine's speed drifts."""
    ordered = sorted(rounds, key=lambda pair: pair[0] / pair[1])
    ours, other = ordered[len(ordered) // 2]
    return ours, other


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def medians(*works: Callable[[], object], repeats: int) -> list[float]:
    """In milliseconds. The works take turns, after one round to warm up, so that all meet the same machine."""

    def rested(work: Callable[[], object]) -> float:
        time.sleep(0.2 * (len(works) > 1))  # the threads of the last one's linear algebra go on spinning for a while
        return seconds(work)

    rounds = [[rested(work) for work in works] for _ in range(repeats + 1)][1:]
    return [1000 * statistics.median(times) for times in zip(*rounds, strict=True)]


def clouds(rows: int, features: int = 2, classes: int = 2) -> tuple[Floats, Integers]:
    """Overlapping Gaussian classes, each with a covariance of its own, in shuffled order."""
    random = np.random.default_rng(0)
    labels, values = random.integers(classes, size=rows), random.standard_normal((rows, features))
    for k in range(classes):
        shape = 1.6 * np.eye(features) + random.normal(0, 0.5 / np.sqrt(features), (features, features))
        mean = np.resize([np.cos(0.5 + 2 * np.pi * k / classes), np.sin(0.5 + 2 * np.pi * k / classes)], features)
        values[labels == k] = values[labels == k] @ shape + (1.5 + classes / 2) * mean
    return values, labels
