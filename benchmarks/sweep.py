"""Every learner and command, at four sizes: python -m benchmarks.sweep [PART or METHOD ...]

It prints Markdown tables of seconds, with peak megabytes in brackets. The parts are learners,
reading and studies. All of it takes half an hour.
"""

from benchmarks.timing import best_time, cli, python  # isort: skip

import json
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.signal import lfilter

import evofuzzy as ef
from evofuzzy.experiment.methods import LEARNERS

SIZES = (300, 3_000, 10_000, 100_000)


def borehole(n_rows):
    """Water flow through a borehole, with noise, a nominal input and empty cells.

    No default was tuned on it.
    """
    seed = np.random.default_rng(0)
    ranges = {
        "radius": (0.05, 0.15),
        "reach": (100, 50_000),
        "upper_head": (990, 1110),
        "lower_head": (700, 820),
        "upper_flow": (63_070, 115_600),
        "lower_flow": (63.1, 116),
        "length": (1120, 1680),
    }
    X = pd.DataFrame({name: seed.uniform(*ends, n_rows) for name, ends in ranges.items()})
    X["rock"] = seed.choice(["chalk", "sand", "gravel"], n_rows)
    conductivity = X.rock.map({"chalk": 9855, "sand": 11_000, "gravel": 12_045})
    log = np.log(X.reach / X.radius)
    friction = 2 * X.length * X.upper_flow / (log * X.radius**2 * conductivity)
    drive = 2 * np.pi * X.upper_flow * (X.upper_head - X.lower_head)
    flow = drive / (log * (1 + friction + X.upper_flow / X.lower_flow)) + seed.normal(0, 3, n_rows)
    return X.assign(length=X.length.mask(seed.random(n_rows) < 0.01), flow=flow).round(4)


def heating(n_rows):
    seed, hours = np.random.default_rng(0), np.arange(n_rows)
    outside = 8 * np.sin(hours * np.pi / 12) + lfilter([1], [1, -0.98], seed.normal(size=n_rows))
    heat = lfilter([0.2], [1, -0.8], np.maximum(5 - outside, 0) + seed.normal(size=n_rows))
    when = pd.date_range("2010", periods=n_rows, freq="h")
    return pd.DataFrame({"when": when, "outside": outside.round(3), "heat": heat.round(3)})


def heading(*cells):
    print()
    row(*cells)
    row("---", *["---:"] * (len(cells) - 1))


def row(*cells):
    shown = (f"{c:,}" if type(c) is int else f"{c:.2f}" if type(c) is float else c for c in cells)
    print("|", " | ".join(map(str, shown)), "|", flush=True)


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


def reading(folder):
    """Each format beside pandas' own reader."""
    heading("Reading", "Rows", "Seconds", "× pandas")
    for size in 10_000, 100_000, 1_000_000:
        rows = borehole(size)
        text = rows.to_csv(index=False)
        european = rows.rename(columns={"flow": "débit"}).to_csv(index=False, sep=";", decimal=",")
        kinds = [
            f"@attribute {c} {'{chalk,sand,gravel}' if c == 'rock' else 'real'}\n" for c in rows
        ]
        keel = "".join([*kinds, "@data\n", rows.to_csv(index=False, header=False, na_rep="?")])
        rows.to_parquet(folder / "rows.parquet")
        files = {
            "numbers.csv": (rows.drop(columns="rock").to_csv(index=False).encode(), pd.read_csv),
            "rows.csv": (text.encode(), pd.read_csv),
            "saved-by-excel.csv": (
                (european + ";" * 8 + "\n").replace("\n", "\r\n").encode("cp1252"),
                partial(pd.read_csv, sep=";", decimal=",", encoding="cp1252"),
            ),
            "rows.dat": (keel.encode(), partial(pd.read_csv, skiprows=10, na_values="?")),
            "rows.parquet": (None, pd.read_parquet),
        }
        if size == 10_000:
            rows.to_excel(folder / "rows.xlsx", index=False)
            files["rows.xlsx"] = None, pd.read_excel
        for name, (content, peer) in files.items():
            if content:
                (folder / name).write_bytes(content)
            ours, theirs = (
                best_time(partial(read, folder / name)) for read in (ef.load_dataset, peer)
            )
            row(name, size, f"{ours:.3f}", f"{ours / theirs:.1f}")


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
    asked = sys.argv[1:] or ["learners", "reading", "studies"]
    with tempfile.TemporaryDirectory() as scratch:
        if names := [name for name in LEARNERS if {name, "learners"} & set(asked)]:
            learners(Path(scratch), names)
        for part in reading, studies:
            if part.__name__ in asked:
                part(Path(scratch))
