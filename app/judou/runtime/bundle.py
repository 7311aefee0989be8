"""A bundle on disk: a manifest, and the files that it vouches for."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path

from pydantic import ValidationError

from judou.errors import BundleError, describe
from judou.runtime.manifest import FORMAT_VERSION, BundleFile, Manifest, upgrade

MANIFEST_FILE = "manifest.json"


@dataclass(frozen=True)
class Bundle:
    folder: Path
    """`STORE/NAME/VERSION`."""
    manifest: Manifest

    @property
    def name(self) -> str:
        return self.folder.parent.name

    @property
    def version(self) -> str:
        return self.folder.name

    @property
    def id(self) -> str:
        return f"{self.name}@{self.version}"

    def verified(self, entry: BundleFile) -> Path:
        file = self.folder / entry.file
        try:
            intact = checksum(file) == entry.sha256
        except OSError as error:
            raise BundleError(f"cannot read {file}: {error.strerror}") from error
        if not intact:
            raise BundleError(f"{file} is corrupt: its checksum is not the one in the manifest")
        return file


def open_bundle(folder: Path) -> Bundle:
    file = folder / MANIFEST_FILE
    try:
        fields = json.loads(file.read_bytes())
        if not isinstance(fields, dict):
            raise ValueError("it is not a JSON object")
        # A newer format may not fit this schema at all, so it is recognised first.
        version = fields.get("format_version")
        if isinstance(version, int) and version > FORMAT_VERSION:
            raise BundleError(
                f"{file} has format version {version}, but this judou reads up to "
                f"{FORMAT_VERSION}; upgrade judou"
            )
        return Bundle(folder, Manifest.model_validate(upgrade(fields)))
    except OSError as error:
        raise BundleError(f"cannot read {file}: {error.strerror}") from error
    except ValidationError as error:
        raise BundleError(f"{file} is corrupt: {describe(error)}") from error
    except (ValueError, RecursionError) as error:
        raise BundleError(f"{file} is corrupt: {error}") from error


def checksum(file: Path) -> str:
    with file.open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest()
