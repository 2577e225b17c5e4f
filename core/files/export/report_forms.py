"""The sections that a report can have, and which of them it has unless the user chooses."""

from __future__ import annotations

from collections.abc import Collection

from ...analysis.document import Document, ReportForm, ReportSection
from ...explanations.pages.short import is_textbook_sized
from ...fitting.setting_checks import unknown_choice
from ...language import N_
from ...notices import Refusal

SECTIONS: dict[ReportSection, str] = {
    "figure": N_("The figure"),
    "settings": N_("Settings"),
    "data": N_("Data"),
    "notices": N_("Notices"),
    "working": N_("Working"),
    "algebra": N_("Proofs of the formulas"),
    "fisher": N_("Fisher's direction"),
    "parameters": N_("Parameters"),
    "probe": N_("The probe's answer"),
    "evaluation": N_("Evaluation"),
    "statistics": N_("Statistics"),
}
SHORT_SECTIONS: frozenset[ReportSection] = frozenset({"figure", "settings", "data", "notices", "working", "probe"})


def usual_sections(document: Document, short: bool) -> frozenset[ReportSection]:
    """The proofs are the same in every report, so that of a real table leaves them out."""
    if short:
        return SHORT_SECTIONS
    left_out = {"statistics", "fisher"}  # the full working has Fisher's direction
    if not is_textbook_sized(document):
        left_out.add("algebra")
    return frozenset(name for name in SECTIONS if name not in left_out)


def chosen_form(short: bool, names: Collection[str] | None) -> ReportForm:
    """From the names of sections as a user gave them. None stands for the usual ones."""
    if names is None:
        return ReportForm(short)
    for name in names:
        if name not in SECTIONS:
            raise unknown_choice("sections", name, tuple(SECTIONS))
    if not names:
        raise Refusal("bad-setting", N_("Choose at least one section."))
    return ReportForm(short, frozenset(name for name in SECTIONS if name in names))
