"""A stretch of a message's body as its reader sees it."""

from dataclasses import dataclass, field

from nbcore.mail.message import Attachment, Link
from nbcore.mail.shape import Piece


@dataclass(slots=True)
class Passage:
    text: str = ""
    links: list[Link] = field(default_factory=list)
    images: list[str] = field(default_factory=list)
    markup: list[str] = field(default_factory=list)
    hidden: int = 0
    files: list[Attachment] = field(default_factory=list)  # that were pasted into the text
    shape: list[Piece] = field(default_factory=list)

    def is_blank(self) -> bool:
        return not (self.text or self.images or self.files)


def join_passages(passages: list[Passage]) -> Passage:
    """One after another, with a blank line between."""
    if len(passages) == 1:
        return passages[0]
    whole = Passage(text="\n\n".join(passage.text for passage in passages if passage.text))
    length = 0
    for passage in passages:
        offset = length + 2 if length and passage.text else length
        whole.links += [
            Link(start + offset, end + offset, url) for start, end, url in passage.links
        ]
        whole.shape += [
            piece._replace(start=piece.start + offset, end=piece.end + offset)
            for piece in passage.shape
        ]
        whole.images += passage.images
        whole.markup += passage.markup
        whole.files += passage.files
        whole.hidden += passage.hidden
        length = offset + len(passage.text)
    whole.markup = list(dict.fromkeys(whole.markup))
    return whole
