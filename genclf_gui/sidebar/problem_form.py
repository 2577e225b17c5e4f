"""Lays out the fields of a problem of one shape: its matrices, or its tables of probabilities."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from PySide6.QtCore import QEvent, QPointF, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence, QPainter, QPaintEvent
from PySide6.QtWidgets import QGridLayout, QLabel, QLayout, QLineEdit, QMenu, QSizePolicy, QToolButton, QWidget

from core.analysis.document import Document
from core.analysis.edits.data import rename_class
from core.analysis.edits.problem import (
    Entry,
    EntryGroup,
    add_component,
    add_value,
    one_covariance,
    problem_of,
    remove_component,
    remove_feature,
    remove_value,
    rename_feature,
    rename_value,
)
from core.language import _

from ..context import WindowContext
from ..painting.sprites import class_icon, icon, pen
from ..session.changes import Change
from ..session.session import Dependency
from ..theme import Theme
from ..widgets.controls import Field, Part, column, configured, label, row, tip

MOST_BESIDE = 3  # features; with more, μ is written as a row above Σ
FEATURES_IN_A_ROW = 3
HISTORY_KEYS = (QKeySequence.StandardKey.Undo, QKeySequence.StandardKey.Redo)
SERIF = 4  # pixels, of a bracket


class FormShape(NamedTuple):
    """Problems of one shape can be shown in the same form."""

    features: int
    components: list[int]  # of each class
    values: list[int]  # of each feature, if they are categories
    shared: bool


def shape_of(document: Document) -> FormShape:
    problem = problem_of(document)
    values = [len(levels) for levels in problem.levels]
    components = [len(given.components) for given in problem.classes]
    return FormShape(len(problem.features), components, values, one_covariance(document))


class ProblemForm(QWidget):
    entered = Signal()  # a number has been finished
    extended = Signal(str, object)  # the name of an undo step, and an edit after which every entry keeps its place
    reduced = Signal(str, object)  # the same, for an edit that removes entries

    def __init__(self, context: WindowContext) -> None:
        super().__init__()
        self._context = context
        self._theme = context.theme
        self._problem = problem_of(context.session.document)
        self.numbers: dict[Entry, NumberField] = {}
        self.refusals: dict[EntryGroup, QLabel] = {}
        self._tab_stops: list[QWidget] = []  # of the Tab key
        self._names: list[tuple[Field, Callable[[Document], str]]] = []
        self._markers: list[tuple[QLabel, int]] = []
        self._headings: list[tuple[QLabel, int]] = []
        self._title_inputs = Dependency(context.session, Change.CLASSES | Change.COLUMNS, self)
        if self._problem.levels:
            parts = self._tables()
        else:
            parts = self._gaussians(one_covariance(context.session.document))
        self.setLayout(column(*parts, spacing=8))

    def chain(self, first: QWidget) -> None:
        """Tab goes on from `first` through the fields in reading order."""
        for before, after in pairwise([first, *self._tab_stops]):
            QWidget.setTabOrder(before, after)

    def show_names(self, document: Document) -> None:
        for field, name_in in self._names:
            field.show_text(name_in(document))
        classes = document.dataset.classes
        if not self._title_inputs.take_changes():
            return
        for marker, k in self._markers:
            picture = class_icon(classes[k].marker, self._theme.bright(classes[k].colour))
            marker.setPixmap(picture.pixmap(self._theme.px(16)))
        for heading, k in self._headings:
            heading.setText(classes[k].name)
            heading.setToolTip(tip(classes[k].name))
        for entry, number in self.numbers.items():
            title = entry.title(problem_of(document))
            number.setAccessibleName(title)
            number.setToolTip(tip(title))

    # Gaussians

    def _gaussians(self, shared: bool) -> list[Part]:
        names = QGridLayout()
        names.setSpacing(3)
        for j in range(len(self._problem.features)):
            names.addWidget(self._feature(j), *divmod(j, FEATURES_IN_A_ROW))
        parts: list[Part] = [row(label(_("Features"), "quiet"), names)]
        for k in range(len(self._problem.classes)):
            parts.append(self._density(k, shared))
        parts.append(self._refusal(EntryGroup("prior")))
        if shared:
            matrix = row(*self._covariance(0, 0), None, spacing=3)
            refusal = self._refusal(EntryGroup("covariance"))
            parts.append(column(label(_("Every class"), "quiet"), matrix, refusal, spacing=3))
        return parts

    def _density(self, k: int, shared: bool) -> QLayout:
        """A class's name and prior, and its Gaussian; or each of its components under its weight."""
        parts: list[Part] = [self._class_head(k)]
        count = len(self._problem.classes[k].components)
        for m in range(count):
            if count > 1:
                parts.append(self._component_head(k, m))
            parts += self._gaussian(k, m, shared)
        return column(*parts, self._refusal(EntryGroup("weight", k)), spacing=3)

    def _component_head(self, k: int, m: int) -> QLayout:
        title = label(_("Component {number}").format(number=m + 1), "quiet")
        weight = self._number(Entry("weight", k, m=m))
        weight.setFixedWidth(weight.sizeHint().width())
        text = _("Remove component")
        remove = configured(QToolButton(), toolTip=text, accessibleName=text, objectName=f"remove-component:{k}:{m}")
        remove.setIcon(icon("close", self._theme.muted))
        remove.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        remove.clicked.connect(lambda: self.reduced.emit(text, partial(remove_component, k=k, m=m)))
        return row(title, None, label(_("weight"), "quiet"), weight, remove, spacing=4)

    def _gaussian(self, k: int, m: int, shared: bool) -> list[Part]:
        """Its μ, and its Σ unless that is shared."""
        if shared:
            lines = [self._mean(k, m, as_row=True)]
        elif len(self._problem.features) <= MOST_BESIDE:
            lines = [self._mean(k, m, as_row=False) + self._covariance(k, m)]
        else:
            lines = [self._mean(k, m, as_row=True), self._covariance(k, m)]
        rows = [row(*line, None, spacing=3) for line in lines]
        refusals = [self._refusal(EntryGroup("mean", k, m))]
        if not shared:
            refusals.append(self._refusal(EntryGroup("covariance", k, m)))
        return [*rows, *refusals]

    def _mean(self, k: int, m: int, as_row: bool) -> list[QWidget]:
        fields = [self._number(Entry("mean", k, i, m=m)) for i in range(len(self._problem.features))]
        rows = [fields] if as_row else [[field] for field in fields]
        return [self._symbol("μᵀ" if as_row and len(fields) > 1 else "μ"), self._matrix(rows)]

    def _covariance(self, k: int, m: int) -> list[QWidget]:
        features = range(len(self._problem.features))
        rows = [[self._number(Entry("covariance", k, i, j, m)) for j in features] for i in features]
        return [self._symbol("Σ" if len(rows) > 1 else "σ²"), self._matrix(rows)]

    def _matrix(self, rows: list[list[NumberField]]) -> QWidget:
        return Bracketed(self._theme, rows) if len(self._problem.features) > 1 else rows[0][0]

    def _symbol(self, text: str) -> QLabel:
        symbol = label(f"{text} =")
        symbol.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        symbol.setFixedWidth(self._theme.px(28))
        return symbol

    # Categories

    def _tables(self) -> list[Part]:
        heads = [self._class_head(k) for k in range(len(self._problem.classes))]
        priors = column(*heads, self._refusal(EntryGroup("prior")), spacing=3)
        return [priors, *map(self._table, range(len(self._problem.features)))]

    def _table(self, j: int) -> QLayout:
        """P(value | class), with a row for each value and a column for each class."""
        values = len(self._problem.levels[j])
        classes = range(len(self._problem.classes))
        grid = QGridLayout()
        grid.setSpacing(3)
        grid.setContentsMargins(0, 4, 0, 0)
        feature = self._feature(j)
        feature.setStyleSheet("font-weight: bold")
        grid.addWidget(feature, 0, 0)
        for k in classes:
            heading = configured(label(role="quiet"), minimumWidth=1)
            self._headings.append((heading, k))
            grid.addLayout(row(None, self._marker(k), heading, None, spacing=0), 0, k + 1)
        for v in range(values):
            grid.addWidget(self._value(j, v), v + 1, 0)
            for k in classes:
                grid.addWidget(self._number(Entry("probability", k, j, v)), v + 1, k + 1)
        for at in range(len(classes) + 1):
            grid.setColumnStretch(at, 1)
        add = configured(QToolButton(), text=_("Add value"), objectName=f"add-value:{j}")
        add.setIcon(icon("add", self._theme.ink))
        add.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        add.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        add.clicked.connect(lambda: self.extended.emit(_("Add value"), partial(add_value, j=j)))
        refusals = (self._refusal(EntryGroup("probability", k, j)) for k in classes)
        return column(grid, *refusals, row(add, None, label(_("P(value | class)"), "quiet")), spacing=2)

    def _value(self, j: int, v: int) -> Field:
        title = _("Value {number} of feature {feature}").format(number=v + 1, feature=j + 1)
        field = self._name_field(
            title,
            lambda document: problem_of(document).levels[j][v],
            lambda document, name: rename_value(document, j, v, name),
        )
        if len(self._problem.levels[j]) > 2:
            self._add_remove_button(field, _("Remove value"), partial(remove_value, j=j, v=v))
        return field

    # Both

    def _feature(self, j: int) -> Field:
        title = _("Name of feature {number}").format(number=j + 1)
        field = self._name_field(
            title,
            lambda document: problem_of(document).features[j],
            lambda document, name: rename_feature(document, j, name),
        )
        if len(self._problem.features) > 1:
            self._add_remove_button(field, _("Remove feature"), partial(remove_feature, j=j))
        return field

    def _class_head(self, k: int) -> QLayout:
        title = _("Name of class {number}").format(number=k + 1)
        name = self._name_field(
            title,
            lambda document: document.dataset.class_names[k],
            lambda document, text: rename_class(document, k, text),
        )
        name.setStyleSheet("font-weight: bold")
        prior = self._number(Entry("prior", k))
        prior.setFixedWidth(prior.sizeHint().width())
        more = configured(QToolButton(), toolTip=_("Change this class"), accessibleName=_("Change this class"))
        more.setIcon(icon("more", self._theme.ink))
        more.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        more.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        menu = QMenu(more, toolTipsVisible=True)
        more.setMenu(menu)
        names = ("recolour-class", "make-positive", "raise-class", "lower-class", "remove-class")
        menu.addActions([self._context.actions[name] for name in names])
        if not self._problem.levels:
            text = _("Add a component")
            menu.addAction(text, lambda: self.extended.emit(text, partial(add_component, k=k)))
        menu.aboutToShow.connect(partial(self._context.session.select_class, k))
        return row(self._marker(k), name, label(_("prior"), "quiet"), prior, more, spacing=4)

    def _marker(self, k: int) -> QLabel:
        marker = QLabel()
        self._markers.append((marker, k))
        return marker

    def _name_field(
        self, title: str, name_in: Callable[[Document], str], rename: Callable[[Document, str], Document]
    ) -> Field:
        field = Field(title, lambda text: self.extended.emit(_("Rename"), lambda document: rename(document, text)))
        field.setProperty("role", "name")
        self._names.append((field, name_in))
        self._tab_stops.append(field)
        return field

    def _add_remove_button(self, field: Field, text: str, remove: Callable[[Document], Document]) -> None:
        action = field.addAction(icon("close", self._theme.muted), QLineEdit.ActionPosition.TrailingPosition)
        action.setText(text)
        action.triggered.connect(lambda: self.reduced.emit(text, remove))

    def _number(self, entry: Entry) -> NumberField:
        field = NumberField(self._theme, lambda _text: self.entered.emit())
        self.numbers[entry] = field
        self._tab_stops.append(field)
        return field

    def _refusal(self, group: EntryGroup) -> QLabel:
        refusal = configured(label(role="error", wrap=True), accessibleName=_("Not valid yet"))
        self.refusals[group] = refusal
        refusal.hide()
        return refusal


