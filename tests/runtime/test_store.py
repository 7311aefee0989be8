"""Choosing bundles, and refusing bad ones by name."""

import re
import subprocess
from pathlib import Path

import pytest
from tests.runtime.bundles import edit_manifest, write_punctuator, write_store, write_tagger

from judou import Pipeline
from judou.errors import BundleError
from judou.runtime.bundle import checksum, open_bundle
from judou.runtime.manifest import Graph
from judou.runtime.models import load_model
from judou.runtime.store import find_bundles


@pytest.fixture(autouse=True)
def built_in(tmp_path, monkeypatch):
    folder = write_store(tmp_path / "built-in")
    monkeypatch.setattr("judou.runtime.store.BUILT_IN_STORE", folder)
    return folder


def naming(path, cause=""):
    return pytest.raises(BundleError, match=f"{re.escape(str(path))}.*{cause}")


def test_the_highest_version_serves_unless_one_is_pinned(store):
    for version in ("9", "10"):
        write_punctuator(store / "punctuation" / version)
    assert find_bundles(store, {})["punctuation"].id == "punctuation@10"
    assert find_bundles(store, {"punctuation": 9})["punctuation"].id == "punctuation@9"
    with naming(store / "punctuation/8"):
        find_bundles(store, {"punctuation": 8})


def test_a_store_adds_to_the_built_in_bundles_and_wins_on_a_name(tmp_path, built_in):
    write_punctuator(built_in / "punctuation/7")
    own = tmp_path / "own"
    folders = [write_tagger(own / "music/1"), built_in / "navigation/1"]
    folders.append(write_punctuator(own / "punctuation/1"))
    assert [bundle.folder for bundle in find_bundles(own, {}).values()] == folders
    assert find_bundles(own, {"punctuation": 7})["punctuation"].folder == built_in / "punctuation/7"


def test_both_punctuators_serve_unless_the_user_has_chosen_another(tmp_path, built_in):
    write_punctuator(built_in / "punctuation-large/1")
    both = ["navigation", "punctuation", "punctuation-large"]
    assert list(find_bundles(None, {})) == both
    assert list(find_bundles(None, {}, "punctuation-large")) == both[::2]
    assert list(find_bundles(None, {"punctuation": 1})) == both[:2]
    write_punctuator(tmp_path / "own/punctuation/5")
    assert list(find_bundles(tmp_path / "own", {})) == both[:2]
    assert list(find_bundles(tmp_path / "own", {"punctuation-large": 1})) == both


def test_a_version_that_is_no_longer_built_in_is_fetched_as_the_message_says(tmp_path):
    clone = Path(__file__).parents[2]
    if subprocess.run("git cat-file -e 3e656da", shell=True, cwd=clone).returncode:
        pytest.skip("this checkout lacks the history of releases")
    (own := tmp_path / "my store").mkdir()
    with pytest.raises(BundleError, match="punctuation@2 is no longer built in") as error:
        find_bundles(own, {"punctuation": 2})
    [line] = str(error.value).splitlines()
    subprocess.run(line.split("`")[1], shell=True, cwd=clone, check=True)
    result = Pipeline(model_store=own, pins={"punctuation": 2}).punctuate("好")
    assert result.models == {"punctuation": "punctuation@2"}


def test_drafts_and_a_volumes_own_folders_are_passed_over(store):
    for name in ("punctuation/.2", "..data/1", "lost+found/1"):
        (store / name).mkdir(parents=True)
    assert [each.id for each in find_bundles(store, {}).values()] == [
        "navigation@1",
        "punctuation@1",
    ]


def test_a_store_that_is_missing_or_laid_out_wrongly(store, tmp_path):
    with naming(tmp_path / "absent"):
        find_bundles(tmp_path / "absent", {})
    write_tagger(store / "music/latest")
    with naming(store / "music", "NAME/VERSION"):
        find_bundles(store, {})


def test_the_task_says_what_is_a_punctuator_and_one_is_served(store):
    write_punctuator(store / "commas/1")
    assert list(find_bundles(store, {})) == ["navigation", "punctuation"]
    assert list(find_bundles(store, {}, "commas")) == ["commas", "navigation"]
    with pytest.raises(BundleError, match="'stops'; the known ones are: commas, punctuation"):
        find_bundles(store, {}, "stops")
    with naming(store / "navigation/1", "not a punctuator"):
        find_bundles(store, {}, "navigation")


def test_a_manifest_without_its_tasks_head(store):
    edit_manifest(store / "punctuation/1", heads={})
    with naming(store / "punctuation/1/manifest.json", "needs the unit head 'marks'"):
        find_bundles(store, {})


@pytest.mark.parametrize("name", ["manifest.json", "fp32.onnx", "tokenizer.json"])
def test_a_missing_or_corrupt_file(store, name):
    file = store / "punctuation/1" / name
    file.write_bytes(file.read_bytes()[:-9])
    with naming(file, "corrupt"):
        load_model(open_bundle(file.parent), "cpu")
    file.unlink()
    with naming(file, "No such file"):
        load_model(open_bundle(file.parent), "cpu")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('{"format_version": 99}', "upgrade judou"),
        ("{}", "task: Field required"),
        ("[]", "corrupt"),
    ],
)
def test_a_manifest_that_is_newer_or_incomplete(store, content, cause):
    (file := store / "punctuation/1/manifest.json").write_text(content)
    with naming(file, cause):
        find_bundles(store, {})


def test_a_manifest_cannot_point_outside_its_folder(store):
    edit_manifest(store / "punctuation/1", tokenizer={"file": "../tokenizer.json", "sha256": ""})
    with naming(store / "punctuation/1/manifest.json", "tokenizer.file"):
        find_bundles(store, {})


@pytest.mark.parametrize("field", ["graphs", "tokenizer"])
def test_a_file_that_has_its_checksum_but_will_not_load(store, field):
    (file := store / "punctuation/1/junk").write_text("junk")
    entry = Graph(file=file.name, sha256=checksum(file), device="any", batchable=True)
    edit_manifest(file.parent, **{field: {"fp32": entry} if field == "graphs" else entry})
    with naming(file):
        load_model(open_bundle(file.parent), "cpu")
