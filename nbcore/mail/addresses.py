"""Names and addresses, read as leniently as mail programs show them."""

import re

from nbcore.mail.headers import decode_header

# The bounds keep a field full of unclosed quotes or brackets from costing quadratic time.
_QUOTED = r'"(?:[^"\\]|\\.){0,500}+"'
_COMMENT = r"\((?:[^()\\]|\\.|\([^()]{0,500}+\)){0,500}+\)"
_TOKEN = re.compile(
    rf'{_QUOTED}|{_COMMENT}|<[^<>]*+>|=\?[^?\s]*+\?.\?[^?]*+\?=|[^\s"(<,;:]++|\s++|.'
)
_USUAL = re.compile(rb'\s*+(?:"([^"\\]*+)"\s*+|([^"(<,;:@]*+))<([^\s<>():"]++)>\s*+')
_ESCAPE = re.compile(r"\\(.)")
_LONGEST_SENDER = 4_000
_LONGEST_LIST = 100_000  # bytes: some thousands of recipients


def read_sender(field: bytes, charset: str = "") -> tuple[str, str]:
    """The display name and lower-case address of the first mailbox in a From field."""
    if usual := _USUAL.fullmatch(field):
        return decode_header(usual[1] or usual[2] or b"", charset), decode_header(usual[3]).lower()
    field = field[:_LONGEST_SENDER]
    mailboxes = _mailboxes(field, charset)
    if not mailboxes and b"=?" in field:  # some senders encode the address along with the name
        mailboxes = _mailboxes(decode_header(field, charset).encode(), "")
    return mailboxes[0] if mailboxes else (decode_header(field, charset).strip('"<> '), "")


def addresses_in(field: bytes) -> list[str]:
    return [address for _name, address in _mailboxes(field[:_LONGEST_LIST], "") if "@" in address]


def _mailboxes(field: bytes, charset: str) -> list[tuple[str, str]]:
    """Each name and address. Names are decoded last, so that they cannot pose as addresses."""
    mailboxes = []
    tokens: list[str] = []
    has_address = False
    for token in [*_TOKEN.findall(field.decode("latin-1")), ","]:
        if token in (",", ";") and has_address:
            name, address = (text.encode("latin-1") for text in _name_and_address(tokens))
            mailboxes.append((decode_header(name, charset), decode_header(address).lower()))
            tokens, has_address = [], False
        else:
            tokens.append(token)
            has_address = has_address or _is_address(token)
    return mailboxes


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
