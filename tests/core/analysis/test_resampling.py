"""A model refitted to other data, and its errors against a setting."""

from itertools import combinations

import numpy as np
import pytest
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

import genclf
from core import Dataset, ModelSpec
from core.analysis.analysis import analyse
from core.analysis.document import Document, Resampling, Scheme, View
from core.analysis.evaluation.learning_curves import learning_curves
from core.analysis.resampling import bootstrap_rows, refits_of
from core.analysis.setting_curve import numeric_options, setting_curve
from core.explanations.pages.setting_curve import setting_chart
from core.files.saved.view import SavedView
from core.fitting.folds import Groups
from core.notices import Refusal

LABELS = np.repeat([0, 1], 15)
VALUES = np.random.default_rng(0).normal(size=(30, 2)) + LABELS[:, None]


def fitted(**settings):
    return analyse(Document(Dataset.from_arrays(VALUES, LABELS), ModelSpec(**settings)))


def test_the_bootstrap_draws_whole_subjects_and_keeps_the_size_of_each_class():
    rows = bootstrap_rows(Groups(LABELS, np.arange(30) // 3), seed=1)
    times = np.bincount(rows, minlength=30).reshape(10, 3)
    assert (times == times[:, :1]).all()
    assert times.max() > 1
    assert np.bincount(LABELS[rows]).tolist() == [15, 15]


def test_the_disagreement_is_the_mean_over_all_pairs_of_fits():
    refits = refits_of(fitted(), Resampling(6))
    answers = [model.choices_of(VALUES) for model in refits.models]
    assert refits.disagreement == pytest.approx(np.mean([a != b for a, b in combinations(answers, 2)]))
    assert refits.disagreement > 0


@pytest.mark.parametrize("count", [-1, 1, 201])
def test_too_few_or_too_many_resamples_are_refused(count):
    with pytest.raises(Refusal, match="2 to 200"):
        Resampling(count)


def test_a_view_keeps_its_resamples_and_its_curves():
    view = View(resampling=Resampling(20, 50, "QDA"), curve_setting="pooling", learning_models=("LDA",))
    assert SavedView.of(view).restored() == view


def test_the_curve_of_pooling_ends_at_the_errors_of_lda():
    analysis = fitted()
    curve = setting_curve(analysis, numeric_options(analysis.document.spec)["pooling"], Scheme(folds=2))
    lda = LinearDiscriminantAnalysis().fit(VALUES, LABELS)
    assert curve.present == curve.values[-1] == 1
    assert curve.training[-1] == pytest.approx(1 - lda.score(VALUES, LABELS))
    exported = [row[1] for row in setting_chart(curve).rows() if row[0] == "Held-out rows"]
    assert exported == [0, 0.25, 0.5, 0.75, 1]


def test_each_point_of_an_error_curve_is_what_evaluate_gives():
    data = Dataset.from_arrays(VALUES, LABELS)
    point = genclf.error_curve(data, "pooling", folds=3)[1]
    assert point["held_out_error"] == genclf.evaluate(data, ModelSpec(pooling=point["value"]), folds=3).error_rate


@pytest.mark.usefixtures("rough_learning_curves")
def test_only_the_chosen_models_get_a_learning_curve():
    assert list(learning_curves(fitted().document, Scheme(), ["QDA"]).errors) == ["QDA"]
