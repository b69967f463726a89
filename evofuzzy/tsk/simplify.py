"""Making Gaussian premises easier to read: fewer sets, fewer conditions and fewer rules."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np
from scipy.special import ndtr

from evofuzzy.fuzzy.arrays import Array
from evofuzzy.fuzzy.premises import Premises
from evofuzzy.fuzzy.variables import Numeric, Variable

COVERS_ALL = 0.8
"""A set says nothing if its membership stays above this over the whole range."""
SINGLETON = 0.01
"""A set is nearly a point if its sigma is below this share of the range."""
AFFORDABLE_RISE = 1.02


def overlap(a: Sequence[float], b: Sequence[float]) -> float:
    """The area of two Gaussians' intersection over that of their union. Each is (core, sigma)."""
    (narrow_core, narrow), (wide_core, wide) = sorted([a[:2], b[:2]], key=lambda each: each[1])
    gap = abs(wide_core - narrow_core)
    # With the narrow core at 0, the narrow set is the higher one between these two crossings.
    left = -gap * narrow / (wide - narrow) if wide > narrow else -np.inf
    right = gap * narrow / (wide + narrow)
    under_wide = wide * (ndtr((right - gap) / wide) - ndtr((left - gap) / wide))
    shared = under_wide + narrow * (1 - ndtr(right / narrow) + ndtr(left / narrow))
    return float(shared / (narrow + wide - shared))


def merge_similar(premises: Premises, threshold: float) -> Premises:
    """While two sets of an input overlap by more than `threshold`, their rules share their mean."""
    parameters, owner = premises.parameters.copy(), np.arange(len(premises.column))
    for column in np.unique(premises.column):
        while len(own := np.unique(owner[premises.column == column])) > 1:
            similarity, kept, gone = max(
                (overlap(parameters[a], parameters[b]), a, b) for a, b in combinations(own, 2)
            )
            if similarity <= threshold:
                break
            owner[owner == gone] = kept
            parameters[kept] = premises.parameters[owner == kept].mean(axis=0)
    members = [tuple(owner[list(rule)].tolist()) for rule in premises.members]
    return replace(premises, parameters=parameters).with_rules(members)


def drop_vague_conditions(premises: Premises, inputs: Sequence[Variable]) -> Premises:
    """Drop a set that covers its range, or that every rule has and so cancels."""
    at_ends = premises.log_memberships(_ends(inputs))
    vague = set(np.flatnonzero(at_ends.min(axis=1) > np.log(COVERS_ALL)).tolist())
    vague |= set.intersection(*map(set, premises.members))
    return premises.with_rules(
        [tuple(s for s in rule if s not in vague) for rule in premises.members]
    )


def drop_point_rules(
    premises: Premises, inputs: Sequence[Variable], error: Callable[[Premises], float]
) -> Premises:
    """Drop each rule that rests on a near-singleton set, if the error allows."""
    spans = np.ptp(_ends(inputs), axis=1)[premises.column]
    is_point, kept = premises.parameters[:, 1] < SINGLETON * spans, list(premises.members)
    allowed = AFFORDABLE_RISE * error(premises)
    for rule in premises.members:
        others = [other for other in kept if other != rule]
        if others and is_point[list(rule)].any() and error(premises.with_rules(others)) <= allowed:
            kept = others
    return premises.with_rules(kept)


def _ends(inputs: Sequence[Variable]) -> Array:
    return np.array([(v.low, v.high) if isinstance(v, Numeric) else (0, 0) for v in inputs], float)
