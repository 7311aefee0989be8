import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tokenizers import Tokenizer, models, pre_tokenizers

from judou.runtime.encoding import TOKEN_IDS
from judou.runtime.manifest import Input, SpecialTokens
from judou.runtime.subwords import LAST_TOKENS, NEXT_TOKENS, PLACES, SubwordTokenizer
from judou.scoring import REPEAT, Window
from judou.text.units import unit_keys

PIECES = ["<s>", "<pad>", "</s>", "<unk>", "▁", "我们", "改", "用", "▁gr", "pc", "x"]
VOCABULARY = Tokenizer(models.Unigram([(piece, -1.0) for piece in PIECES], 3))
VOCABULARY.pre_tokenizer = pre_tokenizers.Metaspace()
TOKENIZER = SubwordTokenizer(VOCABULARY, SpecialTokens(start=0, pad=1, end=2, unknown=3))


def encode(*texts, inputs=None):
    arrays = TOKENIZER.encode([Window(unit_keys(text), {}) for text in texts], inputs or {}).inputs
    return {name: array.tolist() for name, array in arrays.items()}


def test_a_token_may_span_units_and_a_unit_tokens():
    arrays = encode("我們改用gRPC", "改")
    assert [PIECES[at] for at in arrays[TOKEN_IDS][0]] == [
        "<s>",
        "▁",
        "我们",
        "改",
        "用",
        "▁gr",
        "pc",
        "</s>",
    ]
    assert arrays[LAST_TOKENS] == [[2, 2, 3, 4, 6], [2, 0, 0, 0, 0]]
    assert arrays[NEXT_TOKENS] == [[2, 3, 4, 5, 7], [3, 0, 0, 0, 0]]
    assert arrays[PLACES][0] == [1, 2, 0, 0, 0]


def test_a_full_window_of_split_words_fits_the_encoders_positions():
    arrays = encode("xxxx " * 256)
    assert len(arrays[TOKEN_IDS][0]) == 512
    assert len({*arrays[LAST_TOKENS][0]}) == 256


def test_a_long_word_cannot_use_up_the_encoders_positions():
    arrays = encode(f"改{'x' * 500}用")
    assert [PIECES[at] for at in arrays[TOKEN_IDS][0]] == [
        "<s>",
        "▁",
        "改",
        "▁",
        "x",
        "x",
        "▁",
        "用",
        "</s>",
    ]
    assert arrays[LAST_TOKENS] == [[2, 5, 7]]


@pytest.mark.parametrize(
    ("text", "distances"),
    [("我们我们改", [2, 2, 0, 0, 0]), ("改" + "一二三四五六七八" + "改", [0] * 10)],
)
def test_the_distance_to_a_repeat_is_given_without_being_asked_for(text, distances):
    described = Input(labels=["0"], tensor="repeat")
    assert encode(text, inputs={REPEAT: described})["repeat"] == [distances]


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.text(st.sampled_from("我们改用㗎 gpcx1.﷼ﷺ") | st.characters(), min_size=1))
def test_every_unit_has_a_token_in_order(text):
    if count := len(unit_keys(text)):
        arrays = encode(text)
        [ids], [last], [following] = arrays[TOKEN_IDS], arrays[LAST_TOKENS], arrays[NEXT_TOKENS]
        chain = [at for pair in zip(last, following, strict=True) for at in pair]
        assert chain == sorted(chain)
        assert (len(last), chain[-1]) == (count, len(ids) - 1)
        assert chain[0] > 0
        assert len(ids) <= 3 * count + 2
