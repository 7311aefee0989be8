"""Ontologies, labelled turns and domain files."""

import json
from pathlib import Path
from random import Random

import pytest
from tests.fuzzing.harness import fuzz

from judou.errors import JudouError
from judou.understanding.ontology import load_ontology
from judou_export.corpora.turn_readers.files import read_user_turns
from judou_export.corpora.user_files import UserFile
from judou_export.understanding.domain_file import load_domain
from judou_export.understanding.templates import Templates

ENTITY = {"entity": "party", "start": 1, "end": 2, "value": "4"}
TURN = {"text": "訂四位", "intent": "book", "semantic": [["inform", "party", "四"]]}
RASA = {
    "common_examples": [{"text": "訂四位", "intent": "book", "entities": [ENTITY]}],
    "entity_synonyms": [{"value": "HK", "synonyms": ["香港"]}],
    "lookup_tables": [{"name": "city", "elements": ["澳門"]}],
}
NLU = """nlu:
- intent: book
  examples: |
    - 訂[四](party:4)位
    - 去[香港]{"entity": "city", "role": "to"}
- lookup: city
  examples: [澳門]
"""
DOMAIN = """types = { party = "number" }
intents.book = ["(訂|留)[party <party>]位<end>"]
phrases.end = ["(啦|)"]
closed.seat.window = ["(窗|窗口)位"]
"""


def read_turns(path):
    read_user_turns(UserFile(path))


def read_domain(path):
    domain = load_domain(str(path))
    domain.closed_values()
    Templates(domain).draw(3, Random(1))


FILES = {
    "ontology.json": (load_ontology, json.dumps({"to": ["旺角", {"value": "IFC", "id": 1}]})),
    "ontology.csv": (load_ontology, '旺角,\n"長江路298號",\n# note\n'),
    "turns.json": (read_turns, json.dumps([[TURN, TURN]], indent=1)),
    "rasa.json": (read_turns, json.dumps({"rasa_nlu_data": RASA})),
    "turns.jsonl": (read_turns, json.dumps(TURN) + "\n"),
    "nlu.yml": (read_turns, NLU),
    "turns.csv": (read_turns, 'text,intent\n"訂[四](party)位",book\n'),
    "turns.txt": (read_turns, "訂 O\n四 B-party\n十 I-party\n\n好 O\n"),
    "domain.toml": (read_domain, DOMAIN),
}


@pytest.mark.parametrize("name", FILES)
def test_a_file_is_read_or_refused(tmp_path: Path, name):
    (read, sample), path = FILES[name], tmp_path / name

    def target(data):
        path.write_bytes(data)
        read(path)

    tokens = ["[四](party)", "&a ", "*a", "- ", "(a|b)", "<end>", "|", "【急】(快)", "a.", '"""']
    fuzz(lambda: target, [sample.encode()], allowed=(JudouError,), tokens=tokens, cases=25)
