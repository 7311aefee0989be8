"""The command `python -m benchmarks`."""

import pytest
from benchmarks.__main__ import KINDS, find_benchmarks, main

BENCHMARKS = find_benchmarks()


def test_the_list_says_what_each_benchmark_measures(capsys):
    main()
    listed = capsys.readouterr().out
    assert {benchmark.kind for benchmark in BENCHMARKS.values()} == set(KINDS)
    for name, benchmark in BENCHMARKS.items():
        assert f"  {name} " in listed
        assert benchmark.summary().endswith(".")


@pytest.mark.parametrize("name", BENCHMARKS)
def test_each_benchmark_imports_and_lists_its_options(name, capsys):
    with pytest.raises(SystemExit) as stopped:
        main(name, "--help")
    assert stopped.value.code == 0
    assert f"python -m benchmarks {name}" in capsys.readouterr().out


def test_an_unknown_name_gets_the_list():
    with pytest.raises(SystemExit, match=r"(?s)No benchmark is named 'sevring'.*serving"):
        main("sevring")
