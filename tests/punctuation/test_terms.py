import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import ValidationError
from tests.scripted import punctuate, scripted_engine

from judou import JudouError, Pipeline, Stream
from judou.requests import StreamOptions
from judou.results import Edit
from judou.text.terms import read_terms


@pytest.fixture(scope="module")
def engine():
    return scripted_engine()


@pytest.fixture(scope="module")
def eager():
    return scripted_engine({}, otherwise="comma")


@pytest.mark.parametrize(
    ("said", "term"),
    [
        ("銅鑼灣", "铜锣湾"),
        ("銅 鑼 灣", "銅鑼灣"),
        ("ＶＳ code", "VS Code"),
        ("卡拉ok", "卡拉OK"),
        ("哈利波特", "哈利·波特"),
    ],
)
def test_no_mark_goes_inside_a_term_whatever_its_script_width_or_case(eager, said, term):
    result = punctuate(eager, f"去{said}啦", terms=[term])
    assert (result.text, result.edits) == (f"去，{said}，啦。", None)


def test_terms_that_overlap_both_stay_whole(eager):
    assert punctuate(eager, "甲乙丙丁", terms=["甲乙", "乙丙"]).text == "甲乙丙，丁。"


def test_a_long_pause_does_not_part_a_term(engine):
    words = [{"word": word, "start": 5 * at, "end": 5 * at + 1} for at, word in enumerate("甲乙")]
    assert punctuate(engine, words=words).text == "甲。乙。"
    assert punctuate(engine, words=words, terms=["甲乙"]).text == "甲乙。"


@pytest.mark.parametrize(
    ("text", "terms", "spelt"),
    [
        ("我们改用grpc了", ["gRPC"], "我们改用gRPC了。"),
        ("我们改用GRPC了", ["gRPC"], "我们改用gRPC了。"),
        ("iphone works", ["iPhone"], "iPhone works."),
        ("ai写的", ["ai"], "ai写的。"),
        ("唱卡拉 ok", ["卡拉OK"], "唱卡拉OK。"),
        ("看哈利波特", ["哈利·波特"], "看哈利·波特。"),
        ("用vs code写", ["vs", "VS Code"], "用VS Code写。"),
        ("用vs[noise]code写", ["VS Code"], "用VS[noise]Code写。"),
        ("用vs。code写", ["VS Code"], "用vs。code写。"),
        ("用grpcurl试", ["gRPC"], "用grpcurl试。"),
        ("we met at st. mary", ["St. Mary"], "We met at St. Mary."),
    ],
)
def test_with_capitals_a_term_is_spelt_as_listed(engine, text, terms, spelt):
    assert punctuate(engine, text, terms=terms, restore=["capitals"]).text == spelt


def test_no_figure_or_deletion_goes_inside_a_term(engine):
    fields = {"text": "嗯哼乐队在二十五号楼", "restore": ["digits"], "fluent": True}
    assert punctuate(engine, **fields).edits[-1] == Edit(5, 8, "25")
    result = punctuate(engine, **fields, terms=["嗯哼乐队", "二十五号楼"])
    assert (result.text, result.edits) == ("嗯哼乐队在二十五号楼。", [])


def test_a_requests_terms_add_to_the_pipelines_and_outrank_them(scripted_store):
    pipeline = Pipeline(model_store=scripted_store, terms=["gRPC", "MySQL"])
    result = pipeline.understand("用grpc连mysql", terms=["mysql", ""], restore="all")
    assert result.text == "用gRPC连mysql。"


@pytest.mark.parametrize("terms", ["gRPC", ["好" * 201], ["\ud800"], [3]])
def test_terms_are_a_list_of_short_strings(scripted_store, terms):
    with pytest.raises(ValidationError, match="terms"):
        Pipeline(model_store=scripted_store, terms=terms)


@given(step=st.integers(1, 9))
def test_a_stream_holds_back_a_term_that_is_longer_than_its_lookahead(eager, step):
    term = "甲乙丙丁戊己庚辛壬癸子丑寅卯辰巳午未申酉戌亥" * 2
    text, stream = f"去{term}走", Stream(eager, StreamOptions(terms=[term]))
    sent = [stream.send(text[at : at + step]).committed for at in range(0, len(text), step)]
    assert "".join(sent) + stream.send(final=True).committed == f"去，{term}，走。"


def test_a_file_of_terms_may_be_saved_by_any_editor(tmp_path):
    (file := tmp_path / "terms.txt").write_bytes("\ufeffgRPC \r\n\r\n\u3000銅鑼灣".encode())
    assert read_terms(file) == ["gRPC", "銅鑼灣"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("銅鑼灣".encode("big5"), "is not in utf-8"),
        ("gRPC".encode("utf-16-le"), "is not in utf-8"),
        (b"gRPC\nMySQL\t3", "line 2"),
        (None, "cannot read"),
    ],
)
def test_a_file_that_is_no_list_of_terms_is_refused(tmp_path, content, cause):
    if content:
        (tmp_path / "terms.txt").write_bytes(content)
    with pytest.raises(JudouError, match=cause):
        read_terms(tmp_path / "terms.txt")


def test_a_term_is_spelt_as_listed_in_its_possessive(engine):
    result = punctuate(engine, "grpc's fast", terms=["gRPC"], restore=["capitals"])
    assert result.text == "gRPC's fast."


@pytest.mark.parametrize("line", ["eGFR,化验", "eGFR、gRPC", "1. eGFR", "- eGFR", '["eGFR",'])
def test_a_line_that_may_be_no_single_term_is_read_and_named(tmp_path, caplog, line):
    (file := tmp_path / "terms.txt").write_text(f"1,3-丁二烯\n{line}", "utf-8")
    assert read_terms(file) == ["1,3-丁二烯", line]
    assert "line 2: the whole line is read as one term" in caplog.text


def test_terms_may_be_a_json_list(tmp_path, caplog):
    (file := tmp_path / "terms.json").write_text('[\n  "eGFR",\n  "gRPC"\n]')
    assert (read_terms(file), caplog.text) == (["eGFR", "gRPC"], "")
