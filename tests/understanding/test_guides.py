"""The examples of the manual's pages on dialogues, run as they are printed."""

import doctest
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize("page", ["dialogue.md", "navigation.md", "ontologies.md"])
def test_a_page_prints_what_it_shows(page, monkeypatch):
    monkeypatch.chdir(ROOT)
    results = doctest.testfile(f"docs/{page}", module_relative=False, encoding="utf-8")
    assert results.attempted
    assert not results.failed
