"""The command search: a field, and under it whatever matches the words typed, in any of the languages."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

from PySide6.QtCore import QEvent, QObject, QSignalBlocker, Qt
from PySide6.QtGui import QColor, QKeyEvent
from PySide6.QtWidgets import QApplication, QDialog, QHeaderView, QLineEdit, QTreeWidget, QTreeWidgetItem, QWidget

from core.language import _, versions

from ..theme import Theme
from ..widgets.controls import announce, column, configured, label
from .dialog import present

TITLE, PLACE, KEYS = range(3)  # the columns
LIST_KEYS = (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown)
CHINESE = "\u4e00-\u9fff"
WORD = re.compile(rf"[{CHINESE}]+|[^\W_{CHINESE}]+")
SHORTEST_PART = 5  # letters that may match inside a word: "colour" finds "Recolour", but "em" does not find "Theme"


@dataclass(frozen=True)
class Entry:
    """Something that can be found. Its texts are matched in every language that the catalogue has them in."""

    title: str
    place: tuple[str, ...]  # the menus that lead to it, or what kind of thing it is
    run: Callable[[], object]
    keys: str = ""
    reason: str = ""  # why it cannot be used now
    checked: bool = False
    other_titles: tuple[str, ...] = ()  # its title in other languages, where the catalogue lacks it
    keywords: tuple[str, ...] = ()

    @cached_property
    def title_words(self) -> list[str]:
        """For each version of the title."""
        return [_words(version) for version in (*versions(self.title), *self.other_titles)]

    @cached_property
    def all_words(self) -> str:
        texts = [version for text in (*self.place, *self.keywords) for version in versions(text)]
        return " ".join([*self.title_words, _words(" ".join([*texts, self.keys]))])


def _words(text: str) -> str:
    """In lower case and without punctuation. A run of Chinese characters counts as a word."""
    folded = unicodedata.normalize("NFKC", without_mnemonic(text)).casefold()
    return " ".join(WORD.findall(folded))


def without_mnemonic(title: str) -> str:
    """A menu's title marks the letter that opens it, as &File or as 文件(&F)."""
    return re.sub(r"\(&\w\)|&(?=\w)", "", title)


def _pattern(word: str) -> re.Pattern[str]:
    if re.match(f"[{CHINESE}]", word):
        return re.compile("[^ ]*".join(word))  # others may come between them: 导出报告 finds 导出一份报告
    if len(word) >= SHORTEST_PART:
        return re.compile(_singular(word))
    return re.compile(rf"\b{_singular(word)}")


def _singular(word: str) -> str:
    return re.sub(r"(?<=\w\w[^s])s$", "", word)


def _whole_pattern(word: str) -> re.Pattern[str]:
    if re.match(f"[{CHINESE}]", word):
        return re.compile(word)
    return re.compile(rf"\b{_singular(word)}s?\b")


def matching(entries: Sequence[Entry], query: str) -> list[Entry]:
    """Those that have every word of the query, the best first."""
    typed = _words(query)
    if not typed:
        return sorted(entries, key=lambda entry: bool(entry.reason))
    patterns = [_pattern(word) for word in typed.split()]
    whole_patterns = [_whole_pattern(word) for word in typed.split()]

    def has_every_word(words: str) -> bool:
        return all(pattern.search(words) for pattern in patterns)

    def rank(entry: Entry) -> tuple[bool, ...]:
        is_exact = typed in entry.title_words or typed == _words(entry.keys)
        is_whole = all(pattern.search(entry.all_words) for pattern in whole_patterns)
        is_in_title = any(map(has_every_word, entry.title_words))
        return not is_exact, not is_whole, not is_in_title, bool(entry.reason)

    return sorted((entry for entry in entries if has_every_word(entry.all_words)), key=rank)


