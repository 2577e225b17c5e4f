"""A file or a folder for each class, and test files that name the classes differently."""

import csv
import json

import numpy as np
import pytest
from PIL import Image

from core.files.location import Location
from core.files.sources import open_source
from core.files.tables.reading import Reading
from core.notices import Refusal

FEMALE = "161\t52\r\n158\t47.5\r\n165\t56\r\n156\t50\r\n"
MALE = "175 70\n180 72\n172 64\n183 81\n178 66\n"


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")


@pytest.fixture
def write(tmp_path):
    def write_files(files):
        for name, content in files.items():
            path = tmp_path / "work" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            if isinstance(content, Image.Image):
                content.save(path, **content.info)
            else:
                path.write_bytes(content.encode() if isinstance(content, str) else content)
        return list(files)

    return write_files


def read(*paths, **choices):
    opened = open_source(Location.of(paths), Reading(**choices))
    return opened.project.document.dataset, " ".join(notice.message for notice in opened.notices)


def grey(levels, dtype=np.uint8, **info):
    picture = Image.fromarray(np.array(levels, dtype))
    picture.info = info
    return picture


def test_each_file_is_a_class_and_every_column_a_feature(write):
    write({"d/FEMALE.TXT": FEMALE, "d/MALE.TXT": MALE, "d/.DS_Store": b"\0", "d/Thumbs.db": b"\0"})
    for paths in (["d"], ["d/FEMALE.TXT", "d/MALE.TXT"]):
        dataset, _notices = read(*paths)
        assert dataset.class_names == ("FEMALE", "MALE")
        assert dataset.labels.tolist() == [0] * 4 + [1] * 5
        assert dataset.values.ravel().tolist() == [float(cell) for cell in (FEMALE + MALE).split()]


def test_headers_are_matched_by_name(write):
    dataset, _notices = read(*write({"a.csv": "h,w\n1.5,10\n2.5,20\n", "b.csv": "W;H\n30;3.5\n40;4.5\n"}))
    assert dataset.values.tolist() == [[1.5, 10], [2.5, 20], [3.5, 30], [4.5, 40]]


def test_an_array_and_a_text_file_are_put_together(write):
    np.save("a.npy", [[0.1, 2], [3, 4], [5, 6.5]])
    dataset, _notices = read("a.npy", *write({"b.txt": "7 8\n9 10\n"}))
    assert dataset.values.tolist() == [[0.1, 2], [3, 4], [5, 6.5], [7, 8], [9, 10]]


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"a.txt": MALE, "b.txt": "1 2 3\n4 5 6\n"}, "b.txt: Its columns are not those of a.txt"),
        ({"a.csv": "h,w\n1,2\n", "b.csv": "h,age\n1,2\n"}, "b.csv: .* it has age, and that has w"),
        ({"a.csv": "h,w\n1,2\n", "b.txt": MALE}, "b.txt: Only one"),
        ({"a.txt": MALE, "b.txt": ""}, "b.txt: It has no rows"),
        ({"x/a.txt": MALE, "y/A.csv": MALE}, "More than one would be the class a"),
        ({"train.csv": MALE, "test.csv": MALE}, "training and test data"),
        ({"digits.tra": MALE, "digits.tes": MALE}, "training and test data"),
        ({"may.csv": "x,label\n1,a\n", "june.csv": "x,label\n2,b\n"}, "class column of their own, label"),
    ],
)
def test_files_that_are_not_a_class_each_are_refused(write, files, message):
    with pytest.raises(Refusal, match=message):
        read(*write(files))


def test_a_column_that_could_be_the_class_is_named_and_can_be_chosen(write):
    files = write({"may.csv": "x,kind\n1.5,oak\n2.5,fir\n", "june.csv": "x,kind\n3.5,oak\n4.5,fir\n"})
    assert "could hold classes: kind" in read(*files)[1]
    dataset, _notices = read(*files, label="kind")
    assert dataset.class_names == ("fir", "oak")
    assert [column.identifier for column in dataset.columns] == [False, True]


def test_each_text_file_is_a_message_in_its_own_encoding(write, genclf):
    messages = {
        "mail/ham/1.txt": "see you, at lunch\ntoday then",
        "mail/ham/2": "lunch at the café today".encode("utf-16"),
        "mail/spam/1.txt": "win a free prize now",
        "mail/spam/2.txt": "claim your free prize today",
    }
    write(messages | {"mail/README": "about", "new/q.txt": "a free prize,\nwin it", "new/r.txt": "lunch today"})
    dataset, notices = read("mail")
    assert {"see you, at lunch today then", "lunch at the café today"} <= {
        " ".join(level.split()) for level in dataset.columns[0].levels
    }
    assert dataset.columns[1].identifier
    assert "README" in notices
    assert genclf("fit", "mail", "-o", "m.json")[0] == 0
    rows = csv.DictReader(genclf("predict", "m.json", "new")[1].splitlines(keepends=True))
    assert [(row["file"], row["predicted"]) for row in rows] == [("q.txt", "spam"), ("r.txt", "ham")]


