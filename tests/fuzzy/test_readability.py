import numpy as np
import pandas as pd
import pytest

import evofuzzy as ef
from evofuzzy.fuzzy.outputs import TermOutput
from evofuzzy.fuzzy.rules import Condition, Rule
from evofuzzy.fuzzy.sets import Gaussian
from evofuzzy.fuzzy.variables import Numeric
from evofuzzy.levels import Spelling


def variable(name, core):
    return Numeric(name, 0.0, 100.0, core, (Gaussian("usual", core, 5.0),))


SYSTEM = ef.RuleSystem(
    (variable("x", 1.0),),
    (Rule((Condition("x", "usual"),), ("usual", "usual")),),
    TermOutput((variable("a", 2.0), variable("b", 90.0)), (2.0, 90.0)),
    "min",
)
X = pd.DataFrame({"x": [1.0, 1.0]})
SWAPPED = pd.DataFrame({"b": [80.0, 100.0], "a": [1.0, 3.0]})


def test_targets_match_by_name_in_a_rule_table():
    table = ef.rule_table(SYSTEM, X, SWAPPED)
    assert table.loc[0, ["mean_a", "mean_b"]].tolist() == [2, 90]


@pytest.mark.parametrize("cell", [np.nan, -999.0])
def test_a_rule_table_refuses_a_missing_target(cell):
    system = SYSTEM.with_spelling(Spelling(("-999",)))
    with pytest.raises(ef.InputError, match="target is missing in row 1"):
        ef.rule_table(system, X, SWAPPED.assign(a=[1.0, cell]))
