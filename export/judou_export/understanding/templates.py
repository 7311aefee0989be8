"""Drawing labelled turns from a domain file's templates.

A pattern offers choices as `(a|b|)`, draws a phrase as `<name>`, and labels a value as
`[slot value]` or `[action:slot value]`.
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from random import Random

import regex

from judou_export.corpora.registry import CorpusError
from judou_export.corpora.turn_readers.written import read_labelled
from judou_export.corpora.turns import Turn
from judou_export.recipe import RecipeError
from judou_export.understanding.domain_file import DomainFile, built_in_phrases
from judou_export.understanding.tagged import Value

_CHOICE_OR_PHRASE = regex.compile(r"\(([^()]*)\)|<([^<>()]+)>")
_SYNTAX = str.maketrans(dict.fromkeys("()<>[]|", " "))
_MOST_STEPS = 100
_LONGEST = 100_000  # characters, before choices are made


class Templates:
    """Draws on phrases, closed lists (`<slot.canonical>`), and the data's values (`<slot.unit>`).

    `<slot>` alone is a whole value of either kind.
    """

    def __init__(self, domain: DomainFile, values: Mapping[str, Sequence[Value]] = {}) -> None:
        self._templates: list[tuple[str, str | None]] = [(each, None) for each in domain.templates]
        self._templates += [
            (each, name) for name, lines in domain.intents.items() for each in lines
        ]
        self._phrases = built_in_phrases("common")
        self._phrases |= {slot: [f"<type.{name}>"] for slot, name in domain.types.items()}
        for slot, known in values.items():
            self._phrases[slot] = spelt = [" ".join(keys).translate(_SYNTAX) for keys in known]
            self._phrases[f"{slot}.unit"] = sorted({key for each in spelt for key in each.split()})
        self._phrases |= domain.phrases
        for slot, meanings in domain.closed.items():
            self._phrases |= {f"{slot}.{name}": patterns for name, patterns in meanings.items()}
            self._phrases[slot] = [f"<{slot}.{name}>" for name in meanings]

    def draw(self, count: int, random: Random) -> list[Turn]:
        chosen = random.choices(self._templates, k=count) if self._templates else []
        return [_read(self.write(template, random), intent) for template, intent in chosen]

    def write(self, template: str, random: Random) -> str:
        """Make every choice in a template."""

        def choose(match: regex.Match[str]) -> str:
            if match[2] is None:
                return random.choice(match[1].split("|"))
            if not self._phrases.get(match[2]):
                raise RecipeError(
                    f"template {template!r} draws on {match[0]}, which has no phrases"
                )
            return random.choice(self._phrases[match[2]])

        text = template
        for _ in range(_MOST_STEPS):
            text, replaced = _CHOICE_OR_PHRASE.subn(choose, text)
            if not replaced:
                return text
            if len(text) > _LONGEST:
                break
        raise RecipeError(f"the phrases of template {template!r} refer to each other without end")


def _read(labelled: str, intent: str | None) -> Turn:
    with suppress(CorpusError):
        if "|" not in labelled:
            return replace(read_labelled(labelled), intent=intent)
    raise RecipeError(f"a template gave {labelled!r}; expected (a|b) and [slot value]")
