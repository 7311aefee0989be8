"""No run loses what the user had."""

import errno
import json
import os
from tempfile import mkdtemp

import pytest
import regex
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st
from tests.transcripts.conftest import json_lines
from tests.transcripts.samples import BUILDERS, sample

from judou.pipeline import Engine
from judou.transcripts import targets

SRT = "1\n00:00:00,000 --> 00:00:01,000\n<i>取消机场啦</i>\n"
CTM = "a 1 0 1 取消 0.9\na 1 1 1 机场 0.8\n"
ONE_BAD = json_lines({"text": "好呀"}, {"txt": "珍贵"})


@pytest.mark.parametrize(
    ("command", "name", "content", "options", "reason"),
    [
        ("punctuate", "a.json", '{"txt": "珍贵"}', "--to srt", "holds less"),
        ("punctuate", "a.jsonl", ONE_BAD, "--to text", "holds less"),
        ("punctuate", "a.jsonl", ONE_BAD, "", "not complete"),
        ("punctuate", "a.ctm", CTM, "", "holds less"),
        ("punctuate", "a.srt", SRT, "--to srt", "holds less"),
        ("punctuate", "a.kaldi", "u1 好呀", "--to text", "holds less"),
        ("understand", "a.srt", SRT, "", "holds less"),
        ("understand", *sample(BUILDERS[0]), "--from jsonl", "holds less"),
    ],
)
def test_the_input_is_not_replaced_by_less(judou, command, name, content, options, reason):
    refusal = judou.refusal(name, content, "-o", name, *options.split(), command=command)
    assert f"{name} is left as it was" in refusal and reason in refusal
    assert [file.read_text("utf-8") for file in judou.folder.iterdir()] == [content]


@pytest.mark.parametrize(
    ("command", "name", "content", "kept"),
    [
        ("punctuate", "a.srt", SRT, "<i>取消机场啦。</i>"),
        ("understand", "a.jsonl", {"id": 7, "text": "取消"}, '"id": 7, "text": "取消。"'),
    ],
)
def test_the_input_is_replaced_by_a_result_that_holds_it(judou, command, name, content, kept):
    judou(name, content, "-o", name, command=command)
    assert kept in (judou.folder / name).read_text("utf-8")


def test_an_incomplete_result_may_be_a_new_file_but_replaces_none(judou):
    output = judou.folder / "out.txt"
    judou.refusal("a.jsonl", ONE_BAD, "--to", "text", "-o", "out.txt")
    assert output.read_text("utf-8") == "好呀？\n"
    output.write_text("earlier")
    judou.refusal("a.jsonl", ONE_BAD, "--to", "text", "-o", "out.txt")
    assert output.read_text() == "earlier"


def test_a_list_of_terms_is_not_replaced(judou):
    (terms := judou.folder / "terms.txt").write_text("gRPC")
    judou.refusal("a.txt", "好呀", "--terms", "terms.txt", "-o", "terms.txt")
    assert terms.read_text() == "gRPC"


def test_an_input_that_grows_meanwhile_is_not_replaced(judou, monkeypatch):
    def punctuate_while_appending(*arguments, punctuate=Engine.punctuate):
        with (judou.folder / "a.txt").open("a") as file:
            file.write("more\n")
        return punctuate(*arguments)

    monkeypatch.setattr(Engine, "punctuate", punctuate_while_appending)
    assert "it has changed" in judou.refusal("a.txt", "ok\n", "-o", "a.txt")
    assert (judou.folder / "a.txt").read_text() == "ok\nmore\n"


def test_a_file_that_the_shell_opened_is_appended_to(judou):
    (log := judou.folder / "log").write_text("earlier\n")
    with log.open("a") as opened:
        judou("a.txt", "ok", "-o", f"/dev/fd/{opened.fileno()}")
    assert log.read_text() == "earlier\nok.\n"


def test_every_error_row_has_its_input(judou):
    result = judou.run("a.json", [{"text": "去机场"}, {"txt": "珍贵"}], command="understand")
    assert json.loads(result.stdout.splitlines()[1])["input"] == '{"txt": "珍贵"}'


def test_a_records_own_fields_are_kept_beside_the_replys(judou):
    record = {"text": "取消", "intent": "mine", "input_intent": "older", "marks": 9}
    reply = judou.json("a.jsonl", record, command="understand")
    kept = {"input_input_intent": "mine", "input_intent": "older", "input_marks": 9, "intent": None}
    assert reply.items() >= kept.items()


