from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import ValidationError
from tests.scripted import punctuate, scripted_engine

from judou import JudouError, Stream
from judou.punctuation.settling import LOOKAHEAD
from judou.punctuation.streaming import CONTEXT, StreamState
from judou.requests import RESTORATIONS, StreamMessage, StreamOptions

SPEECH = "喂你明天有空吗我们去爬山啦"
CHINESE = [
    SPEECH,
    "苹果",
    "好哇",
    "涨了百分之二十五",
    "在二零二四年",
    "用ai做",
    "\n",
    "[noise]",
    "「好」",
]
ENGLISH = ["well ", "i'm in paris ", "right ", "now ", "twenty five people ", "it is ", "\n"]


@pytest.fixture(scope="module")
def engine():
    return scripted_engine()


def open_stream(engine, **options):
    return Stream(engine, StreamOptions(**options))


def cut_anywhere(data, sequence):
    cuts = data.draw(st.sets(st.integers(0, len(sequence)), max_size=40))
    return [sequence[start:end] for start, end in pairwise([0, *sorted(cuts), len(sequence)])]


@pytest.mark.parametrize("pieces", [CHINESE, ENGLISH], ids=["Chinese", "English"])
@given(data=st.data(), restore=st.sampled_from([(), RESTORATIONS]))
def test_however_the_text_is_cut_the_result_is_that_of_the_whole(engine, pieces, data, restore):
    text = "".join(data.draw(st.lists(st.sampled_from(pieces), max_size=25)))
    stream = open_stream(engine, restore=restore)
    committed = [stream.send(piece).committed for piece in cut_anywhere(data, text)]
    last = stream.send(final=True)
    assert "".join(committed) + last.committed == punctuate(engine, text, restore=restore).text
    assert last.tentative == ""


@given(data=st.data())
def test_timed_words_keep_their_spaces_pauses_and_speakers_across_messages(engine, data):
    words, clock = [], 0
    for word in data.draw(st.lists(st.sampled_from(["我们", "三十", "一直在", "用ai", "ok啦"]))):
        clock += 1 + data.draw(st.sampled_from([0, 0, 0, 3]))
        speaker = data.draw(st.sampled_from("AAAAAB"))
        words.append({"word": word, "start": clock, "end": clock + 1, "speaker": speaker})
    stream = open_stream(engine)
    committed = [stream.send(words=part).committed for part in cut_anywhere(data, words)]
    assert "".join(committed) + stream.send(final=True).committed == (
        punctuate(engine, words=words).text
    )


@given(st.lists(st.tuples(st.text(max_size=8), st.text(max_size=8)), max_size=20))
def test_no_text_is_lost_or_repeated_and_no_partial_is_committed(messages):
    unmarked = str.maketrans("", "", "，。？,.?")
    stream, sent, committed = open_stream(scripted_engine({}, otherwise="comma")), "", ""
    for text, partial in messages:
        update = stream.send(text, partial=partial)
        sent, committed = sent + text, committed + update.committed
        shown = committed + update.tentative
        assert shown.translate(unmarked) == (sent + partial).translate(unmarked)
        assert sent.translate(unmarked).startswith(committed.translate(unmarked))


def test_the_next_message_replaces_a_partial(engine):
    stream = open_stream(engine)
    assert stream.send(partial="喂你明天").tentative == "喂，你明天"
    assert stream.send(partial="喂你今天有").tentative == "喂，你今天有"
    assert stream.send("喂你今天有空吗", final=True).committed == "喂，你今天有空吗？"
    assert stream.send("走啦", final=True).committed == "走啦。"


@pytest.mark.parametrize("partial", ["you", " you"])
def test_a_partial_is_kept_apart_from_a_timed_word(engine, partial):
    words = [{"word": "see", "start": 0, "end": 1}]
    assert open_stream(engine).send(words=words, partial=partial).tentative == "see you"


def test_a_line_break_commits_its_sentence_at_once(engine):
    update = open_stream(engine).send("你明天有空吗\n我们")
    assert (update.committed, update.tentative) == ("你明天有空吗？\n", "我们")


def test_an_hour_of_speech_is_read_a_little_at_a_time(engine, monkeypatch):
    scorer, lengths = engine.models["punctuation"].scorer, []

    def score(windows, score=scorer.score):
        lengths.extend(len(window.keys) for window in windows)
        return score(windows)

    monkeypatch.setattr(scorer, "score", score)
    stream = open_stream(engine)
    assert max(len(stream.send(SPEECH).tentative) for _ in range(1400)) <= LOOKAHEAD + 3
    assert max(lengths) <= CONTEXT + LOOKAHEAD + len(SPEECH)


@pytest.mark.parametrize("piece", [" ", "a", "九", "🙂", "\u0301", "好 " + "-" * 90, "[noise]"])
def test_the_state_stays_small_whatever_is_sent(engine, piece):
    state, committed = StreamState(StreamOptions(restore=RESTORATIONS)), 0
    for _ in range(40):
        [(state, update)] = engine.advance([(state, StreamMessage(text=piece * 100))])
        committed += len(update.committed)
        assert len(state.text) <= 800
    assert committed >= 40 * 100 * len(piece) - 400


def test_streams_that_share_a_call_do_not_mix(engine):
    state = StreamState(StreamOptions())
    messages = [StreamMessage(text=text, final=True) for text in ("有空吗", "", "走啦")]
    answers = engine.advance([(state, message) for message in messages])
    assert [update.committed for _, update in answers] == ["有空吗？", "", "走啦。"]


def test_a_bad_message_leaves_the_stream_as_it_was(engine):
    stream = open_stream(engine)
    stream.send("有空")
    for fields in ({"text": "好", "words": []}, {"partial": "好", "final": True}):
        with pytest.raises(ValidationError):
            stream.send(**fields)
    assert stream.send("吗", final=True).committed == "有空吗？"


def test_a_missing_head_is_refused_before_any_speech():
    with pytest.raises(JudouError, match="no head for 'capitals'"):
        open_stream(scripted_engine(heads=["marks"]), restore=["capitals"])


def test_a_short_utterance_ends_as_it_would_alone(pipeline):
    stream, text = pipeline.stream(), "你食咗飯未呀"
    assert stream.send(text).committed == ""
    assert stream.send(final=True).committed == pipeline.punctuate(text).text
