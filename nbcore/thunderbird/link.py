"""Native messaging: each frame is a four-byte length, and that much JSON."""

import sys
import time
from collections import deque
from contextlib import suppress
from itertools import count
from queue import Empty, SimpleQueue
from threading import Thread
from typing import BinaryIO, TypeVar

import msgspec

from nbcore.errors import HamlightError
from nbcore.thunderbird.protocol import Answer, Frame, Incoming

T = TypeVar("T")

MAX_FRAME_BYTES = 64_000_000
_MAX_SENT_BYTES = 1 << 20  # Thunderbird hangs up on more
_PATIENCE_SECONDS = 120
_DECODER = msgspec.json.Decoder(Incoming)


class ClosedError(Exception):
    """Thunderbird has hung up."""


class CommandError(HamlightError):
    """Thunderbird could not do what it was asked."""


class Link:
    def __init__(self, incoming: BinaryIO, outgoing: BinaryIO) -> None:
        self._incoming, self._outgoing = incoming, outgoing
        self._frames: SimpleQueue[Frame | str | None] = SimpleQueue()  # or a refusal, or the end
        self._put_off: deque[Frame] = deque()
        self._ids = count(1)
        Thread(target=self._read, daemon=True).start()

    def send(self, kind: str, **fields: object) -> None:
        data = msgspec.json.encode({"kind": kind, **fields})
        if len(data) > _MAX_SENT_BYTES:
            raise HamlightError("That is too much to show here. Use Hamlight's window.")
        try:
            self._outgoing.write(len(data).to_bytes(4, sys.byteorder) + data)
            self._outgoing.flush()
        except OSError:
            raise ClosedError from None

    def receive(self, seconds: float) -> Frame | None:
        return self._put_off.popleft() if self._put_off else self._next(seconds)

    def call(self, command: str, returns: type[T], **arguments: object) -> T:
        """Have the add-on do something. What else it sends meanwhile waits for `receive`."""
        id, deadline = next(self._ids), time.monotonic() + _PATIENCE_SECONDS
        self.send("command", id=id, command=command, arguments=arguments)
        while frame := self._next(max(deadline - time.monotonic(), 0)):
            if not isinstance(frame, Answer):
                self._put_off.append(frame)
            elif frame.id == id:
                if frame.error is not None:
                    raise CommandError(f"Thunderbird says: {frame.error[:500]}")
                try:
                    return msgspec.convert(frame.result, returns)
                except msgspec.ValidationError as error:
                    raise CommandError(f"The add-on's answer is malformed: {error}") from None
        raise CommandError("Thunderbird did not answer.")

    def _next(self, seconds: float) -> Frame | None:
        try:
            while isinstance(frame := self._frames.get(timeout=seconds), str):
                self.send("refused", reason=frame[:500])
        except Empty:
            return None
        if frame is None:
            self._frames.put(None)
            raise ClosedError
        return frame

    def _read(self) -> None:
        with suppress(OSError):
            while len(prefix := self._incoming.read(4)) == 4:
                self._frames.put(self._read_frame(int.from_bytes(prefix, sys.byteorder)))
        self._frames.put(None)

    def _read_frame(self, size: int) -> Frame | str:
        if size > MAX_FRAME_BYTES:
            while size and (skipped := self._incoming.read(min(size, 1 << 20))):
                size -= len(skipped)
            return f"The frame is past the limit of {MAX_FRAME_BYTES:,} bytes."
        try:
            frame: Frame = _DECODER.decode(self._incoming.read(size))
        except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
            return f"The frame is malformed: {error}"
        return frame
