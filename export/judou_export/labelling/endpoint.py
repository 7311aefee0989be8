"""An OpenAI-compatible chat endpoint, and patience with its passing faults."""

import asyncio
import os
import time
from contextlib import suppress
from email.utils import parsedate_to_datetime
from math import isfinite

import openai
from openai.types.chat import ChatCompletionMessageParam
from pydantic import AnyHttpUrl, BaseModel, Field, JsonValue, TypeAdapter, ValidationError

from judou.errors import JudouError, describe
from judou_export.labelling.prompt import TEMPERATURE

FIRST_BACKOFF = 0.5  # seconds, doubling
_JSON_OBJECT = TypeAdapter(dict[str, JsonValue])
_MOST_FAULTS = 4
_MOST_REFUSALS = 20
_LONGEST_BACKOFF = 60.0
_LONGEST_PAUSE = 3600.0
_PASSING_STATUSES = {408, 409}  # with 429 and 5xx, what the openai client would retry
_MOST_QUOTA_PAUSES = 8
"""They last two minutes in all. DashScope reports its limit for a minute as an exhausted quota."""
_FILTER_SIGNS = (
    "content_filter",
    "content_policy_violation",
    "data_inspection_failed",
    "content exists risk",
)


class EndpointError(JudouError):
    """The endpoint gave no answer, and may give one on a later run."""


class InvalidRequestError(EndpointError):
    """The endpoint refuses the request as it is, so running again will not help."""


class FilteredError(Exception):
    """A content filter blocked the text or the reply."""


class CutShortError(Exception):
    """The reply reached the endpoint's limit on tokens."""


class _Message(BaseModel):
    content: str | None = None
    refusal: str | None = None


class _Choice(BaseModel):
    message: _Message = _Message()
    finish_reason: str | None = None


class _Completion(BaseModel):
    """The client does not check replies, and a wrong URL can answer 200 with anything."""

    choices: list[_Choice] = Field(min_length=1)


class Endpoint:
    def __init__(self, url: str, model: str, extra_body: str = "{}") -> None:
        try:
            self._extra_body = _JSON_OBJECT.validate_json(extra_body)
        except ValidationError as error:
            raise EndpointError(f"--extra-body must be a JSON object: {describe(error)}") from error
        try:
            AnyHttpUrl(url)
        except ValidationError as error:
            raise EndpointError(f"--endpoint must be an HTTP URL: {describe(error)}") from error
        key = os.environ.get("OPENAI_API_KEY", "").strip() or "none"  # local servers need none
        # The client's own retries would hold back one request, where a 429 should hold back all.
        self._client = openai.AsyncOpenAI(base_url=url, api_key=key, max_retries=0)
        self._model = model
        self._temperature: float | openai.Omit = TEMPERATURE
        self._paused_until = 0.0
        self._quota_pauses = 0  # since the last answer

    async def aclose(self) -> None:
        await self._client.close()

    async def ask(self, messages: list[ChatCompletionMessageParam]) -> str:
        faults = refusals = 0
        while True:
            while (pause := self._paused_until - time.monotonic()) > 0:
                await asyncio.sleep(pause)
            temperature = self._temperature
            try:
                return await self._post(messages, temperature)
            except openai.RateLimitError as error:
                if refusals == _MOST_REFUSALS:
                    raise _failure(error) from error
                if "insufficient_quota" in (error.code, error.type):
                    self._pause_for_quota(error)
                else:
                    self._pause(error, _backoff(refusals))
                refusals += 1
            except openai.APIError as error:
                if _is_filtered(error):
                    raise FilteredError from error
                if temperature == TEMPERATURE and _refuses_temperature(error):
                    self._temperature = openai.omit
                    continue
                if faults == _MOST_FAULTS or not _may_pass(error):
                    raise _failure(error) from error
                if isinstance(error, openai.APIStatusError):
                    self._pause(error, 0)
                await asyncio.sleep(_backoff(faults))
                faults += 1

    async def _post(
        self, messages: list[ChatCompletionMessageParam], temperature: float | openai.Omit
    ) -> str:
        response = await self._client.chat.completions.with_raw_response.create(
            model=self._model,
            messages=messages,
            temperature=temperature,
            extra_body=self._extra_body,
        )
        self._quota_pauses = 0
        try:
            choice = _Completion.model_validate_json(response.content).choices[0]
        except ValidationError as error:
            raise EndpointError(f"the reply is not a chat completion: {describe(error)}") from error
        if choice.finish_reason == "content_filter" or choice.message.refusal:
            raise FilteredError
        if choice.finish_reason == "length":
            raise CutShortError
        return choice.message.content or ""

    def _pause_for_quota(self, error: openai.APIStatusError) -> None:
        if self._paused_until > time.monotonic():
            return  # Another request has just met the same limit.
        if self._quota_pauses == _MOST_QUOTA_PAUSES:
            raise _failure(error) from error
        self._pause(error, _backoff(self._quota_pauses))
        self._quota_pauses += 1

    def _pause(self, error: openai.APIStatusError, otherwise: float) -> None:
        seconds = max(_retry_after(error.response.headers.get("retry-after", "")), otherwise)
        if seconds > _LONGEST_PAUSE:
            raise EndpointError(f"the endpoint asks for a pause of {seconds:.0f} seconds")
        self._paused_until = max(self._paused_until, time.monotonic() + seconds)


def _is_filtered(error: openai.APIError) -> bool:
    """Providers name their filter in the error's code, its type or its message."""
    return any(sign in str(error.body).lower() for sign in _FILTER_SIGNS)


def _may_pass(error: openai.APIError) -> bool:
    if isinstance(error, openai.APIStatusError):
        return error.status_code in _PASSING_STATUSES or error.status_code >= 500
    return isinstance(error, openai.APIConnectionError)


def _refuses_temperature(error: openai.APIError) -> bool:
    """Reasoning models take only their default. Not every server fills in `param`."""
    invalid = isinstance(error, openai.BadRequestError | openai.UnprocessableEntityError)
    return invalid and "temperature" in f"{error.param} {error.message}".lower()


def _backoff(tries: int) -> float:
    return min(FIRST_BACKOFF * (1 << tries), _LONGEST_BACKOFF)


def _retry_after(header: str) -> float:
    """The header holds seconds or a date."""
    with suppress(ValueError):
        return float(header) if isfinite(float(header)) else 0
    with suppress(ValueError):
        return parsedate_to_datetime(header).timestamp() - time.time()
    return 0


def _failure(error: openai.APIError) -> EndpointError:
    url = error.request.url.copy_with(userinfo=b"", query=None)
    kind = InvalidRequestError if isinstance(error, openai.BadRequestError) else EndpointError
    return kind(f"{url}: {error.message[:300]!r}")
