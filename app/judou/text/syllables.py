"""How long words take to say."""

import regex

SLOW_SYLLABLE = 0.3  # Even a slow speaker takes no more seconds than this over a syllable.

# A run of vowels takes a syllable, and so does each Han character, figure or letter without one.
_CONSONANTS = r"[^\W\d_aeiouy\p{Han}]{0,5}+"
_SYLLABLE = regex.compile(rf"(?i){_CONSONANTS}[aeiouy]++{_CONSONANTS}|[\p{{L}}\p{{N}}]")


def count_syllables(speech: str) -> int:
    """Estimate the syllables of a text: 好 has one, `PyTorch` two, and `pdf` three."""
    return 1 if len(speech) == 1 else max(len(_SYLLABLE.findall(speech)), 1)


def speaking_time(speech: str) -> float:
    """Return the most seconds that a text is likely to take."""
    return SLOW_SYLLABLE * count_syllables(speech)
