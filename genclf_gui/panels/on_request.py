"""Results that are computed only when the user asks: the permutation test, and logistic standard errors."""

from __future__ import annotations

from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from core.analysis.analysis import Analysis
from core.analysis.document import Scheme
from core.analysis.permutation import USUAL_SHUFFLES, PermutationTest, finished_test, permutation_test
from core.analysis.standard_errors import has_standard_errors
from core.content.elements import Paragraph
from core.content.pages import Results
from core.explanations.pages.permutation import permutation_section
from core.explanations.pages.standard_errors import standard_errors_section
from core.language import _
from core.notices import Notice

from ..context import SessionView, WindowContext
from ..session.workers import PAUSE, Worker
from ..widgets.controls import button, check_box, column, configured, row, scroll_to
from ..widgets.results_view import ResultsView


class ChanceSection(QWidget):
    """A button that gives way to the permutation test. The test goes on while another tab is shown."""

    def __init__(self, context: WindowContext) -> None:
        super().__init__()
        self._context = context
        self._session = context.session
        self._worker = Worker(context.session.workers, self)
        self._running: tuple[Analysis, Scheme] | None = None
        self._shown: PermutationTest | None = None
        self._button = configured(button("", self._start_or_cancel), objectName="chance")
        wording = _("A permutation test: shuffles the classes {count} times, and repeats the evaluation for each")
        self._button.setToolTip(wording.format(count=USUAL_SHUFFLES))
        self.view = configured(ResultsView(context, _("Permutation test")), objectName="permutation-test")
        self.setLayout(column(row(self._button, None), self.view, spacing=4))
        self._session.changed.connect(self._drop_if_outdated)

    @property
    def stands(self) -> bool:
        """Whether there is a test of the present analysis."""
        return finished_test(*self._inputs) is not None

    @property
    def _inputs(self) -> tuple[Analysis, Scheme]:
        return self._session.analysis, self._session.view.scheme

    def start(self) -> None:
        if self._running or self.stands:
            return
        self._running = self._inputs
        self._worker.start(_("Shuffling the classes"), partial(permutation_test, *self._inputs), self._done, self._fail)
        self.refresh()

    def refresh(self) -> None:
        test = finished_test(*self._inputs)
        if test is not self._shown:
            self._shown = test
            self.view.show_results(permutation_section(test))
        self._button.setEnabled(not self._session.pending)
        self._button.setText(_("Stop shuffling") if self._running else _("Could this be chance?"))
        self._button.setVisible(test is None)

    def _start_or_cancel(self) -> None:
        if self._running:
            self._worker.cancel()
        else:
            self.start()

    def _drop_if_outdated(self) -> None:
        if self._running and self._running != self._inputs:
            self._worker.drop()
            self._running = None
            self.refresh()

    def _done(self, _test: object) -> None:
        self._running = None
        self.refresh()
        QTimer.singleShot(PAUSE, self, partial(scroll_to, self))  # once the page has been laid out
        self._context.page_changed.emit()

    def _fail(self, notice: Notice) -> None:
        self._running = None
        self.refresh()
        self._session.show_message(notice)


class StandardErrorsSection(SessionView):
    """Offered for logistic regression. While it is ticked, the table follows every pause in the edits."""

    def __init__(self, context: WindowContext) -> None:
        super().__init__(context)
        self._worker = Worker(context.session.workers, self)
        self._shown: tuple[Analysis, tuple[int, int]] | None = None
        self._box = check_box(_("Standard errors"), lambda _on: self.refresh())
        self._box.setObjectName("show-standard-errors")
        self._view = configured(ResultsView(context, _("Standard errors")), objectName="weight-tests")
        self.setLayout(column(self._box, self._view, spacing=4))
        self.hide()

    def tick(self) -> None:
        self._box.setChecked(True)
        scroll_to(self)

    def offer(self) -> None:
        self.setVisible(has_standard_errors(self.session.analysis.model))

    def refresh(self) -> None:
        analysis = self.session.analysis
        pair = analysis.pair(self.session.view.pair)
        wanted = (analysis, pair) if self._box.isChecked() and not self.session.pending else None
        if wanted == self._shown:
            return
        self._shown = wanted
        self._worker.drop()
        self._show([])
        if wanted:
            work = partial(standard_errors_section, analysis, pair)
            self._worker.start(_("Standard errors"), work, self._show, self._fail, PAUSE)
            self.session.saw_statistics = True

    def _show(self, results: Results) -> None:
        self._view.show_results(results)

    def _fail(self, notice: Notice) -> None:
        self._show([Paragraph(notice.message)])
