"""Files of NumPy, MATLAB and MNIST."""

import csv
import io
import pickle
import struct
import zipfile
import zlib

import numpy as np
import pytest
from scipy import sparse
from scipy.io import savemat

from core import fit, limits
from core.files.saved.model import load_model
from core.files.saved.project import load_project, save_project
from core.files.sources import open_source
from core.files.tables.matrix import NumberColumn
from core.files.tables.reading import Reading
from core.notices import Refusal
from tests.making import fit_report, written

Y = np.arange(12) % 2
X = np.random.default_rng(0).normal(size=(12, 3)) + 20 * Y[:, None]
PICTURES = (np.random.default_rng(1).integers(20, size=(12, 2, 3)) + 200 * Y[:, None, None]).astype(np.uint8)
WORDS = np.array(["cat", "horse"])[Y]


@pytest.fixture
def saved(tmp_path):
    def save(name, **arrays):
        path = tmp_path / name
        if path.suffix == ".mat":
            savemat(path, arrays, do_compression=True)
        elif path.suffix == ".npz":
            np.savez_compressed(path, **arrays)
        elif path.suffix == ".npy":
            np.save(path, arrays["X"])
        else:
            values = arrays["X"].astype(np.uint8)
            path.write_bytes(struct.pack(f">HBB{values.ndim}I", 0, 8, values.ndim, *values.shape) + values.tobytes())
        return path

    return save


def read(path, **choices):
    opened = open_source(path, Reading(**choices))
    return opened.project.document.dataset, [notice.code for notice in opened.notices]


def refusal(path, **choices):
    with pytest.raises(Refusal) as caught:
        read(path, **choices)
    return caught.value.notice


def classes_of(dataset):
    return [dataset.class_names[k] for k in dataset.labels]


@pytest.mark.parametrize("name", ["a.mat", "a.npz"])
@pytest.mark.parametrize("matrix", [X, X.T, X.astype(">f8")], ids=["rows", "columns", "big-endian"])
@pytest.mark.parametrize("vector", [Y, Y[:, None] * 1.0, Y[None] == 1], ids=["flat", "column", "bool"])
def test_a_matrix_and_a_vector_are_a_table_whichever_way_up(saved, name, matrix, vector):
    dataset, notices = read(saved(name, y=vector, X=matrix))
    assert np.array_equal(dataset.values, X)
    assert classes_of(dataset) == list(map(str, Y))
    assert (dataset.names, dataset.label, dataset.picture, notices) == (("x1", "x2", "x3"), "y", None, [])


@pytest.mark.parametrize(
    ("name", "vector", "classes"),
    [
        ("cells.mat", WORDS.astype(object), WORDS),
        ("padded.mat", WORDS, WORDS),
        ("bytes.npz", WORDS.astype("S"), WORDS),
        ("one-hot.npz", np.eye(2)[Y], Y),
        ("one-hot.mat", np.eye(2)[Y].T, Y + 1),
    ],
)
def test_classes_may_be_texts_or_one_hot(saved, name, vector, classes):
    assert classes_of(read(saved(name, X=X, y=vector))[0]) == list(map(str, classes))


def test_sparse_matrices_structures_and_single_features_are_read(saved, tmp_path):
    assert np.array_equal(read(saved("a.mat", data={"X": sparse.csc_array(X), "y": Y}))[0].values, X)
    assert np.array_equal(read(saved("b.mat", height=X[:, 0], y=Y))[0].values, X[:, :1])
    sparse.save_npz(tmp_path / "c.npz", sparse.csr_array(X))
    assert np.array_equal(read(tmp_path / "c.npz", labels=str(saved("y.npy", X=Y)))[0].values, X)


