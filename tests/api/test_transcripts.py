import json
import subprocess
import sys

import pytest
from tests.api.clients import detail, metric
from tests.servers import environment

from judou.api.errors import ApiError
from judou.api.file_limits import check_file
from judou.settings import Settings
from judou.transcripts import TranscriptOptions

WORDS = [("喂", 0.5, 0.8), ("grpc", 0.8, 1.4), ("好吗", 1.4, 2.0), ("嗯", 3, 3.2), ("走啦", 3.2, 4)]
SEGMENT = {"text": "喂grpc好吗嗯走啦", "start": 0.5, "end": 4, "speaker": "A"}


def recording(words=WORDS, **layout) -> bytes:
    timed = [{"word": word, "start": start, "end": end} for word, start, end in words]
    segment = SEGMENT | {"text": "".join(word for word, *_ in words), "words": timed}
    return json.dumps({"segments": [segment | {"end": words[-1][-1]}]}, **layout).encode()


def convert(client, query: str, body: bytes):
    return client.post(f"/transcripts?{query}", content=body)


def test_the_answer_is_the_file_that_the_command_writes(scripted, scripted_store, tmp_path):
    (tmp_path / "talk.json").write_bytes(recording())
    (tmp_path / "terms.txt").write_text("gRPC\n")
    flags = "--to srt --restore all --fluent --terms terms.txt --speaker A=陈医生 --max-lines 1"
    written = subprocess.check_output(
        [sys.executable, "-m", "judou", "punctuate", "talk.json", *flags.split()],
        cwd=tmp_path,
        env=environment({"JUDOU_MODEL_STORE": scripted_store}),
    )
    query = "from=json&to=srt&restore=all&fluent=true&terms=gRPC&speaker=A=陈医生&max_lines=1"
    response = convert(scripted, query, recording())
    assert response.content == written
    assert "喂，gRPC好吗？" in response.text and "嗯" not in response.text
    assert response.headers["content-disposition"] == 'attachment; filename="transcript.srt"'


@pytest.mark.parametrize(
    ("query", "media_type"),
    [
        ("from=json", "application/json"),
        ("from=json&to=vtt", "text/vtt"),
        ("from=json&to=srt", "application/x-subrip"),
        ("from=json&to=json", "application/x-ndjson"),
        ("from=json&to=paragraphs", "text/plain"),
    ],
)
def test_each_format_has_its_media_type(scripted, query, media_type):
    response = convert(scripted, query, recording())
    assert response.headers["content-type"].partition(";")[0] == media_type


@pytest.mark.parametrize(
    ("query", "body", "punctuator"),
    [
        ("from=json", recording(), "punctuation-large@1"),
        ("from=json&punctuator=punctuation", recording(), "punctuation@1"),
        ("from=text", "走啦".encode(), "punctuation@1"),
    ],
    ids=["recording", "overruled", "lines"],
)
def test_a_recording_gets_the_large_punctuator(scripted, query, body, punctuator):
    reply = convert(scripted, f"{query}&to=json", body).json()
    assert reply["models"]["punctuation"] == punctuator
    assert metric(scripted, "judou_batch_size_count", lane="files/short")


@pytest.mark.parametrize(
    ("query", "body", "cause"),
    [
        ("from=jsonl", b'{"text": "a"}\n{"txt": "b"}\n', "line 2"),
        ("from=docx", b"", "from:"),
        ("output=notes.txt", b"", "output:"),
        ("model_store=models", b"", "model_store:"),
        ("encoding=punycode", b"", "encoding:"),
        ("encoding=%00", b"", "encoding:"),
        ("punctuator=huge", b"", "punctuation-large"),
        ("from=text", "走啦".encode("gb18030"), "encoding"),
    ],
)
def test_a_bad_record_or_option_is_named(scripted, query, body, cause):
    assert cause in detail(convert(scripted, query, body), 422, "invalid-request")


def test_another_encoding_is_read(scripted):
    assert convert(scripted, "encoding=big5hkscs", "走啦\n".encode("big5")).text == "走啦。\n"


