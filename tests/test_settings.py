import os
import re
from pathlib import Path

import pytest

from judou.errors import JudouError
from judou.settings import Settings, load_settings


@pytest.fixture
def given(monkeypatch):
    for name in [name for name in os.environ if name.startswith("JUDOU_")]:
        monkeypatch.delenv(name)

    def load(variables: dict[str, str], **flags) -> Settings:
        for name, value in variables.items():
            monkeypatch.setenv(f"JUDOU_{name}", value)
        return load_settings(**flags)

    return load


def test_by_default_only_this_machine_can_connect(given):
    assert given({}).host == "127.0.0.1"


def test_a_flag_wins_over_its_variable_and_an_empty_variable_is_unset(given):
    settings = given({"PORT": "1", "WORKERS": "3", "MODEL_STORE": ""}, port=2, workers=None)
    assert (settings.port, settings.workers, settings.model_store) == (2, 3, None)


def test_pairs_come_from_a_variable_or_from_repeated_flags(given):
    settings = given({"PIN": "punctuation=1, navigation=3,"}, ontology=["navigation=a,b=c.json"])
    assert settings.pin == {"punctuation": 1, "navigation": 3}
    assert settings.ontology == {"navigation": Path("a,b=c.json")}


def test_what_kubernetes_hands_over_is_understood(given):
    settings = given({"PORT": "tcp://10.0.0.1:80", "API_KEY": "sesame\n", "LOG_LEVEL": "ERROR"})
    assert (settings.port, settings.log_level) == (8000, "error")
    assert settings.api_key.get_secret_value() == "sesame"
    assert "sesame" not in repr(settings)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("PORT", "70000"),
        ("WORKERS", "0"),
        ("DEVICE", "tpu"),
        ("DEADLINE", "inf"),
        ("PIN", "punctuation"),
        ("PIN", "punctuation=latest"),
        ("ONTOLOGY", "navigation=a,navigation=b"),
        ("API_KEY", " "),
    ],
)
def test_a_bad_value_is_named(given, name, value):
    with pytest.raises(JudouError, match=name.lower()):
        given({name: value})


def test_the_manual_lists_every_setting():
    manual = (Path(__file__).parents[1] / "docs/serving.md").read_text("utf-8")
    listed = re.findall(r"`JUDOU_(\w+)", manual)
    assert {name.lower() for name in listed} == set(Settings.model_fields)
