"""Times a launch from outside: until the screen stops changing, with the list and a message shown.

usage: python -m benchmarks.launch COMMAND...      (needs a display to itself; prints seconds)
"""

import subprocess
import sys
import time

from PySide6.QtGui import QGuiApplication

# A launch is over when the picture then holds for this long. Later changes are background work.
STILL_SECONDS = 0.6


def launch_seconds(command: list[str]) -> float:
    screen = QGuiApplication.primaryScreen()
    empty = shown = screen.grabWindow(0).toImage()
    start = changed = time.perf_counter()
    with subprocess.Popen(command) as process:
        while shown == empty or time.perf_counter() - changed < STILL_SECONDS:
            time.sleep(0.03)
            if process.poll() is not None:
                sys.exit("The window did not stay open.")
            if (picture := screen.grabWindow(0).toImage()) != shown:
                shown, changed = picture, time.perf_counter()
        process.kill()
    time.sleep(STILL_SECONDS)
    return changed - start


if __name__ == "__main__":
    application = QGuiApplication([])
    print(sorted(launch_seconds(sys.argv[1:]) for _ in range(3))[1])
