"""Writing a file or a folder so that readers see all of it or none."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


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
