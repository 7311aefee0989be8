"""Recogniser and subtitle files: `readers` make a `Transcript` of each, for `writers` to write."""

from judou.transcripts.conversion import Converted, convert
from judou.transcripts.options import TranscriptOptions
from judou.transcripts.transcript import TranscriptError

__all__ = ["Converted", "TranscriptError", "TranscriptOptions", "convert"]
