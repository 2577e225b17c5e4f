"""At 1280 × 720, no tab, dialog or step of a lesson has clipped or overlapping text."""

import os
from dataclasses import replace
from itertools import product

import pytest
from PySide6.QtWidgets import QLabel, QTabBar, QWidget

from core.explanations.pages import evaluate, ranking
from core.files.lessons import lesson_titles
from core.resources import RESOURCES
from genclf_gui.panels.tabs import TITLES
from genclf_gui.widgets.chart_view import ChartView
from tests.gui.driving import present
from tests.gui.legibility import faults
from tests.making import small

PENGUINS = RESOURCES / "examples" / "penguins.csv"
DIALOGS = (
    "export",
    "command-search",
    "losses",
    "samples",
    "rename-class",
    "snap:other",
    "exercise:new",
    "exercise:questions",
    "manual",
    "keys",
    "about",
)


@pytest.fixture(scope="module", autouse=True)
def slow_results_are_shared():
    """The numbers of a ranking or a learning curve are the same in every language, so each is worked out once."""

    def once(work):
        results = {}

        def look_up(document, *choices):
            key = len(document.dataset), len(document.dataset.columns)
            if key not in results:
                results[key] = work(document, *choices)
            return results[key]

        return look_up

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(ranking, "rank_models", once(ranking.rank_models))
        patch.setattr(evaluate, "learning_curves", once(evaluate.learning_curves))
        yield


def open_work(user, source):
    user.session.set_saved(True)
    assert user.window.open_file(source)
    user.wait()


def each_page(user, within):
    """Goes through the pages of the tab bar that is in sight there, if there is one."""
    bars = [bar for bar in within.findChildren(QTabBar) if bar.isVisible()]
    if not bars:
        yield ""
        return
    for at in range(bars[0].count()):
        bars[0].setCurrentIndex(at)
        user.wait()
        yield bars[0].tabText(at)
    bars[0].setCurrentIndex(0)


def each_tab(user):
    for tab in TITLES:
        if user.window.context.actions[f"panel:{tab}"].isEnabled():
            user.choose(f"panel:{tab}")
            for page in each_page(user, user.find("panels").currentWidget()):
                yield f"{tab} {page}", user.window


def tabs(user):
    yield "the empty window", user.window
    open_work(user, "example:penguins")
    for place, window in each_tab(user):
        yield place, window
        if place.startswith(("model", "evaluate", "statistics")):  # those with charts
            user.choose("enlarge-tab")
            yield f"{place}, enlarged", window
            user.choose("leave-stage")
    user.choose("panel:model")
    user.choose("sidebar")
    yield "after F9", user.window
    user.choose("sidebar")
    user.press("unfold-notices")
    yield "the list of notices", user.find("notice-list")
    user.press("unfold-notices")
    user.choose("notes")
    for page in each_page(user, user.find("lesson-pages")):
        yield f"the lesson editor, {page}", user.window
    user.press("lesson-done")
    user.choose("new-problem")
    yield from each_tab(user)
    user.session.set_saved(True)
    user.choose("exercise:new")
    user.dialog.confirm.click()
    user.wait()
    yield from each_tab(user)


def each_dialog_page(user, name):
    dialog = user.dialog
    for page in each_page(user, dialog):
        yield f"{name} {page}", dialog
    dialog.reject()
    user.wait()


def dialogs(user):
    open_work(user, "example:two-clouds")
    for action in DIALOGS:
        user.choose(action)
        yield from each_dialog_page(user, action)
    open_work(user, PENGUINS)
    user.choose("reread")
    yield from each_dialog_page(user, "reread")
    for action in ("test-file", "predict"):
        user.choose(action)
        user.name_file(PENGUINS)
        yield from each_dialog_page(user, action)


def lessons(user):
    for name in small(lesson_titles()):
        open_work(user, f"lesson:{name}")
        for number, step in enumerate(user.session.document.notes.steps, 1):
            if step.prediction:
                yield f"{name} {number}, the question", user.window
                user.press("lesson-choice-0")
            if step.pointer:
                pointer = user.window.findChild(QWidget, "lesson-pointer")
                pointer.follow()
                user.wait()
                pointer.follow()
                assert pointer.isVisible(), f"{name} {number} points at nothing"
            if step.sets_up:
                user.press("lesson-do")
            yield f"{name} {number}", user.window
            user.press("lesson-next")


# Each part is seen in both languages and at both sizes. GENCLF_EVERY_LAYOUT=1 adds the other pairings.
LAYOUTS = [
    (tabs, "en", False),
    (tabs, "zh", True),
    (dialogs, "en", True),
    (dialogs, "zh", False),
    (lessons, "en", True),
    (lessons, "zh", False),
]
if os.environ.get("GENCLF_EVERY_LAYOUT"):
    LAYOUTS = list(product([tabs, dialogs, lessons], ["en", "zh"], [False, True]))


@pytest.mark.parametrize(("part", "language", "presenting"), LAYOUTS)
def test_no_text_is_clipped_or_overlapped(user, part, language, presenting):
    if language != "en":
        user.choose(f"language:{language}")
    if presenting:
        present(user)
    user.window.setUpdatesEnabled(False)  # no pixels are needed
    found = {}
    for place, window in part(user):
        if window.width() > 1280 or window.height() > 720:
            found.setdefault(f"the window is {window.width()} × {window.height()}", place)
        for fault in faults(window):
            found.setdefault(fault, place)
    assert not found, "\n".join(f"{place}: {fault}" for fault, place in found.items())


def narrow_a_check_box(user):
    user.find("shared").setFixedWidth(60)


def lower_a_painted_label(user):
    user.find("linear-form").setFixedHeight(12)


def lower_a_wrapped_label(user):
    user.find("model-name").setText("many words " * 20)
    user.find("model-name").setFixedHeight(16)


def narrow_the_sidebar(user):
    user.window._workspace.sidebar.setFixedWidth(120)


def crowd_the_ticks_of_a_chart(user):
    view = next(view for view in user.window.findChildren(ChartView) if view.isVisible())
    ticks = tuple((place / 10, "crowded") for place in range(3))
    view.show_chart(replace(view.chart, x=replace(view.chart.x, ticks=ticks)))


def lengthen_the_title_of_a_chart(user):
    view = next(view for view in user.window.findChildren(ChartView) if view.isVisible())
    view.show_chart(replace(view.chart, title="a long title " * 10))


def put_a_label_on_another(user):
    intruder = QLabel("intruder", user.find("model-name"))
    intruder.show()


def test_planted_faults_are_found(drawn):
    plants = {
        narrow_a_check_box: "“Shared covariance” is clipped",
        put_a_label_on_another: "“intruder”",
        lower_a_painted_label: "is clipped in FoldingLabel linear-form",
        lower_a_wrapped_label: "QLabel model-name is too low",
        crowd_the_ticks_of_a_chart: "overlaps “crowded”",
        lengthen_the_title_of_a_chart: "is shortened in ChartView",
        narrow_the_sidebar: "pixels too narrow",
    }
    assert faults(drawn.window) == []
    for plant, fault in plants.items():
        assert fault not in "\n".join(faults(drawn.window))
        plant(drawn)
        assert fault in "\n".join(faults(drawn.window))
