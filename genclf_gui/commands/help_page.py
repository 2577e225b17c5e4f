"""Which part of the manual is about what is on screen."""

from __future__ import annotations

from PySide6.QtWidgets import QWidget

from core.fitting.spec import uses_em

from ..session.session import Session

OF_DIALOGS = {  # by the name of the dialog's class, or its object name
    "SearchDialog": "docs/window.md#finding-things",
    "TablePreview": "docs/reading.md#the-preview",
    "SecondPreview": "docs/reading.md#test-and-query-files",
    "ExportDialog": "docs/exports.md",
    "NewExerciseDialog": "docs/exercises.md#practising",
    "QuestionsDialog": "docs/exercises.md#setting-one",
    "SamplesDialog": "docs/window.md#making-data",
    "loss-table": "docs/homework.md#losses-and-declining",
}
OF_TABS = {  # and of their pages
    "exercise": "docs/exercises.md",
    "compare": "docs/evaluation.md#the-gallery-and-the-ranking",
    "evaluate": "docs/evaluation.md",
    "ranking": "docs/evaluation.md#the-gallery-and-the-ranking",
    "tuning": "docs/evaluation.md#tuning",
    "statistics": "docs/analysis.md#the-statistics-tab",
    "probe": "docs/window.md#the-tabs",
    "working": "docs/window.md#the-tabs",
    "data": "docs/window.md#the-tabs",
}
OF_MODELS = {
    "gaussian": "docs/models.md#gaussians",
    "naive-bayes": "docs/models.md#naive-bayes",
    "mixture": "docs/densities.md#mixtures",
    "kernel": "docs/densities.md#kernels",
    "logistic": "docs/models.md#discriminative-models",
    "least-squares": "docs/models.md#discriminative-models",
    "coded-regression": "docs/models.md#discriminative-models",
}


def about_dialog(dialog: QWidget) -> str:
    return OF_DIALOGS.get(dialog.objectName()) or OF_DIALOGS.get(type(dialog).__name__, "docs/window.md")


def about_window(session: Session, tab: str, page: str) -> str:
    """`tab` is the name of the tab on show, and `page` that of its own page."""
    document = session.document
    if document.notes and document.notes.writing:
        return "docs/lessons.md#writing-a-lesson"
    if document.notes and tab != "exercise":
        return "docs/lessons.md"
    if tab in OF_TABS:
        return OF_TABS.get(page, OF_TABS[tab])
    if not document.uses_rows:
        return "docs/homework.md#given-distributions"
    if session.view.picture != "plane":
        return "docs/window.md#other-pictures"
    spec = document.spec.effective
    is_drawing = document.dataset.frame is not None
    if is_drawing and uses_em(spec):
        return "docs/window.md#watching-em"
    if is_drawing and spec.model == "gaussian":
        return "docs/window.md"
    return OF_MODELS.get(spec.model, "docs/models.md")
