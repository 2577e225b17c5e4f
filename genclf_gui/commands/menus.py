"""Where the common actions stand in the menus. The command search finds them all, so a new one seldom needs a place."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QMenuBar

from core.language import _

from ..context import WindowContext
from ..preferences import Preferences

FIRST_LESSONS = 10  # from Bayes' rule to generative against discriminative

# Either submenus by title, or the names of actions. Among names, | is a separator, and * ends a prefix of several.
Entries = str | dict[str, "list[Entries]"]


def build_menus(
    bar: QMenuBar, context: WindowContext, preferences: Preferences, open_recent: Callable[[str], None]
) -> None:
    lessons: list[Entries] = [name for name in context.actions if name.startswith("lesson:")]
    menus: dict[str, list[Entries]] = {
        _("&File"): [
            "new new-problem open open-folder",
            {_("Open recent"): [], _("Examples"): ["example:*"]},
            "reload replace-table | save save-as | export | close",
        ],
        _("&Edit"): [
            "undo redo | copy-figure copy-latex paste | select-all delete add-row clear clear-probe |",
            {_("Tool"): ["tool:*"]},
        ],
        _("&View"): [
            {
                _("Zoom"): ["zoom-in zoom-out fit home | equal-scales"],
                _("Map"): ["map:*"],
                _("Layers"): ["layer:* | loadings held-out"],
                _("Snap to a grid"): ["snap:*"],
            },
            "| fisher projection surface | exact |",
            {_("Tabs"): ["panel:* | enlarge-tab"]},
            "sidebar present |",
            {_("Text size"): ["text:*"], _("Theme"): ["theme:*"], _("Language"): ["language:*"]},
        ],
        _("&Data"): [
            "reread | add-class",
            {
                _("Select a class"): ["class:*"],
                _("Features"): ["all-features shown-features stepwise"],
                _("Problem"): ["problem:*"],
            },
            "| samples keep-samples | test-file forget-test predict mistakes",
        ],
        _("&Model"): [
            "tune losses |",
            {_("EM"): ["em:play em:forward em:back em:start | em:final"]},
            "| estimate fit-again",
        ],
        _("&Lessons"): [
            {_("First lessons"): lessons[:FIRST_LESSONS], _("Further lessons"): lessons[FIRST_LESSONS:]},
            "| exercise:new exercise:questions exercise:restart exercise:reveal exercise:end",
            "| exercise:sheet exercise:key | notes export-handout",
        ],
        _("&Help"): ["command-search | help manual glossary keys | about"],
    }
    by_title = _add_menus(bar, menus, context)
    recent = by_title[_("Open recent")]

    def list_recent() -> None:
        recent.clear()
        for path in preferences.recent:
            name = Path(path).name.replace("&", "&&")
            action = recent.addAction(name, partial(open_recent, path))
            action.setStatusTip(path)
        if not preferences.recent:
            recent.addAction(_("No file has been opened yet")).setEnabled(False)

    recent.aboutToShow.connect(list_recent)


def _add_menus(parent: QMenuBar | QMenu, menus: dict[str, list[Entries]], context: WindowContext) -> dict[str, QMenu]:
    by_title = {}
    for title, entries in menus.items():
        menu = QMenu(title, parent, toolTipsVisible=True)
        by_title[title] = menu
        parent.addMenu(menu)
        for entry in entries:
            if isinstance(entry, dict):
                by_title |= _add_menus(menu, entry, context)
                continue
            for name in entry.split():
                if name == "|":
                    menu.addSeparator()
                elif name.endswith("*"):
                    menu.addActions([action for key, action in context.actions.items() if key.startswith(name[:-1])])
                else:
                    menu.addAction(context.actions[name])
    return by_title


def menu_paths(parent: QMenuBar | QMenu, path: tuple[str, ...] = ()) -> dict[QAction, tuple[str, ...]]:
    """For each entry, the titles of the menus that lead to it."""
    paths = dict.fromkeys(parent.actions(), path)
    for menu in parent.findChildren(QMenu, options=Qt.FindChildOption.FindDirectChildrenOnly):
        if menu.menuAction() in paths:  # a bar also has a menu for what does not fit in it
            paths |= menu_paths(menu, (*path, menu.title()))
    return paths
