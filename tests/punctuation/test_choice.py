"""What a reader knows, beside the model's scores: words, lengths of sentences, and pauses."""

from random import Random

import pytest
import regex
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


def test_a_space_that_stands_for_a_pause_takes_the_mark_that_just_missed_it():
    engine = scripted_engine(
        {"碗": CLOSE_COMMA, "地": CLOSE_COMMA, "了": {"none": 0.99, "comma": 0.01}}
    )
    said, marked = "饭我做了 碗我洗了 地我也拖了", "饭我做了， 碗我洗了， 地我也拖了。"
    assert punctuate(engine, said).text == punctuate(engine, marked).text == marked
    assert live(engine, [{"text": each} for each in said]) == marked
    words = [
        {"word": word, "start": at / 4, "end": (at + 1) / 4}
        for at, word in enumerate(regex.findall(r" ?\S", said))
    ]
    assert punctuate(engine, words=words).text == marked.replace(" ", "")


@pytest.mark.parametrize(
    "text",
    ["我们 明天 一起 去 公园", "我 们 明 天 去", "我们明天用 slack 开会", "我们明天[笑]一起去"],
)
def test_spaces_between_words_say_nothing(text):
    assert punctuate(scripted_engine({}), text).text == f"{text}。"


def test_the_time_that_an_acronym_takes_to_spell_is_no_pause():
    words = speak(200, delay_after="喂丑")
    engine = scripted_engine({"喂": "comma", "gpu": {"none": 0.6, "comma": 0.4}})
    start = words[-1]["end"]
    words += [
        {"word": "GPU", "start": start, "end": start + 0.9},
        {"word": "甲", "start": start + 0.9, "end": start + 1.1},
    ]
    assert punctuate(engine, words=words).text.endswith("GPU甲。")
