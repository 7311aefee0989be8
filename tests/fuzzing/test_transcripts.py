"""Each transcript reader, through the pipeline and back out, and into new subtitles."""

import json
import os
import random
from contextlib import suppress
from copy import deepcopy
from functools import partial
from pathlib import Path

import pytest
from tests.fuzzing.harness import fuzz
from tests.transcripts.samples import BUILDERS, sample

from judou import JudouError
from judou.transcripts import TranscriptOptions
from judou.transcripts.command import convert_file

_BUILT = [sample(builder) for builder in BUILDERS]
_CUE = "1\n00:00:01,000 --> 00:00:02,000\n<i>- 喂你好呀</i>\n- 二十五 well\n\n"
_SAMPLES = {
    "text": ["喂你好呀 well 百分之五\n走啦\n"],
    "wrapped": ["　　喂你好\n呀 it is\nok\n\n走啦\n"],
    "kaldi": ["u1 喂 你 好 呀\nu2 走啦\n"],
    "ctm": [";; a\na 1 0 1 喂\na 1 * * <ALT_BEGIN>\na 1 1 1 好 0.9 lex S\na 1 * * <ALT_END>\n"],
    "srt": [_CUE + _CUE.replace("1", "3").replace("2", "4")],
    "vtt": ["WEBVTT\n\nNOTE a\n\n00:01.000 --> 00:02.000\n<v A><ruby>走<rt>zau</ruby>&amp;啦\n"],
    "ass": [],
    "jsonl": ['{"text": "好呀", "id": 1}\n{"words": [{"word": "走", "start": 0, "end": 1}]}\n'],
    "json": ['{"transcription": [{"offsets": {"from": 0, "to": 9}, "text": "走", "tokens": []}]}'],
}
_MARKUP = [
    "-->",
    "\n\n",
    "\n",
    "<v A>",
    "<rt>",
    "</ruby>",
    "<00:01.500>",
    "{\\p1}",
    "\\N",
    "{",
    "嗯",
]
_TOKENS = {
    "ctm": ["<ALT>", " ", "1e99", "\n"],
    **dict.fromkeys(["srt", "vtt", "ass"], _MARKUP),
}
_AWKWARD_VALUES = [
    None,
    True,
    -1,
    0,
    1e8,
    10**30,
    "",
    " ",
    "。",
    "1s",
    "嗯",
    "\ud800",
    float("nan"),
    "好\n呀",
    [],
    [[]],
    {},
    [{}],
]


def converter(input_format, file, engine):
    plain = {"from": input_format, "restore": ["all"], "fluent": True}
    variants = [plain, plain | {"tidy": True, "to": "vtt"}, plain | {"to": "paragraphs"}]

    def convert(data):
        file.write_bytes(data)
        for fields in variants:
            convert_file(file, Path(os.devnull), TranscriptOptions.model_validate(fields), engine)

    return convert


@pytest.mark.parametrize("input_format", _SAMPLES)
def test_reader(input_format, tmp_path, scripted_pipeline):
    built = [content for name, content in _BUILT if name == f"a.{input_format}"]
    fuzz(
        partial(converter, input_format, tmp_path / "input", scripted_pipeline.engine),
        [text.encode() for text in [*_SAMPLES[input_format], *built]],
        allowed=(JudouError,),
        tokens=_TOKENS.get(input_format, []),
        cases=8 if input_format == "json" else 3,
        long_sizes=[*[100] * 30, 16_000, 64_000],  # small inputs find crashes sooner
    )


def test_json_with_any_value_in_any_place(tmp_path, scripted_pipeline):
    """Random edits to the bytes mostly break the syntax, and never reach a layout."""
    convert = converter("json", tmp_path / "input", scripted_pipeline.engine)
    chance = random.Random(os.environ.get("FUZZ_SEED", "0"))
    documents = [content for name, content in _BUILT if name == "a.json"]
    for _ in range(200 + 100 * int(os.environ.get("FUZZ_SECONDS", 0))):
        document = json.loads(chance.choice(documents))
        for holder, key in chance.sample([*_places(document)], chance.randint(1, 3)):
            holder[key] = deepcopy(chance.choice(_AWKWARD_VALUES))
        with suppress(JudouError):
            convert(json.dumps(document).encode())


def _places(value):
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from _places(value[key])
