"""The manual and the glossary, which come with the program."""

from __future__ import annotations

from pathlib import Path

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QImage, QTextCursor, QTextDocument
from PySide6.QtWidgets import QDialog, QLineEdit, QTextBrowser, QWidget

from core.files.export.manual import MANUAL, front_page, page_html
from core.language import _

from ..widgets.controls import button, column, configured, row

PICTURE_WIDTH = 700


class ManualBrowser(QTextBrowser):
    def loadResource(self, kind: int, url: QUrl | str) -> object:
        path = Path(QUrl(url).toLocalFile())
        if kind == QTextDocument.ResourceType.ImageResource.value:
            image, ratio = QImage(str(path)), self.devicePixelRatioF()
            image = image.scaledToWidth(round(PICTURE_WIDTH * ratio), Qt.TransformationMode.SmoothTransformation)
            image.setDevicePixelRatio(ratio)
            return image
        return page_html(path)

    def doSetSource(
        self, url: QUrl | str, kind: QTextDocument.ResourceType = QTextDocument.ResourceType.UnknownResource
    ) -> None:
        super().doSetSource(self.source().resolved(url), QTextDocument.ResourceType.HtmlResource)


class ManualWindow(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(_("Manual"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._browser = configured(ManualBrowser(), objectName="manual-page", accessibleName=_("Manual"))
        self._browser.document().setDocumentMargin(18)
        search = configured(QLineEdit(), accessibleName=_("Find on this page"), placeholderText=_("Find on this page"))
        search.returnPressed.connect(lambda: self._find(search.text()))
        pages = (
            button(_("Back"), self._browser.backward),
            button(_("Contents"), lambda: self.open_page("README.md")),
            button(_("Glossary"), lambda: self.open_page("docs/glossary.md")),
        )
        self.setLayout(column(row(*pages, None, search), self._browser, margin=8))
        self.resize(PICTURE_WIDTH + 90, min(720, self.screen().availableSize().height() - 40))

    def open_page(self, name: str) -> None:
        self._browser.setSource(QUrl.fromLocalFile(front_page() if name == "README.md" else MANUAL / name))
        self.show()
        self.raise_()

    def _find(self, text: str) -> None:
        if not self._browser.find(text):
            self._browser.moveCursor(QTextCursor.MoveOperation.Start)
            self._browser.find(text)
