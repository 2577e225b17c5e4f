"""Samples from the fitted model."""

import numpy as np

from core import Dataset
from tests.gui.driving import load_dataset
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
