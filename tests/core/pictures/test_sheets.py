from dataclasses import replace

import numpy as np
import pytest
from sklearn.neighbors import KNeighborsClassifier

import genclf
from core.analysis.analysis import analyse
from core.analysis.document import Document, View
from core.data.dataset import Dataset
from core.fitting.sampling import class_samples
from core.fitting.spec import ModelSpec
from core.pictures.sheets import sheet_of

LABELS = np.repeat([0, 1], 40)
PIXELS = np.random.default_rng(0).normal(size=(80, 6)) * [1, 5, 4, 3, 2, 1] + LABELS[:, None]
PIXELS[:, 0] = 3  # a constant pixel
DATA = replace(Dataset.from_arrays(PIXELS, LABELS), picture=(2, 3))


def sheet(kind, with_rows=True, **settings):
    return sheet_of(analyse(Document(DATA, ModelSpec(**settings))), View(sheet=kind), with_rows)


def rows_of(made):
    return np.array([tile.values.ravel() for tile in made.tiles])


@pytest.mark.parametrize("settings", [{"shared": False}, {"shared": False, "pca": 5}, {"model": "naive-bayes"}])
def test_means_and_variances_are_those_of_the_raw_pixels(settings):
    classes = PIXELS.reshape(2, 40, 6)
    assert rows_of(sheet("means", **settings)) == pytest.approx(classes.mean(axis=1))
    assert rows_of(sheet("variances", **settings)) == pytest.approx(classes.var(axis=1))


def test_the_first_direction_is_the_leading_eigenvector():
    variances, vectors = np.linalg.eigh(np.cov(PIXELS[:40].T, ddof=0))
    mean, _less, more = rows_of(sheet("directions", shared=False))[:3]
    assert abs((more - mean) @ vectors[:, -1]) == pytest.approx(2 * np.sqrt(variances[-1]))


def test_the_weights_give_the_log_odds_from_raw_pixels():
    posterior = analyse(Document(DATA, ModelSpec(pca=3))).model.posterior(PIXELS)
    z = np.log(posterior[:, 0] / posterior[:, 1])
    assert (PIXELS - PIXELS[0]) @ rows_of(sheet("weights", pca=3))[0] == pytest.approx(z - z[0])
    assert sheet("weights", shared=False).why_empty.code == "not-linear"


def test_a_further_component_only_adds_detail_to_a_sample():
    three = analyse(Document(DATA, ModelSpec(shared=False, pca=3))).model
    four = analyse(Document(DATA, ModelSpec(shared=False, pca=4))).model
    assert three.pipeline.encode(class_samples(four, 0, 5, 1)) == pytest.approx(
        three.pipeline.encode(class_samples(three, 0, 5, 1))
    )


@pytest.mark.parametrize("kind", ["samples", "mistakes", "atypical"])
def test_real_rows_are_shown_only_if_they_may_be(kind):
    real = [tile for tile in sheet(kind).tiles if not tile.made_up]
    assert real
    assert all((tile.values.ravel() == PIXELS[tile.row]).all() for tile in real)
    assert [tile.made_up for tile in sheet(kind, with_rows=False).tiles] == [True] * 20


def test_nearest_neighbours_recognise_the_sampled_digits():
    digits = genclf.read_table("example:digits")
    model = genclf.fit(digits, ModelSpec(shared=False, pca=40))
    samples = np.vstack([class_samples(model, k, 50, 0) for k in range(10)])
    judge = KNeighborsClassifier().fit(digits.values, np.array(digits.class_names)[digits.labels])
    assert judge.score(samples, np.repeat(model.classes, 50)) >= 0.9
