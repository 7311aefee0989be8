"""Options that several subcommands share."""

from pathlib import Path
from typing import Annotated

import typer

from judou_export.corpora.sources import Sources
from judou_export.corpora.store import CorpusStore
from judou_export.corpora.user_files import UserFile
from judou_export.recipe import USER_DATA

Corpora = Annotated[
    Path | None,
    typer.Option(
        envvar="JUDOU_CORPORA",
        help="A mirror of the public corpora, as OWNER/REPO/PATH. Otherwise they are downloaded.",
    ),
]
Data = Annotated[
    list[str] | None,
    typer.Option(metavar="[NAME=]FILE", help="Your own file, for a corpus that the recipe names."),
]
Encoder = Annotated[str | None, typer.Option(help="Another checkpoint for a transformer recipe.")]
Encoding = Annotated[str, typer.Option(help="The encoding of your files.")]
Name = Annotated[str | None, typer.Option(help="The bundle's name, which is a tagger's domain.")]
OutputStore = Annotated[Path, typer.Option(help="Where to write NAME/VERSION.")]
RecipeName = Annotated[str, typer.Argument(help="A built-in recipe's name, or a TOML file.")]
Runs = Annotated[Path, typer.Option(help="Where checkpoints and curves go.")]

DEFAULT_RUNS = Path("runs")


def training_sources(
    corpora: Path | None, data: list[str] | None, encoding: str, model_store: Path | None = None
) -> Sources:
    files = {}
    for option in data or ():
        named = "=" in option and not Path(option).exists()
        name, path = option.split("=", 1) if named else (USER_DATA, option)
        if name in files:
            raise typer.BadParameter(f"two files for the corpus {name!r}", param_hint="--data")
        files[name] = UserFile(Path(path), encoding)
    return Sources(CorpusStore(corpora), files, model_store=model_store)
