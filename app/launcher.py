"""Where every process starts: the window, a command, or one of the executable's workers."""

import os
import sys
from pathlib import Path


def main() -> None:
    # Nothing here multiplies matrices, and starting OpenBLAS's threads would slow every command.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    from nbcore.reading import workers

    if sys.argv[1:] == [workers.WORKER_FLAG]:
        workers.serve()
    else:
        from nbcore.cli.main import run

        run(_open_window)


def _open_window(library: Path) -> int:
    from app.application import run  # no command loads Qt

    return run(library)


if __name__ == "__main__":
    main()
