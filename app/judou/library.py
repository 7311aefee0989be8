"""The Python library: the engine, given plain arguments."""

import logging
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, TypeVar, overload

from judou.pipeline import Engine, Stream
from judou.punctuation.progress import ReportProgress
from judou.requests import (
    PunctuateRequest,
    Restoration,
    StreamOptions,
    TextOptions,
    UnderstandRequest,
)
from judou.results import Punctuated, Understood
from judou.runtime.cpus import usable_cpus
from judou.runtime.models import LazyModel
from judou.runtime.session import Device
from judou.runtime.store import find_bundles
from judou.text.terms import Terms
from judou.transcripts import TranscriptOptions, convert
from judou.transcripts.objects import encode_result
from judou.transcripts.readers import format_of

_Request = TypeVar("_Request", bound=PunctuateRequest)
_Items = Iterable[str | Mapping[str, Any]]

logger = logging.getLogger(__name__)


class Pipeline:
    """Punctuates and understands ASR text with the built-in bundles and any in `model_store`.

    Each method takes a list and returns a list, or takes one string and returns one result. An
    item is a text or the fields of an HTTP request; keyword arguments set fields for every item.
    """

    def __init__(
        self,
        *,
        model_store: str | Path | None = None,
        punctuator: str | None = None,
        pins: Mapping[str, int] | None = None,
        device: Device = "auto",
        threads: int | None = None,
        terms: Iterable[str] = (),
        ontologies: Mapping[str, str | Path] | None = None,
        complete_ontology: bool = False,
        encoding: str = "utf-8",
    ) -> None:
        loaded = {}
        for domain, file in (ontologies or {}).items():
            from judou.understanding.ontology import load_ontology  # Punctuating never needs it.

            loaded[domain] = load_ontology(
                Path(file), complete=complete_ontology, encoding=encoding
            )
        listed = TextOptions.model_validate({"terms": terms}).terms
        bundles = find_bundles(Path(model_store) if model_store else None, pins or {}, punctuator)
        cores = threads or usable_cpus()
        models = {name: LazyModel(bundle, device, cores) for name, bundle in bundles.items()}
        self.engine = Engine(models, loaded, Terms(listed))
        models[self.engine.punctuator.name].load()  # An unusable device is reported at once.

    @property
    def restorations(self) -> list[Restoration]:
        """The names in `restore` that the default punctuator supports."""
        return list(self.engine.punctuator.restorations)

    def punctuator_for_recording(self, speech: str, /, **fields: Any) -> str:
        """Name the best punctuator for a recording, given its speech and its request's fields."""
        options = PunctuateRequest.model_validate(fields | {"text": ""})
        return self.engine.punctuator_for(options, speech).name

    def stream(self, **options: Any) -> Stream:
        """Punctuate speech as it arrives. The options are those of a WebSocket's query."""
        return Stream(self.engine, StreamOptions.model_validate(options))

    @overload
    def punctuate(self, items: str, /, **fields: Any) -> Punctuated: ...
    @overload
    def punctuate(self, items: _Items, /, **fields: Any) -> list[Punctuated]: ...
    def punctuate(
        self, items: _Items, /, *, progress: ReportProgress | None = None, **fields: Any
    ) -> Punctuated | list[Punctuated]:
        results = self.engine.punctuate(_requests(PunctuateRequest, items, fields), progress)
        return results[0] if isinstance(items, str) else results

    @overload
    def understand(self, items: str, /, **fields: Any) -> Understood: ...
    @overload
    def understand(self, items: _Items, /, **fields: Any) -> list[Understood]: ...
    def understand(
        self, items: _Items, /, *, progress: ReportProgress | None = None, **fields: Any
    ) -> Understood | list[Understood]:
        results = self.engine.understand(_requests(UnderstandRequest, items, fields), progress)
        return results[0] if isinstance(items, str) else results

    def convert(self, source: object, /, *, from_: str | None = None, **options: Any) -> str:
        """Return the file that `judou punctuate` would write, given that command's options.

        `source` is a `Path`, a recogniser's result as parsed JSON, or objects with the same fields.
        """
        parsed = TranscriptOptions.model_validate({"from": from_} | options)
        if isinstance(source, Path):
            assumed = parsed.input_format or format_of(source)
            return convert(source.read_bytes(), parsed, self.engine, assumed, logger.warning).text
        return convert(encode_result(source), parsed, self.engine, "json", logger.warning).text


def _requests(kind: type[_Request], items: _Items, fields: dict[str, Any]) -> list[_Request]:
    if isinstance(items, Mapping):  # Iterating it would punctuate its keys.
        raise TypeError("put a request's fields in a list, even if there is only one")
    return [
        kind.model_validate(fields | ({"text": item} if isinstance(item, str) else dict(item)))
        for item in ([items] if isinstance(items, str) else items)
    ]
