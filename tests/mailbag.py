"""Mail written for the tests: the same for the same number, and easy to tell apart."""

# ruff: noqa: SIM905
import random
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

SPAM_WORDS = (
    "winner prize claim lottery cash bonus offer cheap pills casino bitcoin urgent"
    " verify jackpot discount exclusive guaranteed million reward free"
).split()
HAM_WORDS = (
    "meeting agenda minutes project dinner garden weekend review draft lunch"
    " report budget holiday photos school library recipe concert train notes"
).split()
COMMON_WORDS = "the you and for with this your today please about now we have our".split()

_START = datetime(2026, 3, 2, 9, tzinfo=UTC)


def message(subject="Hello", body="Some words.", sender="Ana <ana@example.org>", hour=0, **headers):
    """One message as bytes. Other headers go on top: `content_type` becomes Content-Type."""
    fields = {name.replace("_", "-").title(): value for name, value in headers.items()}
    defaults = {
        "From": sender,
        "To": "bo@example.net",
        "Date": format_datetime(_START + timedelta(hours=hour)),
        "Subject": subject,
        "Content-Type": "text/plain; charset=utf-8",
    }
    fields |= {name: value for name, value in defaults.items() if name not in fields}
    head = "".join(f"{name}: {value}\n" for name, value in fields.items())
    return f"{head}\n{body}\n".encode()


def mbox(messages):
    separator = b"From ana@example.org Thu Dec 31 09:00:00 2026\n"
    return b"".join(separator + raw.replace(b"\nFrom ", b"\n>From ") + b"\n" for raw in messages)


def _written(kind, words, number):
    chance = random.Random(f"{kind}{number}")
    subject = " ".join(chance.sample(words, 3))
    body = " ".join(chance.choices(words + COMMON_WORDS, k=40))
    sender = f"{chance.choice(words)}{chance.randrange(30)}@{chance.choice(words)}.example"
    hour = 2 * number + (kind == "spam")
    return message(f"{subject} {number}", body, sender, hour, message_id=f"<{hour}@example.org>")


def spam(count, start=0):
    """A list of spam messages. Give `start` to get others."""
    return [_written("spam", SPAM_WORDS, number) for number in range(start, start + count)]


def ham(count, start=0):
    return [_written("ham", HAM_WORDS, number) for number in range(start, start + count)]


def add(library, messages, label="none"):
    """Import messages from a new mbox beside the library, and return the summary."""
    folder = library.path.parent
    path = folder / f"mail{len(list(folder.glob('mail*.mbox')))}.mbox"
    path.write_bytes(mbox(messages))
    return library.import_mail([path], label)