class SearchDialog(QDialog):
    def __init__(self, parent: QWidget, theme: Theme, entries: Sequence[Entry]) -> None:
        super().__init__(parent)
        self.setWindowTitle(_("Search"))
        self._theme = theme
        self._entries = entries
        self._found: list[Entry] = []
        self._field = configured(
            QLineEdit(),
            objectName="command-search",
            accessibleName=_("Search"),
            placeholderText=_("An action, a setting, a lesson, an example or a topic of the manual"),
            font=theme.font(1.2),
        )
        self._field.setTextMargins(4, 4, 4, 4)
        self._field.installEventFilter(self)
        self._field.textChanged.connect(self._show_matches)
        self._list = configured(
            QTreeWidget(),
            objectName="search-results",
            accessibleName=_("Results"),
            columnCount=3,
            headerHidden=True,
            rootIsDecorated=False,
            uniformRowHeights=True,
            allColumnsShowFocus=True,
            styleSheet="QTreeView::item { padding: 3px }",
        )
        header = self._list.header()
        header.setStretchLastSection(False)
        header.setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        header.setSectionResizeMode(TITLE, QHeaderView.ResizeMode.Stretch)
        self._list.installEventFilter(self)
        self._list.currentItemChanged.connect(self._show_reason)
        self._list.itemActivated.connect(self._run_current)  # not one click, or the second of two would add a point
        self._reason = configured(label(wrap=True), objectName="search-reason")
        self._reason.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._reason.setMinimumHeight(2 * self.fontMetrics().lineSpacing())
        self.setLayout(column(self._field, self._list, self._reason, margin=10, spacing=8))
        self.resize(min(theme.px(720), parent.width() - 40), min(theme.px(400), parent.height() - 80))
        self._show_matches()
        present(self)
        self._field.setFocus()

    def _show_matches(self) -> None:
        self._found = matching(self._entries, self._field.text())
        with QSignalBlocker(self._list):
            self._list.clear()
            self._list.addTopLevelItems([self._item(entry) for entry in self._found])
            self._list.setCurrentIndex(self._list.model().index(0, TITLE))
        self._show_reason()

    def _item(self, entry: Entry) -> QTreeWidgetItem:
        title = f"{entry.title}  ✓" if entry.checked else entry.title
        place = " ▸ ".join(map(without_mnemonic, entry.place))
        item = QTreeWidgetItem([title, place, entry.keys])
        muted = QColor(self._theme.muted)
        item.setForeground(PLACE, muted)
        item.setForeground(KEYS, muted)
        item.setTextAlignment(KEYS, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        if entry.reason:
            font = self._list.font()
            font.setItalic(True)
            item.setFont(TITLE, font)
            item.setForeground(TITLE, muted)
            item.setData(TITLE, Qt.ItemDataRole.AccessibleDescriptionRole, entry.reason)
        return item

    @property
    def _current(self) -> Entry | None:
        index = self._list.currentIndex()
        return self._found[index.row()] if index.isValid() else None

    def _show_reason(self) -> None:
        entry = self._current
        if entry is None:
            self._reason.setText(_("Nothing matches. Try fewer words, in English or in Chinese."))
        elif entry.reason:
            self._reason.setText(_("Not available now. {reason}").format(reason=entry.reason))
        else:
            self._reason.clear()
        if entry is None:
            announce(self._field, self._reason.text())
        else:  # the focus stays in the field, so a screen reader would not notice
            announce(self._field, f"{entry.title} {entry.keys} {self._reason.text()}")

    def _run_current(self) -> None:
        entry = self._current
        if entry is None or entry.reason:
            self._field.setFocus()
            return
        self.accept()
        entry.run()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """The arrows move through the list while one types, and Enter works in the list too."""
        if event.type() != QEvent.Type.KeyPress or not isinstance(event, QKeyEvent):
            return False
        if watched is self._field and event.key() in LIST_KEYS:
            QApplication.sendEvent(self._list, event)
            return True
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._run_current()
            return True
        return False
