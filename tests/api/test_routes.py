import json
import re

import pytest
from tests.api.clients import answer, detail, without_confidences

from judou.runtime.bundle import checksum

ROUTES = ["/punctuate", "/understand"]


def test_punctuate(client):
    assert without_confidences(answer(client, "/punctuate", text="喂好吗走啦")) == {
        "text": "喂，好吗？走啦。",
        "marks": [
            {"offset": 1, "mark": "，"},
            {"offset": 3, "mark": "？"},
            {"offset": 5, "mark": "。"},
        ],
        "sentences": [
            {"text": "喂，好吗？", "start": 0, "end": 3},
            {"text": "走啦。", "start": 3, "end": 5},
        ],
        "models": {"punctuation": "punctuation@1"},
    }


def test_offsets_count_code_points_however_the_json_spells_them(client):
    text = "🙂导 航 去 机 场"
    for ascii_only in (True, False):
        body = json.dumps({"text": text}, ensure_ascii=ascii_only)
        triples = client.post("/understand", content=body).json()["semantics"]
        assert [(each["value"], each["canonical"]) for each in triples] == [
            ("导航", "navigate"),
            ("机场", None),
        ]
        assert [text[each["start"] : each["end"]] for each in triples] == ["导 航", "机 场"]


def test_a_partial_result_has_no_last_mark_and_says_what_is_settled(client):
    result = answer(client, "/punctuate", text="如果明天下雨我们就", final=False)
    assert result["marks"] == []
    assert 0 <= result["settled"] < 9


def test_tidy_drops_tags_and_spaces(client):
    assert answer(client, "/punctuate", text="<|yue|>走 啦", tidy=True)["text"] == "走啦。"


@pytest.mark.parametrize("route", ROUTES)
def test_restore_gives_edits_or_names_the_missing_head(client, route):
    result = answer(client, route, text="慳咗百分之二十五", restore=["digits"])
    assert result["text"] == "慳咗25%。"
    assert result["edits"] == [{"start": 2, "end": 8, "text": "25%"}]
    response = client.post(route, json={"text": "ok", "restore": ["capitals"]})
    assert "capitals" in detail(response, 422, "invalid-request")


def test_timed_words_give_timed_sentences_and_triples(client):
    words = [{"word": "导航", "start": 1, "end": 1.5}, {"word": "机场", "start": 1.5, "end": 2.25}]
    result = answer(client, "/understand", words=words)
    assert result["source_text"] == "导航机场"
    spans = [*result["sentences"], *result["semantics"]]
    times = [(each["start_time"], each["end_time"]) for each in spans]
    assert times == [(1, 2.25), (1, 1.5), (1.5, 2.25)]


def test_a_byte_order_mark_is_allowed(client):
    response = client.post("/punctuate", content='{"text": "走啦"}'.encode("utf-8-sig"))
    assert response.json()["text"] == "走啦。"


@pytest.mark.parametrize("route", ROUTES)
@pytest.mark.parametrize("blank", ["", " ", "\u3000", "\n"])
def test_blank_text_comes_back_and_spares_its_neighbours(built_in, route, blank):
    alone = answer(built_in, route, text=blank)
    assert (alone["text"], alone["marks"], alone.get("semantics", [])) == (blank, [], [])
    turn = answer(built_in, route, text="导航去机场")
    items = [{"text": text} for text in ("导航去机场", blank, "导航去机场")]
    results = answer(built_in, f"{route}/batch", items=items)["results"]
    assert without_confidences(results) == without_confidences([turn, alone, turn])


@pytest.mark.parametrize("route", ROUTES)
def test_long_nonsense_is_not_cut(built_in, route):
    text = "zq7xk9vbn 型號 " * 400
    returned = answer(built_in, route, text=text)["text"]
    assert returned.translate(dict.fromkeys(map(ord, "，。？,.?"))) == text


def test_a_failed_item_spares_the_rest(client):
    items = [
        {"text": "导航"},
        {"text": "导航", "domain": "music"},
        "导航",
        {"text": "导航", "colour": "red"},
        {"text": "导航", "expect": ["colour"]},
        {"text": "\ud800"},
        {"text": "取消"},
    ]
    response = client.post("/understand/batch", content=json.dumps({"items": items}))
    first, *failed, last = response.json()["results"]
    assert (first["text"], last["text"]) == ("导航。", "取消。")
    assert [each["error"]["status"] for each in failed] == [404, 422, 422, 422, 422]


def test_a_batch_that_is_answered_in_parts_keeps_its_order(client):
    texts = [f"第{number}段" + "好" * 2000 for number in range(20)]
    items = [{"text": text} for text in texts]
    results = answer(client, "/punctuate/batch", items=items)["results"]
    assert [re.sub("[，。？]", "", each["text"]) for each in results] == texts


def test_a_batch_may_have_nothing_to_do(client):
    assert answer(client, "/punctuate/batch", items=[]) == {"results": []}
    (only,) = answer(client, "/punctuate/batch", items=[{}])["results"]
    assert only["error"]["type"] == "urn:judou:invalid-request"


def test_models_names_what_is_in_service(client, store):
    report = client.get("/models").json()
    (model,) = (each for each in report["models"] if each["name"] == "punctuation")
    assert model["checksum"] == checksum(store / "punctuation/1/fp32.onnx")
    assert (model["version"], model["device"], model["precision"]) == (1, "cpu", "fp32")
    assert {each["name"]: each["restore"] for each in report["models"]} == {
        "navigation": [],
        "navigation-compact": [],
        "punctuation": ["digits", "terms"],
    }
    assert report["limits"]["max_characters"] == 100_000


@pytest.mark.parametrize("method", ["GET", "HEAD"])
@pytest.mark.parametrize("probe", ["/healthz", "/readyz"])
def test_probes_answer(client, method, probe):
    assert client.request(method, probe).status_code == 200
