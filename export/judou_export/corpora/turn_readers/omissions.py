"""What a file says that training will not use, so that the user can be told."""

from collections.abc import Iterator
from dataclasses import dataclass, field


@dataclass
class Omissions:
    _places: dict[str, list[tuple[int, str]]] = field(default_factory=dict)

    def add(self, line: int, subject: str, reason: str) -> None:
        self._places.setdefault(reason, []).append((line, subject))

    def messages(self) -> Iterator[str]:
        """Yield one message for each reason, since a large file may repeat it on every line."""
        for reason, [(line, subject), *others] in self._places.items():
            more = f" ({len(others)} more like it, from line {others[0][0]})" if others else ""
            yield f"line {line}: {subject[:60]} {reason}{more}"
