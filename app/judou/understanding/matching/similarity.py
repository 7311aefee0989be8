"""How alike two spellings are: an edit distance in which like sounds are cheap."""

from judou.understanding.matching.sounds import Language


def similarity(heard: str, listed: str, language: Language) -> float:
    """From 0, for nothing in common, to 1 for the same spelling."""
    cost = language.cost
    row: list[float] = list(range(len(listed) + 1))
    for ours in heard:
        diagonal, row[0] = row[0], row[0] + 1
        for at, theirs in enumerate(listed, 1):
            swapped = diagonal + cost(ours, theirs)
            diagonal = row[at]
            row[at] = min(swapped, diagonal + 1, row[at - 1] + 1)
    return 1 - row[-1] / max(len(heard), len(listed))
