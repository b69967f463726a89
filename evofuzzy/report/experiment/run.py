"""`evofuzzy experiment`, from Python."""

import os
import sys
import warnings
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from evofuzzy.errors import WildTargetWarning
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

    A rerun computes only what is missing. The tables are named as their files are: "fronts",
    "chosen", "test-error-ranks" and so on. If a cell fails, there is a warning and a table
    "failures".

    Parameters
    ----------
    config : A TOML file. See docs/experiments.md.
    out : The folder for the results and the report.
    jobs : Local processes; -1 for all cores. The results do not depend on it.
    scheduler : The address of a Dask scheduler, to run the cells there instead.
    verbose : Show notes and progress on standard error.
    entries : Those of a config file, which they override: `data`, `methods`, `method`, `seeds`,
        `settings`, `target`, `split`, and the options of `load_dataset`.
    """
    for key in entries.keys() & {"data", "methods"}:
        given = entries[key] if isinstance(entries[key], list | tuple) else [entries[key]]
        entries[key] = [os.fspath(x) if isinstance(x, os.PathLike) else x for x in given]
    merged = read_config(None if config is None else Path(config), entries)
    say = partial(print, file=sys.stderr) if verbose else None
    with completed(merged, Path(out), jobs, scheduler, say) as results:
        tables = write_report(results, jobs)
    for line in results.wild_lines():
        warnings.warn(WildTargetWarning(line), stacklevel=2)
    for line in results.failure_lines():
        warnings.warn(line, stacklevel=2)
    return tables
