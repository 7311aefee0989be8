from benchmarks.accuracy.live import caption
from benchmarks.accuracy.readability import share_of_long_sentences, share_of_marks_in_words
from benchmarks.accuracy.restraint import SPARSE, thin
from tests.scripted import scripted_engine

from judou.punctuation.settling import LOOKAHEAD

SPEECH = "喂你明天有空吗我们去爬山啦"


def test_the_live_benchmark_gathers_each_streams_text_and_lag():
    captions = caption(scripted_engine(), [SPEECH * 2, "走啦"], step=3)
    assert captions.committed == ["喂，你明天有空吗？我们去爬山啦。" * 2, "走啦。"]
    assert (max(captions.lags), captions.damaged) == (LOOKAHEAD, set())


def test_the_live_benchmark_notices_lost_text(monkeypatch):
    engine = scripted_engine()
    advance = engine.advance

    def forget(steps):
        return [(old, new) for (old, _), (_, new) in zip(steps, advance(steps), strict=True)]

    monkeypatch.setattr(engine, "advance", forget)
    assert caption(engine, [SPEECH], step=3).damaged == {0}


def test_the_restraint_benchmark_thins_marks_but_not_numbers():
    thinned = [thin("好，要2.5斤。嗯，走吗？", keep) for keep in SPARSE.values()]
    assert thinned == ["好要2.5斤。嗯走吗？", "好要2.5斤嗯，走吗", "好要2.5斤嗯走吗"]


def test_the_readability_benchmark_counts_long_sentences_and_broken_words():
    texts = ["他孤注，一掷。" + "好" * 100 + "。", "走吗？走。"]
    assert (share_of_long_sentences(texts), share_of_marks_in_words(texts)) == (1 / 4, 1 / 5)
