"""What a reader knows, beside the model's scores: words, lengths of sentences, and pauses."""

from random import Random

import pytest
from tests.scripted import punctuate, scripted_engine

from judou import Stream
from judou.requests import StreamOptions

CLOSE_COMMA = {"none": 0.3, "comma": 0.7}
CLAUSE = "今天我们先讨论方案喂"


def live(engine, messages):
    stream = Stream(engine, StreamOptions())
    updates = [*(stream.send(**message) for message in messages), stream.send(final=True)]
    return "".join(update.committed for update in updates)


@pytest.mark.parametrize(
    ("unit", "inside", "between"),
    [
        ("注", "他孤注一擲", "加注他走"),
        ("琴", "我琴日返工", "彈琴佢走"),
        ("后", "啲后生仔", "然后生活"),
    ],
)
def test_a_close_call_puts_no_mark_inside_a_word(unit, inside, between):
    engine = scripted_engine({unit: CLOSE_COMMA})
    assert punctuate(engine, inside).text == f"{inside}。"
    assert live(engine, [{"text": each} for each in inside]) == f"{inside}。"
    assert f"{unit}，" in punctuate(engine, between).text


def test_strong_evidence_parts_a_word():
    assert punctuate(scripted_engine({"好": "comma"}), "好像是").text == "好，像是。"


def test_a_full_stop_grows_likelier_as_a_sentence_runs_on():
    engine = scripted_engine({"喂": {"comma": 0.7, "period": 0.3}})
    sentence = f"{CLAUSE}，" * 4 + f"{CLAUSE}。"
    assert punctuate(engine, CLAUSE * 15).text == sentence * 3
    assert live(engine, [{"text": each} for each in CLAUSE * 15]) == sentence * 3
    assert punctuate(engine, f"{CLAUSE * 3}。" * 3).text.count("。") == 3


def speak(clauses, *, delay_after):
    """Time clauses whose ends the model is unsure of, with each word stretched up to the next."""
    random, words, clock = Random(0), [], 0
    for _ in range(clauses):
        for word in random.choice(["甲乙丙丁甲喂", "甲乙丙丁甲丑", "甲乙寅丁甲喂"]):
            length = 0.9 if word in delay_after else 0.2
            words.append({"word": word, "start": clock, "end": clock + length})
            clock += length
    return words


@pytest.fixture(scope="module")
def unsure():
    doubts = {"丑": {"none": 0.6, "comma": 0.4}, "寅": {"none": 0.4, "comma": 0.6}}
    return scripted_engine({"喂": "comma", **doubts})


def test_a_recording_teaches_what_its_delays_mean(unsure):
    words = speak(200, delay_after="喂丑")
    for text in punctuate(unsure, words=words).text, live(unsure, [{"words": [w]} for w in words]):
        assert "丑甲" not in text[-300:]
        assert "寅，" not in text[-300:]


def test_even_times_teach_nothing(unsure):
    result = punctuate(unsure, words=speak(200, delay_after=""))
    assert result.text == punctuate(unsure, result.source_text).text
    assert "丑甲" in result.text
    assert "寅，" in result.text
