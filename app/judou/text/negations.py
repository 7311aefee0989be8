"""Negations in Mandarin, Cantonese and English. A model wrote the lists."""

NEGATIONS = frozenset("不唔别咪没冇无勿非未免避少")
"""These characters are folded, and reverse or weaken what follows them."""

ENGLISH_NEGATIONS = frozenset(
    {"no", "not", "non", "never", "without", "avoid", "don", "dont", "don't", "can't", "won't"}
)
