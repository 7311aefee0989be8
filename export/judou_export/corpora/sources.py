"""Finding the text that a recipe names, whether public or the user's own."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from judou.runtime.manifest import CorpusCredit
from judou_export.corpora.punctuated import read_documents, read_user_lines
from judou_export.corpora.registry import REGISTRY, Corpus, CorpusError
from judou_export.corpora.store import CorpusStore
from judou_export.corpora.turn_readers.files import read_corpus_turns, read_user_turns
from judou_export.corpora.turns import Dataset
from judou_export.corpora.user_files import UserFile
from judou_export.recipe import USER_DATA


@dataclass(frozen=True)
class Sources:
    store: CorpusStore
    files: Mapping[str, UserFile] = field(default_factory=dict)
    for_training: bool = True
    """Refuse test sets, so that no recipe can learn from one."""
    model_store: Path | None = None
    """Where else to look for a bundle that the recipe names."""

    def credit(self, name: str) -> CorpusCredit:
        return (self.files.get(name) or self._corpus(name)).credited()

    def documents(self, name: str) -> list[str]:
        if name in self.files:
            return read_user_lines(self.files[name])
        return read_documents(self._corpus(name), self.store)

    def dataset(self, name: str) -> Dataset:
        if name in self.files:
            return read_user_turns(self.files[name])
        return read_corpus_turns(self._corpus(name), self.store)

    def protected(self, name: str) -> Dataset:
        """A test set's turns, only so that they can be kept out of training."""
        return read_corpus_turns(REGISTRY[name], self.store)

    def _corpus(self, name: str) -> Corpus:
        if name not in REGISTRY:
            option = "--data FILE" if name == USER_DATA else f"--data {name}=FILE"
            raise CorpusError(
                f"the recipe reads {name!r}: give it with {option}, or name one of the public "
                f"corpora: {', '.join(REGISTRY)}"
            )
        if self.for_training and REGISTRY[name].role == "test":
            raise CorpusError(f"{name} is a test set: a recipe may not train or validate on it")
        return REGISTRY[name]
