import os
import re
import subprocess
import sys
from pathlib import Path

from tests.export.labelling.scripted_llm import outputs
from tests.servers import environment

PAGE = Path(__file__).parents[3] / "docs/labelling.md"


def test_the_example_prints_what_is_shown(llm, tmp_path):
    llm.otherwise = lambda text: outputs(text.replace("呀", "呀？") + "。")
    [session] = re.findall(r"```console\n(.*?)```", PAGE.read_text("utf-8"), re.DOTALL)
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    for command, shown in re.findall(r"\$ (.*)\n([^$]*)", session):
        printed = subprocess.check_output(
            command.replace("http://127.0.0.1:8080/v1", llm.url),
            shell=True,
            cwd=tmp_path,
            env=environment({"PATH": path}),
            encoding="utf-8",
        )
        assert printed == shown
    assert llm.asked
