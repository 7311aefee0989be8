"""Generated sentences in which a number touches another number, or a word with a numeral.

The right result is the words unchanged, or any of the figures that were said. Any other figure
fails the sentence. `frames.toml` holds the sentences' frames, half of which are for development.
"""

import random
import tomllib
from collections.abc import Iterator
from pathlib import Path

import regex
from benchmarks.accuracy.digits.cases import Case, is_for_development, only_says

from judou.text.english_numbers import SCALES, WORD_VALUES
from judou.text.numbers import DIGITS, write_integer

FRAMES = Path(__file__).with_name("frames.toml")
SENTENCES_A_FRAME = 20

_BLANK = regex.compile(r"\{(?:(?P<style>[a-z]+) )?(?P<low>\d+)-(?P<high>\d+)(?:x(?P<step>\d+))?\}")
_ENGLISH = {value: word for word, value in WORD_VALUES.items()}


def cases(development: bool, count: int = SENTENCES_A_FRAME) -> Iterator[Case]:
    for kind, frames in tomllib.loads(FRAMES.read_text("utf-8")).items():
        for frame in frames:
            if is_for_development(frame) == development:
                draw = random.Random(frame)
                for _ in range(count):
                    spoken, said = fill(frame, draw)
                    yield Case(f"No figure that was not said: {kind}", spoken, only_says(said))


def fill(frame: str, draw: random.Random) -> tuple[str, list[str]]:
    """Return a sentence with numbers in the frame's blanks, and the figures that it says."""
    frame, has_template, template = frame.partition(" = ")
    values: list[int] = []

    def say(blank: regex.Match[str]) -> str:
        values.append(draw.randint(int(blank["low"]), int(blank["high"])) * int(blank["step"] or 1))
        if frame.isascii():
            return in_english(values[-1])
        return in_chinese(values[-1], blank["style"])

    spoken = _BLANK.sub(say, frame)
    return spoken, [template.format(*values)] if has_template else [*map(str, values)]


def in_chinese(value: int, style: str | None) -> str:
    if style == "spelt":
        return "".join(DIGITS[int(figure)] for figure in str(value))
    words = regex.sub("^二(?=$|[千万])", "两", write_integer(value))
    return regex.sub("(?<=[百千万].)[十百千]$", "", words) if style == "clipped" else words


def in_english(value: int) -> str:
    if value in _ENGLISH:
        return _ENGLISH[value]
    for word, scale in reversed(SCALES.items()):
        count, rest = divmod(value, scale)
        if count:
            return f"{in_english(count)} {word}" + (f" {in_english(rest)}" if rest else "")
    return f"{_ENGLISH[value // 10 * 10]} {_ENGLISH[value % 10]}"
