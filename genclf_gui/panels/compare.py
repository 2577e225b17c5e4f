"""The same points under every model, and their w and b side by side."""

from __future__ import annotations

from functools import partial

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QImage, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractButton, QCheckBox, QGridLayout, QSizePolicy, QWidget

from core.analysis.edits.settings import adopt
from core.content.elements import Content
from core.content.numbers import number
from core.explanations.pages.compare import comparison_content
from core.fitting.suited import suited_variants
from core.language import _
from core.plane.frame import Frame
from core.plane.gallery import thumbnails
from core.plane.points import DensityGrid
from core.plane.resamples import why_no_resamples
from core.plane.viewport import Viewport

from ..context import WindowContext
from ..painting.marks import paint_thumbnail
from ..painting.sprites import pen
from ..session.changes import Change
from ..theme import Theme
from ..widgets.content_label import ContentLabel
from ..widgets.controls import (
    action_button,
    boxed,
    button,
    check_box,
    column,
    configured,
    enable_unless,
    label,
    row,
    scrolling,
    set_checked,
    tip,
)
from .panel import Panel

NARROW_COLUMNS = 2
COLUMNS = 3
WIDE_COLUMNS = 5
MARGIN = 3


class Thumbnail(QAbstractButton):
    def __init__(self, name: str, theme: Theme) -> None:
        super().__init__()
        configured(self, text=_(name), objectName=f"gallery:{name}", checkable=True)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        two_lines = self.fontMetrics().boundingRect(QRect(), 0, _("{parameters} parameters\n{errors} wrong"))
        self._text_height = two_lines.height() + 2
        self._theme = theme
        self._image = QImage()
        self.facts = ""
        self._frame: Frame | None = None  # one that is still to be painted
        self._painted_points: dict[Viewport, QImage] = {}  # shared by the thumbnails of one gallery

    @property
    def picture_area(self) -> QRect:
        height = max(self._theme.px(86), round(0.72 * self.width()))
        return QRect(MARGIN, self._text_height + MARGIN, self.width() - 2 * MARGIN, height)

    def sizeHint(self) -> QSize:
        return QSize(60, self.picture_area.bottom() + self._text_height + 2 * MARGIN)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.updateGeometry()

    def nextCheckState(self) -> None:
        """The mark follows the model, not the click."""

    def clear(self) -> None:
        self._image = QImage()
        self._frame = None
        self.facts = ""
        self.setToolTip(tip(_("Use this model")))
        self.setAccessibleDescription("")
        self.update()

    def show_frame(self, frame: Frame, painted_points: dict[Viewport, QImage]) -> None:
        """It is painted only once it is in sight."""
        self._painted_points = painted_points
        self._frame = frame
        analysis = frame.scene.analysis
        self.facts = ""
        if analysis.model and analysis.predictions:
            facts = _("{parameters} parameters\n{errors} wrong")
            count = analysis.model.parameter_count
            errors = number(analysis.predictions.errors)
            self.facts = facts.format(parameters="?" if count is None else count, errors=errors)
        self.setToolTip(tip(analysis.failure.message if analysis.failure else _("Use this model")))
        self.setAccessibleDescription(self.facts)
        self.update()

    def _paint_picture(self, frame: Frame) -> None:
        size = QSize(round(frame.viewport.width), round(frame.viewport.height))
        self._image = QImage(size * frame.ratio, QImage.Format.Format_RGB32)
        self._frame = None
        self._image.setDevicePixelRatio(frame.ratio)
        with QPainter(self._image) as painter:
            paint_thumbnail(painter, frame, self._painted_points)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._frame:
            self._paint_picture(self._frame)
        theme = self._theme
        area = self.picture_area
        centred = Qt.AlignmentFlag.AlignHCenter | Qt.TextFlag.TextWordWrap
        with QPainter(self) as painter:
            if self.isChecked() or self.hasFocus():
                painter.setPen(pen(theme.ink if self.hasFocus() else theme.accent, 1))
                painter.setBrush(pen(theme.tint, 1, alpha=float(self.isChecked())).color())
                painter.drawRoundedRect(self.rect().adjusted(0, 0, -1, -1), 4, 4)
            painter.drawImage(area, self._image)
            painter.setPen(pen(theme.ink, 1))
            painter.drawText(
                QRect(0, 0, self.width(), area.top() - 1), centred | Qt.AlignmentFlag.AlignBottom, self.text()
            )
            painter.setPen(pen(theme.muted, 1))
            painter.drawText(QRect(0, area.bottom() + 2, self.width(), self.height()), centred, self.facts)


