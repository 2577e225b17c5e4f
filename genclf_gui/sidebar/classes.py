"""The classes, with their counts and priors."""

from __future__ import annotations

from PySide6.QtCore import QSignalBlocker
from PySide6.QtGui import QIcon, QPixmap
from PySide6.QtWidgets import QMenu, QToolButton, QTreeWidgetItem

from core.analysis.edits.settings import use_class
from core.content.numbers import number
from core.data.blocks import UNLABELLED
from core.language import _
from core.plane.colours import NO_CLASS

from ..context import SessionView, WindowContext
from ..painting.sprites import class_icon, icon, sprite
from ..session.changes import Change
from ..widgets.compact_list import Check, CompactList, set_check_state
from ..widgets.controls import action_button, add_context_menu, boxed, column, configured, label, row, tip

MENU = (  # of a class, in groups
    ("rename-class", "recolour-class", "make-positive"),
    ("raise-class", "lower-class"),
    ("clear-class", "remove-class"),
)


class ClassList(SessionView):
    follows_rows = False

    def __init__(self, context: WindowContext) -> None:
        super().__init__(context)
        self._list = CompactList("classes", _("Classes"), 3, 6)
        self.session.unloading.connect(self._list.close_fold)
        self._name_inputs = self.depends_on(Change.CLASSES)
        self._texts: list[tuple[str, str]] = []  # each row's count and prior
        self._list.currentItemChanged.connect(self._select)
        self._list.itemChanged.connect(self._tick)
        self._list.itemDoubleClicked.connect(context.actions["rename-class"].trigger)

        add_context_menu(self._list, self._fill_menu)
        more = configured(QToolButton(), toolTip=_("Change this class"), accessibleName=_("Change this class"))
        more.setIcon(icon("more", self.theme.ink))
        more.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        menu = QMenu(more, toolTipsVisible=True)
        more.setMenu(menu)
        self._fill_menu(menu)
        for name, picture in (("add-class", "add"), ("raise-class", "up"), ("lower-class", "down")):
            context.actions[name].setIcon(icon(picture, self.theme.ink))
        order = (action_button(context.actions[name], text=False) for name in ("raise-class", "lower-class"))
        self._order = boxed(row(*order, spacing=0))
        buttons = row(action_button(context.actions["add-class"]), None, self._order, more, spacing=0)
        self._column_titles = label(role="quiet")
        head = row(label(_("CLASSES"), "section"), None, self._column_titles)
        self.setLayout(column(head, self._list, self._list.fold, buttons, spacing=3))
        self.session.changed.connect(self._on_changed)

    def _fill_menu(self, menu: QMenu) -> None:
        for names in MENU:
            menu.addSeparator()
            menu.addActions([self.context.actions[name] for name in names])

    def _numbers(self) -> list[tuple[str, str]]:
        """Each row's count and prior."""
        analysis = self.session.analysis
        priors = {}
        if analysis.model and analysis.model.bayes:
            priors = dict(zip(analysis.members, analysis.model.bayes.priors.tolist(), strict=True))
        counts = analysis.document.dataset.counts.tolist()
        if self.session.view.no_class or analysis.unlabelled_count or analysis.learns_from_unlabelled:
            counts.append(analysis.unlabelled_count)
        return [(number(count), number(priors[k]) if k in priors else "") for k, count in enumerate(counts)]

    def refresh(self) -> None:
        view = self.session.view
        texts = self._numbers()
        has_priors = any(prior for _count, prior in texts)
        self._column_titles.setText(_("points, prior") if has_priors else _("points"))
        self._order.setVisible(len(self.session.document.dataset.classes) > 2)
        with QSignalBlocker(self._list):
            if len(texts) != len(self._list.rows):
                self._list.set_length(len(texts))
                self._list.fit_height()
                self._name_inputs.invalidate()
            if self._name_inputs.take_changes():
                self._show_names()
            current = self._list.rows[-1 if view.no_class else view.selected]
            if current is not self._list.currentItem():
                self._list.setCurrentItem(current)
        self._show_numbers()

    def _show_names(self) -> None:
        classes = self.session.document.dataset.classes
        chosen = self.session.document.spec.classes
        for item in self._list.rows[len(classes) :]:
            self._show_no_class(item)
        for item, class_label in zip(self._list.rows, classes, strict=False):
            item.setText(0, class_label.name)
            item.setToolTip(0, tip(class_label.name))
            item.setIcon(0, class_icon(class_label.marker, self.theme.bright(class_label.colour)))
            if chosen is not None:
                set_check_state(item, class_label.name in chosen)
            elif len(classes) > 2:
                set_check_state(item, True)
            else:
                set_check_state(item, None)  # neither of two classes can be left out
        self._texts = [(item.text(1), item.text(2)) for item in self._list.rows]

    def _on_changed(self) -> None:
        if self.session.only_rows_changed and not self._stale:
            self._show_numbers()

    def _show_numbers(self) -> None:
        old_texts = self._texts
        self._texts = self._numbers()
        needs_resizing = False
        with QSignalBlocker(self._list):
            for item, old, new in zip(self._list.rows, old_texts, self._texts, strict=True):
                for at in (0, 1):
                    if new[at] != old[at]:
                        item.setText(at + 1, new[at])
                        needs_resizing |= len(new[at]) != len(old[at])
        if needs_resizing:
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
