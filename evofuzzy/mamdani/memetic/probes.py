"""Probe rows: made-up rows between the real ones, labelled by a committee of models.

On a small table a single model can bend freely between the rows, and does so to fit noise. A
committee's bends cancel, so fitting its labels as well holds a model steady there.
"""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree

from evofuzzy.fuzzy.arrays import Matrix
from evofuzzy.fuzzy.system import RuleSystem
from evofuzzy.fuzzy.variables import Nominal
from evofuzzy.mamdani.problem import Draw

PROBE_WEIGHT = 0.35
"""The probes' part of all weight."""
NEIGHBOURS = 8
SPREAD = 0.6
"""The standard deviation of a probe's step from its row, as a share of the way to a neighbour."""
MOST_INPUTS = 16


def with_probes(draw: Draw, committee: Sequence[RuleSystem], seed: np.random.Generator) -> Draw:
    """Add a probe near each row."""
    rows = draw.cells[:, :-1]
    others = rows[_neighbours(rows, committee, seed)]
    steps = seed.normal(0, SPREAD, rows.shape)
    nominal = np.array([isinstance(variable, Nominal) for variable in committee[0].inputs])
    jittered = np.clip(rows + steps * (others - rows), rows.min(axis=0), rows.max(axis=0))
    probes = np.where(nominal, np.where(steps > 0.5, others, rows), jittered)
    votes = np.sort([system.predict_encoded(probes) for system in committee], axis=0)
    labelled = np.column_stack([probes, votes[1:-1].mean(axis=0)])
    weight = np.concatenate([draw.weight * (1 - PROBE_WEIGHT), draw.weight * PROBE_WEIGHT])
    return Draw(np.vstack([draw.cells, labelled]), weight).part(len(weight), seed)


def _neighbours(
    rows: Matrix, committee: Sequence[RuleSystem], seed: np.random.Generator
) -> NDArray[np.intp]:
    """For each row one of its nearest, in the inputs that the committee uses most."""
    position = {variable.name: index for index, variable in enumerate(committee[0].inputs)}
    uses = Counter(
        position[condition.variable]
        for system in committee
        for rule in system.rules
        for condition in rule.conditions
    )
    points = rows[:, [index for index, _ in uses.most_common(MOST_INPUTS)]]
    points = (points - points.mean(axis=0)) / (points.std(axis=0) + 1e-300)
    count = min(NEIGHBOURS, len(rows) - 1)
    nearest: NDArray[np.intp] = KDTree(points).query(points, range(2, count + 2))[1]
    return nearest[np.arange(len(rows)), seed.integers(count, size=len(rows))]
