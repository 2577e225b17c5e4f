"""`genclf sample` and `predict --fill`, from a saved model alone, and their Python names."""

import csv
import json
from collections import Counter

import numpy as np
import pytest
from PIL import Image

from core.api.generating import fill, sample
from core.api.reading import read_table
from core.data.words import text_of, words_of
from core.files.saved.model import load_model

TABLE = "size,colour,weight,kind\n" + "".join(
    f"{1 + i % 7 + 10 * (i % 2)},{'=red' if i % 2 else 'blue'},{2 + i % 5},{'ab'[i % 2]}\n" for i in range(40)
)
MESSAGES = "text,kind\n" + "".join(
    f"win free cash now secret{i},spam\nsee you at lunch at the library code{i} soon,ham\n" for i in range(5)
)


@pytest.fixture
def saved(genclf, tmp_path):
    def save(table, *flags):
        (tmp_path / "train.csv").write_text(table)
        assert genclf("fit", tmp_path / "train.csv", "--label", "kind", *flags, "-o", tmp_path / "model.json")[0] == 0
        return tmp_path / "model.json"

    return save


def rows_of(path):
    with path.open(encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize(
    "flags",
    [
        ["--model", "naive-bayes", "--bins", "size=4"],
        ["--features", "size,colour,weight", "--transform", "size=log", "--degree", "2"],
        ["--model", "naive-bayes", "--pca", "1"],
    ],
    ids=" ".join,
)
def test_samples_read_back_as_a_table_of_the_raw_columns(genclf, saved, tmp_path, flags):
    model = saved(TABLE, *flags)
    genclf("sample", model, "--count", 60, "--seed", 3, "-o", tmp_path / "new.csv")
    new = read_table(tmp_path / "new.csv")
    assert (new.names, new.label, new.counts.tolist()) == (("size", "colour", "weight"), "kind", [60, 60])
    assert new.column(0).reshape(2, 60).mean(axis=1) == pytest.approx([4, 14], abs=3)
    assert set(new.columns[1].levels) == {"=red", "blue"}
    assert "'=red" in (tmp_path / "new.csv").read_text(encoding="utf-8")
    assert new.column(0) == pytest.approx(sample(load_model(model), 60, 3, each_class=True).column(0))


def test_samples_of_pixels_are_drawn_as_a_picture_and_other_samples_are_refused(genclf, saved, tmp_path):
    values = np.random.default_rng(0).uniform(0, 10, (20, 4))
    values[10:] += 200
    lines = [",".join([*map(str, row), "dark" if at < 10 else "light"]) for at, row in enumerate(values)]
    model = saved("\n".join(["a,b,c,d,kind", *lines]), "--picture", "2x2")
    assert genclf("sample", model, "--count", 5, "-o", tmp_path / "new.png")[0] == 0
    with Image.open(tmp_path / "new.png") as image:
        upper, lower = np.array_split(np.array(image.convert("L")) < 30, 2)
    assert upper.mean() > 0.1 > lower.mean()

    assert genclf("sample", saved(TABLE), "--count", 5, "-o", tmp_path / "table.png")[0] == 2
    assert not (tmp_path / "table.png").exists()


def test_a_message_has_a_training_length_and_no_rare_word(genclf, saved, tmp_path):
    genclf("sample", saved(MESSAGES), "--count", 30, "-o", tmp_path / "new.csv")
    rows = rows_of(tmp_path / "new.csv")
    assert {(row["kind"], len(row["text"].split())) for row in rows} == {("spam", 5), ("ham", 9)}
    assert all(word.isalpha() for row in rows for word in row["text"].split())


def test_a_model_without_lengths_writes_messages_of_the_mean_length(saved):
    path = saved(MESSAGES)
    entries = json.loads(path.read_text())
    del entries["fitted"]["words"][0]["lengths"]
    path.write_text(json.dumps(entries))
    new = sample(load_model(path), 200, each_class=True)
    lengths = [len(new.columns[0].levels[int(at)].split()) for at in new.column(0)]
    assert np.reshape(lengths, (2, -1)).mean(axis=1) == pytest.approx([9, 5], abs=0.6)


def test_overlapping_chinese_pairs_are_joined_and_read_back_the_same():
    words = ["点击", "free", "立即", "大奖", "即点", "奖"]
    assert text_of(words) == "free 大奖 立即点击 奖"
    assert Counter(words_of(text_of(words))) == Counter(words)


def test_fill_writes_into_the_gaps_alone_and_names_them(genclf, saved, tmp_path):
    model = saved(TABLE, "--model", "naive-bayes")
    (tmp_path / "query.csv").write_text("weight,size,colour\n3,14.0,\n,2,purple\n4,3,blue\n")
    genclf("predict", model, tmp_path / "query.csv", "--fill", "-o", tmp_path / "out.csv")
    first, second, third = rows_of(tmp_path / "out.csv")
    assert (first["size"], first["colour"], first["filled"]) == ("14.0", "'=red", "colour")
    assert (float(second["weight"]), second["colour"], second["filled"]) == (pytest.approx(4), "purple", "weight")
    assert third["filled"] == ""
    assert fill(load_model(model), [[14, None, 3]]).tolist() == [[14, "=red", 3]]