class ComparePanel(Panel):
    job_depends_on = Change.DOCUMENT | Change.PLANE | Change.BOUNDS | Change.OVERLAYS

    def __init__(self, context: WindowContext) -> None:
        super().__init__(context)
        self._table = ContentLabel(self.theme, _("w and b of each model"))
        self._table.setObjectName("comparison")
        self._thumbnails: dict[str, Thumbnail] = {}
        self._boxes: dict[str, QCheckBox] = {}
        self._side_boxes: dict[str, QCheckBox] = {}
        self._cells: dict[str, QWidget] = {}  # each is made when its model is first shown
        self._names: list[str] = []
        # The number of rows also decides which models are offered, but that can wait until the gallery arrives.
        self._offer_inputs = self.depends_on(Change.COLUMNS | Change.CLASSES | Change.SETTINGS | Change.OVERLAYS)
        self._laid_out_width = 0
        self._picture_size = QSize()
        self._grid = QGridLayout()
        self._grid.setSpacing(2)
        self._columns = 0
        self._title = label(role="section")
        head = row(self._title, None, action_button(context.actions["export-gallery"]))
        self._gallery = boxed(column(head, self._grid))
        words = _("Other models need points to be fitted to. Draw samples to compare them with the true boundary.")
        samples = button(_("Draw samples…"), lambda: context.actions["samples"].trigger())
        self._no_gallery = boxed(column(label(words, "quiet", wrap=True), samples))
        self._resample = check_box(_("Resampled boundaries"), lambda _on: context.actions["layer:resamples"].trigger())
        self._resample.setObjectName("resample")
        question = label(_("How much would the boundary move with other data?"), "quiet", wrap=True)
        parts = self._table, question, self._resample, self._gallery, self._no_gallery
        self.setLayout(column(scrolling(column(*parts, None, margin=10), _("Compare"))))

    def _columns_that_fit(self) -> int:
        if self.width() > self.theme.px(700):
            return WIDE_COLUMNS
        return COLUMNS if self.width() > self.theme.px(340) else NARROW_COLUMNS

    def _lay_out(self, names: list[str]) -> None:
        columns = self._columns_that_fit()
        if names == self._names and columns == self._columns:
            return
        self._columns = columns
        for at in range(WIDE_COLUMNS):
            self._grid.setColumnStretch(at, int(at < columns))
        for name in self._names:
            self._grid.removeWidget(self._cells[name])
            self._cells[name].setVisible(name in names)
        self._names = names
        for at, name in enumerate(names):
            cell = self._cells.get(name) or self._new_cell(name)
            self._grid.addWidget(cell, at // columns, at % columns)
            cell.show()
        self._grid.activate()

    def _new_cell(self, name: str) -> QWidget:
        thumbnail = Thumbnail(name, self.theme)
        self._thumbnails[name] = thumbnail
        thumbnail.clicked.connect(partial(self._adopt, name))
        box = check_box(_("Overlay"), partial(self._overlay, name))
        self._boxes[name] = box
        box.setObjectName(f"overlay:{name}")
        box.setAccessibleName(_("Overlay {model}").format(model=_(name)))
        side_box = check_box(_("Side by side"), partial(self._set_side_by_side, name))
        self._side_boxes[name] = side_box
        side_box.setObjectName(f"side-by-side:{name}")
        side_box.setAccessibleName(_("Show {model} side by side").format(model=_(name)))
        boxes = row(None, column(box, side_box, spacing=0), None)
        self._cells[name] = boxed(column(thumbnail, boxes, spacing=1))
        return self._cells[name]

    def content(self) -> Content:
        analysis = self.session.analysis
        scene = self.session.scene
        if not (analysis.model and analysis.decides):
            return []
        first, second = (analysis.model.classes[k] for k in analysis.pair(scene.view.pair))
        others = {_(overlay.name): overlay.model for overlay in scene.overlays}
        return comparison_content({analysis.model.name: analysis.model, **others}, first, second)

    def refresh(self) -> None:
        scene = self.session.scene
        current = self.session.document.spec.common_name
        self._table.show_content(self.content())
        set_checked(self._resample, scene.view.resampling.count > 0)
        enable_unless(self._resample, why_no_resamples(scene))
        uses_rows = scene.analysis.document.uses_rows
        self._gallery.setVisible(uses_rows)
        self._no_gallery.setVisible(not uses_rows)
        if not uses_rows:
            self.cancel_background()
            return
        dataset = scene.analysis.document.dataset
        spec = scene.analysis.document.spec
        if self.width() != self._laid_out_width:
            self._laid_out_width = self.width()
            self._offer_inputs.invalidate()
            self.job_inputs.invalidate()
        if self._offer_inputs.take_changes():
            self._lay_out(list(suited_variants(dataset, spec, scene.view.compared)))
        for name, box in self._boxes.items():
            self._thumbnails[name].setChecked(name == current)
            set_checked(box, name in scene.view.overlays or name == current)
            reason = _("This is the current model, whose boundary is the solid line.") if name == current else ""
            enable_unless(box, reason)
            set_checked(self._side_boxes[name], name in scene.view.side_by_side)
        size = self._thumbnails[self._names[0]].picture_area.size().expandedTo(QSize(8, 8))
        if size != self._picture_size:
            self._picture_size = size
            self.job_inputs.invalidate()
        if self.job_inputs.take_changes():
            self._fit_gallery(size)

    def _fit_gallery(self, size: QSize) -> None:
        scene = self.session.scene
        bounds = self.session.state.bounds
        style = self.theme.plot_style(thumbnail=True)
        ratio = self.devicePixelRatioF()

        def make_frames() -> dict[str, Frame]:
            density = DensityGrid()
            frames = {}
            for name, variant in thumbnails(scene, bounds).items():
                viewport = variant.viewport(size.width(), size.height())
                frames[name] = Frame(variant, viewport, style, ratio, density).prepared()
            return frames

        self.run_in_background(_("Fitting every model"), make_frames, self._show_gallery)
        self._title.setText(_("EVERY MODEL (updating…)"))

    def clear(self) -> None:
        self._offer_inputs.invalidate()
        self._title.setText(_("EVERY MODEL (not fitted)"))
        for thumbnail in self._thumbnails.values():
            thumbnail.clear()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.refresh_if_visible()

    def _show_gallery(self, frames: dict[str, Frame]) -> None:
        self._title.setText(_("EVERY MODEL"))
        painted_points: dict[Viewport, QImage] = {}
        self._lay_out(list(frames))
        for name, frame in frames.items():
            self._thumbnails[name].show_frame(frame, painted_points)
        self.refresh_if_visible()  # the thumbnails may have been given another size meanwhile

    def _adopt(self, name: str) -> None:
        self.session.apply(_("Change the model"), lambda document: adopt(document, name))

    def _set_side_by_side(self, name: str, on: bool) -> None:
        """The first tick brings the current model too, so that there is a pair at once."""
        chosen = [one for one in self.session.view.side_by_side if one in self._names]
        if on:
            chosen = [*(chosen or [self.session.document.spec.common_name]), name]
        else:
            chosen.remove(name)
        self.session.set_view(side_by_side=tuple(dict.fromkeys(chosen)), picture="plane", sheet=None)

    def _overlay(self, name: str, on: bool) -> None:
        chosen = set(self.session.view.overlays)
        if on:
            chosen.add(name)
        else:
            chosen.discard(name)
        self.session.set_view(overlays=tuple(one for one in self._names if one in chosen))
