"""The offline side of judou: corpora, training and export."""

import judou  # noqa: F401  (turns ONNX Runtime's telemetry off before optimum imports it)
