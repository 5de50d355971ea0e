"""The manual's Markdown pages, as the HTML that Qt can show."""

import re
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from markdown_it import MarkdownIt

from .. import resources

_FOR_CONTRIBUTORS = ("architecture", "building")
_LINK_FOR_CONTRIBUTORS = re.compile(rf"\[([^\]]+)\]\(({'|'.join(_FOR_CONTRIBUTORS)})\.md[^)]*\)")
# In reading order. Any others follow these.
_FIRST = (
    "using",
    "sources",
    "connecting",
    "accounts",
    "thunderbird",
    "storage",
    "commands",
    "models",
    "textbook",
    "measurements",
)


class ManualPage(NamedTuple):
    name: str  # of its file, which links use
    title: str
    markdown: str

    def html(self) -> str:
        parser = MarkdownIt("commonmark", {"html": False}).enable("table")
        tokens = parser.parse(self.markdown)
        for token, following in pairwise(tokens):
            if token.type == "heading_open":
                token.attrSet("id", _anchor(following.content))
        return str(parser.renderer.render(tokens, parser.options, {}))


def read_pages() -> list[ManualPage]:
    paths = sorted(resources.MANUAL.glob("*.md"), key=_place)
    return [_read(path) for path in paths if path.stem not in _FOR_CONTRIBUTORS]


def _read(path: Path) -> ManualPage:
    markdown = _LINK_FOR_CONTRIBUTORS.sub(r"\1 (docs/\2.md in the source)", path.read_text("utf-8"))
    return ManualPage(path.name, markdown.partition("\n")[0].lstrip("# "), markdown)


def _place(path: Path) -> tuple[int, str]:
    return (_FIRST.index(path.stem) if path.stem in _FIRST else len(_FIRST), path.stem)


def _anchor(heading: str) -> str:
    """As GitHub makes them, so that one link serves there and here."""
    return re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-")
