import io
import json
import sys
from typing import NamedTuple

import pytest

from nbcore.cli.main import run


class Outcome(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def objects(self):
        assert (self.status, self.err) == (0, "")
        return [json.loads(line) for line in self.out.splitlines()]


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    """Runs a command in this process, which is much quicker than starting one."""
    monkeypatch.setenv("HAMLIGHT_LIBRARY", str(tmp_path / "library.db"))
    monkeypatch.chdir(tmp_path)

    def call(*arguments, input=b"", open_window=pytest.fail):
        monkeypatch.setattr(sys, "argv", ["hamlight", *map(str, arguments)])
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(input)))
        with pytest.raises(SystemExit) as stop:
            run(open_window)
        out, err = capsys.readouterr()
        if isinstance(stop.value.code, str):  # which Python prints, with a status of 1
            return Outcome(1, out, f"{err}{stop.value.code}\n")
        return Outcome(stop.value.code or 0, out, err)

    return call
