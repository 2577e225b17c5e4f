"""A seeded walk through the window. GENCLF_STEPS sets its length, and GENCLF_SEED its seed."""

import os
from collections import Counter
from dataclasses import replace
from functools import partial
from pathlib import Path

import docx
import numpy as np
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QWidget

from core import Refusal
from core.analysis.analysis import analyse
from core.analysis.document import Notes, ReportForm
from core.analysis.edits.data import remove_class, remove_points, rename_class
from core.analysis.edits.problem import remove_feature, remove_value, rename_feature, rename_value
from core.analysis.edits.settings import set_spec
from core.content.latex import latex
from core.content.plain import plain_text
from core.exercises.answers import right_answer
from core.exercises.edits import reveal, set_questions
from core.exercises.questions import possible_questions
from core.exercises.writing import at_first_step, open_slot, picture_in
from core.explanations.pages.parameters import class_content, log_odds_content
from core.explanations.pages.readout import count_line
from core.explanations.pages.rows import AnsweredRows
from core.explanations.pages.summary import parameter_content
from core.files.export.formats import export
from core.files.export.report import Report
from core.files.export.report_forms import SHORT_SECTIONS
from core.files.saved.project import load_project, save_project
from core.files.sources import bundled
from core.files.spreadsheet import point_rows, write_csv
from genclf_gui.main_window import MainWindow
from genclf_gui.session import fitter
from genclf_gui.sidebar.problem_form import NumberField
from tests.gui.driving import Button, Key, User
from tests.making import small

STEPS, SEED = int(os.environ.get("GENCLF_STEPS", 120)), int(os.environ.get("GENCLF_SEED", 0))
SAFE = (
    "tool:",
    "class:",
    "map:",
    "layer:",
    "panel:",
    "zoom-",
    "fit",
    "home",
    "undo",
    "redo",
    "add-",
    "raise-",
    "lower-",
    "clear-",
    "remove-",
    "delete",
    "estimate",
    "keep-",
    "hide-",
    "all-",
    "shown-",
    "probe-",
    "copy-latex",
    "problem:",
    "projection",
    "surface",
    "along-w",
    "step:",
    "enlarge-tab",
    "held-out",
    "notation:",
)
PROBLEM_CHANGES = ("categories", "shared", "add-feature", "remove-feature", "add-value")
BOXES = ("model", "covariance", "estimator", "priors", "distribution", "map", "scheme", "rule")


SETTINGS = (
    {"pooling": 0.5},
    {"shrinkage": "auto"},
    {"shrinkage": 0.3},
    {"components": 2},
    {"bandwidth": 0.5},
    {"degree": 2},
    {"degree": 1},
    {"dimensions": 1},
    {"unlabelled": True},
    {"reject": 0.2},
    {"reject": None},
    {"stepwise": True},
    {"alpha": 0},
)


def right_answers(document):
    model = analyse(document).model
    answers = []
    for question in document.exercise.questions:
        try:
            answers.append(right_answer(question, model).tolist())
        except Refusal:  # w and b have none once the classes stop sharing Σ
            answers.append(None)
    return answers


def outline(document):
    """What a save must keep."""
    steps = [(step.text, step.spec, step.problem) for step in document.notes.steps] if document.notes else None
    test = None if document.test is None else document.test.labels.tolist()
    rows = document.dataset.names, document.dataset.classes, document.dataset.labels.tolist()
    questions = document.exercise and [(one.kind, one.of, one.against) for one in document.exercise.questions]
    return rows, document.assumptions, steps, test, questions


def check_names(document):
    """Everything in the document names only what its dataset has."""
    dataset = document.dataset
    spec = document.spec
    classes = {*(spec.classes or ()), *spec.costs, *document.truth, spec.positive}
    features = set(spec.features or ())
    for question in document.exercise.questions if document.exercise else ():
        classes |= {question.of, question.against}
        features |= set(dict(question.at))
    if isinstance(spec.priors, dict):
        classes |= set(spec.priors)
    assert classes <= {*dataset.class_names, "", None}
    assert features <= set(dataset.names)
    if document.test is not None:
        assert document.test.class_names == dataset.class_names
    if not document.uses_rows:
        assert document.problem.features == dataset.names
        assert tuple(own.name for own in document.problem.classes) == dataset.class_names


