"""Bundles, loaded and ready to score."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from threading import Lock

from judou.errors import DeviceError
from judou.runtime.bundle import Bundle
from judou.runtime.manifest import Precision
from judou.runtime.onnx_scorer import OnnxScorer
from judou.runtime.session import Device, Session
from judou.runtime.store import find_bundles
from judou.scoring import Scorer, Window

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Model:
    bundle: Bundle
    scorer: Scorer
    device: str
    precision: Precision


class LazyModel:
    """A model that is loaded when its scorer is first needed. Threads may share it."""

    def __init__(self, bundle: Bundle, device: Device, cores: int = 1) -> None:
        self.bundle = bundle
        self._device, self._cores = device, cores
        self._model: Model | None = None
        self._lock = Lock()

    @property
    def scorer(self) -> Scorer:
        return self.load().scorer

    def load(self) -> Model:
        with self._lock:
            self._model = self._model or load_model(self.bundle, self._device, cores=self._cores)
            return self._model


def load_model(
    bundle: Bundle, device: Device = "auto", threads: int | None = None, cores: int = 1
) -> Model:
    """`threads` share the work of one batch, and `cores` take a batch each."""
    session = Session(bundle, device, threads)
    scorer = OnnxScorer(bundle, session, cores)
    if session.device == "cuda":  # A GPU that ONNX Runtime has no code for fails only when it runs.
        try:
            scorer.score([Window(["好"], {})])
        except Exception as error:  # ONNX Runtime's errors share no other base.
            if device == "cuda":
                raise DeviceError(f"{bundle.id} does not run on this GPU: {error}") from error
            _log.warning("%s will run on the CPU: %s", bundle.id, error)
            return load_model(bundle, "cpu", threads, cores)
    return Model(bundle, scorer, session.device, session.precision)


def load_models(
    store: Path | None, pins: Mapping[str, int], device: Device, *, punctuator: str | None = None
) -> dict[str, Model]:
    bundles = find_bundles(store, pins, punctuator)
    return {name: load_model(bundle, device) for name, bundle in bundles.items()}
