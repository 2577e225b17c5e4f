"""Chooses the plane that the canvas shows, when there are more than two features, and says what it is."""

from __future__ import annotations

from html import escape
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QLabel, QSizePolicy, QSlider

from core.fitting.spec import uses_em
from core.language import _
from core.plane.fisher import FisherPlane, fisher_features
from core.plane.likelihoods import Likelihoods
from core.plane.misleading import has_warnings, plane_warnings

from ..context import SessionView, WindowContext
from ..painting.sprites import icon
from ..widgets.controls import (
    ComboBox,
    action_button,
    boxed,
    check_box,
    column,
    configured,
    enable_unless,
    label,
    row,
    scrolling,
    set_checked,
)
from ..widgets.remedy_button import RemedyButton

LIKELIHOODS = "\0"  # stands in the lists for their plane; no column has this name


class AxesBar(SessionView):
    follows_rows = False

    def __init__(self, context: WindowContext) -> None:
        super().__init__(context)
        self._x_choice = ComboBox(_("Across"), {}, lambda name: self._choose(name, self._y_choice.value))
        self._y_choice = ComboBox(_("Up"), {}, lambda name: self._choose(self._x_choice.value, name))
        self._fisher = check_box(_("Fisher's plane"), lambda on: self.session.set_view(fisher=on))
        self._loadings = check_box(_("Loadings"), lambda on: self.session.set_view(loadings=on))
        self._caption = label(role="quiet", wrap=True)
        self._choices = boxed(
            row(label(_("Across")), self._x_choice, label(_("Up")), self._y_choice, self._fisher, self._loadings)
        )
        self._body = boxed(column(self._choices, self._caption, spacing=3))
        self._body.setContentsMargins(8, 0, 8, 4)
        self.setLayout(column(self._body))

    def refresh(self) -> None:
        scene = self.session.scene
        dataset = self.session.document.dataset
        has_choices = len(dataset.columns) > 2 or scene.plane.line or scene.plane.projection is not None
        uses_rows = self.session.document.uses_rows
        if not uses_rows:
            has_choices = len(dataset.columns) > (1 if scene.plane.line else 2)
        self._fisher.setVisible(uses_rows)
        self._body.setVisible(has_choices or bool(scene.caption))
        if self._body.isHidden():
            return
        names: dict[str | int, str] = {dataset.columns[j].name: dataset.columns[j].name for j in scene.analysis.inputs}
        model = scene.analysis.model
        if model and model.bags:
            names = {
                LIKELIHOODS: _("(log-likelihoods)"),
                **{key: name for key, name in names.items() if name not in model.bags},
            }
        self._choices.setVisible(has_choices and (not (model and model.bags) or len(names) > 1))
        projection = scene.plane.projection
        shown: list[str | int] = [column.name for column in scene.plane.columns[:2]]
        functions: dict[str | int, str] = {}
        if isinstance(projection, FisherPlane):
            functions = {at: projection.title(at) for at in range(max(2, len(projection.shares)))}
            shown = [*projection.functions[: len(scene.view.functions)]]
        elif isinstance(projection, Likelihoods):
            shown = [LIKELIHOODS, LIKELIHOODS]
        self._x_choice.set_options(functions | names)
        self._y_choice.set_options(
            functions | {"": _("(histograms)")} | names if functions else names | {"": _("(curves)")}
        )
        for choice, name in zip((self._x_choice, self._y_choice), (*shown, "", ""), strict=False):
            choice.show_value(name)
        set_checked(self._fisher, bool(functions))
        set_checked(self._loadings, scene.view.loadings)
        self._loadings.setVisible(bool(functions) and len(shown) == 2)
        possible = self._fisher.isChecked() or fisher_features(scene.analysis)
        enable_unless(
            self._fisher, "" if possible else _("Fisher's plane needs three or more numeric features and two classes.")
        )
        self._caption.setText(scene.caption)
        self._caption.setVisible(bool(scene.caption) and not (scene.chart or self.theme.presenting))

    def _choose(self, across: Any, up: Any) -> None:
        """Each is a feature's name, a function's position, LIKELIHOODS, or "" for no second axis."""
        projection = self.session.scene.plane.projection
        if isinstance(projection, FisherPlane) and isinstance(across, int) and (isinstance(up, int) or not up):
            functions = (across,) if up == "" else projection.functions[::-1] if across == up else (across, up)
            self.session.set_view(functions=functions)
            return
        across, up = (None if isinstance(one, int) else one for one in (across, up))
        if isinstance(self.session.scene.plane.projection, Likelihoods):  # one feature was picked
            self.session.set_view(axes=tuple(name for name in (across, up) if name and name != LIKELIHOODS))
            return
        if LIKELIHOODS in (across, up):
            self.session.set_view(axes=(), fisher=False)
            return
        shown = [column.name for column in self.session.scene.plane.columns]
        if across == up:  # picking the other axis's feature swaps the two
            across, up = (shown[1], shown[0]) if len(shown) > 1 else (across, "")
        if not across:
            across = next(name for name in shown if name != up)
        if up is None:
            up = next(name for name in shown if name != across)
        self.session.set_view(axes=(across, up) if up else (across,), fisher=False)


