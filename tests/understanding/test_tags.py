from itertools import pairwise, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from judou.understanding.tags import TagScheme

LABELS = ["O", "B-inform-to", "I-inform-to", "B-deny-via-road", "I-deny-via-road"]


def spans(probabilities):
    return TagScheme(LABELS).decode(np.log(np.array(probabilities, np.float32)))


def certain(path):
    return np.eye(len(LABELS))[list(path)] + 1e-9


def is_allowed(path):
    tags = ["O", *(LABELS[index] for index in path)]
    return all(tag[0] != "I" or tag[1:] == before[1:] for before, tag in pairwise(tags))


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ([0, 0], []),
        ([0, 1, 2, 0], [("inform", "to", 1, 2)]),
        ([1, 1], [("inform", "to", 0, 0), ("inform", "to", 1, 1)]),
        ([1, 3, 4], [("inform", "to", 0, 0), ("deny", "via-road", 1, 2)]),
    ],
)
def test_tags_become_spans(path, expected):
    assert [span[:4] for span in spans(certain(path))] == expected


@given(st.integers(0, 2**32), st.integers(1, 4))
def test_decoding_finds_the_likeliest_path_that_bio_allows(seed, length):
    rows = np.random.default_rng(seed).dirichlet(np.ones(len(LABELS)), length)
    paths = filter(is_allowed, product(range(len(LABELS)), repeat=length))
    best = max(paths, key=lambda path: rows[range(length), path].prod())
    assert [span[:4] for span in spans(rows)] == [span[:4] for span in spans(certain(best))]


def test_doubt_about_where_a_value_ends_lowers_its_confidence():
    (span,) = spans([[0.04, 0.9, 0.02, 0.02, 0.02], [0.6, 0.01, 0.37, 0.01, 0.01]])
    assert span.confidence == pytest.approx(0.6)
