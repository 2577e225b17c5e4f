import os
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from core.resources import RESOURCES


def pytest_itemcollected(item):
    """Here a notice that no test expects is an error, unless the test's own mark says otherwise."""
    item.add_marker(pytest.mark.filterwarnings("error::genclf.NoticeWarning"), append=False)


@pytest.fixture
def python(tmp_path):
    """Runs Python in the test's own folder, and gives what it printed."""

    def run(*arguments):
        environment = {**os.environ, "PYTHONPATH": str(RESOURCES.parent), "PYTHONIOENCODING": "utf-8"}
        done = subprocess.run(
            [sys.executable, *arguments],
            cwd=tmp_path,
            env=environment,
            capture_output=True,
            encoding="utf-8",
            timeout=300,
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run


@pytest.fixture
def pets():
    """A frame with every kind of column, each with gaps, and its classes."""
    random = np.random.default_rng(0)
    dog = np.arange(90) % 3 == 0
    frame = pd.DataFrame(
        {
            "weight": pd.array(random.normal(5 + 4 * dog), "Float64"),
            "age": pd.array(random.integers(1, 15, 90), "Int64"),
            "sound": pd.array(np.where(dog ^ (random.random(90) < 0.1), "woof", "meow"), "string"),
            "size": pd.Categorical(random.choice([10, 20, 30], 90)),
            "indoor": pd.array(random.random(90) < 0.5, "boolean"),
        }
    )
    for j in range(5):
        frame.iloc[[j, 40 + j], j] = None
    return frame, np.where(dog, "dog", "cat")
