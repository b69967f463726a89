from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import evofuzzy as ef
from evofuzzy.estimator.encoding import rows_for
from evofuzzy.fuzzy.rules import Condition, Line
from evofuzzy.fuzzy.sets import Gaussian
from evofuzzy.weights.criteria import CRITERIA
from evofuzzy.weights.population import weighting_scorer
from evofuzzy.weights.training import Tuning
from evofuzzy.weights.tuner import batch_for, with_weights
from tests import naive
from tests.samples import KINDS, random_system, rule, table

EXPERT = """
# From the manual
IF speed is low THEN state is good
if speed is high and month is aug then state is broken with weight 0.8
IF speed is medium (≈ 50) THEN state is worn
ELSE state is worn WITH weight 0.01
"""


def rows(kind, n_rows=150):
    X, y = table(n_rows, noise=0.5)
    states = (
        pd.cut(y, [-np.inf, 2, 5, np.inf], labels=["good", "worn", "broken"])
        .astype(str)
        .rename("state")
    )
    classes = {"classes": states, "evidence": states, "odds": states.replace("broken", "worn")}
    return X, {**classes, "terms": pd.DataFrame({"wear": y, "heat": 5 * y})}.get(kind, y)


def criterion_of(system, X, y, name="error"):
    if not system.output.labels:
        return np.mean(np.square(naive.predict(system, X) - np.asarray(y))) / 2
    wrong = naive.predict(system, X) != np.asarray(y)
    degrees_of = naive.class_degrees if system.output.kind == "classes" else naive.probabilities
    degrees = np.array([degrees_of(system, row) for row in X.to_dict("records")])
    distance = np.square(degrees - (np.asarray(y)[:, None] == np.array(system.output.classes))).sum(
        axis=1
    )
    return np.mean(
        {"error": wrong, "distance": distance, "penalised": distance * (1 + 2 * wrong)}[name]
    )


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(
    ("kind", "name"),
    [
        *((kind, "error") for kind in KINDS),
        ("classes", "distance"),
        ("classes", "penalised"),
        ("evidence", "penalised"),
    ],
)
def test_a_population_is_scored_as_its_models_would_be(seed, kind, name):
    system, (X, y) = random_system(seed, kind), rows(kind, 70)
    genomes = np.random.default_rng(0).uniform(-0.5, 1, (3, 12)).clip(0) * [[1], [1], [0]]
    scores = weighting_scorer(
        system, batch_for(system, rows_for(system, X, y, None)), CRITERIA[name]
    )(genomes)
    assert scores == pytest.approx(
        [criterion_of(with_weights(system, each), X, y, name) for each in genomes], rel=1e-6
    )


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("options", [{}, {"binary": True}, {"algorithm": "simple"}])
def test_tuning_lowers_the_error_of_any_kind_of_model(kind, options):
    system, (X, y) = random_system(1, kind), rows(kind)
    tuned = ef.tune_weights(system, X, y, max_evaluations=900, random_state=0, **options)
    assert criterion_of(tuned, X, y) < criterion_of(system, X, y)
    assert all(
        rule.weight == 1 if options.get("binary") else 0 < rule.weight <= 1 for rule in tuned.rules
    )
    again = ef.tune_weights(tuned, X, y, max_evaluations=5, random_state=1, **options)
    assert criterion_of(again, X, y) <= criterion_of(tuned, X, y) + 1e-12


def test_rule_selection_finds_the_true_front():
    system, (X, y) = random_system(2, n_rules=6), rows("words", 40)
    weights = np.array([rule.weight for rule in system.rules])
    every = [with_weights(system, weights * [n >> bit & 1 for bit in range(6)]) for n in range(64)]
    expected = naive.non_dominated([(each.complexity, criterion_of(each, X, y)) for each in every])
    found = ef.select_rules(system, X, y, random_state=0).to_frame()[
        ["complexity", "train_half_mse"]
    ]
    assert found.to_numpy() == pytest.approx(np.array(expected))


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("name", ["distance", "penalised"])
def test_gradients_match_numerical_ones(seed, name):
    system, (X, y) = random_system(seed, "classes"), rows("classes", 60)
    tuning = Tuning(system, batch_for(system, rows_for(system, X, y, None)), CRITERIA[name], "both")
    vector = tuning.start * 0.98 + np.random.default_rng(0).uniform(0, 0.02, len(tuning.start))
    assert tuning.with_gradient(vector)[1] == pytest.approx(
        naive.gradient(tuning.value, vector, 1e-7), abs=1e-5
    )


@pytest.mark.parametrize("criterion", CRITERIA)
@pytest.mark.parametrize("optimizer", ["quasi-newton", "gradient", "genetic"])
@pytest.mark.parametrize("tune", ["weights", "sets", "both"])
def test_tuning_never_raises_the_criterion_and_keeps_sets_in_order(criterion, optimizer, tune):
    X, y = rows("classes")
    model = ef.WeightedRuleClassifier(
        rules=EXPERT, criterion=criterion, optimizer=optimizer, max_epochs=8, random_state=0
    )
    before, after = (model.set_params(tune=each).fit(X, y).system_ for each in ("none", tune))
    assert criterion_of(after, X, y, criterion) <= criterion_of(before, X, y, criterion) * (
        1 if criterion == "error" else 0.999
    )
    speed = after.inputs[0]
    points = [speed.low - 1e-9, *(each.core for each in speed.sets), speed.high + 1e-9]
    assert points == sorted(set(points))
    assert (after.inputs == before.inputs) >= (tune == "weights")
    assert (after.rules == before.rules) >= (tune == "sets")


