"""Where a report comes from: its data, and the release that wrote it."""

from __future__ import annotations

from dataclasses import dataclass

from ..analysis.document import Document
from ..language import _
from ..version import __version__


@dataclass(frozen=True)
class Origin:
    data_file: str | None = None  # without its folder, which could name the user
    rows_edited: bool | None = None  # None if it is not known
    test_file: str | None = None
    rows_left_out: tuple[int, ...] = ()  # numbered from 1

    @classmethod
    def of(cls, document: Document) -> Origin:
        dataset = document.dataset
        rows_edited = None
        if dataset.source or (dataset.edited and dataset.frame is None):
            rows_edited = dataset.edited
        test_file = "" if document.test is None else document.test.source
        return cls(dataset.source or None, rows_edited, test_file or None, tuple(dataset.left_out.numbers))

    def entries(self) -> dict[str, object]:
        """For programs."""
        return {
            "genclf": __version__,
            "data_file": self.data_file,
            "rows_edited": self.rows_edited,
            "test_file": self.test_file,
            "rows_left_out": list(self.rows_left_out),
        }

    def lines(self) -> list[str]:
        """For people."""
        lines = []
        if self.data_file:
            lines.append(_("Data: {name}").format(name=self.data_file))
        if self.rows_edited:
            lines.append(_("Rows were edited after they were read."))
        elif self.rows_edited is not None:
            lines.append(_("No row was edited after it was read."))
        if self.test_file:
            lines.append(_("Test file: {name}").format(name=self.test_file))
        return [*lines, _("Made with genclf {version}.").format(version=__version__)]


UNKNOWN_ORIGIN = Origin()
