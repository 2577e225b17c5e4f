"""Whatever is dropped or ignored, in a fit or in new rows, gives a Python caller a warning."""

import warnings

import numpy as np
import pandas as pd
import pytest

from core.files.saved.model import load_model
from genclf import Dataset, ModelSpec, NoticeWarning, evaluate, fit, rank, statistics
from tests.making import clouds

X = pd.DataFrame(np.random.default_rng(0).normal(size=(30, 2)), columns=["height", "weight"])
Y = ["a", "b"] * 15
SKY = ["sun", "rain", "sun"] * 10
WITH_A_GAP = X.assign(weight=[np.nan, *X.weight[1:]])
METHODS = ["predict", "posterior", "choose", "risk"]
TEXTS = ["see you at lunch today", "are you at home zebedee", "claim your free prize now", "free prize for you now"]


def codes_of(call, *arguments, **keywords):
    with pytest.warns(NoticeWarning) as caught:
        call(*arguments, **keywords)
    assert {warning.filename for warning in caught} == {__file__}
    return [warning.message.notice.code for warning in caught]


def notices_of(answer, X):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        answer(X)
    assert all(one.category is NoticeWarning and one.filename == __file__ for one in caught)
    return [one.message.notice for one in caught]


@pytest.mark.parametrize("call", [fit, evaluate, rank, statistics])
@pytest.mark.parametrize(
    ("frame", "y", "code"),
    [
        (X.assign(sky=SKY), Y, "text-column"),
        (X.assign(id=range(30)), Y, "identifier"),
        (X.assign(same=1), Y, "constant-column"),
        (WITH_A_GAP, Y, "incomplete-rows"),
        (X, [None, *Y[1:]], "unlabelled-rows"),
    ],
)
def test_a_column_or_row_that_is_left_out_gives_one_warning(call, frame, y, code):
    assert codes_of(call, Dataset.from_arrays(frame, y)).count(code) == 1


def test_a_setting_without_effect_gives_a_warning():
    assert codes_of(fit, Dataset.from_arrays(X, Y), ModelSpec(l2=1)) == ["idle-setting"]


def test_a_setting_of_the_model_that_the_table_gets_gives_none():
    model = fit(Dataset.from_arrays(SKY, Y), ModelSpec(alpha=2))
    assert model.spec.alpha == 2
    assert [notice.code for notice in model.notices] == ["default-model"]


def test_predict_warns_of_an_unseen_word_and_of_an_unknown_column():
    model = fit(Dataset.from_arrays(pd.DataFrame({"sky": SKY}), Y))
    assert codes_of(model.predict, pd.DataFrame({"sky": ["fog"]})) == ["unseen-value"]
    assert codes_of(model.predict, pd.DataFrame({"sky": ["sun"], "wind": [3]})) == ["ignored-column"]


def test_evaluate_warns_of_test_rows_that_it_does_not_judge():
    data = Dataset.from_arrays(X, Y)
    logistic = ModelSpec(model="logistic")
    assert codes_of(evaluate, data, logistic, test=Dataset.from_arrays(WITH_A_GAP + 1, Y)) == ["no-answer"]
    assert codes_of(evaluate, data, test=Dataset.from_arrays(X + 1, ["c", *Y[1:]])) == [
        "unknown-class",
        "test-not-judged",
    ]
    assert codes_of(evaluate, data, test=Dataset.from_arrays(X + 1, [None, *Y[1:]])) == ["test-not-judged"]


def test_evaluate_and_rank_take_the_sentences_that_fit_takes():
    def messages(numbers):
        texts = [f"win a free prize {n}" if n % 2 else f"see you in room {n}" for n in numbers]
        return Dataset.from_arrays(pd.DataFrame({"text": texts}), [n % 2 for n in numbers])

    data = messages(range(1, 10))
    assert evaluate(data, folds=3).errors == 0
    assert rank(data, folds=3)[0]["errors"] == 0
    with pytest.warns(NoticeWarning, match="never seen"):
        result = evaluate(data, test=messages(range(20, 26)))
    assert (result.rows, result.errors) == (6, 0)


def test_evaluate_warns_of_held_out_rows_that_get_no_answer():
    frame = pd.DataFrame({"sky": ["sun", "rain"] * 4 + ["sun"], "road": ["dry", "wet"] * 4 + ["wet"]})
    data = Dataset.from_arrays(frame, ["a", "b"] * 4 + ["a"])
    assert codes_of(evaluate, data, ModelSpec(alpha=0), folds="loo") == ["no-answer"]


def test_evaluate_warns_of_a_test_that_the_model_has_seen():
    patients = [f"P{n % 10}" for n in range(30)]
    data = Dataset.from_arrays(X.assign(patient=patients), Y)
    again = Dataset.from_arrays((X + 1).assign(patient=patients), Y)
    others = Dataset.from_arrays((X + 1).assign(patient=[f"Q{name}" for name in patients]), Y)
    assert codes_of(evaluate, data, test=data) == ["test-is-training"]
    assert codes_of(evaluate, data, test=again) == ["test-has-subjects"]
    assert [notice.code for notice in evaluate(data, test=others).notices] == ["subject"]


@pytest.mark.parametrize("method", METHODS)
def test_an_unseen_word_is_named_once_and_a_hashed_one_is_not(tmp_path, method):
    dataset = Dataset.from_arrays(pd.DataFrame({"text": TEXTS * 2}), list("aabb") * 2)
    model = fit(dataset, ModelSpec(model="naive-bayes", text=["text"]))
    model.save(tmp_path / "m.json")
    for one in (model, load_model(tmp_path / "m.json")):
        (notice,) = notices_of(getattr(one, method), pd.DataFrame({"text": ["zebedee wins gold", "gold prize"]}))
        assert notice.values["words"] == ["gold", "wins"]
        assert notices_of(getattr(one, method), pd.DataFrame({"text": ["zebedee at lunch"]})) == []


@pytest.mark.parametrize("method", METHODS)
def test_an_unseen_category_or_number_and_a_strange_column_are_named(method):
    frame = pd.DataFrame({"colour": list("rgrgrg"), "rooms": [1, 2, 1, 2, 2, 1]})
    model = fit(Dataset.from_arrays(frame, list("aaabbb")), ModelSpec(model="naive-bayes", categorical=["rooms"]))
    new = pd.DataFrame({"colour": ["mauve"], "rooms": [7], "postcode": ["x"]})
    said = " ".join(notice.message for notice in notices_of(getattr(model, method), new))
    assert [said.count(word) for word in ("mauve", "7", "postcode")] == [1, 1, 1]
    assert notices_of(getattr(model, method), frame) == []


def test_a_value_outside_a_transform_is_counted():
    X, y = clouds(40, 2, 2)
    model = fit(Dataset.from_arrays(np.exp(X), y), ModelSpec(transform={"x1": "log"}))
    assert [notice.code for notice in notices_of(model.predict, [[-1, 1]])] == ["outside-domain"]


@pytest.mark.parametrize("method", METHODS)
def test_a_row_without_an_answer_is_counted(method):
    model = fit(Dataset.from_arrays(*clouds(40, 2, 2)), ModelSpec(model="logistic"))
    (notice,) = notices_of(getattr(model, method), [[0, np.nan], [0, 0]])
    assert (notice.code, notice.values["count"]) == ("no-answer", 1)
