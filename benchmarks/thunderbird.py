"""Times the add-on's host, as a process, with a stand-in for Thunderbird on its pipes.

usage: python -m benchmarks.thunderbird INDEX      (a corpus's index; prints a table)
"""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median, quantiles

import msgspec

from benchmarks.mailboxes import build_library, stream
from nbcore import Library
from nbcore.thunderbird import ADDON_ID
from nbcore.thunderbird.protocol import Changed, Explain, Header, Overview

LIBRARY, INBOX, TIMED = 10_000, 2_000, 100
FOLDERS = [{"id": "Inbox", "name": "Inbox", "uses": ["inbox"]}]


class Pipes:
    def __init__(self, host: subprocess.Popen) -> None:
        self.host = host
        self.mail: list[tuple[Header, bytes]] = []

    def add(self, raw: bytes) -> Header:
        self.mail.append((Header(len(self.mail), str(len(self.mail)), "Inbox"), raw))
        return self.mail[-1][0]

    def send(self, frame: object) -> None:
        data = msgspec.json.encode(frame)
        self.host.stdin.write(len(data).to_bytes(4, sys.byteorder) + data)
        self.host.stdin.flush()

    def serve_until(self, wanted: str) -> dict:
        """Answer commands until that one, or a frame of that kind, has come."""
        while True:
            size = int.from_bytes(self.host.stdout.read(4), sys.byteorder)
            frame = json.loads(self.host.stdout.read(size))
            if frame["kind"] == "command":
                result = self.result(frame["command"], frame["arguments"].get("id"))
                self.send({"kind": "answer", "id": frame["id"], "result": result})
            if wanted in (frame["kind"], frame.get("command")):
                return frame

    def result(self, command: str, id: int | None) -> object:
        if command == "accounts":
            return [{"id": "account1", "name": "ana@example.org", "folders": FOLDERS}]
        if command == "list":
            return {"messages": [header for header, _ in self.mail]}
        return len(self.mail) if command == "count" else self.mail[id][command == "raw"]

    def seconds(self, frame: object, until: str) -> float:
        time.sleep(0.1)  # the host finishes with the last one
        start = time.perf_counter()
        self.send(frame)
        self.serve_until(until)
        return time.perf_counter() - start


def measure(index: Path, library: Path) -> dict[str, list[float]]:
    build_library(index, LIBRARY, library)
    line = [sys.executable, "-m", "app.launcher", "--library", library, "thunderbird", "host"]
    pipe = subprocess.PIPE
    with subprocess.Popen([*line, library, ADDON_ID], stdin=pipe, stdout=pipe) as host:
        pipes = Pipes(host)
        inbox = [pipes.add(raw) for raw, _ in stream(index, INBOX)]
        for _ in inbox:
            pipes.serve_until("raw")
        pipes.seconds(Overview(0), "reply")
        bar = [pipes.seconds(Explain(0, header), "reply") for header in inbox[:TIMED]]
        spam = [raw for raw, is_spam in stream(index, 10 * TIMED, LIBRARY) if is_spam]
        with Library(library, read_only=True) as opened:  # ham gets no mark to wait for
            marked = [raw for raw in spam if opened.classify(raw).verdict == "spam"][:TIMED]
        arrivals = [pipes.seconds(Changed(come=[pipes.add(raw)]), "mark") for raw in marked]
        return {"Answer the bar": bar, "Store, score and mark new spam": arrivals}


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        print("| The host's time to | Median | 95th percentile |\n| --- | --- | --- |")
        for name, times in measure(Path(sys.argv[1]), Path(home, "library.db")).items():
            usual, slow = median(times) * 1000, quantiles(times, n=20)[-1] * 1000
            print(f"| {name} | {usual:.0f} ms | {slow:.0f} ms |")
