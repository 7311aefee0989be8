"""The turns that a tagger is given besides its own."""

import json
from dataclasses import replace
from random import Random

import pytest

from judou.text.units import unit_keys
from judou.understanding.typed_spans import TYPED, TYPED_LABELS
from judou_export.corpora.sources import Sources
from judou_export.corpora.store import CorpusStore
from judou_export.corpora.turn_readers.written import read_labelled, read_written_turns
from judou_export.corpora.turns import Turn
from judou_export.corpora.user_files import UserFile
from judou_export.recipe import Recipe
from judou_export.understanding.alignment import align
from judou_export.understanding.augmentation import Augmenter
from judou_export.understanding.corrections import Corrector
from judou_export.understanding.data import hold_out_fold
from judou_export.understanding.domain_file import DomainFile
from judou_export.understanding.labels import Labeller
from judou_export.understanding.other_domains import OtherDomains
from judou_export.understanding.other_text import common_characters, noise
from judou_export.understanding.tagged import join
from judou_export.understanding.task import UnderstandingTask
from judou_export.understanding.templates import Templates


def tagged(labelled, intent="set"):
    [turn] = align(replace(read_labelled(labelled), intent=intent))
    return turn


def written(text):
    [turn] = align(*read_written_turns(text).turns)
    return turn


def taught(turn):
    """Return each head's labels for a turn, with `-` where it is taught nothing."""
    labeller = Labeller([turn], {}, bio_tags=False, deniable=True, has_intents=True)
    return {
        head: " ".join(labeller.unit_heads[head][at] if at >= 0 else "-" for at in indices)
        for head, indices in labeller.label(turn).items()
    }


def labelled(turn):
    pieces = list(turn.keys)
    for span in turn.spans:
        pieces[span.first] = f"[{span.action}:{span.slot} {pieces[span.first]}"
        pieces[span.last] += "]"
    return "".join(pieces)


def corrector(frames, *own):
    templates = Templates(DomainFile(phrases=frames))
    return Corrector(templates, lambda *_: unit_keys("十八"), own)


def test_a_correction_comes_in_both_orders_and_keeps_the_rest_of_the_turn():
    frames = {"frame.correction": ["{before}{old}，不对，{new}{after}"]}
    pair = corrector(frames).correct(tagged("[heat 二十]度吧"), Random(1))
    assert [labelled(turn) for turn in pair] == [
        "[deny:heat 十八]度不对[inform:heat 二十]度吧",
        "[deny:heat 二十]度不对[inform:heat 十八]度吧",
    ]
    assert [(turn.intent, {2, 4} <= {*turn.pauses}) for turn in pair] == [("set", True)] * 2


def test_every_built_in_frame_denies_one_value_and_keeps_the_other_slots():
    turn, random = tagged("把[room 客厅]调到[heat 二十]度"), Random(1)
    for _ in range(200):
        for made in corrector({}).correct(turn, random):
            kept = sorted(span.slot for span in made.spans if span.action == "inform")
            assert (kept, len(made.spans)) == (["heat", "room"], 3), labelled(made)


def test_a_bare_answer_takes_the_intent_of_the_domains_own():
    turn, frames = tagged("[heat 二十]就够了"), {"frame.answer": ["{new}"]}
    alone, _ = corrector(frames).answer(turn, Random(0))
    taught, _ = corrector(frames, tagged("[heat 三十]吧", "inform")).answer(turn, Random(0))
    assert [(labelled(each), each.intent) for each in (alone, taught)] == [
        ("[inform:heat 二十]", "set"),
        ("[inform:heat 二十]", "inform"),
    ]


def test_a_value_is_not_corrected_to_another_wording_of_itself():
    domain = DomainFile(closed={"do": {"close": ["关闭", "关掉"], "open": ["打开"]}})
    augmenter, random = Augmenter({}, domain, Templates(domain), []), Random(1)
    others = {augmenter.other_value("do", unit_keys("关闭"), random) for _ in range(20)}
    assert others == {unit_keys("打开")}


def test_a_refused_request_keeps_its_intent_and_denies_its_values():
    frames = {"frame.refused_request": ["别{request}"]}
    labels = taught(corrector(frames).refuse(tagged("[heat 二]度"), Random(1)))
    assert (labels["intent"], labels["refusals"]) == ("set set set", "deny deny deny")
    assert labels["actions"] == "- deny -"


def test_each_head_is_taught_its_own_part_of_a_turn():
    assert taught(written("{negate}不，{deny:go}别[do=open 打开]")) == {
        "bounds": "O O B I",
        "slots": "- - do do",
        "actions": "- - deny deny",
        "meanings": "- - do=open do=open",
        "intent": "negate go go go",
        "request_starts": "- first later later",
        "refusals": "inform deny deny deny",
    }


