"""Where every process starts: the window, a command, or one of the executable's workers."""

import gc
import os
import sys
from pathlib import Path

from nbcore import default_library_path
from nbcore.parsing import WORKER_FLAG, collect_seldom, keep_heap_small


def main() -> None:
    if sys.getfilesystemencoding() == "ascii" and not hasattr(sys, "frozen"):
        # Arguments, file names and output are UTF-8 even there, but Python decides as it starts.
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])
    # Nothing here multiplies matrices, and starting OpenBLAS's threads would slow every command.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    gc.disable()  # loading makes no garbage, and looking for some slows the start
    if not sys.argv[1:]:  # the usual launch need not load the commands first
        sys.exit(_open_window(default_library_path()))
    if sys.argv[1:] == [WORKER_FLAG]:
        from nbcore.parsing.workers import serve

        serve()
    else:
        from nbcore.cli.main import run

        collect_seldom()
        keep_heap_small()
        run(_open_window)


def _open_window(library: Path, in_tray: bool = False) -> int:
    from .application import run  # no command loads Qt

    return run(library, in_tray)


if __name__ == "__main__":
    main()
