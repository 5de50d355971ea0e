"""Authentication-Results as providers write them, and as senders forge them."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from nbcore.features.provenance import Provenance
from nbcore.mail import parse

HOP = "Received: from out.bank.example by mx.example.net; Mon, 2 Mar 2026 09:00:00 +0000"
LIST = "List-Post: <https://groups.example/post>, <mailto:walks@club.example>"
BY_THE_LIST = "mx.example.net; spf=pass smtp.mailfrom=club.example; dmarc=fail (p={})"


def outcome(*above, below=()):
    def lines(values):
        others = ("Received", "List-", "X-")
        return [v if v.startswith(others) else f"Authentication-Results: {v}" for v in values]

    head = "\n".join([*lines(above), "From: Bank <notice@mail.bank.example>", *lines(below)])
    return Provenance(parse(f"{head}\n\nHello.\n".encode())).authentication.name.lower()


# Each has a place for the result, and one for the domain.
PROVIDERS = {
    "Gmail": [
        "mx.google.com;\n dkim={0} header.i=@{1} header.s=a;\n spf={0} (google.com: domain of"
        ' a@{1} designates 192.0.2.1) smtp.mailfrom="a=b@{1}";\n dmarc={0} (p=NONE) header.from={1}'
    ],
    "Outlook": [
        "spf={0} (sender IP is 192.0.2.1)\n smtp.mailfrom={1}; hotmail.com; dkim=none (message not"
        " signed)\n header.d=none;dmarc={0} action=none header.from={1};compauth={0} reason=100"
    ],
    "Yahoo": ["atlas.gq1.yahoo.com;\n dkim=perm_fail;\n dmarc={0}(p=NONE) header.from={1};"],
    "iCloud": [
        'bimi.icloud.com; bimi=skipped reason="insufficient dmarc"',
        "X-ARC-Info: policy=fail; arc=none",
        "dmarc.icloud.com; dmarc={0} header.from={1}",
        "dkim-verifier.icloud.com;\n\tdkim={0} (2048-bit key) header.d={1}",
        "spf.icloud.com; spf={0} smtp.mailfrom=a@{1}",
    ],
    "Fastmail": [
        "mx3.messagingengine.com;\n x-csa=none;\n x-ptr=pass smtp.helo=out.{1}",
        "mx3.messagingengine.com;\n bimi=none (No BIMI records found)",
        "mx3.messagingengine.com;\n arc=none (no signatures found)",
        "mx3.messagingengine.com;\n dmarc={0} policy.policy-from=p\n header.from={1}",
    ],
    "OpenDKIM and OpenDMARC": [
        "posteo.de; dmarc={0} (p=none dis=none) header.from={1}",
        "posteo.de;\n\tdkim={0} (2048-bit key; unprotected) header.d={1};\n\tdkim-atps=neutral",
    ],
    "Yandex": ["vla1.yandex.net; spf={0} smtp.mail=a@{1}"],
}


@pytest.mark.parametrize("provider", PROVIDERS)
@pytest.mark.parametrize(
    ("result", "domain", "expected"),
    [
        ("pass", "bank.example", "verified"),
        ("pass", "thief.test", "unverified"),
        ("none", "bank.example", "unverified"),
        ("fail", "bank.example", "forged"),
    ],
)
def test_providers(provider, result, domain, expected):
    headers = [header.format(result, domain) for header in PROVIDERS[provider]]
    assert outcome(HOP, *headers) == expected


@pytest.mark.parametrize(
    ("above", "expected"),
    [
        ([], "unchecked"),
        (["mx.example.net; auth=pass smtp.auth=ana"], "unchecked"),
        (["dmarc=bestguesspass header.from=bank.example"], "verified"),
        (["mx; dkim=fail header.d=bank.example; dkim=pass header.d=bank.example"], "verified"),
        (["mx; spf=fail smtp.mailfrom=bank.example; dkim=pass header.d=bank.example"], "verified"),
        (["mx; dkim=fail header.d=bank.example"], "unverified"),
        (["mx; spf=softfail smtp.mailfrom=bank.example"], "unverified"),
        (["mx; spf=pass smtp.helo=bank.example"], "unverified"),
        (["mx; spf=fail smtp.helo=a.host.test; spf=pass smtp.mailfrom=host.test"], "unverified"),
        (["mx; spf=fail smtp.helo=bank.example"], "unverified"),
        (["mx; spf=fail smtp.helo=a.host.test smtp.mailfrom=bank.example"], "forged"),
        (["mx; spf=fail"], "forged"),
        ([BY_THE_LIST.format("NONE"), LIST], "unverified"),
        ([BY_THE_LIST.format("REJECT"), LIST], "forged"),
        (["mx; dmarc=fail", LIST], "forged"),
    ],
)
def test_outcomes(above, expected):
    assert outcome(*above) == expected


@pytest.mark.parametrize(
    "above",
    [
        ["mx.example.net; dmarc=fail", "mx.example.net; dmarc=pass"],
        ["mx.example.net; spf=none", "mx.thief.test; dmarc=pass"],
        ["mx.example.net; spf=none", "mx.example.net; spf=pass; dmarc=pass"],
        ["mx.example.net; spf=none", HOP, "mx.example.net; dmarc=pass"],
        ["spf=none", "dmarc=pass"],
        ["mx; dmarc=pass; dmarc=fail"],
        ["mx; spf=none (of (a); dmarc=pass)"],
        ['mx; spf=pass smtp.mailfrom="a; dmarc=pass b"@thief.test'],
        ['mx; spf=pass smtp.mailfrom="a@bank.example"@thief.test'],
        ["mx; dkim=pass header.d=bank.example.thief.test"],
    ],
)
def test_a_sender_cannot_verify_itself(above):
    assert outcome(*above) in ("unverified", "forged")


def test_beneath_from_only_a_failure_counts():
    assert outcome(below=["mx; dmarc=pass"]) == outcome(below=["mx; dmarc=none"]) == "unchecked"
    assert outcome(below=["mx; dmarc=fail"]) == "forged"


PIECES = ["dmarc=pass", "dkim=pass header.d=bank.example", ";", " ", "(", ")", '"', "\\", "mx", "="]


@given(st.lists(st.lists(st.sampled_from(PIECES), max_size=8).map("".join), max_size=3))
def test_nothing_below_the_servers_failure_undoes_it(forged):
    assert outcome("mx; dmarc=fail header.from=bank.example", *forged) == "forged"
