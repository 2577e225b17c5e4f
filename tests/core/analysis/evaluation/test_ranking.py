"""Every model, judged on the same folds."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.model_selection import PredefinedSplit, cross_val_score

from core import ModelSpec
from core.analysis.analysis import analyse
from core.analysis.document import Scheme
from core.analysis.evaluation.cross_validation import assign_folds, evaluate_scheme
from core.analysis.evaluation.metrics import Metrics
from core.analysis.evaluation.ranking import rank_models
from core.explanations.pages.ranking import ranking_page
from core.fitting.folds import Groups
from tests.making import EVERY_MODEL, clouds, page_text, table

LDA = LinearDiscriminantAnalysis(solver="lsqr")


def test_no_model_is_recommended_that_fails_to_beat_the_commonest_class():
    X = np.random.default_rng(3).normal(size=(300, 4))
    y = np.arange(300) < 18
    page = ranking_page(analyse(table(X, y)), Scheme())
    ranking = rank_models(table(X, y), Scheme())
    assert (ranking.ranks[0].name, ranking.ranks[0].errors) == ("Baseline", 18)
    assert page.best is None and "No model does better than always predicting False" in page_text(page)


def test_the_ranking_counts_an_unanswered_row_as_wrong():
    X, y = clouds(150)
    X[::10, 0] = np.nan
    document = table(X, y)
    ranks = {rank.name: rank for rank in rank_models(document, Scheme()).ranks}
    logistic = evaluate_scheme(replace(document, spec=ModelSpec(model="logistic")), Scheme()).predictions
    assert (ranks["Logistic regression"].unanswered, ranks["LDA"].unanswered) == (15, 0)
    assert ranks["Logistic regression"].errors == logistic.errors + 15
    assert {rank.rows for rank in ranks.values() if not rank.failure} == {150}


def test_the_ranking_has_every_model_on_the_same_folds():
    X, y = clouds(150)
    ranking = rank_models(table(X, y), Scheme())
    ranks = {rank.name: rank for rank in ranking.ranks}
    rates = 1 - cross_val_score(LDA, X, y, cv=PredefinedSplit(assign_folds(Groups(y), Scheme())))
    assert set(ranks) == {*EVERY_MODEL, "Baseline"} - {"Naive Bayes"}  # which is Gaussian naive Bayes here
    assert ranks["LDA"].error_rate == pytest.approx(rates.mean())
    measures = Metrics(evaluate_scheme(table(X, y), Scheme()).predictions)
    assert (ranks["LDA"].balanced_accuracy, ranks["LDA"].auc) == pytest.approx(
        (measures.balanced_accuracy, measures.auc)
    )
    assert ranking.best is ranking.ranks[0] and ranking.baseline not in ranking.as_good
    assert [rank.error_rate for rank in ranks.values()] == sorted(rank.error_rate for rank in ranks.values())


@pytest.mark.parametrize("pca", [None, 3])
def test_sharing_the_folds_changes_no_models_result(pca):
    document = table(*clouds(120, 6, 3), ModelSpec(pca=pca))
    for rank in rank_models(document, Scheme(folds=3)).models:
        alone = Metrics(evaluate_scheme(replace(document, spec=rank.spec), Scheme(folds=3)).predictions)
        assert rank.error_rate == pytest.approx(alone.error_rate), rank.name
        assert np.isnan(rank.log_loss) or rank.log_loss == pytest.approx(alone.losses.mean()), rank.name
