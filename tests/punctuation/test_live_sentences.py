"""A stream's pauses, and the sentences that it finishes."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import TypeAdapter, ValidationError
from tests.scripted import punctuate, scripted_engine

from judou import Stream, StreamUpdate
from judou.requests import StreamOptions
from judou.results import LiveSentence

WORDS = ["我们", "喂", "去啦", "好吗", "一直在", "ok", "well", "[noise]", "好。", "「走」"]


@pytest.fixture(scope="module")
def engine():
    return scripted_engine()


@pytest.fixture
def stream(engine):
    return Stream(engine, StreamOptions())


def timed(text, start, speaker):
    return [
        {"word": word, "start": at, "end": at + 1, "speaker": speaker}
        for at, word in enumerate(text, start)
    ]


def test_a_pause_commits_a_question_with_its_speaker_and_times(stream):
    assert stream.send(words=timed("你有空吗", 3, "甲")).committed == ""
    assert stream.send(pause=0.8) == StreamUpdate(
        "你有空吗？", "", [LiveSentence("你有空吗？", 3, 7, "甲")]
    )
    assert stream.send(pause=2) == StreamUpdate("", "", [])
    assert stream.send(final=True) == StreamUpdate("", "", [], turn_end=1)


def test_a_short_pause_forces_no_mark_and_the_sentence_goes_on(stream):
    assert stream.send("要是下雨", pause=0.4) == StreamUpdate("要是下雨", "", [])
    assert stream.send("就走啦", pause=0.4).sentences == [LiveSentence("要是下雨就走啦。")]


@pytest.mark.parametrize("message", [{"pause": 2}, {"final": True}, {"text": "\n"}])
def test_speech_that_a_pause_left_unmarked_may_still_get_its_mark(stream, message):
    stream.send("我们走", pause=0.4)
    update = stream.send(**message)
    assert (update.committed.strip(), update.sentences) == ("。", [LiveSentence("我们走。")])


def test_a_space_waits_for_the_mark_that_may_go_before_it(stream):
    assert stream.send("we go ", pause=0.4).committed == "we go"
    assert stream.send(final=True).committed == ". "


@pytest.mark.parametrize(("speech", "sentence"), [("我们走", "我们走。"), ("走喂", "走喂，")])
def test_a_new_speaker_finishes_a_sentence_that_paused(stream, speech, sentence):
    stream.send(words=timed(speech, 0, 1), pause=0.1)
    finished = stream.send(words=timed("好", len(speech), 2)).sentences
    assert finished == [LiveSentence(sentence, 0, len(speech), 1)]


def test_a_sentence_without_timed_words_has_only_its_text(stream):
    answer = TypeAdapter(StreamUpdate).dump_python(stream.send("走啦", final=True))
    assert answer["sentences"] == [{"text": "走啦。"}]


def test_a_sentence_that_never_ends_is_handed_over_in_parts(stream):
    updates = [stream.send("我们" * 50) for _ in range(30)] + [stream.send(final=True)]
    parts = [sentence.text for update in updates for sentence in update.sentences]
    assert "".join(parts) == "我们" * 1500 + "。"
    assert max(map(len, parts)) <= 1100


@pytest.mark.parametrize("fields", [{"pause": -1}, {"pause": "1"}, {"pause": 1, "partial": "好"}])
def test_a_bad_pause_is_refused(stream, fields):
    with pytest.raises(ValidationError, match="pause"):
        stream.send(**fields)


@given(st.lists(st.tuples(st.sampled_from(WORDS[:5]), st.sampled_from("AAAAB")), max_size=40))
def test_the_live_sentences_are_those_of_the_whole(engine, spoken):
    words = [timed([word], at, speaker)[0] for at, (word, speaker) in enumerate(spoken)]
    stream = Stream(engine, StreamOptions())
    updates = [*(stream.send(words=[word]) for word in words), stream.send(final=True)]
    assert [sentence for update in updates for sentence in update.sentences] == [
        LiveSentence(each.text, each.start_time, each.end_time, each.speaker)
        for each in punctuate(engine, words=words).sentences
    ]


@given(st.lists(st.sampled_from([*WORDS, " ", "\n", 0, 0.5, 3]), max_size=40))
def test_whatever_the_pauses_each_word_is_committed_once_and_is_in_one_sentence(engine, script):
    stream = Stream(engine, StreamOptions())
    updates = [stream.send(x) if isinstance(x, str) else stream.send(pause=x) for x in script]
    updates.append(stream.send(final=True))
    committed = "".join(update.committed for update in updates)
    sentences = "".join(each.text for update in updates for each in update.sentences)
    said = "".join(each for each in script if isinstance(each, str))

    def letters(text):
        return [*filter(str.isalnum, text.replace("[noise]", ""))]

    assert letters(committed) == letters(sentences) == letters(said)
    assert not any(first + second in committed for first in "，。？" for second in "，。？")


def test_a_clear_choice_in_english_waits_for_a_few_words_and_a_close_one_for_ten():
    engine = scripted_engine({"so": {"none": 0.5, "comma": 0.45}})
    stream = Stream(engine, StreamOptions())
    assert stream.send("we went out to the park").tentative == "to the park"
    assert stream.send(" so we sat on the grass").tentative == "so we sat on the grass"


@pytest.mark.parametrize(
    ("pieces", "written"),
    [
        (["价格是三百", "五十块"], "价格是350块。"),
        (["涨了百分之二十", "点五"], "涨了20.5%。"),
        (["电话是幺三八", "零零幺三", "八零零零"], "电话是13800138000。"),
        (["we met twenty", " five people"], "we met 25 people."),
    ],
)
@pytest.mark.parametrize("restore", [[], ["digits"]])
def test_a_short_pause_ends_no_number(pieces, written, restore):
    engine = scripted_engine({"八": {"none": 0.45, "period": 0.55}})
    stream = Stream(engine, StreamOptions(restore=restore))
    updates = [*(stream.send(piece, pause=0.2) for piece in pieces), stream.send(final=True)]
    expected = written if restore else "".join(pieces) + written[-1]
    assert "".join(update.committed for update in updates) == expected


def test_a_long_pause_ends_a_number(engine):
    stream = Stream(engine, StreamOptions(restore=["digits"]))
    assert stream.send("价格是三百", pause=0.2).committed == ""
    assert stream.send(pause=2).committed == "价格是300。"
