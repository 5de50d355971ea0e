import pytest

from nbcore.mail import Link, parse


def read(html):
    return parse(b"Content-Type: text/html; charset=utf-8\n\n" + html.encode())


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("lot<!-- x -->te<b>r</b><x-y>y", "lottery"),
        ("<title>t</title><script>s</script><template>t</template>a \n b", "a b"),
        ("&lt;&eacute;&#x1F389;&#150;&amp&nbsp;&#xD800;&#0;", "<é🎉–& \ufffd\ufffd"),
        ("<h1>a</h1><p>b<br>c<br><br><br>d<div>e</div><div>f</div>", "a\n\nb\nc\n\nd\n\ne\nf"),
        ("a<span style='display:block'>b</span>c<div style='display:inline'>d</div>", "a\nb\ncd"),
        ("<table><tr><td>a<td>b<tr><th>c</table>d", "a b\nc\nd"),
        (
            "a<ul><li>b<ol start=3><li>c<li><p>d</ol><li>e</ul>f",
            "a\n\n• b\n  3. c\n\n  4. d\n\n• e\n\nf",
        ),
        (
            "a<blockquote>b<p>c<blockquote>d</blockquote></blockquote>e",
            "a\n\n> b\n>\n> c\n>\n> > d\n\ne",
        ),
        ("<pre>a  b\r\n  <b>c</b>  d\n\ne</pre>", "a  b\n  c  d\n\ne"),
        ("<div style='white-space:pre-wrap'>a\nb</div>", "a\nb"),
        ("<p>a</p></body></html>footer", "a\n\nfooter"),
        ("lot<span hidden> x </span>te<span style='font-size:0'> x </span>ry", "lottery"),
        (
            "<p style=font-size:0>" + "<b style='display:inline-block;font-size:9pt'>a</b>" * 2,
            "a a",
        ),
        ("buy<font color=white>x</font>now", "buy now"),
        ("<font>" * 3000 + "deep", "deep"),
        ("word \n" * 50_000, " ".join(["word"] * 50_000)),
    ],
    ids=lambda value: value[:30],
)
def test_layout(html, text):
    assert read(html).text == text


HIDING_STYLES = [
    "DISPLAY : None !important; display:block",
    "dis\\70 lay:/**/none",
    "display:none; font-family:'a;display:block'",
    "visibility:hidden",
    "opacity:0",
    "opacity:.01",
    "font-size:0",
    "font-size:1px",
    "font-size:0.1em",
    "font-size:5%",
    "font:0/0 a",
    "font:bold 1pt Arial",
    "max-height:0;overflow:hidden",
    "width:1px;height:1px;overflow:hidden",
    "position:absolute;left:-9999px",
    "position:fixed;top:-100em",
    "margin:0 0 0 -5000px",
    "text-indent:-9999px",
    "position:absolute;clip:rect(0, 0, 0, 0)",
    "clip-path:inset(100%)",
    "transform:scale(0)",
    "color:#FFF",
    "color:#fefefe",
    "color:transparent",
    "color:rgba(0,0,0,0)",
    "color:hsl(0, 0%, 100%)",
    "color:navy;background:rgb(0 0 128) no-repeat",
    "background-color:black",
]


@pytest.mark.parametrize("style", HIDING_STYLES)
@pytest.mark.parametrize(
    "template",
    [
        '<div style="%s"><i>secret</i></div>',
        "<style>.x{%s}</style><div class='a x'><i>secret</i></div>",
    ],
)
def test_hiding_styles(template, style):
    message = read(f"<p>shown</p>{template % style}")
    assert (message.text, message.hidden, message.markup) == ("shown", 6, "html body p")


