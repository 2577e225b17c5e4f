"""Tables whose rows are pictures: their shape, the offer of one, and the model that they get."""

from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

import genclf as face
from core.analysis.analysis import analyse
from core.analysis.document import Scheme
from core.analysis.edits.pictures import set_picture_shape
from core.data.dataset import Dataset
from core.data.pixels import PictureShape, shape_of, suggested_shape, with_shape
from core.files.location import Location
from core.files.queries import as_query, second_table
from core.files.reloading import open_with_rows
from core.files.saved.model import load_model
from core.files.sources import open_source, open_to_show
from core.files.tables.reading import Reading
from core.fitting.problems.problem import GivenClass, GivenGaussian
from core.fitting.spec import ModelSpec
from core.fitting.suited import default_model
from core.notices import Refusal

PICTURES = np.random.default_rng(0).integers(0, 256, (30, 2, 3))  # 3 wide and 2 high


def write(path, pictures):
    """With the class and an identifier before the pixels."""
    rows = pictures.reshape(len(pictures), -1)
    lines = [",".join(["label", "id", *(f"p{j}" for j in range(rows.shape[1]))])]
    lines += [",".join(["ab"[n % 2], str(n + 1), *map(str, row)]) for n, row in enumerate(rows)]
    path.write_text("\n".join(lines))
    return path


def table(rows, names=None):
    return Dataset.from_arrays(rows, np.arange(len(rows)) % 2, names)


def test_the_digits_get_qda_on_40_components_and_at_most_5_percent_wrong():
    analysis = analyse(open_to_show("example:digits").project.document)
    dataset = analysis.document.dataset
    assert (dataset.picture, dataset.counts.tolist()) == ((28, 28), [500] * 10)
    assert (analysis.model.common_name, len(analysis.model.features), analysis.notices) == ("QDA", 40, ())
    predictions = analysis.evaluation(Scheme("folds", folds=5)).predictions
    assert predictions.rows == 5000 and predictions.errors <= 250


@pytest.mark.parametrize(
    ("rows", "side", "settings", "components"),
    [
        (200, 11, {}, 40),
        (199, 11, {}, None),
        (200, 10, {}, None),
        (200, 11, {"model": "gaussian"}, None),
        (200, 11, {"tune": True}, None),
        (200, 11, {"pca": 5}, 5),
        (200, 11, {"features": ["x1", "x2"]}, None),
    ],
)
def test_only_many_large_pictures_with_no_model_named_get_qda(rows, side, settings, components):
    dataset = replace(table(np.zeros((rows, side**2))), picture=(side, side))
    spec, _notices = default_model(dataset, ModelSpec(**settings))
    assert (spec.pca or None, spec.effective.shared) == (components, components != 40)


def test_pixels_that_are_set_aside_are_counted_in_one_notice():
    rows = PICTURES.reshape(30, 6).copy()
    rows[:, :2] = 0
    rows[:, 2] %= 2
    rows[:, 5] = rows[:, 3] + rows[:, 4]
    (notice,) = face.fit(with_shape(table(rows), PictureShape(3, 2))).notices
    assert (notice.code, notice.values["count"]) == ("idle-pixels", 3)


@pytest.mark.parametrize(("shape", "stored"), [("3x2", PICTURES), ("3x2.T", PICTURES.transpose(0, 2, 1))])
def test_a_shape_holds_for_the_table_and_for_what_its_saved_model_predicts(genclf, tmp_path, shape, stored):
    path = write(tmp_path / "t.csv", stored)
    dataset = face.read_table(path, label="label", picture=shape)
    assert (dataset.picture, shape_of(dataset).text) == ((2, 3), shape)
    assert np.array_equal(dataset.values[:, :6].reshape(30, 2, 3), PICTURES)

    flags = "--label", "label", "--picture", shape, "--test", path
    assert genclf("fit", path, *flags, "-o", tmp_path / "m.json")[0] == 0
    model = load_model(tmp_path / "m.json")
    Image.fromarray(PICTURES[0].astype(np.uint8)).save(tmp_path / "first.png")
    (tmp_path / "bare.csv").write_text(path.read_text().partition("\n")[2])
    for name in ("t.csv", "bare.csv", "first.png"):
        query = as_query(second_table(tmp_path / name, model, Reading()), model)
        first = dict(zip(model.inputs, query.rows[0], strict=True))
        assert [first[pixel] for pixel in model.pixels] == PICTURES[0].ravel().tolist()
    assert "picture-columns" in [notice.code for notice in query.notices]  # the table's black and white are unknown


