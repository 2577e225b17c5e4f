"""Actions that change the document."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QWidget

from core.analysis.document import Document
from core.analysis.edits import Edit
from core.analysis.edits.data import (
    add_class,
    add_rows,
    clear_class,
    clear_points,
    leave_out,
    move_class,
    recolour_class,
    remove_class,
    remove_points,
    rename_class,
    take_back,
)
from core.analysis.edits.problem import with_samples
from core.analysis.edits.settings import set_spec, use_all_features, use_features
from core.data.blocks import UNLABELLED
from core.fitting.late import sampling
from core.language import N_, _
from core.notices import Notice
from core.plane.fisher import FisherPlane
from core.plane.probing import probe_of_row

from ..context import WindowContext
from ..dialogs.dialog import TextDialog, choose_colour
from ..dialogs.samples import SamplesDialog
from ..session.fitter import STOPPED
from ..session.session import Session
from ..session.workers import Worker
from .problem import add_problem_actions


def no_data(session: Session) -> str:
    return _(session.document.why_no_points)


def no_points(session: Session) -> str:
    if len(session.document.dataset):
        return no_data(session)
    return no_data(session) or _("There are no points.")


def no_model(session: Session) -> str:
    return "" if session.analysis.decides or session.pending else session.analysis.why_no_model.message


def no_samples(session: Session) -> str:
    if session.pending:
        return _("Fitting…")
    reason = cannot_sample(session)
    if not reason and not session.view.sample_count:
        return _("Draw samples first.")
    return reason


def cannot_sample(session: Session) -> str:
    model = session.analysis.model
    if model is None:
        return session.analysis.why_no_model.message
    reason = sampling.why_no_samples(model)
    return reason.message if reason else ""


def _cannot_keep_samples(session: Session) -> str:
    model = session.analysis.model
    if model and model.bags:
        return _("Made-up messages cannot join the real ones. Export them instead.")
    return no_samples(session)


def add_edit_actions(context: WindowContext, window: QWidget) -> None:
    session = context.session
    history = context.session.history

    def edit(name: str, text: str, change: Edit, keys: str = "", unless: Callable[[], str] | None = None) -> None:
        context.add(name, text, lambda: session.apply(text, change), keys, unless)

    def no_selection() -> str:
        if len(session.selection):
            return ""
        return _("Select points first, with the Move tool or in the Data tab.")

    def not_stopped() -> str:
        if session.analysis.failure is STOPPED:
            return ""
        return _("The model follows every change by itself.")

    undo = context.add(
        "undo",
        _("Undo"),
        session.undo,
        QKeySequence.StandardKey.Undo,
        lambda: "" if history.canUndo() else _("There is nothing to undo."),
    )
    redo = context.add(
        "redo",
        _("Redo"),
        session.redo,
        "Ctrl+Shift+Z; Ctrl+Y",
        lambda: "" if history.canRedo() else _("There is nothing to redo."),
    )
    context.watch(lambda: undo.setText(_("Undo {step}").format(step=history.undoText()).strip()))
    context.watch(lambda: redo.setText(_("Redo {step}").format(step=history.redoText()).strip()))
    context.add(
        "select-all",
        _("Select all points"),
        lambda: session.select(np.arange(len(session.document.dataset))),
        "Ctrl+A",
        partial(no_points, session),
    )
    edit(
        "delete",
        _("Delete"),
        lambda document: remove_points(document, session.selection),
        "Del; Backspace",
        no_selection,
    )

    def selected_left_out() -> int:
        return int(np.isin(session.document.dataset.left_out.rows, session.selection).sum())

    def none_in_fit() -> str:
        return _("These rows are left out already.") if selected_left_out() == len(session.selection) else ""

    edit(
        "leave-out",
        _("Leave out of the fit"),
        lambda document: leave_out(document, session.selection),
        unless=lambda: no_selection() or none_in_fit(),
    )
    edit(
        "take-back",
        _("Take back into the fit"),
        lambda document: take_back(document, session.selection),
        unless=lambda: "" if selected_left_out() else _("Select rows that are left out first."),
    )
    edit(
        "take-back-all",
        _("Take back all rows"),
        lambda document: take_back(document, document.dataset.left_out.rows),
        unless=lambda: "" if len(session.document.dataset.left_out.rows) else _("No row is left out."),
    )
    edit("clear", _("Clear all points"), clear_points, unless=partial(no_points, session))
    edit(
        "estimate",
        _("Return to the estimate"),
        lambda document: set_spec(document, by_hand={}),
        unless=lambda: "" if session.document.spec.by_hand else _("No Gaussian is set by hand."),
    )
    edit(
        "all-features",
        _("Use all"),
        use_all_features,
        unless=partial(no_data, session),
    )

    def all_are_shown() -> str:
        if session.view.principal and session.scene.plane.projection:
            return _("The plane of principal components shows every feature. Untick it, and choose two.")
        if isinstance(session.scene.plane.projection, FisherPlane):
            return _("Fisher's plane shows every feature. Untick it, and choose two.")
        return ""

    edit(
        "shown-features",
        _("Only those shown"),
        lambda document: use_features(document, {column.name for column in session.scene.plane.columns}),
        unless=lambda: no_data(session) or all_are_shown(),
    )

    def add_row() -> None:
        context.panel_wanted.emit("data")
        context.row_wanted.emit()

    def probe_row() -> None:
        session.set_view(probe=probe_of_row(session.document.dataset, int(session.selection[0])))
        context.panel_wanted.emit("probe")

    sampling = Worker(session.workers, context)

    def keep_samples() -> None:
        scene = session.scene
        before = session.document

        def draw() -> Document:
            samples = scene.samples()
            if samples is None:
                return before
            return add_rows(before, samples) if before.uses_rows else with_samples(before, samples)

        def keep(after: Document) -> None:
            if session.document is before:
                session.set_view(sample_count=0)
                session.apply(_("Keep the samples"), lambda _document: after)
                if not before.uses_rows and after is not before:
                    session.show_message(
                        Notice("samples-kept", N_("The model is fitted to the samples. Undo returns to the problem."))
                    )
            else:
                session.show_message(
                    Notice("samples-lost", N_("The samples were not kept, because the work changed meanwhile."))
                )

        sampling.start(_("Drawing samples"), draw, keep, session.show_refusal)

    context.add("fit-again", _("Fit again"), session.fitter.fit_again, unless=not_stopped)
    edit(
        "forget-test",
        _("Remove the test file"),
        lambda document: replace(document, test=None),
        unless=lambda: _("Choose a test file first.") if session.document.test is None else "",
    )
    add_problem_actions(context)
    context.add("add-row", _("Add a row"), add_row, unless=partial(no_data, session))
    context.add("probe-row", _("Probe the row"), probe_row, unless=no_selection)
    context.add(
        "clear-probe",
        _("Clear the probe"),
        lambda: session.set_view(probe=None),
        unless=lambda: _("There is no probe.") if session.view.probe is None else "",
    )
    context.add(
        "samples",
        _("Draw samples…"),
        lambda: SamplesDialog(window, session, keep_samples),
        unless=partial(cannot_sample, session),
    )
    context.add("keep-samples", _("Keep the samples"), keep_samples, unless=partial(_cannot_keep_samples, session))


def add_class_actions(context: WindowContext, window: QWidget) -> None:
    session = context.session

    def count() -> int:
        return len(session.document.dataset.classes)

    def change(text: str, edit: Callable[[Document, int], Document], then: int | None = None) -> None:
        before = session.document
        k = session.view.label_to_add(count())
        session.apply(text, lambda document: edit(document, k))
        if then is not None and session.document is not before:
            session.select_class(then)

    def no_class() -> str:
        return _("Select a class first.") if session.view.no_class else ""

    def too_few_classes() -> str:
        return _(session.document.why_no_fewer_classes)

    def already_first() -> str:
        return _("This class is already first.") if session.view.selected == 0 else ""

    def already_last() -> str:
        return _("This class is already last.") if session.view.selected == count() - 1 else ""

    def no_such_class(k: int) -> str:
        return _("There are not so many classes.") if k >= count() else ""

    def nothing_to_clear() -> str:
        dataset = session.document.dataset
        view = session.view
        points = dataset.unlabelled_count if view.no_class else dataset.counts[view.selected]
        return "" if points else _("This class has no points.")

    def move(by: int) -> None:
        change(_("Reorder classes"), lambda document, k: move_class(document, k, k + by), session.view.selected + by)

    def rename() -> None:
        def entered(name: str) -> None:
            renamed = rename_class(session.document, session.view.selected, name)  # a refusal shows in the dialog
            session.apply(_("Rename class"), lambda _document: renamed)

        TextDialog(window, _("Rename class"), session.document.dataset.class_names[session.view.selected], entered)

    def recolour() -> None:
        def on_chosen(colour: str) -> None:
            change(_("Recolour class"), lambda document, k: recolour_class(document, k, colour))

        choose_colour(window, session.document.dataset.classes[session.view.selected].colour, on_chosen)

    context.add(
        "add-class",
        _("Add class"),
        lambda: change(_("Add class"), lambda document, _k: add_class(document), count()),
        "Ctrl+Shift+A",
    )
    context.add("rename-class", _("Rename class…"), rename, "F2", no_class)
    context.add("recolour-class", _("Recolour class…"), recolour, unless=no_class)
    context.add(
        "raise-class",
        _("Move class up"),
        partial(move, -1),
        unless=lambda: no_class() or already_first(),
    )
    context.add(
        "lower-class",
        _("Move class down"),
        partial(move, 1),
        unless=lambda: no_class() or already_last(),
    )
    context.add(
        "clear-class",
        _("Clear class"),
        partial(change, _("Clear class"), clear_class),
        unless=nothing_to_clear,
    )
    context.add(
        "remove-class",
        _("Remove class"),
        partial(change, _("Remove class"), remove_class),
        unless=lambda: no_class() or too_few_classes(),
    )
    for k in range(9):
        context.add(
            f"class:{k}",
            _("Class number {number}").format(number=k + 1),
            partial(session.select_class, k),
            str(k + 1),
            partial(no_such_class, k),
        )
    context.add("class:none", _("No class"), partial(session.select_class, UNLABELLED), "0", partial(no_data, session))
