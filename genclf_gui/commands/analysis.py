"""Actions for a discriminant analysis: features, mistakes, the positive class and the canonical scores."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from core.analysis.edits.settings import set_spec
from core.language import _
from core.plane.fisher import fisher_features
from core.plane.principal import NO_PRINCIPAL_PLANE, has_principal_plane

from ..context import WindowContext
from ..late import standard_errors
from .edit import no_data, no_model
from .exporting import Exporting


def add_analysis_actions(context: WindowContext, exporting: Exporting) -> None:
    session = context.session

    def without_fit() -> str:
        return no_data(session) or no_model(session)

    def no_plane() -> str:
        if session.view.fisher or fisher_features(session.analysis):
            return ""
        return _("Fisher's plane needs three or more numeric features and two classes.")

    def no_principal_plane() -> str:
        return "" if session.view.principal or has_principal_plane(session.analysis) else _(NO_PRINCIPAL_PLANE)

    def no_loadings() -> str:
        return "" if session.view.fisher or session.view.principal else _("Show Fisher's plane first.")

    def no_selection() -> str:
        return "" if len(session.selection) else _("Select some rows first.")

    def no_test_file() -> str:
        return _("Choose a test file first.") if session.document.test is None else ""

    def too_few_features() -> str:
        if len(session.document.dataset.columns) >= 3 or session.document.spec.stepwise:
            return ""
        return _("Stepwise selection needs three or more features.")

    def toggle_stepwise() -> None:
        session.apply(_("Choose features"), lambda document: set_spec(document, stepwise=not document.spec.stepwise))

    def make_positive() -> None:
        name = session.document.dataset.class_names[session.view.selected]
        session.apply(_("Name the positive class"), lambda document: set_spec(document, positive=name))

    def list_mistakes() -> None:
        if session.view.scheme.kind != "test":
            session.set_view(held_out=session.view.scheme.kind != "train")
        context.panel_wanted.emit("data")
        context.mistakes_wanted.emit()

    def no_list() -> str:
        if session.view.scheme.kind == "test" and session.document.test is None:
            return _("Choose a test file first.")
        return without_fit()

    def not_logistic() -> str:
        model = session.analysis.model
        return "" if model and standard_errors.has_standard_errors(model) else _("Choose logistic regression first.")

    def view_switch(name: str, text: str, field: str, unless: Callable[[], str], **also: object) -> None:
        def toggle() -> None:
            session.set_view(**{field: not getattr(session.view, field)}, **also)

        action = context.add(name, text, toggle, unless=unless)
        action.setCheckable(True)
        context.watch(lambda: action.setChecked(getattr(session.view, field)))

    view_switch("fisher", _("Fisher's plane"), "fisher", no_plane, principal=False)
    title = _("Plane of principal components")
    view_switch("principal", title, "principal", no_principal_plane, fisher=False, functions=(0, 1), loadings=False)
    view_switch("loadings", _("Loadings"), "loadings", no_loadings)
    view_switch("held-out", _("Held-out predictions"), "held_out", without_fit)
    stepwise = context.add(
        "stepwise",
        _("Select features stepwise"),
        toggle_stepwise,
        unless=lambda: no_data(session) or too_few_features(),
    )
    stepwise.setCheckable(True)
    context.watch(lambda: stepwise.setChecked(session.document.spec.stepwise))
    context.add(
        "make-positive", _("Make this class the positive one"), make_positive, unless=partial(no_model, session)
    )
    for name, text, page, reason in (
        ("chance", _("Permutation test: could this be chance?"), "evaluate:chance", without_fit),
        ("model-fit", _("Does the model fit?"), "statistics:fit:", without_fit),
        ("standard-errors", _("Standard errors of the weights"), "model:standard-errors", not_logistic),
    ):
        context.add(name, text, partial(context.panel_wanted.emit, page), unless=reason)
    context.add("mistakes", _("List the mistakes"), list_mistakes, unless=no_list)
    for name, text, unless in (
        ("export-scores", _("Export the canonical scores…"), without_fit),
        ("export-casewise", _("Export the casewise statistics…"), without_fit),
        ("export-mistakes", _("Export the mistakes…"), without_fit),
        ("export-test-mistakes", _("Export the test file's mistakes…"), lambda: without_fit() or no_test_file()),
        ("export-selection", _("Export the selected rows…"), lambda: without_fit() or no_selection()),
        ("export-report", _("Export a report…"), partial(no_model, session)),
    ):
        context.add(name, text, partial(exporting.ask, name), unless=unless)
    context.actions["export-scores"].setIconText(_("Scores…"))
    context.actions["export-report"].setIconText(_("Report…"))
