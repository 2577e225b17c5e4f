"""How the exported Python module matches a cell to a category."""

import runpy

import numpy as np
import pandas as pd
import pytest

from core import Dataset, ModelSpec
from core.analysis.document import Document
from core.data.columns import Column
from core.files.export.formats import export
from core.files.export.report import Report
from tests.making import scene_of

FIRST, SECOND, GAP = 0.8, 0.2, 0.5  # P(first class): (3 + 1) / (3 + 2), (0 + 1) / (3 + 2), and the prior


def first_posterior(tmp_path, levels, cell):
    """Each of two classes has three rows, all of its own category."""
    labels = np.repeat([0, 1], 3)
    numbered = Dataset.from_arrays(labels[:, None].astype(float), labels, ["kind"])
    dataset = Dataset((Column("kind", levels),), numbered.classes, numbered.blocks)
    export(tmp_path / "m.py", Report(scene_of(Document(dataset, ModelSpec(model="naive-bayes")))))
    return runpy.run_path(str(tmp_path / "m.py"))["posterior"]([[cell]])[0, 0]


@pytest.mark.parametrize("written", ["1", "1.0"])
@pytest.mark.parametrize("cell", [1, 1.0, "1", "1.0", " 1 ", b"1", np.int8(1), np.float32(1), np.str_("1")], ids=repr)
def test_one_is_one_category_however_it_is_written(tmp_path, written, cell):
    assert first_posterior(tmp_path, (written, "2"), cell) == pytest.approx(FIRST)


@pytest.mark.parametrize("cell", [None, np.nan, np.float32("nan"), pd.NA, pd.NaT, "other", 3], ids=repr)
def test_a_missing_or_unknown_cell_is_a_gap_even_beside_categories_called_none_and_nan(tmp_path, cell):
    assert first_posterior(tmp_path, ("None", "nan"), cell) == pytest.approx(GAP)


@pytest.mark.parametrize(
    ("levels", "cell", "expected"),
    [
        (("FALSE", "TRUE"), True, SECOND),
        (("False", "True"), np.False_, FIRST),
        (("0.1", "0.2"), np.float32(0.1), FIRST),
        (("1", "1.0"), "1.0", SECOND),
        (("01", "1.0"), 1, GAP),
        (("1_0", "2"), 10, GAP),
        (("9007199254740992", "x"), 9007199254740993, GAP),
    ],
)
def test_a_cell_takes_a_category_only_where_one_fits(tmp_path, levels, cell, expected):
    assert first_posterior(tmp_path, levels, cell) == pytest.approx(expected)
