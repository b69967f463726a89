"""A million rows in each format, beside pandas' own reader: python -m benchmarks.reading

pandas is given the right options. From version 3.1 it reads a UTF-8 file on several threads, so
the table compares processor time as well as time by the clock. It takes under a minute.
"""

from benchmarks.timing import timed  # isort: skip

import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

import evofuzzy as ef
from evofuzzy.data.grid import Text

N_ROWS = 1_000_000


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


def heading(*cells):
    print()
    row(*cells)
    row("---", *["---:"] * (len(cells) - 1))


def row(*cells):
    shown = (f"{c:,}" if type(c) is int else f"{c:.2f}" if type(c) is float else c for c in cells)
    print("|", " | ".join(map(str, shown)), "|", flush=True)


def files(folder):
    """Each file's label and path, and pandas' way to read it."""
    rows = borehole(N_ROWS // 10)

    def write(name, top, frame, end="", encoding="utf-8", **options):
        body = frame.to_csv(index=False, header=not top, **options)
        if not top:
            top, _, body = body.partition("\n")
        (folder / name).write_bytes(f"{top}\n{body * 10}{end}".encode(encoding))
        return folder / name

    yield "CSV of numbers", write("numbers.csv", "", rows.drop(columns="rock")), pd.read_csv
    yield "CSV with a nominal column", write("nominal.csv", "", rows), pd.read_csv
    european = {"sep": ";", "decimal": ",", "encoding": "cp1252"}
    french = rows.rename(columns={"flow": "débit"})
    path = write("excel.csv", "", french, ";" * 8 + "\r\n", lineterminator="\r\n", **european)
    yield "CSV as Excel saves it in Europe", path, partial(pd.read_csv, **european)
    kinds = [f"@attribute {c} {'{chalk,sand,gravel}' if c == 'rock' else 'real'}\n" for c in rows]
    path = write("keel.dat", "".join([*kinds, "@data"]), rows, na_rep="?")
    yield "KEEL", path, partial(pd.read_csv, skiprows=10, header=None, na_values="?")
    pd.concat([rows] * 10).to_parquet(folder / "rows.parquet", index=False)
    yield "Parquet", folder / "rows.parquet", pd.read_parquet
    rows[:10_000].to_excel(folder / "rows.xlsx", index=False)
    yield "xlsx (10,000 rows)", folder / "rows.xlsx", partial(pd.read_excel, engine="openpyxl")


def seconds(read, path):
    """The least time by the clock, and the least processor time, of four runs."""
    runs = [timed(lambda: timed(lambda: read(path), time.process_time)[0]) for _ in range(4)]
    return np.min(runs, axis=0)


def find_encoding(path):
    return Text.read(path, "")


if __name__ == "__main__":
    heading(
        "A million rows of",
        "Seconds",
        "To load and find the encoding",
        "× pandas",
        "× pandas' processor time",
    )
    with tempfile.TemporaryDirectory() as scratch:
        for label, path, peer in files(Path(scratch)):
            ours, theirs = seconds(ef.load_dataset, path), seconds(peer, path)
            is_text = path.suffix in (".csv", ".dat")
            decoding = float(seconds(find_encoding, path)[0]) if is_text else ""
            row(label, float(ours[0]), decoding, *(ours / theirs).tolist())
