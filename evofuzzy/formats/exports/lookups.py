"""How a cell's text finds its level, as tables for languages that cannot run `levels.py`."""

import re
import unicodedata
from collections import Counter
from typing import NamedTuple

from evofuzzy.fuzzy.system import RuleSystem
from evofuzzy.fuzzy.variables import Nominal
from evofuzzy.levels import CODE, MISSING, MISSING_LEVEL, TRUTHS, folded, folded_level

SPACES = "\t\n\r\N{NO-BREAK SPACE}\N{IDEOGRAPHIC SPACE}"
"""Those that tables have, and that TRIM leaves."""


class Lookup(NamedTuple):
    """Tables of codes, to be tried in order."""

    exact: dict[str, int]
    """By the text as it stands."""
    trimmed: dict[str, int]
    """By the text without its padding."""
    folded: dict[str, int]
    """By that text after the `replacements` and LOWER."""
    numbers: dict[str, int]
    """By the number that the text spells, as `folded_level` writes it."""
    replacements: list[tuple[str, str]]
    """They leave only ASCII to LOWER, which in SQLite knows no more."""


def missing_texts(system: RuleSystem) -> list[str]:
    return list(dict.fromkeys([*MISSING, *system.spelling.missing]))


def lookup_for(variable: Nominal, system: RuleSystem, missing: int) -> Lookup:
    """`missing` is the code to give a missing cell, unless that is a level of its own."""
    levels = variable.levels
    fill = levels.index(MISSING_LEVEL) if MISSING_LEVEL in levels else missing
    # A level is clear if no other folds to the same text. The rest can be found only unfolded.
    alike, bare = Counter(map(folded_level, levels)), Counter(map(str.strip, levels))
    codes = {level: code for code, level in enumerate(levels)}
    clear = {folded_level(t): code for t, code in codes.items() if alike[folded_level(t)] == 1}
    trimmed = {text: fill for text in MISSING if folded_level(text) not in clear} | {
        text.strip(): code
        for text, code in codes.items()
        if alike[folded_level(text)] > 1 and bare[text.strip()] == 1
    }
    meant = dict.fromkeys(map(folded_level, system.spelling.missing), fill) | clear
    spellings = map(folded, [*levels, *system.spelling.missing, *TRUTHS])
    words = {text: meant[key] for text in spellings if (key := folded_level(text)) in meant}
    numbers = {
        folded_level(text): code
        for text, code in words.items()
        if re.fullmatch(CODE, TRUTHS.get(text, text), re.ASCII)
    }
    spoken = {word for word, _ in system.base.words_used[variable.name]}
    spoken |= {s.level or "" for r in system.rules for s in r.slopes if s.variable == variable.name}
    return Lookup(
        codes, trimmed, words, numbers, _replacements([*spoken, *system.spelling.missing])
    )


def _replacements(texts: list[str]) -> list[tuple[str, str]]:
    """For each case and Unicode form of these texts' letters. The longest come first."""
    whole = "".join(map(folded, texts))
    letters = {*"".join(texts), *whole, *(each for each in "ßς" if folded(each) in whole)}
    cases = {case(letter) for letter in letters for case in (str, str.upper, str.title)}
    forms = {unicodedata.normalize(form, each) for each in cases for form in ("NFC", "NFD")}
    changed = (old for old in forms if not old.isascii() and folded(old) not in (old, ""))
    pairs = [(old, folded(old)) for old in sorted(changed, key=lambda old: (-len(old), old))]
    # SQL has no loop, so runs of spaces shrink in these four passes.
    return pairs + [(" " * width, " ") for width in (5, 3, 2, 2) if " " in whole]
