"""CantoCaptions' files, as their authors saved them."""

import os
import tarfile

from tests.transcripts.conftest import only_gained_marks

ARCHIVE = "notHulK11/CantoCaptions/subtitles.tar.xz"
FILE_COUNT = 1849


def keeps_its_line(old, new):
    return old == new or ("-->" not in old and only_gained_marks(old, new))


def keeps_its_lines(judou, content):
    run = judou.run("a.srt", content)
    before = [line.decode("utf-8-sig") for line in content.splitlines()]
    after = run.stdout_bytes.decode().split("\n")[:-1]
    same_count = len(before) == len(after)
    return run.exit_code == 0 and same_count and all(map(keeps_its_line, before, after))


def test_cues_and_times_are_unchanged(judou, corpora):
    """Every 600th file, unless JUDOU_SUBTITLE_STEP says otherwise."""
    step = int(os.environ.get("JUDOU_SUBTITLE_STEP", "600"))
    with tarfile.open(corpora / ARCHIVE) as archive:
        files = (member for member in archive if member.name.endswith(".srt"))
        kept = {
            member.name: keeps_its_lines(judou, archive.extractfile(member).read())
            for index, member in enumerate(files)
            if index % step == 0
        }
    assert [name for name in kept if not kept[name]] == []
    assert len(kept) == len(range(0, FILE_COUNT, step))
