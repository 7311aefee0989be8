"""An ONNX Runtime session on the device that was asked for."""

import logging
import sys
from contextlib import redirect_stdout
from functools import cache
from importlib.metadata import distributions
from typing import Literal, TypeAlias

import numpy as np
import onnxruntime

from judou.errors import BundleError, DeviceError
from judou.runtime.bundle import MANIFEST_FILE, Bundle
from judou.runtime.encoding import Inputs, Logits
from judou.runtime.manifest import Precision

Device: TypeAlias = Literal["auto", "cpu", "cuda"]

_CPU, _CUDA = "CPUExecutionProvider", "CUDAExecutionProvider"
# Every batch has a new shape, so searching for the best kernel for each would never pay.
_CUDA_OPTIONS = {"cudnn_conv_algo_search": "HEURISTIC", "use_tf32": "0"}
_CUDA_ADVICE = (
    "CUDA needs an NVIDIA GPU, its driver, the libraries of 'onnxruntime-gpu[cuda,cudnn]', and "
    "in a container `--gpus all`. To serve without a GPU, set JUDOU_DEVICE=cpu"
)
_FASTEST_FIRST: dict[str, tuple[Precision, ...]] = {
    "cpu": ("int8", "fp32", "fp16"),
    "cuda": ("fp16", "fp32"),
}

_log = logging.getLogger(__name__)


class Session:
    """Runs the fastest graph that the bundle has for the device, unless `precision` names one."""

    def __init__(
        self,
        bundle: Bundle,
        device: Device,
        threads: int | None,
        precision: Precision | None = None,
    ) -> None:
        _check_installation()
        _share_working_memory()
        self._heads = list(bundle.manifest.heads)
        self._tensors = [head.tensor for head in bundle.manifest.heads.values()]
        if device == "cuda" or (device == "auto" and _cuda_is_built_in()):
            try:
                self._open(bundle, "cuda", threads, precision)
                return
            except DeviceError as error:
                if device == "cuda":
                    raise
                _log.warning("%s will run on the CPU: %s", bundle.id, error)
        self._open(bundle, "cpu", threads, precision)

    def run(self, inputs: Inputs) -> Logits:
        if self.device == "cpu":
            outputs = self._session.run(self._tensors, inputs)
        else:
            binding = self._session.io_binding()  # one a call, as threads share the session
            for name, array in inputs.items():
                binding.bind_cpu_input(name, array)
            for name in self._tensors:
                binding.bind_output(name, "cuda")
            self._session.run_with_iobinding(binding)
            outputs = binding.copy_outputs_to_cpu()
        pairs = zip(self._heads, outputs, strict=True)
        return {head: np.asarray(logits, np.float32) for head, logits in pairs}

    def _open(
        self, bundle: Bundle, device: str, threads: int | None, precision: Precision | None
    ) -> None:
        if device == "cuda":
            _load_cuda_libraries()
        self.device = device
        self.precision = _choose_precision(bundle, device, precision)
        self.graph = bundle.manifest.graphs[self.precision]
        file = bundle.verified(self.graph)
        providers = [(_CUDA, _CUDA_OPTIONS), _CPU] if device == "cuda" else [_CPU]
        if bundle.manifest.weights:
            bundle.verified(bundle.manifest.weights)
        try:
            self._session = onnxruntime.InferenceSession(
                file, _options(threads), providers, enable_fallback=False
            )
        except Exception as error:  # ONNX Runtime's errors share no other base
            if device == "cuda":
                raise DeviceError(f"cannot load {file} on cuda: {error}\n{_CUDA_ADVICE}") from error
            raise BundleError(f"cannot load {file} on cpu: {error}") from error
        if device == "cuda" and _CUDA not in self._session.get_providers():
            raise DeviceError(f"ONNX Runtime could not start CUDA. {_CUDA_ADVICE}")


def _choose_precision(bundle: Bundle, device: str, forced: Precision | None) -> Precision:
    graphs = bundle.manifest.graphs
    for precision in (forced,) if forced else _FASTEST_FIRST[device]:
        if precision in graphs and graphs[precision].device in ("any", device):
            return precision
    wanted = f"{forced} graph" if forced else "graph"
    raise DeviceError(f"{bundle.folder / MANIFEST_FILE} lists no {wanted} that runs on {device}")


def _options(threads: int | None) -> onnxruntime.SessionOptions:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads or 1
    options.enable_mem_pattern = False  # it keeps a plan for every shape that it ever sees
    options.add_session_config_entry("session.use_env_allocators", "1")
    # Weights stay out of the shared arena, so that a model which is replaced gives them back.
    options.add_session_config_entry("session.use_device_allocator_for_initializers", "1")
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    options.add_session_config_entry("session.x64quantprecision", "1")  # no overflow on AVX2
    return options


@cache
def _share_working_memory() -> None:
    """Give all models one arena. Each would otherwise keep the memory of its largest batch."""
    arena = onnxruntime.OrtAllocatorType.ORT_ARENA_ALLOCATOR
    memory = onnxruntime.OrtMemoryInfo("Cpu", arena, 0, onnxruntime.OrtMemType.DEFAULT)
    onnxruntime.create_and_register_allocator(memory, None)


def _cuda_is_built_in() -> bool:
    return _CUDA in onnxruntime.get_available_providers()


def _load_cuda_libraries() -> None:
    if not _cuda_is_built_in():
        raise DeviceError(
            "CUDA was asked for, but this ONNX Runtime is built without it; "
            "uninstall onnxruntime and install 'onnxruntime-gpu[cuda,cudnn]'"
        )
    with redirect_stdout(sys.stderr):  # it prints its failures where commands write results
        onnxruntime.preload_dlls()  # finds the libraries of NVIDIA's wheels


@cache
def _check_installation() -> None:
    if all(any(distributions(name=name)) for name in ("onnxruntime", "onnxruntime-gpu")):
        raise DeviceError(
            "onnxruntime and onnxruntime-gpu are both installed, and they overwrite each "
            "other's files; uninstall both, then install one"
        )
