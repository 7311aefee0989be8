"""What a caller asks for, in Python or over HTTP."""

from functools import cached_property
from typing import Annotated, Final, Literal, Self, TypeAlias, TypeVar, get_args

from pydantic import (
    AfterValidator,
    AwareDatetime,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    StrictBool,
    StrictInt,
    StringConstraints,
    Tag,
    model_validator,
)
from pydantic.dataclasses import dataclass
from pydantic_core import PydanticCustomError

from judou.text.modes import Mode
from judou.text.scripts import Script
from judou.text.terms import LONGEST_TERM, Terms, index_terms
from judou.text.word_times import settle_words

DEFAULT_DOMAIN = "navigation"

Restoration: TypeAlias = Literal["enumeration", "exclamation", "capitals", "digits", "terms"]
RESTORATIONS: tuple[Restoration, ...] = get_args(Restoration)
ALL: Final = "all"
"""In `restore`, this stands for all that the punctuator supports."""

_NO_TERMS = Terms()
_Item = TypeVar("_Item")


def _invalid(message: str) -> PydanticCustomError:
    return PydanticCustomError("value_error", "{message}", {"message": message})


def _without_surrogates(text: str) -> str:
    try:
        text.encode()
    except UnicodeEncodeError as error:
        raise _invalid(f"lone surrogate at offset {error.start}") from None
    return text


def _as_list(names: object) -> object:
    return [names] if names == ALL else names


def _without_repeats(names: tuple[_Item, ...]) -> tuple[_Item, ...]:
    return tuple(dict.fromkeys(names))


Text = Annotated[str, AfterValidator(_without_surrogates), Tag("text")]  # Errors use the tag.
Seconds = Annotated[float, Field(ge=0, allow_inf_nan=False, strict=True)]

_FAIL_FAST = Field(fail_fast=True)  # Otherwise each bad item of a long list would cost an error.
_List = Annotated[list[_Item], _FAIL_FAST]
_Names = Annotated[tuple[Literal[Restoration, "all"], ...], _FAIL_FAST]
_Restorations = Annotated[
    _Names,
    BeforeValidator(_as_list, json_schema_input_type=_Names | Literal["all"]),
    AfterValidator(_without_repeats),
]
# The limit on length also refuses a lone surrogate, far more quickly than `Text` would.
_Terms = Annotated[
    tuple[Annotated[str, StringConstraints(max_length=LONGEST_TERM)], ...], _FAIL_FAST
]


# A request may hold tens of thousands of words or entries, and a model takes five times the memory.
@dataclass(frozen=True, slots=True)
class Word:
    """A timed word. Other keys, such as a recogniser's confidence, are ignored."""

    word: Text
    start: Seconds
    end: Seconds
    speaker: Text | StrictInt | None = None


def _settle(words: list[Word]) -> list[Word]:
    try:
        return settle_words(words)
    except ValueError as error:
        raise _invalid(str(error)) from None


class TextOptions(BaseModel, frozen=True, extra="forbid"):
    """How text is to be punctuated, whether it comes whole or in a stream."""

    mode: Mode = Field("auto", description="One utterance, running speech, or the model's guess.")
    restore: _Restorations = Field((), description="What to restore besides ，。 and ？, or `all`.")
    punctuator: Text | None = Field(None, description="Which of the loaded punctuators to use.")
    terms: _Terms = Field((), description="Names and jargon that stay whole, as they are listed.")
    fluent: StrictBool = Field(False, description="Drop fillers, false starts, loops and credits.")
    tidy: StrictBool = Field(False, description="Drop tags and stray spaces from Chinese text.")
    script: Script | None = Field(None, description="Write all Chinese in this script.")
    redo_marks: StrictBool = Field(
        False, description="Let the text's own ，。 and ？ change or go."
    )

    @property
    def term_index(self) -> Terms:
        return index_terms(self.terms) if self.terms else _NO_TERMS

    @property
    def allows_edits(self) -> bool:
        return bool(self.restore or self.fluent or self.script or self.redo_marks)

    def restores(self, name: Restoration) -> bool:
        return name in self.restore or ALL in self.restore


class PunctuateRequest(TextOptions, frozen=True):
    text: Text | None = Field(None, description="Raw ASR text. A line break ends a sentence.")
    words: _List[Word] | None = Field(None, description="Timed words, instead of `text`.")
    final: StrictBool = Field(True, description="False for a partial result: no mark at the end.")

    @model_validator(mode="after")
    def _check_speech(self) -> Self:
        if (self.text is None) == (self.words is None):
            raise _invalid("give either text or words")
        if self.words:
            self.words[:] = _settle(self.words)
        return self


class StreamOptions(TextOptions, frozen=True):
    @cached_property
    def term_index(self) -> Terms:
        """A stream keeps its own index, however many other lists are in use meanwhile."""
        return index_terms(self.terms)

    def request_for(self, text: str, *, final: bool) -> PunctuateRequest:
        """Return the request for a stream's text. It lacks the terms, which `term_index` has."""
        return PunctuateRequest(text=text, final=final, **self.model_dump(exclude={"terms"}))


class StreamMessage(BaseModel, frozen=True, extra="forbid"):
    text: Text | None = Field(None, description="More speech, joined to the last as it is.")
    words: _List[Word] | None = Field(None, description="Timed words, instead of `text`.")
    partial: Text | None = Field(None, description="A guess at what follows, for this update only.")
    pause: Seconds | None = Field(None, description="Seconds of silence so far: commit all speech.")
    final: StrictBool = Field(False, description="The speech has ended: commit all of it.")

    @model_validator(mode="after")
    def _check_speech(self) -> Self:
        if self.text is not None and self.words is not None:
            raise _invalid("give either text or words")
        if self.partial and (self.final or self.pause is not None):
            name = "final" if self.final else "pause"
            raise _invalid(f"a {name} message has no partial; send the last speech as text")
        if self.words:
            self.words[:] = _settle(self.words)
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
        None,
        description="When it was said, with a UTC offset. "
        "Defaults to the present, in the zone of the TZ variable or else UTC+8.",
    )
