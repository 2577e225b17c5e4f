"""Tells a screen reader what the canvas shows, and what each edit has changed."""

from __future__ import annotations

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtGui import QAccessible
from PySide6.QtWidgets import QApplication, QWidget

from core.files.lessons import in_language
from core.language import join_sentences

from ..late import spoken
from ..session.session import Session
from ..widgets.controls import announce

REST = 400  # milliseconds without a change before it speaks


class Narrator(QObject):
    """It does no work unless a screen reader is active."""

    described = Signal(str)  # what the canvas now shows

    def __init__(self, session: Session, canvas: QWidget) -> None:
        super().__init__(canvas)
        self._session = session
        self._canvas = canvas
        self._said: list[str] = []  # all that was true when it last spoke
        self._cursor = ""  # the readout at the keyboard's cursor
        self._has_new_message = False
        self._timer = QTimer(self, singleShot=True, interval=REST)
        self._timer.timeout.connect(self._speak)
        session.changed.connect(self._wait_for_rest)
        session.history_changed.connect(self._wait_for_rest)  # a gesture has ended
        session.message_changed.connect(self._on_message)
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        application.focusChanged.connect(self._catch_up)

    def read_cursor(self, readout: str) -> None:
        self._cursor = readout
        self._wait_for_rest()

    def _on_message(self) -> None:
        self._has_new_message = QAccessible.isActive()
        self._wait_for_rest()

    def _catch_up(self) -> None:
        """For a screen reader that has started since the last edit."""
        if not self._timer.isActive():
            self._wait_for_rest()

    def _wait_for_rest(self) -> None:
        if QAccessible.isActive():
            self._timer.start()

    def _speak(self) -> None:
        session = self._session
        if session.dragging or session.pending:  # the end of either is another change
            return
        picture = []
        if not session.fitter.hides_plane:  # a sheet of pictures speaks for itself
            picture = spoken.picture_sentences(session.picture, session.has_predictions)
        self.described.emit(join_sentences(*picture))

        remarks = [remark.message for remark in session.remarks]
        sentences = [self._lesson_step(), *picture, *spoken.notice_sentences(session.scene), *remarks, self._cursor]
        news = [sentence for sentence in sentences if sentence and sentence not in self._said]
        if session.message and self._has_new_message:  # a second refusal is said again, though its words are the same
            news.insert(0, session.message.message)
        self._said = sentences
        self._has_new_message = False
        announce(self._canvas.window(), join_sentences(*news))

    def _lesson_step(self) -> str:
        notes = self._session.document.notes
        if notes is None or not notes.steps:
            return ""
        return in_language(notes.step(self._session.view.step).text)
