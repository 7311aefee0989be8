import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import TypeAdapter
from tests.scripted import punctuate, scripted_engine

from judou import JudouError, Punctuated
from judou.requests import RESTORATIONS, UnderstandRequest
from judou.results import Edit

PIECES = [
    "喂",
    "苹果",
    "好哇",
    "去啦",
    "百分之二十五",
    "三点半",
    " ai ",
    " paris now ",
    "\n",
    "「",
    "，",
]


@pytest.fixture(scope="module")
def engine():
    return scripted_engine()


@pytest.mark.parametrize(
    ("restore", "chinese", "english"),
    [
        ([], "苹果，香蕉都好哇。", "apples, pears wow."),
        (["enumeration"], "苹果、香蕉都好哇。", "apples, pears wow."),
        (["exclamation"], "苹果，香蕉都好哇！", "apples, pears wow!"),
    ],
)
def test_finer_marks_are_written_only_on_request(engine, restore, chinese, english):
    assert punctuate(engine, "苹果香蕉都好哇", restore=restore).text == chinese
    assert punctuate(engine, "apples pears wow", restore=restore).text == english


def test_a_finer_mark_shares_its_probability_with_the_usual_one():
    engine = scripted_engine({"果": {"none": 0.4, "comma": 0.25, "enumeration": 0.3}})
    assert punctuate(engine, "苹果香蕉").text == "苹果，香蕉。"
    assert punctuate(engine, "苹果香蕉", restore=["enumeration"]).text == "苹果、香蕉。"


def test_a_bundle_may_bias_a_finer_mark():
    marks = {"果": {"comma": 0.6, "enumeration": 0.3}}
    engine = scripted_engine(marks, mark_biases={"auto": {"enumeration": 1}})
    assert punctuate(engine, "苹果香蕉", restore=["enumeration"]).text == "苹果、香蕉。"


@pytest.mark.parametrize(
    ("text", "restored"),
    [
        ("well i'm in paris now it rains", "Well, I'm in Paris now. It rains."),
        ("so do i", "So do I."),
        ("the ai's 5g plan", "The AI's 5G plan."),
        ("iPhone and NASA", "iPhone and NASA."),
        ("app用ai写的", "app用AI写的。"),
        ('he left. "she stayed"', 'He left. "She stayed".'),
        ("the u.s. team met mr. lee", "The U.S. team met mr. lee."),
        ("example.org is up", "example.org is up."),
        ("a@example.org wrote to @paris", "a@example.org wrote to @paris."),
        ("https://example.org/问答.html", "https://example.org/问答.html。"),
        ("ßeta", "Sseta."),
        ("WELL I'M IN PARIS NOW THE AI WORKS", "Well, I'm in Paris now. The AI works."),
        ("MACHINE LEARNING WORKS", "Machine learning works."),
        ("昨天他说 I AM IN PARIS 对吧", "昨天他说 I am in Paris 对吧。"),
        ("i said DO NOT go", "I said DO NOT go."),
        ("包含了AES CRC SHA等", "包含了AES CRC SHA等。"),
        ("个 PROJECT 用 MACHINE LEARNING 做", "个 project 用 machine learning 做。"),
        ("用 NVIDIA 同 SMTPSSL", "用 NVIDIA 同 SMTPSSL。"),
        ("找IT HR两个部门", "找IT HR两个部门。"),
        ("AES CRC SHA", "AES CRC SHA."),
    ],
)
def test_capitals(engine, text, restored):
    assert punctuate(engine, text, restore=["capitals"]).text == restored


def test_a_word_in_chinese_keeps_its_case_unless_the_model_is_sure():
    engine = scripted_engine(cases={"pip": {"lower": 0.1, "capitalised": 0.1, "upper": 0.8}})
    assert punctuate(engine, "用pip安装", restore=["capitals"]).text == "用pip安装。"


@pytest.mark.parametrize(
    ("text", "restored"),
    [("介绍啦mcp", "介绍啦。mcp。"), ("介绍啦thank you", "介绍啦。Thank you."), ("mcp", "Mcp.")],
)
def test_a_name_alone_in_chinese_text_is_no_english_sentence(engine, text, restored):
    assert punctuate(engine, text, restore=["capitals"]).text == restored


def test_tidy_leaves_no_space_beside_a_new_mark():
    engine = scripted_engine(dict.fromkeys(["aes", "crc"], "comma"))
    assert punctuate(engine, "包含AES CRC SHA等", tidy=True).text == "包含AES，CRC，SHA等。"


