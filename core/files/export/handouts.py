"""A lesson on paper: each step's text, what it changes, and its figure and numbers before and after.

Whatever would answer a question comes at the end, on a new page. That includes the results of a later step that shows
the answer, on any data, and the last step if it only sums up.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, fields, replace
from typing import NamedTuple

from ...analysis.analysis import Analysis, analyse, shows_sheet
from ...analysis.document import Document, FigureStyle, Layer, LessonStep, Notes, Prediction, View
from ...analysis.permutation import permutation_test
from ...content.elements import Content, Formula, Grid, Heading, Paragraph
from ...content.numbers import value_text
from ...content.pages import Part, Results, as_content
from ...content.plain import plain_text
from ...data.dataset import Dataset
from ...exercises.changes import changes
from ...exercises.lessons import keeps_notices_back, take_step
from ...exercises.quantities import Stage, about_to_change, before_and_now
from ...explanations.pages.evaluate import learning_page
from ...explanations.pages.parameters import class_content
from ...explanations.pages.permutation import permutation_section
from ...explanations.pages.probe import probe_content
from ...explanations.pages.working import derivation
from ...fitting.em import em_steps
from ...language import N_, _
from ...notices import Notice, Refusal
from ...pictures.sheets import sheet_of
from ...plane.build import build_scene
from ...plane.em_progress import progress_at_each
from ...plane.messages import sampled_messages
from ...plane.probing import probed
from ...progress import tracked
from ..figures.options import Page
from ..lessons import in_language, lettered_choices
from ..project import Project
from .documents import Manuscript, embedded_picture, notes_content
from .pictures import Plot, figure_bytes

LINE_BREAK = "  \n"  # in Markdown
MOST_ROWS = 20  # of a table that is printed
MOST_COLUMNS = 4
MODEL_LAYERS: frozenset[Layer] = frozenset({"map", "boundary", "ellipses", "means", "arrow", "errors"})
STYLE = FigureStyle(width=4.6, height=3.5, dpi=150, font_size=8.0)
SHEET_WIDTH = 5.0  # inches
SHEET_ROW = 0.29  # inches for each row of pictures
SHEET_MARGINS = 1.1  # inches for its title, key and caption


@dataclass(frozen=True, eq=False)
class Handout:
    lesson: Project

    @property
    def notes(self) -> Notes:
        notes = self.lesson.document.notes
        if notes is None:
            raise Refusal("no-notes", N_("It has no notes. Name a lesson, such as lesson:sharing."))
        return notes


class TakenStep(NamedTuple):
    step: LessonStep
    before: Stage
    after: Stage  # the same object as `before`, if the step does nothing
    is_change: bool  # if not, the step only brings a picture, and there is no "before" to print
    panel_before: str  # the tab that it opens at its start, or ""
    panel_after: str


def manuscript(handout: Handout, self_contained: bool) -> Manuscript:
    notes = handout.notes
    steps = list(_taken_steps(handout.lesson))
    has_questions = any(taken.step.prediction for taken in steps)
    printer = _Printer(notes.markdown)
    sections: dict[str, Results] = {}
    postponed: list[Part] = []
    summary: Results = []

    for at, taken in enumerate(tracked(steps)):
        step = taken.step
        if has_questions and taken is steps[-1] and _only_sums_up(taken, steps[:at]):
            summary = [*printer.text(step.text), *printer.results(taken)]
            break
        title = _("Step {step} of {steps}").format(step=at + 1, steps=len(steps))
        parts: list[Part] = [*printer.text(step.text)]
        starts_from_answer = any(_shows_answer(taken.before, earlier) for earlier in steps[:at])
        ends_at_answer = any(_shows_answer(taken.after, earlier) for earlier in steps[:at])
        if not starts_from_answer:
            parts += printer.opening(taken)
        elif step.prediction:
            parts += printer.new_data(taken.before)
            if not any(_has_answers_numbers(taken.before, earlier) for earlier in steps[:at]):
                parts += about_to_change(step, taken.before, taken.after)
        if step.prediction:
            parts += printer.question(step.prediction)
            postponed += [Heading(title), *printer.answer(step.prediction), *printer.results(taken)]
        elif starts_from_answer or ends_at_answer:
            parts.append(Paragraph(_("Its results would give an answer away, so they are with the answers.")))
            postponed += [Heading(title), *printer.results(taken)]
        else:
            parts += printer.results(taken)
        sections[title] = parts

    if postponed:
        sections[_("Answers")] = postponed
    if summary:
        sections[_("Summary")] = summary
    classes = steps[0].after.analysis.class_labels if steps else ()
    return Manuscript(in_language(notes.title), sections, classes, printer.notices, new_pages={_("Answers")})


def _taken_steps(lesson: Project) -> Iterator[TakenStep]:
    """A step without a start of its own begins where the last one ended."""
    document = lesson.document
    view = lesson.view
    stage: Stage | None = None
    panel = ""

    def reach(state: LessonStep, at: int) -> tuple[Stage, str]:
        """With the tab, if the state opens one that was not open. The Probe's numbers are always wanted."""
        nonlocal document, view, panel
        document = take_step(document, state)
        view = replace(state.view or view, step=at)
        is_fitted = stage is not None and _same_fit(stage.analysis.document, document)
        analysis = stage.analysis if stage and is_fitted else analyse(document)
        opened = state.panel if state.panel != panel or panel == "probe" else ""
        panel = state.panel or panel
        return Stage(analysis, view), opened or ""

    for at, step in enumerate(lesson.document.steps):
        is_change = step.sets_up and (stage is not None or step.start is not None)
        panel_before = ""
        if step.start or stage is None:
            stage, panel_before = reach(step.start or step, at)
        before = stage
        panel_after = panel_before
        if is_change:
            stage, panel_after = reach(step, at)
        yield TakenStep(step, before, stage, is_change, panel_before, panel_after)


