"""Reading the IF part of a rule, in the form that the package prints."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from evofuzzy.errors import InputError
from evofuzzy.fuzzy.rules import RELATIONS, Condition, Relation
from evofuzzy.fuzzy.sets import Trapezoid, Triangle
from evofuzzy.fuzzy.variables import Numeric, Variable
from evofuzzy.levels import finder, folded_level

_END = r" AND (?=.)| THEN (?P<then>.*)|$"
_BRACKET_AND_END = rf"(?: \((?P<bracket>[^()]*)\))?(?:{_END})"
_NUMBER = r"[+-]?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?"
_LANDMARKS = re.compile(
    rf"(?:begins at (?P<left>{_NUMBER}), )?fully (?P<how>at|from|up to) (?P<start>{_NUMBER})"
    rf"(?: to (?P<stop>{_NUMBER}))?(?:, ends at (?P<right>{_NUMBER}))?",
    re.IGNORECASE,
)
_FORMS = {
    ("from", True, False, False),
    ("up to", False, False, True),
    ("at", True, False, True),
    ("from", True, True, True),
}
"""What follows "fully", and whether there is a beginning, a flat top and an end."""
_ASIDE = re.compile(r"≈ .*|always|(Gaussian|bell) at .*")
"""The other things that rules print in brackets."""


class Said(NamedTuple):
    condition: Condition
    landmarks: Triangle | Trapezoid | None
    """The set that the text gives in brackets, with the relation applied."""


def known_conditions(text: str, inputs: Sequence[Variable]) -> tuple[Condition, ...]:
    """As `read_premise`, but each word must be known, and numbers in brackets are ignored."""
    variables = {variable.name: variable for variable in inputs}
    conditions = tuple(said.condition for said in read_premise(text, inputs))
    for each in conditions:
        variables[each.variable].meaning(each.word, each.relation)
    return conditions


def read_premise(text: str, inputs: Sequence[Variable]) -> list[Said]:
    """IF, and all from THEN on, are optional. A word may be new if it comes with landmarks."""
    return read_rule(text, inputs)[0]


def read_rule(text: str, inputs: Sequence[Variable]) -> tuple[list[Said], str | None]:
    """The premise, and the text after any THEN.

    Names and levels may contain "and", "is" or "then", so the longest that is known is taken.
    """
    variables = {variable.name: variable for variable in inputs}
    rest = re.sub(r"^IF ", "", " ".join(text.split()), flags=re.IGNORECASE)
    if end := re.fullmatch(r"anything(?: THEN (?P<then>.*))?", rest, re.IGNORECASE):
        return [], end["then"]
    found, conclusion = [], None
    while rest:
        name, end = take(rest, list(variables), " is ", "input", "the inputs")
        said, end = _condition(_after(end), variables[name])
        found.append(said)
        rest, conclusion = _after(end), end["then"]
    return found, conclusion


def take(
    text: str, known: Sequence[str], ending: str, kind: str, allowed: str
) -> tuple[str, re.Match[str]]:
    """The longest of `known` with which the text begins, and the `ending` that follows it.

    It may be spelled in any way that a table's cell may.
    """
    pattern, find = re.compile(ending, re.IGNORECASE), finder(dict.fromkeys(known), folded_level)
    for stop in range(len(text), -1, -1):
        if (end := pattern.match(text, stop)) and (option := find(text[:stop])) is not None:
            return option, end
    unknown = pattern.split(text, maxsplit=1)[0]
    raise InputError(f"unknown {kind} {unknown!r}; {allowed} are: {', '.join(known) or 'none'}")


def _condition(text: str, variable: Variable) -> tuple[Said, re.Match[str]]:
    """A word or a level that itself begins with "at least" is taken as it stands."""
    relation: Relation = "is"
    try:
        word, end = _word(text, variable, variable.words)
    except InputError:
        relation = next((r for r in RELATIONS[1:] if text.lower().startswith(f"{r} ")), "is")
        text = text if relation == "is" else text[len(relation) + 1 :]
        new = re.match(r"((?:(?! AND ).)+?) \((?:begins|fully) ", text, re.IGNORECASE)
        coined = [new[1]] if new and isinstance(variable, Numeric) else []
        word, end = _word(text, variable, [*variable.words, *coined])
    if word in variable.words:
        variable.meaning(word, relation)  # a nominal input refuses a relation
    landmarks = _landmarks(end.groupdict().get("bracket"), word)
    return Said(Condition(variable.name, word, relation), landmarks), end


def _after(end: re.Match[str]) -> str:
    return end.string[end.end() :]


def _word(text: str, variable: Variable, words: Sequence[str]) -> tuple[str, re.Match[str]]:
    ending = _BRACKET_AND_END if isinstance(variable, Numeric) else _END
    return take(text, words, ending, "word", f"the words for {variable.name}")


def _landmarks(text: str | None, word: str) -> Triangle | Trapezoid | None:
    if text is None or _ASIDE.fullmatch(text):
        return None
    found = _LANDMARKS.fullmatch(text)
    sides = found and (found["how"].lower(), *(bool(found[n]) for n in ("left", "stop", "right")))
    if not found or sides not in _FORMS:
        raise InputError(
            f"cannot read ({text}): write (begins at 1, fully from 2), "
            "(fully up to 2, ends at 3) or (begins at 1, fully at 2, ends at 3)"
        )
    left, right = (None if found[end] is None else float(found[end]) for end in ("left", "right"))
    if found["stop"]:
        return Trapezoid(word, left, float(found["start"]), float(found["stop"]), right)
    return Triangle(word, left, float(found["start"]), right)
