"""Tables of how a model reads on some rows."""

from typing import Any

import pandas as pd

from evofuzzy.fuzzy.readability import readability, rule_table
from evofuzzy.fuzzy.system import RuleSystem
from evofuzzy.report.tables import ResultTable

MOST_FIRINGS = 10**8
"""Rules × rows: about two seconds' work."""


def reading_tables(system: RuleSystem, X: pd.DataFrame, y: Any) -> tuple[ResultTable, ResultTable]:
    stride = 1 + system.n_rules * len(X) // MOST_FIRINGS
    rows = f"{len(X):,} rows" if stride == 1 else f"one in {stride} of {len(X):,} rows"
    X, y = X[::stride], y[::stride]
    caption = f"On {rows}. Support is a rule's mean firing, which also weights the target."
    rules = ResultTable("rules", "Rules", caption, rule_table(system, X, y))
    caption = "Overlap is the greatest intersection over union of two sets of one input."
    measures = pd.DataFrame([readability(system, X)])
    return rules, ResultTable("readability", "Readability", caption, measures)
