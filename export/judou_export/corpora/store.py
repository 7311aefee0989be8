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

from judou.files import atomic_write
from judou_export.corpora.registry import Corpus, CorpusError

# Recogniser output for dubbed series: larger than all the rest, and the noisiest.
_UNUSED_SUBTITLES = "Series/Dubbed (AI-generated)/"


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
                parts = _subtitle_files(data) if corpus.layout == "subtitles" else [data]
            except (OSError, tarfile.TarError) as error:
                raise CorpusError(f"cannot get {path} of corpus {corpus.name}: {error}") from error
            if hashlib.sha256(b"".join(parts)).hexdigest() != checksum:
                raise CorpusError(f"{file} does not match the checksum of corpus {corpus.name}")
            contents += parts
        return contents

    def _locate(self, corpus: Corpus, path: str) -> Path:
        if corpus.package:
            return Path(str(distribution(corpus.package).locate_file(path)))
        if self.mirror:
            return self.mirror / str(corpus.repository) / path
        cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "judou"
        file = cache / str(corpus.repository) / corpus.revision / path
        if not file.exists():
            url = self.archive_url if corpus.layout == "subtitles" else self.file_url
            _download(url.format(path=path, **corpus.model_dump()), file)
        return file


def _download(url: str, file: Path) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    with atomic_write(file) as draft, urlopen(url, timeout=60) as reply, draft.open("wb") as output:
        shutil.copyfileobj(reply, output)


def _subtitle_files(archive: bytes) -> list[bytes]:
    files = {}
    with tarfile.open(fileobj=io.BytesIO(archive)) as tar:
        for member in tar:
            path = member.name.partition("Subtitles/")[2]
            wanted = path.endswith(".srt") and _UNUSED_SUBTITLES not in path
            if wanted and (file := tar.extractfile(member)):
                files[path] = file.read()
    return [files[path] for path in sorted(files)]
