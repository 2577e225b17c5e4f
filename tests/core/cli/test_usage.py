"""Help and usage errors, in each language."""

import argparse
import re
import sys

import pytest

from core.cli import terminal
from core.cli.main import COMMANDS
from core.cli.parser import build_parser
from core.content.plain import text_width
from core.language import set_language

CHINESE = re.compile("[一-鿿]")


@pytest.mark.parametrize("command", [[], *([name] for name in COMMANDS)], ids=str)
def test_help_is_in_chinese_with_the_same_flags(genclf, command):
    english = genclf(*command, "--help")[1]
    code, chinese, _messages = genclf(*command, "--help", "--language", "zh")
    assert code == 0
    assert chinese.startswith("用法：genclf")
    assert "显示此帮助并退出" in chinese
    assert set(re.findall(r"(?m)^  --[\w-]+", chinese)) == set(re.findall(r"(?m)^  --[\w-]+", english))
    assert not CHINESE.search(english)


def test_no_flags_help_is_left_in_english():
    set_language("zh")
    (commands,) = (action for action in build_parser()._actions if action.dest == "command")
    actions = [action for parser in commands.choices.values() for action in parser._actions if action.dest != "help"]
    assert len(actions) > 100
    assert [action.help for action in actions if action.help and not CHINESE.search(action.help)] == []


def test_chinese_help_fits_the_terminal(genclf, monkeypatch):
    monkeypatch.setenv("COLUMNS", "70")
    lines = genclf("exercise", "--language=zh", "--help")[1].split("\n\n", 1)[1].splitlines()
    assert 60 < max(text_width(line) for line in lines if CHINESE.search(line)) <= 70
    assert not [line for line in lines if line.strip().startswith(("，", "、", "；", "）"))]


def test_a_chinese_terminal_gets_chinese_help_and_a_pipe_english(genclf, monkeypatch):
    monkeypatch.setattr(terminal, "system_language", lambda: "zh_CN")
    assert genclf("--help")[1].startswith("usage:")
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    assert genclf("--help")[1].startswith("用法：")
    assert genclf("--help", "--language", "en")[1].startswith("usage:")


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ("fit", "缺少必需的参数：FILE"),
        ("fit example:iris --colour red", "无法识别的参数：--colour red"),
        ("fit example:iris --folds 1", "参数 --folds：“1”应为不小于 2 的整数"),
        ("fit example:iris --model tree", "没有 'tree' 这个选项"),
        ("plot example:iris --size big", "“big”应形如 6.5x5"),
    ],
)
def test_a_usage_error_is_in_chinese(genclf, arguments, expected):
    code, _output, messages = genclf(*arguments.split(), "--language", "zh")
    assert code == 2
    assert expected in messages


@pytest.mark.parametrize("flag", ["--language", "--language fr"])
def test_a_missing_or_unknown_language_is_refused(genclf, flag):
    code, _output, messages = genclf("list", *flag.split())
    assert code == 2
    assert "argument --language" in messages


def test_other_parsers_keep_their_own_words(genclf):
    genclf("--help", "--language", "zh")
    set_language("zh")
    assert argparse.ArgumentParser().format_usage().startswith("usage:")
