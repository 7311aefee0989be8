"""Corpus files from a mirror folder or from upstream, checked against the registry."""

import hashlib
import io
import os
import shutil
import tarfile
from dataclasses import dataclass
from importlib.metadata import distribution
from pathlib import Path
from urllib.request import urlopen

import regex

from judou.files import atomic_write
from judou_export.corpora.registry import WRITTEN, Corpus, CorpusError


@dataclass(frozen=True)
class CorpusStore:
    mirror: Path | None = None
    """A folder of `OWNER/REPO/PATH` files. Without one, files are downloaded and cached."""
    file_url: str = "https://raw.githubusercontent.com/{repository}/{revision}/{path}"
    archive_url: str = "https://github.com/{repository}/archive/{revision}.tar.gz"

    def read(self, corpus: Corpus) -> list[bytes]:
        contents = []
        for path, checksum in corpus.files.items():
            try:
                file = self._locate(corpus, path)
                data = file.read_bytes()
                parts = _archived_files(data, corpus.members) if corpus.members else [data]
            except (OSError, tarfile.TarError) as error:
                raise CorpusError(f"cannot get {path} of corpus {corpus.name}: {error}") from error
            if hashlib.sha256(b"".join(parts)).hexdigest() != checksum:
                raise CorpusError(f"{file} does not match the checksum of corpus {corpus.name}")
            contents += parts
        return contents

    def _locate(self, corpus: Corpus, path: str) -> Path:
        if corpus.written:
            return WRITTEN / path
        if corpus.package:
            return Path(str(distribution(corpus.package).locate_file(path)))
        if self.mirror:
            return self.mirror / str(corpus.repository) / path
        file = cache_folder() / str(corpus.repository) / corpus.revision / path
        if not file.exists():
            url = self.archive_url if corpus.members else self.file_url
            _download(url.format(path=path, **corpus.model_dump()), file)
        return file


def cache_folder() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "judou"


def _download(url: str, file: Path) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    with atomic_write(file) as draft, urlopen(url, timeout=60) as reply, draft.open("wb") as output:
        shutil.copyfileobj(reply, output)


def _archived_files(archive: bytes, members: str) -> list[bytes]:
    """In path order. Upstream's archive has one more folder at the top than a mirror's."""
    wanted, files = regex.compile(f"(?:[^/]+-[0-9a-f]{{3,40}}/)?({members})"), {}
    with tarfile.open(fileobj=io.BytesIO(archive)) as tar:
        for member in tar:
            if (path := wanted.fullmatch(member.name)) and (file := tar.extractfile(member)):
                files[path[1]] = file.read()
    return [files[path] for path in sorted(files)]
