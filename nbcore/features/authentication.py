"""Whether a message is from whom it says, by the receiving server's Authentication-Results."""

import re
from enum import IntEnum
from typing import NamedTuple

from nbcore.features.headers import Head
from nbcore.features.sites import site, site_in

_NAME = b"authentication-results"
_MOST_HEADERS, _MOST_BYTES = 12, 8000
_COMMENT_OR_QUOTED = re.compile(r'\((?:[^()]|\([^()]*+\))*+\)|"(?:[^"\\]|\\.)*+"')
_QUOTED_DOMAIN = re.compile(r'"(?:[^"]*@)?([\w.-]++)"')
_RESULT = re.compile(r"\s*+(spf|dkim|dmarc|compauth)(?:/\d)?\s*+=\s*+(\w++)")
_DOMAIN = re.compile(r"\s(?:header\.(?:d|i|from)|smtp\.mail(?:from)?)\s*+=\s*+(\S++)")
_STRICT_POLICY = re.compile(rb"\b(?:p|action|policy)=(?:o?reject|quarantine)")
# The name that a relay greets with says nothing of From, so its check is for no sender's site.
_RELAY = "."
_PASSES = ("pass", "bestguesspass")


class Authentication(IntEnum):
    VERIFIED = 1  # a check passed for From's own site
    UNVERIFIED = 2  # none did, as also happens to honest mail that was passed on
    FORGED = 3  # From's site disowns the message
    UNCHECKED = 4  # the server wrote no results


class Check(NamedTuple):
    method: str
    result: str
    site: str  # that it was made for, or "" if the server does not say


def authenticate(head: Head, sender_site: str) -> tuple[Authentication, list[Check]]:
    """The outcome, and the checks that it rests on."""
    if _NAME not in head:
        return Authentication.UNCHECKED, []
    checks = _servers_checks(head)
    outcome = _outcome(head, checks, sender_site)
    # Servers add their headers on top. Beneath From, the sender may have written it.
    is_above_from = b"from" not in head.names[: head.names.index(_NAME)]
    if is_above_from or outcome == Authentication.FORGED:
        return outcome, checks
    return Authentication.UNCHECKED, []


def _outcome(head: Head, checks: list[Check], sender_site: str) -> Authentication:
    if not checks:
        return Authentication.UNCHECKED
    own = {(method, result) for method, result, at in checks if at in (sender_site, "")}
    passed = {at for _, result, at in checks if result in _PASSES and at}
    if ("dmarc", "fail") not in own:
        if sender_site in passed or ("dmarc", "pass") in own:
            return Authentication.VERIFIED
        if ("spf", "fail") not in own:
            return Authentication.UNVERIFIED
    # Microsoft's own verdict allows for forwarders that it trusts.
    if ("compauth", "pass") in own or _is_from_a_list(head, passed):
        return Authentication.UNVERIFIED
    return Authentication.FORGED


def _is_from_a_list(head: Head, passed: set[str]) -> bool:
    """A list breaks its members' signatures. Where their site forbids that, it rewrites From."""
    posts_to = site_in(head.first(b"list-post").rpartition(b"mailto:")[2])
    return posts_to in passed and not any(map(_STRICT_POLICY.search, head.all(_NAME)))


def _servers_checks(head: Head) -> list[Check]:
    """Some servers write a header for each method, under several names at one site.

    The sender's own headers come after those. They show by naming another site, or by repeating
    a method. Past a Received line they might do neither, so no pass counts from there on.
    """
    checks: list[Check] = []
    servers: list[str] = []
    is_past_received = False
    for text, name in head.fields:
        is_past_received |= name == b"received" and bool(servers)
        if name != _NAME:
            continue
        server, found = _read(text.partition(b":")[2])
        servers.append(server)
        repeats = {each.method for each in found} & {each.method for each in checks}
        if server != servers[0] or repeats or len(servers) > _MOST_HEADERS:
            break
        checks += [each for each in found if not (is_past_received and each.result in _PASSES)]
        if not server:  # Microsoft gives no name, and writes one header
            break
    return checks


def _read(value: bytes) -> tuple[str, list[Check]]:
    """The site of the server that wrote a header, and its checks."""
    text = _COMMENT_OR_QUOTED.sub(_plain, value[:_MOST_BYTES].decode(errors="replace"))
    clauses = text.split(";")
    server = "" if "=" in clauses[0] else "".join(clauses[0].split()[:1])
    checks = []
    for clause in clauses:
        if found := _RESULT.match(clause):
            named = _DOMAIN.search(clause)
            at = site(named[1].rpartition("@")[2]) if named else ""
            is_relays = not at and found[1] == "spf" and "helo" in clause
            checks.append(Check(found[1], found[2], _RELAY if is_relays else at))
    return site(server), checks


def _plain(found: re.Match[str]) -> str:
    """Comments and quoted strings can hold what the sender chose, so only a domain is kept."""
    domain = _QUOTED_DOMAIN.fullmatch(found[0])
    return domain[1] if domain else " "
