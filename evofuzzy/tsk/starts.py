"""Premises for ANFIS to begin from."""

import itertools
import math
from dataclasses import replace
from typing import Any

import numpy as np

from evofuzzy.errors import InputError
from evofuzzy.estimator import settings
from evofuzzy.estimator.batch import Batch
from evofuzzy.estimator.training import TrainingSet
from evofuzzy.fuzzy.arrays import Array
from evofuzzy.fuzzy.premises import Premises
from evofuzzy.fuzzy.shapes import BELL, GAUSSIAN
from evofuzzy.fuzzy.system import RuleSystem
from evofuzzy.fuzzy.variables import Numeric, matched
from evofuzzy.tsk.clustering import UnitCube, cluster_rules, radii, subtractive
from evofuzzy.tsk.network import Regression, everywhere, require_size

HALF_WIDTH = math.sqrt(2 * math.log(2))
"""How many sigmas from its core a Gaussian falls to 1/2."""
RADIUS, WIDTH = 0.6, 0.8
"""The default cluster radius, and that of its sets, in root-mean-square distances from the mean."""


def clustered(regression: Regression, radius: Any, most: int) -> Premises:
    """A user's radius decides the rule count. Without one, there are as many as the rows bear."""
    data, batch = regression.data, regression.batch
    cube = UnitCube(data)
    if radius is None:
        return spread_rules(cube, batch.head(2000), np.ones(1), affordable(regression, most))
    radius = radii(radius, len(data.inputs), cube)
    return cluster_rules(cube, batch, radius, min(most, regression.most_rules))[0]


def spread_rules(cube: UnitCube, sample: Batch, factors: Array, count: int) -> Premises:
    """This many rules, with radii of `factors` times what suits the spread of the rows."""
    points = cube.points(sample)
    radius = factors * (math.sqrt(points.var(axis=0).sum()) or 1.0)
    rows = subtractive(points / (RADIUS * radius), sample.weight, count, exhaust=True).rows
    return cube.premises(points[rows], WIDTH * radius / math.sqrt(8))


def affordable(regression: Regression, most: int) -> int:
    """Each coefficient should have five rows, and there should be no more than 400."""
    coefficients = min(regression.batch.n_rows // 5, 400)
    return max(1, min(most, coefficients // regression.features.size))


def grid(regression: Regression, n_terms: Any) -> Premises:
    """Every combination of even Gaussians that cross their neighbours at 1/2."""
    inputs = regression.data.inputs
    counts = [settings.whole("n_terms", count, 1) for count in np.ravel(n_terms).tolist()]
    if len(counts) not in (1, len(inputs)):
        raise InputError(f"n_terms takes 1 number or {len(inputs)}, not {len(counts)}")
    axes = [
        (column, variable, count)
        for column, (variable, count) in enumerate(zip(inputs, itertools.cycle(counts)))
        if isinstance(variable, Numeric) and variable.varies and count > 1
    ]
    require_size(math.prod(count for _, _, count in axes), regression.features.size)
    columns: list[int] = []
    parameters, choices = [], []
    for column, variable, count in axes:
        cores, gap = np.linspace(variable.low, variable.high, count, retstep=True)
        choices.append(range(len(columns), len(columns) + count))
        columns += [column] * count
        parameters += [(core, gap / 2 / HALF_WIDTH, 0, 0) for core in cores]
    members = tuple(itertools.product(*choices))
    shapes, table = (GAUSSIAN,) * len(columns), np.array(parameters).reshape(-1, 4)
    return Premises(np.array(columns, np.intp), shapes, table, members, np.ones(len(members)))


def given(system: RuleSystem, data: TrainingSet) -> Premises:
    if not system.rules:
        return everywhere()
    return Premises.of(
        matched(system.inputs, system.used_inputs, data.inputs), system.rules, system.conjunction
    )


def as_bells(gaussians: Premises) -> Premises:
    """Bells that fall to 1/2 where the Gaussians do."""
    parameters = gaussians.parameters * [1, HALF_WIDTH, 0, 0] + [0, 0, 2, 0]
    return replace(gaussians, shapes=(BELL,) * len(parameters), parameters=parameters)
