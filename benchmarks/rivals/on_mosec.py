"""judou's bundle and text code behind mosec."""

import os
import sys

from mosec import Server, Worker
from pydantic import TypeAdapter
from pydantic_core import from_json

from judou import Pipeline, Punctuated


class Punctuator(Worker):
    def __init__(self) -> None:
        super().__init__()
        self._pipeline = Pipeline(device="cpu")
        self._serializer = TypeAdapter(Punctuated).serializer

    def deserialize(self, data: bytes) -> dict:
        return from_json(data)

    def forward(self, data: list[dict]) -> list[Punctuated]:
        return self._pipeline.punctuate(data)

    def serialize(self, data: Punctuated) -> bytes:
        return self._serializer.to_json(data)


if __name__ == "__main__":
    batch, wait_ms = map(int, sys.argv[1:3])
    del sys.argv[1:3]  # mosec reads the rest
    os.environ |= {"MOSEC_ADDRESS": "127.0.0.1", "MOSEC_LOG_LEVEL": "error"}
    server = Server()
    server.append_worker(
        Punctuator, max_batch_size=batch, max_wait_time=wait_ms, route="/punctuate"
    )
    server.run()
