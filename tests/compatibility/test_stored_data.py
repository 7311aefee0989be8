"""What users stored with a release opens whole, and works.

Each folder here is named after a release's commit. Its `files/` are what a user would write, and
`record.py` had that release's own code make the rest. Never edit a folder to make a test pass.
"""

import json
import shutil
import tomllib
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
import pytest
import requests
from tests.servers import running_server
from typer.testing import CliRunner

from judou import Pipeline
from judou.runtime.bundle import open_bundle
from judou.runtime.models import load_model
from judou.scoring import Window
from judou_export.cli import app
from judou_export.corpora.punctuated import read_user_lines
from judou_export.corpora.registry import REGISTRY
from judou_export.corpora.sources import Sources
from judou_export.corpora.store import CorpusStore
from judou_export.corpora.turn_readers.files import read_user_turns
from judou_export.corpora.user_files import UserFile
from judou_export.recipe_draft import load_recipe
from judou_export.understanding.task import UnderstandingTask

HERE = Path(__file__).parent
# The tiny networks know these by heart.
SPEECH, PUNCTUATED = "喂飲奶茶啦", "喂，飲奶茶啦。"
ORDER, TRIPLE = "唔該走咗咖啡", ("deny", "drink", "咖啡")


@dataclass(frozen=True)
class Release:
    folder: Path

    @property
    def store(self):
        return self.folder / "model_store"

    def bundle(self, name):
        [version] = (self.store / name).iterdir()
        return open_bundle(version)

    def recorded(self, kind):
        return json.loads((self.folder / "recorded.json").read_bytes())[kind]


RELEASES = [Release(file.parent) for file in sorted(HERE.glob("*/recorded.json"))]


def for_each(kind):
    cases = [
        pytest.param(release, name, recorded, id=f"{release.folder.name}-{name}")
        for release in RELEASES
        for name, recorded in release.recorded(kind).items()
    ]
    return pytest.mark.parametrize(("release", "name", "recorded"), cases)


@pytest.fixture(params=RELEASES, ids=lambda release: release.folder.name)
def release(request):
    return request.param


@pytest.fixture
def workshop(release, tmp_path, monkeypatch):
    """Work in a copy of the release's files, with a copy of its bundles in `store`."""
    monkeypatch.chdir(shutil.copytree(release.folder / "files", tmp_path / "files"))
    shutil.copytree(release.store, "store")


