"""`--fluent` and `--terms`, in every format."""

import json

import pytest
from tests.transcripts import samples
from tests.transcripts.samples import BUILDERS, MARKED, SPOKEN, Word

HESITANT = [
    [Word("嗯", 0.3, 0.5), *SPOKEN[0]],
    [*SPOKEN[1], Word("呃", 6.8, 7)],
]


def hesitant(builder):
    name, _ = samples.sample(builder)
    content = builder(HESITANT, HESITANT)
    return name, content if isinstance(content, str) else json.dumps(content, ensure_ascii=False)


@pytest.mark.parametrize("builder", BUILDERS, ids=lambda builder: builder.__name__)
def test_fillers_go_from_every_output_and_the_other_words_keep_their_times(judou, builder):
    name, content = hesitant(builder)
    expected = judou(*samples.sample(builder), "--to", "srt")
    assert judou(name, content, "--fluent", "--to", "srt") == expected
    lines = "".join(f"{samples.text([turn])}\n" for turn in MARKED)
    assert judou(name, content, "--fluent", "--to", "text") == lines
    assert judou(name, judou(name, content, "--fluent"), "--to", "text") == lines


@pytest.mark.parametrize("builder", [samples.word_list, samples.elevenlabs, samples.funasr_command])
def test_a_dropped_word_leaves_its_list(judou, builder):
    written, expected = judou.json(*hesitant(builder), "--fluent"), builder(SPOKEN, MARKED)
    if builder is samples.funasr_command:  # its segments keep the times of all that was said
        written, expected = written["timestamps"], expected["timestamps"]
    assert written == expected


@pytest.mark.parametrize(
    ("spoken", "fluent"),
    [
        ([" um", " we", " um", " go", " um"], [" we", " go."]),
        ([" so,", " um,", " we", " go"], [" so,", " we", " go."]),
        (["我", "嗯，", "走"], ["我", "走。"]),
    ],
)
def test_a_filler_takes_its_own_space_and_mark_and_no_other(judou, spoken, fluent):
    words = [{"word": word, "start": at, "end": at + 1} for at, word in enumerate(spoken)]
    result = {"segments": [{"text": "".join(spoken), "start": 0, "end": 9, "words": words}]}
    [segment] = judou.json("a.json", result, "--fluent")["segments"]
    assert [word["word"] for word in segment["words"]] == fluent
    assert segment["text"] == "".join(fluent)


@pytest.mark.parametrize(
    ("name", "file", "options"),
    [
        ("a.txt", "{}我哋{}走啦{}\n", []),
        ("a.txt", "{}我哋{}走啦{}\n", ["--live"]),
        ("a.txt", "{}我哋\n{}走啦{}\n", ["--from", "wrapped"]),
        ("a.srt", "1\n00:00:00,000 --> 00:00:02,000\n<i>{}我哋</i>\n{}走啦{}\n", []),
    ],
)
def test_text_and_markup_stay_around_a_filler(judou, name, file, options):
    assert judou(name, file.format("嗯", "呃", ""), "--fluent", *options) == file.format(
        "", "", "。"
    )


def test_a_sentence_of_ctm_starts_at_its_first_kept_word(judou):
    assert judou("a.ctm", "a 1 0 1 嗯\na 1 1 1 走啦\n", "--fluent") == "a 1 1.000 1.000 走啦。\n"


@pytest.mark.parametrize("options", [[], ["--live"]])
def test_terms_stay_whole_and_are_spelt_as_listed(judou, options):
    (judou.folder / "terms.txt").write_text("gRPC\n啦啦队\n", "utf-8")
    written = judou("a.txt", "啦啦队用grpc", "--terms", "terms.txt", "--restore", "all", *options)
    assert written == "啦啦队用gRPC。\n"


def test_no_line_breaks_inside_a_term(judou):
    (judou.folder / "terms.txt").write_text("下午一起讨论", "utf-8")
    result = {"segments": [{"text": "我们今天下午一起讨论这个问题", "start": 0, "end": 3}]}

    def shown(*options):
        return " ".join(
            cue[2] for cue in judou.cues("a.json", result, "--line-width", "16", *options)
        )

    assert "下午一起讨论" not in shown()
    assert "下午一起讨论" in shown("--terms", "terms.txt")


@pytest.mark.parametrize(
    ("name", "head", "cue"),
    [
        ("a.srt", "", "{0}\n00:00:0{0},000 --> 00:00:0{0},900\n<i>{1}</i>\n\n"),
        ("a.vtt", "WEBVTT\n\n", "00:0{0}.000 --> 00:0{0}.900\n{1}\n\n"),
        ("a.ass", "[Events]\n", "Dialogue: 0,0:00:0{0}.00,0:00:0{0}.90,,,0,0,0,,{1}\n"),
    ],
)
def test_a_cue_of_fillers_alone_goes(judou, name, head, cue):
    file = head + cue.format(1, "我哋") + cue.format(2, "嗯呃") + cue.format(3, "走啦")
    assert judou(name, file, "--fluent") == head + cue.format(1, "我哋") + cue.format(3, "走啦。")


@pytest.mark.parametrize("label", ["[S2]: ", "[S2]：", "张三：", "Speaker 2: "])
@pytest.mark.parametrize(
    ("name", "file"), [("a.txt", "{}\n"), ("a.srt", "1\n00:00:00,000 --> 00:00:01,000\n{}\n")]
)
def test_a_filler_that_is_a_whole_labelled_turn_stays(judou, label, name, file):
    assert judou(name, file.format(f"{label}嗯"), "--fluent") == file.format(f"{label}嗯。")


def test_the_encoding_is_the_transcripts_alone(judou):
    (terms := judou.folder / "terms.txt").write_text("啦啦队", "utf-8")
    speech, options = "啦啦队".encode("gb18030"), ["--terms", "terms.txt", "--encoding", "gb18030"]
    assert judou("a.txt", speech, *options) == "啦啦队。\n"
    terms.write_text("啦啦队", "big5hkscs", "ignore")
    assert "--list-encoding" in judou.refusal("a.txt", speech, *options)
