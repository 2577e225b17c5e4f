"""A model tells a Python caller of whatever it ignores in new rows."""

import warnings

import numpy as np
import pandas as pd
import pytest

from core import Dataset, ModelSpec, fit
from core.files.saved.model import load_model
from core.notices import NoticeWarning
from tests.making import clouds

METHODS = ["predict", "posterior", "choose", "risk"]
TEXTS = ["see you at lunch today", "are you at home zebedee", "claim your free prize now", "free prize for you now"]


def notices_of(answer, X):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        answer(X)
    assert all(one.category is NoticeWarning and one.filename == __file__ for one in caught)
    return [one.message.notice for one in caught]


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
