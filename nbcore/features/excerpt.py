"""What the models read of a long text: both ends, so that padding cannot hide the pitch."""

from typing import NamedTuple

from nbcore.results import Span

# Reading more was no more accurate, and left more spam unsure.
_START, _END = 1500, 1000


class Excerpt(NamedTuple):
    text: str
    skipped: int = 0  # how much further on in the whole its second part stands

    @classmethod
    def of(cls, whole: str) -> "Excerpt":
        skipped = len(whole) - (_START + 1 + _END)
        return cls(f"{whole[:_START]} {whole[-_END:]}", skipped) if skipped > 0 else cls(whole)

    def in_whole(self, span: Span) -> Span:
        start, end = span
        return (start + self.skipped, end + self.skipped) if start > _START else span
