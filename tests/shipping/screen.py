"""A virtual X display, used from outside the program: real clicks and keys in, pixels out."""

import shutil
import subprocess
import time
from contextlib import contextmanager

import numpy as np
import pytest

WIDTH, HEIGHT = 1280, 720
PATIENCE_SECONDS = 120
# Left, top, right, bottom.
READER = (545, 75, 975, 650)
LARGE_BARS = (1040, 140, 1215, 235)  # a restored window stands a title bar lower
ROW_BARS = (455, 130, 515, 650)
DIALOGS = {
    "ctrl+i": "Import Mail",
    "ctrl+comma": "Settings",
    "ctrl+slash": "Keyboard Shortcuts",
    "F1": "Hamlight Manual",
}


def eventually(condition):
    """The first true value of `condition()`."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (value := condition()):
        assert time.monotonic() < deadline, "what the test waited for never happened"
        time.sleep(0.1)
    return value


class Screen:
    def __init__(self, folder):
        if not (shutil.which("Xvfb") and shutil.which("xdotool")):
            pytest.skip("Xvfb and xdotool are not installed")
        self._frame = folder / "Xvfb_screen0"
        options = ["-screen", "0", f"{WIDTH}x{HEIGHT}x24", "-nolisten", "tcp", "-noreset"]
        self._server = subprocess.Popen(
            ["Xvfb", "-displayfd", "1", "-fbdir", folder, *options], stdout=subprocess.PIPE
        )
        self.display = f":{int(self._server.stdout.readline())}"

    def __enter__(self):
        return self

    def __exit__(self, *details):
        with self._server:
            self._server.terminate()

    @contextmanager
    def running(self, command):
        """Waits for the window to show a message, and afterwards quits it as a user would."""
        with subprocess.Popen(command) as program:
            try:
                eventually(lambda: program.poll() is not None or self.has_window("Hamlight"))
                assert program.poll() is None, "the program ended without opening its window"
                eventually(
                    lambda: self.coloured(LARGE_BARS, "spam") + self.coloured(LARGE_BARS, "ham")
                )
                self.focus("Hamlight")
                yield
                self.focus("Hamlight")
                self.press("ctrl+q")
                assert program.wait(PATIENCE_SECONDS) == 0
            finally:
                program.kill()

    def visit_everything(self):
        """Open each page and dialog of the window."""
        for place in range(9, 0, -1):
            before = self.pixels()
            self.press(f"ctrl+{place}")
            eventually(lambda before=before: not np.array_equal(before, self.pixels()))
        for key, title in DIALOGS.items():
            self.press(key)
            self.focus(title)
            self.press("Escape")
            eventually(lambda title=title: not self.has_window(title))
            self.focus("Hamlight")

    def has_window(self, title):
        return self._xdotool("search", "--onlyvisible", "--name", f"^{title}$") == 0

    def focus(self, title):
        """There is no window manager to do this."""
        eventually(lambda: self.has_window(title))
        self._xdotool("search", "--onlyvisible", "--name", f"^{title}$", "windowfocus", "--sync")
        self.settle()

    def press(self, *keys):
        self._xdotool("key", *keys)

    def click(self, x, y):
        self._xdotool("mousemove", str(x), str(y), "click", "1")

    def pixels(self, left=0, top=0, right=WIDTH, bottom=HEIGHT):
        """Rows of red, green and blue."""
        frame = np.frombuffer(self._frame.read_bytes()[-WIDTH * HEIGHT * 4 :], np.uint8)
        return frame.reshape(HEIGHT, WIDTH, 4)[top:bottom, left:right, 2::-1].astype(int)

    def coloured(self, area, label):
        """How many pixels are towards orange, for spam, or towards blue, for ham."""
        pixels = self.pixels(*area)
        warmth = pixels[..., 0] - pixels[..., 2]
        return ((warmth if label == "spam" else -warmth) > 30).sum()

    def settle(self):
        """Wait until no more than a text cursor has moved for as long as a bar takes to glide."""

        def is_still():
            before = self.pixels()
            time.sleep(0.35)
            return (before != self.pixels()).any(axis=2).sum() < 60

        eventually(is_still)

    def _xdotool(self, *arguments):
        command = ["env", f"DISPLAY={self.display}", "xdotool", *arguments]
        return subprocess.call(command, stdout=subprocess.DEVNULL)
