"""Punctuation and action-slot-value triples for Cantonese and Mandarin ASR text.

The names below are the public library. Every submodule is internal.
"""

import os
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from judou.errors import JudouError
    from judou.library import Pipeline
    from judou.pipeline import Stream
    from judou.results import Punctuated, StreamUpdate, Understood

__all__ = ["JudouError", "Pipeline", "Punctuated", "Stream", "StreamUpdate", "Understood"]

# ONNX Runtime reports to Microsoft unless this is set before it is imported.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

_MODULES = {"JudouError": "errors", "Pipeline": "library", "Stream": "pipeline"}


def __getattr__(name: str) -> object:
    """Import a name when it is first used, so that the command decides how its modules load."""
    if name not in __all__:
        raise AttributeError(f"module 'judou' has no attribute {name!r}")
    return getattr(import_module(f"judou.{_MODULES.get(name, 'results')}"), name)


def __dir__() -> list[str]:
    return __all__
