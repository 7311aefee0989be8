import pytest
from tests.export.labelling.scripted_llm import ScriptedLlm


@pytest.fixture
def llm(monkeypatch):
    monkeypatch.setattr("judou_export.labelling.endpoint.FIRST_BACKOFF", 0.001)
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ScriptedLlm() as server:
        yield server
        server.shutdown()
