"""Puts the chosen language and theme into effect."""

from __future__ import annotations

from PySide6.QtCore import QLibraryInfo, QTranslator
from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QApplication, QWidget

from core.language import language, set_language

from .preferences import AUTOMATIC, Preferences
from .theme import Theme, chosen_theme
from .widgets.controls import configured


def has_chinese_font() -> bool:
    return bool(QFontDatabase.families(QFontDatabase.WritingSystem.SimplifiedChinese))


def apply_appearance(window: QWidget, preferences: Preferences, presenting: bool) -> Theme:
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    set_language(preferences.locale)
    if language() == "zh" and preferences.choice("language") == AUTOMATIC and not has_chinese_font():
        set_language("en")  # without a font, Chinese would show as empty boxes
    _translate_qt(app)
    theme = chosen_theme(preferences.dark, presenting)
    if app.style().name() != "fusion":  # the one style that follows a palette on every system
        app.setStyle("fusion")
    app.setPalette(theme.palette())
    app.setFont(theme.font())
    window.setFont(app.font())
    window.setStyleSheet(theme.style_sheet())
    return theme


def _translate_qt(app: QApplication) -> None:
    """For Qt's own file and colour dialogs."""
    translator = app.findChild(QTranslator, "qtbase") or configured(QTranslator(app), objectName="qtbase")
    if language() == "zh" and translator.load(
        "qtbase_zh_CN", QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)
    ):
        app.installTranslator(translator)
    else:
        app.removeTranslator(translator)
