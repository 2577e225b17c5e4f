"""Where each action stands in the menus."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QMenu, QMenuBar

from core.language import _

from ..context import WindowContext
from ..preferences import Preferences

# Either submenus by title, or the names of actions. Among names, | is a separator, and * ends a prefix of several.
Entries = str | dict[str, "list[Entries]"]


def build_menus(
    bar: QMenuBar, context: WindowContext, preferences: Preferences, open_recent: Callable[[str], None]
) -> None:
    menus: dict[str, list[Entries]] = {
        _("&File"): [
            "new new-problem open",
            {_("Open recent"): []},
            "| save save-as | export-figure export-parameters export-report export-gallery export-points "
            "export-answers "
            "export-mistakes export-selection export-scores export-panel | close",
        ],
        _("&Edit"): [
            "undo redo | copy-figure copy-latex paste | select-all delete add-row clear | tool:* | estimate probe-row "
            "clear-probe",
        ],
        _("&Data"): [
            {_("Examples"): ["example:*"]},
            "reread | add-class rename-class recolour-class raise-class lower-class clear-class remove-class",
            "make-positive",
            {_("Select a class"): ["class:*"], _("Features"): ["all-features shown-features stepwise"]},
            {_("Problem"): ["problem:*"]},
            {_("EM"): ["em:play em:forward em:back em:start | em:final"]},
            "| samples keep-samples export-samples hide-samples | test-file forget-test predict mistakes",
            "| losses* tune fit-again",
        ],
        _("&Lessons"): ["lesson:* | step:* | notes export-handout | exercise:*"],
        _("&View"): [
            "zoom-in zoom-out fit home |",
            {_("Map"): ["map:*"], _("Layers"): ["layer:*"], _("Snap to a grid"): ["snap:*"]},
            "equal-scales exact | fisher loadings held-out | projection along-w surface",
            "| panel:* focus-canvas | enlarge-tab leave-stage sidebar present",
            {_("Theme"): ["theme:*"], _("Language"): ["language:*"]},
        ],
        _("&Help"): ["manual glossary keys about"],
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
