import json
from dataclasses import dataclass
from pathlib import Path
from unittest.mock import patch

import pytest
import regex
from tests.transcripts.scripted import pinned_models, with_script
from typer.testing import CliRunner, Result

from judou.cli import app
from judou.runtime.models import Model

_MARKS_AND_SPACES = regex.compile(r"[，。？,.?\t\p{Zs}]")


def only_gained_marks(old, new):
    """A Chinese mark may also have replaced the spaces after it."""
    remaining = iter(
        regex.sub(r"[，。？]", r"\g<0>" + " " * 20, regex.sub(r"[\t\p{Zs}]", " ", new))
    )
    kept = all(character in remaining for character in regex.sub(r"[\t\p{Zs}]", " ", old))
    return kept and _MARKS_AND_SPACES.sub("", old) == _MARKS_AND_SPACES.sub("", new)


@dataclass
class Judou:
    """Runs the command on a file that it first saves."""

    folder: Path
    models: dict[str, Model]

    def run(self, name: str, content: object, *options: str, command="punctuate") -> Result:
        if not isinstance(content, str | bytes):
            content = json.dumps(content, ensure_ascii=False)
        (self.folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        used = self.models if command == "understand" else ["punctuation"]  # which starts sooner
        with patch("judou.pipeline.load_models", return_value={n: self.models[n] for n in used}):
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
    return pinned_models()


@pytest.fixture
def real_judou(built_in, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Judou(tmp_path, built_in)


@pytest.fixture
def judou(real_judou, built_in):
    """The command with a scripted punctuator."""
    return Judou(real_judou.folder, with_script(built_in))