def test_a_value_of_the_slot_that_was_asked_for_is_taught_as_an_answer():
    turn = written("? to: 旺角站 | 太子站\n{go}[from 家]去[to#1 旺角]")
    assert (taught(turn)["slots"], turn.offered) == ("from - ? ?", (2, 3))


def test_joined_turns_start_a_request_only_if_their_intents_differ():
    turns = [tagged("去", "go"), tagged("走", "go"), tagged("停", "stop")]
    assert taught(join(turns))["request_starts"] == "- - first"


def test_a_new_value_moves_all_that_follows_it():
    turn = written("? to: 旺角站\n{go}去[to#1 旺角]，{pay}付[sum 十]")
    moved = turn.with_values(lambda span: unit_keys("深水埗") if span.slot == "to" else None)
    assert labelled(moved) == "去[inform:to 深水埗]付[inform:sum 十]"
    assert (moved.marks, moved.offered, moved.requests[1].start) == ((3,), (1, 2, 3), 4)


def test_a_domain_gets_yes_and_no_under_its_own_names_if_it_has_any():
    turns = [tagged(text, "deny") for text in ("不是", "唔係", "不对")] + [tagged("付款", "pay")]
    others = OtherDomains(turns)
    assert others.reply_names == {"affirm": "affirm", "negate": "deny", "repeat": "repeat"}
    assert {turn.intent for turn in others.replies()} == {"affirm", "deny", "repeat"}


def test_supplied_turns_keep_off_the_domains_own_topic():
    def topics(own):
        supplied = OtherDomains([tagged(own)]).unlike_turns()
        text = " ".join("".join(turn.keys) for turn in supplied)
        return {word for word in ("机票", "空调") if word in text}

    assert topics("我想養魚") == {"机票", "空调"}
    assert topics("空調太凍") == {"机票"}


def test_noise_is_out_of_domain_and_varied():
    turns = noise(100, common_characters([]), [], Random(1))
    assert {(turn.intent, turn.spans) for turn in turns} == {("out_of_domain", ())}
    assert len({key for turn in turns for key in turn.keys}) > 300


def test_folds_hold_each_turn_out_once_and_share_each_intent():
    dialogues = [[Turn(f"{intent}{n}", [], intent=intent)] for intent in "ab" for n in range(6)]
    splits = [hold_out_fold(dialogues, fold, 3) for fold in range(3)]
    assert sorted(turn.text for _, held in splits for [turn] in held) == [
        t.text for [t] in dialogues
    ]
    for training, held in splits:
        assert [turn.intent for [turn] in held] == [*"aabb"]
        assert [each for each in dialogues if each not in held] == sorted(training, key=str)


@pytest.fixture
def alarms(tmp_path):
    """Return a task on three turns, one of which has a value that is not in its text."""
    rows = [
        ("七点叫我", "wake", "七点"),
        ("八点叫我", "wake", "八点"),
        ("取消早上的", "cancel", "六点"),
    ]
    lines = [{"text": t, "intent": i, "semantic": [["inform", "when", v]]} for t, i, v in rows]
    (file := tmp_path / "turns.jsonl").write_text("\n".join(map(json.dumps, lines)))
    (domain := tmp_path / "domain.toml").write_text('types = { when = "time" }')
    recipe = Recipe(
        name="alarms",
        task="understanding",
        model={"kind": "bilstm"},
        domain=str(domain),
        folds=3,
        augmentation={"typed": 1, "corrected": 1},
        stages=[{"corpora": {"data": 1}, "epochs": 1, "learning_rate": 1}],
    )
    task = UnderstandingTask(recipe, Sources(CorpusStore(), {"data": UserFile(file)}))
    examples = task.examples(recipe.stages[0], Random(1))
    return task, {"".join(example.window.keys): example for example in examples}


def test_a_turn_whose_value_is_not_in_its_text_teaches_only_its_intent(alarms):
    task, examples = alarms
    labels = examples["取消早上的"].labels
    assert task.signature.heads["intent"].labels[labels["intent"][0]] == "cancel"
    assert all(tag < 0 for tag in labels["bounds"])


def test_a_tagger_is_shown_where_the_grammar_reads_a_value(alarms):
    task, examples = alarms
    shown = [TYPED_LABELS[index] for index in examples["七点叫我"].window.inputs[TYPED]]
    assert shown == ["time-first", "time-later", "no", "no"]
    assert "deny" in task.signature.heads["actions"].labels
