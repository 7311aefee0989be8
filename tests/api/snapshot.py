"""Rewrite the OpenAPI examples' answers and docs/openapi.json: `python -m tests.api.snapshot`."""

import json
from pathlib import Path

from tests.api.clients import LocalClient, answer

from judou.api.openapi import EXAMPLES_FILE

DOCUMENT_FILE = Path(__file__).parents[2] / "docs" / "openapi.json"


def answered_examples(client) -> dict:
    examples = json.loads(EXAMPLES_FILE.read_bytes())
    for path, named in examples.items():
        for example in named.values():
            example["response"] = answer(client, path, **example["request"])
    return examples


def _write(file: Path, content: object) -> None:
    file.write_text(json.dumps(content, ensure_ascii=False, indent=2) + "\n", "utf-8")


if __name__ == "__main__":
    with LocalClient() as client:
        _write(EXAMPLES_FILE, answered_examples(client))
        _write(DOCUMENT_FILE, client.get("/openapi.json").json())
