"""An ONNX Runtime session on the device that was asked for."""

from typing import Literal, TypeAlias

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from judou.errors import BundleError, DeviceError
from judou.runtime.bundle import Bundle
from judou.runtime.manifest import Precision

Device: TypeAlias = Literal["auto", "cpu", "cuda"]

_CPU, _CUDA = "CPUExecutionProvider", "CUDAExecutionProvider"


class Session:
    def __init__(
        self, bundle: Bundle, device: Device, threads: int | None, precision: Precision = "fp32"
    ) -> None:
        cuda = device != "cpu" and _CUDA in onnxruntime.get_available_providers()
        self.precision = precision
        self.graph = bundle.manifest.graphs[precision]
        file = bundle.verified(self.graph)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads or 1
        try:
            self._session = onnxruntime.InferenceSession(file, options, [_CUDA if cuda else _CPU])
        except Exception as error:  # ONNX Runtime's errors share no other base
            raise BundleError(f"cannot load {file}: {error}") from error
        self.device = "cuda" if _CUDA in self._session.get_providers() else "cpu"
        if device == "cuda" and self.device != "cuda":
            raise DeviceError("CUDA was asked for, but ONNX Runtime cannot use it")

    def run(self, inputs: dict[str, NDArray[np.int64]]) -> NDArray[np.float32]:
        """Return logits of shape (windows, tokens, labels)."""
        logits: NDArray[np.float32] = self._session.run(["logits"], inputs)[0]
        return logits
