"""Redraw docs/images/accuracy.png from the bundles' recorded scores: `make pictures`."""

import numpy as np
from matplotlib.figure import Figure

from judou.runtime.store import list_bundles

PUNCTUATORS = ["punctuation-open", "punctuation", "punctuation-large"]
TEST_SETS = {
    "hkcancor --mode utterance": "Cantonese\nutterances",
    "hkcancor --join 8": "Cantonese\nconversation",
    "ted-zh --join 8": "Mandarin\ntalks",
    "vcsum": "Mandarin\nmeetings",
    "ted-en --join 8": "English\ntalks",
}
BAR_WIDTH = 0.27


def main() -> None:
    bundles = list_bundles(None, {})
    figure = Figure(figsize=(8, 3.4), layout="constrained")
    axes = figure.add_subplot(ylabel="F1", ylim=(0, 100))
    axes.spines[["top", "right"]].set_visible(False)
    axes.set_xticks(range(len(TEST_SETS)), TEST_SETS.values())
    for index, name in enumerate(PUNCTUATORS):
        scores = [bundles[name].manifest.scores[arguments] for arguments in TEST_SETS]
        centres = np.arange(len(scores)) + (index - 1) * BAR_WIDTH
        bar = {"x": centres, "width": 0.92 * BAR_WIDTH, "color": f"C{index}"}
        axes.bar(height=[each["places"] for each in scores], alpha=0.3, **bar)
        axes.bar(height=[each["f1"] for each in scores], label=name, **bar)
    figure.legend(loc="outside upper center", ncols=len(PUNCTUATORS), frameon=False)
    figure.savefig("docs/images/accuracy.png", dpi=100)


if __name__ == "__main__":
    main()
