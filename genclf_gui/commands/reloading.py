"""Reloads the table, or takes another in its place. The analysis stays, and one undo brings the old rows back."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from core.analysis.document import Document
from core.analysis.edits.pictures import set_picture_shape
from core.data.pixels import PictureShape, possible_shapes
from core.files.location import Location
from core.files.sources import Opened
from core.files.tables.reading import Reading
from core.language import N_, _
from core.notices import Joined, Notice, Refusal

from ..context import WindowContext
from ..dialogs.dialog import Answers, Role, ask, choose_files
from ..dialogs.late import picture_shape_dialog
from ..late import reloading
from ..session.workers import Worker
from .project_files import ProjectFiles

if TYPE_CHECKING:
    from core.analysis.edits import Edit

FEWEST_PIXELS = 4
NO_SHAPE = Notice("picture-size", N_("The columns of numbers cannot be put in the rows of a picture."))


def add_source_actions(context: WindowContext, window: QWidget, files: ProjectFiles) -> None:
    session = context.session
    reloader = Reloader(window, context, files)

    def without_table() -> str:
        return "" if session.document.has_table else _("The open work was not read from a table file.")

    def without_source() -> str:
        if session.document.source is None:
            return without_table() or _("It is not known which file these rows came from.")
        return ""

    context.add("reload", _("Reload the table"), reloader.reload, "Ctrl+R", without_source)
    context.add("replace-table", _("Use another table…"), reloader.choose_another, unless=without_table)
    context.add("reread", _("Read the table differently…"), reloader.read_differently, unless=without_source)
    _add_picture_shape(context, window)
    context.actions["reload"].setIconText(_("Reload"))
    context.actions["replace-table"].setIconText(_("Another table…"))


def _add_picture_shape(context: WindowContext, window: QWidget) -> None:
    session = context.session

    def without_shape() -> str:
        return NO_SHAPE.message if len(session.document.dataset.columns) < FEWEST_PIXELS else ""

    def set_shape(shape: PictureShape | None) -> None:
        had_pictures = session.document.dataset.picture is not None
        session.apply(_("Change the shape of the pictures"), lambda document: set_picture_shape(document, shape))
        if shape is None:
            session.set_view(sheet=None)
        elif not had_pictures:
            session.set_view(sheet="samples")

    def ask_shape() -> None:
        if not possible_shapes(session.document.dataset):
            session.show_refusal(NO_SHAPE)
            return
        dialog = picture_shape_dialog.PictureShapeDialog(window, session.document.dataset, set_shape)
        session.loaded.connect(dialog.reject)  # a large file may finish opening meanwhile

    context.add("picture-shape", _("Shape of the pictures…"), ask_shape, unless=without_shape)
    context.actions["picture-shape"].setIconText(_("Shape…"))


class Reloader(QObject):
    def __init__(self, window: QWidget, context: WindowContext, files: ProjectFiles) -> None:
        super().__init__(context)
        self._window = window
        self._session = context.session
        self._files = files
        self._worker = Worker(self._session.workers, self)
        self._session.unloading.connect(self._worker.drop)

    def reload(self) -> None:
        self._find_source(self._read)

    def choose_another(self) -> None:
        self._choose(_("Use another table"), self._read)

    def _choose(self, title: str, then: Callable[[Location], None]) -> None:
        choose_files(self._window, title, self._files.stem.parent, then)

    def read_differently(self) -> None:
        """Starts afresh, since another way of reading may give other columns and classes."""

        def open_afresh(location: Location) -> None:
            self._files.open_interactively(location, reloading.choices_for(self._session.document, location))

        self._find_source(open_afresh)

    def _find_source(self, then: Callable[[Location], None]) -> None:
        document = self._session.document
        assert document.source
        location = Location(document.source.paths)
        if reloading.is_in_place(document):
            then(location)
            return
        locate = partial(self._choose, _("Locate the table"), then)
        answers: Answers = {_("Locate…"): (Role.AcceptRole, locate), _("Cancel"): (Role.RejectRole, None)}
        question = _("“{name}” was not found. The project still has its rows.")
        ask(self._window, question.format(name=location.name), answers)

    def _read(self, location: Location) -> None:
        if not self._session.finish_typing():
            return
        document = self._session.document

        def done(outcome: Document | Reading) -> None:
            if self._session.document is not document:  # the user went on working meanwhile
                self._read(location)
            elif isinstance(outcome, Reading):
                self._preview(location, outcome)
            else:
                self._confirm(location, lambda _document: outcome)

        self._worker.start(_("Reading"), partial(_attempt, document, location), done, self._files.report_failure)

    def _preview(self, location: Location, choices: Reading) -> None:
        document = self._session.document

        def accepted(opened: Opened) -> None:
            after = reloading.with_previewed(document, location, opened)
            self._confirm(location, lambda _document: after)

        read = partial(reloading.read_again, document, location)
        self._files.preview(location.name, read, choices, location, accepted, reloading.roles_of(document))

    def _confirm(self, location: Location, edit: Edit) -> None:
        replace_rows = partial(self._apply, location, edit)
        if not self._session.document.dataset.edited:
            replace_rows()
            return
        answers: Answers = {
            _("Replace the rows"): (Role.DestructiveRole, replace_rows),
            _("Cancel"): (Role.RejectRole, None),
        }
        question = _("You have edited rows here. Replace them with those of “{name}”? Undo brings yours back.")
        ask(self._window, question.format(name=location.name), answers)

    def _apply(self, location: Location, edit: Edit) -> None:
        session = self._session
        before = session.document
        session.apply(_("Read {name}").format(name=location.name), edit)
        after = session.document
        if after is before:
            return
        self._files.protect_source(after)
        session.bundled = False
        session.select(np.empty(0, int))
        wording = N_("Read {name}: {rows} rows in place of {before}.")
        summary = Notice("reloaded", wording, name=location.name, rows=len(after.dataset), before=len(before.dataset))
        losses = [notice for notice in session.remarks if notice.code in reloading.LOSSES]
        session.show_message(Joined(*losses, summary))  # only the first is in sight until the list is unfolded


def _attempt(document: Document, location: Location) -> Document | Reading:
    """The document on the table's rows; or, if the reader has a question, the choices for a preview to start from."""
    choices = reloading.choices_for(document, location)
    try:
        table = reloading.read_again(document, location, choices)
    except Refusal as refusal:
        if refusal.notice.code in ("not-a-table", "cancelled"):
            raise
        return Reading()  # the old choices may not suit this file at all, as with a sheet that it lacks
    try:
        return reloading.reloaded(document, location, choices, table)
    except Refusal as refusal:
        if refusal.notice.code in ("no-features", "bad-name", "cancelled"):  # no way of reading would mend these
            raise
        return replace(choices, group=table.reading.group)  # without a subject that is gone
