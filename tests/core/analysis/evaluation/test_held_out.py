"""Subjects and copies: nothing that is held out may reach the fit."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.model_selection import LeaveOneGroupOut, cross_val_predict

from core import Dataset, ModelSpec
from core.analysis.analysis import analyse
from core.analysis.document import Document, Scheme
from core.analysis.evaluation.cross_validation import evaluate_scheme
from core.analysis.evaluation.learning_curves import learning_curves
from core.analysis.evaluation.metrics import Metrics
from core.analysis.evaluation.ranking import rank_models
from core.explanations.pages.evaluate import model_page
from core.files.project import Project
from core.files.saved.project import load_project, save_project
from core.fitting.fit import fit
from core.fitting.folds import groups_of
from tests.making import clouds, page_text, scene_of, table

LDA = LinearDiscriminantAnalysis(solver="lsqr")


def repeated_noise(name="patient", subjects=24, repeats=9, words=True):
    """Each subject has a place of its own, which says nothing about its class."""
    random = np.random.default_rng(0)
    who = np.repeat(range(subjects), repeats)
    X = random.normal(size=(subjects, 20))[who] + random.normal(0, 0.1, (len(who), 20))
    frame = pd.DataFrame(X, columns=[f"f{j}" for j in range(20)])
    frame.insert(3, name, [f"s{number}" for number in who] if words else who + 100)
    return frame, np.array(["ill", "well"])[who % 2], who


def document_of(frame, y, **settings):
    return Document(Dataset.from_arrays(frame, y), ModelSpec(**settings))


@pytest.mark.parametrize(
    ("name", "words"),
    [("patient", True), ("Subject ID", False), ("speaker_no", False), ("患者编号", False), ("jar", True)],
)
def test_leaving_one_out_leaves_out_a_subject_which_is_no_feature(name, words):
    frame, y, who = repeated_noise(name, words=words)
    document = document_of(frame, y)
    expected = cross_val_predict(LDA, frame.drop(columns=name), y, groups=who, cv=LeaveOneGroupOut())
    found = evaluate_scheme(document, Scheme("loo")).predictions
    assert np.array(found.classes)[found.chosen].tolist() == expected.tolist()
    assert name not in analyse(document).model.inputs


@pytest.mark.parametrize("scheme", [Scheme("folds"), Scheme("holdout", 0.3, seed=2)])
def test_no_subject_is_split_between_folds(scheme):
    frame, y, who = repeated_noise()
    folds = evaluate_scheme(document_of(frame, y), scheme).folds
    assert pd.Series(folds).groupby(who).nunique().max() == 1 < len(set(folds))


@pytest.mark.usefixtures("rough_learning_curves")
def test_noise_that_is_measured_repeatedly_fools_no_evaluation_unless_the_subject_is_declined():
    frame, y, _who = repeated_noise()
    document = document_of(frame, y)
    assert min(rank.error_rate for rank in rank_models(document, Scheme()).ranks if not rank.failure) > 0.2
    assert min(errors[-1] for errors in learning_curves(document, Scheme()).errors.values()) > 0.3
    tuning = fit(document.dataset, ModelSpec(tune=True, shared=True)).tuning
    assert tuning.chosen.brier > 0.4
    assert "held out together: 24 subjects" in page_text(model_page(analyse(document), Scheme()))
    declined = document_of(frame, y, group=False)
    assert Metrics(evaluate_scheme(declined, Scheme()).predictions).error_rate < 0.05


@pytest.mark.parametrize("name", ["patient age", "subjective", "colour"])
def test_a_column_that_only_resembles_a_subject_is_none(name):
    frame, y, _who = repeated_noise(name, words=False)
    assert groups_of(Dataset.from_arrays(frame, y), ModelSpec()).ids is None


def test_the_command_takes_a_named_subject_and_a_project_keeps_it(genclf, tmp_path):
    frame, y, _who = repeated_noise("batch", words=False)
    frame.assign(kind=y).to_csv(tmp_path / "t.csv", index=False)
    code, out, _ = genclf("fit", tmp_path / "t.csv", "--group", "batch", "--folds", "5", "--json")
    assert code == 0 and json.loads(out)["evaluation"]["cv"]["errors"] > 50
    assert genclf("fit", tmp_path / "t.csv", "--group", "nobody")[0] == 2
    for group in ("batch", False):
        document = document_of(frame, y, group=group)
        save_project(tmp_path / "p.genclf", Project(document, scene_of(document).view))
        assert load_project(tmp_path / "p.genclf").document.spec.group == group


def test_copies_are_held_out_together_but_not_rows_that_are_equal_by_chance():
    X, y = clouds(60)
    folds = evaluate_scheme(table(np.tile(X, (2, 1)), np.tile(y, 2)), Scheme()).folds
    assert folds[:60].tolist() == folds[60:].tolist()
    assert groups_of(Dataset.from_arrays(np.tile(X.round(), (2, 1)), np.tile(y, 2)), ModelSpec()).ids is None


def test_a_test_file_that_the_model_has_seen_is_said_to_be_so_beside_its_error(genclf):
    assert "holds the training rows" in genclf("fit", "example:iris", "--test", "example:iris")[1]
    X, y = clouds(100)
    for rows, words in ((slice(40, 100), "20 of the 60 test rows are copies"), (slice(60, 100), None)):
        document = replace(table(X[:60], y[:60]), test=Dataset.from_arrays(X[rows], y[rows]))
        text = page_text(model_page(analyse(document), Scheme("test")))
        assert words in text if words else "training rows" not in text


def test_a_patients_name_beside_their_id_is_no_feature_and_is_not_saved(genclf, tmp_path):
    frame, y, who = repeated_noise(repeats=3)
    frame.assign(person=[f"Person {number}" for number in who], kind=y).to_csv(tmp_path / "t.csv", index=False)
    code, _, error = genclf("fit", tmp_path / "t.csv", "--model", "naive-bayes", "-o", tmp_path / "m.json")
    assert code == 0 and "identifiers: person" in error
    assert "Person" not in (tmp_path / "m.json").read_text("utf-8")


def test_test_rows_without_a_known_class_are_counted_beside_the_error():
    X, y = clouds(100, 2, 2)
    test = Dataset.from_arrays(X[60:], [*y[60:95], *[7] * 5])
    document = replace(table(X[:60], y[:60]), test=test)
    assert "5 of the 40 test rows have none" in page_text(model_page(analyse(document), Scheme("test")))
