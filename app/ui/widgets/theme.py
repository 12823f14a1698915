"""The colours, light and dark, and the style sheet that uses them."""

from dataclasses import asdict, dataclass
from pathlib import Path
from string import Template

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication

from handcue import assets

ICONS = assets.FOLDER / "icons"


@dataclass(frozen=True)
class Colours:
    window: str
    card: str
    control: str
    border: str
    text: str
    muted: str
    accent: str
    on_accent: str
    tint: str  # the accent, faint enough to lie behind text
    good: str
    danger: str


LIGHT = Colours(
    window="#f3f4f8",
    card="#ffffff",
    control="#e9ebf2",
    border="#d5d8e3",
    text="#191b24",
    muted="#5d6375",
    accent="#5546e8",
    on_accent="#ffffff",
    tint="#e7e4ff",
    good="#13753f",
    danger="#bd2838",
)
DARK = Colours(
    window="#15161c",
    card="#20222b",
    control="#2d303c",
    border="#3a3e4d",
    text="#f0f1f6",
    muted="#a3a8ba",
    accent="#a39bff",
    on_accent="#15122e",
    tint="#322f58",
    good="#5ddb94",
    danger="#ff8a94",
)


def colours() -> Colours:
    """Those in use. Read them when painting, since the theme can change."""
    return DARK if QApplication.palette().window().color().lightness() < 128 else LIGHT


def _palette(theme: Colours) -> QPalette:
    palette, role = QPalette(QColor(theme.control), QColor(theme.window)), QPalette.ColorRole
    for colour, roles in (
        (theme.card, (role.Base, role.ToolTipBase)),
        (theme.window, (role.AlternateBase,)),
        (theme.text, (role.WindowText, role.Text, role.ButtonText, role.ToolTipText)),
        (theme.muted, (role.PlaceholderText,)),
        (theme.accent, (role.Highlight, role.Accent, role.Link)),
        (theme.on_accent, (role.HighlightedText,)),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(theme.muted))
    return palette


def apply_theme(choice: str) -> None:
    """`choice` is "light", "dark" or "system"."""
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    system_is_dark = application.styleHints().colorScheme() == Qt.ColorScheme.Dark
    theme = DARK if choice == "dark" or (choice == "system" and system_is_dark) else LIGHT
    points = application.font().pointSizeF()
    sheet = Template(Path(__file__).with_name("theme.qss").read_text(encoding="utf-8")).substitute(
        asdict(theme), icons=ICONS.as_posix(), small=f"{0.92 * points:.1f}pt", large=f"{1.6 * points:.1f}pt"
    )
    if not application.styleSheet():
        application.setStyle("Fusion")
    if sheet != application.styleSheet():
        application.setPalette(_palette(theme))
        application.setStyleSheet(sheet)
