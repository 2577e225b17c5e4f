"""The permutation test."""

import json

import numpy as np
import pytest

from core import Dataset, ModelSpec
from core.analysis.analysis import analyse
from core.analysis.document import Document, Scheme
from core.analysis.permutation import PermutationTest, finished_test, permutation_test, shuffled_classes
from core.api.evaluating import evaluate
from core.explanations.pages.permutation import permutation_chart, permutation_section
from core.fitting.folds import Groups
from core.notices import Refusal
from core.progress import Cancelled, watched

TWO_FOLDS = Scheme(folds=2)


def rows(gap, count=20, features=2):
    y = np.arange(count) % 2
    return Dataset.from_arrays(np.random.default_rng(0).normal(size=(count, features)) + gap * y[:, None], y)


def analysis_of(dataset, **settings):
    return analyse(Document(dataset, ModelSpec(**settings)))


def test_no_shuffle_matches_classes_that_are_far_apart():
    result = evaluate(rows(10), folds=2, permutations=19)
    assert result.permutation_p == 1 / 20 and "unlikely to be chance" in repr(result)


def test_a_shuffle_that_ties_or_is_refused_counts_against_the_model():
    test = PermutationTest(0.2, np.array([0.1, 0.2, np.nan, 0.5]), False, 0)
    assert test.p == 4 / 5 and "includes 1 that could not be fitted" in permutation_section(test)[1].text


def test_subjects_exchange_their_class_whole_and_a_mixed_one_keeps_its_own():
    labels = np.array([0, 0, 0, 1, 1, 0, 1, 1, -1])
    groups = Groups(labels, np.array([0, 0, 0, 1, 1, 2, 2, 2, 2]))
    random = np.random.default_rng(0)
    seen = {tuple(shuffled_classes(groups, random).tolist()) for _ in range(80)}
    whole = [(0, 0, 0, 1, 1), (1, 1, 1, 0, 0)]
    within = [(0, 1, 1), (1, 0, 1), (1, 1, 0)]
    assert seen == {(*first, *second, -1) for first in whole for second in within}


def test_features_are_selected_afresh_so_shuffles_err_half_the_time():
    test = permutation_test(analysis_of(rows(0, 24, 20), stepwise=True), TWO_FOLDS, 9)
    assert test.shuffled_rates.mean() == pytest.approx(0.5, abs=0.1)


def test_shuffles_gain_nothing_by_declining():
    assert permutation_test(analysis_of(rows(10), reject=0.05), TWO_FOLDS, 4).as_good == 0


def test_a_cancelled_test_leaves_no_result():
    def cancel(fraction):
        if fraction > 0.5:
            raise Cancelled

    analysis = analysis_of(rows(1))
    analysis.evaluation(TWO_FOLDS)
    with pytest.raises(Cancelled), watched(cancel):
        permutation_test(analysis, TWO_FOLDS, 4)
    assert finished_test(analysis, TWO_FOLDS) is None


@pytest.mark.parametrize("count", [0, -1, 2.5, True, "9"])
def test_the_number_of_shuffles_is_a_positive_whole_number(count):
    with pytest.raises(Refusal, match="whole number"):
        evaluate(rows(1), permutations=count)


def test_evenly_spread_errors_make_level_bars():
    chart = permutation_chart(PermutationTest(0.1, np.arange(20, 50) / 70, False, 0))
    assert set(chart.series[0].points[1:-1, 1]) == {3}


def test_the_command_reports_p_with_five_folds(genclf):
    report = json.loads(genclf("fit", "example:iris", "--permutations", 3, "--json")[1])
    assert report["evaluation"]["cv"]["permutation_p"] == 1 / 4