@pytest.mark.parametrize(
    "html",
    [
        "<p hidden>secret</p>",
        "<dialog>secret</dialog>",
        "<input type=date value=secret><input style=width:0 value=secret>",
        "<p style='height:0;overflow:hidden;padding:x;min-height:x'>secret</p>",
        "<p style='display:none;&#0;display:block;\\0 display:block'>secret</p>",
        "<style>[x-apple]{color:inherit!important}</style><p style=color:#fff>secret</p>",
        "<style>p{display:none} [data-ogsc] p{display:block}</style><p>secret</p>",
        "<div style=background:#000><table><td>secret</table></div>",
        "<p style='display:none;display:x'>secret</p>",
        "<input type=HIDDEN value=secret><input type=checkbox value=secret>",
        "<div style=font-size:0><button style=font-size:inherit>secret</button></div>",
        "<p style='width:0;min-height:40px;overflow:hidden'>secret</p>",
        "<style>ul{display:none} li:hover ul{display:block}</style><li><ul>secret</ul></li>",
        "<style>p:first-child{display:block}</style><p style=display:none>secret</p>",
        "<style>#a{display:none} p:first-child{display:block}</style><p id=a>secret</p>",
        "<style>p{display:none} p:first-child{display:none;color:red}</style><p>secret</p>",
        "<style>@media print{p{background:#000}}</style><p style=color:#fff>secret</p>",
        "<style>@supports (a:b){.a{background:#000}}</style><p style=color:#fff>secret</p>",
        "<style>p:hover{background:#000}</style><p style=color:#fff>secret</p>",
        "<link rel=stylesheet href=//fonts.example/a><p style=color:#fff>secret</p>",
        "<style>p{display:none; b{color:red}}</style><p>secret</p>",
        "<font color=FFFFFF>secret</font>",
        "<table bgcolor=#102030><tr><td><font color=#102030>secret</font></table>",
        "<div style='display:none'><p style='display:block'>secret</p></div>",
        "<div style='opacity:0'><p style='opacity:1'>secret</p></div>",
        "<div style='font-size:0'><p style='font-size:2em'>secret</p></div>",
        "<p><b hidden>secret<p>reopened</b></p>",
        "<p id=X>secret</p><style><!-- #X, q {display:none} --></style>",
        "<style>u{display:none}</style><u>secret</u>",
        "<style>.a>p.b i{font-size:0}</style><div class=a><p class=b><b><i>secret</i></b></div>",
        "<style>#a{display:none} .a{display:block}</style><p id=a class=a>secret</p>",
        "<style>.a{display:none!important}</style><p class=a style='display:block'>secret</p>",
        "<style>@import 'a'; @media screen{p[class=a]{display:none}}</style><p class=a>secret</p>",
    ],
)
def test_hidden(html):
    assert read(f"{html}shown").text == "shown"


@pytest.mark.parametrize(
    "html",
    [
        "<div style='font-size:0'><p style='font-size:14px'>shown",
        "<div style='font-size:0'><p style='font:1rem/2 Arial'>shown",
        "<div style='font-size:0'><font size=1>shown",
        "<div style='visibility:hidden'><p style='visibility:visible'>shown",
        "<div style='color:white'><p style='color:#333'>shown",
        "<div style='color:white'><p style='background:#036'>shown",
        "<div style='color:white'><a href=u>shown",
        "<body bgcolor=black text=white>shown",
        "<table><td background=a.png><font color=white>shown",
        "<p style='color:#fff;background:#fff url(data:image/png;base64,AAAA)'>shown",
        "<p style='color:#fff;background:linear-gradient(rgb(0,0,0),red)'>shown",
        "<p style='color:#fff;background-color:var(--brand)'>shown",
        "<p style='color:#fff;background:rgba(0,0,0,.5)'>shown",
        "<p style='color:transparent;-webkit-background-clip:text'>shown",
        "<p style='color:#ccc;font:0.8em Arial;opacity:.5;line-height:0'>shown",
        "<p style='height:0;border-color:white;mso-hide:all;left:-9999px'>shown",
        "<p style='height:1%;overflow:hidden;margin:-10px auto'>shown",
        "<p style='height:0;padding-bottom:56%;overflow:hidden'>shown",
        "<table><td style='height:0;overflow:hidden'>shown",
        "<!--[if mso]>other<![endif]--><!--[if !mso]><!--><p>shown<!--<![endif]-->",
        "<style>.a{display:none}</style><p class=a style='display:block'>shown",
        "<style>.a{display:none} .a{display:block}</style><p class=a>shown",
        "<style>.a .b, .c>.b, i.b{display:none}</style><div class=c><div><p class=b>shown",
        "<style>.a td{background:#000}</style><table class=a><td style='color:#fff'>shown",
        "<style>tr:nth-child(odd){background:#000}</style><table><td style='color:#fff'>shown",
        "<style>p:hover, p::before, p:empty, u + p{display:none}</style><p>shown",
        "<style>@media (max-width:600px){p{display:none}}</style><p>shown",
        "<style>@media (prefers-color-scheme:dark){p{color:#fff}}</style><p>shown",
        "<style>p{display:none} @media (min-width:480px){p{display:block}}</style><p>shown",
        "<style media=print>p{display:none}</style><p>shown",
        "<p style='clip:rect(0,0,0,0)'>shown",
        "<p style='height:0;min-height:40px;overflow:hidden'>shown",
        "<p style='height:0;padding:20px;overflow:hidden'>shown",
        "<p style='display:table;height:0;overflow:hidden'>shown",
        "<p style='display:contents;opacity:0'>shown",
        "<p style='display:none;display:var(--a)'>shown",
        "<p style='-webkit-display:none'>shown",
        "<!doctype html><div style='font-size:0;color:#fff'><button>shown",
        "<div style='font-size:0'><input type=submit value=shown>",
        "<input type=button value=shown>",
        "<input placeholder=shown>",
        "<dialog open>shown",
        "<p style='&#0;visibility:hidden;\\0 visibility:hidden'>shown",
        "<font color=white><table><td>shown",
    ],
)
def test_visible(html):
    message = read(html)
    assert (message.text, message.hidden) == ("shown", 0)


