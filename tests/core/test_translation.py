import ast
import re
from string import Formatter

import pytest
from babel.messages import pofile

from core.fitting.spec import ModelSpec, variants
from core.language import join_sentences
from core.models.registry import MODELS, declared_options, options_of
from core.resources import RESOURCES

SOURCES = [path for package in ("core", "genclf_gui") for path in (RESOURCES.parent / package).rglob("*.py")]


NODES = [
    node for path in SOURCES for node in ast.walk(ast.parse(path.read_text("utf-8"))) if isinstance(node, ast.Call)
]


def calls(*names):
    return [node for node in NODES if getattr(node.func, "id", getattr(node.func, "attr", "")) in names]


def marked():
    in_calls = {call.args[0].value for call in calls("_", "N_") if isinstance(call.args[0], ast.Constant)}
    return in_calls | set(declared_titles()) - {""}


def declared_titles():
    yield from variants(ModelSpec())
    yield ModelSpec(dimensions=1).common_name
    yield from (ModelSpec(estimator="predictive", shared=shared).common_name for shared in (True, False))
    yield from (ModelSpec(pooling=pooling, shrinkage=0.5).common_name for pooling in (0, 0.5))
    for model in MODELS:
        yield from (declared.title for declared in (model, *model.distributions))
        for option in (*options_of(model), *declared_options().values()):
            yield option.title
            yield from (*getattr(option, "choices", {}).values(), *getattr(option, "rules", {}).values())


def catalogue():
    with (RESOURCES / "translations" / "zh.po").open("rb") as file:
        return {message.id: message.string for message in pofile.read_po(file) if message.id and not message.fuzzy}


def test_every_marked_text_is_translated_and_no_translation_is_left_over():
    assert {text for text, chinese in catalogue().items() if chinese} == marked()


def test_a_translation_keeps_its_fields_and_flags():
    def parts(text):
        return {field[1:3] for field in Formatter().parse(text) if field[1]}, set(re.findall(r"--[a-z-]+", text))

    assert [text for text, chinese in catalogue().items() if parts(text) != parts(chinese)] == []


# Each name that is not used, with the one that is. Only the glossary lists other books' names.
REJECTED_TERMS = {
    "钟形": "高斯分布",
    "平滑": "拉普拉斯修正",
    "探查": "待判样本",
    "探针": "待判样本",
    "测试点": "待判样本 or 测试样本",
    "测试集样本": "测试样本",
    "数据点": "样本",
    "无类别": "未标记",
    "误分类": "错分",
    "拒绝判别": "拒判",
    "召回率": "查全率",
    "精确率": "查准率",
    "假阳性率": "假正例率",
    "最大似然": "极大似然",
    "高斯分量": "成分",
    "类别型": "离散特征",
    "热图": "底图",
    "色图": "底图",
    "决策域": "决策区域",
    "决策面": "决策边界",
    "共用": "共享",
    "散布": "标准差 or 散度",
    "逐步选择": "逐步判别",
    "Fisher 平面": "Fisher 判别平面",
    "练习题": "练习卷",
    "右键单击": "右击",
    "选项卡": "标签页",
}
WITH_CHINESE = [
    RESOURCES / "translations" / "zh.po",
    *sorted((RESOURCES / "lessons").glob("*.toml")),
    *sorted((RESOURCES.parent / "docs" / "zh").glob("*.md")),
]


@pytest.mark.parametrize("path", WITH_CHINESE, ids=lambda path: path.name)
def test_each_thing_has_one_chinese_name(path):
    text = path.read_text("utf-8")
    assert {term: instead for term, instead in REJECTED_TERMS.items() if term in text} == {}


def test_no_words_reach_the_user_unmarked():
    shown = {
        "Refusal": 1,
        "Notice": 1,
        "Heading": 0,
        "Paragraph": 0,
        "label": 0,
        "button": 0,
        "check_box": 0,
        "setText": 0,
        "said": 0,
    }
    bare = [
        argument.value
        for name, at in shown.items()
        for call in calls(name)
        for argument in call.args[at : at + 1]
        if isinstance(argument, ast.Constant)
        and re.search("[a-z]{2}", re.sub(r"\{\w+\}|genclf", "", str(argument.value)))
    ]
    assert bare == []


def test_sentences_are_joined_with_a_space_except_after_chinese_punctuation():
    assert join_sentences("One.", "", "Two.") == "One. Two."
    assert join_sentences("", "第一句。", "x 是特征。", "第三句。") == "第一句。x 是特征。第三句。"
