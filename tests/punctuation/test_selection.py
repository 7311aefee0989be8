"""Which of two punctuators answers, and when each is loaded."""

import pytest
from tests.scripted import write_scripted_punctuator

from judou import JudouError, Pipeline
from judou.runtime import models
from judou.text.languages import language_of

CANTONESE, MANDARIN = "我哋聽日去唔去開會呀", "我们明天是不是用slack开会"


@pytest.fixture
def store(tmp_path):
    write_scripted_punctuator(tmp_path / "punctuation/1", heads=["marks", "cases"])
    write_scripted_punctuator(
        tmp_path / "punctuation-large/1",
        {"好": "question"},
        heads=["marks", "fluency"],
        weak_languages=["cantonese"],
    )
    return tmp_path


@pytest.fixture
def pipeline(store):
    return Pipeline(model_store=store)


def test_each_request_of_a_list_gets_the_punctuator_that_it_names(pipeline):
    items = ["好", {"text": "好", "punctuator": "punctuation-large"}, "好"]
    for results in pipeline.punctuate(items), pipeline.understand(items):
        assert [(each.text, each.models["punctuation"]) for each in results] == [
            ("好。", "punctuation@1"),
            ("好？", "punctuation-large@1"),
            ("好。", "punctuation@1"),
        ]
    assert (
        pipeline.stream(punctuator="punctuation-large").send("好", final=True).committed == "好？"
    )


def test_an_unknown_name_is_told_the_loaded_ones(pipeline, store):
    with pytest.raises(JudouError, match=r"loaded ones are: punctuation, punctuation-large$"):
        pipeline.punctuate("好", punctuator="commas")
    with pytest.raises(JudouError, match=r"loaded ones are: punctuation$"):
        Pipeline(model_store=store, punctuator="punctuation").stream(punctuator="punctuation-large")


def test_a_request_that_names_none_gets_one_with_the_heads_that_it_needs(pipeline):
    assert pipeline.punctuate("嗯走", fluent=True).models == {"punctuation": "punctuation-large@1"}
    with pytest.raises(JudouError, match="punctuation@1 has no head for 'fluency'"):
        pipeline.punctuate("嗯走", fluent=True, punctuator="punctuation")


@pytest.mark.parametrize("restore", ["all", ["all"], ["digits", "all"]])
def test_all_is_whatever_the_punctuator_can_restore(pipeline, restore):
    text = "用ai省了百分之五哇"
    assert pipeline.punctuate(text, restore=restore).text == "用AI省了5%哇！"
    large = pipeline.punctuate(text, restore=restore, punctuator="punctuation-large")
    assert large.text == "用ai省了5%哇。"


def test_a_recording_gets_the_large_one_unless_that_is_weak_or_overruled(pipeline, store):
    choose = pipeline.punctuator_for_recording
    assert (choose(MANDARIN), choose(CANTONESE)) == ("punctuation-large", "punctuation")
    assert choose(MANDARIN, restore=["capitals"]) == "punctuation"
    assert choose(CANTONESE, punctuator="punctuation-large") == "punctuation-large"
    compact = Pipeline(model_store=store, punctuator="punctuation")
    assert compact.punctuator_for_recording(MANDARIN) == "punctuation"


def test_timed_words_get_the_punctuator_of_a_recording_unless_they_cannot_wait(pipeline):
    def chosen(answer, text, **fields):
        [result] = answer([{"words": [{"word": text, "start": 0, "end": 3}]}], **fields)
        return result.models["punctuation"]

    assert chosen(pipeline.punctuate, MANDARIN) == "punctuation-large@1"
    assert chosen(pipeline.punctuate, CANTONESE) == "punctuation@1"
    assert chosen(pipeline.punctuate, MANDARIN, final=False) == "punctuation@1"
    assert chosen(pipeline.understand, MANDARIN) == "punctuation@1"


@pytest.mark.parametrize(
    ("text", "language"),
    [
        (CANTONESE, "cantonese"),
        ("嗰个系的士", "cantonese"),
        (MANDARIN, "mandarin"),
        ("<|en|>we say 你好 to them", "english"),
    ],
)
def test_the_language_of_a_recording(text, language):
    assert language_of(text) == language


def test_a_model_is_loaded_once_and_only_when_it_is_used(store, monkeypatch):
    loaded, load = [], models.load_model

    def note(bundle, device, cores):
        loaded.append(bundle.name)
        return load(bundle, device)

    monkeypatch.setattr(models, "load_model", note)
    pipeline = Pipeline(model_store=store)
    pipeline.punctuate("好")
    assert loaded == ["punctuation"]
    pipeline.punctuate(["好", "走"], punctuator="punctuation-large")
    pipeline.punctuate("好", punctuator="punctuation-large")
    assert loaded == ["punctuation", "punctuation-large"]


def test_progress_rises_to_the_whole_and_changes_no_answer(pipeline):
    texts, shares = ["喂走啦" * 2000, "好"], []
    assert pipeline.punctuate(texts, progress=shares.append) == pipeline.punctuate(texts)
    assert shares == sorted(set(shares))
    assert shares[0] < 0.5
    assert shares[-1] == 1
