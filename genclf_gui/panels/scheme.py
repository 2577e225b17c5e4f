"""Chooses the rows that models are evaluated on."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from core.analysis.edits.settings import set_subject
from core.fitting.subjects import subject_column
from core.language import _

from ..context import SessionView, WindowContext
from ..widgets.controls import Choice, IntegerBox, action_button, boxed, column, label, row


class SchemeControls(SessionView):
    follows_rows = False

    def __init__(self, context: WindowContext) -> None:
        super().__init__(context)
        kinds = {
            "folds": _("Cross-validation"),
            "loo": _("Leave one out"),
            "holdout": _("Hold-out"),
            "test": _("Test file"),
            "train": _("Training rows"),
        }
        self._kind = Choice(_("Judge on"), kinds, lambda kind: self._set(kind=kind))
        self._kind.setObjectName("scheme")
        self._folds = IntegerBox(_("Folds"), 2, 1000, 5, lambda folds: self._set(folds=folds))
        self._held_out = IntegerBox(_("Held out"), 1, 99, 30, lambda percent: self._set(share=percent / 100))
        self._held_out.setSuffix("%")
        self._seed = IntegerBox(_("Seed"), 0, 999_999, 0, lambda seed: self._set(seed=seed))
        counts = ((self._folds, {"folds"}), (self._held_out, {"holdout"}), (self._seed, {"folds", "holdout"}))
        self._parts = {boxed(row(label(count.accessibleName()), count)): kinds for count, kinds in counts}
        self._parts[action_button(context.actions["test-file"])] = {"test"}
        self._subject = Choice(_("Subject"), {}, self._name_subject)
        self._subject.setObjectName("subject")
        self._subject.setToolTip(_("Rows with the same value in this column are held out together"))
        self._subject_row = boxed(row(label(_("Subject")), self._subject))
        self.setLayout(
            column(row(label(_("Judge on")), self._kind), row(*self._parts, None, spacing=12), self._subject_row)
        )

    def refresh(self) -> None:
        scheme = self.session.view.scheme
        self._kind.show_value(scheme.kind)
        self._folds.show_value(scheme.folds)
        self._held_out.show_value(round(100 * scheme.share))
        self._seed.show_value(scheme.seed)
        for part, kinds in self._parts.items():
            part.setVisible(scheme.kind in kinds)
        self._show_subject()

    def _show_subject(self) -> None:
        dataset = self.session.document.dataset
        holds_out = self.session.view.scheme.kind not in ("test", "train")
        self._subject_row.setVisible(holds_out and not dataset.frame and len(dataset.columns) > 1)
        titles: dict[str | bool, str] = {False: _("None: rows are independent")}
        self._subject.set_options(titles | {name: name for name in dataset.names})
        subject = subject_column(dataset, self.session.document.spec)
        self._subject.show_value(False if subject is None else dataset.names[subject])

    def _name_subject(self, name: str | bool) -> None:
        self.session.apply(_("Name the subject"), lambda document: set_subject(document, name))

    def _set(self, **changes: Any) -> None:
        self.session.set_view(scheme=replace(self.session.view.scheme, **changes))
