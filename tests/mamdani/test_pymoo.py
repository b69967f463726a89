import warnings

import cloudpickle
import numpy as np
import pytest
from pymoo.algorithms.moo.age import AGEMOEA
from pymoo.algorithms.moo.age2 import AGEMOEA2
from pymoo.algorithms.moo.cmopso import CMOPSO
from pymoo.algorithms.moo.ctaea import CTAEA
from pymoo.algorithms.moo.dnsga2 import DNSGA2
from pymoo.algorithms.moo.gde3 import GDE3
from pymoo.algorithms.moo.moead import MOEAD, ParallelMOEAD
from pymoo.algorithms.moo.nsga2 import NSGA2
from pymoo.algorithms.moo.nsga3 import NSGA3
from pymoo.algorithms.moo.rnsga2 import RNSGA2
from pymoo.algorithms.moo.rnsga3 import RNSGA3
from pymoo.algorithms.moo.rvea import RVEA
from pymoo.algorithms.moo.sms import SMSEMOA
from pymoo.algorithms.moo.spea2 import SPEA2
from pymoo.algorithms.moo.unsga3 import UNSGA3
from pymoo.algorithms.soo.nonconvex.ga import GA
from pymoo.core.problem import Problem
from pymoo.util.ref_dirs import get_reference_directions
from sklearn.base import clone

import evofuzzy as ef
from evofuzzy.mamdani.pymoo import HedgeMutation
from tests.samples import table

DIRECTIONS = get_reference_directions("uniform", 2, n_points=12)
POINT = np.array([[0.0, 5.0]])


def model(search, **settings):
    return ef.HedgeRegressor(
        **{"search": search, "max_evaluations": 250, "max_rules": 6, "random_state": 0} | settings
    )


@pytest.mark.parametrize(
    "algorithm",
    [
        *(each(12) for each in (NSGA2, SPEA2, SMSEMOA, AGEMOEA, AGEMOEA2)),
        *(each(DIRECTIONS) for each in (NSGA3, UNSGA3, MOEAD, ParallelMOEAD, CTAEA, RVEA)),
        RNSGA2(POINT, pop_size=12),
        RNSGA3(POINT, 10),
    ],
    ids=lambda algorithm: type(algorithm).__name__,
)
def test_an_algorithm_of_pymoos_searches_like_one_of_ours(algorithm):
    before, filters = cloudpickle.dumps(algorithm), list(warnings.filters)
    first = model(algorithm).fit(*table())
    again = clone(first).fit(*table())
    assert cloudpickle.dumps(algorithm) == before
    assert warnings.filters == filters
    assert first.front_.to_frame().equals(again.front_.to_frame())
    assert first.front_.to_frame().filter(like="held_out").notna().any(axis=None)
    evaluations, errors = first.history_["evaluations"], first.history_["train_half_mse"]
    assert evaluations.iloc[-1] == 250
    assert errors.iloc[-1] < errors.iloc[0]


@pytest.mark.parametrize("evaluations", [1, 12, 13])
@pytest.mark.parametrize("algorithm", [ParallelMOEAD(DIRECTIONS), RVEA(DIRECTIONS)])
def test_the_best_model_of_an_unfinished_generation_is_kept(algorithm, evaluations):
    fitted = model(algorithm, max_evaluations=evaluations, min_rules=2).fit(*table())
    lowest = fitted.history_["train_half_mse"].iloc[-1]
    assert fitted.front_.training.errors[-1] == pytest.approx(lowest, rel=1e-3)


def test_a_users_own_operator_stays_and_clones_are_not_scored():
    calls, sizes = [], []

    class Counted(HedgeMutation):
        def _do(self, problem, X, **options):
            calls.append(len(X))
            return super()._do(problem, X, **options)

    def count_distinct(algorithm):
        sizes.append(len(np.unique(algorithm.pop.get("X"), axis=0)))

    model(NSGA2(12, mutation=Counted(), callback=count_distinct)).fit(*table())
    assert sum(calls) > 250
    assert set(sizes) == {12}


@pytest.mark.parametrize(
    ("search", "message"),
    [
        (GDE3(), "GDE3 moves through vectors of numbers"),
        (CMOPSO(), "CMOPSO moves through vectors of numbers"),
        (GA(), "GA has one objective"),
        (DNSGA2(pop_size=12), "scores models itself"),
        (NSGA3(np.eye(3)), "have 3 columns, and the search has 2 objectives"),
        (RNSGA2(np.eye(3)), "have 3 columns"),
        (NSGA2, r"write NSGA2\(...\)"),
        (NSGA2(1), "pop_size of at least 2"),
        (NSGA2().setup(Problem(n_obj=2)), "already set up"),
        (7, "not 7"),
    ],
)
def test_what_cannot_work_is_refused(search, message):
    with pytest.raises(ef.InputError, match=message):
        model(search).fit(*table())


def test_a_time_limit_serves_all_but_those_that_pace_themselves():
    assert len(model(NSGA2(12), max_evaluations=None, max_time=0.05).fit(*table()).history_)
    with pytest.raises(ef.InputError, match="give max_evaluations"):
        model(RVEA(DIRECTIONS), max_evaluations=None, max_time=0.05).fit(*table())


def test_threads_do_not_change_the_front():
    one, three = (model("nsga2", max_evaluations=3000, n_jobs=n).fit(*table(3000)) for n in (1, 3))
    assert one.front_.to_frame().equals(three.front_.to_frame())
