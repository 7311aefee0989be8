import shutil

import onnxruntime
import pytest
from tests.api.clients import answer, metric
from tests.runtime.bundles import edit_manifest, write_punctuator, write_store

from judou.errors import JudouError


@pytest.fixture
def store(tmp_path):
    return write_store(tmp_path / "store")


def refresh(client) -> list[str]:
    client.service.deployment.refresh()
    return client.get("/models").json()["reload_errors"]


def punctuator(client) -> str:
    return answer(client, "/punctuate", text="好")["models"]["punctuation"]


def destination(client) -> str:
    return answer(client, "/understand", text="去官员批发市集")["semantics"][0]["value"]


def test_a_new_version_is_taken_up_and_removing_it_goes_back(serve, store):
    client = serve()
    tagger = client.service.deployment.models["navigation"]
    folder = write_punctuator(store / "punctuation/2", {"好": "question"})
    assert refresh(client) == []
    assert answer(client, "/punctuate", text="好")["text"] == "好？"
    assert client.service.deployment.models["navigation"] is tagger
    versions = [metric(client, "judou_model_workers", name="punctuation", version=v) for v in "12"]
    assert versions == [0, 1]
    shutil.rmtree(folder)
    refresh(client)
    assert punctuator(client) == "punctuation@1"


def test_the_chosen_punctuator_stays_chosen(serve, store):
    write_punctuator(store / "own/1")
    client = serve(punctuator="own")
    for folder in ("punctuation/2", "own/2"):
        write_punctuator(store / folder)
    assert refresh(client) == []
    assert punctuator(client) == "own@2"


def test_a_pinned_version_stays(serve, store):
    client = serve(pin={"punctuation": 1})
    write_punctuator(store / "punctuation/2")
    refresh(client)
    assert punctuator(client) == "punctuation@1"


@pytest.mark.parametrize(
    "spoil",
    [
        lambda folder: (folder / "fp32.onnx").write_bytes(b"half"),
        lambda folder: (folder / "manifest.json").unlink(),
        lambda folder: edit_manifest(folder, format_version=99),
        lambda folder: edit_manifest(
            folder,
            heads={"marks": {"level": "unit", "labels": ["none", "comma"], "tensor": "logits"}},
        ),
        lambda folder: edit_manifest(
            folder, special_tokens={"start": 999, "end": 0, "pad": 0, "unknown": 0}
        ),
    ],
    ids=["corrupt", "missing", "newer", "wrong-labels", "does-not-run"],
)
def test_a_bad_version_leaves_the_old_in_service_and_says_so(serve, store, spoil):
    client = serve()
    spoil(folder := write_punctuator(store / "punctuation/2"))
    (error,) = refresh(client)
    assert str(folder) in error
    assert (punctuator(client), metric(client, "judou_reload_failing")) == ("punctuation@1", 1)
    write_punctuator(store / "punctuation/3")
    assert refresh(client) == []
    assert (punctuator(client), metric(client, "judou_reload_failing")) == ("punctuation@3", 0)


def test_a_gpu_that_fails_at_its_first_run_is_left_for_the_cpu(serve, installation, monkeypatch):
    def fail(session, binding):
        raise RuntimeError("no kernel image is available for execution on the device")

    monkeypatch.setattr(onnxruntime.InferenceSession, "run_with_iobinding", fail)
    models = serve(device="auto").get("/models").json()["models"]
    assert {model["device"] for model in models} == {"cpu"}
    with pytest.raises(JudouError, match="no kernel image"):
        serve(device="cuda")


def test_an_empty_version_folder_is_reported_until_it_goes(serve, store):
    client = serve()
    (folder := store / "punctuation/2").mkdir()
    (error,) = refresh(client)
    assert str(folder) in error and punctuator(client) == "punctuation@1"
    folder.rmdir()
    assert refresh(client) == []


@pytest.fixture
def ontology(tmp_path):
    (tmp_path / "places.txt").write_text("官园批发市集\n", "utf-8")
    (file := tmp_path / "ontology.json").write_text(
        '{"slots": {"终点名称": "places.txt"}}', "utf-8"
    )
    return file


def test_an_included_list_is_watched_and_nothing_loads_until_it_changes(serve, ontology):
    client = serve(ontology={"navigation": ontology})
    engine = client.service.deployment.engine
    refresh(client)
    assert client.service.deployment.engine is engine
    assert destination(client) == "官园批发市集"
    ontology.with_name("places.txt").write_text("关园批发市集\n", "utf-8")
    refresh(client)
    assert destination(client) == "关园批发市集"


def test_a_bad_ontology_stays_out_and_holds_up_no_bundle(serve, store, ontology):
    client = serve(ontology={"navigation": ontology})
    ontology.write_text("{")
    write_punctuator(store / "punctuation/2")
    (error,) = refresh(client)
    assert str(ontology) in error
    assert (destination(client), punctuator(client)) == ("官园批发市集", "punctuation@2")


def test_a_list_that_arrives_after_its_ontology_is_found_in_the_end(serve, ontology):
    client = serve(ontology={"navigation": ontology})
    ontology.write_text('{"slots": {"终点名称": "later.txt"}}', "utf-8")
    assert "later.txt" in refresh(client)[0]
    ontology.with_name("later.txt").write_text("关园批发市集\n", "utf-8")
    assert any(not refresh(client) for _ in range(20))
    assert destination(client) == "关园批发市集"


def test_an_emptied_list_is_reported_and_corrections_go_on(serve, ontology):
    client = serve(ontology={"navigation": ontology})
    ontology.with_name("places.txt").write_text("")
    (error,) = refresh(client)
    assert "places.txt" in error and destination(client) == "官园批发市集"


def test_terms_are_reloaded_and_a_bad_file_leaves_the_old_ones(serve, tmp_path):
    def text() -> str:
        return answer(client, "/punctuate", text="喂饭喂水")["text"]

    (terms := tmp_path / "terms.txt").write_text("喂饭\n", "utf-8")
    client = serve(terms=terms)
    assert text() == "喂饭喂，水。"
    terms.write_text("喂水\n", "utf-8")
    assert (refresh(client), text()) == ([], "喂，饭喂水。")
    terms.write_text("喂饭\n", "gb18030")
    (error,) = refresh(client)
    assert str(terms) in error and text() == "喂，饭喂水。"


def test_an_ontology_for_an_unknown_domain_stops_start_up(serve, ontology):
    with pytest.raises(JudouError, match="unknown domain 'music'"):
        serve(ontology={"music": ontology})
