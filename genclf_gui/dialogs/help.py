"""The Help menu's windows: About, the list of keys and the manual; and the report of an unexpected error."""

from __future__ import annotations

import platform
import traceback
from pathlib import Path

import PySide6
from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QGuiApplication, QImage, QTextCursor, QTextDocument
from PySide6.QtWidgets import QDialog, QLabel, QLayout, QLineEdit, QMessageBox, QTextBrowser, QWidget

from core.content.elements import Content, Grid, Heading, Paragraph
from core.content.html import Html
from core.content.plain import plain_text
from core.files.manual import page_html, page_path
from core.files.sources import example_credits
from core.language import _
from core.version import __version__

from ..theme import Theme
from ..widgets.controls import button, column, configured, row
from .dialog import Role, ask, present

PICTURE_WIDTH = 700
TEXT_WIDTH = 450


def _versions() -> str:
    return (
        f"genclf {__version__}, Python {platform.python_version()}, PySide {PySide6.__version__}, {platform.system()}"
    )


def _inform(parent: QWidget, theme: Theme, title: str, content: Content) -> None:
    """Not a message box, which stays narrow however large the text is, and so grows taller than the screen."""
    dialog = configured(QDialog(parent), windowTitle=title)
    logo = QLabel(pixmap=parent.windowIcon().pixmap(64), alignment=Qt.AlignmentFlag.AlignTop)
    text = QLabel(Html(ink=theme.ink, muted=theme.muted)(content), textFormat=Qt.TextFormat.RichText, wordWrap=True)
    text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    text.setFixedWidth(theme.px(TEXT_WIDTH))
    dialog.setAccessibleDescription(plain_text(content))
    close = configured(button(_("OK"), dialog.accept), default=True)
    layout = column(row(logo, text, spacing=14), row(None, close), margin=14)
    layout.setSizeConstraint(QLayout.SizeConstraint.SetFixedSize)
    dialog.setLayout(layout)
    present(dialog)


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
        [_("Search"), "Ctrl+K"],
        [_("Help with what is on screen"), "F1"],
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


def show_manual(parent: QWidget, address: str) -> None:
    direct = Qt.FindChildOption.FindDirectChildrenOnly
    manual = parent.findChild(ManualWindow, options=direct) or ManualWindow(parent)
    manual.open_page(address)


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


class ManualBrowser(QTextBrowser):
    def loadResource(self, kind: int, url: QUrl | str) -> object:
        path = Path(QUrl(url).toLocalFile())
        if kind == QTextDocument.ResourceType.ImageResource.value:
            image = QImage(str(path))
            ratio = self.devicePixelRatioF()
            image = image.scaledToWidth(round(PICTURE_WIDTH * ratio), Qt.TransformationMode.SmoothTransformation)
            image.setDevicePixelRatio(ratio)
            return image
        return page_html(path)

    def doSetSource(
        self, url: QUrl | str, kind: QTextDocument.ResourceType = QTextDocument.ResourceType.UnknownResource
    ) -> None:
        super().doSetSource(self.source().resolved(url), QTextDocument.ResourceType.HtmlResource)


class ManualWindow(QDialog):
    """The manual and the glossary, which come with the program."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        configured(self, objectName="manual-window", windowTitle=_("Manual"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._browser = configured(ManualBrowser(), objectName="manual-page", accessibleName=_("Manual"))
        self._browser.document().setDocumentMargin(18)
        search = configured(QLineEdit(), accessibleName=_("Find on this page"), placeholderText=_("Find on this page"))
        search.returnPressed.connect(lambda: self._find(search.text()))
        pages = (
            button(_("Previous page"), self._browser.backward),
            button(_("Contents"), lambda: self.open_page("README.md")),
            button(_("Glossary"), lambda: self.open_page("docs/glossary.md")),
        )
        self.setLayout(column(row(*pages, None, search), self._browser, margin=8))
        self.resize(PICTURE_WIDTH + 90, min(720, self.screen().availableSize().height() - 40))

    def open_page(self, address: str) -> None:
        """A page, or a heading of one, as docs/window.md#layers."""
        name, _hash, anchor = address.partition("#")
        url = QUrl.fromLocalFile(page_path(name))
        if anchor:
            url.setFragment(anchor)
        self.show()  # first, so that the page is laid out at its full width before it is scrolled
        self._browser.setSource(url)
        self.raise_()

    def _find(self, text: str) -> None:
        if not self._browser.find(text):
            self._browser.moveCursor(QTextCursor.MoveOperation.Start)
            self._browser.find(text)
