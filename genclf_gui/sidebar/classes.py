"""The classes, with their counts and priors."""

from __future__ import annotations

from PySide6.QtCore import QEvent, QItemSelectionModel, QModelIndex, QPersistentModelIndex, QSignalBlocker, QSize, Qt
from PySide6.QtGui import QIcon, QKeyEvent, QKeySequence, QMouseEvent, QPixmap, QShowEvent
from PySide6.QtWidgets import QHeaderView, QMenu, QSizePolicy, QToolButton, QTreeWidget, QTreeWidgetItem

from core.analysis.edits.settings import use_class
from core.content.numbers import number
from core.data.blocks import UNLABELLED
from core.language import _
from core.plane.points import NO_CLASS

from ..context import SessionView, WindowContext
from ..painting.sprites import class_icon, icon, sprite
from ..session.changes import Change
from ..widgets.controls import action_button, column, configured, label, row, tip


class ClassList(SessionView):
    follows_rows = False

    def __init__(self, context: WindowContext) -> None:
        super().__init__(context)
        self._list = CompactList(_("Classes"), 3, 6)
        self._list.setObjectName("classes")
        self._name_inputs = self.depends_on(Change.CLASSES)
        self._texts: list[tuple[str, str]] = []  # each row's count and prior
        self._list.currentItemChanged.connect(self._select)
        self._list.itemChanged.connect(self._tick)
        self._list.itemDoubleClicked.connect(context.actions["rename-class"].trigger)

        changes = [context.actions[f"{name}-class"] for name in ("rename", "recolour", "clear", "remove")]
        self._list.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self._list.addActions(changes)
        more = configured(QToolButton(), toolTip=_("Change this class"), accessibleName=_("Change this class"))
        more.setIcon(icon("more", self.theme.ink))
        more.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        more.setMenu(menu := QMenu(more, toolTipsVisible=True))
        menu.addActions(changes)
        for name, picture in (("add-class", "add"), ("raise-class", "up"), ("lower-class", "down")):
            context.actions[name].setIcon(icon(picture, self.theme.ink))
        order = (action_button(context.actions[name], text=False) for name in ("raise-class", "lower-class"))
        buttons = row(action_button(context.actions["add-class"]), None, *order, more, spacing=0)
        head = row(label(_("CLASSES"), "section"), None, heads := label(role="quiet"))
        self._heads = heads
        self.setLayout(column(head, self._list, buttons, spacing=3))
        self.session.changed.connect(self._on_changed)

    def _numbers(self) -> list[tuple[str, str]]:
        analysis = self.session.analysis
        bayes = analysis.model and analysis.model.bayes
        priors = dict(zip(analysis.members, bayes.priors.tolist(), strict=True)) if bayes else {}
        counts = analysis.document.dataset.counts.tolist()
        if self.session.view.no_class or analysis.unlabelled_count or analysis.learns_from_unlabelled:
            counts.append(analysis.unlabelled_count)
        return [(number(count), f"{priors[k]:.2f}" if k in priors else "") for k, count in enumerate(counts)]

    def refresh(self) -> None:
        dataset, chosen, view = self.session.document.dataset, self.session.document.spec.classes, self.session.view
        texts = self._numbers()
        self._heads.setText(_("points, prior") if any(prior for _count, prior in texts) else _("points"))
        with QSignalBlocker(self._list):
            if len(texts) != len(self._list.rows):
                self._list.set_length(len(texts))
                self._name_inputs.invalidate()
            if self._name_inputs.take_changes():
                for item in self._list.rows[len(dataset.classes) :]:
                    self._show_no_class(item)
                for item, class_label in zip(self._list.rows, dataset.classes, strict=False):
                    item.setText(0, class_label.name)
                    item.setToolTip(0, tip(class_label.name))
                    item.setIcon(0, class_icon(class_label.marker, self.theme.bright(class_label.colour)))
                    set_check_state(
                        item, class_label.name in chosen if chosen is not None else len(dataset.classes) > 2 or None
                    )
                self._texts = [(item.text(1), item.text(2)) for item in self._list.rows]
            if (current := self._list.rows[-1 if view.no_class else view.selected]) is not self._list.currentItem():
                self._list.setCurrentItem(current)
        self._show_numbers()

    def _on_changed(self) -> None:
        if self.session.only_rows_changed and not self._stale:
            self._show_numbers()

    def _show_numbers(self) -> None:
        before, self._texts, resized = self._texts, self._numbers(), False
        with QSignalBlocker(self._list):
            for item, old, new in zip(self._list.rows, before, self._texts, strict=True):
                for at in (0, 1) if new != old else ():
                    if new[at] != old[at]:
                        item.setText(at + 1, new[at])
                        resized |= len(new[at]) != len(old[at])
        if resized:
            self._list.fit()

    def _show_no_class(self, item: QTreeWidgetItem) -> None:
        item.setText(0, _("No class"))
        item.setToolTip(0, tip(_("Points whose class is not known")))
        ring = sprite("circle", 4.2, None, NO_CLASS, 1.5, 4)
        padded = ring.copy((ring.width() - 64) // 2, (ring.height() - 64) // 2, 64, 64)  # to the size of a class's icon
        picture = QIcon(QPixmap.fromImage(padded))
        picture.addPixmap(QPixmap.fromImage(padded), QIcon.Mode.Selected)  # or Qt tints it
        item.setIcon(0, picture)
        set_check_state(item, None)

    def _select(self, item: QTreeWidgetItem | None) -> None:
        if item is not None:
            k = self._list.indexOfTopLevelItem(item)
            self.session.select_class(k if k < len(self.session.document.dataset.classes) else UNLABELLED)

    def _tick(self, item: QTreeWidgetItem) -> None:
        k = self._list.indexOfTopLevelItem(item)
        used = item.checkState(0) == Check.Checked
        self._name_inputs.invalidate()  # so that a refusal puts the tick back
        self.session.apply(_("Choose classes"), lambda document: use_class(document, k, used))


# The compact list that the classes and the features are both shown in.

Check = Qt.CheckState


class CompactList(QTreeWidget):
    """Rows are changed in place, so that an edit never disturbs the selection or the scrolling."""

    def __init__(self, name: str, columns: int, most: int) -> None:
        super().__init__()
        configured(self, columnCount=columns, headerHidden=True, rootIsDecorated=False, uniformRowHeights=True)
        self.setAccessibleName(name)
        self.setAllColumnsShowFocus(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.header().setStretchLastSection(False)
        self.header().setMinimumSectionSize(0)
        self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self._max_rows = most
        self.rows: list[QTreeWidgetItem] = []

    def event(self, event: QEvent) -> bool:
        """Ctrl+A selects all of a list that allows it, and not all the points."""
        if (
            isinstance(event, QKeyEvent)
            and event.type() == QEvent.Type.ShortcutOverride
            and event.matches(QKeySequence.StandardKey.SelectAll)
            and self.selectionMode() == self.SelectionMode.ExtendedSelection
        ):
            event.accept()
            return True
        return super().event(event)

    def selectionCommand(
        self, index: QModelIndex | QPersistentModelIndex, event: QEvent | None = None
    ) -> QItemSelectionModel.SelectionFlag:
        """A click on the box of a selected row keeps the selection, so that the box can act on all of it."""
        on_box = isinstance(event, QMouseEvent) and event.position().x() < self.fontMetrics().height() + 8
        if on_box and self.selectionModel().isSelected(index):
            return QItemSelectionModel.SelectionFlag.NoUpdate
        return super().selectionCommand(index, event)

    def showEvent(self, event: QShowEvent) -> None:
        """A row that was chosen before the list had its height may be out of sight."""
        super().showEvent(event)
        self.scrollTo(self.currentIndex())

    def set_length(self, length: int) -> None:
        if length == len(self.rows):
            return
        for at in reversed(range(length, len(self.rows))):
            self.takeTopLevelItem(at)
        added = [QTreeWidgetItem() for _ in range(len(self.rows), length)]
        for item in added:
            for at in range(self.columnCount()):  # or each new text would have its row measured
                item.setSizeHint(at, QSize(0, self.fontMetrics().height() + 6))
            for at in range(1, self.columnCount()):
                item.setTextAlignment(at, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.addTopLevelItems(added)
        self.rows = self.rows[:length] + added

    def fit(self) -> None:
        """Sets the height from the number of rows, and the column widths from their texts."""
        self.setFixedHeight(min(len(self.rows), self._max_rows) * self.sizeHintForRow(0) + 2 * self.frameWidth())
        for at in range(1, self.columnCount()):
            widest = max(map(self.fontMetrics().horizontalAdvance, {item.text(at) for item in self.rows}))
            self.setColumnWidth(at, widest + 12 if widest else 0)


def set_check_state(item: QTreeWidgetItem, ticked: bool | None) -> None:
    """None shows no box."""
    state = None
    if ticked is not None:
        state = Check.Checked if ticked else Check.Unchecked
    item.setData(0, Qt.ItemDataRole.CheckStateRole, state)
