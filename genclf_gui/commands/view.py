"""Actions that change what is shown, and how."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtGui import QActionGroup
from PySide6.QtWidgets import QWidget

from core.analysis.document import USUAL_RESAMPLES, Layer, MapKind
from core.analysis.edits.settings import set_spec
from core.content.symbols import NOTATIONS
from core.data.conversion import typed_number
from core.data.numbers import number_name
from core.language import LANGUAGES, N_, _
from core.notices import Refusal
from core.plane.maps import MAP_TITLES, offered_maps
from core.plane.resamples import why_no_resamples

from ..context import WindowContext
from ..dialogs.dialog import TextDialog
from ..dialogs.samples import USUAL_SAMPLES
from ..preferences import AUTOMATIC, NORMAL_TEXT, TEXT_SIZES, Preferences
from ..session.session import Session
from .edit import cannot_sample

LAYERS: dict[Layer, str] = {
    "map": N_("Map"),
    "boundary": N_("Boundary"),
    "means": N_("Means"),
    "ellipses": N_("Ellipses"),
    "arrow": N_("w arrow"),
    "points": N_("Points"),
    "errors": N_("Errors"),
    "test": N_("Test points"),
}


def add_view_actions(context: WindowContext) -> None:
    session = context.session

    def no_map(kind: MapKind) -> str:
        return "" if kind in offered_maps(session.analysis.model) else _("This model has no such map.")

    def toggle(layer: Layer) -> None:
        session.set_view(hidden=session.view.hidden ^ {layer})

    layers = {
        layer: context.add(
            f"layer:{layer}", _(title), partial(toggle, layer), unless=partial(_no_layer, session, layer)
        )
        for layer, title in LAYERS.items()
    }
    fade = context.add(
        "layer:fade",
        _("Fade where no class is typical"),
        lambda: session.set_view(fade=not session.view.fade),
        unless=lambda: session.scene.why_no_fading,
    )
    maps = {
        kind: context.add(f"map:{kind}", _(title), partial(session.set_view, map=kind), unless=partial(no_map, kind))
        for kind, title in MAP_TITLES.items()
    }
    group = QActionGroup(context)
    for action in maps.values():
        group.addAction(action)
    exact = context.add("exact", _("Fractions"), lambda: session.set_view(exact=not session.view.exact))
    for action in (*layers.values(), *maps.values(), fade, exact):
        action.setCheckable(True)

    def update_checks() -> None:
        maps[session.view.map].setChecked(True)
        fade.setChecked(session.view.fade)
        exact.setChecked(session.view.exact)
        for layer, action in layers.items():
            action.setChecked(layer not in session.view.hidden)

    context.watch(update_checks)
    _add_samples_action(context)
    _add_resample_action(context)
    context.add(
        "error-curve",
        _("Plot the error against a setting"),
        lambda: context.panel_wanted.emit("tuning"),
        unless=lambda: _(session.document.why_no_evaluation),
    )
    _add_grid_actions(context)


def _add_samples_action(context: WindowContext) -> None:
    session = context.session

    def toggle() -> None:
        session.set_view(sample_count=0 if session.view.sample_count else USUAL_SAMPLES)

    action = context.add("layer:samples", _("Samples from the model"), toggle, unless=partial(cannot_sample, session))
    action.setCheckable(True)
    context.watch(lambda: action.setChecked(session.view.sample_count > 0))


def _add_resample_action(context: WindowContext) -> None:
    session = context.session

    def toggle() -> None:
        resampling = session.view.resampling
        session.set_view(resampling=replace(resampling, count=0 if resampling.count else USUAL_RESAMPLES))

    action = context.add(
        "layer:resamples", _("Resampled boundaries"), toggle, unless=lambda: why_no_resamples(session.scene)
    )
    action.setCheckable(True)
    context.watch(lambda: action.setChecked(session.view.resampling.count > 0))


def _add_grid_actions(context: WindowContext) -> None:
    session = context.session

    def enter_spacing(text: str) -> None:
        spacing = typed_number(text, _("Spacing"))
        if not 1e-100 < spacing < 1e100:
            raise Refusal("bad-setting", N_("The grid's spacing must be above 0."))
        session.set_view(snap=spacing)

    def ask_for_spacing() -> None:
        update_checks()
        window = context.parent()
        assert isinstance(window, QWidget)
        TextDialog(window, _("Spacing of the grid"), number_name(session.view.snap or 1.0), enter_spacing)

    def fixed_scales() -> str:
        if session.document.dataset.frame is not None:
            return _("A drawing's axes always have equal scales.")
        return "" if session.scene.plane.plain else _("Equal scales need two numeric features on the axes.")

    spacings = {
        spacing: context.add(f"snap:{spacing:g}", title, partial(session.set_view, snap=spacing))
        for spacing, title in {0.0: _("No grid"), 1.0: "1", 0.5: "1/2", 0.25: "1/4", 0.1: "1/10"}.items()
    }
    other = context.add("snap:other", _("Another spacing…"), ask_for_spacing)
    equal = context.add(
        "equal-scales",
        _("Equal scales on both axes"),
        lambda: session.set_view(equal_scales=not session.view.equal_scales),
        unless=fixed_scales,
    )
    equal.setCheckable(True)
    group = QActionGroup(context)
    for action in (*spacings.values(), other):
        group.addAction(action).setCheckable(True)

    def update_checks() -> None:
        spacings.get(session.view.snap, other).setChecked(True)
        equal.setChecked(session.scene.square)

    context.watch(update_checks)


def _no_test(session: Session) -> str:
    if session.document.test is not None or session.view.scheme.kind == "holdout":
        return ""
    return _("Choose a test file or a hold-out in the Evaluate tab first.")


def _no_gaussians(session: Session) -> str:
    scene = session.scene
    if scene.analysis.model and not scene.ellipses:
        return _("This model has no Gaussians to draw here.")
    return ""


def _no_layer(session: Session, layer: Layer) -> str:
    if layer == "test":
        return _no_test(session)
    if layer in ("means", "ellipses"):
        return _no_gaussians(session)
    return ""


def add_notation_actions(context: WindowContext, preferences: Preferences) -> None:
    session = context.session

    def choose(name: str) -> None:
        preferences.remember("notation", name)
        session.finish_typing()  # a loss that is half typed belongs to the table as it stands
        session.apply(_("Change the notation"), lambda document: set_spec(document, notation=name))

    group = QActionGroup(context)
    for name, symbols in NOTATIONS.items():
        action = context.add(f"notation:{name}", _(symbols.title), partial(choose, name))
        action.setCheckable(True)
        group.addAction(action)
    context.watch(lambda: context.actions[f"notation:{session.document.spec.notation}"].setChecked(True))


def add_preference_actions(context: WindowContext, preferences: Preferences, changed: Callable[[], None]) -> None:
    def choose(name: str, value: str) -> None:
        preferences.remember(name, value)
        changed()

    def add_choices(name: str, titles: dict[str, str]) -> None:
        group = QActionGroup(context)
        for value, title in titles.items():
            action = group.addAction(context.add(f"{name}:{value}", title, partial(choose, name, value)))
            action.setCheckable(True)
            action.setChecked(preferences.choice(name) == value)

    add_choices("theme", {AUTOMATIC: _("As the system"), "light": _("Light"), "dark": _("Dark")})
    add_choices("language", {AUTOMATIC: _("As the system"), **LANGUAGES})
    _add_text_size_actions(context, preferences.text_size, partial(choose, "text-size"))


def _add_text_size_actions(context: WindowContext, size: int, choose: Callable[[str], None]) -> None:
    larger = min((other for other in TEXT_SIZES if other > size), default=size)
    smaller = max((other for other in TEXT_SIZES if other < size), default=size)

    def add(name: str, title: str, new_size: int, keys: str, why_not: str) -> None:
        reason = why_not if new_size == size else ""
        context.add(name, title, partial(choose, str(new_size)), keys, unless=lambda: reason)

    add("text:larger", _("Larger text"), larger, "Ctrl+>", _("The text is at its largest."))
    add("text:smaller", _("Smaller text"), smaller, "Ctrl+<", _("The text is at its smallest."))
    add("text:normal", _("Normal text size"), NORMAL_TEXT, "", _("The text is at its normal size."))
