"""Start-up and the experiment runner, in fresh processes: python -m benchmarks.commands"""

from benchmarks.timing import cli, made_up, python  # isort: skip

import os
import tempfile
from pathlib import Path
from statistics import median

import pandas as pd

from benchmarks.reading import borehole
from evofuzzy.experiment.results import Results


def seconds(*arguments, **variables):
    return cli(*arguments, **variables).seconds


def fits(folder):
    """The default command, with its second fit, page and pictures. Each table starts cold."""
    classes = borehole(1000)
    classes["flow"] = pd.qcut(classes["flow"], 3, ["low", "mid", "high"])
    classes.to_csv(folder / "classes.csv", index=False)
    for name, data in ("concrete", "keel:concrete"), ("three classes", folder / "classes.csv"):
        fit, cache = ("fit", data, "--out", folder / name), str(folder / f"cache of {name}")
        cold, *later = (seconds(*fit, NUMBA_CACHE_DIR=cache) for _ in range(4))
        warm = median(later)
        print(f"fit, {name}: {warm:.2f} s, and {cold - warm:.1f} s more on an empty cache")


def start_up(folder):
    X, y = made_up(200, 5)
    pd.DataFrame(X).add_prefix("x").assign(y=y).to_csv(data := folder / "small.csv", index=False)
    print(f"--help: {seconds('--help'):.2f} s")
    cache = {"NUMBA_CACHE_DIR": str(folder / "cache of concrete")}
    seconds("fit", data, "--no-holdout", "--no-plots", "--out", folder / "small", **cache)
    imports = min(python("-c", "import numba, pandas").seconds for _ in range(5))
    predict = min(seconds("predict", folder / "small", data, **cache) for _ in range(5))
    print(f"predict: {predict:.2f} s, {predict / imports:.2f}× importing numba and pandas")


def runner(folder):
    """Start-up and the report are in the totals. They are taken off as the cost of a tiny run."""
    plan = "experiment", "example:friedman", "--methods", "ha-paes"
    tiny = *plan, "--set", "max_evaluations=1000", "--jobs", 1, "--out"
    fixed = min(seconds(*tiny, folder / name) for name in ("may compile", "tiny"))
    one, two = (
        seconds(*plan, "--seeds", 12, "--jobs", jobs, "--out", folder / f"jobs{jobs}")
        for jobs in (1, 2)
    )
    fitting, abreast = (Results(folder / f"jobs{jobs}").runs["seconds"].sum() for jobs in (1, 2))
    print(f"60 cells of {fitting / 60:.2f} s: the runner adds {(one - fixed) / fitting - 1:.1%}")
    print(
        f"two jobs: {one / two:.2f}× in all, {(one - fixed) / (two - fixed):.2f}× without {fixed:.1f} s"
    )
    print(f"a fit takes {abreast / fitting:.2f}× as long while the other core works")
    many = (
        "experiment",
        "example:friedman",
        "--methods",
        "linear",
        "--seeds",
        1000,
        "--out",
        folder / "many",
    )
    seconds(*many)
    print(f"resuming 5,000 finished cells: {seconds(*many):.1f} s")


if __name__ == "__main__":
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed package has its bytecode
    with tempfile.TemporaryDirectory() as scratch:
        for part in fits, start_up, runner:
            part(Path(scratch))
