import json
from dataclasses import dataclass
from pathlib import Path

import pytest
from tests.transcripts.scripted import scripted_models
from typer.testing import CliRunner, Result

from judou.cli import app


@dataclass
class Judou:
    """Runs the command on a file that it first saves."""

    folder: Path

    def run(self, name: str, content: object, *options: str, command="punctuate") -> Result:
        if not isinstance(content, str | bytes):
            content = json.dumps(content, ensure_ascii=False)
        (self.folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return CliRunner().invoke(app, [command, name, *options], catch_exceptions=False)

    def __call__(self, name: str, content: object, *options: str, command="punctuate") -> str:
        result = self.run(name, content, *options, command=command)
        assert (result.exit_code, result.stderr) == (0, "")
        return result.stdout_bytes.decode()

    def json(self, name: str, content: object, *options: str, command="punctuate"):
        return json.loads(self(name, content, *options, command=command))

    def sentences(self, name: str, content: object) -> list[tuple[str, float, float]]:
        sentences = self.json(name, content, "--to", "json")["sentences"]
        return [(each["text"], each["start_time"], each["end_time"]) for each in sentences]

    def refusal(self, name: str, content: object, *options: str, command="punctuate") -> str:
        result = self.run(name, content, *options, command=command)
        assert result.exit_code == 1
        return result.stderr


@pytest.fixture(scope="session")
def scripted():
    return scripted_models()


@pytest.fixture
def judou(scripted, tmp_path, monkeypatch):
    monkeypatch.setattr("judou.library.load_models", lambda *_: scripted)
    monkeypatch.chdir(tmp_path)
    return Judou(tmp_path)