@pytest.mark.parametrize(
    ("text", "restored"),
    [
        ("at nine a m every day", "at 9 a.m. every day."),
        ("at nine a m", "at 9 a.m."),
        ("at nine a m.", "at 9 a.m."),
        ("航班号是CA一八三一", "航班号是CA1831。"),
    ],
)
def test_a_time_or_a_code_has_no_mark_inside_and_no_second_dot(text, restored):
    engine = scripted_engine(dict.fromkeys(["nine", "ca"], "comma"))
    assert punctuate(engine, text, restore=["digits"]).text == restored


def test_edits_and_marks_index_the_submitted_text(engine):
    result = punctuate(engine, "我哋用ai慳咗百分之二十五", restore=["capitals", "digits"])
    assert result.text == "我哋用AI慳咗25%。"
    assert result.edits == [Edit(3, 5, "AI"), Edit(7, 13, "25%")]
    assert [mark.offset for mark in result.marks] == [13]


def test_no_mark_goes_inside_a_number_that_becomes_digits():
    marks = {"hundred": {"none": 0.8, "comma": 0.2}}
    engine = scripted_engine(marks, mark_biases={"auto": {"comma": 2}})
    assert punctuate(engine, "two hundred and five came").text == "two hundred, and five came."
    result = punctuate(engine, "two hundred and five came", restore=["capitals", "digits"])
    assert result.text == "205 came."


def test_sentences_keep_their_times_after_an_edit(engine):
    spoken = ["涨", "百分之二十五", "啦", "跌", "百分之三十"]
    words = [{"word": word, "start": at, "end": at + 1} for at, word in enumerate(spoken)]
    result = punctuate(engine, words=words, restore=["digits"])
    assert [(each.text, each.start_time, each.end_time) for each in result.sentences] == [
        ("涨25%啦。", 0, 3),
        ("跌30%。", 3, 5),
    ]


@given(text=st.lists(st.sampled_from(PIECES), max_size=10).map("".join), final=st.booleans())
def test_the_input_with_marks_and_edits_applied_is_the_text(engine, text, final):
    result = punctuate(engine, text, restore=RESTORATIONS, final=final)
    pieces = [*text, ""]
    for edit in result.edits:
        pieces[edit.start : edit.end] = [edit.text] + [""] * (edit.end - edit.start - 1)
        assert not any(edit.start < mark.offset < edit.end for mark in result.marks)
        assert final or not edit.start < result.settled < edit.end
    for mark in result.marks:
        pieces[mark.offset] = mark.mark + pieces[mark.offset]
    assert "".join(pieces) == result.text
    assert all(sentence.text in result.text for sentence in result.sentences)


def test_triples_are_the_same_with_restore(engine):
    text = "导航去机场二百九十八号"
    plain, restored = engine.understand(
        [UnderstandRequest(text=text), UnderstandRequest(text=text, restore=RESTORATIONS)]
    )
    assert restored.text == "导航去机场298号。"
    assert restored.edits
    assert restored.semantics == plain.semantics != []


def test_a_request_without_restore_gets_no_edits_field(engine):
    dump = TypeAdapter(Punctuated).dump_python
    assert "edits" not in dump(punctuate(engine, "去paris"))
    assert dump(punctuate(engine, "好", restore=["digits"]))["edits"] == []


@pytest.mark.parametrize("name", ["enumeration", "exclamation", "capitals"])
def test_a_bundle_without_the_head_says_so(name):
    with pytest.raises(JudouError, match=f"punctuation@1 has no head for '{name}'.*: digits"):
        punctuate(scripted_engine(heads=["marks"], finer=False), "好", restore=[name])


@pytest.mark.parametrize(
    ("said", "whole", "restored"),
    [
        ("这个 a p i 要跑", "a p i", " API"),
        ("跑在g p u上", "g p u", "GPU"),
        ("车牌是沪C六D八二一", "沪C六D八二一", "沪C6D821"),
        ("车牌是沪C6D821", "沪C6D821", "沪C6D821"),
        ("用CPU八八四0HS", "CPU八八四0HS", "CPU8840HS"),
    ],
)
def test_what_is_spelt_out_gets_no_mark_and_is_restored_in_one_piece(said, whole, restored):
    eager = scripted_engine({}, otherwise="comma")
    assert whole in punctuate(eager, said).text
    assert restored in punctuate(eager, said, restore="all").text


def test_english_words_of_one_letter_are_not_spelt_out():
    result = punctuate(scripted_engine(), "am i a fool", restore=["capitals"])
    assert result.text == "Am I a fool."
