import pytest
from tests.understanding.scripted import understand


def actions(markup):
    return " ".join(triple.action for triple in understand(markup).semantics)


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("不是[to 旺角]是[to 中环]", "deny inform"),
        ("唔係[deny:to 旺角]呀係[deny:to 中環]", "deny inform"),
        ("去[to 旺角]吧不对[to 中环]", "deny inform"),
        ("[to 旺角]唔係呀係[to 中環]", "deny inform"),
        ("[to 旺角]講錯咗[to 中環] sorry [to 沙田]", "deny deny inform"),
        ("係[to 旺角]唔係[to 中環]", "inform deny"),
        ("不要[to=0.8 旺角]", "deny"),
        ("我说的是[deny:to 旺角]不是[deny:to 中环]", "inform deny"),
        ("除了[to=0.8 旺角]别的地方我没意见", "deny"),
        ("去邊都得除咗[to=0.8 旺角]", "deny"),
    ],
)
def test_plain_words_settle_what_the_tagger_left_open(markup, expected):
    assert actions(markup) == expected


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("不要[to 旺角]", "inform"),  # A domain's own turns may teach that.
        ("不要[deny:to 旺角]和[deny:to 中环]", "deny deny"),
        ("不去[deny:to 旺角]也不要[deny:to 中环]", "deny deny"),
        ("是不是[to=0.8 旺角]还是[to 中环]", "inform inform"),
        ("[to 旺角]对不对还有[to 中环]", "inform inform"),
        ("不是[deny:to 旺角]也不是[deny:to 中环]", "deny deny"),
        ("除了[to=0.8 旺角]哪儿都不去", "inform"),
        ("除咗[to=0.8 旺角]仲要去[to 中環]", "inform inform"),
        ("除了[to=0.8 旺角]别处没兴趣", "inform"),
        ("[from 旺角]不对[from 中环]", "inform inform"),  # This slot has no `deny` label.
    ],
)
def test_other_turns_keep_the_taggers_actions(markup, expected):
    assert actions(markup) == expected
