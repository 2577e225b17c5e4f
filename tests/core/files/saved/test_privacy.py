"""What a saved model, project, script, pickle or report gives away of the training rows."""

import json
import pickle
import re
import runpy
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import BernoulliNB, MultinomialNB

from core import Dataset, ModelSpec, Refusal, fit
from core.analysis.analysis import analyse
from core.analysis.document import Document, Notes, View
from core.analysis.edits.data import remove_points
from core.analysis.edits.settings import set_spec
from core.files.export.formats import export
from core.files.export.report import Report
from core.files.project import Project
from core.files.saved.model import load_model
from core.files.saved.project import load_project, save_project
from core.files.sources import open_source
from core.notices import NoticeWarning
from genclf.sklearn import Classifier
from tests.making import EVERY_MODEL, clouds, drawing, scene_of, table, written

WIDE = {
    "shared": ModelSpec(shrinkage=0.3),
    "per class": ModelSpec(shrinkage=0.3, shared=False),
    "blended": ModelSpec(shrinkage="auto", pooling=0.4),
}
MESSAGES = {
    "lunch with you today at noon zebedee": "ham",
    "see you at lunch today then": "ham",
    "are you at home today 07700900123": "ham",
    "call 07700900123 when you leave lunch": "ham",
    "free prize claim now quux quux quux quux": "spam",
    "claim your free prize today now": "spam",
    "free entry claim the prize now": "spam",
}
RARE = ["zebedee", "07700900123", "quux"]
WITH_WORKING = EVERY_MODEL | {
    "unlabelled": ModelSpec(unlabelled=True),
    "squares": ModelSpec(degree=2),
    "bins": ModelSpec(model="naive-bayes", bins={"x1": 3}),
    "kernel columns": ModelSpec(model="naive-bayes", kernel=["x1", "x2"]),
}
KERNELS = [ModelSpec(model="kernel"), ModelSpec(model="naive-bayes", kernel=["x1"])]
LEAVING_OUT = {
    "categories": ModelSpec(model="naive-bayes"),
    "bins": ModelSpec(model="naive-bayes", bins={"x": 3}, categorical=["rooms"]),
    "indicators": ModelSpec(features=["town", "x"], costs={"elm": 2, "secret": 3}),
    "priors": ModelSpec(priors={"elm": 1, "fir": 2, "secret": 3}),
    "unlabelled": ModelSpec(model="naive-bayes", unlabelled=True),
}
TABLE = """name,mail,ward,x,kind
Ann,ann@example.org,north,1.5,a
Bob,bob@example.org,south,2.5,a
Cyd,cyd@example.org,north,3.25,a
Dee,dee@example.org,south,4.5,a
Eve,eve@example.org,north,6.5,b
Fay,fay@example.org,south,7.5,b
Gus,gus@example.org,south,9.5,b
"""


def exported(path, document, with_rows=False, **view):
    export(path, Report(scene_of(document, **view), with_rows=with_rows))
    return path.read_text("utf-8")


def wide_table():
    y = np.repeat([0, 1, 2], 6)
    X = np.random.default_rng(0).normal(size=(18, 40)) + y[:, None]
    return X * np.geomspace(1e-4, 1e4, 40), y


def other_rows_with_the_same_moments(X, y):
    """Each class's rows are mixed by a rotation that keeps their mean, and so their scatter."""
    mixed = X.copy()
    random = np.random.default_rng(1)
    for k in np.unique(y):
        basis = np.linalg.qr(np.column_stack([np.ones(6), random.normal(size=(6, 5))]))[0][:, 1:]
        rotation = np.linalg.qr(random.normal(size=(5, 5)))[0]
        mixed[y == k] = X[y == k].mean(axis=0) + basis @ rotation @ basis.T @ X[y == k]
    return mixed


def wide_vectors(suffix, X, y, spec, folder):
    if suffix == "pickle":
        model = pickle.loads(pickle.dumps(fit(Dataset.from_arrays(X, y), spec)))
        assert model.moments is None
        return model.classifier.covariance(0).residuals
    text = exported(folder / f"m.{suffix}", table(X, y, spec))
    if suffix == "py":
        return runpy.run_path(str(folder / "m.py"))["EIGENVECTORS"]
    return np.array(json.loads(text)["fitted"]["eigenvectors"])


def messages():
    return Dataset.from_arrays(pd.DataFrame({"text": list(MESSAGES)}), list(MESSAGES.values()))


def telltale_table(spec):
    """Its values have three digits, which any report would print in full, and which no mean has."""
    X, y = clouds(60, 2, 2)
    X = np.round(X * 40 + 500)
    labels = [None if spec.unlabelled and row % 5 == 4 else "ab"[k] for row, k in enumerate(y)]
    return X, table(X, labels, spec)


def rows_in(text, X):
    numbers = re.findall(r"\d+(?:\.\d+)?", text)
    neighbours = set(pairwise(map(float, numbers)))
    return [row for row in X.tolist() if tuple(row) in neighbours]


