import json

import pytest
from tests.api.clients import answer, detail

PLACE = "终点名称"
LONG = "x" * 1001


def hinted(*entries) -> dict:
    return {"text": "去机场", "hints": {PLACE: list(entries)}}


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"words": [{}] * 200_000}, "body: 200002 arrays and objects"),
        ({"words": [0] * 100_001}, "words: 100001 items"),
        ({"words": [{"word": "好", "start": 0, "end": 0, "speaker": LONG}]}, "words: 1001"),
        ({"text": "好", **dict.fromkeys(map(str, range(32)))}, "request: 33 fields"),
        ({"text": "好", "domain": LONG}, "domain: 1001 characters"),
        ({"text": "好", "now": LONG}, "now: 1001 characters"),
        ({"text": "好", "restore": ["digits"] * 1001}, "restore: 1001 items"),
        ({"text": "好", "hints": {"*": ["家"] * 1001}}, "hints: 1001 values"),
        ({"text": "好", "terms": ["家"] * 20_001}, "terms: 20001 items"),
        ({"text": "好", "expect": [PLACE] * 1001}, "expect: 1001 items"),
        ({"text": "好", "hints": {str(slot): [] for slot in range(1001)}}, "hints: 1001 slots"),
        (hinted(*[None] * 1001), "hints: 1001 values"),
        (hinted({"aliases": [None] * 1000}), "hints: 1001 values"),
        (hinted(dict.fromkeys(map(str, range(33)))), "hints: 33 fields"),
        (hinted(LONG), "hints: 1001 characters"),
        (hinted({"value": "家", "aliases": [LONG]}), "hints: 1001 characters"),
        (hinted({"value": "家", "id": LONG}), "hints: 1001 characters"),
        (hinted({"value": "家", "id": 10**1000}), "hints: 1001 characters"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_limit_is_named_before_anything_is_validated(client, fields, cause):
    response = client.post("/understand", content=json.dumps(fields))
    assert detail(response, 413, "too-large").startswith(cause)


def test_strings_and_lists_may_reach_their_limits(client):
    fields = hinted({"value": "机场", "id": LONG[1:]}) | {"expect": [PLACE] * 1000}
    assert answer(client, "/understand", **fields)["semantics"][0]["canonical"] == LONG[1:]


@pytest.mark.parametrize("batched", [False, True])
def test_a_reply_that_repeats_a_long_id_is_limited(client, batched):
    fields = hinted({"value": "机场", "id": LONG[1:]}) | {"text": "去机场\n" * 4100}
    path, body = ("/understand/batch", {"items": [fields]}) if batched else ("/understand", fields)
    assert detail(client.post(path, json=body), 413, "too-large").startswith("reply:")


@pytest.mark.parametrize("entities", [{"a": [0] * 1001}, {LONG: 0}], ids=["many", "long"])
def test_a_buttons_entities_are_limited(client, entities):
    response = client.post("/model/parse", json={"text": f"/go{json.dumps(entities)}"})
    assert "1001" in detail(response, 413, "too-large")


def test_characters_are_limited_in_texts_words_and_batches(serve):
    client = serve(max_characters=4)
    answer(client, "/punctuate", text="𨋢𨋢𨋢𨋢")
    for path, fields, field in [
        ("/punctuate", {"text": "一二三四五"}, "text"),
        ("/model/parse", {"text": "一二三四五"}, "text"),
        ("/punctuate", {"words": [{"word": "一二三", "start": 0, "end": 1}] * 2}, "words"),
        ("/punctuate/batch", {"items": [{"text": "一二三"}] * 2}, "items"),
    ]:
        cause = detail(client.post(path, json=fields), 413, "too-large")
        assert cause.startswith(f"{field}:") and cause.endswith("the limit is 4")


def test_lines_and_turns_are_limited_but_blank_lines_are_not(client):
    words = [{"word": "好", "start": 0, "end": 0, "speaker": at % 2} for at in range(20_001)]
    for path, fields in [
        ("/understand", {"text": "好\r\n" * 20_001}),
        ("/punctuate", {"words": words}),
        ("/punctuate/batch", {"items": [{"text": "好\n" * 6667}] * 3}),
    ]:
        assert "20001 lines" in detail(client.post(path, json=fields), 413, "too-large")
    answer(client, "/punctuate", text="好" + "\n" * 20_001)


def test_an_item_past_the_limit_fails_alone(serve):
    items = [{"text": "一二三四五"}, {"text": "走啦"}]
    failed, done = answer(serve(max_characters=4), "/punctuate/batch", items=items)["results"]
    assert (failed["error"]["status"], done["text"]) == (413, "走啦。")


def test_items_are_limited(serve):
    client, item = serve(max_items=2), {"text": "好"}
    answer(client, "/punctuate/batch", items=[item] * 2)
    response = client.post("/punctuate/batch", json={"items": [item] * 3})
    assert "3 items" in detail(response, 413, "too-large")


def test_aliases_count_as_hints(serve):
    client = serve(max_hints=2)
    answer(client, "/understand", text="好", hints={"终点名称": ["家", "公司"]})
    hints = {"终点名称": [{"value": "家", "aliases": ["屋企", "家里"]}]}
    response = client.post("/understand", json={"text": "好", "hints": hints})
    assert detail(response, 413, "too-large").startswith("hints: 3")


def test_bytes_are_limited(serve):
    client, body = serve(max_body_bytes=20), b'{"text": "a"}'
    assert client.post("/punctuate", content=body.ljust(20)).status_code == 200
    assert "20 bytes" in detail(client.post("/punctuate", content=body.ljust(21)), 413, "too-large")
