"""What long recordings at `/transcripts` do to memory, and to a short one that follows them."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from time import perf_counter, sleep

from benchmarks.recordings import UNITS_AN_HOUR, whisper_result
from benchmarks.speed.serving.bench import Bench, Finding
from benchmarks.speed.serving.servers import Server, judou

_AS_READ, _AS_SUBTITLES = "/transcripts?from=json", "/transcripts?from=json&to=srt"
_LONG_FILES = 3


def files(bench: Bench) -> Iterator[Finding]:
    short, long = (
        whisper_result(bench.texts.transcript(round(hours * UNITS_AN_HOUR))) for hours in (0.1, 3)
    )
    with judou() as server:
        alone = _seconds(server, short)
        server.forget_peak()
        before = server.megabytes()
        server.send(_AS_READ, long)
        added = server.megabytes("VmHWM") - before
        measure = "Memory that a three-hour file adds, MB"
        yield Finding(measure, f"a file of {len(long) / 1e6:.1f} MB", added, at_most=100)

        with ThreadPoolExecutor(_LONG_FILES) as clients:
            for _ in range(_LONG_FILES):
                clients.submit(_seconds, server, long)
            sleep(1)
            behind = _seconds(server, short)
            server.process.kill()  # The long files have served their purpose.
    measure = "Seconds for a six-minute file after three of three hours, against alone"
    yield Finding(measure, f"{behind:.1f} against {alone:.1f}", behind / alone)


def _seconds(server: Server, file: bytes) -> float:
    began = perf_counter()
    server.send(_AS_SUBTITLES, file)
    return perf_counter() - began