FILES = [
    *map(sample, BUILDERS),
    ("a.txt", "你哋加啦\n即刻走\n"),
    ("a.kaldi", "u1 你哋加啦\nu2 即刻走\n"),
    ("a.jsonl", json_lines({"text": "你哋加啦", "start": 0, "end": 1}, {"text": "即刻走"})),
    ("a.ctm", CTM),
    ("a.srt", f"{SRT}\n2\n00:00:01,000 --> 00:00:02,000\n即刻走\n"),
]
RUNS = [
    ["understand"],
    ["punctuate"],
    *(["punctuate", "--to", name] for name in ("text", "paragraphs", "json", "srt", "vtt")),
]
DAMAGE = {
    "none": lambda data, at: data,
    "cut short": lambda data, at: data[:at],
    "a stray byte": lambda data, at: data[:at] + b"\xff" + data[at:],
    "a stray line": lambda data, at: data + '\n{"txt": "珍贵"}\n'.encode(),
}
FAILURES = {
    "a full disk": (targets, "write_chunks", OSError(errno.ENOSPC, "No space left on device")),
    "a failed flush": (os, "fsync", OSError(errno.EIO, "Input/output error")),
    "a failed rename": (os, "replace", OSError(errno.EACCES, "Permission denied")),
    "an interrupt": (Engine, "_mark", KeyboardInterrupt()),
}


def han(data):
    return set(regex.findall(r"\p{Han}", data.decode(errors="ignore")))


def fail(patch, holder, name, error):
    def failing(*arguments, **_):
        if name == "write_chunks":
            arguments[1].write(next(iter(arguments[0]), "").encode(errors="ignore"))
        raise error

    patch.setattr(holder, name, failing)


@settings(max_examples=150, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    file=st.sampled_from(FILES) | st.sampled_from(FILES[-5:]),
    run=st.sampled_from(RUNS),
    target=st.sampled_from(["the input", "another file", "a new file"]),
    damage=st.sampled_from([*DAMAGE]),
    share=st.floats(0, 1),
    failure=st.none() | st.sampled_from([*FAILURES]),
)
@example(FILES[-3], RUNS[2], "the input", "a stray line", 0, None)
def test_speech_survives_and_a_target_is_untouched_or_complete(
    judou, file, run, target, damage, share, failure
):
    (name, content), (command, *options) = file, run
    data = DAMAGE[damage](content.encode(), round(share * len(content.encode())))
    folder = judou.folder / mkdtemp(dir=judou.folder)
    source = folder / name
    output = source if target == "the input" else folder / "out"
    before = {"the input": data, "another file": b"earlier"}.get(target)
    if before:
        output.write_bytes(before)
    with pytest.MonkeyPatch.context() as patch:
        if failure:
            fail(patch, *FAILURES[failure])
        result = judou.run(str(source), data, *options, "-o", str(output), command=command)

    assert {*folder.iterdir()} <= {source, output}
    assert han(data) <= han(source.read_bytes())
    assert source.read_bytes() == data or (output == source and result.exit_code == 0)
    if result.exit_code == 0:
        assert han(data) <= han(output.read_bytes())
        assert output.read_bytes().decode() == judou(name, data, *options, command=command)
    elif before is not None:
        assert output.read_bytes() == before


@pytest.mark.parametrize("target", ["good.srt", "good.vtt", "good.json"])
@pytest.mark.parametrize("content", ["", '{"text": "", "segments": []}'])
def test_an_input_without_speech_replaces_nothing(judou, content, target):
    (judou.folder / target).write_text("好")
    assert "has no speech" in judou.refusal("a.json", content, "-o", target)
    assert (judou.folder / target).read_text() == "好"


@pytest.mark.parametrize(
    ("name", "content", "options", "reason"),
    [
        ("a.txt", "你好", "--encoding gb18030", "another encoding"),
        ("a.srt", SRT.replace("取消", "嗯"), "--fluent", "holds less"),
        ("a.txt", "[音乐]你好", "--tidy", "holds less"),
    ],
)
def test_the_only_copy_is_neither_garbled_nor_shortened(judou, name, content, options, reason):
    assert reason in judou.refusal(name, content, "-o", name, *options.split())
    assert (judou.folder / name).read_text("utf-8") == content


@pytest.mark.parametrize(
    ("name", "content", "output", "start"),
    [
        ("a.srt", SRT, "new.json", '{"text": "取消机场啦。"'),
        ("a.srt", SRT, "new.txt", "取消机场啦。"),
        ("a.json", [{"text": "好"}], "new.txt", "好。"),
        ("a.json", [{"text": "好"}], "new.jsonl", '{"text": "好。"'),
        ("a.json", [{"text": "好"}], "new.json", '[{"text": "好。"}]'),
        ("a.kaldi", "u1 好", "new.txt", "u1 好。"),
    ],
)
def test_the_outputs_extension_chooses_its_format(judou, name, content, output, start):
    judou(name, content, "-o", output)
    assert (judou.folder / output).read_text("utf-8").startswith(start)
