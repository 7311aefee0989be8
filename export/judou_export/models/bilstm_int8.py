"""Quantises a BiLSTM so that a text's scores do not depend on the others in its batch.

ONNX Runtime scales an int8 layer's input, and each step's state, by the least and the greatest
value in the whole batch. Here every value lies between -1 and +1, and two extra units are pinned
to those ends. So the scale is the same for any batch.
"""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

Weights: TypeAlias = Mapping[str, NDArray[Any]]

PINS = np.array([1, -1], np.float32)
_SATURATED = 30  # The sigmoid and the tanh of this are both 1.
_CELL_GATE = 2  # It is the third in torch's order.
_LARGEST = 63  # Weights have seven bits, because eight saturate on processors without VNNI.


class Matrix(NamedTuple):
    values: NDArray[np.int8]
    """(directions, inputs, 4 * size)"""
    scales: NDArray[np.float32]
    zero_points: NDArray[np.int8]


class Layer(NamedTuple):
    input: Matrix
    recurrent: Matrix
    biases: NDArray[np.float32]
    first_cells: NDArray[np.float32]
    """(1, 1, size)"""


def embedding_bounds(weights: Weights) -> NDArray[np.float32]:
    """Return a size that each column of the first layer's input stays below."""
    largest = {name: np.abs(weights[name]).max(axis=0).astype(np.float32) for name in weights}
    added = [bound for name, bound in largest.items() if name.startswith(("units.", "inputs."))]
    bounds = np.append(np.sum(added, axis=0), largest.get("bigrams.weight", []))
    return np.asarray(np.maximum(bounds * 1.001, 1e-3), np.float32)


def quantise_layer(
    weights: Weights, index: int, bounds: NDArray[np.float32], gate_order: Sequence[int]
) -> Layer:
    """Return a layer with two pinned units. The first reads its input divided by `bounds`."""

    def by_gate(name: str) -> NDArray[np.float32]:
        """Return (directions, gates, size + 2, inputs), with zeros for the pinned units."""
        both = np.stack([weights[f"layers.{index}.{way}.{name}_l0"] for way in ("ahead", "back")])
        gates = both.astype(np.float32).reshape(2, 4, both.shape[1] // 4, -1)[:, gate_order]
        return np.pad(gates, [(0, 0), (0, 0), (0, len(PINS)), (0, 0)])

    reading = by_gate("weight_ih")
    reading = ignoring_pins(reading) if index else _widened(reading * bounds)
    biases = (by_gate("bias_ih") + by_gate("bias_hh"))[..., 0]
    biases[..., -len(PINS) :] = _SATURATED
    biases[:, gate_order.index(_CELL_GATE), -len(PINS) :] *= PINS
    cells = np.zeros((1, 1, biases.shape[-1]), np.float32)
    cells[..., -len(PINS) :] = _SATURATED * PINS
    flat = biases.reshape(2, -1)
    recurrent = _quantise(_widened(by_gate("weight_hh")))
    return Layer(_quantise(reading), recurrent, np.hstack([flat, 0 * flat]), cells)


def ignoring_pins(matrix: NDArray[Any]) -> NDArray[Any]:
    """Give a matrix that reads both directions' states a column of zeros for each pinned unit."""
    return np.concatenate([*map(_widened, np.split(matrix, 2, axis=-1))], axis=-1)


def _widened(matrix: NDArray[Any]) -> NDArray[Any]:
    return np.pad(matrix, [(0, 0)] * (matrix.ndim - 1) + [(0, len(PINS))])


def _quantise(gates: NDArray[np.float32]) -> Matrix:
    rows = gates.reshape(2, -1, gates.shape[-1])
    scales = np.maximum(np.abs(rows).max(axis=-1), 1e-8) / _LARGEST
    values = np.round(rows / scales[..., None]).astype(np.int8).transpose(0, 2, 1)
    return Matrix(values, scales, np.zeros(scales.shape, np.int8))
