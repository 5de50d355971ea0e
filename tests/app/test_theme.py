from PySide6.QtGui import QIcon

from app.theme.painting import icon


def test_a_disabled_icon_is_fainter_and_no_lighter():
    def ink(mode):
        image = icon("undo").pixmap(20, 20, mode).toImage()
        pixels = (image.pixelColor(x, y) for x in range(20) for y in range(20))
        return max(pixels, key=lambda colour: colour.alpha())

    enabled, disabled = ink(QIcon.Mode.Normal), ink(QIcon.Mode.Disabled)
    assert disabled.alpha() < enabled.alpha() / 2
    assert disabled.lightness() <= enabled.lightness() + 3
