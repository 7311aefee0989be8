"""The READMEs' examples, run as they are printed, and the docs' links."""

import doctest
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from tests.servers import environment, running_server

ROOT = Path(__file__).parents[1]
READMES = [ROOT / "README.md", ROOT / "README.zh.md"]

for_each_readme = pytest.mark.parametrize("readme", READMES, ids=lambda page: page.name)


def block(readme, language):
    pattern = rf"^```{language}\n(.*?)^```"
    (found,) = re.findall(pattern, readme.read_text("utf-8"), re.DOTALL | re.MULTILINE)
    return found


def shell(command):
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    env = environment({"PATH": path})
    return subprocess.check_output(command, shell=True, env=env, cwd=ROOT, encoding="utf-8")


def abridge(reply, shown):
    if isinstance(shown, dict):
        return {key: abridge(reply[key], value) for key, value in shown.items()}
    if isinstance(shown, list):
        return [abridge(*pair) for pair in zip(reply, shown, strict=True)]
    return reply


@pytest.mark.skipif(not shutil.which("curl"), reason="curl is not on PATH")
@for_each_readme
def test_the_request_gets_the_reply_shown(readme):
    with running_server() as server:
        reply = shell(block(readme, "sh").replace("http://127.0.0.1:8000", server.url))
    shown = json.loads(
        block(readme, "json"), parse_float=lambda n: pytest.approx(float(n), abs=0.002)
    )
    assert abridge(json.loads(reply), shown) == shown


@for_each_readme
def test_the_command_prints_what_is_shown(readme):
    command, output = block(readme, "console").removeprefix("$ ").split("\n", 1)
    assert shell(command) == output


@for_each_readme
def test_the_library_gives_what_is_shown(readme):
    results = doctest.testfile(str(readme), module_relative=False, encoding="utf-8")
    assert results.attempted
    assert not results.failed


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("page", [*READMES, *sorted(ROOT.glob("docs/*.md"))], ids=lambda p: p.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```", "", page.read_text("utf-8"), flags=re.S)
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / file if file else page
        assert target.exists()
        assert not anchor or anchor in anchors(target)
