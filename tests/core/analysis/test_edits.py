import pickle

import numpy as np
import pytest

from core import Refusal, fit
from core.analysis.analysis import analyse
from core.analysis.document import Document
from core.analysis.edits import settings
from core.analysis.edits.data import (
    add_points,
    move_class,
    move_points,
    remove_class,
    remove_points,
    rename_class,
    set_label,
)
from tests.making import clouds, drawing


def test_after_any_edits_the_parameters_equal_a_fresh_fit():
    X, y = clouds(9000, 2, 3)
    history, random = [drawing(*(X[y == k] for k in range(3)), shared=False)], np.random.default_rng(0)
    for step in range(60):
        document = history[random.integers(len(history))] if step % 7 == 0 else history[-1]
        rows = random.integers(len(document.dataset), size=3)
        if step % 4 == 0:
            outlier = add_points(document, np.array([[1e12, -1e12]]), 1)
            assert analyse(outlier).model.bayes.means[1, 0] > 1e8
            document = remove_points(outlier, np.array([len(document.dataset)]))
        document = [
            add_points(document, random.normal(size=(900, 2)), step % 3),
            move_points(document, rows, (0, 1), random.normal(size=2)),
            remove_points(set_label(document, int(rows[0]), 2), rows[1:]),
        ][step % 3]
        history.append(document)
        gaussian, values, labels = analyse(document).model.bayes, document.dataset.values, document.dataset.labels
        for k in range(3):
            np.testing.assert_allclose(gaussian.means[k], values[labels == k].mean(0), rtol=0, atol=1e-10)
            np.testing.assert_allclose(
                gaussian.covariance(k).matrix, np.cov(values[labels == k].T, ddof=0), rtol=0, atol=1e-10
            )


def test_edits_and_undoing_among_many_groups_of_blocks_equal_a_fresh_fit():
    X, y = clouds(60_000, 2, 3)
    history, random = [drawing(*(X[y == k] for k in range(3)), shared=False)], np.random.default_rng(0)
    for step in range(24):
        document = history[random.integers(len(history))]
        rows = random.integers(len(document.dataset), size=1)
        document = [
            add_points(document, random.normal(size=(1500, 2)), step % 3),
            move_points(document, rows, (0, 1), np.array([50.0, -50])),
            remove_points(document, rows),
            set_label(document, int(rows[0]), 1),
        ][step % 4]
        history.append(document)
        gaussian, values, labels = analyse(document).model.bayes, document.dataset.values, document.dataset.labels
        assert document.dataset.counts.tolist() == np.bincount(labels).tolist() and len(document.dataset) == len(labels)
        for k in range(3):
            fresh = np.cov(values[labels == k].T, ddof=0)
            np.testing.assert_allclose(gaussian.covariance(k).matrix, fresh, rtol=0, atol=1e-10)
    copy = pickle.loads(pickle.dumps(document.dataset))
    np.testing.assert_array_equal(fit(copy, document.spec).bayes.means, gaussian.means)


def test_a_class_keeps_its_look_prior_and_points_through_renaming_and_reordering():
    document = drawing([(0, 0)], [(1, 1)], [(2, 2)], priors={"1": 1, "2": 2, "3": 3}, costs={"3": 5})
    changed = remove_class(move_class(rename_class(document, 2, " last "), 2, 0), 1)
    assert changed.dataset.class_names == ("last", "2")
    assert changed.dataset.classes[0].colour == document.dataset.classes[2].colour
    assert (changed.spec.priors, changed.spec.costs) == ({"2": 2, "last": 3}, {"last": 5})
    assert changed.dataset.values[changed.dataset.labels == 0].tolist() == [[2, 2]]
    with pytest.raises(Refusal, match="already"):
        rename_class(changed, 0, "2")


def test_setting_one_prior_keeps_the_others_in_proportion():
    document = settings.set_prior(drawing([(0, 0)], [(1, 1)] * 3, [(2, 2)]), "3", 0.6)
    assert document.spec.priors == pytest.approx({"1": 0.1, "2": 0.3, "3": 0.6})


def test_a_threshold_of_a_fifth_is_a_cost_of_four():
    assert settings.set_threshold(Document(), "1", "2", 0.2).spec.costs == {"1": 4}
