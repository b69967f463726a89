"""What a search can trade against error."""

import re
from typing import Any

import numpy as np

from evofuzzy.errors import InputError
from evofuzzy.evolution.archive import MAX_COSTS
from evofuzzy.evolution.hooks import name_of
from evofuzzy.hedge.chromosome import Chromosome, complexity
from evofuzzy.hedge.conditions import ABSENT, place_of
from evofuzzy.jit import compiled, inlined
from evofuzzy.lanes import load, spread, total
from evofuzzy.mamdani.evaluator import target_under
from evofuzzy.mamdani.problem import Objectives
from evofuzzy.mamdani.scoring import Scorer, decode

NAMES = "complexity", "rules", "mean_rule_length", "inputs_used", "conclusion_gap"
COMPLEXITY, RULES, MEAN_RULE_LENGTH, INPUTS_USED, CONCLUSION_GAP = range(len(NAMES))

_TAKEN = {*NAMES, "dataset", "method", "fold", "seed", "selected", "seconds", "runs", "failed"}
_TAKEN |= {"rule_length", "constant_error"}
"""The other columns of the tables in which an objective gets one."""


def checked_objectives(given: Any) -> Objectives:
    listed = given.split(",") if isinstance(given, str) else given
    listed = [listed] if callable(listed) else listed
    if not isinstance(listed, list | tuple) or not 1 <= len(listed) <= MAX_COSTS:
        raise InputError(f"objectives must be a list of 1 to {MAX_COSTS}, not {given!r}")
    objectives: dict[str, Any] = {}
    for each in listed:
        name = _name(each)
        if name in objectives:
            raise InputError(f"objectives has {name!r} twice")
        objectives[name] = each if callable(each) else name
    return objectives


def _name(objective: Any) -> str:
    if not callable(objective):
        if isinstance(objective, str) and objective.strip() in NAMES:
            return objective.strip()
        raise InputError(
            f"objectives takes functions and {', '.join(NAMES)}, not {objective!r}; "
            "the error is always one"
        )
    name = name_of(objective)
    if name in _TAKEN or not name.isidentifier() or re.search("^(train|test|held_out)_|_sd$", name):
        raise InputError(f"an objective's name heads its column, so {name} needs another")
    return name


@inlined
def measure(objective: int, chromosome: Chromosome, scorer: Scorer) -> float:
    """`objective` is a place in NAMES."""
    if objective == COMPLEXITY:
        return complexity(chromosome)
    if objective == RULES:
        return float(chromosome.n_rules[0])
    if objective == MEAN_RULE_LENGTH:
        return float(complexity(chromosome) / chromosome.n_rules[0])
    if objective == INPUTS_USED:
        return _inputs_used(chromosome, scorer)
    return _conclusion_gap(chromosome, scorer)


@compiled
def _inputs_used(chromosome: Chromosome, scorer: Scorer) -> int:
    used = 0
    for variable in scorer.space.usable:
        for index in range(chromosome.n_rules[0]):
            if place_of(chromosome.rules[index], variable) != ABSENT:
                used += 1
                break
    return used


@compiled
def _conclusion_gap(chromosome: Chromosome, scorer: Scorer) -> float:
    """As in `readability`. A model that fires nowhere is the constant, which has no gap."""
    sample, table = scorer.sample, scorer.table
    decode(chromosome, scorer.space, table)
    gaps, n_fired = 0.0, 0
    for index in range(chromosome.n_rules[0]):
        mean, _, _ = target_under(table.rules[index], table, sample)
        if not np.isnan(mean):
            gaps, n_fired = gaps + abs(table.rules[index].value - mean), n_fired + 1
    return gaps / max(n_fired, 1) / _deviation(scorer)


@inlined
def _deviation(scorer: Scorer) -> float:
    """The target's, whose mean is 0."""
    sample, squares = scorer.sample, spread(np.float32(0))
    for block in range(len(sample.actual)):
        scaled = load(sample.actual[block]) * load(sample.root_weight[block])
        squares += scaled * scaled
    return float(np.sqrt(total(squares)))
