"""Ordinary controls, made the same way everywhere: named for screen readers, and with text kept as text."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from html import escape
from typing import Any, TypeVar

from PySide6.QtCore import (
    QEvent,
    QModelIndex,
    QObject,
    QPersistentModelIndex,
    QPoint,
    QSignalBlocker,
    QSize,
    Qt,
    QTimer,
)
from PySide6.QtGui import (
    QAccessible,
    QAccessibleAnnouncementEvent,
    QAction,
    QFocusEvent,
    QResizeEvent,
    QValidator,
    QWheelEvent,
)
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractScrollArea,
    QBoxLayout,
    QCheckBox,
    QComboBox,
    QDoubleSpinBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QLineEdit,
    QMenu,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QSpinBox,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from core.data.conversion import typed_fraction
from core.data.numbers import fraction_of, typed_name

T = TypeVar("T", bound=QObject)
Part = QWidget | QLayout | None  # None is a stretch
Index = QModelIndex | QPersistentModelIndex
FOLD_STYLE = """
    QToolButton { border: none; background: none; padding: 0 }
    QToolButton:focus { text-decoration: underline }
"""


def configured(target: T, **properties: object) -> T:
    """With Qt properties set. Constructors take them too, but PySide's type stubs know only a class's own."""
    for name, value in properties.items():
        if not target.setProperty(name, value):
            raise AttributeError(name)
    return target


def label(text: str = "", role: str = "", wrap: bool = False) -> QLabel:
    result = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    result.setProperty("role", role)
    result.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    return result


def tip(text: str) -> str:
    """Escapes text for a tool tip, which would otherwise read a user's <b> as markup."""
    return f"<qt>{escape(text)}</qt>" if text else ""


def enable_unless(widget: QWidget, reason: str) -> None:
    widget.setEnabled(not reason)
    widget.setToolTip(tip(reason))


def button(text: str, run: Callable[[], object]) -> QPushButton:
    result = QPushButton(text, autoDefault=False)
    result.clicked.connect(lambda: run())
    return result


def check_box(text: str, toggled: Callable[[bool], object]) -> QCheckBox:
    result = QCheckBox(text)
    result.toggled.connect(toggled)
    return result


def set_checked(box: QAbstractButton, checked: bool) -> None:
    with QSignalBlocker(box):
        box.setChecked(checked)


def action_button(action: QAction, text: bool = True) -> QToolButton:
    result = configured(QToolButton(), focusPolicy=Qt.FocusPolicy.TabFocus)
    result.setDefaultAction(action)
    result.setAccessibleName(action.iconText())
    style = Qt.ToolButtonStyle.ToolButtonTextBesideIcon if text else Qt.ToolButtonStyle.ToolButtonIconOnly
    result.setToolButtonStyle(style)
    return result


def add_context_menu(widget: QWidget, fill: Callable[[QMenu], object]) -> None:
    """A right click or the Menu key opens a menu, which `fill` is given empty."""

    def show(at: QPoint) -> None:
        menu = QMenu(widget, toolTipsVisible=True)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        fill(menu)
        surface = widget.viewport() if isinstance(widget, QAbstractScrollArea) else widget
        menu.popup(surface.mapToGlobal(at))

    widget.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
    widget.customContextMenuRequested.connect(show)


def row(*parts: Part, margin: int = 0, spacing: int = 6) -> QHBoxLayout:
    layout = QHBoxLayout()
    _fill(layout, parts, margin, spacing)
    return layout


def column(*parts: Part, margin: int = 0, spacing: int = 6) -> QVBoxLayout:
    layout = QVBoxLayout()
    _fill(layout, parts, margin, spacing)
    return layout


def _fill(layout: QBoxLayout, parts: Iterable[Part], margin: int, spacing: int) -> None:
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(spacing)
    for part in parts:
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, QLayout):
            layout.addLayout(part)
        else:
            layout.addWidget(part)


def boxed(layout: QLayout) -> QWidget:
    result = QWidget()
    result.setLayout(layout)
    return result


class SteadyScrollArea(QScrollArea):
    """Keeps its scroll bar for a page that fits only with it.

    A chart is lower on a narrower page, so the bar can make itself needless. Qt then switches between the two widths,
    each time from within the last switch, until its stack overflows.
    """

    MOST_NESTED = 8  # changes of the page's size within one another, after which it is taken not to settle

    def __init__(self) -> None:
        super().__init__(widgetResizable=True)
        self._nested = 0
        self._keeps_bar_at: QSize | None = None  # its size when the page would not settle

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() != QEvent.Type.Resize:
            return super().eventFilter(watched, event)
        if self._nested == self.MOST_NESTED:
            self._keeps_bar_at = self.size()
            self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self._nested += 1
        handled = super().eventFilter(watched, event)
        self._nested -= 1
        return handled

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self._keeps_bar_at is not None and self._keeps_bar_at != self.size():
            self._keeps_bar_at = None
            self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAsNeeded)
        super().resizeEvent(event)


def scrolling(layout: QLayout, name: str) -> QScrollArea:
    area = SteadyScrollArea()
    area.setFrameShape(QFrame.Shape.NoFrame)
    area.setAccessibleName(name)
    area.setWidget(boxed(layout))
    return area


def control_named(within: QWidget, name: str) -> QWidget | None:
    """The widget of that name, or else the button of the action of that name."""
    widget = within.findChild(QWidget, name)
    if widget:
        return widget
    for tool_button in within.findChildren(QToolButton):
        if any(action.objectName() == name for action in tool_button.actions()):
            return tool_button
    return None


