"""Classes that come in a file of their own."""

import json

import pytest

from tests.making import as_csv, clouds, written


@pytest.mark.parametrize(
    "labels",
    [
        "big cat\ndog\nbig cat\ndog\n",
        "animal\nbig cat\ndog\nbig cat\ndog\n",
        'id,animal\n14,dog\n11,big cat\n13,"big cat"\n99,dog\n12,dog\n',
        '"","x"\n"1","big cat"\n"2","dog"\n"3","big cat"\n"4","dog"\n',
    ],
)
def test_classes_in_a_file_of_their_own_join_their_rows(genclf, tmp_path, labels):
    data = written(tmp_path / "features", "id,size\n11,1\n12,7\n13,3\n14,9\n")
    file = written(tmp_path / "labels", labels)
    code, out, _ = genclf("fit", data, "--labels", file, "--test", data, "--test-labels", file, "--json")
    report = json.loads(out)
    assert (code, [(one["name"], one["mean"]) for one in report["classes"]]) == (0, [("big cat", [2]), ("dog", [8])])
    assert (report["evaluation"]["test"]["rows"], report["evaluation"]["test"]["errors"]) == (4, 0)


@pytest.mark.parametrize(
    ("labels", "cause"),
    [
        ("a\nb\na\n", "3 classes"),
        ("class\na\nb\na\n", "3 classes"),
        ("a\nb\na\nb\na\n", "5 classes"),
        ("id,k\n11,a\n11,b\n", "more than once"),
    ],
)
def test_classes_that_cannot_be_matched_are_refused(genclf, tmp_path, labels, cause):
    data = written(tmp_path / "features", "id,size\n11,1\n12,7\n13,3\n14,9\n")
    code, _, message = genclf("fit", data, "--labels", written(tmp_path / "labels", labels))
    assert (code, cause in message) == (2, True)


def test_a_heading_does_not_pass_for_the_class_of_a_missing_line(genclf, tmp_path):
    data, labels = (
        as_csv(tmp_path / "t.csv", clouds(20, 2, 2)[0]),
        written(tmp_path / "y", "type\n" + "a\nb\n" * 9 + "a\n"),
    )
    code, _, message = genclf("fit", data, "--labels", labels)
    assert (code, "“type”, occurs only once" in message) == (2, True)
