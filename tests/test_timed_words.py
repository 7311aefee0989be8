"""`words` on both routes."""

import httpx2
import pytest
from tests.servers import running_server


def spoken(*words, start=0.0, **more):
    """Half a second a word, with no pauses."""
    return [
        {"word": word, "start": start + index / 2, "end": start + (index + 1) / 2, **more}
        for index, word in enumerate(words)
    ]


def timed(sentences):
    return [(each.text[:-1], each.start_time, each.end_time) for each in sentences]


@pytest.fixture(scope="module")
def pipeline(scripted_pipeline):
    return scripted_pipeline


@pytest.fixture(scope="module")
def client(scripted_store):
    with (
        running_server("--model-store", scripted_store) as server,
        httpx2.Client(base_url=server.url, timeout=60) as http,
    ):
        yield http


def test_words_are_joined_with_a_space_only_between_latin_words(client):
    words = spoken("幫我", " call", " Uber ", "", "啦", start=0.5, confidence=0.9)
    reply = client.post("/punctuate", json={"words": words}).json()
    assert reply["source_text"] == "幫我call Uber啦"
    assert reply["marks"][-1]["offset"] == len(reply["source_text"])
    assert (reply["sentences"][0]["start_time"], reply["sentences"][-1]["end_time"]) == (0.5, 3)


def test_triples_run_from_their_first_word_to_their_last(client):
    words = spoken("导航", "去", "机", "场", start=10)
    reply = client.post("/understand", json={"words": words}).json()
    assert [(each["raw"], each["start_time"], each["end_time"]) for each in reply["semantics"]] == [
        ("导航", 10, 10.5),
        ("机场", 11, 12),
    ]


def test_plain_text_gets_no_times(client):
    reply = client.post("/understand", json={"text": "导航去机场"}).json()
    assert "source_text" not in reply
    assert not any("start_time" in each for each in reply["sentences"] + reply["semantics"])


def test_fluent_words_get_the_marks_of_their_text(pipeline):
    text = "你食咗飯未呀我哋一齊去啦如果聽日落雨就唔去"
    [result] = pipeline.punctuate([{"words": spoken(*text)}])
    assert [(mark.offset, mark.mark) for mark in result.marks] == [
        (mark.offset, mark.mark) for mark in pipeline.punctuate(text).marks
    ]


def test_a_long_pause_makes_a_boundary_where_the_words_alone_do_not(pipeline):
    def words(pause):
        return {"words": spoken("佢", "話") + spoken("唔得閒", start=1 + pause)}

    fluent, breathing, paused = pipeline.punctuate(map(words, (0, 0.25, 2)))
    assert [mark.offset for mark in fluent.marks] == [5]
    assert breathing.marks == fluent.marks
    assert [mark.offset for mark in paused.marks] == [2, 5]


def test_a_hesitation_does_not_break_a_number(pipeline):
    [result] = pipeline.punctuate([{"words": spoken("三百") + spoken("五十", start=1.5)}])
    assert timed(result.sentences) == [("三百五十", 0, 2)]


def test_a_long_pause_ends_a_number(pipeline):
    words = spoken("我", "今年", "三十") + spoken("一直", "住在", "北京", start=4.5)
    [result] = pipeline.punctuate([{"words": words}])
    assert 5 in [mark.offset for mark in result.marks]


def test_a_tag_between_words_counts_as_silence(pipeline):
    noise = {"word": "[noise]", "start": 1, "end": 3}
    words = [*spoken("佢", "話"), noise, *spoken("唔得閒", start=3)]
    [result] = pipeline.punctuate([{"words": words}])
    assert result.marks[0].offset == 2


