"""Programs written against the release keep working, and what users stored with it opens whole."""

import json
import tomllib

import pytest
from tests.compatibility import cases
from tests.compatibility.record import ANSWERS, RECIPES

from judou_export.recipe import load_recipe

RECORDED = dict(map(json.loads, ANSWERS.read_text("utf-8").splitlines()))


def assert_keeps(answer, recorded, place="answer"):
    """Fields may be added, and confidences may differ by rounding."""
    if isinstance(recorded, dict):
        assert isinstance(answer, dict), place
        assert recorded.keys() <= answer.keys(), place
        for key, value in recorded.items():
            assert_keeps(answer[key], value, f"{place}.{key}")
    elif isinstance(recorded, list):
        assert len(answer) == len(recorded), f"{place}: {answer} was {recorded}"
        for index, pair in enumerate(zip(answer, recorded, strict=True)):
            assert_keeps(*pair, f"{place}.{index}")
    elif place.endswith("confidence"):
        assert answer == pytest.approx(recorded, abs=0.002), place
    else:
        assert answer == recorded, place


@pytest.fixture(scope="module")
def server():
    with cases.serving() as running:
        yield running


@pytest.mark.parametrize("name", cases.REQUESTS)
def test_request(server, name):
    assert_keeps(cases.send(server, name), RECORDED[f"request {name}"])


@pytest.mark.parametrize("name", cases.CALLS)
def test_library_call(name):
    assert_keeps(cases.call(name), RECORDED[f"call {name}"])


@pytest.mark.parametrize("line", cases.COMMANDS)
def test_command(line, tmp_path):
    assert_keeps(cases.run_command(line, tmp_path), RECORDED[line])


def test_command_in_a_pipe():
    assert cases.run_in_a_pipe() == RECORDED["pipe"]


@pytest.mark.parametrize("arguments", cases.LABELLED_FILES)
def test_labelled_file(arguments):
    assert_keeps(cases.evaluate(arguments), RECORDED[f"evaluate {arguments}"])


def test_domain_file(tmp_path):
    assert_keeps(cases.export_domain(tmp_path), RECORDED["domain file"])


@pytest.mark.parametrize("file", sorted(RECIPES.glob("*.toml")), ids=lambda file: file.stem)
def test_recipe(file):
    assert_keeps(load_recipe(str(file)).model_dump(), tomllib.loads(file.read_text("utf-8")))


@pytest.mark.parametrize("answer", [{}, {"marks": []}, {"marks": [{"confidence": 0.6}]}])
def test_a_changed_answer_is_noticed(answer):
    with pytest.raises(AssertionError):
        assert_keeps(answer, {"marks": [{"confidence": 0.5}]})
