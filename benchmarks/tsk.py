"""ANFIS and fuzzy c-means beside their peers, and two known series: python -m benchmarks.tsk DATA

DATA is the folder that holds `series/`.
"""

from benchmarks.timing import best_time, first_fold, made_up, timed  # isort: skip

import sys
from pathlib import Path

import anfis_toolbox
import numpy as np
import pandas as pd
import skfuzzy
from sklearn.linear_model import LinearRegression

import evofuzzy as ef
from evofuzzy.fuzzy.measures import half_mse
from evofuzzy.tsk.c_means import FuzzyClusters


def anfis():
    train = first_fold("ele-2")[0]
    X = (train.X - train.X.mean()) / train.X.std()
    y = train.y / train.y.std()
    seconds, peer = timed(
        lambda: anfis_toolbox.ANFISRegressor(n_mfs=2).fit(X.to_numpy(), y.to_numpy())
    )
    error = half_mse(y, peer.predict(X.to_numpy()))
    curve = ef.ANFISRegressor(init="grid").fit(X, y).learning_curve_["train_half_mse"]
    epochs = int(curve.index[curve <= error][0])
    ours = best_time(lambda: ef.ANFISRegressor(init="grid", max_epochs=epochs).fit(X, y))
    print(
        f"anfis-toolbox: {error * train.y.var():,.0f} in {seconds:.1f} s; ours after {epochs} epochs, {seconds / ours:.0f}× sooner"
    )


def c_means():
    points = made_up(20_000, 8)[0] ** 3
    start = points[:10] + 0.01
    memberships = FuzzyClusters(start, 0, 0).memberships(points).T
    seconds, peer = timed(lambda: skfuzzy.cmeans(points.T, 10, 2, 0, 101, init=memberships))
    ours = best_time(lambda: ef.fuzzy_c_means(points, 10, init=start, max_iter=peer[5], tol=0))
    gap = np.abs(
        ef.fuzzy_c_means(points, 10, init=start, max_iter=peer[5], tol=0).centres - peer[0]
    ).max()
    print(
        f"c-means: {ours / peer[5] * 1e3:.2f} ms an iteration, {seconds / ours:.0f}× scikit-fuzzy, centres within {gap:.0e}"
    )


def series(folder):
    x, t = np.loadtxt(folder / "mgdata.dat")[:, 1], np.arange(118, 1118)
    X, y = np.column_stack([x[t - lag] for lag in (18, 12, 6, 0)]), x[t + 6]
    for optimizer in "lm", "hybrid", "backprop":
        model = ef.ANFISRegressor(init="grid", shape="bell", optimizer=optimizer).fit(
            X[:500], y[:500]
        )
        print(
            f"Mackey-Glass, {optimizer}: test NDEI {np.sqrt(1 - model.score(X[500:], y[500:])):.5f}"
        )
    gas = pd.read_csv(folder / "gas-furnace.csv")
    X = pd.concat({f"{c}-{lag}": gas[c].shift(lag) for c in gas for lag in (1, 2, 3)}, axis=1)[3:]
    y = gas["CO2"][3:]
    for model in LinearRegression(), ef.TwoStageRegressor():
        tested = 2 * half_mse(y[146:], model.fit(X[:146], y[:146]).predict(X[146:]))
        print(
            f"gas furnace, {model!r}: fitted MSE {2 * half_mse(y, model.fit(X, y).predict(X)):.4f}, half split {tested:.3f}"
        )


if __name__ == "__main__":
    ef.fuzzy_c_means([[0.0], [1.0]], 2)
    anfis()
    c_means()
    series(Path(sys.argv[1], "series"))
