"""Scoring many weightings of one rule base in one call, on firing strengths found once."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from evofuzzy.estimator.batch import Batch
from evofuzzy.fuzzy.arrays import Array, Indices
from evofuzzy.fuzzy.outputs.evidence import softmax
from evofuzzy.fuzzy.outputs.kind import Scorer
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
    premises = replace(system.base.premises, weights=np.ones(system.n_rules))
    scorers = _Scorers(premises.log_firing(batch.columns), batch, criterion)
    score = system.output.scorer(system.base, batch.columns, scorers)
    # The ELSE rule or the base comes last, and is not tuned.
    return lambda genomes: score(np.column_stack([genomes, np.ones(len(genomes))]))


class _Scorers(NamedTuple):
    """The protocol `Scorers`, of which a kind of conclusion picks one."""

    log_firing: Array
    batch: Batch
    criterion: Criterion

    def means(self, values: Array, else_weight: float) -> Scorer:
        return _scorer(_score_means, self._rows(else_weight), _by_block(values - self.batch.y))

    def sums(self, values: Array, floor: float, ceiling: float) -> Scorer:
        # The base fires with 1, which no rule exceeds, so that these strengths are not scaled.
        y = to_blocks(self.batch.y, np.float64)
        return _scorer(_score_sums, self._rows(1.0), _by_block(values), y, floor, ceiling)

    def factors(self, logs: Array, farthest: float) -> Scorer:
        logs[:-1] *= np.exp(self.log_firing)

        def half_mse(weights: Array) -> float:
            misses = np.exp(np.clip(weights @ logs, -farthest, farthest)) - self.batch.y
            return float(self.batch.weight @ np.square(misses)) / 2

        return lambda genomes: np.array(list(map(half_mse, genomes)))

    def evidence(self, values: Array, link: Indices, bases: Array) -> Scorer:
        """The probabilities stand in for the degrees."""
        effects = values[:-1] * np.exp(self.log_firing)
        is_for = np.arange(len(bases))[:, None] == link

        def criterion(weights: Array) -> float:
            probabilities = softmax(bases[:, None] + (is_for * weights[:-1]) @ effects)
            return self.criterion.value(probabilities, self.batch.y, self.batch.weight)[0]

        return lambda genomes: np.array(list(map(criterion, genomes)))

    def terms(self, outputs: Sequence[tuple[Array, Array, Indices]]) -> Scorer:
        rows, y = self._rows(0.0), self.batch.y
        targets = to_blocks(y.reshape(len(y), -1).T, np.float64)
        scorers = [
            _scorer(_score_terms, rows, target, terms, n_degrees=len(terms[0]))
            for terms, target in zip(outputs, targets, strict=True)
        ]
        return lambda weights: np.mean([score(weights) for score in scorers], axis=0)

    def classes(self, link: Indices, count: int, by_max: bool, else_weight: float) -> Scorer:
        rows = self._rows(else_weight)
        labels = _by_block(np.arange(count)[:, None] == self.batch.y)
        return _scorer(_score_classes, rows, labels, link, by_max, self.criterion, n_degrees=count)

    def _rows(self, else_weight: float) -> _Rows:
        strengths, log_scale = relative_firing(self.log_firing, else_weight)
        strengths[-1] = np.maximum(strengths[-1], _FAINTEST)
        scale = np.exp(np.maximum(log_scale, -700))
        return _Rows(_by_block(strengths), *to_blocks([scale, self.batch.weight], np.float64))


def _scorer(add_losses: Callable[..., None], *arguments: object, n_degrees: int = 0) -> Scorer:
    """Degrees are scratch space. Each call has its own, since threads share a scorer."""

    def score(weights: Array) -> Array:
        scratch = [empty_blocks(n_degrees, dtype=np.float64)] if n_degrees else []
        add_losses(weights, *arguments, *scratch, scores := np.zeros(len(weights)))
        return scores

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
            scores[genome] += _half_squares(missed / whole, row_weight[block])


@kernel
def _score_sums(
    weights: Array, rows: _Rows, values: Blocks, y: Blocks, low: float, high: float, scores: Array
) -> None:
    for block in range(len(y)):
        firing, concluded = rows.firing[block], values[block]
        for genome in range(len(weights)):
            summed = spread(0.0)
            for rule in range(len(firing)):
                summed += load(firing[rule]) * weights[genome, rule] * load(concluded[rule])
            miss = minimum(maximum(summed, low), high) - load(y[block])
            scores[genome] += _half_squares(miss, rows.weight[block])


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
            scores[genome] += _half_squares(moment / mass - load(y[block]), row_weight[block])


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
def _half_squares(misses: Lanes, row_weight: Blocks) -> Lanes:
    return total(load(row_weight) * misses * misses) / 2


@inlined
def _is_above(a: Lanes, b: Lanes) -> Lanes:
    """1 or 0, without a branch."""
    return minimum(maximum(a - b, 0) * _HUGE * _HUGE, 1)
