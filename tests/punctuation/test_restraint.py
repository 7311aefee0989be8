import pytest
from hypothesis import given
from hypothesis import strategies as st
from tests.scripted import MARKS, punctuate, scripted_engine

from judou.runtime.manifest import Manifest

DOUBTFUL = MARKS | {"了": {"none": 0.3, "comma": 0.66}}
RAW = "喂他来了你去吗喂我们走啦"
PUNCTUATED = "喂，他来了你去吗？喂，我们走啦。"


@pytest.fixture(scope="module")
def engine():
    return scripted_engine(DOUBTFUL, restraint=Manifest.model_fields["restraint"].default)


def test_well_punctuated_text_gains_nothing(engine):
    assert punctuate(engine, PUNCTUATED).text == PUNCTUATED


def test_a_bundle_without_restraint_adds_every_mark():
    assert "了，" in punctuate(scripted_engine(DOUBTFUL), PUNCTUATED).text


@pytest.mark.parametrize("text", [RAW, f"{RAW}。", f"{RAW}。" * 3])
def test_sparsely_punctuated_text_gains_all_its_marks(engine, text):
    assert punctuate(engine, text).text.startswith("喂，他来了，你去吗？喂，我们走啦。")


def test_text_that_ends_every_sentence_still_gains_its_commas(engine):
    assert punctuate(engine, "他来了你去吗？我们走啦。" * 9).text.count("了，") == 9


def test_one_sentence_is_judged_with_its_last_mark(engine):
    assert not punctuate(engine, "喂，他来了就走啦。").marks


def test_each_part_of_a_text_is_judged_by_itself(engine):
    text = punctuate(engine, PUNCTUATED * 15 + RAW * 15).text
    assert text.startswith(PUNCTUATED * 5)
    assert text.endswith(punctuate(engine, RAW * 5).text)


@given(st.text("喂了吗啦他，。 ", max_size=120))
def test_punctuating_again_changes_nothing(engine, text):
    once = punctuate(engine, text).text
    assert punctuate(engine, once).text == once
