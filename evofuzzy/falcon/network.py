"""A FALCON network in training, and back-propagation through its five layers."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import count

import numpy as np
from scipy.optimize import Bounds, minimize

from evofuzzy.estimator.batch import Batch
from evofuzzy.estimator.training import TrainingSet
from evofuzzy.estimator.tuning import Freedom
from evofuzzy.fuzzy.arrays import Array, Indices
from evofuzzy.fuzzy.naming import spell_out, with_named_sets
from evofuzzy.fuzzy.outputs.terms import TermOutput, Terms
from evofuzzy.fuzzy.premises import Premises
from evofuzzy.fuzzy.rulebase import relative_firing
from evofuzzy.fuzzy.rules import Rule
from evofuzzy.fuzzy.sets import Gaussian
from evofuzzy.fuzzy.system import RuleSystem

SIGMA_A_WIDTH = 2**-0.5
"""Lin and Lee's set exp(-(x - m)² / s²) is the Gaussian whose sigma is s times this."""
SHIFT_SPREAD, SCALE_SPREAD = 0.1, 0.5
"""How far a set is expected to move, in ranges, and to stretch, in logarithms."""
_STEP = 0.1
"""The optimiser's unit, in those spreads. It sets the length of the first step."""


@dataclass(frozen=True, eq=False)
class FalconNetwork:
    premises: Premises
    outputs: tuple[Terms, ...]

    def system(self, data: TrainingSet) -> RuleSystem:
        inputs, conditions = spell_out(self.premises, data.inputs)
        variables, conclusions = [], []
        for variable, (core, width, link) in zip(data.outputs, self.outputs, strict=True):
            used, link = np.unique(link[:-1], return_inverse=True)
            named, words = with_named_sets(
                variable, [Gaussian("", core[t].item(), width[t].item()) for t in used]
            )
            variables.append(named)
            conclusions.append([words[term] for term in link])
        rules = tuple(map(Rule, conditions, zip(*conclusions, strict=True)))
        otherwise = tuple(float(terms.core[-1]) for terms in self.outputs)
        return RuleSystem(inputs, rules, TermOutput(tuple(variables), otherwise), "min")


def spans_of(data: TrainingSet) -> Array:
    return np.array([each.high - each.low if each.varies else 1.0 for each in data.outputs])


def terms_with_else(core: Array, width: Array, link: Indices, otherwise: float) -> Terms:
    """An output's terms and each rule's link, with a last term and link for the ELSE rule."""
    return Terms(
        np.append(core, otherwise), np.append(width, 1), np.append(link, len(core)).astype(np.intp)
    )


class Backpropagation:
    """The squared error, in units of each output's range, and its gradient.

    The vector is 0 at the start. It has the moves of the inputs' sets, as `Freedom` lays them out,
    and then for each output the shifts of its terms and the logarithms of their stretches.
    """

    def __init__(self, start: FalconNetwork, data: TrainingSet, batch: Batch) -> None:
        self._start, self._batch, self._spans = start, batch, spans_of(data)
        self._freedom = Freedom(start.premises, data.inputs)
        counts = [len(terms.core) - 1 for terms in start.outputs for _ in ("core", "width")]
        self._splits = np.cumsum([self._freedom.size, *counts])[:-1]
        self.is_shift = np.append(
            self._freedom.is_shift, np.repeat([True, False] * len(start.outputs), counts)
        )

    def network(self, vector: Array) -> FalconNetwork:
        sets, *moves = np.split(vector, self._splits)
        outputs = (
            Terms(core + span * np.append(shift, 0), width * np.exp(np.append(stretch, 0)), link)
            for (core, width, link), span, shift, stretch in zip(
                self._start.outputs, self._spans, moves[::2], moves[1::2], strict=True
            )
        )
        return FalconNetwork(self._freedom.at(sets), tuple(outputs))

    def __call__(self, vector: Array) -> tuple[float, Array]:
        network, error, gradient = self.network(vector), 0.0, np.zeros(len(vector))
        premises = network.premises
        for tile in premises.tiles(self._batch.n_rows):
            columns, weight = self._batch.columns[:, tile], self._batch.weight[tile]
            strengths, log_scale = relative_firing(premises.log_firing(columns), 0)
            by_rule, by_terms = np.zeros_like(strengths), []
            targets = self._batch.y[tile].reshape(len(weight), -1).T
            for terms, span, y in zip(network.outputs, self._spans, targets, strict=True):
                sums, shares = terms.activate(strengths, log_scale)
                predicted = terms.core @ shares
                residual = (predicted - y) / span
                error += float(weight @ np.square(residual))
                by_core = shares * (2 * weight * residual)
                by_mass = by_core * (terms.core[:, None] - predicted) / span
                by_terms += [by_core[:-1].sum(axis=1), by_mass[:-1].sum(axis=1)]
                unsaturated = sums * np.exp(log_scale) < 1
                by_rule += (
                    strengths * (unsaturated * by_mass / np.maximum(sums, 1e-300))[terms.link]
                )
            by_set = premises.row_gradients(columns, by_rule[:-1]).sum(axis=2, keepdims=True)
            gradient += np.concatenate([self._freedom.gradient(premises, by_set)[:, 0], *by_terms])
        return error, gradient


def trained(
    start: FalconNetwork,
    data: TrainingSet,
    batch: Batch,
    epochs: int,
    report: Callable[[float], None],
) -> FalconNetwork:
    """Quasi-Newton steps on the back-propagated gradient, with a weak pull to the start."""
    objective = Backpropagation(start, data, batch)
    spreads, done = np.where(objective.is_shift, SHIFT_SPREAD, SCALE_SPREAD), count(1)
    pull = float(batch.weight @ batch.weight)

    def penalised(scaled: Array) -> tuple[float, Array]:
        error, gradient = objective(_STEP * scaled * spreads)
        error, moved = error + 1e-20, _STEP * scaled
        slope = _STEP * (gradient * spreads / error + 2 * pull * moved)
        return np.log(error) + pull * moved @ moved, slope

    if not (epochs and len(start.premises.members)):
        return start
    found = minimize(
        penalised,
        np.zeros(len(spreads)),
        jac=True,
        bounds=Bounds(-10 / _STEP, 10 / _STEP),
        callback=lambda _: report(next(done) / epochs),
        options={"maxiter": epochs},
    )
    return objective.network(_STEP * found.x * spreads)
