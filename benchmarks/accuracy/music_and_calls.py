"""Count NLPCC's turns about music or calls that get a navigation triple."""

from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from judou import Pipeline
from judou_export.commands.options import Corpora
from judou_export.corpora.sources import Sources
from judou_export.corpora.store import CorpusStore

OTHER_DOMAINS = ("music.", "phone_call.")


def main(
    corpus: Annotated[str, typer.Argument()] = "nlpcc",
    corpora: Corpora = None,
    model_store: Path | None = None,
    version: int | None = None,
) -> None:
    turns = Sources(CorpusStore(corpora), for_training=False).dataset(corpus).turns
    texts = [turn.text for turn in turns if (turn.intent or "").startswith(OTHER_DOMAINS)]
    pipeline = Pipeline(model_store=model_store, pins={"navigation": version} if version else {})
    results = zip(texts, pipeline.understand(texts), strict=True)
    tagged = Counter(text for text, result in results if result.semantics)
    print(f"{tagged.total()} of {len(texts)} turns: {tagged.total() / len(texts):.2%}")
    print("commonest:", *(f"{text} ({count})" for text, count in tagged.most_common(5)))
