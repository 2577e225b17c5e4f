"""Intervals, the baseline, and paired tests."""

import json
from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from core import ModelSpec
from core.analysis.analysis import analyse
from core.analysis.document import Scheme
from core.analysis.evaluation.cross_validation import evaluate_scheme
from core.analysis.evaluation.intervals import auc_interval, paired_p, share_interval
from core.analysis.evaluation.metrics import Metrics
from core.analysis.evaluation.ranking import rank_models
from core.api.evaluating import evaluate
from core.api.reading import read_table
from core.explanations.pages.evaluate import model_page
from core.explanations.pages.ranking import page_of_ranks
from core.files.sources import open_source
from tests.making import clouds, page_text, table, written


def wilson(count, rows):
    return pytest.approx(tuple(stats.binomtest(count, rows).proportion_ci(method="wilson")))


def noise_by_subject(rng, subjects):
    """Standard normal, with half of its variance shared by a subject's rows."""
    return (rng.normal(size=subjects.max() + 1)[subjects] + rng.normal(size=len(subjects))) / np.sqrt(2)


@pytest.mark.parametrize("errors", [0, 1, 13, 40])
def test_independent_rows_have_wilsons_interval(errors):
    wrong = np.arange(40) < errors
    assert share_interval(wrong, None) == wilson(errors, 40)
    assert share_interval(wrong, np.arange(40)) == wilson(errors, 40)


def test_no_errors_among_twenty_subjects_count_as_twenty_rows():
    assert share_interval(np.zeros(200, bool), np.arange(200) // 10) == wilson(0, 20)


@pytest.mark.parametrize("rows_each", [1, 8])
def test_the_interval_of_an_error_covers_about_95_percent(rows_each):
    rng = np.random.default_rng(0)
    subjects = np.repeat(np.arange(24), rows_each)
    covered = []
    for _trial in range(200):
        wrong = noise_by_subject(rng, subjects) < stats.norm.ppf(0.2)
        low, high = share_interval(wrong, subjects if rows_each > 1 else None)
        covered.append(low <= 0.2 <= high)
    assert 0.92 <= np.mean(covered) <= 0.99


def test_delongs_interval_follows_its_definition_with_ties():
    is_positive = np.arange(50) < 20
    scores = (np.random.default_rng(0).normal(size=50) + is_positive).round()
    wins = (np.sign(scores[:20, None] - scores[20:]) + 1) / 2
    error = np.sqrt(wins.mean(axis=1).var(ddof=1) / 20 + wins.mean(axis=0).var(ddof=1) / 30)
    assert auc_interval(scores, is_positive, None) == pytest.approx(stats.norm.interval(0.95, wins.mean(), error))


def test_a_perfect_auc_is_not_certain():
    rows = np.arange(40)
    assert auc_interval(rows * 1.0, rows >= 20, None) == wilson(20, 20)
    assert auc_interval(rows * 1.0, rows >= 20, rows // 4) == wilson(5, 5)


def test_repeating_each_subjects_row_does_not_narrow_the_interval_of_the_auc():
    is_positive = np.arange(80) % 2 == 0
    scores = np.random.default_rng(0).normal(size=80) + is_positive
    subjects = np.repeat(np.arange(80), 5)
    repeated = auc_interval(scores[subjects], is_positive[subjects], subjects)
    assert repeated == pytest.approx(auc_interval(scores, is_positive, None), abs=0.04)


def test_the_paired_test_is_mcnemars_and_counts_a_subject_once():
    first = np.arange(30) < 12
    second = (np.arange(30) >= 9) & (np.arange(30) < 14)
    subjects = np.repeat(np.arange(30), 6)
    expected = pytest.approx(stats.binomtest(2, 11).pvalue)
    assert paired_p(first, second, None) == expected
    assert paired_p(first[subjects], second[subjects], subjects) == expected
    assert paired_p(first, first, None) == 1


def test_unequal_differences_have_the_p_of_every_flip_of_their_signs():
    differences = np.array([3.0, 1, 4, -1, 5, 2, -2, 6])
    exact = stats.permutation_test((differences,), np.sum, permutation_type="samples").pvalue
    assert paired_p(differences, np.zeros(8), None) == pytest.approx(exact, abs=0.006)


def test_the_training_error_is_called_optimistic_and_only_folds_are_approximate():
    analysis = analyse(table(*clouds(60, 2, 2)))
    texts = {kind: page_text(model_page(analysis, Scheme(kind))) for kind in ("train", "holdout", "folds")}
    assert "optimistic" in texts["train"] and "interval" not in texts["train"]
    assert "95% interval" in texts["holdout"] and "approximate" not in texts["holdout"]
    assert "approximate 95% interval" in texts["folds"]


def test_copies_are_not_independent_rows():
    X, y = clouds(40, 3, 2)
    metrics = Metrics(evaluate_scheme(table(np.tile(X, (5, 1)), np.tile(y, 5)), Scheme()).predictions)
    assert metrics.error_interval == wilson(metrics.predictions.errors // 5, 40)


def patients_file(path, first, counts):
    """Each patient has four rows, and the classes are far apart."""
    kinds = ["well"] * counts[0] + ["ill"] * counts[1]
    rows = [f"p{first + i},{100 * (kind == 'ill') + i + j},{kind}" for i, kind in enumerate(kinds) for j in range(4)]
    return written(path, "\n".join(["patient,level,kind", *rows]))


def test_a_test_files_new_subjects_are_its_units_and_training_sets_its_baseline(genclf, tmp_path):
    train = patients_file(tmp_path / "train.csv", 0, (8, 4))
    test = patients_file(tmp_path / "test.csv", 50, (3, 7))
    _code, out, _messages = genclf("fit", train, "--test", test, "--json")
    evaluation = json.loads(out)["evaluation"]
    assert "error_interval" not in evaluation["train"]
    for result in (evaluation["test"], evaluate(read_table(train), test=read_table(test))):
        assert tuple(result["error_interval"]) == wilson(0, 10)
        assert result["baseline_errors"] == 28


def test_new_subjects_are_gaps_once_their_column_is_a_feature(genclf, tmp_path):
    train = patients_file(tmp_path / "train.csv", 0, (8, 4))
    test = patients_file(tmp_path / "test.csv", 50, (3, 7))
    genclf("fit", train, "--test", test, "-o", tmp_path / "work.genclf")
    document = open_source(tmp_path / "work.genclf").project.document
    assert Metrics(evaluate_scheme(document, Scheme("test")).predictions).subject_count == 10
    spec = ModelSpec(model="naive-bayes", features=("patient", "level"), group=False)
    predictions = evaluate_scheme(replace(document, spec=spec), Scheme("test")).predictions
    assert (predictions.rows, predictions.errors) == (40, 0)


def test_the_luckiest_of_many_models_on_noise_is_not_recommended():
    subjects = np.repeat(np.arange(24), 3)
    rng = np.random.default_rng(1)
    X = np.column_stack([noise_by_subject(rng, subjects), noise_by_subject(rng, subjects), subjects])
    document = replace(table(X, subjects % 2), spec=ModelSpec(group="x3"))
    ranking = rank_models(document, Scheme(folds=2))
    page = page_of_ranks(ranking, Scheme(folds=2))
    assert ranking.ranks[0].error_rate < 0.45
    assert page.best is None and "No model clearly beats" in page_text(page)
