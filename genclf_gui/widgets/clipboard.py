"""Puts what is copied on the clipboard in several forms, of which each program takes the richest that it knows."""

from PySide6.QtCore import QMimeData
from PySide6.QtGui import QGuiApplication

from core.content.elements import Content
from core.content.numbers import DIGITS

from ..late import rich_copies


def copy_content(text: str, content: Content, digits: int = DIGITS) -> None:
    """`text` is the plain form of the content."""
    data = QMimeData()
    data.setText(text)
    html = rich_copies.rich_text(content, digits)
    if html:
        data.setHtml(html)
    mathml = rich_copies.lone_equation(content, digits)
    if mathml:
        data.setData("application/mathml+xml", mathml.encode())
        # On Windows, Word makes an editable equation from the formats of these names. It writes them in UTF-16 itself.
        for name in ("MathML", "MathML Presentation"):
            data.setData(f'application/x-qt-windows-mime;value="{name}"', f"{mathml}\0".encode("utf-16"))
    QGuiApplication.clipboard().setMimeData(data)
