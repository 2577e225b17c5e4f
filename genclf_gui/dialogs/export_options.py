"""The options of the Export dialog: a figure's style, an animation, a report's sections, and the columns of rows."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QModelIndex, QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import (
    QAbstractItemView,
    QFormLayout,
    QGridLayout,
    QHeaderView,
    QLineEdit,
    QTableWidget,
    QTableWidgetItem,
    QWidget,
)

from core.analysis.document import FigureStyle, Layer, ReportForm, ReportSection
from core.data.conversion import typed_number
from core.data.numbers import short_name
from core.files.export.previews import CellsPreview, Preview
from core.files.export.report_forms import SECTIONS, chosen_form
from core.files.export.rows import ROW_NUMBER, ColumnChoice, offered_columns
from core.files.figures.options import PRESETS, TEXT_OPTIONS, style_field
from core.language import _, join_sentences
from core.plane.sweeps import Sweep

from ..widgets.controls import (
    ComboBox,
    IntegerBox,
    NumberBox,
    boxed,
    button,
    check_box,
    column,
    configured,
    enable_unless,
    label,
    row,
    set_checked,
)

Flag = Qt.ItemFlag
Check = Qt.CheckState
Sweeps = Mapping[str, tuple[str, tuple[float, float] | None]]  # by setting: its title, and its ends if it has any


def plain_form() -> QFormLayout:
    form = QFormLayout()
    form.setContentsMargins(0, 0, 0, 0)
    form.setVerticalSpacing(4)
    return form


class Options(QWidget):
    changed = Signal()

    stretch = 0  # its share of the dialog's spare height
    own_notices: tuple[str, ...] = ()  # the codes of those that it shows itself, since it mends them

    def suits(self, suffix: str) -> bool:
        """Whether it has any effect on a file of this format."""
        return True

    def follow(self, preview: Preview) -> None:
        """Called with each new preview."""

    def finish(self) -> None:
        """Called just before a file is chosen."""


class FigureOptions(Options):
    """A figure's texts, layers and size."""

    def __init__(
        self,
        style: FigureStyle,
        remember: Callable[[FigureStyle], None],
        layers: Mapping[Layer, str],
        hidden: frozenset[Layer] = frozenset(),
        has_axes: bool = True,
    ) -> None:
        """`hidden` are the layers that the canvas does not show."""
        super().__init__()
        self.figure_style = style
        self._remember = remember
        self._hidden = hidden
        form = plain_form()
        titles = {name: _(title) for name, (title, _sets) in PRESETS.items()}
        self._preset = ComboBox(_("Preset"), titles, self._use_preset)
        self._preset.setPlaceholderText(_("Choose…"))
        form.addRow(_("Preset"), self._preset)
        self._add_texts(form, has_axes)
        self._add_sizes(form)
        self._add_switches(form, layers)
        self.setLayout(form)
        self._show_style()
        self._show_preset()

    def suits(self, suffix: str) -> bool:
        return suffix != ".csv"

    def finish(self) -> None:
        self._remember(self.figure_style)

    def _add_texts(self, form: QFormLayout, has_axes: bool) -> None:
        for option in TEXT_OPTIONS:
            name = style_field(option)
            if name in ("x_label", "y_label") and not has_axes:
                continue
            title = _(option.title)
            usual = _(option.hint)
            field = configured(QLineEdit(getattr(self.figure_style, name) or ""), accessibleName=title)
            configured(field, objectName=f"figure-{name}", placeholderText=usual, toolTip=_("A space leaves it out."))
            field.textChanged.connect(lambda text, name=name: self._change(**{name: text.strip() if text else None}))
            form.addRow(title, field)

    def _add_sizes(self, form: QFormLayout) -> None:
        self._numbers: dict[str, Any] = {
            "width": configured(
                NumberBox(), minimum=2, maximum=50, singleStep=0.5, accessibleName=_("Width in inches")
            ),
            "height": configured(
                NumberBox(), minimum=2, maximum=50, singleStep=0.5, accessibleName=_("Height in inches")
            ),
            "font_size": configured(NumberBox(), minimum=4, maximum=48, decimals=1, accessibleName=_("Font size")),
            "dpi": IntegerBox(_("Dots per inch"), 30, 1200, 200),
        }
        for name, box in self._numbers.items():
            box.valueChanged.connect(lambda value, name=name: self._change(**{name: value}))
            form.addRow(box.accessibleName(), box)

    def _add_switches(self, form: QFormLayout, layers: Mapping[Layer, str]) -> None:
        self._switches = {
            name: check_box(title, lambda on, name=name: self._change(**{name: on}))  # type: ignore[misc]
            for name, title in (("legend", _("Legend")), ("grey", _("Greyscale")))
        }
        self._layers = {layer: check_box(title, partial(self._show_layer, layer)) for layer, title in layers.items()}
        grid = QGridLayout()
        grid.setSpacing(0)
        for at, box in enumerate((*self._switches.values(), *self._layers.values())):
            grid.addWidget(box, at // 3, at % 3)
        form.addRow(grid)

    @property
    def _hidden_now(self) -> frozenset[Layer]:
        return self._hidden if self.figure_style.hidden is None else self.figure_style.hidden

    def _show_layer(self, layer: Layer, on: bool) -> None:
        hidden = self._hidden_now - {layer} if on else self._hidden_now | {layer}
        self._change(hidden=None if hidden == self._hidden else hidden)

    def _use_preset(self, name: str) -> None:
        self._change(**PRESETS[name][1])
        self._show_style()

    def _show_style(self) -> None:
        style = self.figure_style
        for name, box in self._numbers.items():
            with QSignalBlocker(box):
                box.setValue(getattr(style, name))
        for name, switch in self._switches.items():
            set_checked(switch, getattr(style, name))
        for layer, switch in self._layers.items():
            set_checked(switch, layer not in self._hidden_now)

    def _show_preset(self) -> None:
        style = self.figure_style
        matching = [name for name, (_title, sets) in PRESETS.items() if replace(style, **sets) == style]
        self._preset.show_value(matching[-1] if matching else None)

    def _change(self, **changes: Any) -> None:
        self.figure_style = replace(self.figure_style, **changes)
        self._show_preset()
        self.changed.emit()


class SweepOptions(Options):
    """What an animation changes, and between which values."""

    def __init__(self, sweeps: Sweeps) -> None:
        super().__init__()
        self._sweeps = sweeps
        titles = {name: title for name, (title, _ends) in sweeps.items()}
        self._setting = configured(ComboBox(_("Animate"), titles, self._show_ends), objectName="animate")
        self._from = configured(QLineEdit(), accessibleName=_("From"))
        self._to = configured(QLineEdit(), accessibleName=_("To"))
        self._ends = boxed(row(label(_("From")), self._from, label(_("To")), self._to))
        form = plain_form()
        form.addRow(_("Animate"), self._setting)
        form.addRow(self._ends)
        self.setLayout(form)
        for field in (self._from, self._to):
            field.textChanged.connect(self.changed)
        if sweeps:
            self._show_ends(self._setting.value)

    def sweep(self) -> Sweep:
        """An end that is no number is refused."""
        start = typed_number(self._from.text(), _("From"))
        end = typed_number(self._to.text(), _("To"))
        return Sweep(self._setting.value, start, end)

    def _show_ends(self, setting: str) -> None:
        _title, ends = self._sweeps[setting]
        self._ends.setVisible(ends is not None)
        for field, value in zip((self._from, self._to), ends or (0, 1), strict=True):
            field.setText(short_name(value, 6))
        self.changed.emit()


class ReportOptions(Options):
    """The short or the full form, and its sections."""

    def __init__(
        self,
        form: ReportForm,
        remember: Callable[[ReportForm], None],
        usual: Callable[[bool], frozenset[ReportSection]],
        reasons: Mapping[ReportSection, str],
    ) -> None:
        """`usual` gives the sections of the short form, or of the full one. `reasons` say why some cannot be had."""
        super().__init__()
        self._form = form
        self._first_form = form
        self._remember = remember
        self._usual = usual
        self._reasons = reasons
        titles = {True: _("Short: the answer and its main steps"), False: _("Full: every step and table")}
        length = configured(ComboBox(_("Length"), titles, self._use_length), objectName="report-length")
        length.show_value(form.short)
        self._boxes = {name: check_box(_(title), partial(self._tick, name)) for name, title in SECTIONS.items()}
        grid = QGridLayout()
        grid.setSpacing(2)
        for at, (name, box) in enumerate(self._boxes.items()):
            box.setObjectName(f"section-{name}")
            grid.addWidget(box, at // 2, at % 2)
        layout = plain_form()
        layout.addRow(_("Length"), length)
        layout.addRow(grid)
        layout.setContentsMargins(0, 0, 0, 10)
        self.setLayout(layout)
        self._show_sections()

    def form(self) -> ReportForm:
        """It is refused if no section is ticked."""
        return chosen_form(self._form.short, [name for name, box in self._boxes.items() if box.isChecked()])

    def finish(self) -> None:
        if self._form != self._first_form:
            self._remember(self._form)

    @property
    def _sections(self) -> frozenset[ReportSection]:
        return self._usual(self._form.short) if self._form.sections is None else self._form.sections

    def _show_sections(self) -> None:
        reasons = dict(self._reasons)
        if self._form.short:
            reasons["algebra"] = _("Only the full report has them.")
        elif "working" not in self._sections:
            reasons["algebra"] = _("They are part of the working.")
        else:
            reasons["fisher"] = _("The full working has it already.")
        for name, box in self._boxes.items():
            enable_unless(box, reasons.get(name, ""))
            set_checked(box, name in self._sections and box.isEnabled())

    def _use_length(self, short: bool) -> None:
        self._change(ReportForm(short))

    def _tick(self, name: ReportSection, on: bool) -> None:
        self._change(replace(self._form, sections=self._sections | {name} if on else self._sections - {name}))

    def _change(self, form: ReportForm) -> None:
        self._form = form
        self._show_sections()
        self.changed.emit()


class TrainingRowsOption(Options):
    """It always starts unticked, so that rows never leave by default."""

    own_notices = ("probe-is-a-row",)

    def __init__(self, explanation: str) -> None:
        super().__init__()
        self._box = check_box(_("Include the training rows"), lambda _ticked: self.changed.emit())
        self._box.setObjectName("with-rows")
        self._left_out = configured(label(role="warning", wrap=True), objectName="left-out")
        self._left_out.hide()
        self.setLayout(column(self._box, self._left_out, label(explanation, "quiet", wrap=True)))

    def follow(self, preview: Preview) -> None:
        messages = [notice.message for notice in preview.notices if notice.code in self.own_notices]
        self._left_out.setText(join_sentences(*messages))
        self._left_out.setVisible(bool(messages))

    @property
    def ticked(self) -> bool:
        return self._box.isChecked()


class FillOption(Options):
    """Whether the predictions' gaps are filled. That adds a column, so the choice of columns starts again."""

    def __init__(self, columns: ColumnOptions) -> None:
        super().__init__()
        self._columns = columns
        self._box = configured(check_box(_("Fill the gaps"), self._switch), objectName="fill-gaps")
        explanation = _("The model makes up each missing value, and a column “filled” names those.")
        self.setLayout(column(self._box, label(explanation, "quiet", wrap=True)))

    @property
    def ticked(self) -> bool:
        return self._box.isChecked()

    def _switch(self, _ticked: bool) -> None:
        self._columns.forget()
        self.changed.emit()


class ColumnOptions(Options):
    """Which columns a table of rows has, and their names. It learns of them from the preview."""

    stretch = 1

    def __init__(self) -> None:
        super().__init__()
        self._names: dict[int, str] = {}  # of the columns on offer, by position
        table = configured(
            QTableWidget(0, 2), objectName="export-columns", accessibleName=_("Columns"), tabKeyNavigation=False
        )
        table.setHorizontalHeaderLabels([_("Column"), _("Name in the file")])
        table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        table.verticalHeader().hide()
        table.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 7)
        table.setWordWrap(False)
        table.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        table.setEditTriggers(QAbstractItemView.EditTrigger.AllEditTriggers)
        table.itemChanged.connect(lambda _item: self.changed.emit())
        self._table = table
        tick_all = button(_("Tick all"), partial(self._tick_all, Check.Checked))
        tick_none = button(_("Tick none"), partial(self._tick_all, Check.Unchecked))
        self.setLayout(column(table, row(tick_all, tick_none, None)))

    def choice(self) -> ColumnChoice | None:
        """None until the columns are known, which means all of them."""
        if not self._names:
            return None
        columns = []
        for at, (position, own_name) in enumerate(self._names.items()):
            if self._item(at, 0).checkState() == Check.Checked:
                typed = self._item(at, 1).text()
                columns.append((position, typed if typed.strip() else own_name))
        return ColumnChoice(columns)

    def forget(self) -> None:
        """Until the next preview."""
        self._names = {}
        self._table.setRowCount(0)

    def follow(self, preview: Preview) -> None:
        if not isinstance(preview, CellsPreview) or offered_columns(preview.columns) == self._names:
            return
        self._names = offered_columns(preview.columns)
        with QSignalBlocker(self._table):
            self._table.setRowCount(len(self._names))
            for at, (position, name) in enumerate(self._names.items()):
                tick = QTableWidgetItem(_("(row number)") if position == ROW_NUMBER else name)
                tick.setFlags(Flag.ItemIsEnabled | Flag.ItemIsUserCheckable)
                tick.setCheckState(Check.Unchecked if position == ROW_NUMBER else Check.Checked)
                self._table.setItem(at, 0, tick)
                self._table.setItem(at, 1, QTableWidgetItem(name))

    def finish(self) -> None:
        self._table.setCurrentIndex(QModelIndex())  # which enters a name that is still being typed

    def _item(self, at: int, j: int) -> QTableWidgetItem:
        item = self._table.item(at, j)
        assert item is not None
        return item

    def _tick_all(self, state: Check) -> None:
        with QSignalBlocker(self._table):
            for at in range(len(self._names)):
                self._item(at, 0).setCheckState(state)
        self.changed.emit()
