"""Showing a chromosome to a user's function as `Genes`, and taking back what that made of them.

The function works on a copy of the genes alone. All that follows from them is worked out here.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from evofuzzy.errors import InputError
from evofuzzy.evolution.chance import Random, below
from evofuzzy.fuzzy.hedge import MAXIMAL, N_WORDS
from evofuzzy.genes import ANY, Genes
from evofuzzy.hedge.chromosome import IS, Chromosome, Space, clipped, place_cores
from evofuzzy.hedge.conditions import drop_condition, relation_for
from evofuzzy.jit import Record, compiled, inlined
from evofuzzy.mamdani.problem import WordProblem

THETA, ALPHA, WORD, RELATION = range(4)


class BadGene(Exception):
    """One that cannot be repaired. A kernel can raise only a constant, so see `View.fault`."""


class View(NamedTuple):
    genes: Genes
    n_rules: NDArray[np.int64]
    fault: NDArray[np.int64]
    """The kind of gene that was bad, its rule and its variable."""

    def in_python(self) -> Genes:
        return Genes(self.n_rules.item(), *self.genes[1:])

    def describe_fault(self) -> str:
        genes, (kind, rule, variable) = self.genes, self.fault.tolist()
        if kind in (THETA, ALPHA):
            return f"{'theta' if kind == THETA else 'alpha'}[{variable}] = nan"
        if kind == RELATION:
            return (
                f"relations[{rule}, {variable}] = {genes.relations[rule, variable]}; it must be "
                "IS, or with one_sided=True also AT_LEAST or AT_MOST"
            )
        word, n_levels = genes.words[rule, variable], genes.n_levels[variable]
        span = f"a level from 0 to {n_levels - 1}" if n_levels else f"a word from 0 to {MAXIMAL}"
        span += ", since a rule must conclude" if variable == len(genes.k) - 1 else ", or ANY"
        return f"words[{rule}, {variable}] = {'ANY' if word == ANY else word}; it must be {span}"


def new_view(problem: WordProblem, with_rows: bool) -> View:
    space, n_variables = problem.space, len(problem.axes)
    rows = problem.unit_rows if with_rows else np.empty((0, n_variables))
    genes = Genes(
        0,
        *np.zeros((2, n_variables)),  # type: ignore[call-arg]
        np.zeros(n_variables, np.int64),
        *np.zeros((2, space.max_rules, n_variables), np.int64),
        *map(_read_only, (space.n_levels, rows, problem.draw.weight)),
        space.max_k,
        space.max_conditions,
    )
    return View(genes, np.zeros(1, np.int64), np.zeros(3, np.int64))


def _read_only(array: NDArray[Any]) -> NDArray[Any]:
    view = array.view()
    view.flags.writeable = False
    return view


@inlined
def shown(chromosome: Chromosome, view: View) -> Genes:
    _show(chromosome, view)
    return Genes(chromosome.n_rules[0], *view.genes[1:])


@compiled
def _show(chromosome: Chromosome, view: View) -> None:
    genes, view.n_rules[0] = view.genes, chromosome.n_rules[0]
    for variable in range(len(genes.k)):
        partition = chromosome.partitions[variable]
        genes.theta[variable], genes.alpha[variable] = partition.theta, partition.alpha
        genes.k[variable] = partition.k
    for cell in range(genes.words.size):
        genes.words.flat[cell] = ANY
    for cell in range(genes.relations.size):
        genes.relations.flat[cell] = IS
    for index in range(chromosome.n_rules[0]):
        rule = chromosome.rules[index]
        genes.words[index, -1] = rule.output
        for place in range(rule.length):
            genes.words[index, rule.variable[place]] = rule.word[place]
            genes.relations[index, rule.variable[place]] = rule.relation[place]


@compiled
def take_back(view: View, chromosome: Chromosome, space: Space, random: Random) -> None:
    """Genes are brought within their limits. `repair` must follow, as after any operator."""
    for variable in range(len(chromosome.partitions)):
        _take_partition(view, variable, chromosome.partitions[variable], space)
    kept = 0
    for index in range(len(chromosome.rules)):
        _take_rule(view, index, chromosome.rules[kept], space, random)
        kept += chromosome.rules[kept].length > 0
    chromosome.n_rules[0] = kept


@compiled
def mend(chromosome: Chromosome, view: View, space: Space, random: Random) -> None:
    """The same for a chromosome of which any byte may have been changed."""
    if not 0 <= chromosome.n_rules[0] <= space.max_rules:
        raise InputError("an operator made a genome whose n_rules is not from 0 to max_rules")
    for index in range(chromosome.n_rules[0]):
        rule = chromosome.rules[index]
        if not 0 <= rule.length <= space.max_conditions:
            raise InputError("an operator made a rule whose length is not from 0 to max_conditions")
        for place in range(rule.length):
            if not 0 <= rule.variable[place] < len(chromosome.partitions) - 1:
                raise InputError("an operator made a condition whose variable is no input")
    _show(chromosome, view)
    for variable in range(len(chromosome.partitions)):
        chromosome.partitions[variable].theta = np.nan  # so that its cores are placed anew
    take_back(view, chromosome, space, random)


@inlined
def _take_partition(view: View, variable: int, partition: Record, space: Space) -> None:
    theta, alpha = view.genes.theta[variable], view.genes.alpha[variable]
    if math.isnan(theta) or math.isnan(alpha):
        _refuse(view, THETA if math.isnan(theta) else ALPHA, 0, variable)
    partition.k = min(max(view.genes.k[variable], 1), space.max_k)
    if theta != partition.theta or alpha != partition.alpha:
        partition.theta = clipped(theta, space.theta_bounds)
        partition.alpha = clipped(alpha, space.alpha_bounds)
        place_cores(partition, space.knots[variable])


@inlined
def _take_rule(view: View, index: int, rule: Record, space: Space, random: Random) -> None:
    """Of too many conditions it keeps a random draw, and none on an input that does not vary."""
    genes, rule.length, seen = view.genes, 0, 0
    for variable in space.usable:
        word, relation = genes.words[index, variable], genes.relations[index, variable]
        if word == ANY:
            continue
        if not 0 <= word < (space.n_levels[variable] or N_WORDS):
            _refuse(view, WORD, index, variable)
        if not IS <= relation <= space.relations[-1]:
            _refuse(view, RELATION, index, variable)
        seen += 1
        if seen > space.max_conditions:
            leaving = below(random, seen)
            if leaving >= rule.length:
                continue
            drop_condition(rule, leaving)
        place, rule.length = rule.length, rule.length + 1
        rule.variable[place], rule.word[place] = variable, word
        rule.relation[place] = IS if space.n_levels[variable] else relation_for(word, relation)
    if rule.length:
        if not 0 <= genes.words[index, -1] < N_WORDS:
            _refuse(view, WORD, index, len(genes.k) - 1)
        rule.output = genes.words[index, -1]


@inlined
def _refuse(view: View, kind: int, rule: int, variable: int) -> None:
    view.fault[0], view.fault[1], view.fault[2] = kind, rule, variable
    raise BadGene
