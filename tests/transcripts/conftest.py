import json
from dataclasses import dataclass
from pathlib import Path

import pytest
from tests.transcripts.scripted import with_script
from typer.testing import CliRunner, Result

from judou.cli import app
from judou.runtime.models import load_models

WITHOUT_MARKS = str.maketrans("", "", "，。？,.?")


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
def built_in():
    return load_models(None, {}, "cpu")


@pytest.fixture
def real_judou(built_in, tmp_path, monkeypatch):
    monkeypatch.setattr("judou.pipeline.load_models", lambda *_, **__: built_in)
    monkeypatch.chdir(tmp_path)
    return Judou(tmp_path)


@pytest.fixture
def judou(real_judou, built_in, monkeypatch):
    """The command with a scripted punctuator."""
    monkeypatch.setattr("judou.pipeline.load_models", lambda *_, **__: with_script(built_in))
    return real_judou
