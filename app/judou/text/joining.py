"""Joining a recogniser's words into a text."""

from collections.abc import Iterable, Iterator

import regex

from judou.text.markup import WIDE

_TAKES_SPACE_AFTER = regex.compile(rf"(?!{WIDE}|[\p{{Ps}}\p{{Pi}}])\S")
_TAKES_SPACE_BEFORE = regex.compile(rf"(?!{WIDE}|[\p{{Pe}}\p{{Pf}}%'-]|[,.?!;:](?!\d))\S")


def needs_space(before: str, after: str) -> bool:
    """Tell whether a space is missing between two pieces of text."""
    return bool(_TAKES_SPACE_AFTER.match(before[-1:]) and _TAKES_SPACE_BEFORE.match(after))


def are_subwords(words: Iterable[str]) -> bool:
    """Whisper starts each new word with a space, so a piece without one goes on with a word."""
    return any(word[:1] == " " and not word.isspace() for word in words)


def space_words(words: Iterable[tuple[str, object]], *, subwords: bool) -> Iterator[str]:
    """Take words with their speakers, and yield each with only the space that it needs before it.

    So ` Py`, `Tor` and `ch` make PyTorch, and Han characters get no spaces.
    """
    last, last_speaker, is_apart = "", None, False
    for word, speaker in words:
        spelling = word.strip()
        is_apart |= not subwords or word[:1].isspace() or speaker != last_speaker
        yield " " + spelling if is_apart and needs_space(last, spelling) else spelling
        if spelling:
            last, last_speaker, is_apart = spelling, speaker, word[-1].isspace()
