import json
import sys
from pathlib import Path

import pytest

from furnisher.cli import main


@pytest.fixture
def room():
    return {
        "id": "guest",
        "room_type": "bedroom",
        "floor": [[0, 0], [4.4, 0], [4.4, 3.8], [0, 3.8]],
        "openings": [
            {"kind": "door", "start": [0.3, 0], "end": [1.2, 0]},
            {"kind": "window", "start": [4.4, 1.0], "end": [4.4, 2.6]},
        ],
    }


@pytest.fixture
def command():
    """The start of a command line that runs furnisher in a process of its own."""
    return [sys.executable, "-c", "import sys, furnisher.cli; sys.exit(furnisher.cli.main())"]


@pytest.fixture
def shell(tmp_path, monkeypatch, capsys):
    """An empty working folder, and ways to fill it, to run the command in it and to look at it."""
    monkeypatch.chdir(tmp_path)

    class Shell:
        def __call__(self, line, *more):
            status = main([*line.split(), *more, "--no-clip"])
            self.said = capsys.readouterr().err
            print(self.said)
            assert "unexpected" not in self.said
            return status

        def write(self, name, *rooms):
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_text("".join(f"{r if isinstance(r, str) else json.dumps(r)}\n" for r in rooms))

        def read(self, name):
            text = Path(name).read_text()
            return [json.loads(line) for line in text.splitlines()] if name.endswith("l") else json.loads(text)

        def files(self):
            return {p.relative_to(tmp_path).as_posix(): p.read_bytes() for p in tmp_path.rglob("*") if p.is_file()}

    return Shell()
