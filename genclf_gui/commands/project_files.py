"""Opening and saving. Whatever fails leaves the open work as it was."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from core.analysis.document import Document, ProblemDocument, View
from core.exercises.writing import at_first_step
from core.files.disk import check_apart, reading, real_path, same_file
from core.files.late import saved_project, table_classes, table_opening
from core.files.location import Location, Source
from core.files.project import SUFFIX, Project
from core.files.sources import (
    Opened,
    bundled,
    credit_notice,
    is_bundled,
    is_table,
    open_to_show,
    read_source,
    with_source,
)
from core.files.tables.reading import Reading
from core.language import N_, _
from core.notices import Notice, Refusal
from core.plane.axes import has_like_scales

from ..dialogs.dialog import Answers, Role, ask, choose_files, choose_target, warn
from ..dialogs.late import preview_dialogs
from ..preferences import Preferences
from ..session.session import Session
from ..session.workers import CANCELLED, Worker

if TYPE_CHECKING:
    from core.files.preview import Chosen
    from core.files.tables.table import Table

SMALL_FILE = 20_000  # bytes; a larger file is opened off the window's thread


def title_of(source: str) -> str:
    return (bundled().get(source) if is_bundled(source) else Path(source).name) or _("Untitled")


def _is_small(source: Source, most_bytes: int) -> bool:
    file = Location.of(source).file
    if file is None:
        return False
    with reading(file):
        return Path(file).stat().st_size <= most_bytes


class ProjectFiles(QObject):
    renamed = Signal()

    def __init__(self, window: QWidget, session: Session, preferences: Preferences) -> None:
        super().__init__(window)
        self._window = window
        self._session = session
        self._preferences = preferences
        self._opening = Worker(session.workers, self)
        self.saving = Worker(session.workers, self)
        self.source: str = ""  # what was opened or last saved: a path, or an example or lesson
        self.path: Path | None = None  # where Save writes
        self.inputs: list[Path] = []  # the tables that this work was read from or tested on, which nothing may replace
        self._digests: dict[Path, str] = {}  # of each project file of this work, when it was last read or written
        self._table_name = ""
        session.setup_changed.connect(self._follow_table_name)
        session.rested.connect(self._follow_table_name)
        if preferences.notation != session.document.spec.notation:
            session.load(self._in_chosen_notation(session.project))

    def _follow_table_name(self) -> None:
        """Another table, or an undo, may change the title."""
        name = self._session.document.dataset.source
        if name != self._table_name:
            self._table_name = name
            self.renamed.emit()

    @property
    def digest(self) -> str:
        """Of the file that Save writes, as this window last saw it."""
        return self._digests[self.path] if self.path else ""

    @property
    def title(self) -> str:
        document = self._session.document
        if document.source and not self._digests:  # a table, which another may have replaced
            return document.dataset.source
        return title_of(self.source)

    @property
    def stem(self) -> Path:
        """Where a new file is suggested, and its name without a suffix."""
        if self.source and not is_bundled(self.source):
            return Path(self.source).with_suffix("")
        return self._preferences.folder / (self.source.partition(":")[2] or "untitled")

    def remember_folder(self, folder: Path) -> None:
        self._preferences.remember_folder(folder)

    def report_failure(self, notice: Notice) -> None:
        self._session.show_refusal(notice)
        if notice is not CANCELLED:
            warn(self._window, notice.message)

    # Opening

    def open(self, source: Source, failed: Callable[[Notice], None], at_once: int = SMALL_FILE) -> bool:
        """Opens with the default reading and no preview. False if it failed at once.

        A file of more than `at_once` bytes opens, or fails, later.
        """
        self._session.finish_typing()
        before = self._session.document

        def on_opened(opened: Opened) -> None:
            self._session.finish_typing()
            if self._session.document is before:
                self.show(opened, source)
            else:  # the user went on working meanwhile
                self.maybe_save(partial(self.show, opened, source))

        self._opening.drop()
        try:
            if is_bundled(source) or _is_small(source, at_once):
                on_opened(open_to_show(source))
            else:
                self._opening.start(_("Opening"), partial(open_to_show, source), on_opened, failed)
        except Refusal as refusal:
            failed(refusal.notice)
            return False
        return True

    def show(self, opened: Opened, source: Source = "") -> None:
        self._opening.drop()
        self.saving.finish()  # otherwise a save in progress would give its path to the new project
        on_disk = bool(source) and not is_bundled(source)
        location = Location.of(source).resolved() if on_disk else Location.of(source)
        name = location.paths[0]
        self._digests = {Path(name): opened.digest} if opened.digest else {}
        self.inputs = list(map(Path, location.paths)) if on_disk and not opened.digest else []
        if opened.choices.labels:
            self.inputs.append(real_path(opened.choices.labels))
        self.protect_source(opened.project.document)
        self._set_source(name, is_project=bool(opened.digest), recent=len(location.paths) == 1)
        remarks = list(opened.notices)
        if opened.project.document.credit:
            remarks.append(credit_notice(opened.project.document.credit))
        project = opened.project
        document = project.document
        if isinstance(document, ProblemDocument) and not opened.digest and has_like_scales(document.problem):
            # Equal scales make Σ = I a circle.
            project = Project(project.document, replace(project.view, equal_scales=True))
        if on_disk and opened.reading:
            project = with_source(project, source, opened.choices)
        if not opened.digest and not name.startswith("lesson:"):  # a project or a lesson has its own symbols
            project = self._in_chosen_notation(project)
        self._session.load(project, remarks, bundled=is_bundled(source))
        self.renamed.emit()  # the title may be that of the new document's table
        if not source and len(opened.project.document.dataset):  # pasted or generated, so no file holds it
            self._session.set_saved(False)

    def _in_chosen_notation(self, project: Project) -> Project:
        """In the notation that the user last chose, unless it comes with one."""
        spec = project.document.spec
        if "notation" in spec.given or spec.notation == self._preferences.notation:
            return project
        document = replace(project.document, spec=spec.changed(notation=self._preferences.notation))
        return replace(project, document=document)

    def protect_source(self, document: Document) -> None:
        """No export may replace the files that a reload would read."""
        if document.source:
            paths = (*document.source.paths, document.source.choices.get("labels", ""))
            self.inputs += [Path(path) for path in paths if Path(path).is_absolute()]

    def start(self, document: Document) -> None:
        self.maybe_save(lambda: self.show(Opened(Project(document, View()))))

    def browse(self) -> None:
        choose_files(self._window, _("Open"), self.stem.parent, self.open_interactively)

    def open_interactively(self, source: Source, reading: Reading | None = None) -> None:
        """Previews a table first, and asks about unsaved work."""
        try:
            if is_table(source):
                name = Location.of(source).name
                show = partial(self._show_after_asking, source)
                self.preview(name, partial(read_source, source), reading or Reading(), source, show)
            else:
                self.maybe_save(lambda: self.open(source, self.report_failure))
        except Refusal as refusal:
            self.report_failure(refusal.notice)

    def paste(self, text: str) -> None:
        if text.strip():
            self.preview(
                _("the pasted table"),
                lambda choices: table_classes.with_labels(table_opening.read_pasted(text, choices), choices),
                Reading(),
                "",
                partial(self._show_after_asking, ""),
            )
        else:
            self._session.show_refusal(
                Notice("empty-clipboard", N_("The clipboard holds no text. Copy cells from a spreadsheet first."))
            )

    def preview(
        self,
        name: str,
        read: Callable[[Reading], Table],
        reading: Reading,
        source: Source,
        accepted: Callable[[Opened], None],
        roles: Chosen | None = None,
    ) -> None:
        dialog = preview_dialogs.TablePreview(
            self._window, self._session.workers, name=name, read=read, reading=reading, opened=accepted, roles=roles
        )
        dialog.controls.folder = Location.of(source or self.stem).folder

    def _show_after_asking(self, source: Source, opened: Opened) -> None:
        self.maybe_save(lambda: self.show(opened, source))

    # Saving

    def maybe_save(self, then: Callable[[], object]) -> None:
        """Asks whether to save any unsaved work, and calls `then` unless the user cancels."""
        if not self._session.finish_typing():
            return
        self.saving.finish()
        if not self._session.modified:
            then()
            return
        answers: Answers = {
            _("Save"): (Role.AcceptRole, partial(self.save, then)),
            _("Discard"): (Role.DestructiveRole, then),
            _("Cancel"): (Role.RejectRole, None),
        }
        if self.path:
            question = _("Save the changes to “{name}”?")
        else:
            question = _("“{name}” has unsaved work. Save it as a project?")
        ask(self._window, question.format(name=self.title), answers)

    def save(self, then: Callable[[], object] | None = None) -> None:
        if self.path is None:
            self.save_as(then)
        elif self._session.finish_typing():
            self._save_to(self.path, then, overwrite=False)

    def save_as(self, then: Callable[[], object] | None = None) -> None:
        if self._session.finish_typing():
            chosen = partial(self._save_to, then=then, overwrite=True)  # the dialog has asked
            kinds = {SUFFIX: _("genclf project")}
            choose_target(self._window, _("Save the project"), self.stem, kinds, chosen, self.inputs)

    def _save_to(self, path: Path, then: Callable[[], object] | None, overwrite: bool) -> None:
        def failed(notice: Notice) -> None:
            if notice.code != "changed-on-disk":
                self.report_failure(notice)
                return
            self._session.show_refusal(notice)
            answers: Answers = {
                _("Save as…"): (Role.AcceptRole, partial(self.save_as, then)),
                _("Replace"): (Role.DestructiveRole, partial(self._save_to, path, then, overwrite=True)),
                _("Cancel"): (Role.RejectRole, None),
            }
            question = _("“{name}” has changed since this window read or wrote it. Replacing it loses those changes.")
            ask(self._window, question.format(name=path.name), answers)

        session = self._session
        session.wait_for(lambda: not session.trying_settings, partial(self.write, path, failed, then, overwrite))

    def write(
        self,
        path: Path,
        failed: Callable[[Notice], None],
        then: Callable[[], object] | None = None,
        overwrite: bool = False,
    ) -> None:
        """Unless told to `overwrite`, it fails if the file has changed since this window read or wrote it."""
        self.saving.finish()
        project = self._session.project
        as_saved = Project(*at_first_step(project.document, project.view))
        inputs = list(self.inputs)
        known = [file for file in self._digests if same_file(file, path)]
        expected = self._digests[known[0]] if known and not overwrite else None

        def save() -> str:
            for source in inputs:
                check_apart(path, source)
            return saved_project.save_project(path, as_saved, expected)

        def saved(digest: str) -> None:
            self._session.bundled = False
            for file in known:
                del self._digests[file]
            self._digests[real_path(path)] = digest
            self._set_source(str(real_path(path)), is_project=True)
            same_figure = self._session.view.figure == project.view.figure
            self._session.set_saved(self._session.document is project.document and same_figure)
            self._session.show_message(Notice("saved", N_("Saved {name}."), name=path.name))
            if then:
                self.maybe_save(then)

        self.saving.start(_("Saving"), save, saved, failed)

    def ask_for_a_new_name(self) -> None:
        """The next Save is a Save as, because the work has become something that must not replace its project."""
        self.path = None
        self.renamed.emit()

    def _set_source(self, source: str, is_project: bool, recent: bool = True) -> None:
        self.source = source
        self.path = Path(source) if is_project else None
        if recent and source and not is_bundled(source):
            self._preferences.add_recent(Path(source))
        self.renamed.emit()
