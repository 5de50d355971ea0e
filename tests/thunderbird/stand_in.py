"""Stands in for Thunderbird and the add-on, so that the host's decisions can be tested quickly."""

from collections import deque
from itertools import count

import msgspec
from msgspec.structs import replace

from nbcore.mail import parse
from nbcore.thunderbird import protocol
from nbcore.thunderbird.host import Host
from nbcore.thunderbird.link import CommandError
from nbcore.thunderbird.protocol import Changed, Header, Look, Updated

USES = {"Inbox": ["inbox"], "Junk": ["junk"], "Kept": [], "Trash": ["trash"]}


class KilledError(BaseException):
    pass


class StandIn:
    """It is the host's `Link`. Mail is named by its subject."""

    def __init__(self, library):
        self.library, self.uses = library, dict(USES)
        self.headers, self.raws, self.ids = {}, {}, count(1)
        self.sent, self.commands = [], []
        self.before, self.after = {}, {}  # an error to raise once, by command
        self.restart()

    def restart(self):
        self.frames = deque()
        self.host = Host(self.library, self, self.library.path)

    def settle(self):
        for _ in range(500):
            is_busy = self.host.step(self.frames.popleft() if self.frames else None)
            if not is_busy and not self.frames:
                return
        raise AssertionError("the host never rests")

    def ask(self, kind, *arguments):
        self.frames.append(getattr(protocol, kind)(0, *arguments))
        self.settle()
        return next(each for each in reversed(self.sent) if each["kind"] == "reply")

    # What the user, the server and other filters do

    def put(self, raw, folder="Inbox", **marks):
        header = Header(next(self.ids), parse(raw).subject, folder, **marks)
        self.headers[header.id], self.raws[header.id] = header, raw
        return header

    def arrive(self, *mail, folder="Inbox", **marks):
        self.frames.append(Changed(come=[self.put(raw, folder, **marks) for raw in mail]))
        self.settle()

    def find(self, subject):
        return next(each for each in self.headers.values() if each.key == subject)

    def subjects(self, folder):
        return sorted(each.key for each in self.headers.values() if each.folder == folder)

    def change(self, subject, selected=False, **marks):
        header = replace(self.find(subject), **marks)
        self.headers[header.id] = header
        self.frames.append(Updated(header, "junk" in marks, selected))
        self.settle()

    def drag(self, subject, folder, selected=False):
        self.frames.append(replace(self._shift(self.find(subject).id, folder), selected=selected))
        self.settle()

    def move_elsewhere(self, subject, folder):
        """As a phone does: there is no event but a change in the counts."""
        self._shift(self.find(subject).id, folder)
        self.frames.append(Look())
        self.settle()

    # What the host asks

    def send(self, kind, **fields):
        self.sent.append(msgspec.to_builtins({"kind": kind, **fields}))

    def call(self, command, returns, **arguments):
        self.commands.append(command)
        if command in self.before:
            raise self.before.pop(command)
        if "id" in arguments and arguments["id"] not in self.headers:
            raise CommandError("not found")
        result = getattr(self, f"_{command}")(**arguments)
        if command in self.after:
            raise self.after.pop(command)
        return msgspec.convert(result, returns)

    def _accounts(self):
        folders = [{"id": name, "name": name, "uses": uses} for name, uses in self.uses.items()]
        return [{"id": "account1", "name": "bo@example.net", "folders": folders}]

    def _count(self, folder):
        return len(self.subjects(folder))

    def _list(self, folder):
        return {"messages": [each for each in self.headers.values() if each.folder == folder]}

    def _raw(self, id, key, limit):
        return self.raws[id][:limit]

    def _mark(self, id, key, tag, junk):
        old = self.headers[id]
        junk = old.junk if junk is None else junk
        self.headers[id] = replace(old, tags=(tag,) if tag else (), junk=junk)
        self.frames.append(Updated(self.headers[id]))
        return self.headers[id]

    def _move(self, ids, folder):
        self.frames.extend([self._shift(id, folder) for id in ids])
        return True

    def _shift(self, id, folder):
        old = self.headers.pop(id)
        new = replace(old, id=next(self.ids), folder=folder)
        self.headers[new.id], self.raws[new.id] = new, self.raws[id]
        return Changed([old], [new])
