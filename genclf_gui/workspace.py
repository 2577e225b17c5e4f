"""The contents of a window: the sidebar, the canvas or an enlarged chart in its place, and the tabs."""

from __future__ import annotations

from collections.abc import Callable
from datetime import datetime

from PySide6.QtCore import QTimer
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QSplitter, QWidget
from shiboken6 import isValid

from core.content.pages import Results
from core.exercises.writing import open_slot
from core.language import N_, _
from core.notices import Notice

from .canvas.area import CanvasArea
from .canvas.late import stage
from .commands.exporting import Exporting
from .commands.project_files import title_of
from .commands.recovery import RecoveryFile
from .context import WindowContext
from .painting.sprites import icon
from .panels.late import lesson_editor
from .panels.tabs import Panels
from .session.workers import CANCELLED
from .sidebar.sidebar import sidebar
from .widgets.cell_editor import ChoiceDelegate
from .widgets.controls import (
    Field,
    IntegerBox,
    boxed,
    button,
    column,
    configured,
    control_named,
    label,
    row,
    scroll_to,
)

PRESENTED_PANEL = 0.32  # of the width, which leaves most of the screen to the canvas
PRESENTED_PANEL_WITH_SIDEBAR = 0.31


class Workspace(QWidget):
    def __init__(self, context: WindowContext, exporting: Exporting) -> None:
        super().__init__()
        self._context = context
        context.add(
            "copy-latex", _("Copy this tab as LaTeX"), lambda: self._with_content(exporting.copy_latex), "Ctrl+Shift+L"
        )
        export = context.add("export-panel", _("Export this tab…"), lambda: exporting.ask("export-panel"))
        export.setIconText(_("Export…"))
        context.add("notes", _("Write or edit a lesson"), lambda: self._lesson_editor().begin())
        self._add_stage_actions()
        self.area: CanvasArea = CanvasArea(context)
        self.panels: Panels = Panels(context)
        exporting.attach(context, self.panels)
        self._stage: stage.Stage | None = None  # it is made when it is first needed
        self._editor: lesson_editor.LessonEditor | None = None  # likewise
        self._centre_layout = column(self.area, spacing=0)
        self._centre_layout.setStretchFactor(self.area, 1)
        self._centre = boxed(self._centre_layout)
        context.add("focus-canvas", _("Go to the canvas"), self._focus_canvas, "F6")
        self.splitter = QSplitter(handleWidth=1)
        context.control_wanted.connect(self._bring_into_view)  # first, so that the sidebar is shown before it unfolds
        self.sidebar = sidebar(context)
        for at, part in enumerate((self.sidebar, self._centre, self.panels)):
            self.splitter.addWidget(part)
            self.splitter.setStretchFactor(at, int(part is self._centre))
        self.splitter.setChildrenCollapsible(False)
        self.splitter.setSizes([self.sidebar.minimumWidth(), 2000, self.panels.usual_width])
        self.sidebar.setHidden(context.theme.presenting)
        context.add("sidebar", _("Hide or show the sidebar"), self._toggle_sidebar, "F9")
        self._layout = column(self.splitter, spacing=0)
        self._layout.setStretchFactor(self.splitter, 1)
        self.setLayout(self._layout)
        if context.theme.presenting:  # a window that grows wider than its screen no longer fills it
            self.setMinimumWidth(1)
        context.session.typing_wanted.connect(self._finish_typing)
        context.session.unloading.connect(self._show_canvas)
        context.stage_wanted.connect(self._enlarge)
        for name in ("step:forward", "step:back"):
            context.restrict(name, self._why_no_lesson_steps)
        context.session.setup_changed.connect(self._make_editor_if_writing)

    def _lesson_editor(self) -> lesson_editor.LessonEditor:
        if self._editor is None:
            self._editor = lesson_editor.LessonEditor(self._context, lambda: self.panels.name)
            self._centre_layout.insertWidget(0, self._editor.banner)
            self.panels.add_on_top(self._editor)
        return self._editor

    def _make_editor_if_writing(self) -> None:
        """The writing may have begun before the window was last built, in another language or theme."""
        if open_slot(self._context.session.document):
            self._lesson_editor()

    def _why_no_lesson_steps(self) -> str:
        return _("Press Preview or Done first.") if open_slot(self._context.session.document) else ""

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self._context.theme.presenting and self._centre.isVisibleTo(self):
            self._share_width()

    def _toggle_sidebar(self) -> None:
        self.sidebar.setHidden(not self.sidebar.isHidden())
        if self._context.theme.presenting and self._centre.isVisibleTo(self):
            self._share_width()

    def _share_width(self) -> None:
        """Among the sidebar, the centre and the tabs."""
        left = 0 if self.sidebar.isHidden() else self.sidebar.minimumWidth()
        share = PRESENTED_PANEL if self.sidebar.isHidden() else PRESENTED_PANEL_WITH_SIDEBAR
        right = max(self.panels.minimumWidth(), round(share * self.width()))
        self.splitter.setSizes([left, self.width() - left - right, right])

    def _bring_into_view(self, name: str) -> None:
        if self.sidebar.isHidden():
            self._toggle_sidebar()  # a hidden sidebar has not made its controls, so it cannot say what it has
            if control_named(self.sidebar, name) is None:
                self._toggle_sidebar()
        if control_named(self.area, name):
            self._show_canvas()
        control = control_named(self, name)
        if control:
            QTimer.singleShot(0, control, lambda: scroll_to(control))  # once it has its place

    # The stage

    def _add_stage_actions(self) -> None:
        context = self._context
        enlarge = context.add("enlarge-tab", _("Enlarge this tab"), self._toggle_tab, "F11")
        enlarge.setCheckable(True)
        enlarge.setIcon(icon("enlarge", context.theme.ink))
        leave = context.add("leave-stage", _("Back to the canvas"), self._show_canvas)
        leave.setIcon(icon("back", context.theme.ink))

    @property
    def shows_canvas(self) -> bool:
        return self.area.isVisibleTo(self)

    def _focus_canvas(self) -> None:
        self._show_canvas()
        self.area.take_focus()

    def _toggle_tab(self) -> None:
        if self._centre.isHidden():
            self._show_canvas()
        else:
            self._centre.hide()
            self._layout.addWidget(self.area.lend_notices())
            self.splitter.setSizes([self.sidebar.width(), 0, self.width() - self.sidebar.width()])

    def _enlarge(self, source: stage.Enlargeable) -> None:
        self._show_canvas()
        if self._stage is None:
            self._stage = stage.Stage(self._context)
            self._stage.emptied.connect(self._show_canvas)
            self._centre_layout.addWidget(self._stage, 1)
        self.area.hide()
        self._layout.addWidget(self.area.lend_notices())
        self._stage.show()
        self._stage.follow(source)

    def _show_canvas(self) -> None:
        if self._stage is not None:
            self._stage.follow(None)
            self._stage.hide()
        if self._centre.isHidden():
            self._centre.show()
            self.splitter.setSizes([self.sidebar.width(), self.width(), self.panels.usual_width])
            if self._context.theme.presenting:
                self._share_width()
        self._context.actions["enlarge-tab"].setChecked(False)
        if self.area.isHidden():
            self.area.show()
            self._context.session.refresh_views()  # the views of the canvas did no work while it was hidden
        self.area.take_back_notices()

    def _finish_typing(self) -> None:
        for delegate in self.findChildren(ChoiceDelegate):
            delegate.finish()
        for field in self.findChildren(Field):
            field.finish()
        for box in self.findChildren(IntegerBox):
            box.interpretText()

    def _with_content(self, use: Callable[[Results], None]) -> None:
        """Gives `use` the tab's content, once that is of the current model."""
        session = self._context.session
        panel = self.panels.current

        def user_has_left() -> bool:
            return not isValid(self) or self.panels.current is not panel

        def give() -> None:
            if user_has_left():
                session.show_message(CANCELLED)
                return
            content = panel.content()
            if content:
                use(content)
            else:
                session.show_message(Notice("empty-tab", N_("This tab has nothing to give yet.")))

        if session.finish_typing():
            session.wait_for(lambda: user_has_left() or not (session.fitter.busy or panel.busy), give)

    def show_recovery_banner(
        self, file: RecoveryFile, recover: Callable[[], None], discard: Callable[[], None]
    ) -> None:
        when = datetime.fromtimestamp(file.path.stat().st_mtime).strftime("%Y-%m-%d %H:%M:%S")
        wording = _("genclf was not closed properly. Unsaved work was kept: “{name}”, from {time}.")
        words = label(wording.format(name=title_of(file.source), time=when))
        banner = configured(QFrame(), objectName="recovery")
        banner.setProperty("role", "card")
        answers = button(_("Recover it"), recover), button(_("Discard it"), discard)
        for answer in answers:
            answer.clicked.connect(banner.deleteLater)
        banner.setLayout(row(words, *answers, None, margin=6, spacing=10))
        self._layout.insertWidget(0, banner)
