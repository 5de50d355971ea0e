"""Decodes the pictures that a message carries, within limits that are checked first."""

from PySide6.QtCore import QBuffer, QByteArray, QSize, Qt
from PySide6.QtGui import QImage, QImageReader

MOST_PIXELS = 50_000_000  # of one message's pictures together
LARGEST_SHOWN = QSize(1200, 2400)
# By their first bytes. Qt reads others too, such as SVG, which can refer to files.
_FORMATS = {b"\x89PNG": b"png", b"\xff\xd8\xff": b"jpeg", b"GIF8": b"gif"}


class PictureDecoder:
    def __init__(self) -> None:
        self._room = MOST_PIXELS

    def decode(self, content: bytes) -> QImage | None:
        kind = next((kind for mark, kind in _FORMATS.items() if content.startswith(mark)), None)
        if not kind:
            return None
        buffer = QBuffer()
        buffer.setData(QByteArray(content))
        reader = QImageReader(buffer, QByteArray(kind))
        reader.setAutoDetectImageFormat(False)
        reader.setAutoTransform(True)
        size = reader.size()
        if size.isEmpty() or size.width() * size.height() > self._room:
            return None
        self._room -= size.width() * size.height()
        if size.boundedTo(LARGEST_SHOWN) != size:
            reader.setScaledSize(size.scaled(LARGEST_SHOWN, Qt.AspectRatioMode.KeepAspectRatio))
        image = reader.read()
        return None if image.isNull() else image
