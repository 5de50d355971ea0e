"""Messages with their hashes. These may NEVER change: users' libraries and backups hold them.

If a test of them fails, the code is wrong. Each has its identity, and then the hash that version
0.1.0 gave it.
"""

import base64

HEAD = (
    b'From: "Lima, Ana" <Ana@example.org>\nTo: bo@example.net\nSubject: Plans\n'
    b"Date: Mon, 2 Mar 2026 09:00:00 +0100\nMessage-ID: <1@example.org>\n"
)
RUSSIAN = "Здравствуйте, это письмо о нашей встрече"
PAGE = b"""<html><head><title>t</title><style>/* c */ .a > p, #b {display:none} .c i{color:#fff}
@media (max-width:600px){h1{display:none}} @media screen{u{font:0/0 a}} tr:nth-child(2){color:red}
@supports (display:grid){.hero{background:#111827}} [class~=d]{visibility:hidden}</style></head>
<h1>Sale &amp; more</h1><div class=a><p>one</p><div><p>two</div></div><p id=B>three
<p class=c>four <i>five</i><u>six</u><span class=d>seven <b style="visibility:visible">eight</b>
</span><div class=hero style="color:#fff">nine</div><a href="https://shop.example/">ten</a><br><br>
<img src=a.png alt=eleven><bdo dir=rtl>evlewt</bdo><ul><li>a<ol start=3><li>b<li>c</ol></ul>
<blockquote>d<p>e</blockquote><pre>f  g\n h</pre><table bgcolor=navy><td><font color=navy>i</font>
<td style="color:white;height:0;overflow:hidden">j</table><p style="opacity:1%">k
<p style="position:absolute;left:-999px">l<p style="max-height:0;overflow:hidden">m
<p style="text-indent:-99em">n<p style="clip-path:inset(100%)">o<p style="transform:scale(0)">p
<p style="font-size:2pt">q<p style="color:hsl(0,0%,99%)">r<p hidden>s<p>
>From here"""


def part(kind, body, encoding="8bit"):
    if encoding == "base64":
        body = base64.encodebytes(body)
    return f"Content-Type: {kind}\nContent-Transfer-Encoding: {encoding}\n\n".encode() + body


def multipart(kind, *parts):
    mark = b"\n--" + kind.encode()
    body = b"".join(mark + b"\n" + each for each in parts) + mark + b"--\n"
    return part(f"multipart/{kind}; boundary={kind}", body)


def text(words, codec, label):
    return HEAD + part(f"text/plain; charset={label}", words.encode(codec), "base64")


