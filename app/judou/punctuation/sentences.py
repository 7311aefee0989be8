"""The former name of `render`."""

from judou.punctuation.rendering import render as write

__all__ = ["write"]
