"""Finding the few targets that can only be slips, so that a squared error does not chase them.

A far target may also be the top of a long tail, or a great effect of the inputs. Those belong to
the mean. So a row is judged by what rules can make of it, and by the tail of their other misses.
"""

import warnings
from collections.abc import Callable
from dataclasses import replace
from typing import Any, TypeAlias

import numpy as np
from scipy import special, stats

from evofuzzy.additive.terms import columns_of, terms_of
from evofuzzy.errors import WildTargetWarning
from evofuzzy.estimator.training import TrainingSet
from evofuzzy.fuzzy.arrays import Array, Indices
from evofuzzy.fuzzy.columns import checked_weights
from evofuzzy.fuzzy.rulebase import RuleBase
from evofuzzy.fuzzy.rules import Line
from evofuzzy.fuzzy.variables import Nominal
from evofuzzy.hedge.sample import LEAST_ROWS, TILE_ROWS

MOST_WILD = 3
"""More such rows are a feature of the table."""
APART = 1.5
"""A suspect lies this many times as far from the median as any ordinary target. So does the end of
a tail, beside the tenth farthest."""
WORSE = 3.0
"""With the skew taken away, a wild target is missed by this many times the worst other miss."""
CHANCE = 0.01
"""The tail of the other misses gives a wild target's in less than this share of tables."""
_DEGREES, _SCALES = np.meshgrid(np.geomspace(1, 50, 12), np.geomspace(0.5, 2, 15))
"""Student's distributions, from Cauchy's to about the normal, and factors on a guessed scale."""

Pilot: TypeAlias = Callable[[TrainingSet], RuleBase]
"""Rules that suit some rows. Their effects do not matter."""


def without_wild(data: TrainingSet, sample_weight: Any, pilot: Pilot) -> tuple[Indices, Any]:
    """The wild rows' places among those that the user gave, and weights that leave them out."""
    if not len(wild := wild_rows(data, pilot)):
        return wild, sample_weight
    n_given = len(data.y if sample_weight is None else sample_weight)
    weight = checked_weights(sample_weight, n_given).copy()
    places = np.flatnonzero(weight)[wild]
    weight[places] = 0
    warnings.warn(WildTargetWarning(_notice(data, wild), places.tolist()), stacklevel=3)
    return places, weight


