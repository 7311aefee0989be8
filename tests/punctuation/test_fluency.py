import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from tests.scripted import MARKS, punctuate, scripted_engine

from judou import JudouError, Stream
from judou.punctuation.fluency import find_disfluencies
from judou.requests import StreamOptions, UnderstandRequest
from judou.results import Edit
from judou.text.passages import split_passages

PIECES = [
    "嗯",
    "呃",
    "喂",
    "去啦",
    "好吗",
    "方案",
    " um ",
    " ok ",
    "3",
    "，",
    "。",
    "\n",
    "[noise]",
    "「",
]


@pytest.fixture(scope="module")
def engine():
    return scripted_engine(drops=dict.fromkeys(["嗯", "呃", "um", "呢"], "drop"))


@pytest.mark.parametrize(
    ("text", "fluent"),
    [
        ("嗯方案呃还不错", "方案还不错。"),
        ("方案还不错呃", "方案还不错。"),
        ("方案喂呃", "方案喂。"),
        ("嗯，方案还不错，呃。", "方案还不错。"),
        ("方案呢，还不错", "方案，还不错。"),
        ("方案呃，还不错", "方案还不错。"),
        ("嗯 方 案", "方 案。"),
        ("走啦。呃。我们去", "走啦。我们去。"),
        ("嗯[noise]呃方案", "[noise]方案。"),
        ("um it is um fine um", "it is fine."),
        ("用vs嗯 code", "用vs code。"),
        ("按3嗯5", "按3嗯5。"),
        ("嗯", "嗯。"),
        ("好\n嗯嗯\n走", "好。\n嗯嗯。\n走。"),
        ("去吗？嗯。走啦", "去吗？嗯。走啦。"),
    ],
)
def test_fillers_go_with_their_marks_and_spaces(engine, text, fluent):
    assert punctuate(engine, text, fluent=True).text == fluent


def test_a_comma_after_a_filler_goes_but_a_sentence_end_stays():
    engine = scripted_engine(MARKS | {"嗯": "comma", "呃": "period"})
    assert punctuate(engine, "我们嗯走呃你来", fluent=True).text == "我们走。你来。"


@pytest.mark.parametrize(
    ("proposal", "is_dropped"),
    [
        ("[这个]这个方案", True),
        ("[我]我们去", True),
        ("[觉得]觉得不错", True),
        ("[不是]不是他", True),
        ("[一个]一个方案", True),
        ("[谢]谢大家", False),
        ("你看[看]", False),
        ("高[高]兴兴", False),
        ("房间是[三]三二", False),
        ("房间是[一]一二", False),
        ("room [two] two five", False),
        ("按[3] 3", False),
    ],
)
def test_numbers_and_parts_of_words_stay_whatever_the_model_says(proposal, is_dropped):
    start, end = proposal.index("["), proposal.index("]") - 1
    [passage] = split_passages(proposal.replace("[", "").replace("]", ""))
    proposed = {index for index, at in enumerate(passage.starts) if start <= at < end}
    scores = np.log(
        [[0.01, 0.99] if at in proposed else [0.99, 0.01] for at in range(len(passage.keys))]
    )
    assert find_disfluencies(passage, scores, 0.5) == (proposed if is_dropped else set())


def test_the_bundle_says_how_sure_a_deletion_must_be():
    drops = {"嗯": {"keep": 0.3, "drop": 0.7}}
    engines = [scripted_engine(drops=drops, fluency_threshold=sure) for sure in (0.6, 0.8)]
    assert [punctuate(each, "嗯好", fluent=True).text for each in engines] == ["好。", "嗯好。"]


def test_only_a_request_for_fluent_text_loses_words(engine):
    assert punctuate(engine, "嗯好", restore="all").text == "嗯好。"


def test_a_bundle_without_the_head_says_so():
    with pytest.raises(JudouError, match="punctuation@1 has no head for 'fluency'"):
        punctuate(scripted_engine(heads=["marks"]), "嗯好", fluent=True)


def test_the_first_word_that_stays_gets_the_capital(engine):
    assert punctuate(engine, "um it works", fluent=True, restore="all").text == "It works."


def test_offsets_index_the_input_and_times_are_of_the_words_that_stay(engine):
    words = [{"word": word, "start": at, "end": at + 1} for at, word in enumerate("嗯呃走啦来呃")]
    result = punctuate(engine, words=words, fluent=True)
    assert result.edits == [Edit(0, 2, ""), Edit(5, 6, "")]
    assert [mark.offset for mark in result.marks] == [4, 5]
    assert [(each.text, each.start_time, each.end_time) for each in result.sentences] == [
        ("走啦。", 2, 4),
        ("来。", 4, 5),
    ]


def test_a_value_loses_nothing():
    engine = scripted_engine(drops=dict.fromkeys("嗯机场", "drop"))
    [result] = engine.understand([UnderstandRequest(text="嗯去机场", fluent=True)])
    assert (result.text, result.semantics[0].value) == ("去机场。", "机场")


@given(pieces=st.lists(st.sampled_from(PIECES), max_size=12), final=st.booleans())
def test_the_edits_and_marks_give_the_text_and_no_other_word_goes(engine, pieces, final):
    text = "".join(pieces)
    result = punctuate(engine, text, fluent=True, final=final)
    characters = [*text, ""]
    for edit in result.edits:
        assert set(text[edit.start : edit.end]) <= set("嗯呃um ，。")
        assert not any(edit.start < mark.offset < edit.end for mark in result.marks)
        characters[edit.start : edit.end] = [""] * (edit.end - edit.start)
    for mark in result.marks:
        characters[mark.offset] = mark.mark + characters[mark.offset]
    assert "".join(characters) == result.text
    assert all(sentence.text in result.text for sentence in result.sentences)


@given(st.lists(st.sampled_from(["嗯", "呃", "喂", "去啦", "好吗", "方案", "\n"]), max_size=40))
def test_live_text_is_as_fluent_as_the_whole(engine, pieces):
    stream = Stream(engine, StreamOptions(fluent=True))
    updates = [*map(stream.send, pieces), stream.send(final=True)]
    whole = punctuate(engine, "".join(pieces), fluent=True)
    assert "".join(update.committed for update in updates) == whole.text
    sentences = [sentence.text for update in updates for sentence in update.sentences]
    assert sentences == [sentence.text for sentence in whole.sentences]


@pytest.mark.parametrize(("speech", "ended"), [("方案呃", "方案。"), ("方案喂呃", "方案喂，")])
def test_a_filler_before_a_pause_leaves_one_mark(engine, speech, ended):
    stream = Stream(engine, StreamOptions(fluent=True))
    assert stream.send(speech, pause=0.1).committed + stream.send(final=True).committed == ended
