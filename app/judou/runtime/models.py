"""Bundles, loaded and ready to score."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from judou.runtime.bundle import Bundle
from judou.runtime.manifest import Precision
from judou.runtime.onnx_scorer import OnnxScorer
from judou.runtime.session import Device, Session
from judou.runtime.store import DEFAULT_PUNCTUATOR, find_bundles
from judou.scoring import Scorer


@dataclass(frozen=True)
class Model:
    bundle: Bundle
    scorer: Scorer
    device: str
    precision: Precision


def load_model(bundle: Bundle, device: Device = "auto", threads: int | None = None) -> Model:
    session = Session(bundle, device, threads)
    return Model(bundle, OnnxScorer(bundle, session), session.device, session.precision)


def load_models(
    store: Path | None,
    pins: Mapping[str, int],
    device: Device,
    *,
    punctuator: str = DEFAULT_PUNCTUATOR,
) -> dict[str, Model]:
    bundles = find_bundles(store, pins, punctuator)
    return {name: load_model(bundle, device) for name, bundle in bundles.items()}
