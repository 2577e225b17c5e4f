import csv
import io
import json
import re
import runpy
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import GaussianNB, MultinomialNB

from core import Dataset, ModelSpec, Refusal, fit
from core.analysis.document import Document, Scheme, View
from core.analysis.evaluation.cross_validation import evaluate_scheme
from core.content.plain import plain_text
from core.data.words import words_of
from core.explanations.pages.probe import probe_content
from core.explanations.pages.readout import readout
from core.files.project import Project
from core.files.saved.model import load_model
from core.files.saved.project import load_project, save_project
from core.plane.probing import probe_at, probed
from tests.making import scene_of, written
from tests.messages import PEERS, messages, peer_posterior


@pytest.mark.parametrize(("x", "nearest"), [(-7.0, 0), (2.7, 3), (500.0, 59)])
def test_with_messages_along_an_axis_a_place_is_the_nearest_message(x, nearest):
    dataset = Dataset.from_arrays(*messages(60, classes=1))
    scene, place = scene_of(Document(dataset, ModelSpec(model="naive-bayes"))), np.array([x, 0.0])
    assert dataset.columns[0].levels[nearest] in readout(scene, place)
    assert probe_at(scene.plane, place) == {"text": nearest}


def test_words_are_runs_of_letters_and_chinese_is_cut_into_pairs():
    assert words_of("I won't GO_2 a Café") == ["won", "go_2", "café"]
    assert words_of("免费领取iPhone，好") == ["免费", "费领", "领取", "iphone", "好"]
    assert words_of("पानी मीठा है, நல்ல ❤️ok") == ["पानी", "मीठा", "है", "நல்ல", "ok"]
    assert words_of("お茶がラー・メン") == ["お茶", "茶が", "がラ", "ラー", "メン"]


@pytest.mark.parametrize("words", PEERS)
@pytest.mark.parametrize("classes", [2, 3])
def test_new_messages_get_scikit_learns_posterior_also_from_a_saved_model(words, classes, tmp_path):
    (train, y), queries = messages(classes=classes), messages(30, classes, seed=5)[0] + " unheard"
    model = fit(Dataset.from_arrays(train, y), ModelSpec(model="naive-bayes", words=words, alpha=0.5))
    model.save(tmp_path / "m.json")
    expected = peer_posterior(train, y, queries, words, 0.5)
    for own in (model, load_model(tmp_path / "m.json")):
        np.testing.assert_allclose(own.posterior(queries), expected, atol=1e-12)
        np.testing.assert_allclose(own.posterior(queries.text.tolist()), expected, atol=1e-12)
    saved = (tmp_path / "m.json").read_text()
    assert json.loads(saved)["version"] == 3 and train.text[0] not in saved

    z, counter = model.contrast(), CountVectorizer(vocabulary=model.terms, binary=words == "presence")
    np.testing.assert_allclose(counter.transform(queries.text) @ z.w + z.b, np.log(expected[:, 0] / expected[:, 1]))


@pytest.mark.parametrize("min_count", [1, 4])
def test_a_fold_knows_only_the_words_of_its_own_training_rows(min_count):
    train, y = messages(60)
    spec = ModelSpec(model="naive-bayes", min_count=min_count)
    found = evaluate_scheme(Document(Dataset.from_arrays(train, y), spec), Scheme(folds=3))
    for fold in range(3):
        held = found.folds == fold
        expected = peer_posterior(train[~held], y[~held], train[held], min_df=min_count)
        np.testing.assert_allclose(np.diff(found.predictions.scores[held]), np.diff(np.log(expected)))


@pytest.mark.parametrize("words", PEERS)
@pytest.mark.parametrize("min_count", [2, 5])
def test_the_least_count_of_a_word_is_scikit_learns_min_df_also_in_a_saved_model(words, min_count, tmp_path):
    train, y = messages(40)
    queries = messages(20, seed=5)[0]
    model = fit(Dataset.from_arrays(train, y), ModelSpec("naive-bayes", words=words, min_count=min_count))
    model.save(tmp_path / "m.json")
    assert len(model.terms) < len(CountVectorizer().fit(train.text).vocabulary_)
    for own in (model, load_model(tmp_path / "m.json")):
        np.testing.assert_allclose(own.posterior(queries), peer_posterior(train, y, queries, words, min_df=min_count))


def test_a_least_count_that_no_word_reaches_is_refused():
    with pytest.raises(Refusal, match="No word is in 41 training messages"):
        fit(Dataset.from_arrays(*messages(40)), ModelSpec("naive-bayes", min_count=41))


def test_a_table_of_messages_needs_no_option_to_fit_test_and_predict(genclf, tmp_path):
    (train, y), (test, truth) = messages(), messages(40, seed=3)
    train.assign(kind=y).to_csv(tmp_path / "train.csv", index=False)
    test.assign(kind=truth).to_csv(tmp_path / "test.csv", index=False)
    arguments = "fit", tmp_path / "train.csv", "--test", tmp_path / "test.csv"
    status, printed, notices = genclf(*arguments, "--json", "-o", tmp_path / "m.json")
    expected = peer_posterior(train, y, test)
    assert status == 0 and "naive Bayes on their words" in notices and "Never seen" not in notices
    log_loss = -np.log(expected[np.arange(40), np.arange(40) % 2]).mean()
    assert json.loads(printed)["evaluation"]["test"]["log_loss"] == pytest.approx(log_loss)
    rows = list(csv.reader(io.StringIO(genclf("predict", tmp_path / "m.json", tmp_path / "test.csv")[1])))
    np.testing.assert_allclose(np.array([row[-2:] for row in rows[1:]], float), expected)
    assert [genclf(*arguments, "-o", tmp_path / f"m.{end}")[0] for end in ("csv", "md", "genclf", "py")] == [0, 0, 0, 2]
    assert genclf(*arguments, "--categorical", "text", "--model", "naive-bayes")[0] == 0


