"""Pipes, code pages and languages of a terminal."""

import json
import os
import subprocess
import sys

import pytest

from core.cli import terminal
from core.resources import RESOURCES

COMMAND = [sys.executable, str(RESOURCES.parent / "main.py")]


@pytest.mark.parametrize("arguments", [["list"], ["--help"], ["fit", "example:iris", "--json"]])
def test_a_closed_pipe_ends_a_command_quietly(arguments):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*COMMAND, *arguments], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (0, b"")


def test_a_command_runs_with_no_streams_or_with_a_legacy_code_page(genclf, tmp_path, monkeypatch):
    legacy = {**os.environ, "PYTHONIOENCODING": "cp1252"}
    assert subprocess.run([*COMMAND, "list", "--language", "zh"], stdout=subprocess.DEVNULL, env=legacy).returncode == 0
    with monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", None)
        code = genclf("fit", "example:iris", "-o", tmp_path / "m.json")[0]
        sys.stdout.close()
    assert code == 0 and (tmp_path / "m.json").exists()


def test_only_a_terminal_gets_the_systems_language_and_headings_never_change(genclf, tmp_path, monkeypatch):
    monkeypatch.setattr(terminal, "system_language", lambda: "zh_CN")
    model = tmp_path / "m.json"

    def results():
        summary = genclf("fit", "example:iris", "-o", model)[1]
        answers = genclf("predict", model, "example:iris")[1]
        return summary, answers, list(json.loads(model.read_bytes()))

    piped = results()
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    shown = results()
    assert "协方差" in shown[0] and "协方差" not in piped[0] and shown[1:] == piped[1:]
    assert genclf("fit", "example:iris", "-o", model, "--language", "en")[1] == piped[0]
