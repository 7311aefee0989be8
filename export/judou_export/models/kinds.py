"""Every kind of model that a recipe can name."""

from typing import Any

from judou_export.models.bilstm import BiLstm
from judou_export.models.generative import Generative
from judou_export.models.network import Network
from judou_export.models.transformer import Transformer

NETWORKS: dict[str, type[Network[Any]]] = {
    "bilstm": BiLstm,
    "generative": Generative,
    "transformer": Transformer,
}
