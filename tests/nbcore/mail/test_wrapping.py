"""Other filters' reports and tags. The report's shape is that of SpamAssassin 4.0."""

import pytest

from nbcore.mail import parse

FROM = "From: Ana <ana@example.org>\n"
OUTSIDE = "Received: from a.example (a.example [192.0.2.1])\n\tby mx.example.net with ESMTPS id 1\n"
FILTER = "Received: from localhost by mx.example.net\n\twith SpamAssassin (version 4.0.1);\n\tnow\n"
RESULTS = "Authentication-Results: mx.example.net; dmarc=pass\n"
ORIGINAL = f"{RESULTS}{OUTSIDE}{FROM}Subject: one\nContent-Type: text/html\n\n<p>cheap watches"


def wrapped(top=FILTER, original=ORIGINAL, kind="message/rfc822", sender=FROM, subject="[X] one"):
    return (
        f"{top}{sender}Subject: {subject}\nX-Spam-Flag: YES\n"
        'Content-Type: multipart/mixed; boundary="cut"\n\n'
        "--cut\nContent-Type: text/plain\n\nthe report\n"
        f"--cut\nContent-Type: {kind}; x-spam-type=original\nContent-Disposition: attachment\n\n"
        f"{original}\n--cut--\n"
    ).encode()


@pytest.mark.parametrize("kind", ["message/rfc822", "text/plain"], ids=["safe 1", "safe 2"])
@pytest.mark.parametrize(
    "later",
    [
        "",
        "Delivered-To: bo@example.net\nReceived: by mx.example.net (Postfix, from userid 5001)\n",
        "Received: from mx.example.net\n\tby imap.example.net with LMTP id 2\n",
        "Received: from pop.example.net [192.0.2.9] by home with POP3 (fetchmail-6.4)\n",
        "Received: from localhost (localhost [127.0.0.1])\n\tby mx.example.net with ESMTP id 3\n",
    ],
)
def test_a_report_gives_the_original(kind, later):
    raw = wrapped(later + FILTER, kind=kind)
    expected = parse((later + ORIGINAL).encode())
    assert parse(raw) == parse(raw.replace(b"\n", b"\r\n")) == expected


@pytest.mark.parametrize(
    "imitation",
    [
        wrapped(""),
        wrapped(OUTSIDE),
        wrapped(OUTSIDE + FILTER),
        wrapped("Received: by mx.example.net\n" + FILTER),
        wrapped("Received: from localhost ([192.0.2.1]) by mx.example.net with SMTP\n" + FILTER),
        wrapped("Received: from a (HELO [127.0.0.1]) (192.0.2.1) by mx with SMTP\n" + FILTER),
        wrapped("Received: from a with LMTP ([192.0.2.1]) by mx with ESMTP\n" + FILTER),
        wrapped(sender="From: eve@example.com\n"),
        wrapped(subject="the pitch"),
        wrapped(original=wrapped(OUTSIDE + FILTER).decode()),
    ],
)
def test_an_imitation_hides_nothing_and_forges_nothing(imitation):
    message = parse(imitation)
    assert message.text.startswith("the report")
    assert message.text.endswith("cheap watches")
    assert not message.header("authentication-results")
    assert (message.sender_address == "eve@example.com") == (b"eve@" in imitation)


@pytest.mark.parametrize(
    "tag",
    [
        *("***SPAM***", "*****SPAM(7.1)*****", "*** SPAM ***", "*SPAM*", "***SPAM 12.5***"),
        *("[SPAM]", "{Spam?}", "[Spam score: 5.2/5.0]", "[SUSPECTED SPAM]", "(possible spam)"),
        *("[***SPAM***]", "[SPAM:*****]", "[Junk]", "[Norton AntiSpam]", "<<SPAM>>", "[SPAM-HIGH]"),
        *("*** GMX Spamverdacht ***", "-- SPAM --", "++SPAM++", "SPAM:", "POSSIBLE SPAM:"),
        *("SPAM-LOW:", "[SPAM]:", "[SPAM] {Spam?}", "[?? Probable Spam]", "[!! SPAM]"),
    ],
)
def test_a_tag_is_not_part_of_the_subject(tag):
    assert parse(f"Subject: {tag} one *two*\n\n".encode()).subject == "one *two*"


@pytest.mark.parametrize(
    ("field", "subject"),
    [
        ("Re: [club] ***SPAM*** one", "Re: [club] one"),
        ("one [SPAM]", "one"),
        ("***SPAM*** *** one ***", "*** one ***"),
        ("[SPAM]=?utf-8?q?caf=C3=A9?=", "café"),
    ],
)
def test_a_tag_may_stand_anywhere(field, subject):
    assert parse(f"Subject: {field}\n\n".encode()).subject == subject


@pytest.mark.parametrize(
    "subject",
    ["[SPAM cheap watches]", "[Spambayes] one", "Spam: a history", "On spam", "a - spam - b"],
)
def test_other_words_are_no_tag(subject):
    assert parse(f"Subject: {subject}\n\n".encode()).subject == subject
