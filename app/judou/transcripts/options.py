"""The formats, and the options that `judou punctuate` and `POST /transcripts` share."""

from typing import Annotated, Any, Literal, TypeAlias

from pydantic import AfterValidator, BaseModel, BeforeValidator, Field

from judou.requests import Text, TextOptions
from judou.text.modes import Mode
from judou.text.scripts import Script

Vendor: TypeAlias = Literal[
    "whisper",
    "funasr",
    "sherpa-onnx",
    "vosk",
    "dashscope",
    "volcengine",
    "tencent",
    "iflytek",
    "amazon",
    "assemblyai",
    "azure",
    "deepgram",
    "elevenlabs",
    "google",
]
InputFormat: TypeAlias = Literal[
    "text", "wrapped", "kaldi", "srt", "vtt", "ass", "ctm", "jsonl", "json", "json-text", Vendor
]
OutputFormat: TypeAlias = Literal["text", "paragraphs", "json", "srt", "vtt", "review"]

LINE_WIDTH = 42
MAX_LINES = 2
READING_SPEED = 9.0


def _check_renaming(renaming: str) -> str:
    if not all(part.strip() for part in renaming.partition("=")):
        raise ValueError(f"expected ID=NAME, not {renaming[:40]!r}")
    return renaming


def _as_list(names: object) -> object:
    return [names] if isinstance(names, str) else names


class TranscriptOptions(BaseModel, frozen=True, extra="forbid"):
    """How to read a file, what to restore in its text, and how to write the result."""

    input_format: InputFormat | None = Field(None, alias="from", description="The format to read.")
    output_format: OutputFormat | None = Field(
        None, alias="to", description="The format to write, if not the one that was read."
    )
    encoding: Text = Field("utf-8", description="The file's encoding. The result is UTF-8.")
    text_field: Text | None = Field(
        None, min_length=1, description="The field of a JSON record that holds its text."
    )

    mode: Mode = Field("auto", description="Whether a record is one utterance or running speech.")
    tidy: bool = Field(False, description="Drop tags and stray spaces from Chinese text.")
    restore: Annotated[tuple[Text, ...], BeforeValidator(_as_list)] = Field(
        (), description="What else to restore, or `all`."
    )
    fluent: bool = Field(False, description="Drop fillers, false starts, loops and credits.")
    script: Script | None = Field(None, description="Write all Chinese in this script.")
    redo_marks: bool = Field(False, description="Let the text's own ，。 and ？ change or go.")
    terms: tuple[Text, ...] = Field((), description="Names and jargon that must stay whole.")
    punctuator: Text | None = Field(
        None, description="Which punctuator to use. By default, recordings get the large one."
    )

    line_width: int = Field(
        LINE_WIDTH, ge=8, le=200, description="Columns in a new cue. A Han character takes two."
    )
    max_lines: int = Field(MAX_LINES, ge=1, le=4, description="The most lines in a new cue.")
    reading_speed: float = Field(
        READING_SPEED, ge=1, le=100, description="The Han characters that a viewer reads a second."
    )
    end_marks: bool = Field(True, description="Whether to keep the ， or 。 at the end of a cue.")
    spaces_for_marks: bool = Field(False, description="Whether cues have a space for ， and 。.")
    speakers: bool = Field(True, description="Whether new cues and paragraphs name their speakers.")
    speaker: tuple[Annotated[Text, AfterValidator(_check_renaming)], ...] = Field(
        (), description="Names for speakers, each as ID=NAME."
    )

    @property
    def request_fields(self) -> dict[str, Any]:
        """The options that go into the request for each record."""
        restore = [name.strip() for names in self.restore for name in names.split(",")]
        fields = self.model_dump(include=set(TextOptions.model_fields))
        return fields | {"restore": restore}
