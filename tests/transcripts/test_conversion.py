import json

import pytest
from tests.runtime.bundles import edit_manifest
from tests.scripted import write_scripted_store

CANCEL = [["inform", "操作", "取消"], ["inform", "终点名称", "机场"]]


def triples(reply):
    return [[each["action"], each["slot"], each["value"]] for each in reply["semantics"]]


@pytest.mark.parametrize(
    ("name", "content", "labels"),
    [
        ("a.txt", "取消机场", {}),
        ("a.kaldi", "u1 取 消 机 场", {"utt_id": "u1"}),
        ("a.jsonl", {"id": 7, "text": "取消机场"}, {"id": 7}),
        (
            "a.json",
            [{"key": "k", "text": "取消 机场", "timestamp": [[0, 1], [1, 2]]}],
            {"key": "k"},
        ),
        ("a.ctm", "call A 0 1 取消机场", {"file": "call", "channel": "A"}),
        ("a.srt", "1\n00:00:00,000 --> 00:00:01,000\n<i>取消机场</i>", {}),
    ],
)
def test_understanding_any_format_gives_json_lines_with_its_ids(judou, name, content, labels):
    reply = judou.json(name, content, command="understand")
    assert triples(reply) == CANCEL
    assert reply.items() >= labels.items()


def test_triples_of_timed_speech_carry_times(judou):
    reply = judou.json("a.ctm", "a 1 1 1 取消\na 1 2 0.5 机场", command="understand")
    assert [(t["start_time"], t["end_time"]) for t in reply["semantics"]] == [(1, 2), (2, 2.5)]


def test_dialogues_get_their_pred_fields_filled(judou):
    def dialogues(pred):
        first = {"utt_id": 1, "asr_1best": "取消机场", "semantic": [], "pred": pred}
        silent = {"utt_id": 2, "asr_1best": "", "semantic": [], "pred": []}
        return json.dumps([[first, silent], [first]], ensure_ascii=False, indent=4) + "\n"

    assert judou("a.json", dialogues([]), command="understand") == dialogues(CANCEL)


def test_a_records_hints_are_used_and_bad_ones_spare_its_neighbours(judou):
    hints = {"终点名称": [{"value": "机场", "id": "airport"}]}
    records = [{"text": "导航到机场", "hints": each} for each in (hints, {"nowhere": ["x"]})]
    result = judou.run("a.jsonl", "\n".join(map(json.dumps, records)), command="understand")
    good, bad = map(json.loads, result.stdout.splitlines())
    assert good["semantics"][-1]["canonical"] == "airport"
    assert bad["error"].startswith("line 2: ") and "nowhere" in bad["error"]
    assert result.exit_code == 1


def test_an_ontology_is_read_in_the_given_encoding(judou):
    ontology = {"slots": {"终点名称": ["官园批发市集"]}}
    (judou.folder / "o.json").write_text(json.dumps(ontology, ensure_ascii=False), "gb18030")
    options = [
        "--list-encoding",
        "gb18030",
        "--ontology",
        "navigation=o.json",
        "--complete-ontology",
    ]
    text = "导航去官员批发市集"
    reply = judou.json("a.txt", text, *options, command="understand")
    assert reply["semantics"][-1]["value"] == "官园批发市集"


def test_an_unknown_domain_is_refused_once(judou):
    refusal = judou.refusal("a.txt", "你好\n你好", "--domain", "pizza", command="understand")
    known = "navigation, navigation-compact"
    assert refusal == f"judou: unknown domain 'pizza'; the known ones are: {known}\n"


def test_a_time_is_read_from_the_records_now_or_else_the_options(judou):
    judou.store = write_scripted_store(judou.folder / "store")
    edit_manifest(judou.store / "navigation/1", slot_types={"终点名称": "time"})
    turn = {"text": "明天", "hints": {"终点名称": ["明天"]}, "expect": ["终点名称"]}
    lines = "\n".join(map(json.dumps, [turn, turn | {"now": "2030-05-01T09:00+08:00"}]))
    written = judou("a.jsonl", lines, "--now", "2027-03-01T10:00+08:00", command="understand")
    replies = [*map(json.loads, written.splitlines())]
    assert [reply["semantics"][0]["typed"] for reply in replies] == [
        {"type": "time", "value": f"{day}T00:00:00+08:00", "grain": "day"}
        for day in ("2027-03-02", "2030-05-02")
    ]
    assert replies[0]["intent"] is None  # this tagger has no such head


def test_offsets_index_the_files_own_text(judou):
    result = {"text": "取消 机场", "timestamp": [[0, 200], [200, 400]]}
    reply = judou.json("a.json", result, command="understand")
    assert reply["source_text"] == result["text"]
    assert [(each["start"], each["end"]) for each in reply["semantics"]] == [(0, 2), (3, 5)]
