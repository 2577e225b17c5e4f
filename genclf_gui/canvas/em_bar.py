"""The controls that step and play EM. They appear under the canvas, with a model that EM fits."""

from __future__ import annotations

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QSizePolicy, QSlider

from core.fitting.spec import uses_em
from core.language import _

from ..context import SessionView, WindowContext
from ..painting.sprites import icon
from ..widgets.controls import (
    action_button,
    configured,
    label,
    row,
)


class EmBar(SessionView):
    follows_rows = False

    def __init__(self, context: WindowContext) -> None:
        super().__init__(context)
        self.setObjectName("em")
        player = self.session.em
        self._player = player
        self._icons = {name: icon(name, self.theme.ink) for name in ("play", "pause")}
        self._play = context.add("em:play", _("Play EM"), player.play_or_pause, "F8", player.why_disabled)
        start = context.add("em:start", _("Go to EM's start"), lambda: player.go_to(0), unless=player.why_disabled)
        back = context.add("em:back", _("Step EM back"), lambda: player.step(-1), "Shift+F7", self._why_no_step_back)
        forward = context.add(
            "em:forward", _("Step EM forward"), lambda: player.step(1), "F7", self._why_no_step_forward
        )
        final = context.add("em:final", _("Show the final fit"), player.leave, unless=self._why_not_stepping)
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
        player = self._player
        progress = player.progress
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

    def _why_not_stepping(self) -> str:
        if reason := self._player.why_disabled():
            return reason
        return "" if self._player.progress else _("This is the final fit.")

    def _why_no_step_back(self) -> str:
        if reason := self._why_not_stepping():
            return reason
        progress = self._player.progress
        return "" if progress and progress.step else _("This is EM's start.")

    def _why_no_step_forward(self) -> str:
        if reason := self._player.why_disabled():
            return reason
        progress = self._player.progress
        return _("This is EM's last step.") if progress and progress.step == progress.last else ""