def export(command):
    result = CliRunner().invoke(app, command, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def assert_keeps(now, then, place="it"):
    """Check that nothing is lost or changed. A field may be added."""
    if isinstance(then, dict):
        assert then.keys() <= now.keys(), place
        for key, value in then.items():
            assert_keeps(now[key], value, f"{place}.{key}")
    elif isinstance(then, list):
        assert len(now) == len(then), place
        for index, pair in enumerate(zip(now, then, strict=True)):
            assert_keeps(*pair, f"{place}.{index}")
    else:
        assert now == then, place


@pytest.mark.parametrize("now", [{}, {"turns": []}, {"turns": [{"text": "b"}]}])
def test_a_loss_is_noticed(now):
    with pytest.raises(AssertionError):
        assert_keeps(now, {"turns": [{"text": "a"}]})


def triples(result):
    return [(triple.action, triple.slot, triple.value) for triple in result.semantics]


@for_each("scores")
def test_a_bundle_gives_the_scores_that_its_release_computed(release, name, recorded):
    model = load_model(release.bundle(name), "cpu")
    [heads] = model.scorer.score([Window(recorded["keys"], recorded["inputs"])])
    assert heads.keys() == recorded["heads"].keys()
    # Processors round int8 arithmetic in their own ways.
    tolerance = 0.1 if model.precision == "int8" else 0.005
    for head, scores in recorded["heads"].items():
        np.testing.assert_allclose(heads[head], scores, atol=tolerance)


@for_each("scores")
def test_a_bundle_answers_as_it_was_taught(release, name, recorded):
    if "marks" in recorded["heads"]:
        pipeline = Pipeline(model_store=release.store, punctuator=name)
        assert pipeline.punctuate(SPEECH).text == PUNCTUATED
    else:
        pipeline = Pipeline(model_store=release.store)
        assert triples(pipeline.understand(ORDER, domain=name)) == [TRIPLE]


def test_the_service_serves_the_store(release):
    with running_server("--model-store", release.store) as server:
        body = {"text": ORDER, "domain": "drinks"}
        reply = requests.post(f"{server.url}/understand", json=body, timeout=60).json()
    assert [(each["action"], each["slot"], each["value"]) for each in reply["semantics"]] == [
        TRIPLE
    ]
    assert {release.bundle(name).id for name in ("punctuation", "drinks")} <= {
        *reply["models"].values()
    }


@for_each("ontologies")
def test_an_ontology_resolves_what_it_did(release, name, recorded):
    ontologies = {"drinks": release.folder / "files" / name}
    pipeline = Pipeline(model_store=release.store, ontologies=ontologies)
    for text, resolved in recorded.items():
        semantics = pipeline.understand(text, domain="drinks").semantics
        assert [[each.value, each.canonical, each.resolved_by] for each in semantics] == resolved


@for_each("turns")
def test_labelled_turns_are_read_whole(release, name, recorded):
    assert_keeps(asdict(read_user_turns(UserFile(release.folder / "files" / name))), recorded)


@for_each("punctuated")
def test_punctuated_text_is_read_whole(release, name, recorded):
    assert read_user_lines(UserFile(release.folder / "files" / name)) == recorded


@pytest.mark.usefixtures("workshop")
def test_annotate_resumes_from_a_journal(release, llm):
    shutil.copy(release.folder / "annotated/corpus.txt.journal", ".")
    export(f"annotate raw.txt --output corpus.txt --endpoint {llm.url} --model scripted")
    assert llm.asked == []
    assert Path("corpus.txt").read_bytes() == (release.folder / "annotated/corpus.txt").read_bytes()


RECIPES = [*HERE.glob("*/recipes/*.toml")] + [
    file for file in HERE.glob("*/files/*.toml") if "[[stages]]" in file.read_text("utf-8")
]


@pytest.fixture(scope="module")
def archive(tmp_path_factory):
    """Return a store with small stand-ins for the versions that released recipes start from."""
    store, first = tmp_path_factory.mktemp("archive"), Release(HERE / "2eb4ff8")
    shutil.copytree(first.bundle("punctuation").folder, store / "punctuation/1")
    shutil.copytree(first.bundle("drinks").folder, store / "navigation/1")
    return store


@pytest.mark.parametrize("file", sorted(RECIPES), ids=lambda file: str(file.relative_to(HERE)))
def test_a_recipe_loads_whole(file, archive):
    recipe = load_recipe(str(file), archive)
    assert_keeps(recipe.model_dump(), tomllib.loads(file.read_text("utf-8")))
    given_by_the_user = {"data", "wikipedia", "youtube"}
    assert {*recipe.corpora, *recipe.validation} <= REGISTRY.keys() | given_by_the_user


@pytest.mark.usefixtures("workshop")
def test_a_recipe_and_its_domain_file_teach_what_they_did(release):
    folder = export("train tagger.toml --data turns.jsonl --epochs 1 --model-store new").split()[-1]
    now, then = open_bundle(Path(folder)).manifest, release.bundle("drinks").manifest
    assert (now.closed_values, now.slot_types) == (then.closed_values, then.slot_types)
    assert {*then.labels} <= {*now.labels}
    if "intent" in then.heads:
        assert {*then.heads["intent"].labels} <= {*now.heads["intent"].labels}


def write_continuation(bundle):
    """Write a recipe that learns too little to know anything that the bundle did not."""
    Path("further.toml").write_text(
        f'name = "{bundle.folder.parent.name}"\ntask = "{bundle.manifest.task}"\n'
        f'start_from = "{bundle.id}"\nvalidation = ["data"]\ndomain = "domain.toml"\n'
        "augmentation = { templated = 1, corrected = 0.1 }\n"
        "[[stages]]\ncorpora = { data = 1 }\nepochs = 1\nlearning_rate = 1e-9\n"
    )


@pytest.mark.usefixtures("workshop")
def test_training_starts_from_a_punctuator_and_a_tagger(release):
    written = set()
    for name, data in (("punctuation", "punctuated.txt"), ("drinks", "turns.jsonl")):
        write_continuation(release.bundle(name))
        folder = export(f"train further.toml --data {data} --model-store store").split()[-1]
        written.add(open_bundle(Path(folder)).id)
    pipeline = Pipeline(model_store="store")
    understood = pipeline.understand(ORDER, domain="drinks")
    assert written <= {*understood.models.values()}
    assert (pipeline.punctuate(SPEECH).text, triples(understood)) == (PUNCTUATED, [TRIPLE])


def test_a_recipe_that_drew_on_navigations_templates_still_teaches_its_intents(corpora):
    recipe = load_recipe(str(HERE / "956d9f0/recipes/navigation.toml"))
    heads = UnderstandingTask(recipe, Sources(CorpusStore(corpora))).signature.heads
    assert heads["intent"].labels == ["affirm", "navigation", "negate", "out_of_domain", "repeat"]
