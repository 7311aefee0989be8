"""What a caller asks for, in Python or over HTTP."""

from typing import Annotated, Literal, Self, TypeAlias, TypeVar, get_args

from pydantic import (
    AfterValidator,
    AwareDatetime,
    BaseModel,
    ConfigDict,
    Field,
    StrictBool,
    StrictInt,
    Tag,
    model_validator,
)
from pydantic.dataclasses import dataclass
from pydantic_core import PydanticCustomError

from judou.text.modes import Mode

DEFAULT_DOMAIN = "navigation"

Restoration: TypeAlias = Literal["enumeration", "exclamation", "capitals", "digits"]
RESTORATIONS: tuple[Restoration, ...] = get_args(Restoration)


def _invalid(message: str) -> PydanticCustomError:
    return PydanticCustomError("value_error", "{message}", {"message": message})


def _without_surrogates(text: str) -> str:
    try:
        text.encode()
    except UnicodeEncodeError as error:
        raise _invalid(f"lone surrogate at offset {error.start}") from None
    return text


def _without_repeats(names: tuple[Restoration, ...]) -> tuple[Restoration, ...]:
    return tuple(dict.fromkeys(names))


Text = Annotated[str, AfterValidator(_without_surrogates), Tag("text")]  # its name in errors
Seconds = Annotated[float, Field(ge=0, allow_inf_nan=False, strict=True)]

_Item = TypeVar("_Item")
_FAIL_FAST = Field(fail_fast=True)  # or each bad item of a long list would cost an error
_List = Annotated[list[_Item], _FAIL_FAST]
_Restorations = Annotated[tuple[Restoration, ...], _FAIL_FAST, AfterValidator(_without_repeats)]


# A request may hold tens of thousands of words or entries, and a model takes five times the memory.
@dataclass(frozen=True, slots=True)
class Word:
    """A timed word. Other keys, such as a recogniser's confidence, are ignored."""

    word: Text
    start: Seconds
    end: Seconds
    speaker: Text | StrictInt | None = None


def _check_times(words: list[Word]) -> None:
    started: dict[str | int | None, float] = {}
    for index, word in enumerate(words):
        if word.end < word.start:
            raise _invalid(f"words.{index} ({word.word[:40]!r}) ends before it starts")
        if word.start < started.get(word.speaker, 0):
            raise _invalid(
                f"words.{index} ({word.word[:40]!r}) starts before its speaker's previous word"
            )
        started[word.speaker] = word.start


class PunctuateRequest(BaseModel, frozen=True, extra="forbid"):
    text: Text | None = Field(None, description="Raw ASR text. A line break ends a sentence.")
    words: _List[Word] | None = Field(None, description="Timed words, instead of `text`.")
    mode: Mode = Field("auto", description="One utterance, running speech, or the model's guess.")
    final: StrictBool = Field(True, description="False for a partial result: no mark at the end.")
    tidy: StrictBool = Field(False, description="Drop tags and spaces between Han characters.")
    restore: _Restorations = Field((), description="What to restore besides ，。 and ？.")

    @model_validator(mode="after")
    def _check_speech(self) -> Self:
        if (self.text is None) == (self.words is None):
            raise _invalid("give either text or words")
        if self.words:
            _check_times(self.words)
        return self


class StreamOptions(BaseModel, frozen=True, extra="forbid"):
    mode: Mode = "auto"
    restore: _Restorations = ()


class StreamMessage(BaseModel, frozen=True, extra="forbid"):
    text: Text | None = Field(None, description="More speech, joined to the last as it is.")
    words: _List[Word] | None = Field(None, description="Timed words, instead of `text`.")
    partial: Text | None = Field(None, description="A guess at what follows, for this update only.")
    final: StrictBool = Field(False, description="The speech has ended: commit all of it.")

    @model_validator(mode="after")
    def _check_speech(self) -> Self:
        if self.text is not None and self.words is not None:
            raise _invalid("give either text or words")
        if self.final and self.partial:
            raise _invalid("a final message has no partial; send the last speech as text")
        if self.words:
            _check_times(self.words)
        return self


@dataclass(frozen=True, slots=True, config=ConfigDict(extra="forbid"))
class Entry:
    """A value that a slot may take."""

    value: Text
    id: Text | StrictInt | None = None
    aliases: _List[Text] = Field(default=[])


class UnderstandRequest(PunctuateRequest, frozen=True):
    domain: Text = Field(DEFAULT_DOMAIN, description="Which tagger to use.")
    hints: dict[Text, _List[Text | Entry]] | None = Field(
        None, description="Likely values by slot, or under `*` for any. They outrank the ontology."
    )
    expect: _List[Text] | None = Field(
        None, description="Slots that the dialogue has just asked for."
    )
    now: AwareDatetime | None = Field(
        None, description="When it was said, with a UTC offset. Defaults to the server's clock."
    )
