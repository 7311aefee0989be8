"""Builds a recipe from its file and a command's options, so that it is validated once, whole."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

from pydantic import ValidationError

from judou.errors import describe
from judou.runtime.bundle import Bundle
from judou.runtime.store import list_bundles
from judou.scoring import TAGS
from judou_export.corpora.registry import REGISTRY
from judou_export.recipe import Recipe, RecipeError
from judou_export.toml_files import read_toml_file

BUILT_IN_RECIPES = Path(__file__).parent / "recipes"


@dataclass(frozen=True)
class RecipeDraft:
    """The tables of a recipe file, which options may still change."""

    source: str
    fields: Mapping[str, Any]

    @classmethod
    def read(cls, source: str) -> Self:
        return cls(source, read_toml(source, BUILT_IN_RECIPES))

    @property
    def stages(self) -> list[dict[str, Any]]:
        stages = self.fields.get("stages")
        if not isinstance(stages, list) or not all(isinstance(each, dict) for each in stages):
            raise RecipeError(f"{self.source}: stages: there must be [[stages]] tables")
        return stages

    def with_fields(self, **fields: object) -> Self:
        return replace(self, fields={**self.fields, **fields})

    def with_model(self, **settings: object) -> Self:
        return self.with_fields(model=self._table("model") | settings)

    def with_encoder(self, checkpoint: str) -> Self:
        if "checkpoint" not in self._table("model"):
            raise RecipeError("--encoder needs a recipe for a pretrained model")
        return self.with_model(checkpoint=checkpoint)

    def with_stage_settings(self, **settings: object) -> Self:
        """Change every stage, the denoising one included."""
        changed = self.with_fields(stages=[stage | settings for stage in self.stages])
        denoising = self._table("denoising")
        return changed.with_fields(denoising=denoising | settings) if denoising else changed

    def openly_licensed(self) -> Self:
        if parent := self.fields.get("start_from"):
            raise RecipeError(f"--open-only cannot undo what {parent} was trained on")
        closed = {name for name, corpus in REGISTRY.items() if not corpus.open}
        stages = []
        for stage, built in zip(self.stages, self.build().stages, strict=True):
            corpora = {name: times for name, times in built.corpora.items() if name not in closed}
            if corpora:
                stages.append(stage | {"corpora": corpora})
        if not stages:
            raise RecipeError(f"no corpus of the recipe {self.source} has an open licence")
        return self.with_fields(stages=stages)

    def build(self, model_store: Path | None = None) -> Recipe:
        """Validate the recipe. One that starts from a bundle takes that bundle's network."""
        fields = dict(self.fields)
        if parent := fields.get("start_from"):
            manifest = named_bundle(str(parent), model_store).manifest
            inherited, fields["bio_tags"] = manifest.recipe, TAGS in manifest.heads
            dropouts = {k: v for k, v in self._table("model").items() if "dropout" in k}
            fields["model"] = inherited["model"] | dropouts
            heads = ("readable", "fluency", "turn_end")
            fields |= {head: inherited.get(head, False) for head in heads}
        try:
            return Recipe.model_validate(fields)
        except ValidationError as error:
            raise RecipeError(f"{self.source}: {describe(error)}") from error

    def _table(self, name: str) -> dict[str, Any]:
        table = self.fields.get(name)
        return table if isinstance(table, dict) else {}


def load_recipe(source: str, model_store: Path | None = None, **fields: object) -> Recipe:
    return RecipeDraft.read(source).with_fields(**fields).build(model_store)


def read_toml(name: str, built_in: Path) -> dict[str, Any]:
    """Read a built-in file by its name, or any other by its path."""
    known = {file.stem: file for file in built_in.glob("*.toml")}
    file = known.get(name, Path(name))
    if not file.exists():
        raise RecipeError(f"{name} is neither a file nor one of: {', '.join(sorted(known))}")
    return read_toml_file(file)


def named_bundle(reference: str, model_store: Path | None = None) -> Bundle:
    """Find NAME@VERSION, or the highest version of NAME.

    A built-in bundle wins when no version is named, so that running a recipe again does not go on
    from its own last result.
    """
    name, _, version = reference.partition("@")
    if version and not version.isdecimal():
        raise RecipeError(f"{reference!r} does not end in a version number")
    store = model_store if model_store and model_store.is_dir() else None
    if version:
        return list_bundles(store, {name: int(version)})[name]
    bundles = list_bundles(store, {}) | list_bundles(None, {})
    if name not in bundles:
        raise RecipeError(f"{name!r} is not one of the bundles: {', '.join(bundles)}")
    return bundles[name]