def with_a_secret_class(spec, town, value):
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"town": ["Ayr", "Ely"] * 12, "x": random.normal(size=24), "rooms": [1, 2, 3] * 8})
    frame.loc[20:] = [town, value, value]
    dataset = Dataset.from_arrays(frame, ["elm"] * 10 + ["fir"] * 10 + ["secret"] * 4)
    return Document(dataset, replace(spec, classes=("elm", "fir")))


@pytest.fixture
def patients(tmp_path):
    return written(tmp_path / "t.csv", TABLE)


def texts(dataset, name):
    j = dataset.names.index(name)
    return [dataset.columns[j].levels[int(cell)] for cell in dataset.column(j)]


@pytest.mark.parametrize("suffix", ["json", "py", "pickle"])
@pytest.mark.parametrize("name", WIDE)
def test_other_rows_with_the_same_moments_are_saved_alike(tmp_path, name, suffix):
    """So nobody can tell from the file which rows it was fitted to. An eigenvector's sign is arbitrary."""
    X, y = wide_table()
    spec = WIDE[name].changed(shrinkage=0.3)
    first = wide_vectors(suffix, X, y, spec, tmp_path)
    second = wide_vectors(suffix, other_rows_with_the_same_moments(X, y), y, spec, tmp_path)
    assert first.shape == (15, 40)
    np.testing.assert_allclose(abs(first) / X.std(axis=0), abs(second) / X.std(axis=0), atol=1e-8)


@pytest.mark.parametrize("spec", WIDE.values(), ids=list(WIDE))
def test_eigenvectors_give_the_answers_of_the_fit(tmp_path, spec):
    X, y = wide_table()
    model = fit(Dataset.from_arrays(X, y), spec)
    rows = (X + X[::-1]) / 2
    rows[0, :7] = np.nan
    model.save(tmp_path / "m.json")
    load_model(tmp_path / "m.json").save(tmp_path / "again.json")
    for restored in (load_model(tmp_path / "again.json"), pickle.loads(pickle.dumps(model))):
        np.testing.assert_allclose(restored.posterior(rows), model.posterior(rows), atol=1e-9)


@pytest.mark.parametrize("suffix", ["json", "csv", "md", "tex", "html"])
def test_no_export_has_a_word_from_fewer_than_three_messages(tmp_path, suffix):
    text = exported(tmp_path / f"m.{suffix}", Document(messages(), ModelSpec(model="naive-bayes")))
    assert "prize" in text
    assert [word for word in RARE if word in text] == []


def test_a_pickle_and_a_printed_model_have_no_message_or_rare_word():
    model = fit(messages(), ModelSpec(model="naive-bayes"))
    classifier = Classifier().fit(pd.DataFrame({"text": list(MESSAGES)}), list(MESSAGES.values()))
    for text in (pickle.dumps(model).decode("latin-1"), pickle.dumps(classifier).decode("latin-1"), str(model)):
        assert "prize" in text
        assert [secret for secret in [*RARE, *MESSAGES] if secret in text] == []


@pytest.mark.parametrize(("words", "peer"), [("counts", MultinomialNB), ("presence", BernoulliNB)])
def test_a_hashed_word_still_counts(tmp_path, words, peer):
    queries = pd.DataFrame({"text": ["zebedee claim", "quux 07700900123 quux", "free lunch"]})
    counter = CountVectorizer().fit(MESSAGES)
    fitted = peer().fit(counter.transform(MESSAGES), list(MESSAGES.values()))
    expected = fitted.predict_proba(counter.transform(queries["text"]))

    model = fit(messages(), ModelSpec(model="naive-bayes", words=words))
    model.save(tmp_path / "m.json")
    load_model(tmp_path / "m.json").save(tmp_path / "again.json")
    for restored in (load_model(tmp_path / "again.json"), pickle.loads(pickle.dumps(model))):
        np.testing.assert_allclose(restored.posterior(queries), expected)


def test_one_word_has_unrelated_hashes_in_two_models(tmp_path):
    hashes = []
    for rows in (slice(None), slice(1, None)):
        texts = pd.DataFrame({"text": list(MESSAGES)[rows]})
        dataset = Dataset.from_arrays(texts, list(MESSAGES.values())[rows])
        terms = json.loads(exported(tmp_path / "m.json", Document(dataset, ModelSpec(model="naive-bayes"))))["terms"]
        hashes.append({term for term in terms if term.startswith("#")})
    assert all(hashes)
    assert hashes[0].isdisjoint(hashes[1])


@pytest.mark.parametrize("spec", WITH_WORKING.values(), ids=list(WITH_WORKING))
def test_a_report_prints_no_row_of_a_table(tmp_path, spec):
    X, document = telltale_table(spec)
    assert rows_in(exported(tmp_path / "r.md", document), X) == []


def test_the_working_has_rows_on_request(tmp_path):
    X, document = telltale_table(ModelSpec())
    assert rows_in(exported(tmp_path / "r.md", document, with_rows=True), X)


