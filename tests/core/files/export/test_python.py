"""The exported Python module answers as the model does."""

import re
import runpy

import numpy as np
import pandas as pd
import pytest

from core import Dataset, ModelSpec
from core.analysis.document import Document
from core.data.columns import Column
from core.files.export.formats import export
from core.files.export.report import Report
from core.files.sources import open_source
from tests.making import EVERY_MODEL, exported_text, scene_of

PENGUINS = open_source("example:penguins").project.document.dataset
EXTRA = {
    "mixed": ModelSpec(
        model="naive-bayes", bins={"body_mass_g": 5}, bernoulli=["sex", "bill_depth_mm"], categorical=["year"], alpha=0
    ),
    "words only": ModelSpec(model="naive-bayes", features=["island", "sex"]),
    "coded words": ModelSpec(features=["island", "bill_length_mm", "sex"], shared=False, costs={"Chinstrap": 9}),
    "ruled out": ModelSpec(priors={"Adelie": 1, "Chinstrap": 0, "Gentoo": 1}),
}
AS_MODULES = {name: spec for name, spec in (EVERY_MODEL | EXTRA).items() if spec.model != "kernel"}
FIRST, SECOND, GAP = 0.8, 0.2, 0.5  # P(first class): (3 + 1) / (3 + 2), (0 + 1) / (3 + 2), and the prior


def first_posterior(tmp_path, levels, cell):
    """Each of two classes has three rows, all of its own category."""
    labels = np.repeat([0, 1], 3)
    numbered = Dataset.from_arrays(labels[:, None].astype(float), labels, ["kind"])
    dataset = Dataset((Column("kind", levels),), numbered.classes, numbered.blocks)
    export(tmp_path / "m.py", Report(scene_of(Document(dataset, ModelSpec(model="naive-bayes")))))
    return runpy.run_path(str(tmp_path / "m.py"))["posterior"]([[cell]])[0, 0]


@pytest.mark.parametrize("spec", AS_MODULES.values(), ids=list(AS_MODULES))
def test_the_python_module_answers_as_the_core_does(tmp_path, spec):
    scene = scene_of(Document(PENGUINS, spec))
    model, text = scene.analysis.model, exported_text(tmp_path / "model.py", scene)
    module, values = runpy.run_path(str(tmp_path / "model.py")), PENGUINS.values[:, PENGUINS.positions(model.inputs)]
    values[::7, 0] = np.nan
    rows = [
        [
            None if np.isnan(v) else c.levels[int(v)] if c.levels else v
            for c, v in zip(model.input_columns, row, strict=True)
        ]
        for row in values
    ]
    np.testing.assert_allclose(module["posterior"](rows), model.posterior(values), atol=1e-9)
    assert module["predict"](rows).tolist() == model.predict(values).tolist()
    assert re.findall(r"(?m)^(?:import|from) .*", text) == ["import numpy as np"]


def test_an_exported_module_reads_the_training_tables_code_for_a_gap_as_a_gap(genclf, tmp_path):
    rows = ["x,y,class", "-999,1,a", "1,2,a", "2,1,a", "1.5,3,a", "-999,5,b", "4,6,b", "6,5,b", "5,7,b"]
    (tmp_path / "t.csv").write_text("\n".join(rows))
    assert genclf("fit", tmp_path / "t.csv", "-o", tmp_path / "m.py")[0] == 0
    posterior = runpy.run_path(tmp_path / "m.py")["posterior"]
    np.testing.assert_array_equal(posterior([[-999, 4.5]]), posterior([[None, 4.5]]))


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
