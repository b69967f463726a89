import pandas as pd
import pytest

from evofuzzy.additive.knowledge import monotone_inputs
from evofuzzy.errors import InputError
from evofuzzy.fuzzy.variables import Numeric

INPUTS = [Numeric(name, 0.0, 1.0, 0.5) for name in ("speed", "load")]


@pytest.mark.parametrize(
    "given", [{"load": -1}, [0, -1], pd.Series([0, -1]), pd.Series({"load": -1, "speed": 0})]
)
def test_directions_go_by_name_where_they_have_names_and_otherwise_in_order(given):
    assert monotone_inputs(given, INPUTS) == (("load", -1),)


def test_a_ragged_list_is_refused():
    with pytest.raises(InputError, match="monotonic_cst of 'load'"):
        monotone_inputs([1, [0, 1]], INPUTS)
