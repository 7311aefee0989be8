from threading import Barrier

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from tests.runtime.bundles import write_punctuator
from tokenizers import Tokenizer, models

from judou.runtime.bundle import open_bundle
from judou.runtime.encoding import UnitTokenizer
from judou.runtime.manifest import Input, SpecialTokens
from judou.runtime.models import load_models
from judou.runtime.onnx_scorer import OnnxScorer, group_by_length
from judou.runtime.session import Session
from judou.scoring import Window


def window(text: str) -> Window:
    return Window(list(text), {})


@given(st.lists(st.integers(1, 128), max_size=80))
def test_groups_hold_each_window_once_within_the_budgets(lengths):
    groups = list(group_by_length(lengths, budget=300, cost_of_a_run=20))
    assert sorted(index for group in groups for index in group) == list(range(len(lengths)))
    for sizes in ([lengths[index] for index in group] for group in groups):
        assert max(sizes) * len(sizes) <= min(300, sum(sizes) + 20)


def test_similar_lengths_share_a_run():
    assert list(group_by_length([5, 60, 6, 58, 4], 1000, 20)) == [[1, 3], [2, 0, 4]]


@pytest.mark.parametrize(("precision", "rows"), [("fp32", [3]), ("int8", [1, 1, 1])])
def test_only_a_batchable_graph_is_batched(tmp_path, precision, rows):
    class Watched(Session):
        def run(self, inputs):
            seen.append(len(inputs["input_ids"]))
            return super().run(inputs)

    seen, bundle = [], open_bundle(write_punctuator(tmp_path / "1", precisions=[precision]))
    scorer = OnnxScorer(bundle, Watched(bundle, "cpu", 1))
    scores = [each["marks"] for each in scorer.score([*map(window, ["啦", "喂好吗", "好啦"])])]
    assert [each.argmax(axis=1).tolist() for each in scores] == [[2], [1, 0, 3], [0, 2]]
    assert np.exp(scores[1]).sum(axis=1) == pytest.approx(1)
    assert seen == rows


def test_several_cores_score_at_once_and_give_the_same_answers(tmp_path):
    class Paired(Session):
        def run(self, inputs):
            both_running.wait(timeout=10)
            return super().run(inputs)

    both_running = Barrier(2)
    bundle = open_bundle(write_punctuator(tmp_path / "1", precisions=["int8"]))
    windows = [*map(window, ["啦", "喂好吗", "好啦", "喂"])]
    alone = OnnxScorer(bundle, Session(bundle, "cpu", 1)).score(windows)
    shared = OnnxScorer(bundle, Paired(bundle, "cpu", 1), cores=2).score(windows)
    assert [each["marks"].tolist() for each in shared] == [each["marks"].tolist() for each in alone]


def test_padding_does_not_leak_into_the_built_in_bundles_scores():
    short = window("导航去机场")
    for model in load_models(None, {}, "cpu").values():
        (alone,) = model.scorer.score([short])
        padded, _ = model.scorer.score([short, window("你食咗饭未啊我哋一齐去啦")])
        for head in alone:
            assert padded[head] == pytest.approx(alone[head], abs=1e-4)


def test_a_unit_is_read_at_its_first_token_and_has_at_most_three():
    vocabulary = {"?": 1, "a": 4, "##a": 5, "好": 6}
    tokenizer = Tokenizer(models.WordPiece(vocabulary, unk_token="?"))
    encoder = UnitTokenizer(tokenizer, SpecialTokens(pad=0, unknown=1, start=2, end=3))
    windows = [Window(["a" * 500, "好"], {"mode": [1, 2]}), Window(["嗱"], {"mode": [3]})]
    inputs, positions = encoder.encode(
        windows, {"mode": Input(labels=[*"abcd"], tensor="token_type_ids")}
    )
    assert [*map(list, positions)] == [[1, 4], [1]]
    assert {name: array.tolist() for name, array in inputs.items()} == {
        "input_ids": [[2, 4, 5, 5, 6, 3], [2, 1, 3, 0, 0, 0]],
        "attention_mask": [[1, 1, 1, 1, 1, 1], [1, 1, 1, 0, 0, 0]],
        "token_type_ids": [[0, 1, 1, 1, 2, 0], [0, 3, 0, 0, 0, 0]],
    }
