"""The mail in format-1-used.db.zst and in its backup of labels, which the released code wrote.

With these files in /mail, it imported Junk, Inbox and Sent, and watched and read Inbox. It marked
the Russian message ham and the first scan ham, and removed the HTML offer. Last, it imported Old
and undid that.
"""

from tests import mailbag

RUSSIAN = mailbag.message("Letter", "Привет, как дела? Приходи к нам на ужин в субботу.").replace(
    b"; charset=utf-8", b""
)
RUSSIAN = RUSSIAN.decode().encode("koi8-r")
OFFER = mailbag.message(
    "Offer",
    '<p>Buy <a href="https://shop.example/">now</a><img src="a.png" alt="Sale"><i hidden>no</i>',
    content_type="text/html",
)
SCANS = [
    mailbag.message(
        "Scan",
        f"--b\n\nAttached.\n--b\nContent-Type: application/pdf\n\npage {number}\n--b--",
        content_type="multipart/mixed; boundary=b",
    )
    for number in range(3)
]
FOLDERS = {
    "Junk": mailbag.spam(6),
    "Inbox": [RUSSIAN, OFFER, *SCANS, *mailbag.ham(3)],
    "Sent": [mailbag.message("Mine", sender="me@example.org")],
    "Old": mailbag.ham(2, start=10),
}


def write_all(folder):
    folder.mkdir(exist_ok=True)
    for name, mail in FOLDERS.items():
        (folder / name).write_bytes(mailbag.mbox(mail))
