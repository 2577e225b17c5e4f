"""The model and its settings. Each model says which settings apply, and only those are shown."""

from __future__ import annotations

from functools import partial
from typing import Any, get_args

from PySide6.QtWidgets import QFormLayout, QWidget

from core.data.cells import typed_number
from core.edits.settings import prior_shares, set_spec
from core.explanations.summary import choice_titles, model_title
from core.language import _
from core.models.registry import MODELS, effective, settings_of
from core.models.spec import Estimator, PriorRule, Shape
from core.plane.overlays import current_name

from ..context import SessionView, WindowContext
from ..widgets.controls import Choice, Field, check_box, column, label, set_checked
from .weights import Costs, Priors

GIVEN = "given"


class ModelControls(SessionView):
    def __init__(self, context: WindowContext) -> None:
        super().__init__(context)
        titles = choice_titles()

        def choice(name: str, setting: str, options: Any, **more: str) -> Choice:
            return Choice(
                name, {option: titles[option] for option in get_args(options)} | more, partial(self._set, setting)
            )

        self._name = label(wrap=True)
        self._name.setObjectName("model-name")
        self._choices = {
            "model": Choice(_("Model"), {kind.name: _(kind.title) for kind in MODELS}, partial(self._set, "model")),
            "covariance": choice(_("Covariance"), "covariance", Shape),
            "estimator": choice(_("Estimator"), "estimator", Estimator),
            "priors": choice(_("Priors"), "priors", PriorRule, given=_("Set by slider")),
        }
        self._fields = {
            setting: Field(name, partial(self._type, setting, name))
            for setting, name in (("alpha", _("Smoothing α")), ("l2", _("Penalty λ")))
        }
        self._shared = check_box(_("Shared covariance"), partial(self._set, "shared"))
        self._rows: dict[str, QWidget] = {
            **self._choices,
            **self._fields,
            "shared": self._shared,
            GIVEN: Priors(context),
            "costs": Costs(context),
        }

        self._form = QFormLayout()
        self._form.setSpacing(5)
        if self.theme.scale > 1:  # so that large type takes no width from the canvas
            self._form.setRowWrapPolicy(QFormLayout.RowWrapPolicy.WrapAllRows)
        self._form.addRow(self._choices["model"])
        self._form.addRow(self._name)
        for setting in ("covariance", "shared", "estimator", "priors", GIVEN, "alpha", "l2", "costs"):
            widget = self._rows[setting]
            if name := widget.accessibleName():
                self._form.addRow(name, widget)
            else:
                self._form.addRow(widget)
        for setting, widget in self._rows.items():
            widget.setObjectName(setting)
        self._applying: set[str] = set()
        self.setLayout(column(label(_("MODEL"), "section"), self._form, spacing=4))

    def refresh(self) -> None:
        document, model = self.session.document, self.session.analysis.model
        spec = effective(document.spec)
        applying = settings_of(spec) | ({GIVEN} if isinstance(spec.priors, dict) else set())
        if applying != self._applying:
            self._applying = applying
            for setting, widget in self._rows.items():
                self._form.setRowVisible(widget, setting in applying)
        for setting, choice in self._choices.items():
            choice.show_value(GIVEN if isinstance(value := getattr(spec, setting), dict) else value)
        for setting, field in self._fields.items():
            field.show_text(f"{getattr(spec, setting):g}")
        set_checked(self._shared, bool(spec.shared))
        self._name.setText(model_title(model) if model else _(current_name(document)))

    def _set(self, setting: str, value: object) -> None:
        value = prior_shares(self.session.document) if (setting, value) == ("priors", GIVEN) else value
        self.session.apply(_("Change the model"), lambda document: set_spec(document, **{setting: value}))

    def _type(self, setting: str, name: str, text: str) -> None:
        self.session.apply(
            _("Change the model"), lambda document: set_spec(document, **{setting: typed_number(text, name)})
        )
