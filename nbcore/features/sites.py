"""Host names, and the site that each belongs to: the domain that its owner registered."""

from functools import cache

from publicsuffixlist import PublicSuffixList


def registered_form(host: str) -> str:
    """A host name in ASCII. Folding would turn a look-alike into the name that it imitates."""
    host = host[-100:].lower()
    if host.isascii():
        return host
    return ".".join(
        label if label.isascii() else f"xn--{label.encode('punycode').decode()}"
        for label in host.split(".")
    )


def site(host: str) -> str:
    """By the Public Suffix List. An IP address, or a name that nobody can register, is its own."""
    name = registered_form(host).strip(".")
    is_address = name[-1:].isdigit() or name.endswith("]")
    return name if is_address else _suffixes("xn--" in name).privatesuffix(name) or name


@cache
def _suffixes(with_other_scripts: bool) -> PublicSuffixList:
    """Spelling the other scripts' suffixes in ASCII triples the list's loading time."""
    return PublicSuffixList(accept_encoded_idn=with_other_scripts)
