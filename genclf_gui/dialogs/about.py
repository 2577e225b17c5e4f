"""The About box, the list of keys, and the report of an unexpected error."""

from __future__ import annotations

import platform
import traceback

import PySide6
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QMessageBox, QWidget

from core import __version__
from core.content.elements import Content, Grid, Heading, Paragraph
from core.files.sources import example_credits
from core.language import _

from ..theme import Theme
from .dialog import Role, ask, present


def _versions() -> str:
    return (
        f"genclf {__version__}, Python {platform.python_version()}, PySide {PySide6.__version__}, {platform.system()}"
    )


def _inform(parent: QWidget, theme: Theme, title: str, content: Content) -> None:
    from core.content.html import Html

    box = QMessageBox(QMessageBox.Icon.NoIcon, title, Html(ink=theme.ink, muted=theme.muted)(content), parent=parent)
    box.setIconPixmap(parent.windowIcon().pixmap(64))
    box.addButton(_("OK"), Role.AcceptRole)
    present(box)


def show_about(parent: QWidget, theme: Theme) -> None:
    content: Content = [
        Heading("genclf", remark=_("A workbench for generative classifiers")),
        Paragraph(_versions()),
        Heading(_("Example data")),
        *map(Paragraph, example_credits()),
    ]
    _inform(parent, theme, _("About genclf"), content)


def show_keys(parent: QWidget, theme: Theme) -> None:
    rows = [
        [_("Add a point"), _("Click, or Enter")],
        [_("Add to the next class"), _("Right-click, or Shift+Enter")],
        [_("Select a class"), "1 … 9"],
        [_("No class"), "0"],
        [_("Step or play EM"), "F7  F8"],
        [_("Choose a tool"), "P  B  M  E  R  H"],
        [_("Move the cursor"), _("Arrow keys; Shift for long steps")],
        [_("Drag"), _("Ctrl+arrow keys")],
        [_("Break off a drag"), "Esc"],
        [_("Zoom"), _("Wheel, pinch, or Ctrl and + or −")],
        [_("Pan"), _("Middle or Space drag, two fingers, or Alt+arrow keys")],
        [_("Choose a tab"), "Ctrl+1 … 8"],
        [_("Go to the canvas"), "F6"],
        [_("Enlarge this tab"), "F11"],
        [_("Presentation mode"), "F5"],
        [_("Move through a lesson"), "PageDown  PageUp"],
    ]
    _inform(parent, theme, _("Mouse and keys"), [Heading(_("Mouse and keys")), Grid([], rows)])


def show_error(parent: QWidget, error: BaseException) -> None:
    if parent.findChild(QMessageBox, "unexpected"):  # an error in painting comes again with every frame
        return
    details = "\n".join([_versions(), "".join(traceback.format_exception(error))])
    text = _(
        "Something went wrong inside genclf. Your work is still open, and can be saved. The details will help to fix "
        "it."
    )
    answers = {
        _("Copy the details"): (Role.ActionRole, lambda: QGuiApplication.clipboard().setText(details)),
        _("Close"): (Role.RejectRole, None),
    }
    ask(parent, text, answers, details).setObjectName("unexpected")
