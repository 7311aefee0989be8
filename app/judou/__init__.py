"""Punctuation and action-slot-value triples for Cantonese and Mandarin ASR text.

The names below are the public library. Every submodule is internal.
"""

from judou.errors import JudouError
from judou.library import Pipeline
from judou.pipeline import Stream
from judou.results import Punctuated, StreamUpdate, Understood

__all__ = ["JudouError", "Pipeline", "Punctuated", "Stream", "StreamUpdate", "Understood"]
