"""Chooses the plane that the canvas shows, and the scale of a transformed feature, and says what it is."""

from __future__ import annotations

from typing import Any

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout

from core.language import _
from core.plane.axes import scales_of
from core.plane.fisher import FisherPlane, fisher_features
from core.plane.likelihoods import Likelihoods
from core.plane.principal import NO_PRINCIPAL_PLANE, PrincipalPlane, has_principal_plane
from core.plane.scales import SCALE_TITLES

from ..context import SessionView, WindowContext
from ..theme import PROJECTOR
from ..widgets.controls import (
    ComboBox,
    boxed,
    check_box,
    column,
    enable_unless,
    label,
    row,
    set_checked,
)

MARGIN = 8  # pixels
ARROW = 30  # pixels that a list takes beside its text
LIKELIHOODS = "\0"  # stands in the lists for their plane; no column has this name


class AxesBar(SessionView):
    follows_rows = False

    def __init__(self, context: WindowContext) -> None:
        super().__init__(context)
        self._x_choice = ComboBox(_("Across"), {}, lambda name: self._choose(name, self._y_choice.value))
        self._y_choice = ComboBox(_("Up"), {}, lambda name: self._choose(self._x_choice.value, name))
        self._fisher = check_box(_("Fisher's plane"), lambda on: self.session.set_view(fisher=on, principal=False))
        self._principal = check_box(_("Principal plane"), self._set_principal)
        self._loadings = check_box(_("Loadings"), lambda on: self.session.set_view(loadings=on))
        self._caption = label(role="quiet", wrap=True)
        self._axes = row(label(_("Across")), self._x_choice, label(_("Up")), self._y_choice)
        self._switches = row(self._fisher, self._principal, self._loadings, None)
        self._both = row(self._axes, self._switches)
        self._both.setStretchFactor(self._axes, 1)
        self._choices = boxed(self._both)
        if self.theme.presenting:  # the titles of the axes say the same in large type
            self._choices.setStyleSheet(f"font-size: {self.theme.font(1 / PROJECTOR).pixelSize()}px")
        scales = {kind: _(title) for kind, title in SCALE_TITLES.items()}
        self._scale = ComboBox(_("Scale"), scales, lambda kind: self.session.set_view(scale=kind))
        self._scale.setSizeAdjustPolicy(ComboBox.SizeAdjustPolicy.AdjustToContents)
        self._scale_row = boxed(row(label(_("Scale")), self._scale, None))
        self._body = boxed(column(self._choices, self._scale_row, self._caption, spacing=3))
        self._body.setContentsMargins(MARGIN, 0, MARGIN, 4)
        self.setLayout(column(self._body))

    def refresh(self) -> None:
        scene = self.session.scene
        dataset = self.session.document.dataset
        has_choices = len(dataset.columns) > 2 or scene.plane.line or scene.plane.projection is not None
        uses_rows = self.session.document.uses_rows
        if not uses_rows:
            has_choices = len(dataset.columns) > (1 if scene.plane.line else 2)
        self._fisher.setVisible(uses_rows)
        self._principal.setVisible(uses_rows)
        has_scales = scene.plane.projection is None and bool(scales_of(scene.analysis, scene.plane.columns, "units"))
        self._scale_row.setVisible(has_scales)
        self._scale.show_value(scene.view.scale)
        self._body.setVisible(has_choices or has_scales or bool(scene.caption))
        if self._body.isHidden():
            return
        names: dict[str | int, str] = {dataset.columns[j].name: dataset.columns[j].name for j in scene.analysis.inputs}
        model = scene.analysis.model
        if model and model.bags:
            without_texts = {key: name for key, name in names.items() if name not in model.bags}
            names = {LIKELIHOODS: _("(log-likelihoods)"), **without_texts}
            has_choices = has_choices and bool(without_texts)
        self._choices.setVisible(has_choices)
        projection = scene.plane.projection
        shown: list[str | int] = [column.name for column in scene.plane.columns[:2]]
        functions: dict[str | int, str] = {}
        if isinstance(projection, FisherPlane):
            functions = {at: projection.title(at) for at in range(max(2, len(projection.shares)))}
            shown = [*projection.functions[: len(scene.view.functions)]]
        elif isinstance(projection, Likelihoods):
            shown = [LIKELIHOODS, LIKELIHOODS]
        self._x_choice.set_options(functions | names)
        if functions:
            self._y_choice.set_options(functions | {"": _("(histograms)")} | names)
        else:
            self._y_choice.set_options(names | {"": _("(curves)")})
        for choice, name in zip((self._x_choice, self._y_choice), (*shown, "", ""), strict=False):
            choice.show_value(name)
        is_principal = isinstance(projection, PrincipalPlane)
        set_checked(self._fisher, bool(functions) and not is_principal)
        set_checked(self._principal, is_principal)
        enable_unless(self._principal, "" if has_principal_plane(scene.analysis) else _(NO_PRINCIPAL_PLANE))
        set_checked(self._loadings, scene.view.loadings)
        self._loadings.setVisible(bool(functions) and len(shown) == 2)
        possible = self._fisher.isChecked() or fisher_features(scene.analysis)
        enable_unless(
            self._fisher, "" if possible else _("Fisher's plane needs three or more numeric features and two classes.")
        )
        self._caption.setText(scene.caption)
        self._caption.setVisible(bool(scene.caption) and not (scene.chart or self.theme.presenting))
        self._arrange()

    def _set_principal(self, on: bool) -> None:
        self.session.set_view(principal=on, fisher=False, functions=(0, 1), loadings=False)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _arrange(self) -> None:
        """The lists share their line by the lengths of their choices. The boxes go below if there is no room."""
        needed = self._both.spacing() + self._switches.sizeHint().width() + self._axes.sizeHint().width()
        for choice in (self._x_choice, self._y_choice):
            width = choice.fontMetrics().horizontalAdvance(choice.currentText()) + ARROW
            self._axes.setStretchFactor(choice, width)
            needed += width - choice.sizeHint().width()
        fits = needed <= self.width() - 2 * MARGIN
        self._both.setDirection(QBoxLayout.Direction.LeftToRight if fits else QBoxLayout.Direction.TopToBottom)

    def _choose(self, across: Any, up: Any) -> None:
        """Each is a feature's name, a function's position, LIKELIHOODS, or "" for no second axis."""
        projection = self.session.scene.plane.projection
        if isinstance(projection, FisherPlane) and isinstance(across, int) and (isinstance(up, int) or not up):
            if up == "":
                self.session.set_view(functions=(across,))
            elif across == up:  # picking the other axis's function swaps the two
                self.session.set_view(functions=projection.functions[::-1])
            else:
                self.session.set_view(functions=(across, up))
            return
        # A feature was picked, so a function on the other axis must give way to a feature too.
        across = None if isinstance(across, int) else across
        up = None if isinstance(up, int) else up
        if isinstance(self.session.scene.plane.projection, Likelihoods):  # one feature was picked
            self.session.set_view(axes=tuple(name for name in (across, up) if name and name != LIKELIHOODS))
            return
        if LIKELIHOODS in (across, up):
            self.session.set_view(axes=(), fisher=False, principal=False)
            return
        shown = [column.name for column in self.session.scene.plane.columns]
        if across == up and len(shown) > 1:  # picking the other axis's feature swaps the two
            across = shown[1]
            up = shown[0]
        elif across == up:
            up = ""
        if not across:
            across = next(name for name in shown if name != up)
        if up is None:
            up = next(name for name in shown if name != across)
        self.session.set_view(axes=(across, up) if up else (across,), fisher=False, principal=False)
