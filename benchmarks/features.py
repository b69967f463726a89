"""Additive rules and all that follows a fit, by shape: python -m benchmarks.features [SHAPE ...]

It prints a table of processor seconds, and takes about three minutes. Commands run inside the
process, without the start-up, second fit and pictures that `commands` times. A shape is rows,
inputs, levels and classes, as in 2000x10x10x100; with 0 classes the target is a number.
"""

from benchmarks.timing import python, timed  # isort: skip

import io
import json
import sys
import tempfile
import time
import warnings
from contextlib import redirect_stderr, redirect_stdout
from functools import partial
from itertools import chain, pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor

import evofuzzy as ef
from benchmarks.reading import heading, row
from benchmarks.sweep import heating
from evofuzzy.cli.main import app
from evofuzzy.report.fit import write_report

MOST_BOOSTED_LEVELS = 255


class Shape(NamedTuple):
    rows: int = 2_000
    inputs: int = 10
    levels: int = 10
    classes: int = 0

    def __str__(self):
        return "x".join(map(str, self))


BASE = Shape()
TENFOLD = (
    Shape(rows=20_000),
    Shape(inputs=100),
    Shape(levels=100),
    Shape(classes=3),
    Shape(classes=30),
)
LARGE = (
    Shape(rows=200_000),
    Shape(inputs=1_000),
    Shape(rows=20_000, levels=1_000),
    Shape(rows=20_000, classes=3),
)
"""To keep the run short, these get only the default fit."""


def table(shape):
    """Six inputs and the level bend and cross to make the target; the others are idle."""
    seed = np.random.default_rng(0)
    X = pd.DataFrame(seed.normal(size=(shape.rows, shape.inputs - 1)).round(3)).add_prefix("x")
    codes = (shape.levels * seed.random(shape.rows) ** 2).astype(int)
    parts = [X.x0, X.x1.abs(), np.tanh(2 * X.x2), X.x3.clip(0) * (X.x4 > 0), np.sin(X.x5)]
    parts = np.column_stack([*parts, seed.normal(0, 0.7, shape.levels)[codes]])
    X = X.assign(x1=X.x1.mask(seed.random(shape.rows) < 0.01), site=[f"s{c}" for c in codes])
    if not shape.classes:
        return X, pd.Series(np.exp(0.2 * seed.normal(parts.sum(axis=1), 0.5)).round(4), name="y")
    evidence = 2 * (parts - parts.mean(axis=0)) @ seed.normal(size=(6, shape.classes))
    winners = (evidence + seed.gumbel(size=evidence.shape)).argmax(axis=1)
    return X, pd.Series([f"c{winner}" for winner in winners], name="y")


def boost(shape, X, y):
    kind = HistGradientBoostingClassifier if shape.classes else HistGradientBoostingRegressor
    sites = X.site.astype("category")
    sites = sites.cat.codes if shape.levels > MOST_BOOSTED_LEVELS else sites
    kind(random_state=0).fit(X.assign(site=sites), y)


def other_fits(shape, learner, X, y):
    yield "with row weights", lambda: learner().fit(X, y, 1 + X.x6.abs())
    if shape.classes:
        yield "with class weights", lambda: learner(class_weight="balanced").fit(X, y)
    else:
        yield "with Huber's loss", lambda: learner(loss="huber").fit(X, y)
        yield "with Poisson's", lambda: learner(loss="poisson").fit(X, y)
        yield "with monotone inputs", lambda: learner(monotonic_cst={"x0": 1, "x2": 1}).fit(X, y)


def library_steps(shape, X, y, folder, **settings):
    kind = ef.AdditiveClassifier if shape.classes else ef.AdditiveRegressor
    learner = partial(kind, random_state=0, **settings)
    model, saved = learner(), folder / "model.json"
    yield "boosting's fit", lambda: boost(shape, X, y)
    yield "fit", lambda: model.fit(X, y)
    if shape not in LARGE:
        yield from other_fits(shape, learner, X, y)
    system, data = model.system_, ef.Dataset("made up", X, y)
    unsure = "predict_proba" if shape.classes else "predict_interval"
    for name in "predict", unsure, "doubts", "importances":
        yield name, partial(getattr(system, name), X)
    yield "explain", lambda: str(system.explain(X.head(1)))
    yield "score", lambda: system.score(X, y)
    yield "assess", lambda: system.assess(X, y).to_frame()
    for function in ef.rule_table, ef.readability, ef.refit:
        yield function.__name__, partial(function, system, X, y)
    yield "save", lambda: ef.save(model, saved)
    yield "load", lambda: ef.load(saved)
    for suffix in ".sql", ".xlsx", ".c", ".py", *[".fis"] * (not shape.classes):
        yield suffix, partial(ef.export, system, folder / f"model{suffix}")
    yield "the page", lambda: write_report(folder, model.front_, data, None)


def command_steps(shape, X, y, folder):
    X.assign(y=y).to_csv(data := folder / "rows.csv", index=False)
    out = folder / "fit"
    yield "`fit`", command("fit", data, "--out", out, "--no-holdout", "--no-plots")
    yield "`predict`", command("predict", out, data, *["--interval=0.9"] * (not shape.classes))
    for name in "score", "show", "explain":
        yield f"`{name}`", command(name, out, data)
    yield "`refit`", command("refit", out, data, "--out", folder / "refit")
    yield "`export`", command("export", out, folder / "fit.sql")
    if shape._replace(rows=BASE.rows) == BASE:
        series, out = heating(shape.rows + 24), folder / "forecast"
        series[:-24].to_csv(data, index=False)
        yield "`forecast`", command("forecast", data, "--known", "outside", "--out", out)
        series.assign(heat=series.heat[:-24]).to_csv(data, index=False)
        yield "`forecast --model`", command("forecast", data, "--model", out)
        yield "`report`", command("report", out)


def command(*arguments):
    def run():
        with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
            app(list(map(str, arguments)), standalone_mode=False)

    return run


def measured(shape, folder):
    """A tiny table goes first, so that no figure includes compiling or loading a kernel."""
    tiny = Shape(rows=100, classes=min(shape.classes, 3))
    for name, work in library_steps(tiny, *table(tiny), folder, max_evaluations=1_000):
        if name != ".xlsx":
            work()
    X, y = table(shape)
    steps = chain(library_steps(shape, X, y, folder), command_steps(shape, X, y, folder))
    return {name: timed(work, time.process_time)[0] for name, work in steps}


def print_table(shapes):
    """Each shape has a process of its own, for its peak memory."""
    columns, names = [], []
    for shape in shapes:
        done = python("-m", "benchmarks.features", "--one", shape)
        columns.append(json.loads(done.printed) | {"Peak MB": round(done.megabytes)})
        for before, name in pairwise([None, *columns[-1]]):
            if name not in names:
                names.insert(names.index(before) + 1 if before else 0, name)
    heading("Rows", *(shape.rows for shape in shapes))
    for field in Shape._fields[1:]:
        row(field.capitalize(), *(getattr(shape, field) or "" for shape in shapes))
    for name in names:
        row(name, *(column.get(name, "") for column in columns))


if __name__ == "__main__":
    asked = [Shape(*map(int, each.split("x"))) for each in sys.argv[1:] if each != "--one"]
    if "--one" in sys.argv:
        with tempfile.TemporaryDirectory() as scratch, warnings.catch_warnings(action="ignore"):
            print(json.dumps(measured(*asked, Path(scratch))))
    else:
        print_table(asked or (BASE, *TENFOLD, *LARGE))
