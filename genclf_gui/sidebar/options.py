"""The controls for each kind of option that a model can declare."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial, singledispatch

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QRadioButton, QWidget

from core.analysis.document import Document
from core.analysis.edits.settings import prior_shares, set_spec
from core.data.conversion import typed_number
from core.data.numbers import short_name
from core.fitting.derived import FOUND_AT_ONCE
from core.fitting.losses import gives_losses
from core.fitting.spec import ModelSpec
from core.fitting.suited import MANY_FEATURES
from core.language import _
from core.models import options
from core.models.bayes import PRIORS
from core.models.decision import COSTS, NONE_BELOW, SENSITIVITY
from core.models.gaussian_settings import DIMENSIONS

from ..context import WindowContext
from ..widgets.controls import (
    ComboBox,
    Field,
    PartialBox,
    boxed,
    check_box,
    column,
    configured,
    label,
    row,
    set_checked,
)
from .losses import loss_button
from .per_class import Costs, EachNumber, NumberFields, Priors
from .sliders import STEPS, OptionSlider, value_used

GIVEN = "given"
MOST_COMPONENTS = 200  # principal components that the list offers
FIRST_COMPONENTS = 40  # of pictures, when the box is ticked
WIDEST_LABEL = 90  # a longer one stays out of the column of labels, which would narrow every slider


@dataclass(frozen=True, eq=False)
class OptionRow:
    widget: QWidget  # its accessible name, if it has one, is the row's label
    show: Callable[[ModelSpec], object] = lambda spec: None  # nothing, for a widget that follows the session itself
    applies: Callable[[ModelSpec], bool] = lambda spec: True
    advanced: bool = False  # whether it is behind "More"
    title: str = ""  # the label of a widget whose parts have the accessible names


def rows_for(option: options.Option, context: WindowContext) -> list[OptionRow]:
    make_rows = _OWN_CONTROLS.get(option.name, _rows_of_kind)
    rows = make_rows(option, context)
    if rows and not rows[0].widget.findChild(QWidget, option.name):
        rows[0].widget.setObjectName(option.name)
    return [replace(one, advanced=one.advanced or option.advanced) for one in rows]


def _set(context: WindowContext, option: options.Option, value: object) -> None:
    context.session.apply(_("Change the model"), lambda document: set_spec(document, **{option.name: value}))


@singledispatch
def _rows_of_kind(option: options.Option, context: WindowContext) -> list[OptionRow]:
    return []


@_rows_of_kind.register
def _choice(option: options.Choice, context: WindowContext) -> list[OptionRow]:
    if option.by:  # the feature list has it
        return []

    def show(spec: ModelSpec) -> None:
        offered = spec.options[option.name]  # models that share an option may differ in its title and values
        assert isinstance(offered, options.Choice)
        choice.setAccessibleName(_(offered.title))
        choice.set_options({value: _(title) for value, title in offered.choices.items()})
        choice.show_value(getattr(spec, option.name))

    choice = ComboBox(_(option.title), {}, partial(_set, context, option))
    return [OptionRow(choice, show)]


@_rows_of_kind.register
def _preset(option: options.Preset, context: WindowContext) -> list[OptionRow]:
    """A button for each choice. None is on while the settings beneath them amount to something else."""

    def choose(value: str, _checked: bool = False) -> None:
        _set(context, option, value)
        show(context.session.document.spec.effective)  # a click on the button that is on leaves it on

    def show(spec: ModelSpec) -> None:
        for value, button in buttons.items():
            is_tuned = any(tuned.name in option.stands_for[value] for tuned in spec.tuned)
            set_checked(button, option.value_in(spec) == value and not is_tuned)

    buttons = {}
    for value, title in option.choices.items():
        buttons[value] = configured(QRadioButton(_(title)), objectName=f"{option.name}-{value}", autoExclusive=False)
        buttons[value].clicked.connect(partial(choose, value))
    return [OptionRow(boxed(column(*buttons.values(), spacing=1)), show)]


@_rows_of_kind.register
def _switch(option: options.Switch, context: WindowContext) -> list[OptionRow]:
    box = PartialBox(_(option.title), partial(_set, context, option))

    def show(spec: ModelSpec) -> None:
        for other in spec.tunable:
            if other.outranks and other.outranks.name == option.name:  # a number that blends off and on
                box.show_share(value_used(context.session, other))
                return
        box.show_share(getattr(spec, option.name))

    return [OptionRow(box, show)]


@_rows_of_kind.register
def _number(option: options.Number, context: WindowContext) -> list[OptionRow]:
    if not option.takes_one_number:
        fields = NumberFields(context, option)
        fields.setAccessibleName(_(option.title))
        return [OptionRow(fields)]
    each = [OptionRow(EachNumber(context, option), advanced=True)] if option.by else []
    if option.slider or (option.whole and option.high - option.low <= STEPS):
        slider = OptionSlider(context.session, option, option.slider or (option.low, option.high))
        title = _(option.title)
        if _is_long(title, slider, context):
            return [OptionRow(boxed(row(label(title), slider)), slider.show_spec), *each]
        return [OptionRow(slider, slider.show_spec, title=title), *each]

    def enter(text: str) -> None:
        def edit(document: Document) -> Document:
            value = text.strip() if text.strip() in option.rules else typed_number(text, _(option.title))
            return set_spec(document, **{option.name: value})

        context.session.apply(_("Change the model"), edit)

    def show(spec: ModelSpec) -> None:
        value = value_used(context.session, option)
        if isinstance(value, int | float):
            field.show_text(short_name(value, 6))
        elif isinstance(value, str):
            field.show_text(value)
        else:
            field.show_text("")

    title = _(option.title)
    field = configured(Field(title, enter), objectName=option.name)
    if _is_long(title, field, context):
        return [OptionRow(boxed(row(label(title), field)), show), *each]
    return [OptionRow(field, show), *each]


def _is_long(title: str, control: QWidget, context: WindowContext) -> bool:
    return control.fontMetrics().horizontalAdvance(title) > context.theme.px(WIDEST_LABEL)


def _priors(option: options.Option, context: WindowContext) -> list[OptionRow]:
    def choose(rule: str) -> None:
        _set(context, option, prior_shares(context.session.document) if rule == GIVEN else rule)

    def given(spec: ModelSpec) -> bool:
        return isinstance(spec.priors, dict)

    titles = {rule: _(title) for rule, title in PRIORS.rules.items()} | {GIVEN: _("Set by slider")}
    choice = ComboBox(_(option.title), titles, choose)
    sliders = Priors(context)
    sliders.setObjectName(GIVEN)
    return [
        OptionRow(choice, lambda spec: choice.show_value(GIVEN if given(spec) else spec.priors)),
        OptionRow(sliders, applies=given),
    ]


def _costs(option: options.Option, context: WindowContext) -> list[OptionRow]:
    losses = OptionRow(loss_button(context), applies=lambda spec: not gives_losses(spec), advanced=True)
    return [OptionRow(Costs(context)), losses]


def _dimensions(option: options.Option, context: WindowContext) -> list[OptionRow]:
    def functions() -> int:
        model = context.session.analysis.model
        return min(len(model.classes) - 1, len(model.features)) if model else 0

    def show(spec: ModelSpec) -> None:
        counts = set(range(1, functions()))
        if spec.dimensions:
            counts.add(spec.dimensions)
        choice.set_options({None: _("All"), **{count: str(count) for count in sorted(counts)}})
        choice.show_value(spec.dimensions)

    choice = ComboBox(_(option.title), {}, partial(_set, context, option))
    return [OptionRow(choice, show, applies=lambda spec: functions() > 1 or spec.dimensions is not None)]


def _principal_components(option: options.Option, context: WindowContext) -> list[OptionRow]:
    """In sight for a table of many features, and otherwise behind "More"."""
    session = context.session

    def width() -> int:
        return sum(one.numeric for one in session.document.dataset.columns)

    def choose(value: object) -> None:
        first_use = value and not session.document.spec.pca
        _set(context, option, value)
        if first_use:
            context.panel_wanted.emit("model")  # which has the scree plot

    def show(choice: ComboBox, spec: ModelSpec) -> None:
        model = session.analysis.model
        step = model.principal if model else None
        most = len(step.variances) if step else min(width(), len(session.document.dataset) - 1)
        counts = set(range(1, min(most, MOST_COMPONENTS) + 1))
        automatic = _(options.PCA.rules["auto"])
        if isinstance(spec.pca, int):
            counts.add(spec.pca)
        elif spec.pca and step:
            automatic = _("{count}, by cross-validation").format(count=step.count)
        choice.set_options({None: _("Not used"), "auto": automatic, **{count: str(count) for count in sorted(counts)}})
        choice.show_value(spec.pca)

    def option_row(applies: Callable[[ModelSpec], bool], advanced: bool) -> OptionRow:
        choice = ComboBox(_(option.title), {}, choose)
        choice.setObjectName(option.name)
        choice.setToolTip(_("Replace the numeric features by the few directions in which the rows spread most"))
        both = boxed(column(label(_(option.title)), choice, spacing=1))
        return OptionRow(both, partial(show, choice), applies, advanced)

    def is_wide(spec: ModelSpec) -> bool:
        return width() >= MANY_FEATURES and not session.document.dataset.picture

    def is_narrow(spec: ModelSpec) -> bool:
        return width() < MANY_FEATURES and (width() > 2 or bool(spec.pca)) and not session.document.dataset.picture

    return [option_row(is_wide, advanced=False), option_row(is_narrow, advanced=True), _component_slider(context)]


def _component_slider(context: WindowContext) -> OptionRow:
    """For pictures, which follow the number of components as it moves."""
    session = context.session

    def use(on: bool) -> None:
        dataset = session.document.dataset
        count = min(FIRST_COMPONENTS, len(dataset.pixels) // 3, len(dataset) // 3)
        _set(context, options.PCA, max(count, 1) if on else None)

    def show(spec: ModelSpec) -> None:
        set_checked(box, bool(spec.pca))
        slider.setVisible(bool(spec.pca))
        model = session.analysis.model
        step = model.principal if model else None
        if step:
            with QSignalBlocker(slider.slider):
                slider.slider.setMaximum(min(len(step.variances), FOUND_AT_ONCE) - 1)
        slider.show_spec(spec)
        if step:
            slider.show_number(step.count)

    box = check_box(_(options.PCA.title), use)
    box.setObjectName("use-pca")
    box.setToolTip(_("Replace the numeric features by the few directions in which the rows spread most"))
    slider = OptionSlider(session, options.PCA, (1, FOUND_AT_ONCE))
    both = boxed(column(box, slider, spacing=1))
    both.setObjectName(options.PCA.name)  # for the search, which must find it while the slider is hidden
    both.setFocusProxy(box)
    return OptionRow(both, show, applies=lambda spec: session.document.dataset.picture is not None)


_OWN_CONTROLS: dict[str, Callable[[options.Option, WindowContext], list[OptionRow]]] = {
    PRIORS.name: _priors,
    COSTS.name: _costs,
    DIMENSIONS.name: _dimensions,
    options.PCA.name: _principal_components,
    NONE_BELOW.name: lambda option, context: [],  # it is beside the loss of declining
    SENSITIVITY.name: lambda option, context: [],  # it is beside the errors, in the Evaluate tab
}
