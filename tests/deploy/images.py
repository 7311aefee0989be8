"""What the Dockerfile says about each image."""

import json
import re
from collections import defaultdict

from tests.deploy.chart import ROOT


class Image:
    def __init__(self, target: str) -> None:
        self.instructions = stages()[target]
        pairs = " ".join(self.instructions["ENV"]).split()
        self.env = dict(pair.split("=", 1) for pair in pairs if not pair.startswith("PATH="))
        self.entrypoint: list[str] = json.loads(self.last("ENTRYPOINT"))

    def last(self, instruction: str) -> str:
        return self.instructions[instruction][-1]

    def packages(self) -> dict[str, str]:
        (lock,) = re.findall(r"-r /(requirements/\S+)", " ".join(self.instructions["RUN"]))
        return dict(re.findall(r"^([\w.-]+)==(\S+)", (ROOT / lock).read_text(), re.MULTILINE))


def stages() -> dict[str, dict[str, list[str]]]:
    found: dict[str, dict[str, list[str]]] = {}
    for line in (ROOT / "Dockerfile").read_text().replace("\\\n", "").splitlines():
        instruction, _, rest = line.partition(" ")
        if instruction == "FROM":
            stage = found[rest.split()[-1]] = defaultdict(list)
        if instruction.isupper():
            stage[instruction].append(rest)
    return found
