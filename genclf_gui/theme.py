"""The window's colours and sizes, light or dark, for a monitor or a projector; and putting them into effect."""

from __future__ import annotations

from dataclasses import dataclass, replace

from PySide6.QtCore import QLibraryInfo, QTranslator
from PySide6.QtGui import QColor, QFont, QFontDatabase, QFontInfo, QPalette
from PySide6.QtWidgets import QApplication, QWidget

from core.language import CJK_FAMILIES, language, set_language
from core.plane.colours import Paper
from core.plane.marks import Style

from .preferences import AUTOMATIC, Preferences

PROJECTOR = 4 / 3  # the least scale in presentation mode
PROJECTED_LINES = 1.22  # how much heavier lines are then, beyond the scale
DEEPEST_SHADE = 0.35  # the opacity of the colour behind a table's cell, which leaves its number readable
THUMBNAIL = 0.45  # the scale of markers and lines in the gallery
Role = QPalette.ColorRole


@dataclass(frozen=True)
class Theme:
    """Its colours meet WCAG 2 at level AA: a contrast of 4.5 for text, and of 3 for controls and marks."""

    paper: Paper
    window: str
    field: str
    muted: str
    rule: str  # lines that only divide
    edge: str  # the outline of a field or a check box
    accent: str
    tint: str  # behind what is selected
    warning: str
    error: str
    scale: float = 1.0  # of text, and of all that is sized to it
    presenting: bool = False

    @property
    def ink(self) -> str:
        return self.paper.ink

    @property
    def stroke(self) -> float:
        """What lines and markers are multiplied by."""
        return self.scale * PROJECTED_LINES if self.presenting else self.scale

    def bright(self, colour: str) -> str:
        """A class's colour, as it is drawn on this paper."""
        return self.paper.bright(colour)

    def plot_style(self, thumbnail: bool = False) -> Style:
        size = THUMBNAIL if thumbnail else 1.0
        return Style(
            self.paper,
            self.muted,
            marker_scale=size * self.scale,
            line_scale=size * self.stroke,
            annotation_scale=size * self.stroke,
            text_scale=self.scale,
            thumbnail=thumbnail,
            on_screen=True,
        )

    def px(self, length: float) -> int:
        return round(length * self.scale)

    def font(self, larger: float = 1.0) -> QFont:
        font = QFontDatabase.systemFont(QFontDatabase.SystemFont.GeneralFont)
        font.setFamilies([QFontInfo(font).family(), *CJK_FAMILIES])  # or the fallback may be a brush script
        font.setPixelSize(self.px(12 * larger))
        return font

    def palette(self) -> QPalette:
        palette = QPalette(QColor(self.window), QColor(self.window))
        for colour, roles in (
            (self.ink, (Role.WindowText, Role.Text, Role.ButtonText, Role.ToolTipText, Role.HighlightedText)),
            (self.field, (Role.Base, Role.ToolTipBase, Role.Button)),
            (self.window, (Role.AlternateBase,)),
            (self.muted, (Role.PlaceholderText,)),
            (self.tint, (Role.Highlight,)),
            (self.accent, (Role.Link, Role.Accent)),
            (self.rule, (Role.Mid,)),
        ):
            for role in roles:
                palette.setColor(role, QColor(colour))
        faded = QColor(self.muted)
        faded.setAlpha(150)
        for role in (Role.WindowText, Role.Text, Role.ButtonText):
            palette.setColor(QPalette.ColorGroup.Disabled, role, faded)
        return palette

    def style_sheet(self) -> str:
        """Qt's own outlines are too faint. A styled check box loses its margin, which `min-height` gives back."""
        outline = f"border: 1px solid {self.edge}; border-radius: 2px"
        return f"""
        QCheckBox::indicator:unchecked:enabled, QAbstractItemView::indicator:unchecked {{
            {outline}; width: 12px; height: 12px }}
        QCheckBox {{ min-height: {self.px(19)}px }}
        QLineEdit {{ {outline}; padding: 1px 0 }}
        QLineEdit:focus {{ border-color: {self.accent} }}
        QLineEdit:disabled {{ border-color: {self.rule} }}
        QAbstractSpinBox QLineEdit, QComboBox QLineEdit {{ border: none; padding: 0 }}
        QCheckBox:focus, QPushButton:focus, QComboBox:focus {{ color: {self.accent} }}
        QLabel[role="section"] {{ color: {self.muted}; font-weight: bold; font-size: {self.px(11)}px }}
        QLabel[role="quiet"] {{ color: {self.muted} }}
        QLabel[role="warning"] {{ color: {self.warning}; font-weight: bold }}
        QLabel[role="error"] {{ color: {self.error} }}
        QFrame[role="card"] {{ background: {self.tint}; border: none }}
        QToolButton {{ border: 1px solid transparent; border-radius: 5px; padding: 3px 4px }}
        QToolButton:hover {{ background: {self.rule} }}
        QToolButton:checked {{ background: {self.tint}; border-color: {self.accent} }}
        QToolButton:focus {{ border-color: {self.ink} }}
        QToolButton::menu-indicator {{ image: none }}
        QTabWidget::pane {{ border: none; border-top: 1px solid {self.rule} }}
        QTabBar::tab {{ padding: 8px 3px; color: {self.muted}; border: none; border-bottom: 2px solid transparent }}
        QTabBar::tab:selected {{ color: {self.ink}; border-bottom-color: {self.accent} }}
        QTabBar::tab:focus {{ background: {self.tint} }}
        QTableView[role="results"] {{ gridline-color: {self.window} }}
        QTableView[role="results"] QHeaderView::section, QTableView[role="results"] QTableCornerButton::section {{
            background: {self.window}; color: {self.muted}; border: none; padding: 0 3px }}
        QTableView[role="results"] QHeaderView {{ background: {self.window} }}
        QProgressBar {{ background: {self.rule}; border: none }}
        QProgressBar::chunk {{ background: {self.accent} }}
        QSplitter::handle {{ background: {self.rule} }}
        QStatusBar {{ border-top: 1px solid {self.rule} }}
        QStatusBar::item {{ border: none }}
        QSlider::groove:horizontal {{ height: 4px; background: {self.rule}; border-radius: 2px }}
        QSlider::handle:horizontal {{ width: 12px; margin: -4px 0; border-radius: 6px; background: {self.accent} }}
        QSlider::handle:horizontal:focus {{ background: {self.ink} }}
        QSlider::handle:horizontal:disabled {{ background: {self.rule} }}
        """


