import re
import runpy
import shlex
import subprocess
import sys

import pytest

from core.files.manual import english_page, headings, page_html, page_path
from core.language import set_language
from core.resources import RESOURCES
from tests.making import written

ROOT = RESOURCES.parent
CHINESE_PAGES = sorted((ROOT / "docs" / "zh").glob("*.md"))
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md")), *CHINESE_PAGES]
LASTING = ("MODELS", "QApplication", "plot(")  # code that uses these changes the process that it runs in


def name_of(page):
    return page.relative_to(ROOT).as_posix()


def blocks(language):
    """Each block once, though a translation repeats it."""
    found = {}
    for page in PAGES:
        for code in re.findall(f"(?s)```{language}\n(.*?)```", page.read_text("utf-8")):
            found.setdefault(code, name_of(page))
    return pytest.mark.parametrize("code", list(found), ids=list(found.values()))


@blocks("sh")
def test_the_manuals_commands_run(genclf, tmp_path, monkeypatch, code):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("core.plane.sweeps.MOST_EM_FRAMES", 3)
    for line in code.splitlines():
        assert genclf(*shlex.split(line)[1:])[0] == 0, line


@blocks("python")
def test_the_manuals_code_runs(tmp_path, monkeypatch, code):
    if any(name in code for name in LASTING):
        run_in_a_new_process(tmp_path, monkeypatch, code)
    else:
        monkeypatch.chdir(tmp_path)
        runpy.run_path(str(written(tmp_path / "example.py", code)))


def run_in_a_new_process(tmp_path, monkeypatch, code):
    monkeypatch.setenv("PYTHONPATH", str(RESOURCES.parent))
    monkeypatch.setenv("PYTHONIOENCODING", "utf-8")  # as in a notebook or a console
    done = subprocess.run([sys.executable, "-c", code], cwd=tmp_path, capture_output=True, encoding="utf-8")
    assert (done.returncode, "Traceback" in done.stderr) == (0, False), done.stderr


def test_the_manual_has_every_flag(genclf):
    flags = {
        flag
        for command in ("fit", "rank", "predict", "plot")
        for flag in re.findall(r"--[a-z0-9-]+", genclf(command, "--help")[1])
    }
    assert flags - set(re.findall(r"--[a-z0-9-]+", "".join(page.read_text("utf-8") for page in PAGES))) <= {"--help"}


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_the_manuals_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = target or page.name
        assert (page.parent / target).exists(), target
        if anchor:
            assert anchor.replace("-", " ") in re.findall(
                r"(?m)^#+ (.*?)\??$", (page.parent / target).read_text("utf-8").lower()
            )


@pytest.mark.parametrize("page", CHINESE_PAGES, ids=name_of)
def test_a_chinese_page_has_the_sections_of_the_english_one(page):
    assert english_page(page) != page
    assert len(headings(page)) == len(headings(english_page(page)))


def test_the_manual_gives_the_chinese_page_where_there_is_one():
    assert page_path("docs/homework.md") == ROOT / "docs/homework.md"
    set_language("zh")
    assert page_path("docs/homework.md") == ROOT / "docs/zh/homework.md"
    assert page_path("README.md") == ROOT / "docs/zh/README.md"
    assert page_path("docs/python.md") == ROOT / "docs/python.md"


def test_a_chinese_section_has_the_english_anchor_beside_its_own():
    html = page_html(ROOT / "docs/zh/homework.md")
    assert '<a name="losses-and-declining"></a><a name="损失与拒判"></a>损失与拒判' in html
