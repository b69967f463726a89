import matplotlib.pyplot as plt
import pytest

import evofuzzy as ef
from tests import naive
from tests.samples import table


def test_the_line_joins_the_models_that_lead_in_the_plotted_objective():
    model = ef.HedgeRegressor(search="paes", objectives=["complexity", "conclusion_gap"])
    front = model.set_params(max_evaluations=2000, random_state=0).fit(*table()).front_
    for name, label in ("complexity", "Complexity"), ("conclusion_gap", "Conclusion gap"):
        ax = ef.plot.front(front, objective=name)
        line, others = (list(map(tuple, each.get_xydata())) for each in ax.lines[:2])
        points = list(zip(front.costs[name], front.training.errors, strict=True))
        assert line == naive.non_dominated(points)
        assert sorted(line + others) == sorted(points)
        assert ax.get_xlabel().startswith(label)
    with pytest.raises(ef.InputError, match="it has: complexity, rules, conclusion_gap"):
        ef.plot.front(front, objective="gap")
    plt.close("all")
