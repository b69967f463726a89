"""What a user already knows: their own words, premises that must stay, and monotone inputs."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from evofuzzy.additive.guards import NEITHER, allowed_sign
from evofuzzy.errors import InputError
from evofuzzy.estimator import settings
from evofuzzy.fuzzy.arrays import Indices
from evofuzzy.fuzzy.hedge import MAXIMAL, MINIMAL
from evofuzzy.fuzzy.premise_text import read_premise
from evofuzzy.fuzzy.rulebase import RuleBase
from evofuzzy.fuzzy.rules import RELATIONS, Condition, Rule
from evofuzzy.fuzzy.variables import Nominal, Numeric, Variable
from evofuzzy.hedge.chromosome import RULE, Space
from evofuzzy.hedge.problem import Gene, Problem, write_premise
from evofuzzy.hedge.sample import TILE_ROWS
from evofuzzy.hedge.starts import blank
from evofuzzy.levels import matching

MOST_WORDS = MAXIMAL
"""Fewer than the algebra has, which is how kernels tell the two apart."""


def given_words(vocabulary: Any, inputs: Sequence[Variable]) -> dict[int, dict[str, float]]:
    """By input, lowest core first."""
    shape = 'give each input its words and their cores, as in {"bmi": {"lean": 18.5, "obese": 30}}'
    if vocabulary is None:
        return {}
    if not isinstance(vocabulary, Mapping):
        raise InputError(f"vocabulary must {shape}")
    given = {}
    for name, words in vocabulary.items():
        index = _numeric_input("vocabulary", name, inputs)
        if not isinstance(words, Mapping):
            raise InputError(f"vocabulary must {shape}")
        if not 2 <= len(words) <= MOST_WORDS:
            raise InputError(f"vocabulary: {name!r} needs 2 to {MOST_WORDS} words")
        cores = {
            _word(word, name): settings.number(f"the core of {word!r}", core, -1e150, 1e150)
            for word, core in words.items()
        }
        given[index] = dict(sorted(cores.items(), key=lambda pair: pair[1]))
    return given


def monotone_inputs(monotonic_cst: Any, inputs: Sequence[Variable]) -> tuple[tuple[str, int], ...]:
    """Names with 1 or -1. As in scikit-learn, they are given by name or all in order."""
    if monotonic_cst is None:
        return ()
    if isinstance(monotonic_cst, pd.Series) and monotonic_cst.index.inferred_type == "string":
        monotonic_cst = monotonic_cst.to_dict()
    if not isinstance(monotonic_cst, Mapping):
        if np.asarray(monotonic_cst, object).shape != (len(inputs),):
            raise InputError(
                f"monotonic_cst must map names to 1 or -1, or have a value for each of the "
                f"{len(inputs)} inputs, not {monotonic_cst!r}"
            )
        monotonic_cst = {v.name: sign for v, sign in zip(inputs, monotonic_cst, strict=True)}
    return tuple(
        (inputs[_numeric_input("monotonic_cst", name, inputs)].name, sign)
        for name, given in monotonic_cst.items()
        if (sign := settings.whole(f"monotonic_cst of {name!r}", given, -1, 1))
    )


def with_premises(problem: Problem, rules: Any) -> Problem:
    """`rules` is text with a premise on each line, or a list of lines."""
    if not (lines := _lines(rules)):
        return problem
    space, (inputs, ranks) = problem.space, _inputs_with_words(problem)
    columns = {variable.name: column for column, variable in enumerate(inputs)}
    said: dict[frozenset[Gene], Rule] = {}
    for line in lines:
        try:
            conditions = _conditions(line, inputs, space.max_conditions)
        except InputError as error:
            raise InputError(f"rules, {line!r}: {error}") from None
        genes = frozenset(
            (columns[c.variable], ranks[c.variable][c.word], RELATIONS.index(c.relation))
            for c in conditions
        )
        said[genes] = Rule(conditions, "")
    if len(said) > space.max_rules:
        raise InputError(f"rules has {len(said)} premises, and max_rules is {space.max_rules}")
    premises = np.zeros(len(said), RULE)
    for premise, genes in zip(premises, said, strict=True):
        write_premise(premise, genes)
    if space.n_targets > 1:
        base = RuleBase(tuple(inputs), tuple(said.values()), "product")
        premises["output"] = _indicated_classes(base, problem)
    return replace(problem, space=space._replace(premises=premises))


def require_monotone_premises(space: Space, directions: Indices) -> None:
    partitions = blank(space).partitions.view(np.recarray)
    for number, premise in enumerate(space.premises.view(np.recarray), 1):
        if allowed_sign(premise, partitions, directions) == NEITHER:
            raise InputError(
                f"rules: premise {number} cannot keep to monotonic_cst. A monotone input must "
                "be 'at least' or 'at most' a word, and two of them must pull the same way"
            )


def _inputs_with_words(problem: Problem) -> tuple[list[Variable], dict[str, dict[str, int]]]:
    """The inputs with all that may be said of them; and by input and word, its number in a gene."""
    inputs, ranks = list(problem.data.inputs), {}
    for column, variable in enumerate(inputs):
        if isinstance(variable, Numeric) and variable.varies:
            sets = problem.even_sets(column)
            inputs[column] = replace(variable, sets=tuple(sets.values()))
            ranks[variable.name] = {each.word: rank for rank, each in sets.items()}
        else:
            ranks[variable.name] = {word: rank for rank, word in enumerate(variable.words)}
    return inputs, ranks


def _indicated_classes(base: RuleBase, problem: Problem) -> list[int]:
    """For each rule, the class that is most over-represented where it fires."""
    data, rows = problem.data, problem.rows[:TILE_ROWS]
    firing = np.exp(base.premises.log_firing(base.columns(data.X[rows]))) * data.weight[rows]
    excess = firing @ (np.eye(len(data.shares))[data.y[rows].astype(int)] - data.shares)
    return (excess / np.sqrt(data.shares + math.ulp(1))).argmax(axis=1).tolist()  # type: ignore[no-any-return]


def _lines(rules: Any) -> list[str]:
    texts = [rules] if isinstance(rules, str) else [] if rules is None else rules
    if not isinstance(texts, list | tuple) or not all(isinstance(text, str) for text in texts):
        raise InputError(f"rules must be text, with a premise on each line, not {rules!r}")
    lines = (line.strip() for text in texts for line in text.splitlines())
    return [line for line in lines if line and not line.startswith("#")]


def _conditions(line: str, inputs: Sequence[Variable], most: int) -> tuple[Condition, ...]:
    variables, conditions = {variable.name: variable for variable in inputs}, []
    for condition, landmarks in read_premise(line, inputs):
        variable = variables[condition.variable]
        if landmarks:
            raise InputError("leave out the numbers in brackets: only `vocabulary` can fix those")
        end = {"at least": MINIMAL, "at most": -1}.get(condition.relation)
        if not variable.varies or (end is not None and condition.word == variable.words[end]):
            raise InputError(f"its condition on {variable.name!r} always holds")
        conditions.append(condition)
    if len({condition.variable for condition in conditions}) < len(conditions):
        raise InputError("a premise may speak of an input only once")
    if not 1 <= len(conditions) <= most:
        raise InputError(f"it has {len(conditions)} conditions; max_conditions allows 1 to {most}")
    return tuple(conditions)


def _numeric_input(setting: str, name: Any, inputs: Sequence[Variable]) -> int:
    names = [variable.name for variable in inputs]
    if (found := matching([str(name)], names).get(str(name))) is None:
        raise InputError(f"{setting} names {name!r}; the inputs are: {', '.join(names[:50])}")
    if isinstance(inputs[index := names.index(found)], Nominal):
        raise InputError(f"{setting} names {name!r}, which has levels and not numbers")
    return index


def _word(word: Any, name: Any) -> str:
    if not isinstance(word, str) or not word or word != " ".join(word.split()):
        raise InputError(f"vocabulary: a word for {name!r} must be plain text, not {word!r}")
    return word
