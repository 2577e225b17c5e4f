import errno
import io
import json
import os
import zipfile
from dataclasses import replace

import numpy as np
import openpyxl
import pytest

from core import Refusal
from core.analysis.analysis import analyse
from core.files.saved.model import load_model
from core.files.saved.project import load_project, save_project
from core.files.sources import bundled, open_source
from core.plane.build import build_scene
from core.plane.colours import Paper
from core.plane.rings import rings_of
from core.resources import RESOURCES
from tests.making import small

SAVED = RESOURCES.parent / "tests" / "saved"
KEPT = sorted(SAVED.glob("*/*.genclf"))


@pytest.mark.parametrize("path", KEPT, ids=[f"{path.parent.name}/{path.stem}" for path in KEPT])
def test_what_any_release_saved_still_opens_whole(path, tmp_path):
    """Each project has the model that was saved from it beside it, and the answers that they gave."""
    project, answers = load_project(path), json.loads(path.with_suffix(".answers").read_text())
    rows, expected = np.array(answers["rows"]), np.array(answers["outputs"], float)
    rows = rows if rows.dtype.kind == "U" else rows.astype(float)
    for model in (analyse(project.document).model, load_model(path.with_suffix(".json"))):
        np.testing.assert_allclose(model.posterior(rows), expected, atol=1e-8)
        assert model.predict(rows).tolist() == answers["predicted"]
    save_project(tmp_path / "again.genclf", project)
    with zipfile.ZipFile(path) as old, zipfile.ZipFile(tmp_path / "again.genclf") as new:
        assert holds(json.loads(new.read("project.json")), json.loads(old.read("project.json")))
        assert all(old.read(name) == new.read(name) for name in old.namelist() if name != "project.json")


def holds(new, old):
    if isinstance(old, dict):
        return all(key in new and holds(new[key], value) for key, value in old.items() if key != "version")
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == old


def test_a_file_of_every_model_is_kept():
    from core.models.registry import MODELS

    assert {load_project(path).document.spec.model for path in KEPT} == {kind.name for kind in MODELS}


@pytest.mark.parametrize("source", small(bundled()))
def test_a_project_comes_back_as_it_was_saved(tmp_path, source):
    before = open_source(source).project
    save_project(tmp_path / "p.genclf", before)
    after = load_project(tmp_path / "p.genclf")
    assert (after.view, after.document.spec, after.document.truth) == (
        before.view,
        before.document.spec,
        before.document.truth,
    )
    assert (after.document.dataset.classes, after.document.dataset.columns) == (
        before.document.dataset.classes,
        before.document.dataset.columns,
    )
    assert np.array_equal(after.document.dataset.values, before.document.dataset.values, equal_nan=True)
    if notes := before.document.notes:
        assert after.document.notes.sequel == notes.sequel
        for was, now in zip(notes.steps, after.document.notes.steps, strict=True):
            assert replace(was, data=None, start=None) == replace(now, data=None, start=None)
            assert replace(was.start, data=None) == replace(now.start, data=None)


def repacked(path, change, member="project.json"):
    with zipfile.ZipFile(path) as old, zipfile.ZipFile(content := io.BytesIO(), "w") as new:
        for name in old.namelist():
            new.writestr(name, change(old.read(name)) if name == member else old.read(name))
    return content.getvalue()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (lambda: b"a,b\n1,2\n", "not a genclf project"),
        (lambda: KEPT[0].read_bytes()[:-300], "damaged"),
        (lambda: repacked(KEPT[0], lambda text: text.replace(b'"version": 1', b'"version": 99')), "newer genclf"),
    ],
)
def test_a_foreign_damaged_or_newer_project_is_told_apart(tmp_path, content, cause):
    (tmp_path / "p.genclf").write_bytes(content())
    with pytest.raises(Refusal, match=cause):
        load_project(tmp_path / "p.genclf")


