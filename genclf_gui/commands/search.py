"""What the command search finds: every action, setting, model, page of a tab, and topic of the manual."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QAction, QKeySequence, QTextDocumentFragment
from PySide6.QtWidgets import QMainWindow, QTabBar, QTreeWidget, QWidget

from core.analysis.edits.settings import adopt
from core.explanations.pages.readout import whole_model_options
from core.files.lessons import lesson_titles
from core.files.manual import topics
from core.fitting.selection import idle_options
from core.fitting.spec import variants
from core.language import LANGUAGES, N_, _
from core.models.decision import COSTS, NONE_BELOW, SENSITIVITY
from core.models.options import TRANSFORM, Choice, Columns, Number, Option
from core.models.registry import MODELS, declared_options, options_of
from core.notices import Notice, plain_notice

from ..context import WindowContext
from ..dialogs.search import Entry, SearchDialog
from ..session.session import Session
from .menus import menu_paths

# Other words that people try, by the name of an action or a setting. A name that ends in a colon stands for all that
# start so.
KEYWORDS = {
    "undo": N_("Undo"),  # for the other language, since the title also names the step
    "redo": N_("Redo"),
    "class:": N_("Class number {number}"),
    "open": N_("import or load a table, CSV, Excel or a project"),
    "close": N_("quit or exit"),
    "export-figure": N_("save a picture or image of the plot: PNG, PDF, SVG or GIF"),
    "export-answers": N_("save the rows as CSV"),
    "panel:evaluate": N_("error rate, accuracy, confusion matrix or ROC curve"),
    "panel:working": N_("derivation or formulas"),
    "layer:samples": N_("generate new points, or write messages"),
    "layer:resamples": N_("bootstrap, bias and variance: how much would the boundary move with other data?"),
    "present": N_("full screen, for a projector"),
    "theme:": N_("colour mode, appearance or preferences"),
    "notation:": N_("symbols of the textbook: DHS, omega or discriminant function"),
    "text:": N_("font size"),
    "keys": N_("keyboard shortcuts"),
    "recolour-class": N_("color"),
    "new-problem": N_("homework"),
    "estimator": N_("Estimator of the means and covariances"),
    "losses": N_("risk, reject option, loss matrix, typicality or none of these"),
    "tool:brush": N_("Size of the brush and the eraser"),
    COSTS.name: N_("Threshold"),
}
TAB_BARS = {"evaluate": "findings", "statistics": "statistics-pages"}  # the object names of the tabs' own pages


def show_search(window: QMainWindow, context: WindowContext, show_manual: Callable[[str], None]) -> None:
    if not context.session.finish_typing():
        return
    context.update_actions()
    lessons = [name for name in context.actions if name.startswith("lesson:")]
    commands = [name for name in context.actions if name not in (*lessons, "command-search")]
    entries = [  # equally good matches keep this order
        *_action_entries(window, context, commands),
        *_setting_entries(window, context),
        *_model_entries(context.session),
        *_page_entries(window, context),
        *_action_entries(window, context, lessons),
        *_manual_entries(show_manual),
    ]
    SearchDialog(window, context.theme, entries)


def _keywords(name: str) -> tuple[str, ...]:
    family = name.partition(":")[0] + ":"
    return name.rstrip("0123456789"), KEYWORDS.get(name) or KEYWORDS.get(family, "")


def _why_disabled(action: QAction) -> str:
    return "" if action.isEnabled() else action.toolTip()


def _action_entries(window: QMainWindow, context: WindowContext, names: list[str]) -> Iterator[Entry]:
    paths = menu_paths(window.menuBar())
    lessons = [lesson_titles(code) for code in LANGUAGES]
    for name in names:
        action = context.actions[name]
        family, _colon, member = name.partition(":")
        place = paths.get(action, ())
        if not place and name.endswith(("-class", "-positive")):
            place = (_("The selected class"),)
        yield Entry(
            action.text(),
            place,
            action.trigger,
            keys=action.shortcut().toString(QKeySequence.SequenceFormat.NativeText),
            reason=_why_disabled(action),
            checked=action.isChecked(),
            other_titles=tuple(titles[member] for titles in lessons if family == "lesson"),
            keywords=_keywords(name),
        )


def _page_entries(window: QMainWindow, context: WindowContext) -> Iterator[Entry]:
    def show(tab: QAction, pages: QTabBar, at: int) -> None:
        pages.setCurrentIndex(at)
        tab.trigger()

    for name, bar_name in TAB_BARS.items():
        tab = context.actions[f"panel:{name}"]
        reason = _why_disabled(tab) or _(context.session.document.why_no_evaluation)
        for pages in window.findChildren(QTabBar, bar_name):
            for at in range(pages.count()):
                yield Entry(pages.tabText(at), (tab.text(),), partial(show, tab, pages, at), reason=reason)


def _manual_entries(show_manual: Callable[[str], None]) -> Iterator[Entry]:
    for topic in topics():
        place = (_("Manual"), topic.page_title) if topic.page_title else (_("Manual"),)
        show = partial(show_manual, topic.address)
        yield Entry(topic.title, place, show, other_titles=topic.titles, keywords=topic.terms)


def _model_entries(session: Session) -> Iterator[Entry]:
    def use(name: str) -> None:
        session.apply(_("Change the model"), lambda document: adopt(document, name))

    spec = session.document.spec
    for name in variants(spec):
        yield Entry(
            _(name),
            (_("Change the model"),),
            partial(use, name),
            reason=_why_no_settings(session, "settings"),
            checked=name == spec.common_name and session.document.uses_rows,
        )


# Settings


@dataclass(frozen=True)
class Setting:
    name: str  # the object name of its control
    title: str
    part: str  # of the window: "settings" or "features" in the sidebar, or the tab "evaluate"
    keywords: tuple[str, ...] = ()
    reason: str = ""  # why it has no effect now


def _setting_entries(window: QMainWindow, context: WindowContext) -> Iterator[Entry]:
    session = context.session
    for setting in _settings(session):
        reason = _why_no_settings(session, setting.part) or setting.reason
        if setting.name == COSTS.name and not session.document.uses_rows:  # a problem has decisions to make too
            reason = ""
        place: tuple[str, ...] = (_("Settings"),)
        if setting.part == "evaluate":
            tab = context.actions["panel:evaluate"]
            reason = _why_disabled(tab) or reason
            place = (_("Settings"), tab.text())
        reveal = partial(_reveal, window, context, setting)
        keywords = (*_keywords(setting.name), *setting.keywords)
        yield Entry(_(setting.title), place, reveal, reason=reason, keywords=keywords)


def _settings(session: Session) -> Iterator[Setting]:
    yield Setting("model", N_("Model"), "settings", tuple(model.title for model in MODELS))
    per_column = [distribution.title for model in MODELS for distribution in model.distributions]
    for option in declared_options().values():
        if not option.title or isinstance(option, Columns):
            continue
        if option is NONE_BELOW:  # the action that opens the losses leads to it
            continue
        if isinstance(option, Number) and option.by == "column" and not option.takes_one_number:
            per_column.append(option.title)  # its field stands under the distribution
            continue
        part = {TRANSFORM.name: "features", SENSITIVITY.name: "evaluate"}.get(option.name, "settings")
        yield Setting(option.name, option.title, part, _values_of(option), _why_idle(session, option))

    yield Setting("features", N_("Features"), "features")
    owners = [model.title for model in MODELS if model.distributions]
    reason = "" if session.document.spec.classifier.distributions else _belongs_to(owners)
    yield Setting("distribution", N_("Distribution"), "features", tuple(per_column), reason)

    schemes = N_("Cross-validation"), N_("Leave one out"), N_("Hold-out"), N_("Test file"), N_("Folds"), N_("Seed")
    yield Setting("scheme", N_("Judge on"), "evaluate", schemes)
    yield Setting("subject", N_("Subject"), "evaluate")
    has_two = len(session.analysis.members) == 2
    yield Setting("positive", N_("Positive class"), "evaluate", reason="" if has_two else _("It needs two classes."))


def _values_of(option: Option) -> tuple[str, ...]:
    if isinstance(option, Choice):
        return tuple(option.choices.values())
    if isinstance(option, Number):
        return tuple(option.rules.values())
    return ()


def _why_no_settings(session: Session, part: str) -> str:
    if not session.document.uses_rows:
        return _("A problem gives its own distributions, so no model is fitted.")
    if part in session.unexplained:
        return _("This step of the lesson hides it.")
    return ""


def _why_idle(session: Session, option: Option) -> str:
    document = session.document
    spec = document.spec.effective
    offered = {one.name for one in whole_model_options(spec)} - idle_options(document.dataset, spec)
    if option.name in offered:
        return ""
    owners = [model.title for model in MODELS if any(one.name == option.name for one in options_of(model))]
    if spec.classifier.title in owners:
        return _("It has no effect with the present data and settings.")
    return _belongs_to(owners)


def _belongs_to(models: list[str]) -> str:
    return _("First choose a model that has it: {models}.").format(models=_(", ").join(map(_, models)))


def _reveal(window: QMainWindow, context: WindowContext, setting: Setting) -> None:
    """Brings a setting's control into sight, and gives it the focus."""

    def in_sight() -> QWidget | None:
        return next((control for control in window.findChildren(QWidget, setting.name) if control.isVisible()), None)

    if setting.part == "evaluate":
        context.panel_wanted.emit("evaluate:evaluate")
    if setting.part == "features":
        context.control_wanted.emit("features")
        if not in_sight():
            _select_a_numeric_feature(window, context.session)
    context.control_wanted.emit(setting.name)

    control = in_sight()
    if control is None:
        wording = N_("“{setting}” has no effect with the present data and settings.")
        context.session.show_message(Notice("no-effect", wording, setting=Notice("", setting.title)))
    elif not control.isEnabled():
        context.session.show_message(plain_notice(QTextDocumentFragment.fromHtml(control.toolTip()).toPlainText()))
    else:
        window.activateWindow()
        QTimer.singleShot(0, control, partial(_focus, control))  # once the search has closed


def _select_a_numeric_feature(window: QMainWindow, session: Session) -> None:
    numeric = [j for j, column in enumerate(session.document.dataset.columns) if column.numeric]
    features = window.findChild(QTreeWidget, "features")
    if features and numeric:
        features.setCurrentIndex(features.model().index(numeric[0], 0))


def _focus(control: QWidget) -> None:
    for part in (control, *control.findChildren(QWidget)):
        if part.isVisible() and part.focusPolicy() & Qt.FocusPolicy.TabFocus:
            part.setFocus(Qt.FocusReason.TabFocusReason)  # which draws the focus, and selects a field's text
            return