PLAIN = part("text/plain", b"Lunch?\n>From noon.\n")
PDF = part("application/pdf; name*=iso-8859-1''caf%E9.pdf", bytes(range(256)), "base64")
MESSAGES = {
    "plain": HEAD + PLAIN,
    "bare": b"To: bo@example.net\nCc: cy@example.net\nSender: ana@example.org (Ana)\n\nwords",
    "odd date": b"Date: 2026-03-02T13:00:00+01:00\nFrom: Ana Lima ana@example.org\n\nwords",
    "encoded headers": b"From: =?koi8-r?q?=E1=CE=C1_=3Ca=40b.example=3E?=\nReply-To: c@d.example\n"
    b"Subject: =?utf-8?q?Gr=C3?=\n =?utf-8?b?vMOfZQ==?=\n\nwords",
    "html": HEAD + part("text/html", PAGE),
    "html charset": HEAD + part("text/html", '<meta charset="koi8-r"><p>да'.encode("koi8-r")),
    "alternative": HEAD + multipart("alternative", PLAIN, part("text/html", b"<b>Lunch</b>?")),
    "picture only": HEAD + multipart("alternative", PLAIN, part("text/html", b"<img alt=a>")),
    "related": HEAD + multipart("related", PDF, part("text/html", b"<a href=u>here</a>")),
    "attachment": HEAD + multipart("mixed", PLAIN, PDF, part("text/csv; name=a.csv", b"1\n2")),
    "forwarded": HEAD + multipart("mixed", PLAIN, part("message/rfc822", HEAD + PLAIN)),
    "invitation": HEAD + part("text/calendar", b"BEGIN:VEVENT\nSUMMARY:Lunch\nEND:VEVENT\n"),
    "uuencoded": HEAD + b"\nSee:\nbegin 644 a\n%8V%FPZD \n`\nend\n",
    "quoted": HEAD + part("text/plain; charset=latin1", b"caf=E9 =\nnoir", "quoted-printable"),
    "flowed": HEAD + part("text/plain; format=flowed; delsp=yes", b"lot \ntery\n> a \n> b"),
    "enriched": HEAD + part("text/enriched", b"<bold>1 << 2</bold>"),
    "damaged": HEAD + part("text/plain", b"one two", "base64") + b"____\nList footer",
    "koi8": text(RUSSIAN, "koi8-r", "koi8-r"),
    "gb2312": text("朱镕基 发票", "gbk", "gb2312"),
    "iso-2022-jp": text("お知らせ", "iso2022_jp", "iso-2022-jp"),
    "utf-16": text("Grüße", "utf-16-be", "utf-16"),
    "utf-8 as latin-1": text("Grüße aus Köln", "utf-8", "iso-8859-1"),
    "wrong label": text(RUSSIAN, "cp1251", "utf-8"),
    "no label": "Subject: café crème\n\n".encode("cp1252") + RUSSIAN.encode("koi8-r"),
    "saved by an editor": "Subject: Grüße\r\n\r\nwords".encode("utf-16-be"),
}
HASHES = {
    "plain": ("1274697906cb0074458ccab62ca92563", "61c7aeafb604068d04a84a557b2324b3"),
    "bare": ("ecba0d9c725f21c3c554000eb2a38de6", "2c76f4e492413656d00e07c3690b4e6e"),
    "odd date": ("8479176958c91f5a159f1feda3e79575", "cba0e86e455153680f20d5a2c90f28c0"),
    "encoded headers": ("ae3e21de2aea38c29a5e498ed92f570c", "995b22273e0c300a548e643b4bf8dddd"),
    "html": ("c78f445a3dac5274cc45dee3aefefa16", "f053e4e43e9fa3c26a51f62e4a0fe04c"),
    "html charset": ("ef9d2ab544c83ef4742fbc79a850fb9e", "56a55e4cb600b1c880e9a76bf89fb98d"),
    "alternative": ("8e235598cb02335c5e76009ed515a521", "38b996d5a71ac74ae99911190dfc2ab6"),
    "picture only": ("4b52227b9e3e375d8d1c9d8385e28d80", "09a63c744e158299eeba23b02e9ccce7"),
    "related": ("f5fa5acd7ab235672be1bba810c72e22", "8726c3cc593dcc8f081471e5aaf08ddc"),
    "attachment": ("5ab36e462b073f954886e0689e9ce9ac", "61c7aeafb604068d04a84a557b2324b3"),
    "forwarded": ("ba36792503bf661245eea9e476f79a76", "cf4c64ca22574c3912b550af6ab51d88"),
    "invitation": ("ddc489ef049245b8ce5d3d1e544ef268", "09a63c744e158299eeba23b02e9ccce7"),
    "uuencoded": ("ce0633cedc7c9d6d8e94f1f21ad6a895", "a451899ac23c67360facca8576254cbf"),
    "quoted": ("f0c44fee9efe225a7ec95d7adccd5eb4", "1d97573c9096f45560c8f9efb10eedb4"),
    "flowed": ("1314b34b3c11211a3e5b0a574d20b995", "40925a12e2d442746e35de8e02578f7b"),
    "enriched": ("bef949e274c7469610b3d37bb539c0e6", "05e40f8f822f996927f8ad0ee0d9fb3b"),
    "damaged": ("90d38ff4dcf9b61a50776105c9fe4768", "e4519f9863500b5f0ed70fd2e2155327"),
    "koi8": ("1117c5c8bc72da3d5675046a0d34332d", "a50c4cb7744538bfe59fd80045f0a0ef"),
    "gb2312": ("14b99c6b896094bf2eb5fd34df6c13fa", "4911bfdb631ba7fca34186d7f0aa7d29"),
    "iso-2022-jp": ("e671cb9450571cdcafe319d7a5a6650f", "433c9bc64be9566e4daff5b02cbd4dc0"),
    "utf-16": ("4cc7a97a792c8c4c0da25e8744d1685e", "2583c20ae178d3d8c378e27123c154dd"),
    "utf-8 as latin-1": ("6dd60427026704cf28e65899a777bf41", "e729eb384fb1e39c265bcfaa819490b9"),
    "wrong label": ("dfafae9e899852e73f54085e3ed8284a", "a50c4cb7744538bfe59fd80045f0a0ef"),
    "no label": ("1383fb80b2947ae7c06ce9f7c33781d1", "e75f11c0da95b50eba67b1edf2796757"),
    "saved by an editor": ("5cfe410bf45abe2d1a88e54bd5ddb90d", "c14bfc6b205e29837bf9e5a564c18e3e"),
}
