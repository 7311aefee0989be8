"""The library's entry point."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, TypeVar, overload

from judou.pipeline import Chain
from judou.requests import PunctuateRequest, UnderstandRequest
from judou.results import Punctuated, Understood
from judou.runtime.models import load_models
from judou.runtime.session import Device
from judou.understanding.ontology import load_ontology

_Request = TypeVar("_Request", bound=PunctuateRequest)
_Items = Iterable[str | Mapping[str, Any]]


class Pipeline:
    """Punctuates and understands ASR text with the built-in bundles and any in `model_store`.

    Each method takes a list and returns a list, or takes one string and returns one result. An
    item is a text or the fields of an HTTP request; keyword arguments set fields for every item.
    """

    def __init__(
        self,
        *,
        model_store: str | Path | None = None,
        pins: Mapping[str, int] | None = None,
        device: Device = "auto",
        ontologies: Mapping[str, str | Path] | None = None,
        complete_ontology: bool = False,
        encoding: str = "utf-8",
    ) -> None:
        store = Path(model_store) if model_store else None
        loaded = {
            domain: load_ontology(Path(file), complete=complete_ontology, encoding=encoding)
            for domain, file in (ontologies or {}).items()
        }
        self._chain = Chain(load_models(store, pins or {}, device), loaded)

    @overload
    def punctuate(self, items: str, /, **fields: Any) -> Punctuated: ...
    @overload
    def punctuate(self, items: _Items, /, **fields: Any) -> list[Punctuated]: ...
    def punctuate(self, items: _Items, /, **fields: Any) -> Punctuated | list[Punctuated]:
        results = self._chain.punctuate(_requests(PunctuateRequest, items, fields))
        return results[0] if isinstance(items, str) else results

    @overload
    def understand(self, items: str, /, **fields: Any) -> Understood: ...
    @overload
    def understand(self, items: _Items, /, **fields: Any) -> list[Understood]: ...
    def understand(self, items: _Items, /, **fields: Any) -> Understood | list[Understood]:
        results = self._chain.understand(_requests(UnderstandRequest, items, fields))
        return results[0] if isinstance(items, str) else results


def _requests(kind: type[_Request], items: _Items, fields: dict[str, Any]) -> list[_Request]:
    if isinstance(items, Mapping):  # iterating it would punctuate its keys
        raise TypeError("put a request's fields in a list, even if there is only one")
    return [
        kind.model_validate(fields | ({"text": item} if isinstance(item, str) else dict(item)))
        for item in ([items] if isinstance(items, str) else items)
    ]
