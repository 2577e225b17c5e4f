"""The window: one session, and the views and menus around it."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import ClassVar

import shiboken6
from PySide6.QtCore import QChildEvent, QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QIcon, QKeyEvent
from PySide6.QtWidgets import QApplication, QDialog, QMainWindow, QMenuBar

from core.files.disk import PathLike
from core.files.lessons import lesson_titles
from core.files.location import Location, Source
from core.language import N_, _
from core.notices import Notice, Refusal
from core.resources import RESOURCES

from .commands.analysis import add_analysis_actions
from .commands.edit import add_class_actions, add_edit_actions
from .commands.exercise import add_exercise_actions, restrict_revealing_actions
from .commands.exporting import Exporting, Writer
from .commands.files import SecondTables, add_export_actions, add_file_actions
from .commands.late import help_page, search
from .commands.menus import build_menus
from .commands.project_files import ProjectFiles
from .commands.recovery import Autosave, RecoveryFile, claim_abandoned_file
from .commands.view import add_notation_actions, add_preference_actions, add_view_actions
from .context import WindowContext
from .dialogs.late import help_dialogs
from .late import load_before_the_first_click
from .panels.lesson_pointer import LessonPointer
from .preferences import Preferences
from .session.session import Session
from .session.workers import Worker
from .status_bar import StatusBar
from .theme import apply_appearance
from .workspace import Workspace

USUAL_SIZE = QSize(1280, 720)
AFTER_START = 500  # milliseconds
SCRIPT_WAITS_FOR = 2 * 10**6  # bytes of a file that it opens
CASCADE = 48  # pixels of a window that stay in sight above one that it opens
TITLE_BAR = 32  # pixels, which are not known until the window is shown
CORRECTABLE = ("stray-text", "class-column", "ambiguous-number", "one-column", "ragged-row", "encoding")


class MainWindow(QMainWindow):
    _others: ClassVar[list[MainWindow]] = []  # windows that a window opened, which nothing else keeps alive
    _presenting: ClassVar[bool] = False  # like the theme and the language, it holds for every window

    def __init__(self, quick_start: bool = False) -> None:
        """With `quick_start`, the tabs are made only after the window has appeared."""
        super().__init__()
        self.session = Session(self)
        self._preferences = Preferences()
        self._files = ProjectFiles(self, self.session, self._preferences)
        self._exporting = Exporting(self, self.session, self._files)
        self._autosave = Autosave(self.session, self._files, self)
        self._recoverable = claim_abandoned_file()  # the file that the recovery banner is about
        self._may_close = False
        self._wants_full_screen = False  # only the window that was asked to present fills the screen
        self._was_presenting = False
        self._files.renamed.connect(self._update_title)
        self.session.history_changed.connect(self._mark_modified)
        self.setWindowIcon(QIcon(str(RESOURCES / "icons" / "genclf.svg")))
        self.setAcceptDrops(True)
        self._build()
        if quick_start:
            QTimer.singleShot(AFTER_START, self, self._finish_starting)
        else:
            self._finish_starting()
        if not self.restoreGeometry(self._preferences.layout("geometry")):
            room = self.screen().availableSize() - QSize(0, TITLE_BAR)
            self.resize(USUAL_SIZE.expandedTo(room * 0.7).boundedTo(room))

    # For scripts. None opens a dialog: a failure is shown under the canvas, and returns False.

    def open_file(self, path: PathLike) -> bool:
        """A table, a project, `example:NAME` or `lesson:NAME`. A big file may finish later."""
        return self._files.open(path, self.session.show_refusal, at_once=SCRIPT_WAITS_FOR)

    def save_project(self, path: PathLike) -> bool:
        return self._wait(self._files.saving, partial(self._files.write, Path(path)))

    def export_parameters(self, path: PathLike, with_rows: bool = False) -> bool:
        """`with_rows` allows training rows in the file: a kernel's, or a table's in the working."""
        return self._export(partial(self._exporting.parameters, with_rows), path)

    def export_figure(self, path: PathLike) -> bool:
        return self._export(self._exporting.figure, path)

    def _export(self, writer: Callable[[], Writer], path: PathLike) -> bool:
        return self._wait(self._exporting.worker, lambda failed: self._exporting.write(writer(), Path(path), failed))

    def _wait(self, worker: Worker, start: Callable[[Callable[[Notice], None]], None]) -> bool:
        if not self.session.finish_edits():
            return False
        failures: list[Notice] = []
        start(failures.append)
        worker.finish()
        for failure in failures:
            self.session.show_refusal(failure)
        return not failures

    def start_with(self, source: Source) -> None:
        """What the command line names. A table that its defaults cannot read is shown for correction."""

        def failed(notice: Notice) -> None:
            if notice.code in CORRECTABLE:
                self._files.open_interactively(source)
            else:
                self._files.report_failure(notice)

        self._files.open(source, failed)

    # Building

    def _build(self) -> None:
        theme = apply_appearance(self, self._preferences, self._presenting)
        context = WindowContext(self.session, theme, self)
        self.context = context
        self._add_actions(context)
        self._add_views(context)
        self._show_recovery_banner()
        self._update_title()
        self.session.refresh_views()
        self._workspace.area.take_focus()

    def _add_actions(self, context: WindowContext) -> None:
        add_file_actions(context, self, self._files)
        add_export_actions(context, self._exporting, SecondTables(self, context, self._files, self._exporting))
        add_edit_actions(context, self)
        add_class_actions(context, self)
        add_view_actions(context)
        add_analysis_actions(context, self._exporting)
        add_notation_actions(context, self._preferences)
        add_preference_actions(context, self._preferences, self._rebuild_all)
        for at, (name, title) in enumerate(lesson_titles().items(), 1):
            context.add(f"lesson:{name}", f"{at}. {title}", partial(self._start_lesson, f"lesson:{name}"))
        add_exercise_actions(context, self, self._files, self._exporting)
        context.file_wanted.connect(self._files.open_interactively)
        context.lesson_wanted.connect(self._start_lesson)
        context.add("command-search", _("Search for anything…"), self._show_search, "Ctrl+K")
        context.add("help", _("Help with what is on screen"), self._show_help, "F1")
        context.add("manual", _("Manual"), partial(self._show_manual, "README.md"))
        context.add("glossary", _("Glossary"), partial(self._show_manual, "docs/glossary.md"))
        context.add("keys", _("Mouse and keys"), self._show_keys)
        context.add("about", _("About genclf"), self._show_about)
        present = context.add("present", _("Presentation mode"), lambda: self._rebuild_all(not self._presenting), "F5")
        present.setCheckable(True)
        present.setChecked(self._presenting)

    def _add_views(self, context: WindowContext) -> None:
        LessonPointer(context, self)
        workspace = Workspace(context, self._exporting)
        self._workspace = workspace
        restrict_revealing_actions(context)
        self.setCentralWidget(workspace)
        status = StatusBar(self.session)
        self.setStatusBar(status)
        self.setMenuBar(QMenuBar())
        build_menus(self.menuBar(), context, self._preferences, self._files.open_interactively)
        workspace.area.canvas.pointed.connect(status.pointer.setText)
        self.addActions(list(context.actions.values()))  # so that their keys work without a menu
        if self._presenting:
            self.menuBar().hide()
        else:
            workspace.splitter.restoreState(self._preferences.layout("splitter"))

    def _finish_starting(self) -> None:
        self._workspace.panels.make_all()
        load_before_the_first_click()

    def _rebuild_soon(self) -> None:
        """Not at once, because that would delete the action that asks for it."""
        QTimer.singleShot(0, self, self._rebuild)

    def _rebuild(self) -> None:
        for dialog in self.findChildren(QDialog):
            if dialog.isVisible() and dialog.isModal():  # it works on the present views, so they stay until it closes
                dialog.finished.connect(self._rebuild_soon)
                return
        self.session.finish_typing()
        panel = self._workspace.panels.name
        asked_for = self._workspace.panels.asked_for
        tool = self._workspace.area.canvas.tool.name
        for part in (self._workspace, self.statusBar(), self.menuBar(), self.context):
            shiboken6.delete(part)  # at once, so that no name or shortcut is there twice
        self._build()
        self._finish_starting()
        self.context.actions[f"tool:{tool}"].trigger()
        self._workspace.panels.restore(panel, asked_for)
        self._wants_full_screen &= self._presenting
        if self._wants_full_screen != self.isFullScreen() and (self._wants_full_screen or self._was_presenting):
            self.setWindowState(self.windowState() ^ Qt.WindowState.WindowFullScreen)
        self._was_presenting = self._presenting

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and not self._workspace.shows_canvas:
            self.context.actions["leave-stage"].trigger()
        elif event.key() == Qt.Key.Key_Escape and self._presenting:
            self.context.actions["present"].trigger()

    def _rebuild_all(self, presenting: bool | None = None) -> None:
        self._remember_layout()
        if presenting is not None:
            MainWindow._presenting = presenting
            self._wants_full_screen = presenting
        for window in QApplication.topLevelWidgets():
            if isinstance(window, MainWindow):
                window._rebuild_soon()

    def _remember_layout(self) -> None:
        if self.isVisible() and not self._presenting:
            self._preferences.remember("geometry", self.saveGeometry())
            self._preferences.remember("splitter", self._workspace.splitter.saveState())

    def _show_keys(self) -> None:
        help_dialogs.show_keys(self, self.context.theme)

    def _show_about(self) -> None:
        help_dialogs.show_about(self, self.context.theme)

    def _show_search(self) -> None:
        search.show_search(self, self.context, self._show_manual)

    def _show_help(self) -> None:
        active = QApplication.activeWindow()
        if isinstance(active, QDialog):
            help_dialogs.show_manual(active, help_page.about_dialog(active))  # or a modal dialog would block it
        else:
            panels = self._workspace.panels
            self._show_manual(help_page.about_window(self.session, panels.tab, panels.name))

    def _show_manual(self, address: str) -> None:
        help_dialogs.show_manual(self, address)

    def childEvent(self, event: QChildEvent) -> None:
        """Makes F1 work in each dialog too."""
        if event.polished():
            child = event.child()
            if isinstance(child, QDialog) and child.objectName() != "manual-window":
                child.addAction(self.context.actions["help"])

    def _update_title(self) -> None:
        title = self._files.title.replace("[*]", "[*][*]")  # a single [*] is where Qt marks unsaved work
        self.setWindowTitle(f"{title}[*] – genclf")
        self._mark_modified()

    def _mark_modified(self) -> None:
        if self.isWindowModified() != self.session.modified:
            self.setWindowModified(self.session.modified)

    # Unsaved work and crash recovery

    def _window_for_new_work(self) -> MainWindow:
        """This window, or a new one if this one has unsaved work."""
        self.session.finish_typing()
        if not self.session.modified:
            return self
        window = MainWindow()
        self._others.append(window)
        window.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        window.destroyed.connect(partial(self._others.remove, window))
        window.setWindowState(Qt.WindowState.WindowNoState)  # the remembered layout may be maximised
        window.setGeometry(self.geometry().adjusted(0, CASCADE, 0, 0))  # as wide, so that its tools keep their labels
        window.show()
        return window

    def _start_lesson(self, source: str) -> None:
        window = self._window_for_new_work()
        window.open_file(source)
        if window is not self:
            window.session.show_message(
                Notice("work-behind", N_("Your unsaved work is still open, in the window behind."))
            )

    def _show_recovery_banner(self) -> None:
        if self._recoverable:
            self._workspace.show_recovery_banner(
                self._recoverable,
                recover=partial(self._answer_recovery, recover=True),
                discard=partial(self._answer_recovery, recover=False),
            )

    def _answer_recovery(self, recover: bool) -> None:
        file = self._recoverable
        self._recoverable = None
        if file and recover:
            self._window_for_new_work()._recover(file)
        elif file:
            file.discard()
        self._recoverable = claim_abandoned_file()
        self._show_recovery_banner()

    def _recover(self, file: RecoveryFile) -> None:
        try:
            self._files.show(file.read(), file.source)
        except Refusal as refusal:
            self._files.report_failure(refusal.notice)
            self._unreadable = file  # its lock is held, so that it is not offered again at once
        else:
            self.session.set_saved(False)
            self._autosave.adopt(file)

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self.session.finish_typing():
            event.ignore()
            return
        if self._writing():
            event.ignore()
            self._may_close = False  # the work can change meanwhile
            self.session.show_message(
                Notice("closing", N_("The window will close once the file is written, or you cancel that."))
            )
            self.session.wait_for(lambda: not self._writing(), self._close_unless_failed)
            return
        if self.session.modified and not self._may_close:
            event.ignore()
            self._files.maybe_save(self._close_anyway)
            return
        self._remember_layout()
        self._autosave.discard()
        self.session.workers.drop()
        if self._recoverable:
            self._recoverable.release()

    def _writing(self) -> bool:
        return bool(self._files.saving.job or self._exporting.worker.job)

    def _close_unless_failed(self) -> None:
        if not self.session.failed:
            self.close()

    def _close_anyway(self) -> None:
        self._may_close = True
        QTimer.singleShot(0, self, self.close)

    # Dropping a file or a table

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(event.mimeData().hasUrls() or event.mimeData().hasText())

    def dropEvent(self, event: QDropEvent) -> None:
        files = [url.toLocalFile() for url in event.mimeData().urls() if url.isLocalFile()]
        if files:
            self._files.open_interactively(Location.of(sorted(files)))
        else:
            self._files.paste(event.mimeData().text())
