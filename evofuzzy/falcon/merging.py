"""Merging rules that agree and together cover an input."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from evofuzzy.estimator.batch import Batch
from evofuzzy.falcon.network import FalconNetwork
from evofuzzy.fuzzy.measures import half_squares
from evofuzzy.fuzzy.outputs.terms import defuzzified

AFFORDABLE_RISE = 1.02


def merged(network: FalconNetwork, batch: Batch) -> FalconNetwork:
    """Rules with the same conclusion that differ only in one input, and between them have every
    term of it, become one rule without that input. All merges together may raise the error by 2 %.
    """
    memberships = network.premises.log_memberships(batch.columns)

    def error(trial: FalconNetwork) -> float:
        predicted = defuzzified(trial.outputs, trial.premises.combine(memberships))
        return float(batch.weight @ half_squares(batch.y, predicted))

    allowed = AFFORDABLE_RISE * error(network)
    while better := next((trial for trial in _merges(network) if error(trial) <= allowed), None):
        network = better
    return network


def _merges(network: FalconNetwork) -> Iterator[FalconNetwork]:
    premises, groups = network.premises, defaultdict(list)
    conclusions = zip(*(terms.link.tolist() for terms in network.outputs), strict=True)
    for rule, (sets, conclusion) in enumerate(zip(premises.members, conclusions, strict=False)):
        for place, own in enumerate(sets):
            groups[premises.column[own], sets[:place] + sets[place + 1 :], conclusion].append(rule)
    n_terms = np.bincount(premises.column)
    for (column, shared, _), rules in groups.items():
        if len(rules) == n_terms[column] and shared not in premises.members:
            kept = [rule for rule in range(len(premises.members)) if rule not in rules[1:]]
            members = tuple(shared if rule == rules[0] else premises.members[rule] for rule in kept)
            outputs = tuple(
                terms._replace(link=terms.link[[*kept, -1]]) for terms in network.outputs
            )
            yield FalconNetwork(
                replace(premises, members=members, weights=np.ones(len(kept))), outputs
            )
