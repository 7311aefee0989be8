"""The `judou-export` command."""

import typer

from judou_export.commands.compare import compare
from judou_export.commands.evaluate import evaluate
from judou_export.commands.train import distil, onnx, train
from judou_export.labelling.command import annotate

app = typer.Typer(
    help="Train judou's models, export them as bundles, and score them.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for command in (train, distil, onnx, evaluate, annotate, compare):
    app.command()(command)
