"""Reading a user's list, and writing a file or a folder whole or not at all."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


def read_list(file: Path, encoding: str, fault: type[Exception]) -> str:
    """Return the text of a list of terms or values, or raise a `fault` that names the cause."""
    try:
        text = file.read_text(encoding).removeprefix("\ufeff")
    except UnicodeError:
        text = None
    except (OSError, LookupError) as error:
        raise fault(f"cannot read {file}: {getattr(error, 'strerror', error)}") from error
    if text is None or "\0" in text:
        raise fault(
            f"{file} is not in {encoding}; save it as UTF-8, or name its encoding with "
            "--list-encoding (--encoding for the service)"
        )
    return text


@contextmanager
def atomic_write(target: Path) -> Iterator[Path]:
    """Yield a path to fill, which becomes `target` if the block ends well and is removed if not.

    The draft is hidden, so that a model store's readers skip it, and lies beside the target,
    because a rename is atomic only within one file system.
    """
    draft = target.with_name(f".judou-{os.urandom(6).hex()}")
    try:
        yield draft
        if draft.is_file():
            with draft.open("r+b") as written:
                os.fsync(written.fileno())
        draft.replace(target)
    except OSError as error:
        if error.filename == str(draft):
            error.filename = str(target)
        raise
    finally:
        if draft.is_dir():
            shutil.rmtree(draft)
        else:
            draft.unlink(missing_ok=True)