# The controls that step and play EM. They appear under the canvas, with a model that EM fits.


class EmBar(SessionView):
    follows_rows = False

    def __init__(self, context: WindowContext) -> None:
        super().__init__(context)
        self.setObjectName("em")
        self._player = player = self.session.em
        self._icons = {name: icon(name, self.theme.ink) for name in ("play", "pause")}
        self._play = context.add("em:play", _("Play EM"), player.play_or_pause, "F8", player.why_disabled)
        start = context.add("em:start", _("Go to EM's start"), lambda: player.go_to(0), unless=player.why_disabled)
        back = context.add("em:back", _("Step EM back"), lambda: player.step(-1), "Shift+F7", self._no_step_back)
        forward = context.add("em:forward", _("Step EM forward"), lambda: player.step(1), "F7", self._no_step_forward)
        final = context.add("em:final", _("Show the final fit"), player.leave, unless=self._not_stepping)
        steppers = {"start": start, "back": back, "forward": forward}
        for name, action in (*steppers.items(), ("close", final), ("play", self._play)):
            action.setIcon(icon(name, self.theme.ink))

        play = action_button(self._play)
        widest = max(self.fontMetrics().horizontalAdvance(text) for text in (_("Play EM"), _("Pause EM")))
        play.setMinimumWidth(widest + self.theme.px(44))
        self._slider = configured(QSlider(Qt.Orientation.Horizontal), accessibleName=_("Step of EM"), pageStep=5)
        self._slider.valueChanged.connect(player.go_to)
        self._text = configured(label(role="quiet"), objectName="em-step")
        self._text.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._final = action_button(final, text=False)
        buttons = [action_button(action, text=False) for action in steppers.values()]
        layout = row(play, *buttons, self._slider, self._text, self._final, margin=3, spacing=4)
        layout.setStretchFactor(self._slider, 100)
        layout.setStretchFactor(self._text, 1)
        self.setLayout(layout)
        self._text.setIndent(6)

        player.changed.connect(self.refresh)
        context.panel_wanted.connect(self._play_for_a_lesson)
        self.hide()

    def _play_for_a_lesson(self, wanted: str) -> None:
        if wanted == "em":
            self.session.wait_for(lambda: not self.session.pending, self._play.trigger)

    def refresh_if_visible(self) -> None:
        self.setVisible(uses_em(self.session.document.spec.effective))
        super().refresh_if_visible()

    def refresh(self) -> None:
        player, progress = self._player, self._player.progress
        text = _("Pause EM") if player.playing else _("Play EM")
        if text != self._play.text():
            self._play.setText(text)
            self._play.setIcon(self._icons["pause" if player.playing else "play"])
        self._slider.setVisible(progress is not None)
        self._final.setVisible(progress is not None)
        width = 0
        if progress:
            with QSignalBlocker(self._slider):
                self._slider.setMaximum(progress.last)
                self._slider.setValue(progress.step)
            self._text.setText(progress.title)
            # As wide as at the last step, so that the slider keeps its length.
            longest = _("EM step {step} of {last}").format(step=progress.last, last=progress.last)
            width = self.fontMetrics().horizontalAdvance(longest) + 12
        else:
            self._text.setText(_("Running EM…") if player.working else _("Watch EM find this fit, step by step."))
        self._text.setMinimumWidth(width)

    def _not_stepping(self) -> str:
        return self._player.why_disabled() or ("" if self._player.progress else _("This is the final fit."))

    def _no_step_back(self) -> str:
        progress = self._player.progress
        return self._not_stepping() or ("" if progress and progress.step else _("This is EM's start."))

    def _no_step_forward(self) -> str:
        progress = self._player.progress
        ended = progress and progress.step == progress.last
        return self._player.why_disabled() or (_("This is EM's last step.") if ended else "")