class Walk:
    def __init__(self, user, folder):
        self.user, self.folder, self.random = user, folder, np.random.default_rng(SEED)
        self.moves = (
            [self.click] * 8
            + [self.drag] * 5
            + [self.act] * 10
            + [self.set] * 6
            + [self.undo] * 3
            + [self.look, self.file, self.set_more, self.set_more]
            + [self.change_speed, self.share_a_file, self.cancel_a_write, self.cancel_a_setting]
            + [self.half_type, self.copy_while_fitting]
            + [self.rename, self.rename, self.remove, self.remove, self.reopen, self.reopen]
            + [self.write_a_step, self.take_a_step, self.take_a_step, self.ask_questions, self.choose_test_rows]
            + [self.edit_under_everything] * 3
            + [self.edit_a_lesson, self.hand_in]
            + [self.start_a_problem, self.type_in_a_problem, self.type_in_a_problem, self.type_in_a_problem]
        )
        self.deck = []
        self.other = User(MainWindow())
        self.slow = False  # whether every fit runs on a worker thread, as it does on large data
        self.checked = Counter()
        self.saves = []  # each document that was saved, and its file's content

    def move(self):
        """Moves are dealt like cards, so that even a short walk makes every one."""
        if not self.deck:
            self.deck = list(self.moves)
            self.random.shuffle(self.deck)
        self.deck.pop()()

    def change_speed(self):
        self.slow = not self.slow

    def new_name(self):
        return self.one(["1", "2", "3", "x1", "x2", "a", "b", "cat", "<b>", "鸢尾"])  # some are taken, or once were

    def rename(self):
        self.user.wait()
        dataset = self.user.dataset
        k = self.one(range(len(dataset.classes)))
        j = self.one(range(len(dataset.columns)))
        edits = [partial(rename_class, k=k)]
        if not self.user.session.document.uses_rows:
            edits.append(partial(rename_feature, j=j))
            if dataset.columns[j].levels:
                edits.append(partial(rename_value, j=j, v=self.one(range(len(dataset.columns[j].levels)))))
        before = self.user.session.document
        self.user.session.apply("Rename", partial(self.one(edits), name=self.new_name()))
        after = self.user.session.document
        if before.test is not None:
            assert after.test.counts.tolist() == before.test.counts.tolist()
        if before.exercise and not before.uses_rows:
            assert right_answers(after) == right_answers(before)
        self.count_edit("renamed", before)

    def remove(self):
        self.user.wait()
        before = self.user.session.document
        j = self.one(range(len(before.dataset.columns)))
        edits = [partial(remove_class, k=self.one(range(len(before.dataset.classes))))]
        if not before.uses_rows:
            edits.append(partial(remove_feature, j=j))
            if before.dataset.columns[j].levels:
                edits.append(partial(remove_value, j=j, v=0))
        self.user.session.apply("Remove", self.one(edits))
        self.count_edit("removed", before)

    def count_edit(self, verb, before):
        for part in ("notes", "exercise", "test"):
            if getattr(before, part) is not None and self.user.session.document is not before:
                self.checked[f"{verb} under {part}"] += 1

    def write_a_step(self):
        self.user.wait()
        session = self.user.session
        steps = session.document.notes.steps[-2:] if session.document.notes else ()
        step = session.document.as_step(session.view, "model", "Look")
        session.apply("Write notes", partial(replace, notes=Notes("Notes", (step, *steps))))
        session.set_view(step=0)

    def take_a_step(self):
        if self.user.session.document.notes and self.user.find("lesson-do").isEnabled():
            self.user.find("lesson-do").click()
            self.checked["steps taken"] += 1

    def edit_a_lesson(self):
        self.user.wait()
        if not self.user.window.context.actions["notes"].isEnabled():
            return
        self.user.choose("notes")
        for _ in range(4):
            button = self.user.window.findChild(QAbstractButton, self.one(["lesson-add", "lesson-remove"]))
            if button and button.isVisible():
                button.click()
            self.one([self.click, self.set, self.undo, self.rename])()
        done = self.user.window.findChild(QAbstractButton, "lesson-done")
        if done and done.isVisible():
            done.click()
            self.checked["edited lessons"] += 1

    def hand_in(self):
        """Whatever has a model has a short report in Word."""
        self.user.wait()
        session = self.user.session
        if session.analysis.decides:
            session.set_view(report=ReportForm(short=True, sections=SHORT_SECTIONS - {"figure"}))
            self.user.wait()
            path = self.folder / "answer.docx"
            export(path, Report(session.scene))
            assert docx.Document(str(path)).paragraphs[0].text == session.analysis.model.title
            self.checked["short reports"] += 1

    def ask_questions(self):
        """They are revealed at once, since open questions would refuse every edit."""
        self.user.wait()
        session = self.user.session
        if session.analysis.decides:
            questions = possible_questions(
                session.analysis.model, tuple((name, 0.0) for name in session.analysis.model.inputs)
            )
            session.apply("Ask", lambda document: reveal(set_questions(document, questions[-6:])))

    def choose_test_rows(self):
        dataset = self.user.dataset
        if len(dataset):
            test = dataset.with_rows(dataset.values[::2], dataset.labels[::2])
            self.user.session.apply("Choose a test file", partial(replace, test=test))

    def edit_under_everything(self):
        if self.one([True, False]):
            assert self.user.window.open_file(self.one(["example:two-clouds", "example:penguins"]))
        for move in (self.choose_test_rows, self.ask_questions, self.write_a_step):
            move()
        for _ in range(3):
            self.one([self.rename, self.remove, self.take_a_step])()
        self.reopen()

    def reopen(self):
        self.user.wait()
        (self.folder / "again.genclf").unlink(missing_ok=True)
        self.save(self.folder / "again.genclf")

    def save(self, path):
        """A number that is left invalid in the sidebar stops a command once, and repeating it goes on."""
        if not self.user.window.save_project(path):
            assert self.user.session.message.code == "not-valid-yet"
            assert self.user.window.save_project(path), self.user.session.message

    def checking_saves(self, path, project, *given, **named):
        """Takes the place of `save_project`, so that every save can be reopened."""
        digest = save_project(path, project, *given, **named)
        if Path(path).parent == self.folder:  # the crash copy takes its place only later
            self.saves.append((project.document, Path(path).read_bytes()))
        return digest

    def check_saves(self):
        while self.saves:
            document, content = self.saves.pop()
            path = self.folder / "copy.genclf"
            path.write_bytes(content)
            again = load_project(path).document
            assert outline(again) == outline(document)
            check_names(again)
            self.checked["reopened saves"] += 1

    def share_a_file(self):
        """Both windows have the file open. The first to save wins, and the other is refused."""
        path = self.folder / "shared.genclf"
        path.unlink(missing_ok=True)
        self.user.wait()
        self.save(path)
        assert self.other.window.open_file(path)
        first, second = self.one([(self.user, self.other), (self.other, self.user)])
        style = first.session.view.figure
        first.session.set_view(figure=replace(style, legend=not style.legend))
        assert first.window.save_project(path)
        saved = path.read_bytes()
        assert not second.window.save_project(path)
        assert path.read_bytes() == saved
        self.checked["two windows"] += 1

    def cancel_a_write(self):
        """The message and the file agree, however far the write had come."""
        window, path = self.user.window, self.folder / "cancelled"
        self.user.wait()
        path.write_bytes(b"old")
        if self.one([True, False]):
            worker = window._exporting.worker
            window._exporting.write(partial(write_csv, rows=[["new"]]), path, self.user.session.show_refusal)
        else:
            worker = window._files.saving
            window._files.write(path, self.user.session.show_refusal, overwrite=True)
        worker._advance()  # its thread starts
        if self.one([True, False]):
            worker._thread.join()
        worker.cancel()
        worker._thread.join()
        worker.finish()
        cancelled = self.user.session.message.code == "cancelled"
        assert (path.read_bytes() == b"old") == cancelled
        self.checked["cancelled writes" if cancelled else "cancels that came too late"] += 1

    def start_a_problem(self):
        self.user.wait()
        self.user.session.set_saved(True)
        self.user.choose("new-problem")
        for _ in range(3):
            action = self.user.window.context.actions[f"problem:{self.one(PROBLEM_CHANGES)}"]
            if action.isEnabled():
                action.trigger()

    def type_in_a_problem(self):
        """What is refused is sometimes left in its field while something else is done."""
        self.user.wait()
        fields = [field for field in self.user.window.findChildren(NumberField) if field.isVisible()]
        if not fields:
            return
        field = self.one(fields)
        field.selectAll()
        QTest.keyClicks(field, self.one(["1/3", "0", "2", "-1.5", "0.5", "1e9", "x"]))
        QTest.keyClick(field, Key.Key_Return)
        self.one([self.act, self.drag, self.undo, self.user.wait])()
        self.user.session.finish_typing()  # which warns once
        self.checked["numbers of problems"] += 1

    def cancel_a_setting(self):
        session = self.user.session
        self.user.wait()
        if not session.document.uses_rows:
            return

        def state():
            return session.document, session.history.count(), session.history.index(), session.modified

        before, slow, self.slow = state(), self.slow, True
        box = self.user.find("model")
        box.setCurrentIndex(self.one(range(box.count())))
        if session.trying_settings:
            session.fitter._fitting.cancel()
            assert state() == before
            self.checked["cancelled settings"] += 1
        self.slow = slow

    def half_type(self):
        user, path = self.user, self.folder / "typed.genclf"
        user.wait()
        rows = AnsweredRows(user.session.analysis, None)
        columns = [at for at in range(len(rows.headings)) if rows.feature(at) is not None]
        numeric = [at for at in columns if user.dataset.columns[rows.feature(at)].levels is None]
        if not numeric or not len(rows):
            return
        column, text = self.one(numeric), self.one(["1.25", "2", "1e"])
        path.unlink(missing_ok=True)
        user.start_typing_in_cell(0, column, text)
        saved = user.window.save_project(path)
        assert saved == path.exists() == (text != "1e")
        if saved:
            again = load_project(path).document
            slot = open_slot(user.session.document)  # while a lesson is written, the rows are those of one of its steps
            dataset = (slot and picture_in(again, slot).data) or again.dataset
            assert dataset.values[0, rows.feature(column)] == float(text)
        self.checked["half-typed values"] += 1

    def copy_while_fitting(self):
        self.user.choose("panel:model")
        slow, self.slow = self.slow, True
        if len(self.user.dataset):
            self.user.session.apply("Delete", lambda document: remove_points(document, np.array([0])))
        self.slow = slow
        pending = self.user.session.pending
        QGuiApplication.clipboard().clear()
        self.user.choose("copy-latex")
        model = analyse(self.user.session.document).model
        if model and not self.user.session.failed:
            assert QGuiApplication.clipboard().text() == latex(parameter_content(model))
            self.checked["copies during a fit"] += pending

    def one(self, items):
        items = list(items)
        return items[self.random.integers(len(items))]

    def place(self):
        dataset, (across, up) = self.user.dataset, self.user.window._workspace.area.canvas.getViewBox().viewRange()
        place = (
            self.one(self.user.session.scene.markers.places)
            if len(dataset) and self.random.random() < 0.3
            else [np.nan] * 2
        )
        visible = across[0] < place[0] < across[1] and up[0] < place[1] < up[1]
        return place if visible else (self.random.uniform(*across), self.random.uniform(*up))

    def click(self):
        self.user.click(*self.place(), right=self.random.random() < 0.4)

    def drag(self):
        self.user.drag(
            *(self.place() for _ in range(3)),
            button=self.one([Button.LeftButton] * 4 + [Button.RightButton, Button.MiddleButton]),
        )

    def act(self):
        kind = self.one([*SAFE, "tool:", "tool:", "panel:", "panel:"])
        if actions := [
            a for name, a in self.user.window.context.actions.items() if name.startswith(kind) and a.isEnabled()
        ]:
            self.one(actions).trigger()

    def set(self):
        name = self.one([*BOXES, "shared", "features", "classes", "threshold"])
        self.user.wait()
        widget = self.user.window.findChild(QWidget, name)
        if widget is None:
            assert name == "rule"  # it is made with the first problem
            return
        if not widget.isVisible():
            return
        if name in BOXES:
            widget.setCurrentIndex(
                self.one(at for at in range(widget.count()) if widget.itemText(at) != "Leave one out")
            )
        elif name == "threshold":
            widget.setValue(int(self.random.integers(1, 100)))
        else:
            self.user.press(name) if name == "shared" else self.user.tick(name, self.one(widget.rows).text(0))

    def set_more(self):
        settings = self.one(SETTINGS)
        if set(settings) <= set(self.user.session.document.spec.options):
            self.user.session.apply("Set", lambda document: set_spec(document, **settings))

    def undo(self):
        self.user.window.context.actions[self.one(["undo", "undo", "redo"])].trigger()

    def look(self):
        self.user.wheel(*self.place(), self.one([-2, 1, 2]))
        self.user.session.set_view(
            overlays=self.one([(), ("QDA", "Logistic regression")]),
            side_by_side=self.one([(), (), (), ("LDA", "QDA")]),
            sample_count=self.one([0, 30]),
            fisher=self.one([False, True]),
            functions=self.one([(0, 1), (0, 1), (0,)]),
            loadings=self.one([False, True]),
            axes=self.one([(), (), self.user.dataset.names[:1]]),
        )

    def file(self):
        self.user.wait()  # a slow fit may yet refuse the last setting
        window, before, kind = self.user.window, self.user.session.project, self.one(["project", "table", "bundled"])
        if kind == "project":
            self.save(self.folder / "p.genclf")
            before = self.user.session.project  # saving puts the canvas's work into a step that is being edited
            assert window.open_file(self.folder / "p.genclf")
            document, view = at_first_step(before.document, before.view)  # a lesson opens at its start
            assert self.user.session.document.spec == document.spec
            assert self.user.session.view == view
            # As text, since a category that no row has is not saved, which changes the codes of the others.
            assert list(point_rows(self.user.dataset)) == list(point_rows(document.dataset))
        elif kind == "table":
            write_csv(self.folder / "t.csv", point_rows(before.document.dataset))
            dataset, opened = before.document.dataset, window.open_file(self.folder / "t.csv")
            if not opened:
                assert self.user.session.document is before.document
            if (
                dataset.frame
                and len(dataset) >= 2 * np.count_nonzero(dataset.counts) > 0
                and not np.isnan(dataset.values).any()
            ):
                assert opened and np.array_equal(self.user.dataset.values, dataset.values)
        else:
            assert window.open_file(self.one(small(bundled())))

    def check(self):
        """Against a fit that shares nothing with the window's."""
        user, document = self.user, self.user.session.document
        check_names(document)
        self.check_saves()
        fresh = analyse(
            replace(document, dataset=document.dataset.with_rows(document.dataset.values, document.dataset.labels))
        )
        assert user.read("summary") == count_line(fresh, has_predictions=True)
        if fresh.model and user.find("parameters").isVisible():
            axes = [column.name for column in user.session.scene.plane.columns][:2]
            assert plain_text(user.find("parameters").content) == plain_text(class_content(fresh.model, axes, 12))
            assert plain_text(user.find("linear-form").content) == plain_text(
                log_odds_content(fresh.model, fresh.pair(user.session.view.pair), brief=True)
            )
        assert (fresh.model is None) == (user.model is None)
        assert not user.session.history.unconfirmed
        # What an edit of the rows leaves for later must not have changed the actions.
        actions = user.window.context.actions
        before = {name: action.isEnabled() for name, action in actions.items()}
        user.session.refresh_views()
        assert [name for name, action in actions.items() if action.isEnabled() != before[name]] == []


def test_whatever_is_done_the_panels_show_a_fresh_fit(user, tmp_path, monkeypatch, every_tab):
    walk = Walk(user, tmp_path)
    is_quick = fitter.scene_is_quick
    monkeypatch.setattr(fitter, "scene_is_quick", lambda *given, **named: not walk.slow and is_quick(*given, **named))
    monkeypatch.setattr("core.files.saved.project.save_project", walk.checking_saves)
    for step in range(STEPS):
        for _ in range(walk.one([1, 1, 3])):  # some moves follow with no time for slow work between
            walk.move()
        user.wait()
        walk.check()
        if step % 2000 == 1999:  # seen with pytest -s, on Linux
            print(
                step + 1,
                "steps:",
                *(line.strip() for line in Path("/proc/self/status").read_text().splitlines() if "VmRSS" in line),
            )
    print(dict(walk.checked))
