"""A model as people read it, in plain data: what a page shows of it when no rows are at hand."""

import gzip
from functools import lru_cache
from typing import Any

import numpy as np
from pydantic_core import to_json

from evofuzzy.fuzzy.front import Front
from evofuzzy.fuzzy.sets import Meaning
from evofuzzy.fuzzy.system import RuleSystem
from evofuzzy.fuzzy.variables import Worded


def readable(system: RuleSystem) -> dict[str, Any]:
    """`before` and `after` are the lines around the rules, such as a base value or ELSE."""
    frame = system.output.lines([""])
    slopes = sum(len(rule.slopes) for rule in system.rules)
    return {
        "conditions": system.complexity - slopes,
        "slopes": slopes,
        "before": frame[: frame.index("")],
        "rules": system.rule_texts(),
        "after": frame[frame.index("") + 1 :],
        "conjunction": system.conjunction,
        "arithmetic": system.output.vocabulary(system.base),
        "variables": list(map(_variable, system.worded())),
    }


def compressed(front: Front) -> bytes:
    """Every model's `readable`, as gzipped JSON, which a browser can unpack."""
    return gzip.compress(to_json(list(map(readable, front))), compresslevel=6, mtime=0)


def _variable(worded: Worded) -> dict[str, Any]:
    variable, span = worded.variable, worded.variable.span
    sets = [_set(each, *span) for each in worded.sets]
    return {"name": variable.name, "span": span, "sets": sets}


@lru_cache(maxsize=4096)  # the models of a front share many
def _set(meant: Meaning, low: float, high: float) -> dict[str, Any]:
    """An outline is in thousandths of each axis, which keeps a page small."""
    x = meant.outline(low, high)
    points = np.array([(x - low) / ((high - low) or 1), meant.membership(x)])
    outline = (1000 * points).round().astype(int).tolist()
    return {"word": meant.word, "meaning": meant.describe(), "outline": outline}
