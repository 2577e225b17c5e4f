"""Whatever is dropped or ignored gives a Python caller a warning."""

import numpy as np
import pandas as pd
import pytest

from genclf import Dataset, ModelSpec, NoticeWarning, evaluate, fit, rank, statistics

X = pd.DataFrame(np.random.default_rng(0).normal(size=(30, 2)), columns=["height", "weight"])
Y = ["a", "b"] * 15
SKY = ["sun", "rain", "sun"] * 10
WITH_A_GAP = X.assign(weight=[np.nan, *X.weight[1:]])


def codes_of(call, *arguments, **keywords):
    with pytest.warns(NoticeWarning) as caught:
        call(*arguments, **keywords)
    assert {warning.filename for warning in caught} == {__file__}
    return [warning.message.notice.code for warning in caught]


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
