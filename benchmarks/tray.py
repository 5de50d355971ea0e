"""Measures the memory of the filter when it has been started in the tray, and left alone.

usage: python -m benchmarks.tray COMMAND...      (needs a display; prints bytes)
"""

import sys
import time

import psutil

from app.services.resting import QUIET_MILLISECONDS

START_SECONDS = 10

if __name__ == "__main__":
    with psutil.Popen([*sys.argv[1:], "--tray"]) as process:
        time.sleep(START_SECONDS + QUIET_MILLISECONDS / 1000)
        print(process.memory_info().rss)
        process.terminate()
