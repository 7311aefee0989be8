import json
import shlex

import pytest
from typer.testing import CliRunner

from judou.runtime.store import find_bundles
from judou_export.cli import app
from judou_export.corpora.registry import REGISTRY

BUNDLES = find_bundles(None, {})
RECORDED = {
    arguments: scores
    for bundle in BUNDLES.values()
    for arguments, scores in bundle.manifest.scores.items()
    if not arguments.startswith("validation")
}
ROUNDING = 0.12  # another processor may decide a close call the other way


@pytest.mark.parametrize("bundle", BUNDLES.values(), ids=BUNDLES)
def test_a_bundle_is_small_scored_and_credits_its_corpora(bundle):
    assert sum(file.stat().st_size for file in bundle.folder.iterdir()) <= 12_000_000
    assert RECORDED.keys() & bundle.manifest.scores.keys()
    card = (bundle.folder / "README.md").read_text("utf-8")
    for corpus in bundle.manifest.corpora:
        assert corpus.name == "navigation.toml" or REGISTRY[corpus.name].role != "test"
        assert f"| {corpus.name} | {corpus.licence} |" in card


@pytest.mark.parametrize("arguments", RECORDED)
def test_a_bundle_still_reaches_its_recorded_scores(corpora, arguments):
    command = ["evaluate", *shlex.split(arguments), "--json", "--corpora", str(corpora)]
    measured = json.loads(CliRunner().invoke(app, command, catch_exceptions=False).stdout)
    for measure in RECORDED[arguments].keys() & {"accuracy", "f1"}:
        assert measured[measure] >= RECORDED[arguments][measure] - ROUNDING
