from urllib.parse import quote

import pytest

from nbcore.mail import parse

TARGET = "https://club.example/a-b?c=1&d=%20#é"
QUOTED = quote(TARGET, safe="")
SAFE = "https://eur01.safelinks.protection.outlook.com/"


def links(body, kind="plain"):
    message = parse(f"Content-Type: text/{kind}; charset=utf-8\n\n{body}".encode())
    return [(message.text[start:end], url) for start, end, url in message.links]


@pytest.mark.parametrize(
    ("text", "address"),
    [
        ("🎉 See {}.", "https://club.example/a?b=c"),
        ("({}), or", "HTTP://club.example"),
        ("({})", "https://club.example/a_(b)"),
        ("<{}>", "ftp://club.example/"),
        ("[here]({})", "https://club.example/www.other.example"),
        ("请看{}。谢谢", "https://www.bücher.example"),
    ],
)
def test_a_bare_address_is_a_link(text, address):
    assert links(text.format(address)) == [(address, address)]


def test_www_needs_no_scheme():
    assert links("WWW.club.example/a, awww.no.example, a@www.no.example, www. http:// a") == [
        ("WWW.club.example/a", "http://WWW.club.example/a")
    ]


def test_an_anchors_text_is_no_second_link():
    page = (
        "www.a.example <a href=u>https://b.example</a> https://c.example<p hidden>http://d.example"
    )
    assert [url for _, url in links(page, "html")] == [
        "http://www.a.example",
        "u",
        "https://c.example",
    ]


@pytest.mark.parametrize(
    "url",
    [
        f"{SAFE}?url={QUOTED}&data=05",
        f"{SAFE}ap/w-59584e83/?url={QUOTED}",
        f"https://www.google.com/url?q={QUOTED}&sa=D",
        f"https://www.google.co.uk/url?sa=t&q=&url={QUOTED}",
        f"https://urldefense.proofpoint.com/v1/url?u={QUOTED}&k=a",
        "https://urldefense.proofpoint.com/v2/url?u=https-3A__club.example_a-2Db-3Fc-3D1-26d-3D-2520"
        "-23-C3-A9&d=a",
        "https://urldefense.com/v3/__https://club.example/a-b?c=1&d=*20**B__;JSPDqQ!!AbC!dEf$",
        f"{SAFE}?url={quote(f'https://www.google.com/url?q={QUOTED}', safe='')}",
    ],
)
def test_a_wrapped_link_has_its_real_target(url):
    assert links(url) == [(url, TARGET)]
    assert links(f'<a href="{url}">here</a>', "html") == [("here", TARGET)]


@pytest.mark.parametrize(
    "url",
    [
        f"https://eur01.safelinks.protection.outlook.com.bad.example/?url={QUOTED}",
        f"https://eur01.safelinks.protection.outlook.com@bad.example/?url={QUOTED}",
        f"https://bad.example/{SAFE}?url={QUOTED}",
        f"https://bad.example\\.safelinks.protection.outlook.com/?url={QUOTED}",
        f"{SAFE}?url={QUOTED}&URL=https://bad.example",
        f"{SAFE}#?url={QUOTED}",
        f"{SAFE}?url=javascript:a",
        f"{SAFE}?url=https://a%00",
        f"https://sites.google.com/url?q={QUOTED}",
        f"https://www.google.com/search?q={QUOTED}",
        "https://urldefense.com.bad.example/v3/__https://club.example__;!!a$",
    ],
)
def test_an_imitated_wrapper_stays_as_it_is(url):
    assert links(url) == [(url, url)]