# The parts of the form


def style_sheet(theme: Theme) -> str:
    return f"""
    QLineEdit {{ border: 1px solid {theme.rule}; border-radius: 3px; padding: 1px 0; background: {theme.field} }}
    QLineEdit[role="name"] {{ border-color: transparent; border-bottom-color: {theme.rule}; border-radius: 0;
        background: transparent }}
    QLineEdit:focus {{ border: 1px solid {theme.accent}; border-radius: 3px; background: {theme.field} }}
    QLineEdit[refused="true"] {{ border-color: {theme.error}; color: {theme.error} }}
    QToolButton {{ padding: 1px 2px }}
    """


class NumberField(Field):
    cancelled = Signal()

    def __init__(self, theme: Theme, entered: Callable[[str], object]) -> None:
        super().__init__("", entered)
        self._width = theme.px(48)
        self.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.setMinimumWidth(theme.px(28))
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)

    def sizeHint(self) -> QSize:
        return QSize(self._width, super().sizeHint().height())

    def show_refused(self, refused: bool) -> None:
        if refused != bool(self.property("refused")):
            self.setProperty("refused", refused)
            self.style().polish(self)
            self.update()

    def event(self, event: QEvent) -> bool:
        overrides = event.type() == QEvent.Type.ShortcutOverride and not self.isModified()
        if overrides and isinstance(event, QKeyEvent) and any(map(event.matches, HISTORY_KEYS)):
            return False  # nothing is being typed, so the window's history is meant
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.cancelled.emit()
        else:
            super().keyPressEvent(event)


class Bracketed(QWidget):
    def __init__(self, theme: Theme, rows: Sequence[Sequence[QWidget]]) -> None:
        super().__init__()
        self._ink = theme.ink
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        grid = QGridLayout(self)
        grid.setContentsMargins(SERIF + 1, 3, SERIF + 1, 3)
        grid.setSpacing(2)
        for i, fields in enumerate(rows):
            for j, field in enumerate(fields):
                grid.addWidget(field, i, j)

    def paintEvent(self, event: QPaintEvent) -> None:
        top = 0.5
        bottom = self.height() - 0.5
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(pen(self._ink, 1))
            for x, serif in ((0.5, SERIF), (self.width() - 0.5, -SERIF)):
                corners = (x + serif, top), (x, top), (x, bottom), (x + serif, bottom)
                painter.drawPolyline([QPointF(*corner) for corner in corners])
