"""A bundle's model card, written from its manifest."""

from collections.abc import Iterable

from judou.files import atomic_write
from judou.runtime.bundle import MANIFEST_FILE, Bundle
from judou.runtime.manifest import Manifest
from judou.scoring import BOUNDS, CASES, FLUENCY, INTENT, MARKS, TAGS, TURN_END
from judou_export.corpora.registry import REGISTRY

_PURPOSES = {
    MARKS: "Restores commas, full stops and question marks in raw ASR text.",
    CASES: "On request, it also restores 、, ！ and capitals.",
    FLUENCY: "It can drop hesitations, stutters and abandoned starts.",
    TURN_END: "It says whether the speaker has finished.",
    TAGS: "Tags action-slot-value triples in raw ASR text.",
    BOUNDS: "Finds action-slot-value triples in raw ASR text.",
    INTENT: "It also names intents.",
}


def describe_bundle(bundle: Bundle, name: str) -> None:
    """Write the manifest, and the model card that restates it."""
    files = {
        MANIFEST_FILE: bundle.manifest.model_dump_json(indent=1) + "\n",
        "README.md": _model_card(name, bundle.manifest),
    }
    for file, content in files.items():
        with atomic_write(bundle.folder / file) as draft:
            draft.write_text(content, "utf-8")


def _model_card(name: str, manifest: Manifest) -> str:
    recipe = manifest.recipe
    settings = ", ".join(f"{key} = {value}" for key, value in recipe["model"].items())
    scores = [
        (f"`{data}`", ", ".join(f"{measure} {value}" for measure, value in measures.items()))
        for data, measures in manifest.scores.items()
    ]
    corpora = [(c.name, c.licence, c.credit, c.source) for c in manifest.corpora]
    sections = [
        f"# {name}",
        " ".join(filter(None, [*map(_PURPOSES.get, manifest.heads), recipe.get("description")])),
        f"Model: {settings}. Seed {manifest.seed}. The whole recipe is in `manifest.json`.",
        _training(manifest),
        "## Scores",
        "Percentages, measured on the exported graph. Checkpoints and thresholds were chosen on "
        "the validation data, which flatters those rows. Any other row is from "
        "`judou-export evaluate` with the arguments shown.",
        _table(("Data", "Scores"), scores),
        "## Data",
        _table(("Corpus", "Licence as stated", "Credit", "Source"), corpora),
        _licence_warning(manifest),
    ]
    return "\n\n".join(filter(None, sections)) + "\n"


def _training(manifest: Manifest) -> str:
    if not (record := manifest.training):
        return ""
    stages = f"{record.stages} of the recipe's {len(manifest.recipe['stages'])} stages"
    return f"It has had {stages}: {record.core_minutes:g} core-minutes, and {record.units:,} units."


def _licence_warning(manifest: Manifest) -> str:
    public = [REGISTRY[corpus.name] for corpus in manifest.corpora if corpus.name in REGISTRY]
    closed = ", ".join(corpus.name for corpus in public if not corpus.open)
    return closed and (
        f"**These corpora state no licence, a doubtful one, or forbid commercial use: {closed}.** "
        "Take advice before you use these weights commercially."
    )


def _table(header: tuple[str, ...], rows: Iterable[tuple[str, ...]]) -> str:
    lines = [header, ("---",) * len(header), *rows]
    cells = ([cell.replace("|", r"\|").replace("<", r"\<") for cell in line] for line in lines)
    return "\n".join(f"| {' | '.join(line)} |" for line in cells)
