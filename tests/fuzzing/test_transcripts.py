"""Each transcript reader, through the pipeline and back out, and into new subtitles."""

from pathlib import Path

import pytest
from tests.fuzzing.harness import fuzz
from tests.transcripts.samples import BUILDERS, sample
from tests.transcripts.scripted import pinned_models, with_script

from judou import JudouError, Pipeline
from judou.requests import RESTORATIONS
from judou.transcripts.conversion import Conversion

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
_MARKUP = ["-->", "\n\n", "\n", "<v A>", "<rt>", "</ruby>", "<00:01.500>", "{\\p1}", "\\N", "{"]
_TOKENS = {
    "ctm": ["<ALT>", " ", "1e99", "\n"],
    **dict.fromkeys(["srt", "vtt", "ass"], _MARKUP),
}


@pytest.mark.parametrize("input_format", _SAMPLES)
def test_reader(input_format, tmp_path, monkeypatch):
    def make_target():
        models = with_script(pinned_models())
        monkeypatch.setattr("judou.pipeline.load_models", lambda *_, **__: models)
        pipeline, file = Pipeline(), tmp_path / "input"

        def convert(data):
            file.write_bytes(data)
            for output_format in (None, "vtt"):
                Conversion(
                    pipeline=pipeline,
                    file=file,
                    output=Path("/dev/null"),
                    input_format=input_format,
                    output_format=output_format,
                    encoding="utf-8",
                    mode="auto",
                    tidy=output_format == "vtt",
                    restore=RESTORATIONS,
                ).run()

        return convert

    built = [content for name, content in _BUILT if name == f"a.{input_format}"]
    samples = [text.encode() for text in [*_SAMPLES[input_format], *built]]
    tokens = _TOKENS.get(input_format, [])
    cases = 12 if input_format == "json" else 3
    fuzz(
        make_target,
        samples,
        allowed=(JudouError,),
        tokens=tokens,
        cases=cases,
        long_sizes=[16_000, 64_000],
    )
