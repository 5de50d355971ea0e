"""An account as the tests use it, and mail that is found by its subject."""

from nbcore.imap import account_sync
from nbcore.imap.connection import Connection
from tests import mailbag
from tests.dovecot import PASSWORD


def spam(subject, **headers):
    body = " ".join(mailbag.SPAM_WORDS * 2)
    return mailbag.message(subject, body, "prize1@casino.example", **headers)


def ham(subject, **headers):
    body = " ".join(mailbag.HAM_WORDS * 2)
    return mailbag.message(subject, body, "lunch1@garden.example", **headers)


def row_of(library, subject):
    (row,) = [row for row in library.messages() if row.subject == subject]
    return row


def find_junk(server, secret):
    return dict(map(reversed, account_sync.list_folders(server, secret)))["junk"]


class Synced:
    def __init__(self, library, mail, server=None):
        self.library = library
        self.mail = mail
        self.server = server or mail.server
        self.id = library.accounts.add(self.server).id

    def connect(self):
        return Connection(self.server, PASSWORD)

    def sync(self, **options):
        with self.connect() as connection:
            return self.sync_over(connection, **options)

    def sync_over(self, connection, **options):
        return account_sync.sync(self.id, connection, lambda job: job(self.library), **options)

    def start_moving(self):
        self.library.rescore()  # as the command does
        previewed = [row.id for row, _ in self.library.accounts.preview(self.id)]
        self.library.accounts.start_moving(self.id, previewed)

    def mark(self, subject, label):
        self.library.mark([row_of(self.library, subject).id], label)

    def label(self, subject):
        return row_of(self.library, subject).label

    def log(self):
        return self.library.accounts.log(self.id)

    @property
    def moving(self):
        return self.library.accounts.get(self.id).moving
