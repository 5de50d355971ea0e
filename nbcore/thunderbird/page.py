"""What the add-on's own page shows, and what its buttons do."""

from nbcore.account_values import INTO_JUNK, Reason
from nbcore.results import Row
from nbcore.thunderbird.listing import role_of
from nbcore.thunderbird.mailboxes import Mailboxes
from nbcore.thunderbird.protocol import (
    SPAM_TAG,
    Folder,
    Header,
    Learn,
    Lesson,
    Preview,
    Request,
    Start,
    Stop,
    Undo,
)
from nbcore.thunderbird.reading import Reader

_MOVES_SHOWN = 30


def answer(mailboxes: Mailboxes, request: Request) -> object:
    library = mailboxes.library
    if isinstance(request, Preview):
        library.rescore()
        return [_line(*each) for each in library.accounts.preview(request.account)]
    if isinstance(request, Learn):
        _learn(mailboxes, request.folders)
    elif isinstance(request, Start):
        library.accounts.start_moving(request.account, request.approved, request.kept)
    elif isinstance(request, Stop):
        library.accounts.stop_moving(request.account)
    elif isinstance(request, Undo):
        library.accounts.undo_moves(request.account, [request.move])
    stats = library.stats()
    return {
        "spam": stats.spam,
        "ham": stats.ham,
        "needs": {"spam": stats.needs.spam, "ham": stats.needs.ham},
        "waiting": sum(len(listing.older) for listing in mailboxes.listings()),
        "accounts": [_account(reader) for reader in mailboxes.readers.values()],
    }


def _learn(mailboxes: Mailboxes, lessons: dict[str, Lesson]) -> None:
    for reader in mailboxes.readers.values():
        for id in lessons.keys() & reader.folders.keys():
            listing = reader.follow(reader.folders[id])
            for header in listing.headers.values():
                is_doubtful = lessons[id] == "ham" and _may_be_spam(header, listing.role)
                listing.older[header.id] = "auto" if is_doubtful else lessons[id]


def _may_be_spam(header: Header, role: str) -> bool:
    return header.junk or SPAM_TAG in header.tags or (role == "inbox" and not header.read)


def _account(reader: Reader) -> dict[str, object]:
    accounts, id = reader.library.accounts, reader.account.id
    account = accounts.get(id)
    return {
        "id": id,
        "name": account.server.username,
        "moving": account.moving,
        "trouble": account.trouble,
        "work": accounts.workload(id)._asdict(),
        "folders": [
            {"id": folder.id, "name": folder.name, "lessons": lessons}
            for folder in reader.folders.values()
            if (lessons := _lessons(folder))
        ],
        "log": [
            {**_line(move.message, move.reason), "move": move.id, "undoable": move.undoable}
            for move in accounts.log(id, _MOVES_SHOWN)
        ],
    }


def _lessons(folder: Folder) -> list[str]:
    """What may be learned from it, the likeliest first. An empty one means nothing."""
    choices = {
        "junk": ["spam", ""],
        "inbox": ["", "ham"],
        "sent": ["auto", ""],
        "other": ["", "ham", "spam", "auto"],
    }
    return choices.get(role_of(folder), [])


def _line(row: Row, reason: Reason) -> dict[str, object]:
    text = {"sender": row.sender[:80], "subject": row.subject[:120]}
    return {"id": row.id, **text, "to": "Junk" if reason in INTO_JUNK else "Inbox"}
