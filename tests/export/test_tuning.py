import numpy as np
import pytest
from tests.scripted import scripted_model

from judou_export.punctuation.examples import ExampleCutter
from judou_export.punctuation.fluency import choose_threshold
from judou_export.punctuation.labels import Fluency, label_documents
from judou_export.punctuation.validation import Validation

DROPS = {"呃": {"drop": 0.92, "keep": 0.08}, "就": {"drop": 0.62, "keep": 0.38}}


def examples(sentence, disfluent=""):
    text = label_documents([sentence])
    text.fluency[np.isin(text.keys(), [*disfluent])] = Fluency.DROP
    return ExampleCutter(text, readable=True).runs(1, "auto")


@pytest.mark.parametrize(
    ("fluent", "disfluent", "chosen"),
    [
        ("我去。", "呃就", (0.3, 100)),
        ("我就去。", "呃就", (0.65, 67)),
        ("我去。", "呃", (0.65, 100)),
    ],
    ids=["all is safe", "fluent text would lose a word", "deletions would be wrong"],
)
def test_the_fluency_threshold_is_the_lowest_that_is_safe(fluent, disfluent, chosen):
    scorer = scripted_model(drops=DROPS).scorer
    threshold, f1 = choose_threshold(scorer, examples(fluent), examples("呃我就去。", disfluent))
    assert (threshold, round(f1)) == chosen


def test_an_exclamation_mark_is_biased_so_that_it_floods_no_corpus():
    """Writing ！ after every 哇 would have the best F1, and twice as many as the corpus has."""
    scorer = scripted_model({"哇": {"exclamation": 0.7, "period": 0.3}}).scorer
    fields = Validation({"drama": label_documents(["哇！", "哇。"] * 8)}).tune(scorer)
    assert fields["mark_biases"]["utterance"]["exclamation"] == -1


def test_no_bias_favours_an_exclamation_mark():
    """It would suit this corpus, and flood any text that the model is as unsure of."""
    scorer = scripted_model({"哇": {"exclamation": 0.4, "period": 0.6}}).scorer
    fields = Validation({"drama": label_documents(["哇！"] * 8)}).tune(scorer)
    assert fields["mark_biases"]["utterance"]["exclamation"] == 0


def test_the_turn_end_bias_parts_whole_turns_from_cut_offs():
    chances = {"票": 0.3, "去": 0.1}
    ends = {word: {"finished": end, "unfinished": 1 - end} for word, end in chances.items()}
    scorer = scripted_model(ends=ends, heads=["marks", "turn_end"]).scorer
    text = label_documents(["订票。", "想去…"])
    assert Validation({"written-talk-validation": text}).tune_turn_end(scorer) == (1, 100)
    assert Validation({"drama": text}).tune_turn_end(scorer) == (0, 0)
