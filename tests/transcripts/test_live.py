import json

import pytest

SPEECH = "喂你哋今日加咗百分之二十五呀我哋即刻走啦" * 2
LINES = "".join(f"{SPEECH[at : at + 3]}\n" for at in range(0, len(SPEECH), 3))


def test_lines_are_one_running_text(judou):
    written = judou("a.txt", LINES, "--live", "--restore", "digits")
    assert written == "喂，你哋今日加咗25%呀？我哋即刻走啦。" * 2 + "\n"


def test_json_has_an_update_for_each_line_and_one_for_the_end(judou):
    updates = [*map(json.loads, judou("a.txt", LINES, "--live", "--to", "json").splitlines())]
    assert len(updates) == LINES.count("\n") + 1
    assert updates[0] == {"committed": "", "tentative": "喂，你哋", "sentences": []}
    assert any(update["committed"] for update in updates[:-1])
    assert "".join(update["committed"] for update in updates) + "\n" == judou("a.txt", SPEECH)


@pytest.mark.parametrize("options", ["--to srt", "--from ctm", "-o b.txt"])
def test_options_that_need_a_whole_file_are_refused(judou, options):
    assert judou.run("a.txt", LINES, "--live", *options.split()).exit_code == 2
