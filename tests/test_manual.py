import re
import shlex
import subprocess
import sys

import pytest

from core.resources import RESOURCES

PAGES = [RESOURCES.parent / "README.md", *sorted((RESOURCES.parent / "docs").glob("*.md"))]


def blocks(language):
    found = [
        (page.stem, code)
        for page in PAGES
        for code in re.findall(f"(?s)```{language}\n(.*?)```", page.read_text("utf-8"))
    ]
    return pytest.mark.parametrize("code", [code for _, code in found], ids=[name for name, _ in found])


@blocks("sh")
def test_the_manuals_commands_run(genclf, tmp_path, monkeypatch, code):
    monkeypatch.chdir(tmp_path)
    for line in code.splitlines():
        assert genclf(*shlex.split(line)[1:])[0] == 0, line


@blocks("python")
def test_the_manuals_code_runs(tmp_path, monkeypatch, code):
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
    assert flags - set(re.findall(r"--[a-z0-9-]+", "".join(page.read_text("utf-8") for page in PAGES))) == {"--help"}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_manuals_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = target or page.name
        assert (page.parent / target).exists(), target
        if anchor:
            assert anchor.replace("-", " ") in re.findall(
                r"(?m)^#+ (.*)", (page.parent / target).read_text("utf-8").lower()
            )