@pytest.mark.parametrize(
    "before",
    [
        "<style>@supports (display:grid){.hero{background:#111}}</style>",
        "<style>@layer base{@container (width>1px){.hero{background-color:#111}}}</style>",
        "<style>@media (max-width:600px){.hero{background:#111}}</style>",
        "<style media='(prefers-color-scheme:dark)'>body{background:#111}</style>",
        "<style>div:first-child{background-image:url(a.png)}</style>",
        "<style>.hero::before{content:'';background:#111}</style>",
        "<style>.hero{background:#111; &:hover{color:red}}</style>",
        "<style>:is(.a, .hero){background:#111}</style>",
        "<style>.md\\:dark{background:#111}</style>",
        "<style>@import url(a.css);</style>",
        "<link rel=stylesheet href=a.css>",
        "<div style='box-shadow:inset 0 0 0 99px #111'>",
        "<div style='filter:invert(1)'>",
        "<v:rect fillcolor=#111>",
    ],
)
def test_white_text_shows_when_its_background_is_in_doubt(before):
    assert read(f"{before}<div class='hero md:dark' style=color:#fff>shown").text == "shown"


@pytest.mark.parametrize(
    ("query", "hides", "shows"),
    [
        ("all", True, True),
        ("only screen and (min-width: 480px)", True, True),
        ("print, (width >= 30em)", True, True),
        ("(min-width:9999px)", False, True),
        ("(max-width:9999px)", False, True),
        ("screen yahoo", False, True),
        ("(orientation:portrait)", False, True),
        ("not print", False, True),
        ("(max-width:600px) or (color)", False, True),
        ("only screen and (max-width: 600px)", False, False),
        ("(min-device-width:320px) and (max-device-width:480px) and (color)", False, False),
        ("(width < 600px)", False, False),
        ("(prefers-color-scheme: dark)", False, False),
        ("print", False, False),
    ],
)
@pytest.mark.parametrize("sheet", ["<style>@media %s{%s}</style>", "<style media='%s'>%s</style>"])
def test_media_queries(sheet, query, hides, shows):
    hidden = sheet % (query, "p{display:none}") + "<p>a"
    shown = sheet % (query, "p{display:block!important}") + "<p style=display:none>a"
    assert (not read(hidden).text, bool(read(shown).text)) == (hides, shows)


DOUBTFUL_RULES = [
    "p:last-child{%s}",
    "p:not(:hover){%s}",
    "p:not([lang]){%s}",
    "[checked] ~ p{%s}",
    "input:checked + p{%s}",
    ":is(p, q){%s}",
    "@supports (display:block){.c{%s}}",
    "@supports (display:block){p:last-child{%s}}",
    "body{.c{%s}}",
    ".c{@media (color){%s}}",
]


@pytest.mark.parametrize("rule", DOUBTFUL_RULES)
@pytest.mark.parametrize(
    ("hiding", "showing"),
    [
        ("display:none", "display:block"),
        ("display:none!important", "display:block!important"),
        ("visibility:hidden", "visibility:visible"),
        ("opacity:0", "opacity:1"),
        ("font-size:0", "font:12px a"),
        ("font-size:0", "font-size:inherit"),
        ("color:#fff", "color:#000"),
        ("max-height:0;overflow:hidden", "max-height:none"),
        ("height:0;overflow:hidden", "min-height:2em"),
        ("position:absolute;left:-9999px", "left:0"),
        ("text-indent:-9999px", "text-indent:0"),
    ],
)
def test_a_rule_in_doubt_shows_text_and_hides_none(rule, hiding, showing):
    page = "<input type=radio checked><p class=c>a"
    assert read(f"<style>p{{{hiding}}}</style>{page}").text == ""
    assert read(f"<style>p{{{hiding}}} {rule % showing}</style>{page}").text == "a"
    assert read(f"<style>{rule % hiding}</style>{page}").text == "a"


