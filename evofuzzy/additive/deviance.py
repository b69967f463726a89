"""What a model's sums cost under each loss, and the parabola that stands in for it near them.

The regression only ever minimises a parabola. For a squared error that is the loss itself; for
the others it is laid anew as the model moves, which is iteratively reweighted least squares.
A `Curve` is passed on its own, so that where it is None numba compiles nothing of it.
"""

import math
from typing import NamedTuple

import numpy as np

from evofuzzy.jit import compiled, inlined
from evofuzzy.lanes import Blocks, Lanes, load, maximum, minimum, root, spread, store, total

HUBER, POISSON, SOFTMAX = range(3)
FARTHEST_LOG = 30.0
_EXP_SERIES = tuple(np.float32(1 / math.factorial(order)) for order in range(7, -1, -1))
_ATANH_SERIES = tuple(np.float32(1 / order) for order in range(13, 0, -2))


class Outcome(NamedTuple):
    """Each is `[output, block]`."""

    sums: Blocks
    means: Blocks
    """What the sums predict."""
    residuals: Blocks
    """Half the deviance's downward slope. For over two classes, a last one tells hard rows."""


class PerRow(NamedTuple):
    labels: Blocks
    """`[output, block]`."""
    weight: Blocks
    outward: Blocks
    """The sign of going past the clamped end on which a row sits, or 0."""
    curvature: Blocks
    """`[output, block]`, with the row's weight in it."""
    signed: Blocks
    """`[output, block]`: random numbers whose products are on average the curvature."""


class Curve(NamedTuple):
    """A loss that is no parabola."""

    kind: int
    reach: float
    """The miss past which Huber's loss is straight."""
    saturated: float
    """What is left of the sum of the rows' losses if each is predicted exactly."""
    signs: Blocks
    shares: Blocks
    """Over two classes take from each other's curvature, each by its probability."""
    trial: Outcome
    """That of a move which is not yet accepted."""


@compiled
def deviance(curve: Curve | None, rows: PerRow, outcome: Outcome) -> float:
    """Fill in the outcome from its sums."""
    losses = spread(np.float32(0))
    for block in range(len(rows.weight)):
        losses += _losses(curve, rows, outcome, block) * load(rows.weight[block])
    if curve is None:
        return float(total(losses))
    return float(max(total(losses) - curve.saturated, 0.0))


@compiled
def lay_parabola(curve: Curve, rows: PerRow, outcome: Outcome) -> None:
    for block in range(len(rows.weight)):
        if len(rows.labels) > 1:
            _lay_for_classes(curve, rows, outcome, block)
            continue
        bend = load(outcome.means[0, block])
        if curve.kind == HUBER:
            miss = _miss(rows, outcome, block)
            bend = curve.reach / maximum(maximum(miss, 0 - miss), curve.reach)
        elif curve.kind == SOFTMAX:
            bend *= 1 - bend
        bend *= load(rows.weight[block])
        store(rows.curvature[0, block], bend)
        store(rows.signed[0, block], root(bend) * load(curve.signs[0, block]))


@compiled
def aim(curve: Curve | None, rows: PerRow, outcome: Outcome, target: Blocks) -> None:
    """Write the lowest point of each row's parabola, times its curvature."""
    for block in range(len(rows.weight)):
        level = spread(np.float32(0))
        if curve is not None:
            for output in range(len(target)):
                level += load(curve.shares[output, block]) * load(outcome.sums[output, block])
        for output in range(len(target)):
            lead = load(outcome.sums[output, block]) - level
            pull = load(outcome.residuals[output, block])
            store(target[output, block], pull + load(rows.curvature[output, block]) * lead)


@inlined
def _losses(curve: Curve | None, rows: PerRow, outcome: Outcome, block: int) -> Lanes:
    if curve is None:
        pull = _miss(rows, outcome, block)
        losses = pull * pull
    elif curve.kind == HUBER:
        miss = _miss(rows, outcome, block)
        pull = minimum(maximum(miss, -curve.reach), curve.reach)
        losses = pull * (2 * miss - pull)
    elif curve.kind == POISSON:
        label = load(rows.labels[0, block])
        logs = minimum(load(outcome.sums[0, block]), FARTHEST_LOG)
        mean = _exp(logs)
        store(outcome.means[0, block], mean)
        pull, losses = label - mean, 2 * (mean - label * logs)
    else:
        return _softmax(rows, outcome, block)
    store(outcome.residuals[0, block], pull * load(rows.weight[block]))
    return losses


@inlined
def _miss(rows: PerRow, outcome: Outcome, block: int) -> Lanes:
    miss = load(rows.labels[0, block]) - load(outcome.sums[0, block])
    outward = load(rows.outward[block])
    return miss + outward * maximum(0 - miss * outward, 0)


@inlined
def _softmax(rows: PerRow, outcome: Outcome, block: int) -> Lanes:
    """Of two classes only the second has a sum, and the first stays at 0."""
    n_outputs, top = len(rows.labels), load(outcome.sums[0, block])
    for output in range(1, n_outputs):
        top = maximum(top, load(outcome.sums[output, block]))
    whole = earned = hardness = spread(np.float32(0))
    if n_outputs == 1:
        top = maximum(top, 0)
        whole = _exp(0 - top)
    for output in range(n_outputs):
        own = load(outcome.sums[output, block])
        part = _exp(own - top)
        store(outcome.means[output, block], part)
        whole, earned = whole + part, earned + own * load(rows.labels[output, block])
    scale = 1 / whole
    for output in range(n_outputs):
        share = load(outcome.means[output, block]) * scale
        store(outcome.means[output, block], share)
        pull = (load(rows.labels[output, block]) - share) * load(rows.weight[block])
        store(outcome.residuals[output, block], pull)
        hardness = maximum(hardness, pull)
    if n_outputs > 1:
        store(outcome.residuals[-1, block], hardness)
    return 2 * (top - earned + _log(whole))


@inlined
def _lay_for_classes(curve: Curve, rows: PerRow, outcome: Outcome, block: int) -> None:
    """The curvature is diag(p) - p pᵀ, of which a root is diag(√p) - p √pᵀ."""
    weight, common = load(rows.weight[block]), spread(np.float32(0))
    for output in range(len(rows.labels)):
        common += root(load(outcome.means[output, block])) * load(curve.signs[output, block])
    for output in range(len(rows.labels)):
        share = load(outcome.means[output, block])
        store(curve.shares[output, block], share)
        store(rows.curvature[output, block], weight * share)
        own = root(share) * load(curve.signs[output, block])
        store(rows.signed[output, block], root(weight) * (own - share * common))


@inlined
def _exp(x: Lanes) -> Lanes:
    """To five digits: the series for a 64th of x, squared six times."""
    result = _polynomial(_EXP_SERIES, maximum(x, -FARTHEST_LOG) * (1 / 64))
    for _ in range(6):
        result *= result
    return result


@inlined
def _log(x: Lanes) -> Lanes:
    """From 1 to 100: the series of atanh, for the fourth root."""
    near = root(root(x))
    ratio = (near - 1) / (near + 1)
    return 8 * ratio * _polynomial(_ATANH_SERIES, ratio * ratio)


@inlined
def _polynomial(coefficients: tuple[np.float32, ...], x: Lanes) -> Lanes:
    """The highest power's comes first."""
    result = spread(coefficients[0])
    for coefficient in coefficients[1:]:
        result = result * x + coefficient
    return result
