"""The `hyans` command. Each subcommand imports what it needs only when it runs."""

import sys

import typer

from model.errors import HyansError
from service.commands.evaluate import evaluate
from service.commands.export import export
from service.commands.predict import predict
from service.commands.serve import serve
from service.commands.train import TrainCommand, train

COULD_NOT_RUN = 2

app = typer.Typer(
    help="Present and absent keyphrases for scholarly records.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode="markdown",
)
for command in (serve, predict, train, export, evaluate):
    app.command(cls=TrainCommand if command is train else None)(command)


def main() -> None:
    try:
        app()
    except (HyansError, OSError) as error:
        print(f"hyans: {error}", file=sys.stderr)
        sys.exit(COULD_NOT_RUN)
