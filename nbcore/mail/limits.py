"""How much one message may ask of the parser. Each limit lies far above real mail."""

from nbcore.errors import LimitError

MAX_MESSAGE_BYTES = 200_000_000
MAX_HEADER_LINES = 20_000
MAX_HEADER_BYTES = 2_000_000
MAX_MIME_DEPTH = 100
MAX_MIME_PARTS = 10_000
MAX_HTML_DEPTH = 5_000
MAX_HTML_TAGS = 1_000_000
MAX_HTML_NAMES = 10_000
MAX_STYLE_STEPS = 5_000_000


def past_limit(limit: int, what: str) -> LimitError:
    return LimitError(f"the message is past the limit of {limit:,} {what}")
