"""When the features are pixels: chooses between the sheets of pictures and the plane."""

from __future__ import annotations

from functools import partial

from PySide6.QtGui import QActionGroup, QResizeEvent
from PySide6.QtWidgets import QSizePolicy

from core.analysis.document import SheetKind
from core.language import N_, _

from ..context import SessionView, WindowContext
from ..painting.sprites import icon
from ..widgets.controls import ComboBox, action_button, boxed, column, configured, row

# The word on each button, and the name of its action. None is the plane.
CHOICES: dict[SheetKind | None, tuple[str, str]] = {
    "samples": (N_("Samples"), N_("Pictures: samples beside real rows")),
    "means": (N_("Means"), N_("Pictures: the mean of each class")),
    "variances": (N_("Variances"), N_("Pictures: the variance of each pixel")),
    "directions": (N_("Directions"), N_("Pictures: the chief directions of variation")),
    "components": (N_("Mixture"), N_("Pictures: the components of a mixture")),
    "weights": (N_("Weights"), N_("Pictures: the weights, as evidence for and against")),
    "mistakes": (N_("Mistakes"), N_("Pictures: the mistakes")),
    "atypical": (N_("Least typical"), N_("Pictures: the least typical rows")),
    None: (N_("Plane"), N_("Show the plane in place of the pictures")),
}
MARGIN = 4  # pixels


class SheetBar(SessionView):
    """A row of buttons; or a list, where there is no room for them."""

    follows_rows = False

    def __init__(self, context: WindowContext) -> None:
        super().__init__(context)
        group = QActionGroup(self)
        self._actions = {}
        for kind, (word, title) in CHOICES.items():
            action = context.add(
                f"sheet:{kind or 'plane'}", _(title), partial(self._choose, kind), unless=self._why_not
            )
            action.setIconText(_(word))
            action.setCheckable(True)
            self._actions[kind] = group.addAction(action)
        again = context.add("new-samples", _("Pictures: new random samples"), self._draw_again, unless=self._why_not)
        again.setIconText(_("New samples"))
        again.setIcon(icon("dice", self.theme.ink))

        *sheets, plane = map(action_button, self._actions.values())
        self._buttons = boxed(row(*sheets, None, plane, spacing=0))
        self._buttons.setStyleSheet("QToolButton { padding: 4px 0 }")
        self._buttons.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        words = {kind: _(word) for kind, (word, _title) in CHOICES.items()}
        self._list = configured(ComboBox(_("Pictures"), words, self._choose), objectName="sheets")
        layout = row(self._buttons, self._list, margin=MARGIN)
        layout.setStretchFactor(self._buttons, 1)
        self._leave = action_button(context.actions["present"], text=False)
        layout.addWidget(self._leave)
        self._body = boxed(layout)
        self._body.hide()
        self.setLayout(column(self._body))

    def _why_not(self) -> str:
        return "" if self.session.document.dataset.picture else _("These features are not the pixels of a picture.")

    def _choose(self, kind: SheetKind | None) -> None:
        self.session.set_view(sheet=kind)

    def _draw_again(self) -> None:
        self.session.set_view(sheet="samples", sample_seed=(self.session.view.sample_seed + 1) % 2**31)

    def refresh(self) -> None:
        self._body.setVisible(not self._why_not())
        if self._body.isHidden():
            return
        kind = self.session.view.sheet
        self._actions[kind].setChecked(True)
        self._list.show_value(kind)
        self._leave.setVisible(self.theme.presenting and self.session.fitter.hides_plane)  # else the tools have it
        self._arrange()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _arrange(self) -> None:
        room = self.width() - 2 * MARGIN
        if not self._leave.isHidden():
            room -= self._leave.sizeHint().width() + MARGIN
        fits = self._buttons.sizeHint().width() <= room
        self._buttons.setVisible(fits)
        self._list.setVisible(not fits)
