"""Today's mail: links, senders, authentication, attachments, and tricks that must not work."""

import pytest

from nbcore import Library
from tests import mailbag
from tests.nbcore.looking import MODELS, scores, signals, teach

HTML = "text/html; charset=utf-8"
GOOD_WORDS = " ".join(mailbag.HAM_WORDS * 3)


def html(body, **headers):
    return mailbag.message(body=body, content_type=HTML, **headers)


def link(address, text="Open it"):
    return html(f'<p>Your parcel is waiting. <a href="{address}">{text}</a></p>')


def multipart(kind, *parts):
    body = "".join(f"--b\nContent-Type: {head}\n\n{text}\n" for head, text in parts) + "--b--"
    return mailbag.message(body=body, content_type=f"multipart/{kind}; boundary=b")


def attached(name, content_type):
    part = f'{content_type}; name="{name}"\nContent-Transfer-Encoding: base64', "AAAA"
    return multipart("mixed", ("text/plain", "See the file."), part)


def checked(results):
    return mailbag.message(authentication_results=f"mx.example.net; {results}")


def shown(raw, field):
    """What a message shows in one field, once it has been learned."""
    with Library(None) as library:
        teach(library, [raw], [mailbag.message("Other", "Nothing alike.", "zed@else.test")])
        return list(signals(library, raw, field))


@pytest.mark.parametrize(
    ("field", "spam", "ham", "new_spam", "new_ham"),
    [
        (
            "link",
            *(link("https://parcel-fee.test/a"), link("https://post.example/a")),
            *(link("HTTP://post.example@Parcel-Fee.test:80/b"), link("https://post.example/b")),
        ),
        (
            "attachment",
            *(attached("invoice.exe", "application/x-msdownload"), attached("a.jpg", "image/jpeg")),
            *(attached("scan.exe", "application/x-msdownload"), attached("b.jpg", "image/jpeg")),
        ),
        (
            "authentication-results",
            *(checked("spf=fail; dmarc=fail"), checked("spf=pass; dmarc=pass")),
            *(checked("dmarc=fail header.from=b.test"), checked("dmarc=pass header.from=b.test")),
        ),
        (
            "image",
            *(html('<img src="https://pills.test/1">'), html('<img src="https://art.example/1">')),
            *(html('<img src="https://pills.test/2">'), html('<img src="https://art.example/2">')),
        ),
    ],
    ids=["link domains", "attachments", "authentication", "image-only mail"],
)
def test_a_signal_alone_tells_mail_apart(library, field, spam, ham, new_spam, new_ham):
    for number in range(5):
        top = b"Message-ID: <%d@example.org>\n"
        teach(library, [top % (2 * number) + spam], [top % (2 * number + 1) + ham])
    assert library.classify(new_spam).log_odds > 0 > library.classify(new_ham).log_odds
    for raw, sign in ((new_spam, 1), (new_ham, -1)):
        assert sign * sum(signals(library, raw, field).values()) > 0


@pytest.mark.parametrize(
    ("text", "address", "misleads"),
    [
        ("www.bank.example", "https://thief.test/", True),
        ("https://bank.example/login", "https://bank.example.thief.test/", True),
        ("bank.example", "https://bank.example@thief.test/", True),
        ("bank.co.uk", "https://thief.co.uk/", True),
        ("bank.example", "https://bаnk.example/", True),  # a Cyrillic а
        ("bank.example", "https://www.bank.example/", False),
        ("bank.co.uk", "https://online.bank.co.uk/", False),
        ("abc.de", "https://www.abc.de/", False),
        ("müller.example", "https://xn--mller-kva.example/", False),
        ("report.pdf", "https://files.example/1", False),
        ("Read more", "https://news.example/", False),
    ],
)
def test_link_text_that_names_another_domain(text, address, misleads):
    assert bool(shown(link(address, text), "link text")) == misleads


@pytest.mark.parametrize(
    ("sender", "at_odds"),
    [
        ('"service@bank.example" <x@thief.test>', True),
        ("bank.example support <x@thief.test>", True),
        ('"bank.example" <x@mail.bank.example>', False),
        ('"J.Smith" <js@example.org>', False),
        ('"ana.lopez" <ana.lopez@example.org>', False),
    ],
)
def test_a_display_name_at_odds_with_its_address(sender, at_odds):
    assert bool(shown(mailbag.message(sender=sender), "sender name")) == at_odds


def test_a_look_alike_domain_does_not_pass_for_the_real_one():
    assert shown(link("https://bаnk.example/"), "link") == ["xn--bnk-6cd.example"]
    assert "xn--bnk-6cd.example" in shown(mailbag.message(sender="a@bаnk.example"), "from")[0]


def test_image_only_mail_is_noticed():
    image = '<img src="cid:1">'
    assert shown(html(image), "layout").count("image only") == 1
    assert shown(html(image + GOOD_WORDS), "layout") == []


@pytest.fixture(scope="module")
def html_reader():
    """Its ham has the markup that tricks use, so that even their tags could pay."""
    with Library(None) as library:
        markup = '<div style="color:#333"><span><font color="navy">{}</font></span></div>'
        ham = [html(markup.format(GOOD_WORDS), hour=hour) for hour in range(5)]
        teach(library, mailbag.spam(10), mailbag.ham(10) + ham)
        yield library


@pytest.mark.parametrize(
    "hiding",
    [
        '<div style="display:none">{}</div>',
        '<span style="font-size:0">{}</span>',
        '<font color="white">{}</font>',
        '<div style="position:absolute;left:-9999px">{}</div>',
        '<div hidden><a href="https://garden.example/">{}</a></div>',
        "<!-- {} -->",
    ],
)
def test_hidden_text_does_not_move_spam_towards_ham(html_reader, hiding):
    pitch = "<p>winner claim your cash prize</p>"
    honest, padded = html(pitch), html(pitch + hiding.format(GOOD_WORDS))
    for model in MODELS:
        before, after = (html_reader.classify(raw, model).log_odds for raw in (honest, padded))
        assert after >= before - 1e-9


def test_a_decoy_plain_part_changes_nothing(html_reader):
    pitch = "winner claim your cash prize"
    honest, decoy = (
        multipart("alternative", ("text/plain", plain), (HTML, f"<p>{pitch}</p>"))
        for plain in (pitch, GOOD_WORDS)
    )
    assert scores(html_reader, [decoy]) == scores(html_reader, [honest])


WRITTEN_BY_OTHERS = (
    *("X-Spam-Status", "X-Spam-Flag", "X-Gmail-Labels", "X-Mozilla-Status", "X-Mozilla-Keys"),
    *("Status", "X-Status", "X-Keywords", "X-Hamlight", "X-Bogosity", "X-Rspamd-Action"),
    *("X-DSPAM-Result", "X-CRM114-Status", "X-Virus-Scanned", "X-Forefront-Antispam-Report"),
    *("X-MS-Exchange-Organization-SCL", "X-SA-Exim-Mail-From", "X-Brightmail-Tracker"),
    *("X-UID", "Received-SPF", "ARC-Authentication-Results"),
)


def test_what_filters_and_mail_programs_wrote_is_never_evidence(library):
    stamps = "".join(f"{name}: No,\n\tclean\n" for name in WRITTEN_BY_OTHERS).encode()
    teach(library, mailbag.spam(5), [stamps + raw for raw in mailbag.ham(5)])
    (spam,) = mailbag.spam(1, start=5)
    assert scores(library, [stamps + spam]) == scores(library, [spam])
