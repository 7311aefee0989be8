"""Reading a user's TOML file, in time that grows no faster than the file."""

import re
import tomllib
from pathlib import Path
from typing import Any

from judou.errors import JudouError

_MOST_KEY_PARTS = 16
"""`tomllib` takes quadratic time and memory on a key such as a.b.c, so longer ones are refused."""

# Closing quotes are optional, so that an unclosed string is passed over once, not once a quote.
_PART = r"""(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"?|'[^'\n]*+'?)"""
_NEXT_PART = rf"(?:[ \t]*+\.[ \t]*+{_PART})"
_COMMENT_OR_LONG_STRING = r'''#.*|"""(?:[^"\\]|\\(?s:.)|"(?!""))*+"*+|\'\'\'(?:[^']|'(?!''))*+'*+'''
_TOKEN = re.compile(
    rf"{_COMMENT_OR_LONG_STRING}"
    rf"|{_PART}{_NEXT_PART}{{,{_MOST_KEY_PARTS - 1}}}(?P<excess>{_NEXT_PART})?"
)


class TomlError(JudouError):
    """A TOML file cannot be read, or is malformed."""


def read_toml_file(file: Path) -> dict[str, Any]:
    try:
        text = file.read_text("utf-8-sig")
        _check_keys(text)
        return tomllib.loads(text)
    except OSError as error:
        raise TomlError(f"cannot read {file}: {error.strerror}") from error
    except UnicodeError as error:
        raise TomlError(f"{file} is not UTF-8 text, as TOML must be") from error
    except RecursionError as error:
        raise TomlError(f"{file} is nested too deeply") from error
    except ValueError as error:
        raise TomlError(f"{file}: {error}") from error


def _check_keys(text: str) -> None:
    for token in _TOKEN.finditer(text):
        if token["excess"]:
            line = text.count("\n", 0, token.start()) + 1
            raise ValueError(f"line {line}: a key has more than {_MOST_KEY_PARTS} dotted parts")
