import json

import pytest


def word(text, start, end, **more):
    return {"word": text, "start": start, "end": end, **more}


def whisper(comma="", question="", period=""):
    first = [word(f"喂{comma}", 0, 0.5), word(f"你好呀{question}我", 0.5, 2.5, probability=0.9)]
    return {
        "text": f"喂{comma}你好呀{question}我走啦{period}",
        "segments": [
            {
                "id": 0,
                "start": 0,
                "end": 2.5,
                "text": f"喂{comma}你好呀{question}我",
                "words": first,
            },
            {"id": 1, "start": 2.5, "end": 3.5, "text": f"走啦{period}", "tokens": [5, 6]},
        ],
        "language": "yue",
    }


def test_whisper_gets_the_same_marks_in_its_text_segments_and_words(judou):
    assert judou.json("a.json", whisper()) == whisper("，", "？", "。")
    assert judou.json("a.json", whisper("，", "？", "。")) == whisper("，", "？", "。")
    assert judou.sentences("a.json", whisper()) == [("喂，你好呀？", 0, 2), ("我走啦。", 2, 3.5)]


def test_whisper_subwords_do_not_split_a_word(judou):
    def result(period):
        spelled = [" iP", "ad", " is", " 2", ".5", f"%{period}"]
        words = [word(text, at, at + 1) for at, text in enumerate(spelled)]
        return {"segments": [{"start": 0, "end": 6, "text": "".join(spelled), "words": words}]}

    assert judou.json("a.json", result("")) == {"text": "iPad is 2.5%.", **result(".")}


def test_openai_words_give_times_and_stay_bare(judou):
    words = [word("Well", 0, 1), word("hello", 1, 2), word("bye", 5, 6)]
    result = {"text": "Well, hello bye", "words": words, "duration": 6.0}
    assert judou.json("a.json", result) == result | {"text": "Well, hello. bye."}


def test_whisperx_speakers_end_sentences_and_its_numbers_need_no_times(judou):
    words = [word("gate", 0, 1), {"word": "12"}]
    segments = [
        {"start": 0, "end": 2, "text": "gate 12", "words": words, "speaker": "A"},
        {"start": 1.2, "end": 3, "text": "thanks", "speaker": "B"},
    ]
    assert judou("a.json", {"segments": segments}, "--to", "text") == "gate 12.\nthanks.\n"


def test_whisper_cpp_segments_may_be_parts_of_words(judou):
    def result(period):
        spelled = {" char": 0, f"ging{period}": 500, f" ok{period}": 1000}
        segments = [
            {"offsets": {"from": start, "to": start + 500}, "text": text}
            for text, start in spelled.items()
        ]
        return {"result": {"language": "en"}, "transcription": segments}

    assert judou.json("a.json", result("")) == {"text": "charging. ok.", **result(".")}
    assert judou.sentences("a.json", result("")) == [("charging.", 0, 1), ("ok.", 1, 1.5)]


def test_whisper_timestamped_calls_a_word_its_text(judou):
    def result(text):
        words = [{"text": text, "start": 1, "end": 2}]
        return {"text": text, "segments": [{"text": text, "start": 0, "end": 3, "words": words}]}

    assert judou.json("a.json", result("好呀")) == result("好呀？")
    assert judou.sentences("a.json", result("好呀")) == [("好呀？", 1, 2)]


def test_transformers_chunks_may_lack_the_last_end(judou):
    def result(question, period):
        chunks = [
            {"timestamp": [0, 1], "text": f"你好呀{question}"},
            {"timestamp": [1, None], "text": f"走啦{period}"},
        ]
        return {"text": f"你好呀{question}走啦{period}", "chunks": chunks}

    assert judou.json("a.json", result("", "")) == result("？", "。")
    assert judou.sentences("a.json", result("", "")) == [("你好呀？", 0, 1), ("走啦。", 1, 1.6)]


