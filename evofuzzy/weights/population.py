"""Scoring many weightings of one rule base in one compiled call, on firing strengths found once."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from evofuzzy.estimator.batch import Batch
from evofuzzy.fuzzy.outputs import ClassOutput, TermOutput
from evofuzzy.fuzzy.premises import Indices
from evofuzzy.fuzzy.rulebase import relative_firing
from evofuzzy.fuzzy.shapes import Array
from evofuzzy.fuzzy.system import RuleSystem
from evofuzzy.jit import inlined, kernel
from evofuzzy.lanes import (
    Blocks,
    Lanes,
    empty_blocks,
    load,
    maximum,
    minimum,
    spread,
    store,
    to_blocks,
    total,
)
from evofuzzy.weights.criteria import Criterion

_FAINTEST = 1e-290
_HUGE = 1e300


class Weightings:
    """Call it with a row of rule weights for each genome, to get each one's criterion."""

    def __init__(self, system: RuleSystem, batch: Batch, criterion: Criterion) -> None:
        """`batch` has a column for each input that the system uses. Its own weights are ignored."""
        self._system, self._criterion = system, criterion
        output, base = system.output, system.base
        logs = replace(base.premises, weights=np.ones(system.n_rules)).log_firing(batch.columns)
        strengths, log_scale = relative_firing(logs, output.else_weight)
        strengths[-1] = np.maximum(strengths[-1], _FAINTEST)
        self._firing = _by_block(strengths)
        self._scale = to_blocks(np.exp(np.maximum(log_scale, -700)), np.float64)
        self._weight, self._y = to_blocks(batch.weight, np.float64), batch.y
        if isinstance(output, ClassOutput):
            self._labels = _by_block(np.arange(len(output.classes))[:, None] == batch.y)
            self._concluded = output.concluded(system.rules)
        elif not isinstance(output, TermOutput):
            self._misses = _by_block(output.values(base, batch.columns) - batch.y)

    def __call__(self, genomes: Array) -> Array:
        output, scores = self._system.output, np.zeros(len(genomes))
        weights = np.column_stack([genomes, np.ones(len(genomes))])
        if isinstance(output, ClassOutput):
            degrees = empty_blocks(len(output.classes), dtype=np.float64)
            rows = self._firing, self._scale, self._labels, self._weight
            _score_classes(
                weights,
                *rows,
                self._concluded,
                output.aggregation == "max",
                *self._criterion,
                degrees,
                scores,
            )
            return scores
        if not isinstance(output, TermOutput):
            _score_means(weights, self._firing, self._misses, self._weight, scores)
            return scores / 2
        for terms, y in zip(
            output.terms(self._system.rules), self._y.reshape(len(self._y), -1).T, strict=True
        ):
            rows = self._firing, self._scale, to_blocks(y, np.float64), self._weight
            _score_terms(
                weights, *rows, *terms, empty_blocks(len(terms.core), dtype=np.float64), scores
            )
        return scores / (2 * len(output.variables))


def _by_block(rows: NDArray[np.generic]) -> Blocks:
    """`[block, rule, lane]`, so that a block stays in cache for a whole population."""
    return to_blocks(to_blocks(rows, np.float64).swapaxes(0, 1), np.float64)[:, :, 0]


@kernel
def _score_means(
    weights: Array, firing: Blocks, misses: Blocks, row_weight: Blocks, scores: Array
) -> None:
    for block in range(len(firing)):
        for genome in range(len(weights)):
            missed, whole = spread(0.0), spread(_FAINTEST * 1e-10)
            for rule in range(firing.shape[1]):
                strength = load(firing[block, rule]) * weights[genome, rule]
                missed += strength * load(misses[block, rule])
                whole += strength
            miss = missed / whole
            scores[genome] += total(load(row_weight[block]) * miss * miss)


@kernel
def _score_terms(
    weights: Array,
    firing: Blocks,
    scale: Blocks,
    y: Blocks,
    row_weight: Blocks,
    core: Array,
    width: Array,
    link: Indices,
    degrees: Blocks,
    scores: Array,
) -> None:
    for block in range(len(firing)):
        cap = 1 / maximum(load(scale[block]), _FAINTEST)
        for genome in range(len(weights)):
            _gather_degrees(weights[genome], firing[block], link, False, degrees)
            moment, mass = spread(0.0), spread(_FAINTEST * 1e-10)
            for term in range(len(core)):
                part = minimum(load(degrees[term]), cap) * width[term]
                moment += part * core[term]
                mass += part
            miss = moment / mass - load(y[block])
            scores[genome] += total(load(row_weight[block]) * miss * miss)


@kernel
def _score_classes(
    weights: Array,
    firing: Blocks,
    scale: Blocks,
    labels: Blocks,
    row_weight: Blocks,
    concluded: Indices,
    by_max: bool,
    per_error: float,
    per_distance: float,
    penalty: float,
    degrees: Blocks,
    scores: Array,
) -> None:
    for block in range(len(firing)):
        for genome in range(len(weights)):
            _gather_degrees(weights[genome], firing[block], concluded, by_max, degrees)
            distance, highest, right = spread(0.0), spread(0.0), spread(0.0)
            for label in range(len(degrees)):
                degree, is_label = load(degrees[label]), load(labels[block, label])
                gap = degree * load(scale[block]) - is_label
                distance += gap * gap
                right += _is_above(degree, highest) * (is_label - right)
                highest = maximum(highest, degree)
            wrong = 1 - right
            loss = per_error * wrong + distance * (per_distance + penalty * wrong)
            scores[genome] += total(load(row_weight[block]) * loss)


@inlined
def _gather_degrees(
    weights: Array, firing: Blocks, link: Indices, by_max: bool, degrees: Blocks
) -> None:
    for group in range(len(degrees)):
        store(degrees[group], spread(0.0))
    for rule in range(len(firing)):
        if weights[rule]:
            strength, degree = load(firing[rule]) * weights[rule], load(degrees[link[rule]])
            store(degrees[link[rule]], maximum(degree, strength) if by_max else degree + strength)


@inlined
def _is_above(a: Lanes, b: Lanes) -> Lanes:
    """1 or 0, without a branch."""
    return minimum(maximum(a - b, 0) * _HUGE * _HUGE, 1)
