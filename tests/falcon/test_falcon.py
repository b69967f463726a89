import pickle

import numpy as np
import pandas as pd
import pytest

import evofuzzy as ef
from evofuzzy.estimator.batch import Batch
from evofuzzy.falcon.merging import merged
from evofuzzy.falcon.network import Backpropagation
from evofuzzy.falcon.offline import _compete, _kohonen
from evofuzzy.falcon.stream import learn, similarity
from tests import naive
from tests.samples import table

NETWORKS = [ef.FalconRegressor, ef.OnlineFalconRegressor]


def two_outputs(n_rows=300, seed=0):
    X, y = table(n_rows, seed)
    return X, pd.DataFrame({"wear": y, "heat": 100 * X["idle"]})


def organised(X, y, **settings):
    model = ef.FalconRegressor(random_state=0, **settings)
    data = model._training_set(X, y, None)
    return model._organised(data, Batch.of(data)), data


@pytest.mark.parametrize("other", [(0, 1), (1, 1), (0.2, 0.5), (1.5, 0.5), (-1, 3), (9, 1)])
def test_similarity_matches_numerical_integration(other):
    x = np.linspace(-20, 20, 400_001)
    a, b = (np.clip(1 - np.abs(x - m) / (np.sqrt(np.pi) * s), 0, None) for m, s in ((0, 1), other))
    expected = np.minimum(a, b).sum() / np.maximum(a, b).sum()
    assert [similarity(0, 1, *other), similarity(*other, 0, 1)] == pytest.approx(
        [expected] * 2, abs=1e-6
    )


def test_kohonen_centres_settle_on_clusters():
    random, centres = np.random.default_rng(0), np.array([2.0, 4.0, 8.0])
    _kohonen(random.choice([0, 5, 9], 20_000) + random.normal(0, 0.3, 20_000), centres)
    assert centres == pytest.approx([0, 5, 9], abs=0.1)


def test_competitive_learning_finds_each_rules_mean_firing_under_each_term():
    degrees, firing, links = *np.random.default_rng(0).random((2, 50, 4)), np.zeros((4, 4))
    _compete(degrees, firing, np.arange(50), links)
    assert links == pytest.approx(degrees.T @ firing / degrees.sum(axis=0)[:, None])


def test_gradients_match_numerical_ones():
    network, data = organised(*two_outputs(60), overlap=0.8, n_output_terms=4)
    objective = Backpropagation(network, data, Batch.of(data))
    vector = np.random.default_rng(0).normal(0, 0.03, len(objective.is_shift))
    assert objective(vector)[1] == pytest.approx(
        naive.gradient(lambda v: objective(v)[0], vector), abs=1e-7
    )


def test_an_on_line_step_goes_down_the_gradient():
    X, y = table(40)
    learner = ef.OnlineFalconRegressor(n_terms=3).partial_fit(X[["speed", "load"]], y)._learner
    data = learner.latest
    row = Batch(data.X[:1].T.copy(), data.y[:1], np.ones(1))
    scaled = (
        (data.X[:1] - learner._low) / learner._span,
        (data.y[:1, None] - learner._y_low) / learner._y_span,
    )
    for _ in range(9):  # let the structure settle
        learn(*scaled, np.ones(1), learner.state, 0.0, 2.0)
    before = learner.network()
    objective = Backpropagation(before, data, row)
    gradient = objective(np.zeros(len(objective.is_shift)))[1]
    learn(*scaled, np.ones(1), learner.state, 1e-6, 2.0)
    after, n_terms = learner.network(), len(before.outputs[0].core) - 1
    stretches = np.log(after.premises.parameters[:, 1] / before.premises.parameters[:, 1])
    shifts = (after.outputs[0].core[:n_terms] - before.outputs[0].core[:n_terms]) / learner._y_span
    assert -2e6 * stretches == pytest.approx(gradient[1:12:2], abs=1e-6)
    assert -2e6 * shifts == pytest.approx(gradient[12 : 12 + n_terms], abs=1e-6)


def test_rules_that_cover_an_idle_input_merge_at_little_cost():
    X = np.random.default_rng(0).random((600, 2))
    network, data = organised(X, np.floor(3 * X[:, 0]), n_output_terms=3)
    before, after = network.system(data), merged(network, Batch.of(data)).system(data)
    assert before.n_rules == 9 > after.n_rules
    assert data.error_of(after) <= 1.02 * data.error_of(before)


@pytest.mark.parametrize("network", NETWORKS)
def test_several_outputs(network):
    model = network(max_epochs=30, random_state=0).fit(*two_outputs())
    assert model.system_.output.names == ("wear", "heat")
    assert model.score(*two_outputs(seed=1)) > 0.8


@pytest.mark.parametrize("network", NETWORKS)
def test_many_inputs_do_not_explode(network):
    X = np.random.default_rng(0).random((120, 15))
    assert network(max_epochs=1).fit(X, X[:, 0]).system_.n_rules <= 120


def test_row_by_row_is_the_same_as_in_batches_once_the_ranges_are_fixed():
    X, y = table(260)
    one, many = ef.OnlineFalconRegressor(), ef.OnlineFalconRegressor().partial_fit(X[:200], y[:200])
    for rows in [
        slice(0, 1),
        slice(1, 2),
        slice(2, 199),
        *(slice(row, row + 1) for row in range(199, 260)),
    ]:
        one.partial_fit(X[rows], y[rows])
        assert np.isfinite(one.predict(X[:3])).all()
    assert one.predict(X) == pytest.approx(many.partial_fit(X[200:], y[200:]).predict(X))


def test_output_terms_grow_and_memory_stays_bounded():
    model, sizes = ef.OnlineFalconRegressor(max_rules=150, max_epochs=20), []
    for seed in range(30):
        model.partial_fit(*table(300, seed))
        sizes.append(len(pickle.dumps(model)))
    assert 3 < model.n_output_terms_[0] <= 17
    assert max(sizes[1:]) - min(sizes[1:]) < 100
    before = model.score(*table(seed=99))
    assert 0.6 < before < model.finish(*table(1000)).score(*table(seed=99))


def test_later_targets_match_by_name():
    X, y = two_outputs()
    plain, swapped = (
        ef.OnlineFalconRegressor().partial_fit(X, y).partial_fit(X, y[names])
        for names in (["wear", "heat"], ["heat", "wear"])
    )
    assert (plain.predict(X) == swapped.predict(X)).all()


@pytest.mark.parametrize("early", [["north"], ["north", "east"]])
def test_a_level_that_comes_late_in_a_stream_is_learnt(early):
    sites = [*np.resize(early, 400), *np.resize(["south", "north"], 800)]
    X = pd.DataFrame({"site": sites, "load": np.random.default_rng(0).random(1200)})
    y, model = np.where(X["site"] == "south", 1 - X["load"], X["load"]), ef.OnlineFalconRegressor()
    for start in range(0, 1200, 100):
        model.partial_fit(X[start : start + 100], y[start : start + 100])
    assert model.score(X, y) > 0.9