def _same_fit(first: Document, second: Document) -> bool:
    same_extras = first.test is second.test and first.exercise == second.exercise and first.truth == second.truth
    return first.has_same_model(second) and same_extras


def _causes(stage: Stage) -> dict[str, object]:
    """All that its figure and its numbers follow from, apart from how they are drawn."""
    document = stage.analysis.document
    view = stage.view
    return {
        "data": document.dataset,
        "model": document.assumptions,
        "probe": (view.probe, view.probe_texts),
        "extras": (view.overlays, view.sheet, view.fade),
    }


def _shows_answer(stage: Stage, earlier: TakenStep) -> bool:
    """Whether a stage still has what an earlier question's step brought about, on the same data or on others."""
    if earlier.step.prediction is None:
        return False
    causes = _causes(stage)
    asked = _causes(earlier.before)
    answer = _causes(earlier.after)
    changed = [name for name in answer if answer[name] != asked[name]]
    if not changed:  # the answer is one of the numbers that it watches, or is in a tab
        return bool(earlier.step.watch) and causes == answer
    if causes["data"] == answer["data"]:
        return all(causes[name] == answer[name] for name in changed)
    return _has_settings_asked_about(stage, earlier)


def _has_settings_asked_about(stage: Stage, earlier: TakenStep) -> bool:
    """What a setting does on other data gives away what it does on the question's."""
    settings = _settings(stage)
    asked = _settings(earlier.before)
    answer = _settings(earlier.after)
    changed = [name for name in answer if answer[name] != asked[name]]
    return bool(changed) and all(settings[name] == answer[name] for name in changed)


def _settings(stage: Stage) -> dict[str, object]:
    spec = stage.analysis.document.spec
    return {field.name: getattr(spec, field.name) for field in fields(spec)} | {"overlays": stage.view.overlays}


def _has_answers_numbers(stage: Stage, earlier: TakenStep) -> bool:
    """An answer that is only a kind of picture is not given away by the numbers of another model."""
    if not _shows_answer(stage, earlier) or _causes(stage)["data"] != _causes(earlier.after)["data"]:
        return False
    is_a_picture = earlier.before.analysis is earlier.after.analysis and not earlier.step.watch
    return not is_a_picture or _causes(stage)["model"] == _causes(earlier.after)["model"]


def _only_sums_up(last: TakenStep, earlier: list[TakenStep]) -> bool:
    """Whether it does nothing, asks nothing, and brings no data of its own."""
    if last.step.sets_up or last.step.prediction:
        return False
    seen = [_causes(stage)["data"] for taken in earlier for stage in (taken.before, taken.after)]
    return _causes(last.after)["data"] in seen


def _change_content(taken: TakenStep) -> Content:
    lines = changes(taken.before, taken.after)
    if not lines:
        return []
    return [Paragraph(_("What changes. {changes}").format(changes=_("; ").join(lines)))]


