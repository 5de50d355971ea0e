"""Header values and the sender, as format 1 read them."""

import re

from nbcore.mail.encoded_words import split_words
from nbcore.mail.format1.charsets import codec_for, decode_text

# The bounds keep a field full of unclosed quotes or brackets from costing quadratic time.
_QUOTED = r'"(?:[^"\\]|\\.){0,500}+"'
_COMMENT = r"\((?:[^()\\]|\\.|\([^()]{0,500}+\)){0,500}+\)"
_TOKEN = re.compile(
    rf'{_QUOTED}|{_COMMENT}|<[^<>]*+>|=\?[^?\s]*+\?.\?[^?]*+\?=|[^\s"(<,;:]++|\s++|.'
)
_USUAL = re.compile(rb'\s*+(?:"([^"\\]*+)"\s*+|([^"(<,;:@]*+))<([^\s<>():"]++)>\s*+')
_ESCAPE = re.compile(r"\\(.)")
_LONGEST_SENDER = 4_000


def decode_header(value: bytes, charset: str, guess: str) -> str:
    # A body in UTF-16 or UTF-7 says nothing of its headers, and UTF-8 needs no label.
    label = "" if codec_for(charset).startswith(("utf", "hz")) else charset
    text = value.decode("latin-1")
    if "=?" in text:
        words = split_words(value, codec_for)
        text = "".join(decode_text(data, label if of is None else of, guess) for of, data in words)
    elif not text.isascii() or "\x1b" in text or "\0" in text:
        text = decode_text(value.strip(), label, guess)
    return " ".join(text.split())


def read_sender(field: bytes, charset: str, guess: str) -> str:
    if usual := _USUAL.fullmatch(field):
        mailbox = usual[1] or usual[2] or b"", usual[3]
    elif found := _first_mailbox(field := field[:_LONGEST_SENDER]):
        mailbox = found
    else:
        text = decode_header(field, charset, guess)
        if b"=?" not in field or not (found := _first_mailbox(text.encode())):
            return text.strip('"<> ')
        mailbox, charset = found, ""
    name = decode_header(mailbox[0], charset, guess)
    address = decode_header(mailbox[1], "", guess).lower()
    return f"{name} <{address}>" if name and address else address or name


def _first_mailbox(field: bytes) -> tuple[bytes, bytes] | None:
    tokens: list[str] = []
    has_address = False
    for token in [*_TOKEN.findall(field.decode("latin-1")), ","]:
        if token in (",", ";") and has_address:
            name, address = _name_and_address(tokens)
            return name.encode("latin-1"), address.encode("latin-1")
        tokens.append(token)
        has_address = has_address or _is_address(token)
    return None


def _is_address(token: str) -> bool:
    return "@" in token and not token.startswith(('"', "(", "=?"))


def _name_and_address(tokens: list[str]) -> tuple[str, str]:
    candidates = [index for index, token in enumerate(tokens) if _is_address(token)]
    index = max(candidates, key=lambda index: (tokens[index].startswith("<"), index))
    address = tokens[index]
    if address.startswith("@") and index and tokens[index - 1].startswith('"'):
        index -= 1
        address = tokens[index] + address
    address = re.sub(rf"{_COMMENT}|[<> \t\n]", "", address).rpartition(":")[2]
    before = "".join(token[1:-1] if token[0] == '"' else token for token in tokens[:index])

    comment = next((token[1:-1] for token in tokens[index:] if token[0] == "("), "")
    return _ESCAPE.sub(r"\1", before.strip(" \t\n,;:") or comment), address