@pytest.mark.parametrize(
    ("query", "body", "cause"),
    [
        ("from=json", b"[]" * 600_000, "arrays and objects"),
        ("from=json", b"0," * 1_500_000, "commas"),
        ("from=jsonl", b"\n" * 1_500_000, "lines"),
        ("from=srt", b"\r" * 300_000, "lines"),
        ("from=srt", b"<i>a</i>" * 300_000, "tags"),
        ("from=json", b'{"text": "%b"}' % (b"a" * 3_000_000), "one value"),
        ("from=json", json.dumps({"text": "a\n" * 20_001}).encode(), "lines in one record"),
        ("from=text", b" " * 9_000_000, "not JSON"),
        ("from=text", "好".encode() * 200_001, "200001 characters"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_limit_is_named(scripted, query, body, cause):
    assert cause in detail(convert(scripted, query, body), 413, "too-large")


def test_speech_is_counted_over_the_whole_file_and_bytes_have_their_own_limit(serve):
    client = serve(max_characters=50, max_body_bytes=10, max_file_bytes=500)
    assert convert(client, "", "好\n".encode() * 100).status_code == 200
    assert "101 characters" in detail(convert(client, "", "好\n".encode() * 101), 413, "too-large")
    assert "500 bytes" in detail(convert(client, "", b" " * 501), 413, "too-large")


def test_a_recordings_words_are_limited(serve):
    response = convert(serve(max_characters=4), "from=json", recording([("好", 0, 1)] * 5))
    assert "5 timed words" in detail(response, 413, "too-large")


def test_three_hours_of_indented_word_times_fit(scripted):
    words = [("好啦"[at % 20 == 19], at / 5, (at + 1) / 5) for at in range(3 * 3600 * 5)]
    response = convert(scripted, "from=json&to=text", recording(words, indent=4))
    assert response.text.count("啦。") == len(words) / 20


def test_a_file_has_its_own_deadline(serve, slow_store):
    client = serve(model_store=slow_store, deadline=0.01, file_deadline=20)
    assert convert(client, "", "好".encode() * 300).status_code == 200
    assert "20 seconds" in detail(convert(client, "", "好".encode() * 190_000), 413, "too-slow")


def test_it_needs_the_key(serve):
    detail(convert(serve(api_key="sesame"), "", b"a"), 401, "unauthorized")


@pytest.mark.parametrize(
    ("name", "query", "fields"),
    [("会议.json", "to=srt", {}), ("a.json", "", {"to": "srt"}), ("a.bin", "from=json&to=srt", {})],
)
def test_a_form_gives_the_file_and_its_name_gives_the_format(scripted, name, query, fields):
    files = {"file": (name, recording(indent=1))}
    response = scripted.post(f"/transcripts?{query}", files=files, data=fields)
    assert response.content == convert(scripted, "from=json&to=srt", recording()).content


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"a": ("a.txt", b"a"), "b": ("b.txt", b"b")}, "one file, and has 2"),
        ({"file": ("a.mp3", b"a")}, "unknown extension .mp3"),
        ({"file": ("a.txt", recording())}, "looks like json"),
    ],
)
def test_a_form_that_cannot_be_read_says_why(scripted, files, cause):
    assert cause in detail(scripted.post("/transcripts", files=files), 422, "invalid-request")


def test_terms_in_a_query_may_have_commas_between_them(scripted):
    response = convert(scripted, "restore=capitals&terms=eGFR,gRPC", "用egfr和grpc".encode())
    assert response.text == "用eGFR和gRPC。\n"


def test_a_files_lane_goes_by_its_speech_and_not_by_its_bytes(scripted):
    assert convert(scripted, "from=json", recording()).status_code == 200
    before = metric(scripted, "judou_batch_size_count", lane="files/short")
    assert convert(scripted, "from=json", recording(indent=4000)).status_code == 200
    assert metric(scripted, "judou_batch_size_count", lane="files/short") == before + 1


def test_too_much_speech_is_refused_with_no_engine_at_hand():
    with pytest.raises(ApiError) as refusal:
        check_file("好好好好好\n".encode() * 50_000, TranscriptOptions(), Settings())
    assert "the limit is 200000" in refusal.value.detail
