"""The `evofuzzy` command. Commands import the library inside, so that `--help` is instant."""

import gc
import io
import os
import sys

import typer

from evofuzzy.cli import use
from evofuzzy.cli.console import say
from evofuzzy.cli.experiment import experiment, report
from evofuzzy.cli.fit import fit
from evofuzzy.cli.forecast import forecast
from evofuzzy.cli.refit import refit
from evofuzzy.errors import InputError
from evofuzzy.garbage import collect_rarely

app = typer.Typer(
    help="Learn readable fuzzy rules from a table: a front from the simplest to the most accurate.",
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
_WITH_A_MODEL = use.predict, use.score, use.show, use.explain, use.export, refit
for command in fit, *_WITH_A_MODEL, forecast, experiment, report:
    app.command()(command)


def main() -> None:
    """Exit with 0; 1 if part of the work failed; 2 for a user's mistake; 130 after Ctrl-C."""
    collect_rarely()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # rules hold ≈, whatever the locale
    try:
        status = app(sys.argv[1:] or ["--help"], "evofuzzy", standalone_mode=False)
        sys.stdout.flush()
    except BrokenPipeError:  # the reader of our output has had enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        status = 0
    except (InputError, OSError) as error:
        path, cause = getattr(error, "filename", None), getattr(error, "strerror", None)
        say(f"error: {path}: {cause}" if path else f"error: {error}")
        status = 2
    except Exception as error:
        if not hasattr(error, "format_message"):  # Typer does not export its usage error
            raise
        say(f"error: {error.format_message()} See --help.")
        status = 2
    gc.freeze()  # spares the interpreter a last collection on the way out
    sys.exit(status)
