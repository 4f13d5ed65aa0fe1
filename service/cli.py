"""The `hyans` command. Each subcommand imports what it needs only when it runs."""

import logging
import sys
import traceback

import typer

from model.errors import HyansError
from service.commands.evaluate import evaluate
from service.commands.export import export
from service.commands.learn import learn
from service.commands.predict import predict
from service.commands.serve import serve
from service.commands.streams import guard_standard_streams
from service.commands.train import TrainCommand, train

COULD_NOT_RUN = 2

app = typer.Typer(
    help="Present and absent keyphrases for scholarly records.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode="markdown",
)
for command in (serve, predict, learn, train, export, evaluate):
    app.command(cls=TrainCommand if command is train else None)(command)


class _StderrHandler(logging.Handler):
    """Logs to whatever `sys.stderr` is at the time, since a progress bar replaces it."""

    def emit(self, record: logging.LogRecord) -> None:
        print(self.format(record), file=sys.stderr)


def main() -> None:
    guard_standard_streams()
    logging.basicConfig(format="%(message)s", handlers=[_StderrHandler()])
    logging.getLogger("hyans").setLevel(logging.INFO)
    try:
        app()
    except (HyansError, OSError) as error:
        print(f"hyans: {error}", file=sys.stderr)
        sys.exit(COULD_NOT_RUN)
    except Exception:  # Python would exit with 1, which tells a script that the run finished.
        traceback.print_exc()
        sys.exit(COULD_NOT_RUN)
