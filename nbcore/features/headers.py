"""Chooses the headers that may count as evidence."""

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


@lru_cache(maxsize=4096)
def _is_evidence(name: bytes) -> bool:
    return not (
        name in _READ_ELSEWHERE
        or _LIST_BOILERPLATE.match(name)
        or _WRITTEN_ABOUT_THE_MESSAGE.search(name)
    )


def usable_fields(head: bytes) -> list[tuple[bytes, bytes]]:
    """The whole text and the name of each usable header, in lower case."""
    return [field for field in _FIELD.findall(head.lower()) if _is_evidence(field[1])]
