"""What the Dockerfile says about each image, for running the chart's pods without one."""

import json
from collections import defaultdict
from copy import deepcopy

from tests.deploy.chart import ROOT


class Image:
    def __init__(self, target: str) -> None:
        self.instructions = stages()[target]
        pairs = " ".join(self.instructions["ENV"]).split()
        self.env = dict(pair.split("=", 1) for pair in pairs if not pair.startswith("PATH="))
        self.entrypoint: list[str] = json.loads(self.last("ENTRYPOINT"))

    def last(self, instruction: str) -> str:
        return self.instructions[instruction][-1]


def stages() -> dict[str, dict[str, list[str]]]:
    found: dict[str, dict[str, list[str]]] = {}
    for line in (ROOT / "Dockerfile").read_text().replace("\\\n", "").splitlines():
        instruction, _, rest = line.partition(" ")
        if instruction == "FROM":
            parent, _, name = rest.split()
            stage = found[name] = deepcopy(found.get(parent, defaultdict(list)))
        if found and instruction.isupper():
            stage[instruction].append(rest)
    return found
