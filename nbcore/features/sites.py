"""Host names, and the site that each belongs to: the domain that its owner registered."""

import re
from functools import cache, lru_cache

from publicsuffixlist import PublicSuffixList

from nbcore.mail.addresses import ascii_domain

ADDRESS = re.compile(r"[\w.+=-]{1,100}+@((?:[\w-]++\.)++[^\W\d_]{2,24})")
_HOST_IN_URL = re.compile(r"\s*[a-z][a-z0-9+.-]{1,15}:[/\\]{2}(?:[^/\\?#]*@)?([^/\\?#:\s]+)", re.I)
_HOST_IN_HEADER = re.compile(rb"(?:@|://)([\w.\x80-\xff-]++)")
_NAMED_DOMAIN = re.compile(r"(?<![\w.-])(?:[\w-]{1,63}\.){1,8}[^\W\d_]{2,24}(?![\w@-])")
_FILE_ENDING = re.compile("csv|docx?|gif|html?|ics|jpe?g|js|mp[34]|pdf|php|png|pptx?|txt|xlsx?")
_BARE_NAME = re.compile(r"(?!www\.)[\w.-]+\.([a-z]++)")
# Top-level domains that more often end a file's name, and those that only examples use.
_ALSO_FILE_ENDINGS = ("java", "md", "mov", "py", "sh", "zip")
_RESERVED_ENDINGS = ("example", "test")
_SAME_PROVIDER = {
    "googlemail.com": "gmail.com",
    **dict.fromkeys(("mac.com", "me.com"), "icloud.com"),
    **dict.fromkeys(("pm.me", "protonmail.com"), "proton.me"),
}
_FREE_MAIL = re.compile(
    r"""
    (aol | gmx | hotmail | live | outlook | yahoo | yandex) \. (com | net | (com?\.)? [a-z]{2})
    | (gmail | googlemail | icloud | me | mac | msn | ymail | rocketmail | protonmail | mail | email
        | usa | zoho | zohomail | fastmail | tutanota | tuta | qq | 163 | 126 | sina | naver
        | rediffmail | consultant) \. com
    | (proton | pm) \. me | (mail | inbox | bk | list | rambler) \. ru | (web | t-online) \. de
    | (laposte | daum | ukr) \. net | libero\.it | seznam\.cz | (wp | o2 | onet) \. pl
    """,
    re.VERBOSE,
)


@lru_cache(maxsize=4096)
def site(host: str) -> str:
    """By the Public Suffix List. An IP address, or a name that nobody can register, is its own."""
    name = ascii_domain(host[-300:]).strip(".")
    is_address = name[-1:].isdigit() or name.endswith("]")
    return name if is_address else _suffixes("xn--" in name).privatesuffix(name) or name


@cache
def _suffixes(with_other_scripts: bool) -> PublicSuffixList:
    """Spelling the other scripts' suffixes in ASCII triples the list's loading time."""
    return PublicSuffixList(accept_encoded_idn=with_other_scripts)


def ascii_address(address: str) -> str:
    """An address or a domain in its one spelling. Mail to "example.org." reaches the same place."""
    mailbox, at, domain = address.rpartition("@")
    return mailbox[-100:] + at + ascii_domain(domain[-300:]).removesuffix(".")


def site_in(value: bytes) -> str:
    """The site of the first address or web address in a header's value, or ""."""
    found = _HOST_IN_HEADER.search(value, 0, 1000)
    return site(found[1].decode(errors="replace")) if found else ""


def host_of(url: str) -> str:
    """Where a web address leads, or "" for other kinds of link."""
    found = _HOST_IN_URL.match(url)
    return ascii_domain(found[1][-100:]) if found else ""


@lru_cache(maxsize=4096)
def is_free_mail(site: str) -> bool:
    """Whether anyone can have an address there."""
    return bool(_FREE_MAIL.fullmatch(site))


def free_mailbox(address: str) -> str:
    """The same for all the spellings that a free mail provider delivers to one person."""
    name, _, domain = address.rpartition("@")
    name, domain = name.partition("+")[0], _SAME_PROVIDER.get(domain, domain)
    return f"{name.replace('.', '') if domain == 'gmail.com' else name}@{domain}"


def is_file_name(text: str) -> bool:
    """Whether a reader would take it for a file, as "photos.zip", and not for a site."""
    bare = _BARE_NAME.fullmatch(text.strip().lower())
    if not bare or bare[1] in _RESERVED_ENDINGS:
        return False
    suffix = _suffixes(False).publicsuffix(bare[0], accept_unknown=False)
    return suffix is None or suffix in _ALSO_FILE_ENDINGS


def domains_in(text: str) -> list[str]:
    """What a reader would take for domains in a name or in a link's text."""
    if "." not in text:
        return []
    # "J.Smith" is a name; a domain that a sender wants believed is written in lower case.
    endings = {name: name.rpartition(".")[2] for name in _NAMED_DOMAIN.findall(text[:200])}
    return [
        name
        for name, ending in endings.items()
        if not (ending.istitle() or _FILE_ENDING.fullmatch(ending.lower()))
    ]
