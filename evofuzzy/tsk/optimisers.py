"""Ways to train a TSK network. Each yields the network after every epoch, the start first."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from evofuzzy.estimator.batch import Batch
from evofuzzy.estimator.tuning import Freedom
from evofuzzy.fuzzy.arrays import Array
from evofuzzy.fuzzy.premises import Premises
from evofuzzy.tsk.least_squares import NormalEquations
from evofuzzy.tsk.network import Network, Regression

FIRST_STEP = 0.01
EPOCHS_A_RIDGE = 5
SHIFT_SPREAD, SCALE_SPREAD = 0.08, 0.45
"""How far a set is expected to move, in ranges, and to stretch, in logarithms."""
STALL = 1e-4


def levenberg_marquardt(
    regression: Regression, start: Premises, batch: Batch, *, loosen: bool = True
) -> Iterator[Network]:
    """Gauss-Newton steps on the sets, with the conclusions solved out. It stops when they stall.

    A prior holds the sets near their start, as firmly as the noise calls for. With `loosen` it
    widens where the data shows that they must go farther (MacKay 1992). A step is solved for the
    sets and the offsets together: `stiffness` is the prior and the ridge on them, and `brake` is
    what the damping multiplies.
    """
    freedom = Freedom(start, regression.data.inputs)
    size, spreads = freedom.size, _spreads(freedom)
    vector, damping = np.zeros(size), 1e-2
    network, noise, _ = regression.fit(start, batch)
    yield network
    while size:
        prior, offsets = _prior(spreads, noise, batch), network.offsets.ravel()
        normal = NormalEquations.of(partial(regression.derivatives, network, freedom, batch))
        state = np.append(vector, offsets)
        stiffness = np.append(prior, [network.ridge] * len(offsets))
        before = normal.squares + stiffness @ np.square(state)
        brake = np.append(normal.squares / np.square(_spreads(freedom)), np.zeros(len(offsets)))
        for _ in range(8):
            step = normal.solve(stiffness + damping * brake, normal.moment - stiffness * state)
            moved = vector + step[:size]
            error = _solved_error(regression, freedom.at(moved), network.ridge, batch)
            after = error + prior @ np.square(moved)
            if after < before:
                break
            damping *= 5
        else:
            return
        if loosen:
            determined = 1 - prior * np.diag(normal.solve(stiffness, np.eye(len(state))))[:size]
            spreads = _loosened(freedom, moved, determined)
        vector, damping = moved, max(damping / 4, 1e-9)
        network, noise, _ = regression.fit(freedom.at(vector), batch)
        yield network
        if after > before * (1 - STALL) and damping < 1e-3:
            return


def hybrid(regression: Regression, start: Premises, batch: Batch) -> Iterator[Network]:
    """Jang's rule: least squares for the conclusions, then one gradient step on the sets."""
    freedom, step = Freedom(start, regression.data.inputs), _StepSize()
    vector, network = np.zeros(freedom.size), regression.fit(start, batch).network
    while True:
        yield network
        direction, error = descent(regression, network, freedom, batch)
        vector = vector + step.along(direction[: freedom.size], error)
        premises = freedom.at(vector)
        if len(step.errors) % EPOCHS_A_RIDGE:
            network = regression.solved(
                premises, NormalEquations.of(regression.design(premises, batch)), network.ridge
            )
        else:
            network = regression.fit(premises, batch).network


def back_propagation(regression: Regression, start: Premises, batch: Batch) -> Iterator[Network]:
    """Gradient steps on sets and conclusions alike."""
    freedom, step = Freedom(start, regression.data.inputs), _StepSize()
    network = regression.fit(start, batch).network
    state = np.concatenate([np.zeros(freedom.size), network.offsets.ravel()])
    while True:
        yield network
        state = state + step.along(*descent(regression, network, freedom, batch))
        offsets = state[freedom.size :].reshape(network.offsets.shape)
        network = Network(freedom.at(state[: freedom.size]), offsets, network.ridge)


class _StepSize:
    """It grows after four falls of the error in a row, and shrinks after two up-down pairs."""

    def __init__(self) -> None:
        self.size = FIRST_STEP
        self.errors: list[float] = []
        self._changed_at = 0

    def along(self, direction: Array, error: float) -> Array:
        self.errors.append(error)
        trend = np.sign(np.diff(self.errors[self._changed_at :][-5:])).tolist()
        if trend in ([-1, -1, -1, -1], [1, -1, 1, -1]):
            self.size *= 1.1 if trend[0] < 0 else 0.9
            self._changed_at = len(self.errors) - 1
        return self.size * direction / (float(np.linalg.norm(direction)) or 1.0)


def descent(
    regression: Regression, network: Network, freedom: Freedom, batch: Batch
) -> tuple[Array, float]:
    """Half the squared error's negative gradient, and that error."""
    parts = [(m @ r, r @ r) for m, r in regression.derivatives(network, freedom, batch)]
    return np.sum([part for part, _ in parts], axis=0), float(sum(error for _, error in parts))


def _solved_error(regression: Regression, premises: Premises, ridge: float, batch: Batch) -> float:
    """The squared error with the ridge's penalty, at the best conclusions."""
    normal = NormalEquations.of(regression.design(premises, batch))
    offsets = normal.solve(ridge)
    return normal.squared_error(offsets) + ridge * float(offsets @ offsets)


def _spreads(freedom: Freedom) -> Array:
    return np.where(freedom.is_shift, SHIFT_SPREAD, SCALE_SPREAD)


def _loosened(freedom: Freedom, vector: Array, determined: Array) -> Array:
    """For shifts and for scales: the root mean square move of those that the data determines."""
    spreads = _spreads(freedom)
    for kind in freedom.is_shift, ~freedom.is_shift:
        seen = np.sqrt(np.square(vector[kind]).sum() / max(determined[kind].sum(), 1e-9))
        spreads[kind] = np.clip(seen, spreads[kind], 10 * spreads[kind])
    return spreads


def _prior(spreads: Array, noise: float, batch: Batch) -> Array:
    return np.asarray(min(noise, 1.0) * (batch.weight @ batch.weight) / np.square(spreads))
