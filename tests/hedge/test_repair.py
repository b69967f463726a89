import numpy as np
import pytest

from evofuzzy.estimator.encoding import targets_of, training_set
from evofuzzy.hedge.problem import Limits, Targets, Vocabulary, pose
from evofuzzy.hedge.repair import repair
from evofuzzy.hedge.starts import blank
from tests.samples import table


@pytest.mark.parametrize(("n_targets", "kept"), [(1, [0]), (3, [0, 2])])
def test_a_premise_stays_once_for_each_sum(n_targets, kept):
    X, y = table(50)
    data, targets = training_set(X, targets_of(y), None), Targets(np.ones((n_targets, 50)), 0, 1)
    random = np.random.default_rng(0)
    space = pose(data, Limits(), Vocabulary("range"), random, targets=targets).space
    model = blank(space)
    model.rules["length"][:4], model.rules["output"][:4], model.n_rules[0] = 1, [0, 2, 2, 0], 4
    assert repair(model, space)
    assert model.rules["output"][: model.n_rules[0]].tolist() == kept
