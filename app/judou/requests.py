"""What a caller asks for, in Python or over HTTP."""

from typing import Annotated, Self

from pydantic import (
    AfterValidator,
    AwareDatetime,
    BaseModel,
    Field,
    StrictBool,
    StrictInt,
    model_validator,
)
from pydantic_core import PydanticCustomError

from judou.text.modes import Mode

DEFAULT_DOMAIN = "navigation"


def _fault(message: str) -> PydanticCustomError:
    return PydanticCustomError("value_error", "{message}", {"message": message})


def _without_surrogates(text: str) -> str:
    try:
        text.encode()
    except UnicodeEncodeError as error:
        raise _fault(f"lone surrogate at offset {error.start}") from None
    return text


Text = Annotated[str, AfterValidator(_without_surrogates)]
Seconds = Annotated[float, Field(ge=0, allow_inf_nan=False, strict=True)]


class Word(BaseModel, frozen=True):
    """A timed word. Other keys, such as a recogniser's confidence, are ignored."""

    word: Text
    start: Seconds
    end: Seconds
    speaker: Text | StrictInt | None = None


class PunctuateRequest(BaseModel, frozen=True, extra="forbid"):
    text: Text | None = Field(None, description="Raw ASR text. A line break ends a sentence.")
    words: list[Word] | None = Field(None, description="Timed words, instead of `text`.")
    mode: Mode = Field("auto", description="One utterance, running speech, or the model's guess.")
    final: StrictBool = Field(True, description="False for a partial result: no mark at the end.")
    tidy: StrictBool = Field(False, description="Drop tags and spaces between Han characters.")

    @model_validator(mode="after")
    def _check_speech(self) -> Self:
        if (self.text is None) == (self.words is None):
            raise _fault("give either text or words")
        started: dict[str | int | None, float] = {}
        for index, word in enumerate(self.words or ()):
            if word.end < word.start:
                raise _fault(f"words.{index} ({word.word[:40]!r}) ends before it starts")
            if word.start < started.get(word.speaker, 0):
                raise _fault(
                    f"words.{index} ({word.word[:40]!r}) starts before its speaker's previous word"
                )
            started[word.speaker] = word.start
        return self


class Entry(BaseModel, frozen=True, extra="forbid"):
    """A value that a slot may take."""

    value: Text
    id: Text | StrictInt | None = None
    aliases: list[Text] = []


class UnderstandRequest(PunctuateRequest, frozen=True):
    domain: Text = Field(DEFAULT_DOMAIN, description="Which tagger to use.")
    hints: dict[Text, list[Text | Entry]] | None = Field(
        None, description="Likely values by slot, or under `*` for any. They outrank the ontology."
    )
    expect: list[Text] | None = Field(
        None, description="Slots that the dialogue has just asked for."
    )
    now: AwareDatetime | None = Field(
        None, description="When it was said, with a UTC offset. Defaults to the server's clock."
    )