LIGHT = Theme(
    paper=Paper(least_contrast=3),
    window="#f5f6f8",
    field="#ffffff",
    muted="#5d6779",
    rule="#d5d9e0",
    edge="#838b9a",
    accent="#2360c4",
    tint="#dce8fb",
    warning="#8a5a00",
    error="#b3261e",
)
DARK = Theme(
    paper=Paper(background="#181b21", ink="#e8ebf0", depth=0.34, void="#3a3f49", neutral="#e8ebf0", least_contrast=4.5),
    window="#22262e",
    field="#343a46",
    muted="#aeb6c4",
    rule="#4a5261",
    edge="#828b9b",
    accent="#8ab8ff",
    tint="#29446f",
    warning="#f0c060",
    error="#ff9a90",
)


def chosen_theme(preferences: Preferences, presenting: bool) -> Theme:
    scale = preferences.text_size / 100
    if presenting:
        scale = max(scale, PROJECTOR)
    return replace(DARK if preferences.dark else LIGHT, scale=scale, presenting=presenting)


def has_chinese_font() -> bool:
    return bool(QFontDatabase.families(QFontDatabase.WritingSystem.SimplifiedChinese))


def apply_appearance(window: QWidget, preferences: Preferences, presenting: bool) -> Theme:
    """Puts the chosen language and theme into effect."""
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    set_language(preferences.locale)
    if language() == "zh" and preferences.choice("language") == AUTOMATIC and not has_chinese_font():
        set_language("en")  # without a font, Chinese would show as empty boxes
    _translate_qt(app)
    theme = chosen_theme(preferences, presenting)
    if app.style().name() != "fusion":  # the one style that follows a palette on every system
        app.setStyle("fusion")
    app.setPalette(theme.palette())
    app.setFont(theme.font())
    window.setFont(app.font())
    window.setStyleSheet(theme.style_sheet())
    return theme


def _translate_qt(app: QApplication) -> None:
    """For Qt's own file and colour dialogs."""
    translator = app.findChild(QTranslator, "qtbase")
    if translator is None:
        translator = QTranslator(app)
        translator.setObjectName("qtbase")
    folder = QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)
    if language() == "zh" and translator.load("qtbase_zh_CN", folder):
        app.installTranslator(translator)
    else:
        app.removeTranslator(translator)
