"""Negations and fillers in Mandarin, Cantonese and English. A model wrote the lists."""

NEGATIONS = frozenset("不唔别咪没冇无勿非未免避少")
"""These characters are folded, and reverse or weaken what follows them."""

ENGLISH_NEGATIONS = frozenset(
    {"no", "not", "non", "never", "without", "avoid", "don", "dont", "don't", "can't", "won't"}
)

_FILLERS = """
唔該晒 唔該你 唔該 麻煩你 麻煩 謝謝 多謝 請 不如 還是 就 是 係 好了 好
嗯 呃 哦 噢 啊 誒 喂 咁 吧 啦 呀 吖 喇 囉 喎 唄 嘛 了 please thanks um uh er ok okay
"""

FILLERS = _FILLERS.split()
"""Hesitations, particles and courtesies that add nothing to a short answer. Longer ones lead."""
