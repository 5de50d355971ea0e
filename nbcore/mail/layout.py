"""Works out a message's shape when it is opened, and finds the pictures that it carries."""

from urllib.parse import unquote

from nbcore.mail.body import read_body
from nbcore.mail.headers import find_header
from nbcore.mail.mime import Part, read_parts
from nbcore.mail.shape import Picture, Piece
from nbcore.mail.smime import open_signed
from nbcore.mail.transfer import decode_transfer
from nbcore.mail.wrapping import without_report

MOST_HTML_BYTES = 2_000_000
MOST_TAGS = 30_000
MOST_PICTURES = 40
MOST_PICTURE_BYTES = 20_000_000  # of all together, as they are encoded


def read_shape(raw: bytes, text: str, with_pictures: bool = False) -> list[Piece]:
    """The pieces that lay out `text`, the message's own. With none, it is shown as it is."""
    parts = open_signed(without_report(read_parts(raw)))
    pages = [part for part in parts if "html" in part.content_type]
    if sum(page.end - page.start for page in pages) > MOST_HTML_BYTES:
        return []
    if sum(page.content().count(b"<") for page in pages) > MOST_TAGS:
        return []
    body = read_body(parts, shaped=True)
    if body.text != text:
        return []
    files = {_source(part, number): part for number, part in enumerate(parts) if _is_picture(part)}
    placed = [piece for piece in body.shape if isinstance(piece, Picture)]
    unplaced = files.keys() - {unquote(picture.source) for picture in placed}
    attached = [Picture(len(text), len(text), source) for source in files if source in unplaced]
    shape: list[Piece] = []
    room, places = MOST_PICTURE_BYTES, MOST_PICTURES * with_pictures
    for piece in [*body.shape, *attached]:
        if isinstance(piece, Picture) and (found := _encoded(piece.source, files)):
            encoded, encoding = found
            piece = piece._replace(is_carried=True)
            if places and len(encoded) <= room:
                room, places = room - len(encoded), places - 1
                piece = piece._replace(content=decode_transfer(bytes(encoded), encoding))
        shape.append(piece)
    return shape


def _is_picture(part: Part) -> bool:
    return part.content_type.startswith("image/") and part.end > part.start


def _source(part: Part, number: int) -> str:
    name = find_header(part.head, "content-id").strip(b" \t\r\n<>").decode(errors="replace")
    return f"cid:{name or number}"


def _encoded(source: str, files: dict[str, Part]) -> tuple[memoryview, str] | None:
    if source.startswith("data:image/") and ";base64," in source:
        return memoryview(source.partition(",")[2].encode()), "base64"
    part = files.get(source) or files.get(unquote(source))
    return (memoryview(part.raw)[part.start : part.end], part.encoding) if part else None
