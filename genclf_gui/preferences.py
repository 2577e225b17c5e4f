"""What is remembered between runs: recent files, the layout, the theme, the size of text, language and notation."""

from __future__ import annotations

import os
from pathlib import Path

from PySide6.QtCore import QByteArray, QLocale, QSettings, QStandardPaths, Qt
from PySide6.QtGui import QGuiApplication

from core.content.symbols import NOTATIONS, USUAL_NOTATION

MOST_RECENT = 8
AUTOMATIC = "system"
TEXT_SIZES = (90, 100, 115, 130, 150, 175, 200)  # per cent
NORMAL_TEXT = 100


def home_folder() -> Path:
    """Where settings and unsaved work are kept. GENCLF_HOME overrides it."""
    usual = Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericDataLocation)) / "genclf"
    return Path(os.environ.get("GENCLF_HOME") or usual)


class Preferences:
    def __init__(self) -> None:
        self._settings = QSettings(str(home_folder() / "settings.ini"), QSettings.Format.IniFormat)

    def choice(self, name: str, default: str = AUTOMATIC) -> str:
        return str(self._settings.value(name, default))

    def layout(self, name: str) -> QByteArray:
        value = self._settings.value(name)
        return value if isinstance(value, QByteArray) else QByteArray()

    def remember(self, name: str, value: str | list[str] | QByteArray) -> None:
        self._settings.setValue(name, value)
        self._settings.sync()

    @property
    def locale(self) -> str:
        chosen = self.choice("language")
        if chosen != AUTOMATIC:
            return chosen
        languages = QLocale.system().uiLanguages()
        return languages[0] if languages else "en"

    @property
    def dark(self) -> bool:
        chosen = self.choice("theme")
        if chosen in ("dark", "light"):
            return chosen == "dark"
        return QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark

    @property
    def text_size(self) -> int:
        """One of TEXT_SIZES."""
        sizes = {str(size): size for size in TEXT_SIZES}
        return sizes.get(self.choice("text-size"), NORMAL_TEXT)

    @property
    def notation(self) -> str:
        """The last that was chosen. New work starts in it; a project has its own."""
        chosen = self.choice("notation")
        return chosen if chosen in NOTATIONS else USUAL_NOTATION

    @property
    def recent(self) -> list[str]:
        value = self._settings.value("recent") or []
        return [str(path) for path in value] if isinstance(value, list) else [str(value)]

    @property
    def folder(self) -> Path:
        """The last that a file was opened from or written to; at first, Documents."""
        folders = [self.choice("folder", "")]
        if self.recent:
            folders.append(str(Path(self.recent[0]).parent))
        folders.append(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation))
        for folder in folders:
            if os.path.isdir(folder):  # noqa: PTH112
                return Path(folder)
        return Path.home()

    def remember_folder(self, folder: Path) -> None:
        self.remember("folder", str(folder.absolute()))

    def add_recent(self, path: Path) -> None:
        self.remember_folder(path.parent)
        paths = list(dict.fromkeys([str(path), *self.recent]))  # without repeats
        self.remember("recent", paths[:MOST_RECENT])
