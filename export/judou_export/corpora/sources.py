"""Finding the text that a recipe names, whether public or the user's own."""

from dataclasses import dataclass

from judou.runtime.manifest import CorpusCredit
from judou_export.corpora.punctuated import read_documents
from judou_export.corpora.registry import CorpusError, training_corpus
from judou_export.corpora.store import CorpusStore
from judou_export.corpora.user_files import UserFile
from judou_export.recipe import USER_DATA


@dataclass(frozen=True)
class TrainingSources:
    """Refuses test sets, so that no recipe can learn from one."""

    store: CorpusStore
    data: UserFile | None = None

    def credit(self, name: str) -> CorpusCredit:
        return (self._user_file() if name == USER_DATA else training_corpus(name)).credited()

    def documents(self, name: str) -> list[str]:
        if name == USER_DATA:
            return [line for line in self._user_file().read().splitlines() if line.strip()]
        return read_documents(training_corpus(name), self.store)

    def _user_file(self) -> UserFile:
        if self.data is None:
            raise CorpusError("this recipe trains on your own file: name it with --data")
        return self.data
