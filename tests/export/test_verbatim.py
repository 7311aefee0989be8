import json
from random import Random
from types import SimpleNamespace

import numpy as np
import pytest

from judou_export.corpora.registry import REGISTRY
from judou_export.punctuation.labels import (
    Fluency,
    Marks,
    label_corpus,
    label_documents,
    leave_disfluencies_open,
)
from judou_export.punctuation.task import weak_languages
from judou_export.punctuation.verbatim import make_verbatim

SENTENCES = {
    "mandarin": ("我们的方案还不错，下午三十个人一起开会。", "呃"),
    "cantonese": ("佢哋今日唔得闲，我哋听日先去饮茶啦。", "诶"),
    "english": ("We met last week, and the plan looks fine.", "um"),
}


def spelt(text, fluency):
    return "".join(np.array(text.keys())[text.fluency == fluency])


@pytest.mark.parametrize(("sentence", "filler"), SENTENCES.values(), ids=SENTENCES)
def test_what_is_inserted_is_labelled_and_the_real_words_keep_their_marks(sentence, filler):
    tidy = label_documents([sentence] * 400)
    text = make_verbatim(tidy, 1, Random(0))
    assert filler in spelt(text, Fluency.DROP)
    assert 0.02 < np.mean(text.fluency == Fluency.DROP) < 0.15
    assert (text.marks[text.fluency == Fluency.DROP] & Marks.NONE).all()
    assert np.array_equal(text.marks[text.marks & 1 == 0], tidy.marks[tidy.marks & 1 == 0])
    assert (text.marks[np.cumsum(text.lengths) - 1] == Marks.PERIOD).all()


def test_a_figure_is_never_stuttered():
    text = make_verbatim(label_documents(["三八二五六七。"] * 400), 1, Random(0))
    assert not set("三八二五六七") & set(spelt(text, Fluency.DROP))


def test_some_characters_are_misheard_as_homophones():
    text = make_verbatim(label_documents(["他在。", "她再。"] * 2000), 1, Random(0))
    assert {"他再", "她在"} <= set(zip_pairs(spelt(text, Fluency.KEEP)))


def zip_pairs(characters):
    return [characters[at : at + 2] for at in range(0, len(characters), 2)]


def test_unmarked_fillers_and_repeats_of_a_verbatim_corpus_teach_nothing():
    text = leave_disfluencies_open(label_documents(["嗯，我们我们明天去啊。"]))
    assert (spelt(text, Fluency.ANY), spelt(text, Fluency.KEEP)) == ("嗯我们", "我们明天去啊")


def test_labelled_disfluencies_are_read_by_character():
    rows = [("呃，我我去", "10200"), ("标签太短", "00")]
    data = "\n".join(json.dumps({"content": a, "disfluency_label": b}) for a, b in rows).encode()
    text = label_corpus(REGISTRY["cs2w-train"], SimpleNamespace(read=lambda corpus: [data]))
    assert (spelt(text, Fluency.DROP), spelt(text, Fluency.KEEP)) == ("呃我", "我去")


def test_a_language_is_weak_when_its_corpora_lose_over_a_point_on_average():
    languages = {"films": "cantonese", "chat": "cantonese", "news": "mandarin", "talks": "english"}
    compact = dict.fromkeys(languages, 60)
    large = {"films": 56, "chat": 61, "news": 59.5, "talks": 70}
    assert weak_languages(large, compact, languages) == ["cantonese"]
