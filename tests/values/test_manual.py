import doctest
import re
from datetime import datetime
from pathlib import Path

from judou.values.reading import read_value

PAGE = Path(__file__).parents[2] / "docs" / "values.md"


def test_the_opening_example_gives_what_it_shows():
    results = doctest.testfile(str(PAGE), module_relative=False, encoding="utf-8")
    assert results.attempted
    assert not results.failed


def test_the_table_of_times_gives_what_it_shows():
    now = datetime.fromisoformat("2027-03-04T21:00:00+08:00")
    rows = re.findall(r"^\| (\S+) \| (\d\d-\d\d .*)", PAGE.read_text("utf-8"), re.MULTILINE)
    assert rows
    for words, shown in rows:
        typed = read_value(words, "time", now)
        moments = [typed.value, typed.end or "", *(typed.alternatives or [""])]
        cells = [cell.strip() for cell in shown.split("|")[:-1]]
        assert [moment[5:16].replace("T", " ") for moment in moments] == cells
