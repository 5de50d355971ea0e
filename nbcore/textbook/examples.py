"""Training lines, and the worked example that the textbook opens on."""

from typing import Literal, NamedTuple

from nbcore.results import Label

TextbookModel = Literal["worked", "multinomial", "bernoulli"]


class Example(NamedTuple):
    text: str
    label: Label


WORKED_EXAMPLES = (
    Example("hello you", "spam"),
    Example("you lost", "spam"),
    Example("absence", "ham"),
    Example("meeting late", "ham"),
)
WORKED_QUERY = "my meeting"