@pytest.mark.parametrize(("shape", "words"), [("3x3", "9 pixels, but 6"), ("0x6", "28x28"), ((3, 2), "28x28")])
def test_a_shape_that_cannot_be_is_refused(tmp_path, shape, words):
    with pytest.raises(Refusal, match=words):
        face.read_table(write(tmp_path / "t.csv", PICTURES), label="label", picture=shape)


def test_transposing_changes_no_answer_and_outlasts_a_reload(tmp_path):
    path = write(tmp_path / "t.csv", PICTURES)
    project = open_source(path, Reading(label="label", picture="3x2")).project
    before = replace(project.document, test=project.document.dataset)
    after = set_picture_shape(before, PictureShape(3, 2).transposed)
    assert np.array_equal(after.dataset.values[:, :6].reshape(30, 3, 2), PICTURES.transpose(0, 2, 1))
    one, other = (analyse(document).evaluation(Scheme("test")).predictions for document in (before, after))
    assert other.scores == pytest.approx(one.scores)
    again = open_with_rows(replace(project, document=after), Location.of(path), Reading()).project.document.dataset
    assert (again.picture, again.names) == ((3, 2), after.dataset.names)
    assert with_shape(again, PictureShape(3, 2)).names == before.dataset.names


@pytest.mark.parametrize("choice", [{"exclude": ("p0", "p2", "p4", "p5")}, {"features": ("p1", "p3")}])
def test_the_truth_and_a_gaussian_set_by_hand_follow_their_columns_to_a_new_shape(tmp_path, choice):
    path = write(tmp_path / "t.csv", PICTURES)
    document = open_source(path, Reading(label="label", picture="3x2")).project.document
    width = len(document.dataset.columns)
    drawn_from = GivenGaussian(tuple(range(width)), tuple(map(tuple, np.eye(width))))
    spec = ModelSpec(shared=False, by_hand={"a": GivenGaussian((100.0, 150.0), ((900.0, 0.0), (0.0, 4e3)))}, **choice)
    before = replace(document, spec=spec, truth={"a": GivenClass("a", 1, drawn_from)})
    after = set_picture_shape(before, PictureShape(3, 2).transposed)
    assert after.dataset.names.index("p3") < after.dataset.names.index("p1")
    assert list(after.truth["a"].mean) == before.dataset.positions(after.dataset.names)
    assert after.make_model().posterior(after.dataset) == pytest.approx(before.make_model().posterior(before.dataset))


def test_pictures_are_offered_for_names_or_neighbours_but_not_for_noise_or_spectra():
    random = np.random.default_rng(0)
    noise = random.random((100, 64))
    blurred = noise.reshape(-1, 8, 8)
    for axis in (1, 2):
        blurred = blurred + np.roll(blurred, 1, axis)
    spectra = sum(np.roll(noise, shift, axis=1) for shift in range(20))
    places = [f"pixel_{row}_{column}" for row in range(6) for column in range(10)]
    numbered = [f"pixel{j}" for j in range(64)]
    assert suggested_shape(table(blurred.reshape(-1, 64))) == PictureShape(8, 8)
    assert suggested_shape(table(noise, numbered)) == PictureShape(8, 8)
    assert suggested_shape(table(noise[:, :60], places)) == PictureShape(10, 6)
    assert suggested_shape(table(noise * np.logspace(0, 3, 64), numbered)) is None
    assert suggested_shape(table(noise)) is suggested_shape(table(spectra)) is None
