"""A lesson on paper."""

from dataclasses import replace

import numpy as np
import pytest

from core import Dataset
from core.analysis.analysis import analyse
from core.analysis.document import Document, LessonStep, Notes, Prediction, View
from core.content.elements import Illustration
from core.content.pages import as_content
from core.content.plain import plain_text
from core.files.export import handouts
from core.files.export.handouts import Handout
from core.files.figures.plot import figure_caption
from core.files.lessons import load_lesson
from core.files.project import Project
from core.fitting.spec import ModelSpec
from core.pictures.sheet import Sheet, Tile, TileRow
from core.plane.build import build_scene


@pytest.fixture
def printed(monkeypatch):
    """The words of a project's handout before its answers, and from them on. A figure is its caption."""
    monkeypatch.setattr(handouts, "figure_bytes", lambda _plot: (b"", []))

    def words_of(results):
        content = as_content(results)
        captions = [f"[{part.title}]" for part in content if isinstance(part, Illustration)]
        text = plain_text([part for part in content if not isinstance(part, Illustration)])
        return " ".join([*captions, *text.split()])

    def before_and_after(project):
        sections = handouts.manuscript(Handout(project), True).sections
        texts = [words_of(results) for results in sections.values()]
        at = list(sections).index("Answers")
        return " ".join(texts[:at]), " ".join(texts[at:])

    return before_and_after


def test_a_handout_has_the_formulas_and_the_number_before_but_no_task_and_no_early_answer(printed):
    project = load_lesson("maximum-likelihood")
    steps, answers = printed(project)
    assert r"\ln p(x_n)" in steps and "A. It falls B. It rises" in steps and "−122.59" in steps
    assert "Answer: A. It falls" in answers and "−122.59 −157.41" in answers
    assert "−157.41" not in steps and "To recap" not in steps
    assert not any(step.task and step.task in steps + answers for step in project.document.steps)


@pytest.mark.parametrize(("name", "answer"), [("naive", "50/120"), ("counting", "0/8"), ("shrinkage", "24.2%")])
def test_a_step_that_starts_from_an_answer_keeps_its_numbers_for_the_end(printed, name, answer):
    steps, answers = printed(load_lesson(name))
    assert answer not in steps and answer in answers


def test_no_figure_before_a_question_has_a_caption_that_warns(monkeypatch):
    captions = []

    def keep_caption(plot):
        captions.append(figure_caption(plot.scene))
        return b"", []

    monkeypatch.setattr(handouts, "figure_bytes", keep_caption)
    project = load_lesson("shrinkage")
    handouts.manuscript(Handout(project), True)
    assert "wrong" in figure_caption(build_scene(analyse(project.document), project.view))
    assert captions[0] == ""


def test_a_lecturers_steps_need_only_their_pictures_to_say_what_changes(printed):
    # Equal variances and means of 1 and 5 put 3 halfway, where the posterior is the prior.
    dataset = Dataset.from_arrays([[0.0], [2.0], [4.0], [6.0]], ["a", "a", "b", "b"])
    view = View(probe={dataset.names[0]: 3.0})
    first = Document(dataset, ModelSpec(priors={"a": 0.5, "b": 0.5})).as_step(view, "data", "Four points.")
    question = Prediction("Which way?", ("Up", "", "Down"), 2)
    second = LessonStep("Now a is rare.", ModelSpec(priors={"a": 0.2, "b": 0.8}), prediction=question, task="Drag it.")
    document = replace(Document(dataset), notes=Notes("Priors", (first, second)))
    steps, answers = printed(Project(document, view))
    assert "[LDA]" in steps and "P(a | x) 0.500" in steps and "A. Up B. Down" in steps and "0.200" not in steps
    assert "Answer: B. Down" in answers and "Priors: a = 0.5, b = 0.5 → a = 0.2, b = 0.8" in answers
    assert "[After: LDA]" in answers and "P(a | x) 0.500 0.200" in answers and "Drag" not in steps + answers


def test_the_setting_that_a_question_asks_about_is_not_shown_on_other_data_before_the_answers(printed):
    def step(top, shared, prediction=None):
        dataset = Dataset.from_arrays([[0.0], [2.0], [4.0], [top]], ["a", "a", "b", "b"])
        return replace(
            Document(dataset, ModelSpec(shared=shared)).as_step(View(), "data", "Look."), prediction=prediction
        )

    question = Prediction("How many boundary points?", ("One", "Two"), 1)
    lesson = step(7.0, True), step(7.0, False, question), step(9.0, False)
    document = replace(Document(lesson[0].data), notes=Notes("Sharing", lesson))
    steps, answers = printed(Project(document, View()))
    assert "QDA]" not in steps and answers.count("QDA]") == 2


def test_a_narrow_strip_of_pictures_lies_down_with_a_column_for_each_class():
    blank = np.zeros((2, 2))
    rows = tuple(TileRow((Tile(blank, name + "1"), Tile(blank, name + "2")), name) for name in "abcde")
    sheet = Sheet("components", rows).lying_down()
    assert [heading.title for heading in sheet.headings] == list("abcde")
    assert [tile.caption for tile in sheet.rows[1].tiles] == ["a2", "b2", "c2", "d2", "e2"]


def test_the_command_writes_a_handout_with_its_figures(genclf, tmp_path):
    assert genclf("handout", "lesson:naive", "-o", tmp_path / "h.md", "--language", "zh")[0] == 0
    steps, answers = (tmp_path / "h.md").read_text("utf-8").split("## 答案")
    assert (steps.count("!["), answers.count("![")) == (1, 2) and "和随机猜测差不多" in steps
    assert genclf("handout", "example:iris", "-o", tmp_path / "i.html")[0] == 2
