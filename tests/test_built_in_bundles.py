import json
import re
import shlex
from pathlib import Path

import pytest
from typer.testing import CliRunner

from judou.runtime.store import BUILT_IN_STORE, LARGE_PUNCTUATOR, list_bundles
from judou_export.cli import app
from judou_export.corpora.registry import REGISTRY
from judou_export.recipe import Recipe
from judou_export.recipe_draft import load_recipe

BUNDLES = list_bundles(None, {})
RECORDED = {
    (name, arguments): scores
    for name, bundle in BUNDLES.items()
    for arguments, scores in bundle.manifest.scores.items()
    if not arguments.startswith("validation")
    # The large model takes minutes on each of the other test sets.
    and (name != LARGE_PUNCTUATOR or arguments.startswith(("ted-en", "cs2w")))
}
ROUNDING = 0.12  # another processor may decide a close call the other way


@pytest.mark.parametrize("bundle", BUNDLES.values(), ids=BUNDLES)
def test_a_bundle_is_small_scored_and_credits_its_corpora(bundle):
    limit = {LARGE_PUNCTUATOR: 70_000_000, "navigation": 65_000_000}.get(bundle.name, 15_000_000)
    assert sum(file.stat().st_size for file in bundle.folder.iterdir()) <= limit
    assert any(name == bundle.name for name, _ in RECORDED)
    card = (bundle.folder / "README.md").read_text("utf-8")
    for corpus in bundle.manifest.corpora:
        assert corpus.name == "navigation.toml" or REGISTRY[corpus.name].role != "test"
        assert f"| {corpus.name} | {corpus.licence} |" in card


@pytest.mark.parametrize("bundle", BUNDLES.values(), ids=BUNDLES)
def test_a_bundle_is_the_only_version_and_comes_from_the_recipe_of_its_name(bundle):
    assert [*(BUILT_IN_STORE / bundle.name).iterdir()] == [bundle.folder]
    recipe = load_recipe(bundle.name)
    assert recipe == Recipe.model_validate(bundle.manifest.recipe)
    assert recipe.start_from is None


@pytest.mark.parametrize(("name", "arguments"), RECORDED)
def test_a_bundle_still_reaches_its_recorded_scores(corpora, name, arguments):
    option = "--punctuator" if BUNDLES[name].manifest.task == "punctuation" else "--domain"
    command = ["evaluate", *shlex.split(arguments), option, name, "--corpora", str(corpora)]
    printed = CliRunner().invoke(app, [*command, "--json"], catch_exceptions=False).stdout
    measured = json.loads(printed)
    for measure, score in RECORDED[name, arguments].items():
        if measure not in ("precision", "recall", "deleted"):
            assert measured[measure] >= score - ROUNDING


def test_the_manual_gives_the_scores_that_the_bundles_record():
    page = (Path(__file__).parents[1] / "docs/accuracy.md").read_text("utf-8")
    names = re.findall(r"`([\w-]+)`", re.search(r"^\| Test set .*", page, re.MULTILINE)[0])
    rows = re.findall(r"^\| [^|]+ \| `([^`]+)` \|((?: [\d.]+ \([\d.]+\) \|)+)$", page, re.MULTILINE)
    assert rows
    for arguments, cells in rows:
        recorded = [BUNDLES[name].manifest.scores[arguments] for name in names]
        expected = [each[measure] for each in recorded for measure in ("f1", "places")]
        assert [*map(float, re.findall(r"[\d.]+", cells))] == pytest.approx(expected, abs=0.051)
