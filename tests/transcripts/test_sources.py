import os
import stat

import pytest

SAMPLES = {
    "a.txt": "你好呀\n走啦\n",
    "a.kaldi": "u1 你好呀\nu2 走啦\n",
    "a.jsonl": '{"text": "你好呀"}\n{"text": "走啦"}\n',
    "a.json": '{\n  "text": "你好呀"\n}\n',
    "a.ctm": "a 1 0 1 你好呀\na 1 1 1 走啦\n",
    "a.srt": "1\n00:00:00,000 --> 00:00:01,000\n你好呀\n",
    "a.ass": "[Events]\nDialogue: 0,0:00:00.00,0:00:01.00,,,0,0,0,,你好呀\n",
    "a.vtt": "WEBVTT\n\n00:00.000 --> 00:01.000\n你好呀\n",
}


@pytest.mark.parametrize(("name", "clean"), SAMPLES.items())
def test_a_file_as_people_save_it_gives_the_same_result(judou, name, clean):
    expected = judou(name, clean)
    assert "你好呀？" in expected
    assert judou(name.upper(), "\ufeff" + clean.rstrip().replace("\n", "\r\n")) == expected
    assert judou(name, clean.replace("\n", "\r")) == expected
    for encoding in ("big5hkscs", "gb18030", "utf-16"):
        assert judou(name, clean.encode(encoding), "--encoding", encoding) == expected
        assert "--encoding" in judou.refusal(name, clean.encode(encoding))


@pytest.mark.parametrize("name", ["a.kaldi", "a.jsonl", "a.json", "a.ctm"])
def test_blank_lines_between_records_change_nothing(judou, name):
    assert judou(name, "\n" + SAMPLES[name].replace("\n", "\n \n")) == judou(name, SAMPLES[name])


@pytest.mark.parametrize("name", SAMPLES)
def test_an_empty_file_gives_an_empty_one(judou, name):
    assert judou(name, "") == ""


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("a.doc", [], "a.doc: unknown extension .doc; name the format with --from"),
        ("a.txt", ["--encoding", "hex"], "a.txt: --encoding hex is not a known text encoding"),
        ("a.txt", ["-o", "no/b.txt"], "no/b.txt: No such file or directory"),
        (
            "a.txt",
            ["-o", "b.ass"],
            "a.txt: new files can be .txt, .json, .srt or .vtt, but not .ass",
        ),
        ("a.txt", ["-o", "."], ".: Is a directory"),
    ],
)
def test_a_refusal_is_one_line(judou, name, options, message):
    refusal = judou.refusal(name, "你好", *options)
    assert refusal.endswith(f"{message}\n")
    assert refusal.count("\n") == 1


def test_a_failed_run_leaves_the_output_as_it_was(judou):
    (judou.folder / "out.txt").write_text("earlier")
    judou.refusal("a.txt", "你好呀\n".encode() * 2000 + b"\xff", "-o", "out.txt")
    assert (judou.folder / "out.txt").read_text() == "earlier"
    assert sorted(file.name for file in judou.folder.iterdir()) == ["a.txt", "out.txt"]


def test_a_file_can_replace_itself_through_a_link_and_keeps_its_mode(judou):
    file, link = judou.folder / "a.txt", judou.folder / "link.txt"
    file.touch(0o600)
    link.symlink_to(file)
    assert judou("a.txt", "你好呀", "-o", "link.txt") == ""
    assert (file.read_text("utf-8"), stat.S_IMODE(file.stat().st_mode)) == ("你好呀？\n", 0o600)
    assert link.is_symlink()


def test_a_named_pipe_is_written_to_and_not_replaced(judou):
    os.mkfifo("pipe")
    with os.fdopen(os.open("pipe", os.O_RDONLY | os.O_NONBLOCK), encoding="utf-8") as pipe:
        judou("a.txt", "你好呀", "-o", "pipe")
        assert pipe.read() == "你好呀？\n"
