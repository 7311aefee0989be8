"""The former home of `MarkedPassage`."""

from judou.punctuation.rendering import MarkedPassage

__all__ = ["MarkedPassage"]
