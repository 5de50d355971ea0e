"""Small mail stores for the tests of sources, and ways to look at what is read from them."""

import gzip
import io
import tarfile
import zipfile

from nbcore.mail import parse
from nbcore.results import Skipped
from nbcore.sources import RawMessage, find_folders

SEPARATOR = b"From ana@example.org Mon Mar  2 09:00:00 2026\n"
THUNDERBIRD = b"From - Mon Mar 02 09:00:00 2026\n"
TAKEOUT = b"From 17@xxx Mon Mar 02 09:00:00 +0000 2026\n"
ARRIVED = 1772442000  # the time in those separators
RECEIVED = "Received: from a.example by mx.example.org with ESMTP\n"
MULTIPART = 'Content-Type: multipart/mixed; boundary="cut"\n'


def mail(subject, body="ordinary words\n", headers=""):
    return f"{headers}From: Ana <ana@example.org>\nSubject: {subject}\n\n{body}".encode()


def delivered(subject, body="ordinary words\n", top="", forged=""):
    """`top` goes where the receiving side writes, and `forged` where the sender does."""
    return mail(subject, body, f"{top}{RECEIVED}{forged}")


def mailbox(*messages, separator=SEPARATOR):
    return b"".join(separator + message + b"\n" for message in messages)


def emlx(message, flags=0, count=None):
    plist = f'<?xml version="1.0"?>\n<plist><dict><key>flags</key>\n<integer>{flags}</integer>'
    return b"%-10d\n%b%b</dict></plist>\n" % (count or len(message), message, plist.encode())


def write(root, files):
    for name, data in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(data)
    return root


def read(*paths):
    """Everything that the paths give, messages and skips alike."""
    folders, skipped = find_folders(paths)
    return [*skipped, *(item for folder in folders for item in folder.read())]


def by_subject(items):
    return {parse(item.raw).subject: item for item in items if isinstance(item, RawMessage)}


def subjects(items):
    return [parse(item.raw).subject for item in items if isinstance(item, RawMessage)]


def roles(items):
    return {subject: each.role for subject, each in by_subject(items).items()}


def wanted(items):
    return {subject for subject, each in by_subject(items).items() if each.flag == "ham"}


def labels(library):
    return {row.subject: row.label for row in library.messages()}


def reasons(items):
    return [item.reason for item in items if isinstance(item, Skipped)]


def zipped(files):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return data.getvalue()


def tarred(files):
    with tarfile.open(fileobj=(data := io.BytesIO()), mode="w") as archive:
        for name, content in files.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(content)
            archive.addfile(entry, io.BytesIO(content))
    return gzip.compress(data.getvalue(), mtime=0)
