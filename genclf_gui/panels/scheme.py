"""Chooses the rows that models are evaluated on."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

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
        self.setLayout(column(row(label(_("Judge on")), self._kind), row(*self._parts, None, spacing=12)))

    def refresh(self) -> None:
        scheme = self.session.view.scheme
        self._kind.show_value(scheme.kind)
        self._folds.show_value(scheme.folds)
        self._held_out.show_value(round(100 * scheme.share))
        self._seed.show_value(scheme.seed)
        for part, kinds in self._parts.items():
            part.setVisible(scheme.kind in kinds)

    def _set(self, **changes: Any) -> None:
        self.session.set_view(scheme=replace(self.session.view.scheme, **changes))
