"""What the scouts' held-out rows say about the complexity that the data can bear."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from evofuzzy.estimator.selection import CLEARLY
from evofuzzy.mamdani.elite import Elite
from evofuzzy.mamdani.problem import Draw, Problem
from evofuzzy.mamdani.sample import TILE_ROWS
from evofuzzy.mamdani.scoring import new_scorer, score

N_FOLDS = 8


def split(draw: Draw, fold: int, seed: np.random.Generator) -> tuple[Draw, Draw]:
    """Up to a tile of rows to learn from, and of rows held out. A draw holds no duplicates."""
    held = np.arange(len(draw.weight)) % N_FOLDS == fold
    kept, held = seed.permutation(np.flatnonzero(~held)), np.flatnonzero(held)
    return draw.take(kept[:TILE_ROWS]), draw.take(held[:TILE_ROWS])


def trusted_complexity(
    problem: Problem, elites: Sequence[Elite], held_out: Sequence[Draw]
) -> float:
    """The greatest complexity whose held-out error is not clearly above the best one's."""
    complexities = np.unique(np.concatenate([elite.archive.members["cost"] for elite in elites]))
    folds = zip(elites, held_out, strict=True)
    errors = np.array([_curve(problem, elite, held, complexities) for elite, held in folds])
    gaps = errors - errors[:, [errors.mean(axis=0).argmin()]]
    losses, noise = gaps.mean(axis=0), gaps.std(axis=0, ddof=1) / math.sqrt(len(elites))
    if losses[0] <= noise[0]:  # nothing does better than the simplest model
        return float(complexities[losses.argmin()])
    trusted = complexities[losses <= CLEARLY * noise].max()
    if trusted == complexities[-1]:
        return math.inf
    return float(trusted * max(1, len(problem.draw.weight) / TILE_ROWS))  # more rows bear more


def _curve(
    problem: Problem, elite: Elite, held: Draw, complexities: NDArray[np.float64]
) -> NDArray[np.float64]:
    """The held-out error of the archive's most accurate model within each complexity."""
    scorer = new_scorer(problem.sample_of(held), problem.space, problem.else_weight)
    errors = np.array([score(chromosome, scorer) for chromosome in elite.chromosomes()])
    places = elite.archive.members["cost"].searchsorted(complexities, side="right") - 1
    return np.asarray(errors[np.maximum(places, 0)] * held.weight.sum())
