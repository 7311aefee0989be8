import json
from dataclasses import dataclass
from pathlib import Path

import pytest
import regex
from typer.testing import CliRunner, Result

from judou.cli import app

_MARKS_AND_SPACES = regex.compile(r"[，。？,.?\t\p{Zs}]")


def only_gained_marks(old, new):
    """A Chinese mark may also have replaced the spaces after it."""
    remaining = iter(
        regex.sub(r"[，。？]", r"\g<0>" + " " * 20, regex.sub(r"[\t\p{Zs}]", " ", new))
    )
    kept = all(character in remaining for character in regex.sub(r"[\t\p{Zs}]", " ", old))
    return kept and _MARKS_AND_SPACES.sub("", old) == _MARKS_AND_SPACES.sub("", new)


def json_lines(*rows):
    return "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)


def cues(subtitles):
    """Return each cue of new subtitles as its start, its end and its text."""

    def seconds(clock):
        return round(int(clock[3:5]) * 60 + float(clock[6:].replace(",", ".")), 3)

    found = regex.findall(r"(?m)^\d+\n(\S+) --> (\S+)\n((?:.+\n)+)", subtitles)
    return [(seconds(start), seconds(end), text[:-1]) for start, end, text in found]


@dataclass
class Judou:
    """Runs the command on a file that it first saves."""

    folder: Path
    store: Path

    def run(self, name: str, content: object, *options: str, command="punctuate") -> Result:
        if not isinstance(content, str | bytes):
            content = json.dumps(content, ensure_ascii=False)
        (self.folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        arguments = [command, name, "--model-store", str(self.store), *options]
        return CliRunner().invoke(app, arguments, catch_exceptions=False)

    def __call__(self, name: str, content: object, *options: str, command="punctuate") -> str:
        result = self.run(name, content, *options, command=command)
        # Many tests make a long text by repeating a short one.
        messages = [line for line in result.stderr.splitlines() if "kept a loop" not in line]
        assert (result.exit_code, messages) == (0, [])
        return result.stdout_bytes.decode()

    def json(self, name: str, content: object, *options: str, command="punctuate"):
        return json.loads(self(name, content, *options, command=command))

    def sentences(self, name: str, content: object) -> list[tuple[str, float, float]]:
        sentences = self.json(name, content, "--to", "json")["sentences"]
        return [(each["text"], each["start_time"], each["end_time"]) for each in sentences]

    def cues(self, name: str, content: object, *options: str) -> list[tuple[float, float, str]]:
        return cues(self(name, content, "--to", "srt", *options))

    def refusal(self, name: str, content: object, *options: str, command="punctuate") -> str:
        result = self.run(name, content, *options, command=command)
        assert result.exit_code == 1
        return result.stderr


@pytest.fixture
def judou(scripted_store, tmp_path, monkeypatch):
    """The command, with the scripted bundles."""
    monkeypatch.chdir(tmp_path)
    return Judou(tmp_path, scripted_store)
