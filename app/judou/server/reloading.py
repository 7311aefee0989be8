"""The bundles, ontologies and terms in service, and their replacement when their files change."""

import asyncio
import logging
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from judou.errors import BundleError, JudouError, UnknownDomainError
from judou.monitoring import metrics
from judou.monitoring.logs import log, trace_of
from judou.pipeline import Engine
from judou.runtime.bundle import Bundle
from judou.runtime.cpus import threads_per_worker
from judou.runtime.models import Model, load_model
from judou.runtime.store import find_bundles
from judou.scheduling.pacing import PacedScorer
from judou.scoring import Window
from judou.settings import Settings
from judou.text.terms import Terms, read_terms
from judou.understanding.ontology import Ontology, load_ontology

_RETRY_EVERY = 12  # After a failure, every so many looks load the files even if none has changed.


@dataclass(frozen=True)
class _Loaded:
    """All that an engine is built from."""

    models: Mapping[str, Model]
    ontologies: Mapping[str, Ontology]
    terms: Terms


class Reloader:
    def __init__(self, settings: Settings) -> None:
        self.threads = settings.threads or threads_per_worker(settings.workers)
        self.reload_errors: list[str] = []
        self._settings = settings
        self._loaded = _Loaded({}, {}, Terms())
        self._files = self._look()
        ontologies = {domain: self._load_ontology(domain) for domain in settings.ontology}
        self._install(terms=self._load_terms(), ontologies=ontologies, models=self._load_models())
        self._files = self._ontology_files() | self._files
        self._looks = 0

    @property
    def models(self) -> Mapping[str, Model]:
        return self._loaded.models

    @property
    def ontologies(self) -> Mapping[str, Ontology]:
        return self._loaded.ontologies

    async def watch(self) -> None:
        while self._settings.reload_interval:
            await asyncio.sleep(self._settings.reload_interval)
            try:
                await asyncio.to_thread(self.refresh)
            except OSError as error:
                log(logging.ERROR, "cannot look for new files", trace=trace_of(error))

    def refresh(self) -> None:
        """Take up changed files. What fails to load stays as it was, and holds up nothing else."""
        files = self._look()
        self._looks += 1
        # The cure may be a file that is not watched, such as a list that was missing.
        retrying = self.reload_errors and self._looks % _RETRY_EVERY == 0
        if files == self._files and not retrying:
            return
        errors: list[str] = []
        with _noting(errors):
            self._install(models=self._load_models())
        with _noting(errors):
            self._install(terms=self._load_terms())
        for domain in self._settings.ontology:
            with _noting(errors):
                self._install(ontologies={**self.ontologies, domain: self._load_ontology(domain)})
        self._files = self._ontology_files() | files
        self.reload_errors = errors
        metrics.stale_workers.set(bool(errors))
        metrics.reloads("failed" if errors else "loaded").inc()
        if errors:
            log(logging.ERROR, "reload failed; the old files stay in service", errors=errors)
        else:
            log(logging.INFO, "reloaded", **self.summary())

    def summary(self) -> dict[str, object]:
        return {
            "models": {m.bundle.id: f"{m.device} {m.precision}" for m in self.models.values()},
            "ontologies": {domain: each.checksum for domain, each in self.ontologies.items()},
        }

    def _install(self, **changes: Any) -> None:
        loaded = replace(self._loaded, **changes)
        engine = Engine(loaded.models, loaded.ontologies, loaded.terms)
        try:
            engine.tagger(self._settings.rasa_domain)
        except UnknownDomainError as error:
            raise JudouError(f"JUDOU_RASA_DOMAIN: {error}") from error
        for serving, count in ((self.models, 0), (loaded.models, 1)):
            for name, model in serving.items():
                labels = name, model.bundle.version, model.device, model.precision
                metrics.model_workers(*labels).set(count)
        self.engine, self._loaded = engine, loaded

    def _load_models(self) -> dict[str, Model]:
        bundles = find_bundles(
            self._settings.model_store, self._settings.pin, self._settings.punctuator
        )
        kept = {name: m for name, m in self.models.items() if m.bundle == bundles.get(name)}
        return {name: kept.get(name) or self._load(bundle) for name, bundle in bundles.items()}

    def _load(self, bundle: Bundle) -> Model:
        model = load_model(bundle, self._settings.device, self.threads)
        _warm_up(model)
        return replace(model, scorer=PacedScorer(model.scorer, bundle.manifest.task))

    def _load_ontology(self, domain: str) -> Ontology:
        settings = self._settings
        return load_ontology(
            settings.ontology[domain],
            complete=settings.complete_ontology,
            encoding=settings.encoding,
        )

    def _load_terms(self) -> Terms:
        file = self._settings.terms
        return Terms(read_terms(file, self._settings.encoding) if file else ())

    def _look(self) -> dict[Path, object]:
        settings = self._settings
        files = [*settings.ontology.values(), *filter(None, [settings.terms])]
        if store := settings.model_store:
            # A version's folder counts too, since an empty one would stop a new process.
            files += [*store.glob("[!.]*/[!.]*"), *store.glob("[!.]*/[!.]*/*")]
        return {file: _stamp(file) for file in files} | self._ontology_files()

    def _ontology_files(self) -> dict[Path, object]:
        """Which lists an ontology includes is known only once it has been read."""
        return {file: _stamp(file) for each in self.ontologies.values() for file in each.files}


def _stamp(file: Path) -> object:
    try:
        status = file.stat()
    except OSError:
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


def _warm_up(model: Model) -> None:
    """Pay for first use before any client does, and find out whether the graph runs at all."""
    manifest, folder = model.bundle.manifest, model.bundle.folder
    windows = [Window(["好"] * length, {}) for length in (1, 12, manifest.window_size)]
    try:
        scores = model.scorer.score(windows)[0]
    except Exception as error:  # ONNX Runtime's errors share no other base.
        raise BundleError(f"the graph in {folder} does not run: {error}") from error
    if any(scores[name].shape[-1] != len(head.labels) for name, head in manifest.heads.items()):
        raise BundleError(f"the graph in {folder} does not score the labels in its manifest")


@contextmanager
def _noting(errors: list[str]) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # Nothing in a new file may take the service down.
        errors.append(str(error) if isinstance(error, JudouError) else repr(error))
