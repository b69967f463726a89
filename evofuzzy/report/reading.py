"""Tables of how a model reads on some rows."""

from typing import Any

import pandas as pd

from evofuzzy.fuzzy.readability import readability, rule_table
from evofuzzy.fuzzy.system import RuleSystem
from evofuzzy.report.tables import ResultTable


def reading_tables(system: RuleSystem, X: pd.DataFrame, y: Any) -> tuple[ResultTable, ResultTable]:
    caption = f"On {len(X):,} rows. Support is a rule's mean firing, which also weights the target."
    rules = ResultTable("rules", "Rules", caption, rule_table(system, X, y))
    caption = "Overlap is the greatest intersection over union of two sets of one input."
    return rules, ResultTable(
        "readability", "Readability", caption, pd.DataFrame([readability(system, X)])
    )