class _Printer:
    """Makes the parts of one handout, in which no figure and no tab's table is printed twice."""

    def __init__(self, markdown: bool) -> None:
        self._markdown = markdown
        self._drawn: list[Stage] = []
        self._printed: set[str] = set()
        self.notices: list[Notice] = []

    def text(self, text: str) -> Content:
        return notes_content(in_language(text), self._markdown) if text.strip() else []

    def question(self, prediction: Prediction) -> Content:
        choices = LINE_BREAK.join(lettered_choices(prediction).values())  # one paragraph, to stay on one page
        return [Heading(_("Question")), *self.text(prediction.question), *self.text(choices)]

    def answer(self, prediction: Prediction) -> Content:
        return self.text(_("Answer: {choice}").format(choice=lettered_choices(prediction).get(prediction.right, "")))

    def opening(self, taken: TakenStep) -> list[Part]:
        """Where a change begins. A question has the numbers that are about to change."""
        step = taken.step
        if not taken.is_change:
            is_asked_about = step.prediction and not step.sets_up
            return self._picture(taken.before, "{model}") if is_asked_about else []
        if step.prediction:
            return [
                *self._picture(taken.before, "{model}"),
                *about_to_change(step, taken.before, taken.after),
                *self._once(_panel_results(taken.before, taken.panel_before)),
            ]
        if taken.before.analysis is taken.after.analysis:  # only the view changes
            return []
        return self._picture(taken.before, _("Before: {model}"))

    def new_data(self, stage: Stage) -> list[Part]:
        """The points without their model, unless they have been shown."""
        if any(_causes(drawn)["data"] == _causes(stage)["data"] for drawn in self._drawn):
            return []
        view = replace(
            stage.view, hidden=stage.view.hidden | MODEL_LAYERS, overlays=(), side_by_side=(), picture="plane"
        )
        return self._picture(Stage(stage.analysis, view), "{model}")

    def results(self, taken: TakenStep) -> list[Part]:
        step = taken.step
        change = _change_content(taken)
        parts: list[Part] = [*change]
        parts += self._picture(taken.after, _("After: {model}") if change else "{model}")
        if step.watch or step.sets_up:
            parts += before_and_now(step, taken.before if taken.is_change else None, taken.after, _("After"))
        parts += self.text(step.outcome)
        parts += self._once(_panel_results(taken.after, taken.panel_after))
        return parts

    def _once(self, results: Results) -> Results:
        words = plain_text(as_content(results)).strip()  # a chart has none
        if words and words in self._printed:
            return []
        self._printed.add(words)
        return results

    def _picture(self, stage: Stage, caption: str) -> list[Part]:
        """The figure, with the data if they are few."""
        analysis = stage.analysis
        view = replace(stage.view, figure=STYLE, step=0)
        if view.map == "posterior":  # which is the same whatever class is selected
            view = replace(view, selected=0)
        if any(drawn.view == view and _causes(drawn) == _causes(stage) for drawn in self._drawn):
            return []
        self._drawn.append(Stage(analysis, view))
        view = replace(view, figure=_style_of(stage))
        scene = build_scene(analysis, view)
        png, notices = figure_bytes(Plot(scene, Page.of(view.figure)))
        self.notices += notices
        shows_model = not view.hidden >= {"map", "boundary", "ellipses"}
        title = caption.format(model=analysis.model.name if analysis.model and shows_model else _("Data"))
        table = self._once(_table_of(analysis.document.dataset))
        return [embedded_picture(png, title), *table, *map(Paragraph, sampled_messages(scene))]


def _style_of(stage: Stage) -> FigureStyle:
    if shows_sheet(*stage):  # it is as tall as its rows need, so that they fill its width
        rows = len(sheet_of(*stage).lying_down().rows)
        height = SHEET_MARGINS + SHEET_ROW * max(rows, 5)
        return replace(STYLE, width=SHEET_WIDTH, height=min(height, SHEET_WIDTH))
    if keeps_notices_back(stage.analysis.document, stage.view):  # the usual caption is made of notices
        return replace(STYLE, caption="")
    return STYLE


def _table_of(dataset: Dataset) -> Content:
    """Nothing for a table that is too large to print."""
    if not 0 < len(dataset) <= MOST_ROWS or len(dataset.columns) > MOST_COLUMNS:
        return []
    names = (*dataset.class_names, "")  # a row without a class has the label −1
    rows = [
        [*map(value_text, dataset.columns, values), names[k]]
        for values, k in zip(dataset.values.tolist(), dataset.labels.tolist(), strict=True)
    ]
    return [Grid([*dataset.names, _("Class")], rows)]


# What the tab that a step opens has to add


def _panel_results(stage: Stage, panel: str) -> Results:
    analysis, view = stage
    if not analysis.decides or analysis.document.unanswered:
        return []
    name, _colon, page = panel.partition(":")
    if name == "probe":
        model, row = probed(stage.model, view)
        if row is None:
            return []
        return probe_content(model, row, analysis.pair(view.pair), with_typicality=False, with_log_odds=False)
    if name == "model" and len(stage.model.inputs) <= MOST_COLUMNS:
        return class_content(stage.model)
    if name == "working":
        return _working_step(analysis, view, page)
    if name == "learning":
        return learning_page(analysis, view.scheme, view.learning_models).results
    if name == "chance":
        return permutation_section(permutation_test(analysis, view.held_out_scheme))
    if name == "em" and analysis.document.is_fitted_by_em:
        steps = em_steps(analysis.document.dataset, analysis.document.spec.effective)
        return [progress_at_each(steps)[-1].chart()]
    return []


def _working_step(analysis: Analysis, view: View, page: str) -> Content:
    for number, step in enumerate(derivation(analysis, view), 1):
        if page and page in (str(number), step.key):
            return [Heading(step.title), Paragraph(step.words.strip()), *map(Formula, step.formulas), *step.lines]
    return []