def scroll_area_of(widget: QWidget) -> QScrollArea | None:
    parent = widget.parentWidget()
    while parent is not None and not isinstance(parent, QScrollArea):
        parent = parent.parentWidget()
    return parent


def scroll_to(widget: QWidget) -> None:
    area = scroll_area_of(widget)
    if area:
        area.ensureWidgetVisible(widget, 0, 20)


class ComboBox(QComboBox):
    """A combo box that reports only the user's choices, and leaves the wheel to the scroll area around it."""

    def __init__(self, name: str, options: Mapping[Any, str], picked: Callable[[Any], object]) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(4)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._options: list[tuple[Any, str]] = []
        self.set_options(options)
        self.currentIndexChanged.connect(lambda _index: picked(self.value))

    @property
    def value(self) -> Any:
        return self._options[self.currentIndex()][0] if self.currentIndex() >= 0 else None

    def set_options(self, options: Mapping[Any, str]) -> None:
        if list(options.items()) != self._options:
            self._options = list(options.items())
            with QSignalBlocker(self):
                self.clear()
                self.addItems(list(options.values()))

    def show_value(self, value: Any) -> None:
        """A value that is not among the options leaves the box blank."""
        if value == self.value and self.currentIndex() >= 0:
            return
        values = [option for option, _text in self._options]
        with QSignalBlocker(self):
            self.setCurrentIndex(values.index(value) if value in values else -1)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class PartialBox(QCheckBox):
    """A check box that can show a state between off and on. A click from there ticks it."""

    def __init__(self, text: str, toggled: Callable[[bool], object]) -> None:
        super().__init__(text)
        self.checkStateChanged.connect(lambda state: toggled(state == Qt.CheckState.Checked))

    def show_share(self, share: float) -> None:
        states = {0.0: Qt.CheckState.Unchecked, 1.0: Qt.CheckState.Checked}
        with QSignalBlocker(self):
            self.setCheckState(states.get(share, Qt.CheckState.PartiallyChecked))

    def nextCheckState(self) -> None:
        ticked = self.checkState() == Qt.CheckState.Checked
        self.setCheckState(Qt.CheckState.Unchecked if ticked else Qt.CheckState.Checked)


class FoldButton(QToolButton):
    """Opens and closes a fold. It is checked while the fold is open."""

    def __init__(self, text: str, name: str) -> None:
        super().__init__()
        configured(self, text=text, objectName=name, checkable=True, styleSheet=FOLD_STYLE)
        self.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.setIconSize(self.iconSize() / 2)
        self._turn_arrow()
        self.toggled.connect(self._turn_arrow)

    def _turn_arrow(self) -> None:
        self.setArrowType(Qt.ArrowType.DownArrow if self.isChecked() else Qt.ArrowType.RightArrow)


class Field(QLineEdit):
    """Text that is reported when the user has finished changing it."""

    def __init__(self, name: str, entered: Callable[[str], object]) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setMinimumWidth(40)
        self._entered = entered
        self.editingFinished.connect(self.finish)

    def focusInEvent(self, event: QFocusEvent) -> None:
        """A first click selects the whole value, as Tab does, so that typing 5 over 3 gives 5 and not 35."""
        super().focusInEvent(event)
        if event.reason() == Qt.FocusReason.MouseFocusReason:
            QTimer.singleShot(0, self, self.selectAll)  # after the click has placed the cursor

    def show_text(self, text: str) -> None:
        if not self.isModified() and text != self.text():
            self.setText(text)
            self.setCursorPosition(0)

    def finish(self) -> None:
        if self.isModified():
            self.setModified(False)
            self._entered(self.text())


class FractionField(Field):
    """A field for a number such as 0.1 or −3/2, which it keeps exact."""

    def __init__(self, name: str, entered: Callable[[str], object] = lambda text: None) -> None:
        super().__init__(name, entered)

    def fraction(self) -> Fraction:
        """What it holds. Anything else raises a `Refusal` that names the field."""
        return typed_fraction(self.text(), self.accessibleName())

    def show_number(self, value: float | Fraction) -> None:
        self.show_text(typed_name(value))


class NumberBox(QDoubleSpinBox):
    """A spin box that also takes a fraction, which it rounds to its decimal places."""

    def validate(self, text: str, position: int) -> tuple[QValidator.State, str, int]:
        value = fraction_of(text)
        usable = value is not None and self.minimum() <= value <= self.maximum()
        state = QValidator.State.Acceptable if usable else QValidator.State.Intermediate
        return state, text, position

    def valueFromText(self, text: str) -> float:
        value = fraction_of(text)
        return self.value() if value is None else round(float(value), self.decimals())

    def fixup(self, text: str) -> str:
        return text


class IntegerBox(QSpinBox):
    def __init__(
        self, name: str, low: int, high: int, value: int, changed: Callable[[int], object] | None = None
    ) -> None:
        super().__init__()
        configured(self, minimum=low, maximum=high, value=value, keyboardTracking=changed is None, accessibleName=name)
        if changed:
            self.valueChanged.connect(changed)

    def show_value(self, value: int) -> None:
        if value != self.value():
            with QSignalBlocker(self):
                self.setValue(min(value, self.maximum()))


def announce(source: QWidget, text: str) -> None:
    """Has a screen reader say something, without moving the focus."""
    if text and source.isVisible() and QAccessible.isActive():
        QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(source, text))
