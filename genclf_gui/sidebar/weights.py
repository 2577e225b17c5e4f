"""Priors and costs: a number for each class."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QGridLayout, QSlider, QWidget

from core.data.cells import typed_number
from core.document import Document
from core.edits.settings import prior_shares, set_prior, set_spec, set_threshold, threshold
from core.language import _

from ..context import SessionView, WindowContext
from ..session import Session
from ..widgets.controls import Field, check_box, column, configured, label, row, set_checked

STEPS = 100
Setter = Callable[[Document, float], Document]


class Share(QWidget):
    """A slider from 0 to 1 beside a field for the same number. One drag is one step of undo."""

    def __init__(self, session: Session, name: str, text: str, setter: Setter, margin: int = 0) -> None:
        super().__init__()
        self._session, self._name, self._text, self._setter = session, name, text, setter
        self.slider = configured(
            QSlider(Qt.Orientation.Horizontal), minimum=margin, maximum=STEPS - margin, accessibleName=name
        )
        self.slider.valueChanged.connect(self._slide)
        self.slider.sliderReleased.connect(self._release)
        self._field = Field(name, self._type)
        self._field.setFixedWidth(self._field.fontMetrics().horizontalAdvance("0.0000") + 8)
        self.setLayout(row(self.slider, self._field))

    def show_share(self, share: float) -> None:
        with QSignalBlocker(self.slider):
            self.slider.setValue(round(share * STEPS))
        self._field.show_text(f"{share:.3g}")

    def _slide(self, position: int) -> None:
        self._session.preview(lambda document: self._setter(document, position / STEPS))
        if not self.slider.isSliderDown():
            self._release()

    def _release(self) -> None:
        self._session.commit(self._text)

    def _type(self, text: str) -> None:
        self._session.apply(self._text, lambda document: self._setter(document, typed_number(text, self._name)))


class ByClass(SessionView):
    """A row for each class, made again when the classes change."""

    def __init__(self, context: WindowContext) -> None:
        super().__init__(context)
        self._names: tuple[str, ...] = ()
        self._body = QWidget()
        self.setLayout(column(self._body))

    def rebuilt(self, make: Callable[[str], QWidget]) -> bool:
        names = self.session.document.dataset.class_names
        if names == self._names:
            return False
        self._body.hide()
        self._body.deleteLater()
        self._names, self._body = names, QWidget()
        grid = QGridLayout(self._body)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setVerticalSpacing(2)
        for at, name in enumerate(names):
            grid.addWidget(
                label(self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideRight, self.theme.px(70))), at, 0
            )
            grid.addWidget(make(name), at, 1)
        if layout := self.layout():
            layout.addWidget(self._body)
        return True


class Priors(ByClass):
    def refresh(self) -> None:
        self.rebuilt(self._make)
        for share, value in zip(
            self._body.findChildren(Share), prior_shares(self.session.document).values(), strict=True
        ):
            share.show_share(value)

    def _make(self, name: str) -> QWidget:
        return Share(
            self.session,
            _("Prior of {name}").format(name=name),
            _("Set prior"),
            lambda d, share: set_prior(d, name, share),
        )


class _CostFields(ByClass):
    def refresh(self) -> None:
        self.rebuilt(lambda name: Field(_("Cost of missing {name}").format(name=name), partial(self._type, name)))
        for field, name in zip(self._body.findChildren(Field), self._names, strict=True):
            field.show_text(f"{self.session.document.spec.costs.get(name, 1.0):.4g}")

    def _type(self, name: str, text: str) -> None:
        def edit(document: Document) -> Document:
            return set_spec(document, costs={**document.spec.costs, name: typed_number(text, _("A cost"))})

        self.session.apply(_("Set cost"), edit)


class Costs(SessionView):
    """With two classes, costs are a threshold on the posterior."""

    def __init__(self, context: WindowContext) -> None:
        super().__init__(context)
        self._rule = label(role="quiet", wrap=True)
        self._threshold = Share(
            self.session, _("Threshold"), _("Set threshold"), lambda d, level: set_threshold(d, *self._pair, level), 1
        )
        self._threshold.slider.setObjectName("threshold")
        self._each = check_box(_("A cost for missing each class"), self._toggle)
        self._fields = _CostFields(context)
        self._pair = ("", "")
        self.setLayout(column(self._rule, self._threshold, self._each, self._fields, spacing=2))

    def refresh(self) -> None:
        document, model = self.session.document, self.session.analysis.model
        names = model.classes if model and len(model.classes) > 1 else document.dataset.class_names
        for widget in (self._rule, self._threshold):
            widget.setVisible(len(names) == 2)
        if len(names) == 2:
            self._pair = names[0], names[1]
            self._rule.setText(_("Predict {name} if its posterior is above").format(name=names[0][:20]))
            self._threshold.show_share(threshold(document.spec, *self._pair))
        set_checked(self._each, self._each.isChecked() or bool(document.spec.costs))
        self._each.setVisible(len(names) > 2)
        self._fields.setVisible(len(names) > 2 and self._each.isChecked())

    def _toggle(self, on: bool) -> None:
        if not on:
            self.session.apply(_("Set cost"), lambda document: set_spec(document, costs={}))
            set_checked(self._each, False)
        self.refresh()
