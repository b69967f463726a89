"""Every learner and command, at four sizes: python -m benchmarks.sweep [PART or METHOD ...]

It prints Markdown tables of seconds, with peak megabytes in brackets. The parts are learners and
studies. All of it takes half an hour.
"""

from benchmarks.timing import cli, python  # isort: skip

import json
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.signal import lfilter

from benchmarks.reading import borehole, heading, row
from evofuzzy.experiment.methods import LEARNERS

SIZES = (300, 3_000, 10_000, 100_000)


def heating(n_rows):
    seed, hours = np.random.default_rng(0), np.arange(n_rows)
    outside = 8 * np.sin(hours * np.pi / 12) + lfilter([1], [1, -0.98], seed.normal(size=n_rows))
    heat = lfilter([0.2], [1, -0.8], np.maximum(5 - outside, 0) + seed.normal(size=n_rows))
    when = pd.date_range("2010", periods=n_rows, freq="h")
    return pd.DataFrame({"when": when, "outside": outside.round(3), "heat": heat.round(3)})


def learners(folder, names):
    steps = "fit", "predict", "save, load", "plot", "MB"
    commands = "fit", "predict", "explain", "show", "export"
    heading("Method", "Rows", "Compile", *steps, *(f"`{command}`" for command in commands))
    for name in names:
        cache = {"NUMBA_CACHE_DIR": str(folder / name)}
        for size in SIZES:
            rows, data, out = borehole(size), folder / "rows.csv", folder / f"{name}-{size}"
            if LEARNERS[name].classifies:
                rows["flow"] = pd.qcut(rows["flow"], 3, ["low", "mid", "high"])
            rows.to_csv(data, index=False)
            library = python("-m", "benchmarks.steps", name, data, **cache)
            warming, *seconds = json.loads(library.printed)
            run = partial(cli, **cache)
            row(
                *((name, size, warming) if size == SIZES[0] else ("", size, "")),
                *seconds,
                round(library.megabytes),
                run("fit", data, "--method", name, "--no-holdout", "--out", out),
                *(run(command, out, data) for command in ("predict", "explain", "show")),
                run("export", out, out / "model.c"),
            )


def studies(folder):
    heading("Rows", "`fit`", "`experiment`", "`report`", "`forecast`", "`forecast --model`")
    run = partial(cli, NUMBA_CACHE_DIR=str(folder / "cache"))
    for turn, size in enumerate([SIZES[0], *SIZES]):
        borehole(size).to_csv(data := folder / "rows.csv", index=False)
        heating(size).to_csv(series := folder / "series.csv", index=False)
        ahead = heating(size + 24)
        ahead.loc[size:, "heat"] = np.nan
        ahead.to_csv(later := folder / "later.csv", index=False)
        out = folder / f"study-{turn}"
        row(
            size if turn else f"{size}, compiling",
            run("fit", data, "--out", out / "fit"),
            run("experiment", data, "--methods", "anfis,linear,boosting", "--out", out / "all"),
            run("report", out / "all"),
            run("forecast", series, "--known", "outside", "--out", out / "forecast"),
            run("forecast", later, "--model", out / "forecast"),
        )


if __name__ == "__main__":
    asked = sys.argv[1:] or ["learners", "studies"]
    with tempfile.TemporaryDirectory() as scratch:
        if names := [name for name in LEARNERS if {name, "learners"} & set(asked)]:
            learners(Path(scratch), names)
        if "studies" in asked:
            studies(Path(scratch))
