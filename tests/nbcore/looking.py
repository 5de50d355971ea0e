"""Ways to put mail into a library and to see what it then holds."""

from contextlib import closing

import apsw

from nbcore.mail import parser
from nbcore.sources import RawMessage

MODELS = ("combined", "multinomial", "bernoulli", "logistic")


def receive(library, messages, **facts):
    """Store messages with no undo entry, and return their ids."""
    return library.receive([RawMessage(raw, "server", **facts) for raw in messages])


def teach(library, spam=(), ham=()):
    """Click on each message."""
    for label, messages in (("spam", spam), ("ham", ham)):
        library.mark(receive(library, messages), label)


def labels(library):
    ids = sorted(library.ids().tolist())
    return dict(zip(ids, library.labels(ids), strict=True))


def counts(library):
    stats = library.stats()
    return stats.spam, stats.ham, library.words(limit=1_000_000)


def scores(library, messages):
    return [library.classify(raw, model).log_odds for model in MODELS for raw in messages]


def signals(library, raw, field):
    """The evidence in one field, from text to weight."""
    evidence = library.explain(raw).evidence
    return {each.text: each.weight for each in evidence if each.field == field}


def sql(path, statements, arguments=()):
    """Go behind the library's back."""
    with closing(apsw.Connection(str(path))) as connection:
        return connection.execute(statements, arguments).fetchall()


def write(path, contents):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(contents)
    return path


def count_parsing(monkeypatch):
    """A list that gains an item for each message that this process parses from now on."""
    # Compiled modules call each other directly, so this watches a step that is not compiled.
    parsed, step = [], parser.open_signed
    monkeypatch.setattr(parser, "open_signed", lambda parts: parsed.append(1) or step(parts))
    return parsed
