"""Punctuation and action-slot-value triples for Cantonese and Mandarin ASR text.

The names below are the public library. Every submodule is internal.
"""

from judou.errors import JudouError
from judou.pipeline import Pipeline
from judou.results import Punctuated, Understood

__all__ = ["JudouError", "Pipeline", "Punctuated", "Understood"]
