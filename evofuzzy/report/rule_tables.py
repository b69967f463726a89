"""Tables of how a model reads on some rows."""

from typing import Any

import pandas as pd

from evofuzzy.fuzzy.columns import checked_weights
from evofuzzy.fuzzy.readability import readability, rule_table, stride_for
from evofuzzy.fuzzy.system import RuleSystem
from evofuzzy.report.tables import ResultTable

GAP = (
    "The conclusion gap is the mean distance from what a rule concludes to what its rows show, in "
    "standard deviations of the target; for classes, the share of its rows in another class, "
    "or where rules add evidence, how far the class's share is from its mean probability."
)
_NOTES = {
    "rows_call_for": "Rows call for the effect that fits them best, given the other rules. "
    "A slope concludes its mean effect on its rows."
}


def reading_tables(
    system: RuleSystem, X: pd.DataFrame, y: Any, weight: Any = None
) -> tuple[ResultTable, ResultTable]:
    stride = stride_for(system, len(X))
    rows = f"{len(X):,} rows" if stride == 1 else f"one in {stride} of {len(X):,} rows"
    X, y, weight = X[::stride], y[::stride], checked_weights(weight, len(X))[::stride]
    table = rule_table(system, X, y, weight)
    caption = f"On {rows}. Support is a rule's mean firing, which also weights the means."
    caption += "".join(f" {note}" for column, note in _NOTES.items() if column in table)
    rules = ResultTable("rules", "Rules", caption, table.reset_index(names="number"))
    caption = f"Overlap is the greatest intersection over union of two words of one input. {GAP}"
    measures = pd.DataFrame([readability(system, X, y, weight)])
    return rules, ResultTable("readability", "Readability", caption, measures)


def importance_table(system: RuleSystem, X: pd.DataFrame, weight: Any = None) -> ResultTable:
    shares = system.importances(X, weight).iloc[system.base.used].sort_values(ascending=False)
    caption = "An input's share of how far answers move when one input is taken from another row."
    return ResultTable("importance", "Inputs", caption, shares.rename_axis("input").reset_index())