def test_a_full_disk_leaves_the_old_file_whole(tmp_path, monkeypatch):
    def full(_descriptor):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    (path := tmp_path / "p.genclf").write_bytes(b"old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(Refusal, match="No space left"):
        save_project(path, load_project(KEPT[0]))
    assert (path.read_bytes(), list(tmp_path.iterdir())) == (b"old", [path])


# Fuzzing. GENCLF_FUZZ sets the number of mutations of each kind.

MUTATIONS = int(os.environ.get("GENCLF_FUZZ", 150))
ODD = [
    None,
    True,
    -1,
    0,
    1,
    2,
    7,
    10**20,
    -1e300,
    1e-300,
    0.5,
    "",
    "x1",
    "<b>",
    [],
    [[]],
    [0],
    [1e300, 0],
    {},
    {"x1": 1},
]


def mutated(content, random):
    content = bytearray(content)
    for _ in range(random.integers(1, 4)):
        at, length = random.integers(len(content) + 1), random.integers(1, 12)
        pieces = [
            b"",
            random.bytes(length),
            bytes(content[at : at + 3 * length]),
            b'"',
            b",",
            b"\n",
            b"\0",
            b"1e999",
            b";",
            b"{",
            b"%",
        ]
        content[at : at + length * random.integers(2)] = pieces[random.integers(len(pieces))]
    return bytes(content[: random.integers(len(content) + 1)] if random.random() < 0.1 else content)


def odd_json(content, random):
    """Still JSON, but with one value that does not belong."""
    root = node = json.loads(content)
    while True:
        key = list(node)[random.integers(len(node))] if isinstance(node, dict) else random.integers(len(node))
        if not (isinstance(node[key], dict | list) and node[key] and random.random() < 0.85):
            node[key] = ODD[random.integers(len(ODD))]
            return json.dumps(root).encode()
        node = node[key]


def use_source(path):
    project = open_source(path).project
    scene = build_scene(analyse(project.document), project.view)
    viewport = scene.viewport(40, 30)
    return (
        scene.picture(viewport, Paper()),
        scene.boundary(viewport),
        rings_of(scene).places,
        scene.sample_markers,
        scene.test_markers,
        scene.probe,
    )


def use_model(path):
    model = load_model(path)
    return model.predict(np.ones((2, len(model.inputs)))), model.posterior(np.ones((2, len(model.inputs))))


def workbook():
    book = openpyxl.Workbook()
    for row in (["a", "b", "kind"], [1.5, 2, "x"], [2.5, 3, "y"], [3, 1, "x"]):
        book.active.append(row)
    book.save(content := io.BytesIO())
    return content.getvalue()


TABLE = b"".join((RESOURCES / "examples" / "penguins.csv").read_bytes().splitlines(keepends=True)[::25])
ARFF = b"""@relation r
@attribute a numeric
@attribute 'b c' string
@attribute k {x,y}
@data
1,u,x
{0 2,1 v,2 y}
3,?,y
"""
KINDS = {
    "project.genclf": (lambda path, random: mutated(path.read_bytes(), random), use_source),
    "manifest.genclf": (lambda path, random: repacked(path, lambda text: odd_json(text, random)), use_source),
    "bytes.json": (lambda path, random: mutated(path.with_suffix(".json").read_bytes(), random), use_model),
    "values.json": (lambda path, random: odd_json(path.with_suffix(".json").read_bytes(), random), use_model),
    "table.csv": (lambda _path, random: mutated(TABLE, random), use_source),
    "table.arff": (lambda _path, random: mutated(ARFF, random), use_source),
    "sheet.xlsx": (
        lambda _path, random: repacked(
            io.BytesIO(workbook()), lambda text: mutated(text, random), "xl/worksheets/sheet1.xml"
        ),
        use_source,
    ),
    "table.xlsx": (lambda _path, random: mutated(workbook(), random), use_source),
}


@pytest.mark.parametrize("name", KINDS)
def test_a_mutated_file_gives_a_result_or_a_refusal(tmp_path, name):
    (mutate, use), random, refused = KINDS[name], np.random.default_rng(0), 0
    for at in range(MUTATIONS):
        (tmp_path / name).write_bytes(mutate(KEPT[at % len(KEPT)], random))
        try:
            use(tmp_path / name)
        except Refusal as refusal:
            assert name in str(refusal)
            refused += 1
    assert refused
