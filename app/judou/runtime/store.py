"""Model stores: folders of `NAME/VERSION` bundles."""

import shlex
from collections.abc import Mapping
from pathlib import Path

from judou.errors import BundleError
from judou.runtime.bundle import MANIFEST_FILE, Bundle, open_bundle

DEFAULT_PUNCTUATOR = "punctuation"
LARGE_PUNCTUATOR = "punctuation-large"

# The wheel holds only the newest bundles. Each release has the versions after the last one's.
_ARCHIVED_VERSIONS = {
    "3e656da": {"punctuation": 4, "punctuation-open": 1, "navigation": 2},
    "956d9f0": {"punctuation": 5, "punctuation-open": 2, "punctuation-large": 1, "navigation": 3},
}

_PACKAGE = Path(__file__).parents[1]
_IN_WHEEL, _IN_CHECKOUT = _PACKAGE / "model_store", _PACKAGE.parents[1] / "model_store"
BUILT_IN_STORE = _IN_WHEEL if _IN_WHEEL.is_dir() else _IN_CHECKOUT


def find_bundles(
    store: Path | None, pins: Mapping[str, int], punctuator: str | None = None
) -> dict[str, Bundle]:
    """Return the bundles to serve: every tagger, and the named punctuator or the usual two."""
    bundles = list_bundles(store, pins)
    punctuators = [name for name, each in bundles.items() if each.manifest.task == "punctuation"]
    wanted = [punctuator] if punctuator else _usual_punctuators(bundles, pins)
    for name in wanted:
        if name not in bundles:
            raise BundleError(
                f"unknown punctuator {name!r}; the known ones are: {', '.join(punctuators)}"
            )
        if name not in punctuators:
            file = bundles[name].folder / MANIFEST_FILE
            raise BundleError(f"{file} is not a punctuator's; those are: {', '.join(punctuators)}")
    unused = set(punctuators) - set(wanted)
    return {name: bundle for name, bundle in bundles.items() if name not in unused}


def list_bundles(store: Path | None, pins: Mapping[str, int]) -> dict[str, Bundle]:
    """Choose a bundle for each name: the pinned version, or else the user's highest."""
    built_in, added = _scan(BUILT_IN_STORE), _scan(store) if store else {}
    folders = {name: versions[max(versions)] for name, versions in (built_in | added).items()}
    for name, version in pins.items():
        versions = built_in.get(name, {}) | added.get(name, {})
        if version not in versions:
            raise BundleError(_describe_missing(name, version, store))
        folders[name] = versions[version]
    return {name: open_bundle(folder) for name, folder in sorted(folders.items())}


def list_versions(folder: Path) -> dict[int, Path]:
    return {int(child.name): child for child in _folders(folder) if child.name.isdecimal()}


def _usual_punctuators(bundles: Mapping[str, Bundle], pins: Mapping[str, int]) -> list[str]:
    """A user who brings or pins a compact punctuator means recordings to get that one too."""

    def is_chosen(name: str) -> bool:
        return name in pins or (
            name in bundles and bundles[name].folder.parents[1] != BUILT_IN_STORE
        )

    is_displaced = is_chosen(DEFAULT_PUNCTUATOR) and not is_chosen(LARGE_PUNCTUATOR)
    if LARGE_PUNCTUATOR not in bundles or is_displaced:
        return [DEFAULT_PUNCTUATOR]
    return [DEFAULT_PUNCTUATOR, LARGE_PUNCTUATOR]


def _describe_missing(name: str, version: int, store: Path | None) -> str:
    releases = _ARCHIVED_VERSIONS.items()
    release = next((each for each, last in releases if 0 < version <= last.get(name, 0)), None)
    if not release:
        missing = (store or BUILT_IN_STORE) / name / str(version)
        return f"{name}@{version} is pinned, but there is no {missing}"
    target = shlex.quote(str(store.absolute())) if store else "STORE"
    return (
        f"{name}@{version} is no longer built in; to fetch it, run `git archive "
        f"{release}:model_store {name}/{version} | tar -x -C {target}` in a clone of judou"
        + ("" if store else ", and name the folder STORE as the model store")
    )


def _scan(store: Path) -> dict[str, dict[int, Path]]:
    found = {}
    for folder in _folders(store):
        if versions := list_versions(folder):
            found[folder.name] = versions
        elif _folders(folder) or (folder / MANIFEST_FILE).exists():
            raise BundleError(f"{folder} has no numbered version; a store holds NAME/VERSION")
    return found


def _folders(parent: Path) -> list[Path]:
    try:
        children = [child for child in parent.iterdir() if child.is_dir()]
    except OSError as error:
        raise BundleError(f"cannot read {parent}: {error.strerror}") from error
    # Dot folders are bundles still being written, or a Kubernetes volume's own.
    return [c for c in children if not c.name.startswith(".") and c.name != "lost+found"]
