"""Splits a head into its fields, and chooses those that may count as evidence."""

import re
from functools import lru_cache

# What a mail program or another filter wrote gives away the folder that a label came from, and a
# sender can forge it. Such headers are many, so they are known by family.
_WRITTEN_ABOUT_THE_MESSAGE = re.compile(
    rb"""
    spam | junk | virus | phish | malware | scan | filter | score | verdict | classif | bogosity
    | (white|black|grey|gray|allow|block)list | quarantine | label | folder | keyword | flag
    | status | authentication-results | received-spf | ^arc- | ^lines$ | ^content-length$
    | ^x-(hamlight | mozilla | gm- | gmail | google | account-key | uid | imap | apple | evolution
        | kmail | uniform-type | universally | ms-exchange | microsoft | forefront | message-info
        | message-delivery | sid- | auth | ymail | yahoofiltered | apparently | crm114 | razor
        | pyzor | dcc | proofpoint | barracuda | ironport | mimecast | cmae | cnfs | vade | vr-
        | ui- | gmx | pm- | me- | icloud | icl- | clx | sieve | amavis | sophos | sasi | eset
        | avast | avg | kse | klms | tm-as | text-classification | popfile | rbl | dnsbl | scl | pvl
        | brightmail | bigfish | asg- | ctch | mlf- | policyd | greymail | recommended-action | sa-
        | original-sender | tuid | seen | read | offlineimap | getmail | fetchmail | notmuch)
    """,
    re.VERBOSE,
)
# A mailing list says who it is a dozen times over, which drowns what the author wrote.
_LIST_BOILERPLATE = re.compile(
    rb"list-(?!id)|x-beenthere|x-mailman|errors-to|sender|precedence|x-loop"
    rb"|mailing-list|x-original-date"
)
_FIELD = re.compile(rb"^(([^\s:]{1,100}+)[ \t]*+:.*+\n(?:[ \t].*+\n)*+)", re.MULTILINE)
# These are read decoded, so that their encoding cannot hide their words.
_READ_ELSEWHERE = (b"subject", b"from")

# So that no header can crowd out the rest, each usual name has an allowance of its own, and all
# other names share one.
_ALLOWANCES = dict.fromkeys(
    b"to cc reply-to return-path delivered-to date message-id in-reply-to references list-id"
    b" mime-version content-type content-transfer-encoding x-mailer user-agent x-priority"
    b" dkim-signature".split(),
    3,
) | {b"received": 12, b"other": 12}
_FIELD_BYTES = 600

# Signatures and tracking codes never recur, and would only thin out the features that do.
_CODE_BYTES = bytes(chr(byte) in "abcdefghijklmnopqrstuvwxyz0123456789+/=_-" for byte in range(256))
_CODE_LENGTH = 28
_CODE_MARK = b"\1" * _CODE_LENGTH  # a quicker test than the pattern
_CODE = re.compile(rb"[\w+/=-]{%d,}+(?>(?:\n[ \t]++[\w+/=-]++(?=[;\n]))*)" % _CODE_LENGTH)

Field = tuple[bytes, bytes]  # a header's whole text, and its name


class Head:
    """A message's headers, in lower case."""

    def __init__(self, head: bytes) -> None:
        self.fields: list[Field] = _FIELD.findall(head.lower())
        self.names = [name for _, name in self.fields]
        self._first = dict(zip(reversed(self.names), reversed(self.fields), strict=True))

    def __contains__(self, name: bytes) -> bool:
        return name in self._first

    def first(self, name: bytes) -> bytes:
        """The topmost value, or nothing."""
        field = self._first.get(name)
        return field[0].partition(b":")[2] if field else b""

    def all(self, name: bytes) -> list[bytes]:
        if name not in self._first:
            return []
        return [text.partition(b":")[2] for text, each in self.fields if each == name]

    def evidence(self) -> list[Field]:
        """The fields that features are made from. Of too many, the lowest are the sender's own."""
        left = _ALLOWANCES.copy()
        chosen = []
        for field in reversed(self.fields):
            kind = _kind(field[1])
            if kind and left[kind]:
                left[kind] -= 1
                text = field[0]
                if len(text) > _FIELD_BYTES or _CODE_MARK in text.translate(_CODE_BYTES):
                    field = _CODE.sub(b"", text[: 10 * _FIELD_BYTES])[:_FIELD_BYTES], field[1]
                chosen.append(field)
        return chosen[::-1]


@lru_cache(maxsize=4096)
def _kind(name: bytes) -> bytes | None:
    """The allowance that a header draws on, or None if it is no evidence."""
    if (
        name in _READ_ELSEWHERE
        or _LIST_BOILERPLATE.match(name)
        or _WRITTEN_ABOUT_THE_MESSAGE.search(name)
    ):
        return None
    return name if name in _ALLOWANCES else b"other"
