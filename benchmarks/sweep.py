"""Every learner and command, at four sizes, with peak memory: python -m benchmarks.sweep [METHOD ...]"""

from benchmarks.timing import made_up, python, timed  # isort: skip

import sys
import tempfile
from pathlib import Path

import pandas as pd

from evofuzzy.experiment.methods import LEARNERS
from evofuzzy.experiment.trials import warm_up

SIZES = (300, 3_000, 10_000, 100_000)


def table(n_rows, *, classes=False):
    X, y = made_up(n_rows, 8)
    target = pd.qcut(y, 3, ["low", "mid", "high"]) if classes else y
    return pd.DataFrame(X).add_prefix("x").assign(y=target)


def learner(name, folder):
    method = LEARNERS[name]
    warm_up(method)
    for size in SIZES:
        rows, out = table(size, classes=method.classifies), folder / f"{name}-{size}"
        rows.to_csv(data := folder / "rows.csv", index=False)
        fit, model = timed(lambda rows=rows: method.build(0).fit(rows.iloc[:, :-1], rows["y"]))
        predict = timed(lambda rows=rows, model=model: model.predict(rows))[0]
        commands = {
            "fit": (data, "--method", name, "--no-holdout", "--out", out),
            "predict": (out, data),
            "explain": (out, data),
            "show": (out, data),
            "export": (out, out / "model.c"),
        }
        costs = {
            command: python("-m", "evofuzzy", command, *given)
            for command, given in commands.items()
        }
        shown = "  ".join(f"{command} {s:.1f} s {mb:.0f} MB" for command, (s, mb) in costs.items())
        print(
            f"{name:14} {size:>7,} | fit {fit:.2f} s  predict {predict:.3f} s | {shown}", flush=True
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for each in sys.argv[1:] or LEARNERS:
            learner(each, Path(scratch))
