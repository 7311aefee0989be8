"""Count the marks that are added to text that has some already."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import count
from pathlib import Path

import regex
from benchmarks.running_text import Sample, Validation, load_texts

from judou.pipeline import Engine
from judou.requests import PunctuateRequest
from judou.runtime.models import load_models
from judou.runtime.store import DEFAULT_PUNCTUATOR
from judou_export.commands.options import Corpora

_MARK = regex.compile(r"(?:[，、；：。！？]|[,.?!](?![0-9A-Za-z]))+")
_SENTENCE_END = regex.compile("[。！？.?!]")

Keep = Callable[[int, str], bool]
"""Whether a mark stays, given how many came before it."""

SPARSE: dict[str, Keep] = {
    "Sentence ends only": lambda _, mark: bool(_SENTENCE_END.search(mark)),
    "Every third mark": lambda index, _: index % 3 == 2,
    "No marks": lambda *_: False,
}


def thin(text: str, keep: Keep) -> str:
    indices = count()
    return _MARK.sub(lambda mark: mark[0] if keep(next(indices), mark[0]) else "", text)


def _count_marks(texts: Sequence[str]) -> int:
    return sum(len(_MARK.findall(text)) for text in texts)


def _count_added(engine: Engine, texts: Sequence[str]) -> int:
    results = engine.punctuate([PunctuateRequest(text=text) for text in texts])
    return sum(len(result.marks) for result in results)


def main(
    *,
    corpora: Corpora = None,
    model_store: Path | None = None,
    punctuator: str = DEFAULT_PUNCTUATOR,
    validation: Validation = False,
    sample: Sample = None,
    restraint: float | None = None,
) -> None:
    """Count the marks added, against a whole text's own or those taken from a thinned one.

    RESTRAINT takes the place of the manifest's.
    """
    models = load_models(model_store, {}, "cpu", punctuator=punctuator)
    if restraint is not None:
        bundle = models[punctuator].bundle
        manifest = bundle.manifest.model_copy(update={"restraint": restraint})
        models[punctuator] = replace(models[punctuator], bundle=replace(bundle, manifest=manifest))
    engine = Engine(models)
    print(f"| Corpus | Own marks | Well punctuated | {' | '.join(SPARSE)} |\n" + "|---" * 6 + "|")
    for name, texts in load_texts(corpora, validation=validation, sample=sample).items():
        own = _count_marks(texts)
        shares = [_count_added(engine, texts) / own]
        for keep in SPARSE.values():
            thinned = [thin(text, keep) for text in texts]
            shares.append(_count_added(engine, thinned) / (own - _count_marks(thinned)))
        print(f"| {name} | {own} |", " | ".join(f"{share:.1%}" for share in shares), "|")