def test_a_rule_in_doubt_leaves_the_layout_alone():
    assert read("<style>b:empty{display:block}</style>lot<b>te</b>ry").text == "lottery"


@pytest.mark.parametrize(
    "style",
    [
        "height:0;overflow:hidden",
        "max-width:0;overflow:hidden",
        "text-indent:-9999px",
        "transform:scale(0)",
        "margin-top:-9999px",
    ],
)
def test_some_styles_hide_only_a_box(style):
    for box in ("display:block", "display:inline-block", "float:left", "position:absolute"):
        assert read(f"<span style='{style};{box}'>a").text == ""
    assert read(f"<span style='{style}'>a").text == "a"
    assert read(f"<div style='{style};display:inline'>a").text == "a"
    for trick in ("display:none", "opacity:0", "font-size:1px", "color:transparent"):
        assert read(f"<span style='{style};{trick}'>a").text == ""


@pytest.mark.parametrize(
    ("doctype", "text"),
    [
        ("", "a"),
        ('<!DOCTYPE HTML PUBLIC "-//W3C//DTD HTML 4.0 Transitional//EN">', "a"),
        ("<b></b><!doctype html>", "a"),
        ("\n<!-- a --><!DOCTYPE html>", ""),
    ],
)
def test_a_table_gets_its_size_back_in_quirks_mode(doctype, text):
    assert read(f"{doctype}<div style=font-size:0><table><td>a").text == text


def test_a_rule_in_doubt_hides_nothing():
    assert read("<style>@supports (a:b){p{display:none;background:#000}}</style><p>a").text == "a"


def test_a_visible_picture_gives_its_alt_text():
    message = read("a<a href=u><img src=b.png width=600 alt=' Half\n price '></a>c")
    assert (message.text, message.links) == ("a Half price c", [Link(2, 12, "u")])


@pytest.mark.parametrize(
    "attributes",
    [
        "hidden",
        "width=1",
        "height=0",
        "style=max-height:2px",
        "style=color:#fff",
        "style=font-size:0",
    ],
)
def test_alt_text_that_cannot_be_seen_gives_no_words(attributes):
    assert read(f"shown<img src=a.png alt=secret {attributes}>").text == "shown"


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("Your <bdo dir=RTL>(lluf) xo<b>bli</b>am</bdo> now", "Your mailbox (full) now"),
        ("<bdo dir=rtl>eno</bdo> <bdo dir=rtl>owt</bdo>", "one two"),
        ("<bdo dir=rtl>eerht <bdo dir=ltr>two</bdo> eno</bdo>", "one two three"),
        ("<style>i{unicode-bidi:bidi-override}</style><p dir=rtl><i>eno</i>", "one"),
        ("<p style='unicode-bidi:bidi-override;direction:rtl'>owt eno", "one two"),
        ("one &#8238;eerht\nowt&#8236; four", "one two three four"),
        ("a<b>&#8238;</b>", "a"),
        # None of these is shown backwards, so none may be read backwards.
        ("<p dir=rtl>one two", "one two"),
        ("<bdo dir=rtl><p>one two</p></bdo>", "one two"),
        ("<bdo dir=rtl><b style=display:inline-block>one</b></bdo>", "one"),
        ("<bdo dir=rtl><b dir=ltr>one</b></bdo>", "one"),
        ("<bdo dir=rtl><bdi>one</bdi></bdo>", "one"),
        ("<bdo dir=rtl>שלום</bdo>", "שלום"),
    ],
)
def test_direction_overrides(html, text):
    assert read(html).text == text


def test_links_and_images():
    message = read(
        "🎉 <a href=' u?a&amp;b '> one <b>two</b> </a><a name=x>three</a>"
        "<a href=v><img src=a.png></a><a href=empty></a>"
    )
    assert message.text == "🎉 one two three"
    assert message.links == [Link(2, 9, "u?a&b"), Link(15, 15, "v")]
    assert message.images == ["a.png"]


def test_hidden_links_and_images_are_left_out():
    message = read(
        "<div hidden><a href=u>x</a><img src=a></div>"
        "<div style='visibility:hidden'><a href=v><img src=b></a></div>"
        "<div style='font-size:0'><a href=w>x</a><img src=shown></div>"
    )
    assert (message.links, message.images, message.markup) == ([], ["shown"], "html body img")
