"""Talking to the user. Results go to standard output, and everything else to standard error."""

import sys
import tomllib
from collections.abc import Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from evofuzzy.errors import InputError

if TYPE_CHECKING:
    from evofuzzy.report.tables import ResultTable


def say(message: str) -> None:
    """One line, with no control character from a user's file left in it."""
    print("".join(c if c.isprintable() else " " for c in message), file=sys.stderr)


def announcing_compilation() -> AbstractContextManager[None]:
    from evofuzzy.jit import on_compile

    return on_compile(lambda: say("Compiling for this machine. Later runs load the result."))


def print_table(table: "ResultTable") -> None:
    lines, numeric = [table.header, *table.rows], table.numeric
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        cells = zip(line, widths, numeric, strict=True)
        print("  ".join(c.rjust(w) if right else c.ljust(w) for c, w, right in cells).rstrip())
    print(table.caption)


def parse_settings(assignments: Sequence[str] | None, file: Path | None = None) -> dict[str, Any]:
    """A TOML file's, and over them `KEY=VALUE`: a value as in TOML or Python, or plain text."""
    from evofuzzy.experiment.config import read_toml

    settings = read_toml(file) if file else {}
    for assignment in assignments or ():
        key, equals, text = map(str.strip, assignment.partition("="))
        if not (key and equals):
            raise InputError(f"--set takes KEY=VALUE, not {assignment!r}")
        words = {"none": None, "true": True, "false": False}
        try:
            settings[key] = (
                words[text.lower()] if text.lower() in words else tomllib.loads(f"v={text}")["v"]
            )
        except tomllib.TOMLDecodeError:
            settings[key] = text
    return settings
