import json
from itertools import product
from pathlib import Path

import pytest
from typer.testing import CliRunner

from judou_export.cli import app

DRINKS = ["奶茶", "咖啡", "檸檬水", "豆漿", "可樂", "紅茶"]
OPENINGS = ["", "唔該", "我想", "麻煩你"]


@pytest.fixture
def export(tmp_path, monkeypatch):
    """Runs `judou-export` in a folder that holds `chat.txt` and `orders.jsonl`."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("JUDOU_CORPORA", raising=False)
    chat, orders = [], []
    for opening, drink in product(OPENINGS, DRINKS):
        chat += [f"喂，{opening}飲{drink}啦。", f"{opening}飲{drink}好唔好？"]
        for verb, action in (("要杯", "inform"), ("走咗", "deny")):
            text = f"{opening}{verb}{drink}"
            orders.append({"text": text, "semantic": [[action, "drink", drink]]})
    Path("chat.txt").write_text("\n".join(chat), "utf-8")
    Path("orders.jsonl").write_text("\n".join(map(json.dumps, orders)), "utf-8")

    def run(command: str) -> str:
        result = CliRunner().invoke(app, command, catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return result.stdout

    return run
