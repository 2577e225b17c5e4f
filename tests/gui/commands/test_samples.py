"""Samples from the fitted model."""

import numpy as np

from core import Dataset
from tests.gui.driving import csv_rows, load_dataset
from tests.making import clouds


def test_only_the_first_samples_are_drawn_until_they_are_kept(user):
    load_dataset(user, Dataset.from_arrays(*clouds()))
    user.session.set_view(sample_count=5000)
    shown = user.session.scene.sample_markers.places
    user.choose("keep-samples")
    assert (len(shown), len(user.dataset)) == (2000, 5120) and np.array_equal(user.dataset.values[120:2120, :2], shown)


def test_samples_are_shown_exported_and_kept(drawn, tmp_path):
    drawn.choose("samples")
    drawn.press("Draw", drawn.dialog)
    places = drawn.session.scene.sample_markers.places
    drawn.export(tmp_path / "samples.csv", "export-samples")
    assert len(drawn.dataset) == 10 and len((tmp_path / "samples.csv").read_text().splitlines()) == 201
    drawn.choose("keep-samples")
    assert np.array_equal(drawn.dataset.values[10:], places)


def test_the_layer_of_samples_shows_and_hides_them(drawn):
    drawn.choose("layer:samples")
    assert len(drawn.session.scene.sample_markers.places) == 200
    drawn.choose("layer:samples")
    assert drawn.session.scene.sample_markers is None


def test_a_model_of_words_writes_messages_under_the_canvas(user):
    texts = [[f"win free cash now w{i}"] for i in range(4)] + [[f"see you at lunch s{i}"] for i in range(4)]
    load_dataset(user, Dataset.from_arrays(texts, ["spam"] * 4 + ["ham"] * 4), model="naive-bayes", alpha=0.001)
    user.choose("layer:samples")
    lines = user.find("sampled-messages").text().splitlines()
    assert lines[-1].startswith("spam: ") and set(lines[-1].split()[1:]) <= {"win", "free", "cash", "now"}
    user.press("Write more")
    assert user.find("sampled-messages").text().splitlines() != lines


def test_the_export_of_predictions_fills_gaps_on_request(user, tmp_path):
    X, y = clouds()
    X[0, 1] = np.nan
    load_dataset(user, Dataset.from_arrays(X, y))
    user.choose("export-answers")
    user.press("fill-gaps", user.dialog)
    user.export(tmp_path / "filled.csv")
    first, second, *_rest = csv_rows(tmp_path / "filled.csv")
    assert np.isfinite(float(first["x2"])) and (first["filled"], second["filled"]) == ("x2", "")
