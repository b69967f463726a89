"""Dropping rules, and changing their premises as text."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from numbers import Integral
from typing import Any

from evofuzzy.errors import InputError
from evofuzzy.fuzzy.premise_text import Said, read_premise, read_rule
from evofuzzy.fuzzy.rules import Rule
from evofuzzy.fuzzy.sets import Trapezoid, Triangle, related
from evofuzzy.fuzzy.system import RuleSystem
from evofuzzy.fuzzy.variables import Numeric, Variable

_NEW_WORD = "A new word needs its numbers, as in: at least old (begins at 60, fully from 90)"


def edited(
    system: RuleSystem, drop: Iterable[int] | int, change: Mapping[int, str] | None
) -> tuple[RuleSystem, list[int]]:
    """The system with its old effects, and the number that each of its rules had."""
    dropped = {_index(each, system) for each in (drop if isinstance(drop, Iterable) else [drop])}
    if not isinstance(change := change or {}, Mapping):
        raise InputError('change must map a rule\'s number to its premise, as in {3: "IF ..."}')
    texts = {_index(number, system): text for number, text in change.items()}
    for index in dropped & texts.keys():
        raise InputError(f"rule {index} is both dropped and changed")
    kept = [index for index in range(system.n_rules) if index not in dropped]
    rules = {index: system.rules[index] for index in kept if index not in texts}
    inputs = {variable.name: variable for variable in system.inputs}
    for index, text in texts.items():
        try:
            premise = _premise(text, system.rule_texts()[index], inputs.values())
            for said in premise:
                name = said.condition.variable
                inputs[name] = _with_word(inputs[name], said, rules)
        except InputError as error:
            advice = f". {_NEW_WORD}" if str(error).startswith("unknown word") else ""
            raise InputError(f"rule {index}: {error}{advice}") from None
        conditions = tuple(said.condition for said in premise)
        rules[index] = replace(system.rules[index], conditions=conditions)
    parts: dict[str, Any] = {"inputs": tuple(inputs.values()), "rules": tuple(map(rules.get, kept))}
    return replace(system, intervals=None, **parts), kept


def _index(number: Any, system: RuleSystem) -> int:
    if isinstance(number, bool) or not isinstance(number, Integral):
        raise InputError(f"a rule is named by its number, counted from 0, and not by {number!r}")
    if not 0 <= (index := int(number)) < system.n_rules:
        there = f"0 to {system.n_rules - 1}" if system.rules else "none"
        raise InputError(f"there is no rule {index}: the model has {there}")
    return index


def _premise(text: Any, printed: str, inputs: Iterable[Variable]) -> list[Said]:
    """It may end as the rule was printed. Any other conclusion would be silently lost."""
    if not isinstance(text, str) or not text.strip():
        raise InputError(f'its premise must be text, such as "IF anything", not {text!r}')
    premise, conclusion = read_rule(text, list(inputs))
    if conclusion and not " ".join(printed.split()).endswith(conclusion):
        raise InputError("only its premise can change, since its effect is fitted: leave out THEN")
    return premise


def _with_word(variable: Variable, said: Said, others: Mapping[int, Rule]) -> Variable:
    """Numbers in brackets place a new word, or move one that no other rule uses."""
    (condition, landmarks), word = said, said.condition.word
    if landmarks is None or not isinstance(variable, Numeric):
        return variable
    if word in variable.words:
        (printed,) = read_premise(variable.phrase(word, condition.relation, True), [variable])
        if printed.landmarks == landmarks:
            return variable
    _require_side(landmarks, said)
    for index, rule in others.items():
        if any((each.variable, each.word) == (variable.name, word) for each in rule.conditions):
            raise InputError(
                f"rule {index} also says {word!r} of {variable.name}, with other numbers: "
                "give these a word of their own, or leave out the brackets"
            )
    sets = [landmarks, *(each for each in variable.sets if each.word != word)]
    return replace(variable, sets=tuple(sorted(sets, key=lambda each: each.core)))


def _require_side(landmarks: Triangle | Trapezoid, said: Said) -> None:
    relation = said.condition.relation
    if related(landmarks, relation).parameters != landmarks.parameters:
        raise InputError(f"({landmarks.landmarks()}) cannot be the numbers of {relation!r}")
