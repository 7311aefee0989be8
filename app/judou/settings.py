"""The service's settings. Each is read from a `JUDOU_*` variable, unless a flag gives it."""

from pathlib import Path
from typing import Annotated, Any, Literal, TypeAlias, TypeVar

from pydantic import (
    BeforeValidator,
    Field,
    NonNegativeInt,
    PositiveInt,
    SecretStr,
    ValidationError,
    field_validator,
)
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from judou.errors import JudouError, describe
from judou.requests import DEFAULT_DOMAIN
from judou.runtime.session import Device

DEFAULT_PORT = 8000

LogLevel: TypeAlias = Literal["info", "warning", "error"]


def _read_pairs(given: Any) -> Any:
    """Read `NAME=VALUE` pairs: a list from repeated flags, or commas between them in a variable."""
    if isinstance(given, dict):
        return given
    pairs = {}
    for pair in filter(str.strip, given.split(",") if isinstance(given, str) else given):
        name, _, value = (part.strip() for part in pair.partition("="))
        if not name or not value:
            raise ValueError(f"expected NAME=VALUE, not {pair!r}")
        if name in pairs:
            raise ValueError(f"{name!r} is given twice")
        pairs[name] = value
    return pairs


_Value = TypeVar("_Value")
_Pairs = Annotated[dict[str, _Value], NoDecode, BeforeValidator(_read_pairs)]


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="JUDOU_", env_ignore_empty=True, frozen=True)

    host: str = "127.0.0.1"
    port: int = Field(DEFAULT_PORT, ge=0, le=65535)
    workers: PositiveInt = 1
    threads: PositiveInt | None = None
    device: Device = "auto"

    model_store: Path | None = None
    pin: _Pairs[NonNegativeInt] = {}
    punctuator: str | None = None
    terms: Path | None = None
    ontology: _Pairs[Path] = {}
    complete_ontology: bool = False
    encoding: str = "utf-8"
    reload_interval: float = Field(5, ge=0, allow_inf_nan=False)
    rasa_domain: str = DEFAULT_DOMAIN
    rasa_intent_slot: str = "操作"

    max_characters: PositiveInt = 100_000
    max_items: PositiveInt = 256
    max_hints: NonNegativeInt = 1_000
    max_terms: NonNegativeInt = 20_000
    max_body_bytes: PositiveInt = 2 * 1024 * 1024
    max_file_bytes: PositiveInt = 32 * 1024 * 1024
    max_bytes_in_flight: PositiveInt = 16 * 1024 * 1024
    max_queue: PositiveInt = 256
    max_streams: NonNegativeInt = 500
    stream_timeout: float = Field(300, gt=0, allow_inf_nan=False)
    deadline: float = Field(20, gt=0, allow_inf_nan=False)
    file_deadline: float = Field(600, gt=0, allow_inf_nan=False)
    drain_delay: NonNegativeInt = 0

    api_key: SecretStr | None = None
    log_level: LogLevel = "info"

    @field_validator("port", mode="before")
    @classmethod
    def _ignore_service_link(cls, port: Any) -> Any:
        """Kubernetes sets JUDOU_PORT=tcp://IP:PORT in every pod beside a Service named judou."""
        return DEFAULT_PORT if str(port).startswith("tcp://") else port

    @field_validator("api_key", mode="before")
    @classmethod
    def _trim_key(cls, key: Any) -> Any:
        """A secret made from a file ends in a line break, which no header could carry."""
        if isinstance(key, str) and not (key := key.strip()):
            raise ValueError("the key is blank")
        return key

    @field_validator("log_level", "device", mode="before")
    @classmethod
    def _ignore_case(cls, word: str) -> str:
        return word.lower()


def load_settings(**flags: Any) -> Settings:
    """A flag that is None was not given, and leaves the setting to its variable."""
    try:
        return Settings(**{name: value for name, value in flags.items() if value is not None})
    except ValidationError as error:
        raise JudouError(f"bad flag or JUDOU_* variable: {describe(error)}") from error