def test_an_experts_text_over_given_sets():
    sets = {
        "speed": [
            Gaussian(word, core, 15) for word, core in (("low", 5), ("medium", 50), ("high", 95))
        ]
    }
    system = (
        ef.WeightedRuleClassifier(rules=EXPERT, sets=sets, tune="none")
        .fit(*rows("classes"))
        .system_
    )
    assert str(system).splitlines()[1:4] == [
        "IF speed is high (≈ 95) AND month is aug THEN state is broken WITH weight 0.8",
        "IF speed is medium (≈ 50) THEN state is worn",
        "ELSE state is worn WITH weight 0.01",
    ]


def test_printed_rules_and_systems_can_be_given_back():
    X, y = rows("classes")
    X = X.rename(columns={"speed": "wear AND tear is bad"})
    system = ef.WeightedRuleClassifier().fit(X, y).system_
    for rules in str(system), system:
        read = ef.WeightedRuleClassifier(rules=rules, tune="none").fit(X, y).system_
        assert [replace(r, weight=1) for r in read.rules] == [
            replace(r, weight=1) for r in system.rules
        ]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (
            "speed is low",
            "speed is slow",
            "line 3: unknown word 'slow'; the words for speed are: low, medium, high",
        ),
        (
            "month is aug",
            "moth is aug",
            "line 4: unknown input 'moth'; the inputs are: speed, load",
        ),
        ("is good", "is fine", "line 3: unknown class 'fine'; the classes are: broken, good, worn"),
        ("0.8", "8", "line 4: the weight '8'"),
        ("THEN state is good", "", "line 3: expected IF"),
    ],
)
def test_a_mistake_in_rule_text_is_named(old, new, message):
    with pytest.raises(ef.InputError, match=message):
        ef.WeightedRuleClassifier(rules=EXPERT.replace(old, new)).fit(*rows("classes"))


def test_binary_weights_give_a_front():
    model = ef.WeightedRuleClassifier(binary=True, max_rules=6, max_epochs=20, random_state=0).fit(
        *rows("classes")
    )
    points = list(model.front_.to_frame()[["complexity", "train_log_loss"]].itertuples(index=False))
    assert points == naive.non_dominated(points)
    assert len(points) > 2
    assert {rule.weight for system in model.front_ for rule in system.rules} == {1}
    assert model.front_[-1].n_rules <= 6


def test_far_rows_unseen_levels_and_classes_that_no_row_has():
    X, y = rows("classes")
    model = ef.WeightedRuleClassifier().fit(
        X, y.astype(pd.CategoricalDtype(["good", "worn", "broken", "lost"]))
    )
    far = X.assign(speed=1e12, month="unseen")
    probabilities = model.predict_proba(far)
    assert model.classes_.tolist() == ["broken", "good", "lost", "worn"]
    assert probabilities.sum(axis=1) == pytest.approx(1)
    assert (model.classes_[probabilities.argmax(axis=1)] == model.system_.predict(far)).all()


def test_with_no_rule_it_predicts_the_majority():
    model = ef.WeightedRuleClassifier().fit(np.ones((5, 2)), [3, 7, 7, 7, 3])
    assert (model.system_.n_rules, model.predict([[0, 9]]).tolist()) == (0, [7])


def test_relations_are_read_and_printed_back():
    X, y = rows("classes")
    X["month"] = X["month"].replace("may", "at most may")
    text = """IF speed is At Least medium AND month is at most may THEN state is worn
    IF speed is at most medium (≈ 50) THEN state is good"""
    model = ef.WeightedRuleClassifier(rules=text, tune="none")
    system = model.fit(X, y).system_
    assert [each.conditions for each in system.rules] == [
        (Condition("speed", "medium", "at least"), Condition("month", "at most may")),
        (Condition("speed", "medium", "at most"),),
    ]
    for rules in str(system), system:
        assert model.set_params(rules=rules).fit(X, y).system_.rules == system.rules
    with pytest.raises(ef.InputError, match="line 1: 'month' is nominal"):
        model.set_params(rules="IF month is at least aug THEN state is good").fit(X, y)


def test_selection_drops_the_effect_that_the_rows_lack():
    X, _ = table(80)
    truth = random_system(1, "additive", 4)
    extra = replace(truth, rules=(rule(Line(5.0), month="aug"), *truth.rules))
    assert ef.select_rules(extra, X, naive.predict(truth, X), random_state=0)[-1] == truth


@pytest.mark.parametrize(
    "settings",
    [{"binary": True}, {"optimizer": "genetic"}, {"optimizer": "genetic", "tune": "weights"}],
)
def test_threads_do_not_change_a_classifier(settings):
    model = ef.WeightedRuleClassifier(max_rules=4, max_epochs=4, random_state=0, **settings)
    one, three = (model.set_params(n_jobs=n).fit(*rows("classes", 60)).front_ for n in (1, 3))
    assert one == three


@pytest.mark.parametrize("search", [ef.tune_weights, ef.select_rules])
def test_threads_do_not_change_the_weights_of_a_model(search):
    system, data = random_system(0, "words"), table(100)
    one, three = (
        search(system, *data, max_evaluations=400, n_jobs=n, random_state=0) for n in (1, 3)
    )
    assert one == three


@pytest.mark.parametrize("kind", ["classes", "terms"])
def test_threads_can_share_a_scorer(kind):
    system, (X, y) = random_system(0, kind), rows(kind, 3000)
    batch = batch_for(system, rows_for(system, X, y, None))
    score = weighting_scorer(system, batch, CRITERIA["distance"])
    shares = np.random.default_rng(0).random((4, 2000, system.n_rules))
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(score, shares))
    np.testing.assert_array_equal(together, list(map(score, shares)))
