import numpy as np
import pytest
from PySide6.QtGui import QColor

from handcue.app.ui.widgets.theme import DARK, LIGHT


def contrast(*pair):
    """As WCAG 2 defines it."""
    rgb = np.array([QColor(colour).getRgbF()[:3] for colour in pair])
    darker, lighter = sorted(
        np.where(rgb <= 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4) @ (0.2126, 0.7152, 0.0722)
    )
    return (lighter + 0.05) / (darker + 0.05)


@pytest.mark.parametrize("theme", [LIGHT, DARK])
def test_all_text_can_be_read(theme):
    for text in (theme.text, theme.muted, theme.accent, theme.good, theme.danger):
        for ground in (theme.window, theme.card, theme.control, theme.tint):
            assert contrast(text, ground) >= 4.5, (text, ground)
    assert contrast(theme.on_accent, theme.accent) >= 4.5
