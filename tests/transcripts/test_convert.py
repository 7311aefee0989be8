"""The entry point that the service uses, and the choice of a punctuator."""

import pytest
from tests.scripted import write_scripted_punctuator
from tests.transcripts import samples
from tests.transcripts.samples import sample

from judou import JudouError
from judou.transcripts import TranscriptOptions, convert


@pytest.fixture
def run(scripted_pipeline):
    def run(content, **fields):
        options = TranscriptOptions.model_validate({k.rstrip("_"): v for k, v in fields.items()})
        return convert(content.encode(), options, scripted_pipeline.engine)

    return run


@pytest.mark.parametrize(
    ("to", "media_type", "extension"),
    [
        (None, "application/json", ".json"),
        ("json", "application/x-ndjson", ".jsonl"),
        ("paragraphs", "text/plain; charset=utf-8", ".txt"),
        ("srt", "application/x-subrip; charset=utf-8", ".srt"),
        ("vtt", "text/vtt; charset=utf-8", ".vtt"),
    ],
)
def test_the_result_is_the_file_that_the_command_writes(judou, run, to, media_type, extension):
    name, content = sample(samples.whisperx)
    written = judou(name, content, "--restore", "all", *(["--to", to] if to else []))
    assert run(content, from_="json", to=to, restore=["all"]) == (written, media_type, extension)


@pytest.mark.parametrize(
    ("content", "fields", "cause"),
    [
        ('{"text": "好"}\n{"txt": "好"}', {"from_": "jsonl"}, "^line 2: expected a `text`"),
        ("好", {"restore": ["accents"]}, "^restore"),
        ("好", {"punctuator": "absent"}, "absent"),
        ("好", {"encoding": "rot13"}, "not a known text encoding"),
        ("好", {"encoding": "unicode_escape"}, "not a known text encoding"),
        ('{"text": "好"}', {}, "looks like json"),
        ("1\n00:00:00,000 --> 00:00:01,000\n好", {}, "looks like srt"),
    ],
)
def test_an_error_names_its_cause(run, content, fields, cause):
    with pytest.raises(JudouError, match=cause):
        run(content, **fields)


@pytest.mark.parametrize(
    ("file", "options", "chosen"),
    [
        (("a.txt", "好呀"), [], "punctuation@1"),
        (("a.jsonl", {"text": "好呀", "start": 0, "end": 1}), [], "punctuation@1"),
        (sample(samples.whisperx), [], "punctuation-large@1"),
        (sample(samples.youtube), [], "punctuation-large@1"),
        (sample(samples.youtube), ["--punctuator", "punctuation"], "punctuation@1"),
        (("a.txt", "好呀"), ["--punctuator", "punctuation-large"], "punctuation-large@1"),
    ],
)
def test_recordings_get_the_large_punctuator_and_records_the_compact(judou, file, options, chosen):
    assert judou.json(*file, "--to", "json", *options)["models"] == {"punctuation": chosen}


def test_a_recording_keeps_the_compact_punctuator_where_the_large_is_weak(judou):
    judou.store = judou.folder / "store"
    write_scripted_punctuator(judou.store / "punctuation/1")
    write_scripted_punctuator(judou.store / "punctuation-large/1", weak_languages=["cantonese"])
    result = {"segments": [{"text": "佢哋唔喺度呀我哋走先啦", "start": 0, "end": 3}]}
    assert judou.json("a.json", result, "--to", "json")["models"]["punctuation"] == "punctuation@1"