def test_words_multiply_with_other_columns_and_a_missing_message_drops_out():
    train, y = messages()
    train = train.assign(constant=1.0, size=np.random.default_rng(0).normal(y == "spam"))
    model = fit(Dataset.from_arrays(train, y), ModelSpec(model="naive-bayes"))
    by_size = GaussianNB(var_smoothing=0).fit(train[["size"]], y).predict_proba(train[["size"]])
    both = by_size * peer_posterior(train, y, train)
    np.testing.assert_allclose(model.posterior(train), both / both.sum(axis=1, keepdims=True))
    np.testing.assert_allclose(model.posterior(train.assign(text=None)), by_size)
    assert model.terms[:3] == ("constant", "size", "text: w0x") and model.contrast().w[0] == 0


def test_the_probe_gives_each_words_push():
    frame = pd.DataFrame({"text": ["win win cash", "win now", "see you now", "you there"]})
    model = fit(Dataset.from_arrays(frame, list("sshh")), ModelSpec(model="naive-bayes", text="text"))
    shown = plain_text(probe_content(*probed(model, View(probe={}, probe_texts={"text": "Win, WIN a car"}))))
    assert f"−{2 * np.log(4):.2f}" in next(line for line in shown.splitlines() if "win ×2" in line)
    assert "ignored: car" in shown


def test_the_canvas_puts_each_message_at_its_log_likelihoods_and_on_its_side_of_the_boundary():
    train, y = messages()
    scene = scene_of(Document(Dataset.from_arrays(train, y), ModelSpec(model="naive-bayes", costs={"spam": 50})))
    counts = CountVectorizer().fit_transform(train.text)
    np.testing.assert_allclose(scene.markers.places, counts @ MultinomialNB().fit(counts, y).feature_log_prob_.T)
    (line,) = scene.boundary(scene.viewport(300, 200))
    np.testing.assert_allclose(line[:, 0] - line[:, 1], np.log(50), atol=1e-6)


def test_a_project_keeps_whether_its_texts_are_words(tmp_path):
    dataset = Dataset.from_arrays(*messages())
    for categorical, bags in (((), ["text"]), (["text"], [])):
        spec = ModelSpec(model="naive-bayes", categorical=categorical)
        save_project(tmp_path / "p.genclf", Project(Document(dataset, spec), View()))
        document = load_project(tmp_path / "p.genclf").document
        assert list(fit(document.dataset, document.spec).bags) == bags


def test_columns_of_counts_are_multinomial_on_request(genclf, tmp_path):
    random, y = np.random.default_rng(0), np.arange(60) % 3
    X = random.poisson(random.uniform(0, 4, (3, 5))[y]) * [1, 1, 0, 1, 1]
    pd.DataFrame(X).add_prefix("n").assign(label=y).to_csv(tmp_path / "t.csv", index=False)
    for end in ("json", "py", "md"):
        flags = "--model", "naive-bayes", "--multinomial", "n*", "-o", tmp_path / f"m.{end}"
        assert genclf("fit", tmp_path / "t.csv", *flags)[0] == 0
    expected = MultinomialNB().fit(X, y).predict_proba(X)
    np.testing.assert_allclose(load_model(tmp_path / "m.json").posterior(X), expected)
    np.testing.assert_allclose(runpy.run_path(tmp_path / "m.py")["posterior"](X), expected)
    with pytest.raises(Refusal, match="Row 1 of x3 is -1"):
        fit(Dataset.from_arrays(X - np.eye(5)[2], y), ModelSpec(model="naive-bayes", multinomial="*"))


def test_a_column_of_0_and_1_under_a_gaussian_is_offered_bernoulli():
    random = np.random.default_rng(0)
    dataset = Dataset.from_arrays(
        np.column_stack([random.integers(0, 2, 40), random.normal(size=40)]), np.arange(40) % 2
    )
    (notice,) = fit(dataset).notices
    assert "x1" in notice.message and "x2" not in notice.message
    remedied = fit(dataset, ModelSpec(**notice.remedies[0].settings))
    assert remedied.spec.bernoulli == ("x1",) and not remedied.notices


def test_a_model_that_release_2_saved_keeps_its_own_words(tmp_path):
    training = Dataset.from_arrays([["おいしい"], ["まずい"]], ["good", "bad"], ["text"])
    early = replace(training, columns=(replace(training.columns[0], early_words=True),))
    fit(early, ModelSpec("naive-bayes", text=["text"])).save(tmp_path / "m.json")
    text, count = re.subn(r',\s*"early_words":\s*true', "", (tmp_path / "m.json").read_text(encoding="utf-8"))
    assert count == 1
    model = load_model(written(tmp_path / "m.json", text))
    np.testing.assert_allclose(model.posterior([["おいしい"]]), [[1 / 3, 2 / 3]])  # a whole run is one word
