from itertools import pairwise, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from tests.understanding.scripted import shown, triple, values

from judou.understanding.tags import BEGIN, INSIDE, OUTSIDE, find_bounds


def bounds(probabilities):
    return dict(find_bounds(np.log(np.array(probabilities, np.float32))))


def certain(path):
    return np.eye(3)[list(path)] + 1e-9


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ([OUTSIDE, OUTSIDE], []),
        ([OUTSIDE, BEGIN, INSIDE, OUTSIDE], [range(1, 3)]),
        ([BEGIN, BEGIN, INSIDE], [range(1), range(1, 3)]),
    ],
)
def test_labels_become_bounds(path, expected):
    assert [*bounds(certain(path))] == expected


@given(st.integers(0, 2**32), st.integers(1, 5))
def test_decoding_finds_the_likeliest_path_that_bio_allows(seed, length):
    rows = np.random.default_rng(seed).dirichlet(np.ones(3), length)
    paths = product(range(3), repeat=length)
    allowed = [path for path in paths if (OUTSIDE, INSIDE) not in pairwise([OUTSIDE, *path])]
    best = max(allowed, key=lambda path: rows[range(length), path].prod())
    assert [*bounds(rows)] == [*bounds(certain(best))]


def test_doubt_about_where_a_value_ends_lowers_its_confidence():
    assert bounds([[0.05, 0.9, 0.05], [0.5, 0.1, 0.4]]) == {range(1): pytest.approx(0.6)}


@pytest.mark.parametrize("bio_tags", [False, True])
def test_a_value_whose_slot_is_in_doubt_is_kept_with_less_confidence(bio_tags):
    found = triple("去[to|from|name 旺角]", bio_tags=bio_tags)
    assert (found.value, found.confidence) == ("旺角", pytest.approx(1 / 3, abs=0.001))


def test_bio_tags_give_their_action_and_slot():
    found = triple("唔去[deny:to 旺角]", bio_tags=True)
    assert (found.action, found.slot, found.value) == ("deny", "to", "旺角")


def test_a_triple_that_is_almost_surely_wrong_is_left_out():
    assert values("去[to 旺角]", calibration=(0.1, -4)) == []


@pytest.mark.parametrize(
    ("markup", "value", "canonical"),
    [
        ("去[to 人民，广场]。", "人民广场", None),
        ("去[to 人民, 广场]", "人民广场", None),
        ("选[nth 第三，个]", "第三个", 3),
        ("去[to St. Paul]", "St. Paul", None),
    ],
)
def test_a_recognisers_mark_is_no_part_of_a_value(markup, value, canonical):
    found = triple(markup)
    assert (found.value, found.canonical) == (value, canonical)


def test_the_tagger_is_shown_the_recognisers_marks_but_the_last():
    assert shown("不，去机场。")["written_mark"] == "1000"


@pytest.mark.parametrize(
    ("markup", "value", "canonical"),
    [
        ("[do.open 弄出来]", "弄出来", "open"),
        ("[do.delete 删掉]", "删掉", "delete"),
        ("[do.other 删掉]", "删掉", None),
        ("[do.close 关必]", "关闭", "close"),
        ("[do.close 打开]", "打开", "open"),
    ],
)
def test_words_mean_what_the_tagger_says_unless_they_are_listed(markup, value, canonical):
    found = triple(markup)
    assert (found.value, found.canonical) == (value, canonical)
