"""The sidebar, and which of its parts are in sight."""

from __future__ import annotations

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QScrollArea, QWidget

from core.analysis.document import ProblemDocument
from core.language import _

from ..context import SessionView, WindowContext
from ..widgets.controls import boxed, column, scrolling
from .classes import ClassList
from .features import FeatureList
from .losses import add_loss_action
from .model import ModelControls
from .problem import ProblemEditor
from .rule import RuleControls


class SidebarContent(SessionView):
    """The classes, model and features of data; or in their place the editor of a problem, made when first needed."""

    follows_rows = False

    def __init__(self, context: WindowContext) -> None:
        super().__init__(context)
        self._settings = ModelControls(context)
        self._settings.more.toggled.connect(self.refresh)
        self._features = FeatureList(context)
        self._for_data = boxed(column(ClassList(context), self._settings, self._features, spacing=9))
        self._for_problem: QWidget | None = None
        self._layout = column(self._for_data)
        self.setLayout(self._layout)
        context.control_wanted.connect(self._unfold_for)

    def _unfold_for(self, name: str) -> None:
        if self._settings.is_brief and self._features.findChild(QWidget, name):
            self._settings.more.setChecked(True)

    def refresh(self) -> None:
        is_problem = isinstance(self.session.document, ProblemDocument)
        self._for_data.setVisible(not is_problem)
        unexplained = self.session.unexplained
        self._settings.setVisible("settings" not in unexplained)
        self._features.setVisible("features" not in unexplained and not self._settings.is_brief)
        if is_problem and self._for_problem is None:
            self._for_problem = boxed(column(ProblemEditor(self.context), RuleControls(self.context), spacing=9))
            self._layout.insertWidget(0, self._for_problem)
        if self._for_problem:
            self._for_problem.setVisible(is_problem)


def sidebar(context: WindowContext) -> QScrollArea:
    area = scrolling(column(SidebarContent(context), None, margin=7, spacing=7), _("Settings"))

    def allow_wide_tables() -> None:
        policy = Qt.ScrollBarPolicy
        is_problem = isinstance(context.session.document, ProblemDocument)
        area.setHorizontalScrollBarPolicy(policy.ScrollBarAsNeeded if is_problem else policy.ScrollBarAlwaysOff)

    context.watch(allow_wide_tables)
    allow_wide_tables()
    add_loss_action(context, area)
    area.setMinimumWidth(context.theme.px(260))
    return area
