"""The one way in which a text is changed."""

from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(slots=True, order=True)
class Edit:
    """`text` replaces what was submitted from `start` to `end`. It is empty for a deletion."""

    start: int
    end: int
    text: str

    @property
    def is_insertion(self) -> bool:
        return self.start == self.end


def deleted_offsets(edits: Iterable[Edit]) -> set[int]:
    return {at for edit in edits if not edit.text for at in range(edit.start, edit.end)}