def wild_rows(data: TrainingSet, pilot: Pilot) -> Indices:
    """Most tables have no suspect, and then need no pilot."""
    if len(data.y) < MOST_WILD + LEAST_ROWS:
        return np.zeros(0, np.intp)
    distances = abs(data.y - np.median(data.y))
    farthest = np.argpartition(-distances, range(MOST_WILD + LEAST_ROWS))[: MOST_WILD + LEAST_ROWS]
    top = distances[farthest]
    gaps = np.flatnonzero(top[:MOST_WILD] > APART * top[1 : MOST_WILD + 1])
    if not (len(gaps) and top[-1]):  # where about all targets are alike, the rest are the news
        return np.zeros(0, np.intp)
    judged = np.zeros(len(data.y), bool)
    judged[:: 1 + len(judged) // TILE_ROWS] = judged[farthest] = True
    rows = np.flatnonzero(judged)
    suspects = rows.searchsorted(farthest[: gaps[-1] + 1])
    return np.sort(rows[_unexplained(data.take(judged), suspects, pilot)])


def _unexplained(data: TrainingSet, suspects: Indices, pilot: Pilot) -> Indices:
    is_ordinary = ~np.isin(np.arange(len(data.y)), suspects)
    distances = np.sort(abs(data.y - np.median(data.y))[is_ordinary])
    has_tail = distances[-1] > APART * distances[-LEAST_ROWS]  # which tiers, say, have not
    y = _unskewed(data.y, suspects) if has_tail else data.y
    design = _design(data, y.clip(y[is_ordinary].min(), y[is_ordinary].max()), pilot)
    on_both_scales = np.stack([y, data.y], axis=1)
    fits = design @ np.linalg.lstsq(design[is_ordinary], on_both_scales[is_ordinary])[0]
    misses, plain = abs(on_both_scales - fits).T
    inputs = _with_levels_as_flags(data, suspects)
    causes, kept = np.hstack([inputs, design]), np.ones(len(y), bool)
    for row in suspects:  # farthest first, since a wild target drags the lines
        alike = (at for at in suspects if at != row and _goes_halfway(data.y[at], data.y, row))
        kept[row] = (
            misses[row] <= WORSE * misses[is_ordinary].max()
            or (has_tail and _chance_of(plain[row], plain[is_ordinary], len(suspects)) > CHANCE)
            or _goes_halfway(fits[row, 0], y, row)
            or _goes_halfway(_on_each(causes[kept], data.y[kept], causes[row]), data.y, row)
            or any(_singled_out(inputs[[row, other]], inputs[is_ordinary]) for other in alike)
        )
    return np.flatnonzero(~kept)


def _design(data: TrainingSet, y: Array, pilot: Pilot) -> Array:
    """`[row, term]`, of the rules that suit these targets."""
    output = replace(data.output, low=float(y.min()), high=float(y.max()))
    base = pilot(replace(data, y=y, outputs=(output,)))
    lines = [rule.conclusion for rule in base.rules if isinstance(rule.conclusion, Line)]
    return columns_of(base, list(terms_of(base, lines, data.X)), data.X, n_starts=1).T


def _unskewed(y: Array, suspects: Indices) -> Array:
    """On the scale, from linear to logarithmic, on which the other targets are least skewed."""

    def skew(values: Array) -> float:
        offsets = (values - values.mean()) / np.ptp(values)
        return float(np.mean((offsets / offsets.std()) ** 3))

    ordinary = np.delete(y, suspects)
    short_end = ordinary.min() if skew(ordinary) > 0 else ordinary.max()
    shares = (y - short_end) / np.ptp(ordinary)
    scales = (np.arcsinh(shares / bend) for bend in np.geomspace(1e-3, 1e3, 25))
    return np.asarray(min(scales, key=lambda scaled: abs(skew(np.delete(scaled, suspects)))))


def _chance_of(miss: float, ordinary: Array, n_suspects: int) -> float:
    """That a table has a miss so large: a mean over tails, each by how well it fits the others.

    Of the suspects it is only taken as known that they lie beyond those.
    """
    worst = ordinary.max() + np.finfo(float).eps * miss + np.finfo(float).tiny
    # Where most rows are met exactly, the scale is that at which the longest tail gives the worst.
    scale = max(np.quantile(ordinary, 0.6), worst / len(ordinary))
    tails = stats.t(_DEGREES, scale=scale * _SCALES)
    fit = tails.logpdf(ordinary[:, None, None]).sum(axis=0) + n_suspects * tails.logsf(worst)
    return float(len(ordinary) * np.sum(special.softmax(fit) * 2 * tails.sf(miss)))


def _with_levels_as_flags(data: TrainingSet, suspects: Indices) -> Array:
    """The numeric inputs, and a flag for each level that a suspect has. A code is no quantity."""
    is_nominal = np.array([isinstance(each, Nominal) for each in data.inputs])
    codes = data.X[:, is_nominal]
    return np.hstack([data.X[:, ~is_nominal], *(codes == codes[row] for row in suspects)])


def _singled_out(rows: Array, others: Array) -> bool:
    """Whether two conditions hold on these rows, and together on no other. Slips fall anywhere."""
    holds = np.hstack([others >= rows.min(axis=0), others <= rows.max(axis=0)])
    narrowest = holds[:, holds.sum(axis=0).argmin()]
    return not holds[narrowest].any(axis=0).all()


def _on_each(causes: Array, y: Array, row: Array) -> Array:
    """What a line on each column alone predicts for a row that it was fitted to.

    That finds a cause which the ordinary rows hardly show, such as a rare flag.
    """
    middle = causes.mean(axis=0)
    squares = np.square(causes - middle).sum(axis=0)
    slopes = (y - y.mean()) @ (causes - middle) / np.where(squares, squares, 1)
    return np.asarray(y.mean() + slopes * (row - middle))


def _goes_halfway(predictions: Array, y: Array, row: int) -> bool:
    """Whether any does, from the median to the row's target."""
    return bool(np.max((predictions - np.median(y)) / (y[row] - np.median(y))) > 0.5)


def _notice(data: TrainingSet, wild: Indices) -> str:
    others, values = np.delete(data.y, wild), " or ".join(f"{each:.12g}" for each in data.y[wild])
    rows = "the row" if len(wild) == 1 else f"the {len(wild)} rows"
    return (
        f"left out {rows} where {data.output.name!r} is {values}: all others lie from "
        f"{others.min():g} to {others.max():g}, and no rule explains the gap. If that is no "
        "mistake, set drop_wild=False and fit again"
    )