# Notices under the canvas. Its height is fixed, so that the plot never shifts under the pointer.

LINES = 3
MOST_REMEDIES = 2


class NoticeBar(SessionView):
    def __init__(self, context: WindowContext) -> None:
        super().__init__(context)
        self.hint = ""
        self._shown: object = None
        self._text = configured(
            QLabel(),
            objectName="notices",
            textFormat=Qt.TextFormat.RichText,
            wordWrap=True,
            accessibleName=_("Notices"),
        )
        self._text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._text.setContentsMargins(10, 0, 10, 0)
        self._text.setMinimumWidth(100)
        self._buttons = [RemedyButton(context) for _at in range(1 if self.theme.presenting else MOST_REMEDIES)]
        buttons = column(None, *self._buttons, None, spacing=2)
        self.setLayout(row(scrolling(column(self._text), _("Notices")), buttons, margin=2))
        self.session.message_changed.connect(self.refresh_if_visible)

    def refresh(self) -> None:
        session = self.session
        theme = self.theme
        analysis = self.session.analysis
        # Remarks change only when a file is opened, so the extra lines never appear in the middle of a gesture.
        line_count = LINES + 2 if len(session.remarks) > 1 else LINES
        line_count = 1 if theme.presenting else line_count
        lines = []
        if session.message:
            lines.append((theme.error if session.failed else theme.accent, session.message.message))
        if session.pending:
            lines.append((theme.muted, _("Fitting… What is shown is about to change.")))
        elif not analysis.decides and not (analysis.failure and analysis.notices) and len(analysis.document.dataset):
            advice = _("Add points to a second class to see a boundary. A right click adds to the next class.")
            lines.append((theme.accent, advice))
        lines += [
            (theme.error if analysis.failure else theme.warning, notice.message) for notice in analysis.notices[::-1]
        ]
        if not session.pending and has_warnings(session.scene):
            about_plane = [*filter(None, [session.scene.why_no_predictions]), *plane_warnings(session.scene)]
            lines += [(theme.warning, notice.message) for notice in about_plane]
        lines += [(theme.accent, hint.message) for hint in analysis.hints]
        lines += [(theme.muted, notice.message) for notice in session.remarks]
        if (shown := (lines, line_count, self.hint)) != self._shown:
            self._shown = shown
            self.setFixedHeight(line_count * theme.px(17) + 8)
            self._show_lines(lines)
        elif not lines:
            return
        self._show_remedies()

    def _show_lines(self, lines: list[tuple[str, str]]) -> None:
        """Each is a colour and a text."""
        theme, texts = self.theme, []
        for colour, text in lines:
            if colour == theme.error:
                texts.append(f'<b style="color:{colour}">{escape(text)}</b>')
            else:
                texts.append(f'<span style="color:{colour}">●</span> {escape(text)}')
        self._text.setText(
            "<br>".join(texts)
            or f'<span style="color:{theme.muted}">{escape("" if theme.presenting else self.hint)}</span>'
        )

    def _show_remedies(self) -> None:
        analysis = self.session.analysis
        notices = () if self.session.pending else (*analysis.hints, *analysis.notices[::-1])
        remedies = iter(
            [remedy for notice in filter(None, (self.session.message, *notices)) for remedy in notice.remedies]
        )
        for remedy_button in self._buttons:
            remedy_button.show_remedy(next(remedies, None))