def test_pictures_are_read_as_a_viewer_shows_them(write):
    turned = Image.Exif()
    turned[0x0112] = 6  # to be turned a quarter clockwise
    pictures = {
        "p/a/1.png": grey([[0, 100, 255]]),
        "p/a/2.png": grey([[0, 25700, 65535]], np.uint16),
        "p/b/3.png": grey([[255], [100], [0]], exif=turned.tobytes()),
        "p/b/4.png": grey([[[0, 0, 0, 255], [100, 100, 100, 255], [0, 0, 0, 0]]]),
        "p/b/5.png": grey([[0, 25700, 7]], np.uint16, transparency=7),
        "p/b/6.pgm": b"P5 3 1 65535\n" + np.array([0, 25700, 65535], ">u2").tobytes(),
    }
    write(pictures)
    dataset, _notices = read("p")
    assert dataset.picture == (1, 3)
    assert dataset.values[:, :3].tolist() == [[0, 100, 255]] * 6
    assert dataset.columns[3].levels == tuple(name.removeprefix("p/") for name in pictures)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("0.png", grey([[1, 2, 3]]), "0.png: It has 3 × 1 pixels, and 1.png has 2 × 1"),
        ("0.png", grey([[1], [2]]), "0.png: It has 1 × 2 pixels"),
        ("0.pgm", b"P5 5000 5000 255\n", "0.pgm: It has more than"),
        ("0.pgm", b"P5 90000 90000 255\n", "0.pgm: It has more than"),
        ("0.pgm", b"P5 2 1 255\n1", "0.pgm: .* damaged"),
        ("notes.txt", "words", "notes.txt: It is not a picture"),
        ("more/0.png", grey([[1, 2]]), "more folders: more"),
    ],
)
def test_a_file_unlike_the_other_pictures_is_refused_by_name(write, name, content, message):
    write({f"p/a/{name}": content, "p/a/1.png": grey([[1, 2]]), "p/b/2.png": grey([[3, 4]])})
    with pytest.raises(Refusal, match=message):
        read("p")


def test_pictures_are_tested_and_predicted_only_at_the_size_of_the_model(write, genclf):
    noise = np.random.default_rng(0).integers(0, 30, (12, 1, 2))
    write({f"p/{('dark', 'light')[at % 2]}/{at}.png": grey(noise[at] + 200 * (at % 2)) for at in range(12)})
    write({"new/x.png": grey([[210, 220]]), "tall/x.png": grey([[210], [220]])})
    _code, output, _messages = genclf("fit", "p", "--test", "p", "--json", "-o", "m.json")
    assert json.loads(output)["evaluation"]["test"]["rows"] == 12
    for query in ("new", "new/x.png"):
        assert genclf("predict", "m.json", query, "--keep", "file,predicted")[1].split()[1] == "x.png,light"
    assert "1 × 2 pixels, and the model's have 2 × 1" in genclf("predict", "m.json", "tall")[2]
    assert "inside the folder" in genclf("predict", "m.json", "new", "-o", "new/answers.csv")[2]


@pytest.mark.parametrize(
    ("female", "male", "answers"),
    [
        ("female", "Male", None),
        ("f", "M", "F=FEMALE,m=male"),
        ("2", "1.0", "1=MALE,2=FEMALE"),
        ("female", "m", "m=MALE"),
    ],
)
def test_a_test_file_is_judged_whole_or_asked_about(write, genclf, female, male, answers):
    *training, test = write(
        {"FEMALE.TXT": FEMALE, "MALE.TXT": MALE, "t.txt": f"159 50 {female}\n179 73 {male}\n181 75 {female}\n"}
    )
    command = ["fit", *training, "--test", test, "--json"]
    if answers:
        code, _output, messages = genclf(*command)
        assert code == 2
        assert "--test-classes" in messages
        command += ["--test-classes", answers]
    judged = json.loads(genclf(*command)[1])["evaluation"]["test"]
    assert (judged["rows"], judged["errors"]) == (3, 1)


def test_test_files_can_be_a_class_each(write, genclf):
    files = write(
        {"FEMALE.TXT": FEMALE, "MALE.TXT": MALE, "t/female.txt": "159 50\n181 75\n", "t/male.txt": "179 73\n"}
    )
    judged = json.loads(genclf("fit", *files[:2], "--test", *files[2:], "--json")[1])["evaluation"]["test"]
    assert (judged["rows"], judged["errors"]) == (3, 1)