@pytest.mark.parametrize(
    ("text", "marked"),
    [("好 呀 call 啦", "好 呀？ call 啦。"), ("好呀 call 啦", "好呀？ call 啦。")],
)
def test_funasr(judou, text, marked):
    result = {"key": "a", "text": text, "timestamp": [[0, 200], [200, 400], [500, 900], [900, 990]]}
    assert judou.json("a.json", [result]) == [result | {"text": marked}]
    assert judou.json("a.json", [result], "--tidy")[0]["text"] == "好呀？call 啦。"
    assert judou.sentences("a.json", [result]) == [("好呀？", 0, 0.4), ("call啦。", 0.5, 0.99)]


def test_sensevoice_tags_stay_unless_tidied(judou):
    result = [{"key": "a", "text": "<|yue|><|woitn|>你好呀", "timestamp": [[0, 1], [1, 2], [2, 3]]}]
    assert judou.json("a.json", result)[0]["text"] == "<|yue|><|woitn|>你好呀？"
    assert judou.json("a.json", result, "--tidy")[0]["text"] == "你好呀？"


def test_sensevoice_times_its_own_punctuation_too(judou):
    times = [[start, start + 100] for start in range(0, 400, 100)]
    result = {"text": "<|yue|><|withitn|>好！走啦", "words": [*"好！走啦"], "timestamp": times}
    assert judou.json("a.json", result) == result | {"text": result["text"] + "。"}
    assert judou.sentences("a.json", result)[-1] == ("走啦。", 0.2, 0.4)


@pytest.mark.parametrize(
    "tokens", [["CHAR@@", "GING", "OK"], ["▁CHAR", "GING", "▁OK"], [" CHAR", "GING", " OK"]]
)
def test_sherpa_onnx(judou, tokens):
    result = {"text": "charging ok", "tokens": tokens, "timestamps": [0, 0.2, 1], "words": []}
    assert judou.json("a.json", result) == result | {"text": "charging. ok."}
    assert judou.sentences("a.json", result | {"start_time": 10}) == [
        ("charging.", 10, 10.5),
        ("ok.", 11, 11.3),
    ]


def test_a_text_whose_numbers_were_rewritten_still_finds_its_times(judou):
    result = {"text": "23蚊呀走啦", "tokens": [*"二十三蚊呀走啦"], "timestamps": [*range(7)]}
    assert judou.sentences("a.json", result)[-1] == ("走啦。", 5, 6.3)


def test_vosk_results_printed_one_after_another(judou):
    def printed(text):
        final = {"result": [word("你好", 0, 1, conf=1.0), word("呀", 1, 2, conf=0.5)], "text": text}
        results = [{"partial": "你"}, final, {"text": ""}]
        return "".join(json.dumps(each, ensure_ascii=False, indent=2) + "\n" for each in results)

    assert judou("out.txt", printed("你好 呀"), "--from", "vosk") == printed("你好 呀？")


@pytest.mark.parametrize(
    ("result", "cause"),
    [
        ({"text": "你 好", "timestamp": "[[0, 1], [2"}, "timestamp: expected pairs of times"),
        ({"segments": [{"text": "你", "start": 0, "end": 1}, 7]}, "segments: expected objects"),
        ({"segments": [{"text": "你", "end": 1, "speaker": []}]}, "segments.0.speaker: expected"),
        ({"Sentences": []}, "expected a `text`, or a result of a known recogniser"),
        ({"text": "你", "tokens": ["你"], "timestamps": [0, 1]}, "tokens, timestamps and any"),
        ({"segments": [{"text": "你", "start": "soon", "end": 1}]}, "segments.0.start"),
    ],
)
def test_a_bad_result_is_named_and_left_as_it_is(judou, result, cause):
    run = judou.run("a.json", [{"text": "走啦"}, result])
    assert (run.exit_code, json.loads(run.stdout)) == (1, [{"text": "走啦。"}, result])
    assert f"a.json: item [1]: {cause}" in run.stderr


def test_broken_json_is_named_by_line(judou):
    assert "a.json: line 2: not JSON at column 1" in judou.refusal("a.json", '{"text":\n}')