def test_a_probe_is_reported_unless_it_is_a_row(tmp_path):
    X, document = telltale_table(ModelSpec())
    assert rows_in(exported(tmp_path / "r.md", document, probe={"x1": X[9, 0], "x2": X[9, 1]}), X) == []
    assert rows_in(exported(tmp_path / "r.md", document, probe={"x1": 123, "x2": 456}), np.array([[123, 456]]))


def test_the_working_on_a_drawing_has_its_points(tmp_path):
    points = np.array([[1.25, 7.5], [2.75, 3.5], [4.25, 6.5]])
    assert rows_in(exported(tmp_path / "r.md", drawing(points, -points)), points)


@pytest.mark.parametrize("spec", KERNELS)
def test_kernels_are_saved_only_on_request_and_never_printed(tmp_path, spec):
    X, y = clouds(30, 2, 2)
    document = table(X, y, spec)
    value = f"{X[3, 0]:.17g}"[:8]
    with pytest.raises(Refusal, match="with_rows"):
        exported(tmp_path / "m.json", document)
    with pytest.raises(Refusal, match="with_rows"):
        fit(document.dataset, spec).save(tmp_path / "m.json")
    assert not (tmp_path / "m.json").exists()
    assert value in exported(tmp_path / "m.json", document, with_rows=True)
    assert value not in Report(scene_of(document), with_rows=True).json().decode()


def test_a_class_of_two_rows_is_named(tmp_path):
    X, y = clouds(30, 2, 2)
    labels = ["pair", "pair", *("ab"[k] for k in y[2:])]
    (notice,) = Report(scene_of(table(X, labels))).privacy_notices
    assert notice.values["names"] == ["pair"]
    assert notice.message in exported(tmp_path / "r.md", table(X, labels))
    with pytest.warns(NoticeWarning, match="pair has only one or two rows"):
        fit(Dataset.from_arrays(X, labels)).save(tmp_path / "m.json")
    assert Report(scene_of(table(X, ["trio"] * 3 + labels[3:]))).privacy_notices == []


def test_a_class_with_a_component_of_one_row_is_named():
    X, y = clouds(60, 2, 2)
    X[0] = 1000
    spec = ModelSpec(model="mixture", shared=False)
    (notice,) = Report(scene_of(table(X, y, spec))).privacy_notices
    assert (notice.code, notice.values["names"]) == ("component-gives-rows", ["0"])


@pytest.mark.parametrize("suffix", ["json", "py", "csv", "md"])
@pytest.mark.parametrize("spec", LEAVING_OUT.values(), ids=list(LEAVING_OUT))
def test_a_file_does_not_depend_on_a_class_that_was_left_out(tmp_path, spec, suffix):
    first = exported(tmp_path / f"m.{suffix}", with_a_secret_class(spec, "Quenby", 70))
    second = exported(tmp_path / f"m.{suffix}", with_a_secret_class(spec, "Ripon", -90))
    assert first == second
    assert "secret" not in first


def test_a_pickle_has_nothing_of_a_class_that_was_left_out():
    document = with_a_secret_class(LEAVING_OUT["indicators"], "Quenby", 70)
    content = pickle.dumps(fit(document.dataset, document.spec))
    assert b"Ely" in content
    assert b"Quenby" not in content
    assert b"secret" not in content


def test_nothing_is_saved_of_a_deleted_row(patients, tmp_path):
    document = remove_points(open_source(patients).project.document, np.array([2]))
    path = tmp_path / "work.genclf"
    save_project(path, Project(document, View()))
    for trace in (b"Cyd", b"cyd@", b"3.25", np.float64(3.25).tobytes()):
        assert trace not in path.read_bytes()
    again = load_project(path).document
    assert texts(again.dataset, "name") == ["Ann", "Bob", "Dee", "Eve", "Fay", "Gus"]
    assert analyse(again).predictions.errors == analyse(document).predictions.errors


def test_an_exercise_from_a_table_has_only_the_models_columns(genclf, patients, tmp_path):
    path = tmp_path / "homework.genclf"
    assert genclf("exercise", patients, "--features", "x", "--ask", "mean", "-o", path)[0] == 0
    assert load_project(path).document.dataset.names == ("x",)
    for trace in (b"Ann", b"mail", b"north"):
        assert trace not in path.read_bytes()


def test_an_exercise_from_a_project_has_no_test_rows_or_other_columns_in_its_steps(genclf, patients, tmp_path):
    document = set_spec(open_source(patients).project.document, model="gaussian", features=["x"], group="ward")
    dataset = document.dataset
    test = dataset.with_rows(np.array([[0, 0, 0, 123.125]]), np.array([0]))
    document = replace(document, test=test)
    document = replace(document, notes=Notes("Notes", (document.as_step(View(), "model", "Look"),)))
    save_project(tmp_path / "work.genclf", Project(document, View(probe={"ward": 1.0, "x": 2.0})))
    path = tmp_path / "homework.genclf"
    assert genclf("exercise", tmp_path / "work.genclf", "--ask", "mean", "-o", path)[0] == 0
    for trace in (b"Ann", b"mail", b"ward", np.float64(123.125).tobytes()):
        assert trace not in path.read_bytes()
    assert load_project(path).document.notes.steps[0].data.names == ("x",)
