import json
import shlex

import pytest
from typer.testing import CliRunner

from judou.runtime.store import list_bundles
from judou_export.cli import app
from judou_export.corpora.registry import REGISTRY

BUNDLES = list_bundles(None, {})
RECORDED = {
    (name, arguments): scores
    for name, bundle in BUNDLES.items()
    for arguments, scores in bundle.manifest.scores.items()
    if not arguments.startswith("validation")
}
ROUNDING = 0.12  # another processor may decide a close call the other way


@pytest.mark.parametrize("bundle", BUNDLES.values(), ids=BUNDLES)
def test_a_bundle_is_small_scored_and_credits_its_corpora(bundle):
    assert sum(file.stat().st_size for file in bundle.folder.iterdir()) <= 12_000_000
    assert any(name == bundle.name for name, _ in RECORDED)
    card = (bundle.folder / "README.md").read_text("utf-8")
    for corpus in bundle.manifest.corpora:
        assert corpus.name == "navigation.toml" or REGISTRY[corpus.name].role != "test"
        assert f"| {corpus.name} | {corpus.licence} |" in card


@pytest.mark.parametrize(("name", "arguments"), RECORDED)
def test_a_bundle_still_reaches_its_recorded_scores(corpora, name, arguments):
    option = "--punctuator" if BUNDLES[name].manifest.task == "punctuation" else "--domain"
    command = ["evaluate", *shlex.split(arguments), option, name, "--corpora", str(corpora)]
    printed = CliRunner().invoke(app, [*command, "--json"], catch_exceptions=False).stdout
    measured = json.loads(printed)
    for measure, score in RECORDED[name, arguments].items():
        if measure not in ("precision", "recall"):
            assert measured[measure] >= score - ROUNDING