def test_speakers_may_overlap_and_each_change_ends_a_sentence(pipeline):
    words = [
        *spoken("我", "想", "去", speaker="A"),
        *spoken("食飯", start=0.25, speaker=2),
        *spoken("多謝", start=1.5, speaker="A"),
    ]
    [result] = pipeline.punctuate([{"words": words}])
    assert timed(result.sentences) == [("我想去", 0, 1.5), ("食飯", 0.25, 0.75), ("多謝", 1.5, 2)]


def test_words_in_order_of_time_keep_overlapping_turns_whole(client):
    words = spoken(*"你几时返", speaker="A") + spoken(*"听日走", start=0.7, speaker="B")
    reply = client.post(
        "/punctuate", json={"words": sorted(words, key=lambda w: w["start"])}
    ).json()
    assert reply["text"] == "你几时返。听日走。"


def test_a_small_reversal_is_clamped_in_a_request_and_in_a_stream(client, pipeline):
    words = [{"word": "大家", "start": 1.2, "end": 1.199}]
    [sentence] = client.post("/punctuate", json={"words": words}).json()["sentences"]
    assert (sentence["start_time"], sentence["end_time"]) == (1.2, 1.2)
    assert pipeline.stream().send(words=words, final=True).committed == "大家。"


def test_milliseconds_get_a_422_that_says_so(client):
    response = client.post("/punctuate", json={"words": [{"word": "好", "start": 0, "end": 200}]})
    assert response.status_code == 422
    assert "look like milliseconds" in response.json()["detail"]


def test_no_value_runs_from_one_speaker_into_the_next(pipeline):
    words = spoken("导航", "去", "机", speaker="A") + spoken("场", start=1.5, speaker="B")
    [result] = pipeline.understand([{"words": words}])
    assert result.semantics
    assert all(triple.end <= 4 or triple.start >= 4 for triple in result.semantics)


def test_no_words_are_no_speech(client):
    reply = client.post("/understand", json={"words": []}).json()
    assert (reply["text"], reply["sentences"], reply["semantics"]) == ("", [], [])


@pytest.mark.parametrize("route", ["/punctuate", "/understand"])
@pytest.mark.parametrize(
    ("times", "cause"),
    [
        ('"start": 2, "end": 1.5', "words.1 ('嗎') ends before it starts"),
        ('"start": 0.5, "end": 2', "words.1 ('嗎') starts before its speaker's previous word"),
        ('"start": -1, "end": 2', "words.1.start"),
        ('"start": 2, "end": 1e999', "words.1.end"),
        ('"start": "2", "end": 3', "words.1.start"),
        ('"start": 2', "words.1.end"),
    ],
)
def test_impossible_times_get_a_422_that_names_the_word(client, route, times, cause):
    body = f'{{"words": [{{"word": "好", "start": 1, "end": 2}}, {{"word": "嗎", {times}}}]}}'
    response = client.post(route, content=body, headers={"Content-Type": "application/json"})
    assert response.status_code == 422
    assert cause in response.json()["detail"]


@pytest.mark.parametrize("body", [{}, {"text": "好", "words": []}])
def test_a_request_has_text_or_words(client, body):
    response = client.post("/punctuate", json=body)
    assert (response.status_code, response.json()["detail"]) == (422, "give either text or words")


def test_subwords_make_one_word_in_a_request_and_in_a_stream(pipeline):
    words = spoken("用", " Py", "Tor", "ch", " and", " Ray", "啦")
    [result] = pipeline.punctuate([{"words": words}])
    assert timed(result.sentences) == [("用PyTorch and Ray啦", 0, 3.5)]
    stream = pipeline.stream()
    updates = [*(stream.send(words=[word]) for word in words), stream.send(final=True)]
    assert "".join(update.committed for update in updates) == result.text


def test_a_sentence_that_ends_inside_a_word_gets_its_share_of_the_time(pipeline):
    [result] = pipeline.punctuate([{"words": [{"word": "走啦好呀", "start": 0, "end": 1}]}])
    assert timed(result.sentences) == [("走啦", 0, 0.5), ("好呀", 0.5, 1)]
