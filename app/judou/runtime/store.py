"""Model stores: folders of `NAME/VERSION` bundles."""

from collections.abc import Mapping
from pathlib import Path

from judou.errors import BundleError
from judou.runtime.bundle import MANIFEST_FILE, Bundle, open_bundle

DEFAULT_PUNCTUATOR = "punctuation"

_PACKAGE = Path(__file__).parents[1]
_IN_WHEEL, _IN_CHECKOUT = _PACKAGE / "model_store", _PACKAGE.parents[1] / "model_store"
BUILT_IN_STORE = _IN_WHEEL if _IN_WHEEL.is_dir() else _IN_CHECKOUT


def find_bundles(
    store: Path | None, pins: Mapping[str, int], punctuator: str = DEFAULT_PUNCTUATOR
) -> dict[str, Bundle]:
    """The bundles to serve: every tagger, and one punctuator."""
    bundles = list_bundles(store, pins)
    punctuators = [name for name, each in bundles.items() if each.manifest.task == "punctuation"]
    if punctuator in bundles and punctuator not in punctuators:
        file = bundles[punctuator].folder / MANIFEST_FILE
        raise BundleError(f"{file} is not a punctuator's; those are: {', '.join(punctuators)}")
    if punctuator not in bundles:
        raise BundleError(
            f"unknown punctuator {punctuator!r}; the known ones are: {', '.join(punctuators)}"
        )
    unused = set(punctuators) - {punctuator}
    return {name: bundle for name, bundle in bundles.items() if name not in unused}


def list_bundles(store: Path | None, pins: Mapping[str, int]) -> dict[str, Bundle]:
    """Choose a bundle for each name: the pinned version, or else the user's highest."""
    built_in, own = _scan(BUILT_IN_STORE), _scan(store) if store else {}
    folders = {name: versions[max(versions)] for name, versions in (built_in | own).items()}
    for name, version in pins.items():
        versions = built_in.get(name, {}) | own.get(name, {})
        if version not in versions:
            missing = (store or BUILT_IN_STORE) / name / str(version)
            raise BundleError(f"{name}@{version} is pinned, but there is no {missing}")
        folders[name] = versions[version]
    return {name: open_bundle(folder) for name, folder in sorted(folders.items())}


def list_versions(folder: Path) -> dict[int, Path]:
    return {int(child.name): child for child in _folders(folder) if child.name.isdecimal()}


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
