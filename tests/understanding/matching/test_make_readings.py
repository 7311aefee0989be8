from judou.understanding.matching.make_readings import readings_table
from judou.understanding.matching.sounds import READINGS_FILE


def test_the_committed_readings_are_what_the_libraries_give():
    assert READINGS_FILE.read_text("utf-8").splitlines() == readings_table().splitlines()
