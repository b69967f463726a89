"""Arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated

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
Settings = Annotated[
    list[str] | None,
    Option("--set", metavar="KEY=VALUE", help="An estimator's setting. Repeatable."),
]
Index = Annotated[
    int | None, Option(metavar="I", help="Use this model of the front; -1 is the most complex.")
]
MaxComplexity = Annotated[
    int | None, Option(metavar="N", help="Use the most accurate model with at most N conditions.")
]
