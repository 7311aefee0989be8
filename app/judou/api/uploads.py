"""A file that is sent in a form, as `curl -F` and browsers send it."""

from email.message import Message
from email.parser import HeaderParser
from pathlib import Path
from typing import NamedTuple

from judou.api import limits
from judou.errors import JudouError
from judou.transcripts.readers import format_of

_LONGEST_HEADERS = 4096


class Upload(NamedTuple):
    data: bytes
    fields: list[tuple[str, str]]
    """The form's other fields, which are options, with the format that the file's name gives."""


def form_boundary(content_type: str) -> bytes | None:
    """Return the boundary between a form's parts, or None if the body is no form."""
    headers = _headers(f"Content-Type: {content_type}")
    if headers.get_content_type() != "multipart/form-data":
        return None
    return (headers.get_boundary() or "").encode(errors="replace")


def read_form(body: bytes, boundary: bytes, *, names_format: bool) -> Upload:
    """The parts are counted before they are cut out, which a MIME parser would not do."""
    delimiter = b"\r\n--" + boundary
    limits.check_limit("form", body.count(delimiter), "fields", limits.MAX_FIELDS)
    _, *parts = (b"\r\n" + body).split(delimiter)
    if not boundary or not parts or not parts.pop().startswith(b"--"):
        raise JudouError("the form is cut short, or lacks its boundary")
    files, fields = [], []
    for part in parts:
        head, _, content = part.partition(b"\r\n\r\n")
        headers = _headers(head[:_LONGEST_HEADERS].lstrip().decode(errors="replace"))
        name = str(headers.get_param("name", "", "content-disposition"))
        if (file_name := headers.get_filename()) is not None or name == "file":
            files.append((file_name or "", content))
        else:
            limits.check_limit(name, len(content), "bytes", _LONGEST_HEADERS)
            fields.append((name, content.decode(errors="replace")))
    if len(files) != 1:
        raise JudouError(f"the form must hold one file, and has {len(files)}")
    [(file_name, data)] = files
    is_named = names_format or "from" in dict(fields)
    # Plain text is the default anyway, and left unnamed it is checked for being something else.
    if not is_named and (implied := format_of(Path(file_name))) != "text":
        fields.append(("from", implied))
    return Upload(data, fields)


def _headers(text: str) -> Message:
    return HeaderParser().parsestr(text[:_LONGEST_HEADERS])