def test_nan_and_codes_are_gaps_and_an_infinity_is_refused(saved, genclf):
    values = np.abs(X)
    values[0, 0] = np.nan
    values[1, 1] = -999
    dataset, _notices = read(saved("a.npz", X=values, y=np.where(np.arange(12) == 5, np.nan, Y)))
    assert np.argwhere(np.isnan(dataset.values)).tolist() == [[0, 0], [1, 1]]
    assert dataset.labels[5] == -1
    values[3, 2] = np.inf
    status, _printed, said = genclf("fit", saved("b.npz", X=values, y=Y))
    assert status == 2 and "x3" in said and "inf" in said


def test_a_square_matrix_has_its_samples_in_rows_unless_it_is_turned(saved):
    square = np.random.default_rng(0).normal(size=(12, 12))
    path = saved("a.npz", X=square, y=Y)
    dataset, notices = read(path)
    assert np.array_equal(dataset.values, square) and notices == ["array-way-up"]
    assert np.array_equal(read(path, array="X.T")[0].values, square.T)


def test_names_of_features_are_not_taken_for_classes(saved):
    dataset, notices = read(saved("a.npz", data=X, target=Y, feature_names=["a", "b", "c"]))
    assert (dataset.label, notices) == ("target", ["unused-arrays"])


def test_a_vector_of_the_wrong_length_is_refused_and_no_column_is_guessed(saved):
    path = saved("a.npz", X=np.c_[X, Y], y=Y[1:])
    assert "y (11)" in refusal(path).message
    assert refusal(path, label="y").code == "array-shape"
    assert read(saved("b.npy", X=np.c_[X, Y]))[0].label == "x4"


def test_training_and_test_arrays_must_be_named(saved, genclf):
    path = saved("a.npz", X_train=X, y_train=Y, X_test=X, y_test=1 - Y)
    assert "“X_train,y_train”, “X_test,y_test”" in refusal(path).message
    assert read(path, label="y_test")[0].labels.tolist() == (1 - Y).tolist()
    assert "X_test (12 × 3)" in refusal(path, array="Z").message
    assert "--test-array" in genclf("fit", path, "--array", "X_train", "--test", path)[2]
    report = fit_report(
        genclf, path, "--array", "X_train", "--label", "y_train", "--test", path, "--test-array", "X_test"
    )
    assert [report["evaluation"][scheme]["errors"] for scheme in ("train", "test")] == [0, 12]


def test_a_matrix_for_each_class_is_named_after_its_class(saved, genclf):
    path = saved("a.mat", train0=X[Y == 0].T, train1=X[Y == 1][:5].T, test0=X[:1].T, test1=X[1:4:2].T)
    assert "“train0.T,train1.T”" in refusal(path).message
    report = fit_report(genclf, path, "--array", "train0,train1", "--test", path, "--test-array", "test0,test1")
    assert [(one["name"], one["count"]) for one in report["classes"]] == [("0", 6), ("1", 5)]
    assert (report["evaluation"]["test"]["rows"], report["evaluation"]["test"]["errors"]) == (3, 0)


@pytest.mark.parametrize("pictures", [PICTURES, np.moveaxis(PICTURES, 0, -1), PICTURES[..., None]])
def test_pictures_are_flattened_row_by_row_and_keep_their_shape(saved, tmp_path, pictures):
    text = written(tmp_path / "y.txt", "\n".join(WORDS))
    apart = read(saved("b.npy", X=pictures), labels=str(text))[0]
    for dataset in (read(saved("a.mat", X=pictures, y=Y))[0], apart):
        assert np.array_equal(dataset.values, PICTURES.reshape(12, 6))
        assert dataset.picture == (2, 3)


def test_colour_pictures_have_no_shape(saved):
    dataset, _notices = read(saved("a.npz", X=np.stack([PICTURES] * 3, axis=-1), y=Y))
    assert (len(dataset.columns), dataset.picture) == (18, None)


def test_idx_pictures_take_their_classes_from_another_file(saved):
    images = saved("images-idx3-ubyte", X=PICTURES)
    assert "no classes" in refusal(images).message
    labels = np.r_[7, Y[1:]]  # a first class that occurs once is no heading
    dataset, _notices = read(images, labels=str(saved("labels-idx1-ubyte", X=labels)))
    assert np.array_equal(dataset.values, PICTURES.reshape(12, 6))
    assert classes_of(dataset) == list(map(str, labels))


