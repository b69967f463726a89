"""MARS as R's `earth` fits it, with every model of its pruning path."""

import shutil
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple, Self

import numpy as np
from sklearn.base import BaseEstimator, RegressorMixin

from evofuzzy.errors import InputError
from evofuzzy.fuzzy.arrays import Array
from evofuzzy.fuzzy.columns import checked_weights

_PROGRAM = """
given <- as.numeric(commandArgs(TRUE))
rows <- matrix(readBin("rows", "double", given[1] * given[2]), given[1], byrow = TRUE)
weights <- if (sd(rows[, 2]) > 0) rows[, 2]
model <- earth::earth(
  rows[, -(1:2), drop = FALSE], rows[, 1], weights = weights,
  degree = given[3], nk = given[4], thresh = given[5], nprune = given[6]
)
for (part in c("dirs", "cuts", "prune.terms", "selected.terms")) {
  writeBin(as.double(t(model[[part]])), part)
}
"""
_LINEAR = 2
"""In `dirs`, beside 1 and -1 for the two sides of a hinge, and 0."""


class Splines(NamedTuple):
    """A sum of products of hinges."""

    sides: Array
    """`[term, input]`."""
    knots: Array
    coefficients: Array

    def predict(self, X: Any) -> Array:
        return _terms(np.asarray(X, float), self.sides, self.knots) @ self.coefficients


class MarsFront(RegressorMixin, BaseEstimator):  # type: ignore[misc]
    """The settings are earth's. It selects a model by generalised cross-validation."""

    def __init__(
        self, *, degree: int = 2, nk: int = 101, thresh: float = 1e-5, nprune: int = 31
    ) -> None:
        self.degree = degree
        self.nk = nk
        self.thresh = thresh
        self.nprune = nprune

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        X, y, weight = np.asarray(X, float), np.asarray(y), checked_weights(sample_weight, len(y))
        sides, knots, path, selected = self._run_earth(np.column_stack([y, weight, X]))
        sides, knots = sides.reshape(-1, X.shape[1]), knots.reshape(-1, X.shape[1])
        terms, root = _terms(X, sides, knots), np.sqrt(weight)
        self.path_, self.selected_ = [], len(selected) - 1
        for size, numbers in enumerate(path.reshape(-1, int(np.sqrt(len(path)))), 1):
            own = numbers[:size].astype(int) - 1
            coefficients = np.linalg.lstsq(terms[:, own] * root[:, None], y * root)[0]
            self.path_.append(Splines(sides[own], knots[own], coefficients))
        return self

    def predict(self, X: Any) -> Array:
        return self.path_[self.selected_].predict(X)

    def _run_earth(self, rows: Array) -> list[Array]:
        advice = "MARS needs R and its package earth, which Debian calls r-cran-earth"
        if not (program := shutil.which("Rscript")):
            raise InputError(advice)
        numbers = *rows.shape, self.degree, self.nk, self.thresh, self.nprune
        with TemporaryDirectory() as folder:
            rows.tofile(Path(folder, "rows"))
            Path(folder, "fit.R").write_text(_PROGRAM)
            command = [program, "--vanilla", "fit.R", *map(str, map(float, numbers))]
            done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
            if done.returncode:
                raise InputError(f"{advice}. R said: {' '.join(done.stderr.split())}")
            parts = "dirs", "cuts", "prune.terms", "selected.terms"
            return [np.fromfile(Path(folder, part)) for part in parts]


def _terms(X: Array, sides: Array, knots: Array) -> Array:
    terms = np.ones((len(X), len(sides)), order="F")
    for term, column in np.argwhere(sides):
        side, cells = sides[term, column], X[:, column]
        hinge = np.maximum(side * (cells - knots[term, column]), 0)
        terms[:, term] *= cells if side == _LINEAR else hinge
    return terms
