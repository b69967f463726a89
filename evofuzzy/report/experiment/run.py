"""`evofuzzy experiment`, from Python."""

import os
import sys
import warnings
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from evofuzzy.experiment.config import read_config
from evofuzzy.experiment.session import completed
from evofuzzy.files import PathLike
from evofuzzy.report.experiment.folder import write_report


def run_experiment(
    config: PathLike | None = None,
    *,
    out: PathLike = "runs/experiment",
    jobs: int = -1,
    scheduler: str | None = None,
    verbose: bool = False,
    **entries: Any,
) -> dict[str, pd.DataFrame]:
    """Cross-validate methods on sets, write the report in `out`, and return its tables.

    `config` is a TOML file. `entries` are those of such a file (`data`, `methods`, `method`,
    `seeds`, `settings`, `target`, ...), and override it. A rerun computes only what is missing.

    The tables are named as their files are: "fronts", "chosen", "test-error-ranks" and so on.
    If a cell fails, there is a warning and a table "failures".
    """
    for key in entries.keys() & {"data", "methods"}:
        given = entries[key] if isinstance(entries[key], list | tuple) else [entries[key]]
        entries[key] = [os.fspath(x) if isinstance(x, os.PathLike) else x for x in given]
    plan = read_config(None if config is None else Path(config), entries)
    say = partial(print, file=sys.stderr) if verbose else None
    with completed(plan, Path(out), jobs, scheduler, say) as results:
        tables = write_report(results, jobs)
    for line in results.failure_lines():
        warnings.warn(line, stacklevel=2)
    return tables
