"""The fuzzer must be able to fail."""

import pytest
from tests.fuzzing.harness import fuzz


def crash(data):
    raise KeyError


def quadratic(data):
    return sum(1 for _ in range(len(data) ** 2 // 50))


def greedy(data):
    return bytearray(len(data) * 100_000)


@pytest.mark.parametrize(
    ("target", "cause"), [(crash, "KeyError"), (quadratic, "bytes took"), (greedy, "MemoryError")]
)
def test_a_bad_target_fails(target, cause, capfd, monkeypatch, tmp_path):
    monkeypatch.delenv("FUZZ_SECONDS", raising=False)
    monkeypatch.setenv("FUZZ_SEED", "0")
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    with pytest.raises(pytest.fail.Exception, match="FUZZ_SEED=0"):
        fuzz(lambda: target, [b"a sample"])
    assert cause in capfd.readouterr().err
