"""Score live text against whole text, and measure how far it lags."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import cycle, islice
from pathlib import Path
from statistics import median
from time import process_time

import numpy as np
from benchmarks.running_text import Sample, Validation, load_texts

from judou.pipeline import Engine
from judou.punctuation.streaming import StreamState
from judou.requests import PunctuateRequest, StreamMessage, StreamOptions
from judou.runtime.models import load_models
from judou.runtime.store import DEFAULT_PUNCTUATOR
from judou_export.commands.options import Corpora
from judou_export.punctuation.evaluation import evaluate_punctuation, strip_marks

_CHARACTERS_A_MINUTE = 300
_TIMINGS = 5
_UNMARKED = str.maketrans("", "", "，。？,.?")


@dataclass
class Captions:
    """What clients were sent."""

    committed: list[str]
    lags: list[int] = field(default_factory=list)
    """For each message but the last, the characters that were heard and not committed."""
    damaged: set[int] = field(default_factory=set)
    """The streams in which speech was ever lost, repeated or changed."""


def split_messages(text: str, step: int) -> list[StreamMessage]:
    return [StreamMessage(text=text[at : at + step]) for at in range(0, len(text), step)]


def caption(engine: Engine, texts: Sequence[str], step: int) -> Captions:
    """Send each text in a stream of its own, all at once, as a busy service gets them."""
    captions = Captions([""] * len(texts))
    scripts = [[*split_messages(text, step), StreamMessage(final=True)] for text in texts]
    states = [StreamState(StreamOptions())] * len(texts)
    for turn in range(max(map(len, scripts))):
        speaking = [index for index, script in enumerate(scripts) if turn < len(script)]
        answers = engine.advance([(states[index], scripts[index][turn]) for index in speaking])
        for index, (state, update) in zip(speaking, answers, strict=True):
            states[index] = state
            captions.committed[index] += update.committed
            shown = captions.committed[index]
            if not scripts[index][turn].final:
                shown += update.tentative
                captions.lags.append(len(update.tentative.translate(_UNMARKED)))
            heard = texts[index][: (turn + 1) * step]
            if shown.translate(_UNMARKED) != heard.translate(_UNMARKED):
                captions.damaged.add(index)
    return captions


def _compare(engine: Engine, references: list[str], step: int) -> list[object]:
    texts = [*map(strip_marks, references)]
    whole = [each.text for each in engine.punctuate([PunctuateRequest(text=t) for t in texts])]
    began = process_time()
    live = caption(engine, texts, step)
    milliseconds = 1000 * (process_time() - began) / len(live.lags)
    scores = [
        evaluate_punctuation(references, lambda _, answers=answers: answers).headline["f1"]
        for answers in (live.committed, whole)
    ]
    lags = np.percentile(live.lags, [50, 95]).round().astype(int)
    return [len(texts), len(live.damaged), *lags, *scores, f"{milliseconds:.2f}"]


def _time_messages(engine: Engine, speech: str, step: int, minutes: int) -> list[float]:
    """Milliseconds of CPU a message for one minute's speech: in a new stream, and an old one."""

    def send(state: StreamState, messages: list[StreamMessage]) -> tuple[StreamState, float]:
        began = process_time()
        for message in messages:
            [(state, _)] = engine.advance([(state, message)])
        return state, 1000 * (process_time() - began) / len(messages)

    spoken = "".join(islice(cycle(speech), minutes * _CHARACTERS_A_MINUTE))
    new = StreamState(StreamOptions())
    old, _ = send(new, split_messages(spoken, step))
    minute = split_messages(spoken[:_CHARACTERS_A_MINUTE], step)
    timings = [[send(state, minute)[1] for state in (new, old)] for _ in range(_TIMINGS)]
    return [*map(median, zip(*timings, strict=True))]


def main(
    *,
    corpora: Corpora = None,
    model_store: Path | None = None,
    punctuator: str = DEFAULT_PUNCTUATOR,
    validation: Validation = False,
    sample: Sample = None,
    step: int = 3,
    minutes: int = 60,
) -> None:
    """Send STEP characters a message. Then time a stream that has run for MINUTES."""
    engine = Engine(load_models(model_store, {}, "cpu", punctuator=punctuator))
    texts = load_texts(corpora, validation=validation, sample=sample)
    print(
        "| Corpus | Streams | With text lost or changed | Median lag | 95th percentile "
        "| F1, live | F1, whole | CPU ms a message |\n" + "|---" * 8 + "|"
    )
    for name, references in texts.items():
        print("|", " | ".join(map(str, [name, *_compare(engine, references, step)])), "|")
    speech = strip_marks("".join(next(iter(texts.values()))))
    early, late = _time_messages(engine, speech, step, minutes)
    print(
        f"\nOne stream alone: {early:.2f} ms a message in the first minute, and {late:.2f} ms "
        f"after {minutes} minutes, which is {late / early:.2f} times."
    )
