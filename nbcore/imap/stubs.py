"""Plans the download of a large message without its large attachments."""

from typing import Any

LARGE_MESSAGE_BYTES = 1_000_000
_LARGE_PART_BYTES = 250_000

# A section to ask the server for, or bytes that go between two.
Piece = str | bytes


def pieces_of(structure: Any) -> list[Piece] | None:
    """From a BODYSTRUCTURE. None if it leaves nothing out, or is not understood."""
    try:
        is_worth_it = structure.is_multipart and _has_large_file(structure)
        return ["HEADER", *_pieces(structure, "")] if is_worth_it else None
    except (AttributeError, LookupError, TypeError, ValueError):
        return None


def _pieces(part: Any, section: str) -> list[Piece]:
    if not _has_large_file(part):
        return [section]
    if not part.is_multipart:
        return []
    parameters = dict(zip(map(bytes.lower, part[2][::2]), part[2][1::2], strict=True))
    delimiter = b"--" + parameters[b"boundary"]
    pieces: list[Piece] = []
    for number, child in enumerate(part[0], 1):
        inner = f"{section}.{number}".lstrip(".")
        pieces += [delimiter + b"\r\n", f"{inner}.MIME", *_pieces(child, inner), b"\r\n"]
    return [*pieces, delimiter + b"--\r\n"]


def _has_large_file(part: Any) -> bool:
    """Text and forwarded messages are read, so they are always fetched."""
    if part.is_multipart:
        return any(map(_has_large_file, part[0]))
    return part[0].lower() not in (b"text", b"message") and int(part[6]) > _LARGE_PART_BYTES
