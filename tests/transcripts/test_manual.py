"""The commands in the manual's pages about files, run as they are printed."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from tests.servers import environment

ROOT = Path(__file__).parents[2]


def without_marks(text):
    """The pages show a trained punctuator's marks, and the test has a scripted one."""
    return re.sub("[，。？！、]", "", text).strip()


@pytest.mark.parametrize("page", ["files.md", "tutorial-recording.md"])
def test_each_command_prints_what_is_shown(page, scripted_store, tmp_path):
    folder = shutil.copytree(ROOT / "examples/recording", tmp_path / "recording")
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    env = environment({"PATH": path, "JUDOU_MODEL_STORE": scripted_store})
    text = (ROOT / "docs" / page).read_text("utf-8")
    steps = re.findall(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ |```).*\n)*)", text, re.MULTILINE)
    assert steps
    for command, shown in steps:
        printed = subprocess.check_output(
            command, shell=True, cwd=folder, env=env, encoding="utf-8"
        )
        assert without_marks(printed) == without_marks(shown)
