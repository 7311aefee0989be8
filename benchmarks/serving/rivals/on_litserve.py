"""judou's bundle and text code behind LitServe."""

import litserve
import typer
from fastapi import Response
from pydantic import TypeAdapter

from judou import Pipeline, Punctuated


class Punctuator(litserve.LitAPI):
    def setup(self, device: str) -> None:
        self._pipeline = Pipeline(device="cpu")
        self._serializer = TypeAdapter(Punctuated).serializer

    def decode_request(self, request):
        return request

    def predict(self, requests: list[dict]) -> list[Punctuated]:
        return self._pipeline.punctuate(requests)

    def encode_response(self, result):
        return Response(self._serializer.to_json(result), media_type="application/json")


def main(batch: int, wait_ms: int, fast_queue: bool = False, port: int = 8000) -> None:
    api = Punctuator(max_batch_size=batch, batch_timeout=wait_ms / 1000, api_path="/punctuate")
    server = litserve.LitServer(api, accelerator="cpu", fast_queue=fast_queue)
    server.run("127.0.0.1", port, log_level="warning", generate_client_file=False)


if __name__ == "__main__":
    typer.run(main)
