"""Scoring many weightings of one rule base in one compiled call, on firing strengths found once."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from evofuzzy.estimator.batch import Batch
from evofuzzy.fuzzy.arrays import Array, Indices
from evofuzzy.fuzzy.outputs import ClassOutput, TermOutput
from evofuzzy.fuzzy.outputs.terms import Terms
from evofuzzy.fuzzy.rulebase import relative_firing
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

Scorer = Callable[[Array], Array]
_FAINTEST = 1e-290
_HUGE = 1e300


class _Rows(NamedTuple):
    firing: Blocks
    """Without weights, over each row's greatest strength."""
    scale: Blocks
    """That greatest strength."""
    weight: Blocks


def weighting_scorer(system: RuleSystem, batch: Batch, criterion: Criterion) -> Scorer:
    """From a row of rule weights for each genome, to each one's criterion.

    `batch` has a column for each input that the system uses. The system's own weights are ignored.
    """
    output, premises = system.output, replace(system.base.premises, weights=np.ones(system.n_rules))
    strengths, log_scale = relative_firing(premises.log_firing(batch.columns), output.else_weight)
    strengths[-1] = np.maximum(strengths[-1], _FAINTEST)
    scale = np.exp(np.maximum(log_scale, -700))
    rows = _Rows(_by_block(strengths), *to_blocks([scale, batch.weight], np.float64))
    if isinstance(output, ClassOutput):
        score = _for_classes(output, output.concluded(system.rules), batch.y, criterion, rows)
    elif isinstance(output, TermOutput):
        score = _for_terms(output.terms(system.rules), batch.y, rows)
    else:
        score = _for_means(output.values(system.base, batch.columns) - batch.y, rows)
    return lambda genomes: score(np.column_stack([genomes, np.ones(len(genomes))]))


def _for_means(misses: Array, rows: _Rows) -> Scorer:
    blocks = _by_block(misses)

    def score(weights: Array) -> Array:
        _score_means(weights, rows, blocks, squares := np.zeros(len(weights)))
        return squares / 2

    return score


def _for_terms(outputs: list[Terms], y: Array, rows: _Rows) -> Scorer:
    targets = to_blocks(y.reshape(len(y), -1).T, np.float64)

    def score(weights: Array) -> Array:
        squares = np.zeros(len(weights))
        for terms, target in zip(outputs, targets, strict=True):
            degrees = empty_blocks(len(terms.core), dtype=np.float64)
            _score_terms(weights, rows, target, terms, degrees, squares)
        return squares / (2 * len(outputs))

    return score


def _for_classes(
    output: ClassOutput, concluded: Indices, y: Array, criterion: Criterion, rows: _Rows
) -> Scorer:
    labels = _by_block(np.arange(len(output.classes))[:, None] == y)
    degrees = empty_blocks(len(output.classes), dtype=np.float64)
    by_max = output.aggregation == "max"

    def score(weights: Array) -> Array:
        losses = np.zeros(len(weights))
        _score_classes(weights, rows, labels, concluded, by_max, criterion, degrees, losses)
        return losses

    return score


def _by_block(rows: NDArray[np.generic]) -> Blocks:
    """`[block, rule, lane]`, so that a block stays in cache for a whole population."""
    return to_blocks(to_blocks(rows, np.float64).swapaxes(0, 1), np.float64)[:, :, 0]


@kernel
def _score_means(weights: Array, rows: _Rows, misses: Blocks, scores: Array) -> None:
    firing, _, row_weight = rows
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
    weights: Array, rows: _Rows, y: Blocks, terms: Terms, degrees: Blocks, scores: Array
) -> None:
    firing, scale, row_weight = rows
    core, width, link = terms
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
    rows: _Rows,
    labels: Blocks,
    concluded: Indices,
    by_max: bool,
    criterion: Criterion,
    degrees: Blocks,
    scores: Array,
) -> None:
    firing, scale, row_weight = rows
    per_error, per_distance, penalty = criterion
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