def test_the_shape_is_saved_and_is_dropped_with_a_pixel(saved, tmp_path):
    project = open_source(saved("a.npz", X=PICTURES, y=Y)).project
    save_project(tmp_path / "a.genclf", project)
    dataset = load_project(tmp_path / "a.genclf").document.dataset
    fit(dataset).save(tmp_path / "m.json")
    assert load_model(tmp_path / "m.json").picture == dataset.without(np.array([0])).picture == (2, 3)
    assert dataset.select([0, 1, 2, 3, 5]).picture is None
    assert dataset.select([1, 0, 2, 3, 4, 5]).picture is None


def test_no_text_is_made_for_pixels(saved, monkeypatch):
    monkeypatch.delattr(NumberColumn, "texts")
    assert len(read(saved("a.npz", X=PICTURES, y=WORDS))[0]) == 12


def test_a_query_needs_no_classes_and_is_turned_to_fit_the_model(saved, genclf, tmp_path):
    genclf("fit", saved("a.npz", X=PICTURES, y=WORDS), "-o", tmp_path / "m.json")

    def answers(name, **arrays):
        status, printed, said = genclf("predict", tmp_path / "m.json", saved(name, **arrays))
        return said if status else [row["predicted"] for row in csv.DictReader(io.StringIO(printed))]

    flat = PICTURES.reshape(12, 6)
    for query in (PICTURES, np.moveaxis(PICTURES, 0, -1), flat, flat.T):
        assert answers("q.npy", X=query) == WORDS.tolist()
    assert answers("q.npy", X=flat[1]) == answers("q.npy", X=PICTURES[1]) == ["horse"]
    assert "3 × 2" in answers("q.npy", X=PICTURES.transpose(0, 2, 1))
    assert "has 5 numbers" in answers("q.npz", X=flat[:, :5], y=Y)


def test_python_objects_are_never_unpickled(saved, monkeypatch):
    path = saved("a.npz", X=np.c_[X, Y], y=WORDS.astype(object))
    monkeypatch.delattr(pickle, "load")
    assert "astype(str)" in refusal(path).message


@pytest.mark.parametrize("name", ["a.mat", "a.npz", "a.npy", "a-ubyte"])
def test_a_truncated_file_is_refused(saved, name):
    path = saved(name, X=PICTURES, y=Y)
    content = path.read_bytes()
    for length in (len(content) - 1, len(content) * 2 // 3, 14):
        path.write_bytes(content[:length])
        assert refusal(path).code == "damaged"


def test_a_matlab_array_of_an_unknown_type_is_refused(tmp_path):
    path = tmp_path / "a.mat"
    savemat(path, {"X": X, "y": Y})
    tag = struct.pack("=II", 9, X.nbytes)
    path.write_bytes(path.read_bytes().replace(tag, struct.pack("=II", 200, X.nbytes)))
    assert refusal(path).code == "damaged"


def test_declared_sizes_are_refused_before_anything_is_unpacked(saved, tmp_path, monkeypatch):
    header = io.BytesIO()
    np.lib.format.write_array_header_1_0(header, {"descr": "<f8", "fortran_order": False, "shape": (10**6, 10**3)})
    with zipfile.ZipFile(tmp_path / "a.npz", "w") as archive:
        archive.writestr("X.npy", header.getvalue())
    assert refusal(tmp_path / "a.npz").code == "too-large"

    packed = zlib.compress(struct.pack("=II", 14, 2 * 10**9))
    path = saved("a.mat")
    path.write_bytes(path.read_bytes() + struct.pack("=II", 15, len(packed)) + packed)
    assert refusal(path).code == "too-large"

    monkeypatch.setattr(limits, "FEATURE_CELLS", 100)
    assert refusal(saved("b.mat", X=sparse.csc_array((12, 50)), y=Y)).code == "too-many-features"
