"""Arguments and options that several commands share."""

import re
from collections.abc import Callable
from functools import wraps
from inspect import Parameter, Signature, signature
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

Data = Annotated[
    str,
    Argument(
        metavar="DATA", help="A file, a folder or zip of KEEL folds, keel:NAME or example:NAME."
    ),
]
Model = Annotated[
    Path, Argument(metavar="MODEL", help="A model file, or the folder that fit wrote.")
]
Target = Annotated[
    str | None, Option(metavar="COL", help="The column to predict; by default the last.")
]
Weight = Annotated[
    str | None, Option(metavar="COL", help="The column that says how much each row counts.")
]
Settings = Annotated[
    list[str] | None,
    Option("--set", metavar="KEY=VALUE", help="An estimator's setting. Repeatable."),
]
Knowledge = Annotated[
    Path | None,
    Option(metavar="FILE", help="Settings in TOML, such as monotonic_cst, vocabulary and rules."),
]
Index = Annotated[
    int | None, Option(metavar="I", help="Use this model of the front; -1 is the most complex.")
]
MaxComplexity = Annotated[
    int | None, Option(metavar="N", help="Use the most accurate model of complexity N or less.")
]
Out = Annotated[Path | None, Option(metavar="DIR", help="By default a folder in runs/.")]
Overwrite = Annotated[bool, Option("--overwrite", help="Replace what a different run wrote.")]

_READING = {
    "sheet": (str, "NAME", "The sheet of a workbook."),
    "header": (int, "LINE", "The line of the column names, or 0 for none."),
    "delimiter": (str, "CHAR", "What separates cells; 'tab' for a tab."),
    "decimal": (str, "MARK", "The decimal mark: . or ,"),
    "missing": (list[str], "TEXT", "Another spelling of an empty cell. Repeatable."),
    "nominal": (list[str], "COL", "Read a column as levels. Repeatable."),
    "numeric": (list[str], "COL", "Take a column's numbers as they stand. Repeatable."),
    "drop": (list[str], "COL", "Leave a column out. Repeatable."),
    "time_format": (str, "FORMAT", "How dates are written, such as %d/%m/%Y."),
}


def reads_tables(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the flags of `Reading`. It gets those that were used as `**reading`.

    A flag of its own takes the place of one with the same name.
    """

    @wraps(command)
    def with_flags(**arguments: Any) -> None:
        if arguments["delimiter"] in ("tab", r"\t"):
            arguments["delimiter"] = "\t"
        command(**{k: v for k, v in arguments.items() if k not in _READING or v not in (None, [])})

    own = [p for p in signature(command).parameters.values() if p.kind is not p.VAR_KEYWORD]
    flags = [
        Parameter(
            name,
            Parameter.KEYWORD_ONLY,
            default=None,
            annotation=Annotated[kind | None, Option(metavar=metavar, help=text)],
        )
        for name, (kind, metavar, text) in _READING.items()
        if name not in signature(command).parameters
    ]
    with_flags.__signature__ = Signature(own + flags)  # type: ignore[attr-defined]
    with_flags.__annotations__ = {each.name: each.annotation for each in own + flags}
    return with_flags


def run_folder(*names: str) -> Path:
    return Path("runs", re.sub(r"[^\w.-]+", "-", "-".join(names)))
