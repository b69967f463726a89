"""Monotone inputs, a user's words and premises, and the losses."""

import numpy as np
import pandas as pd
import pytest

import evofuzzy as ef
from evofuzzy.experiment.config import read_config, read_toml
from evofuzzy.experiment.plan import load_sets, plan_tasks
from tests.samples import table

WORDS = {"speed": {"schnell": 80, "langsam": 10, "中速": 45.5}}


def fit(X, y, kind=ef.AdditiveRegressor, **settings):
    return kind(**{"max_evaluations": 60_000, "random_state": 0, **settings}).fit(X, y)


def wavy(n_rows=400):
    """It rises and falls with both speed and load, and with their product."""
    X, y = table(n_rows)
    return X, y + 2 * np.sin(X["speed"] / 8) - X["speed"] * (X["load"] + 5) / 60


def steps(predict, column):
    """Between rows that differ only in one input, also far outside the training range."""
    rows, random = table(300, seed=9)[0], np.random.default_rng(0)
    rows = rows.assign(speed=random.uniform(-300, 400, 300), load=random.uniform(-30, 20, 300))
    rows = pd.concat([rows, table(300, seed=8)[0]])
    return predict(rows.assign(**{column: rows[column] + random.exponential(3, 600)})) - predict(
        rows
    )


@pytest.mark.parametrize("settings", [{}, {"loss": "poisson"}, {"vocabulary": WORDS}])
def test_every_model_is_monotone_for_any_row(settings):
    X, y = wavy()
    y -= y.min()
    assert steps(fit(X, y, **settings).predict, "speed").min() < -0.1
    front = fit(X, y, monotonic_cst={"speed": 1, "load": -1}, **settings).front_
    assert len(front) > 5
    for system in front:
        assert steps(system.predict, "speed").min() >= -1e-9
        assert steps(system.predict, "load").max() <= 1e-9
    assert steps(front[-1].predict, "speed").max() > 0.1


def test_the_second_class_is_monotone():
    X, y = wavy()
    front = fit(X, y > y.median(), ef.AdditiveClassifier, monotonic_cst=[1, 0, 0, 0]).front_
    for system in front:
        assert steps(lambda X, s=system: s.predict_proba(X)[:, 1], "speed").min() >= -1e-12


@pytest.mark.parametrize("layered", [True, False])
def test_the_users_words_are_used_and_never_moved(layered):
    X, _ = table(400)
    y = np.interp(X["speed"], [10, 45.5, 80], [1, 5, 2]) + X["load"]
    model = fit(X, y, vocabulary=WORDS, layered=layered)
    assert model.predict(X) == pytest.approx(y, abs=0.01)
    worded = [system.inputs[0] for system in model.front_ if system.inputs[0].sets]
    assert worded
    for speed in worded:
        assert {each.word: each.core for each in speed.sets} == WORDS["speed"]


@pytest.mark.parametrize("settings", [{}, {"layered": False}, {"loss": "huber"}])
def test_every_model_keeps_the_users_premises(settings):
    X, y = table(300)
    rules = "IF month is jan AND speed is at least 中速\n# idle does nothing\nidle is very high"
    kept = [{"month is jan", "speed at least 中速"}, {"idle is very high"}]
    model = fit(X, y, vocabulary=WORDS, rules=rules, **settings)
    fronts = model.front_, model.set_params(warm_start=True, max_evaluations=9).fit(X, y).front_
    for system in (*fronts[0], *fronts[1]):
        premises = [
            {f"{c.variable} {c.relation} {c.word}" for c in rule.conditions}
            for rule in system.rules
        ]
        assert all(each in premises for each in kept)
    assert fronts[0].selected.score(X, y) > 0.95


def test_a_premise_goes_to_the_class_that_it_indicates():
    X, _ = table(300)
    model = fit(X, X["month"].str.upper(), ef.AdditiveClassifier, rules="IF month is may")
    assert model.front_[0].rules[0].conclusion.label == "MAY"


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"monotonic_cst": {"sped": 1}}, "names 'sped'; the inputs are: speed"),
        ({"monotonic_cst": {"month": 1}}, "levels and not numbers"),
        ({"monotonic_cst": {"speed": 2}}, "from -1 to 1"),
        ({"monotonic_cst": [1, 0]}, "each of the 4 inputs"),
        ({"vocabulary": {"speed": {"only": 1}}}, "2 to 32 words"),
        ({"vocabulary": {"speed": {"a": 1, "b": 1}}}, "too close"),
        ({"vocabulary": {"speed": {"a": 1, "b": "2"}}}, "core of 'b' must be a number"),
        ({"vocabulary": {"speed": [1, 2]}}, "words and their cores"),
        ({"rules": "IF speed is brisk"}, "unknown word 'brisk'"),
        ({"rules": "IF speed is at least minimal"}, "always holds"),
        ({"rules": "IF speed is high (begins at 1, fully from 2)"}, "only `vocabulary`"),
        ({"rules": "speed is high\nspeed is low", "max_rules": 1}, "max_rules is 1"),
        ({"rules": "IF speed is medium", "monotonic_cst": {"speed": 1}}, "cannot keep to"),
        ({"rules": "IF speed is at least high", "monotonic_cst": {"speed": -1}}, "goes against"),
        ({"loss": "poisson"}, "at least 0, and 'wear' goes down to"),
        ({"loss": "l1"}, "one of squared_error"),
    ],
)
def test_what_cannot_be_kept_to_is_refused(settings, message):
    with pytest.raises(ef.InputError, match=message):
        fit(*table(), max_evaluations=5_000, **settings)


@pytest.mark.parametrize("size", [30, 1e9])
def test_wild_targets_do_not_drag_hubers_rules(size):
    (X, y), (new_X, new_y) = table(500), table(500, seed=1)
    spoilt = y + np.where(np.arange(500) % 50, 0, size)
    clean, plain, robust = (
        np.mean((model.predict(new_X) - new_y) ** 2)
        for model in (fit(X, y), fit(X, spoilt), fit(X, spoilt, loss="huber"))
    )
    assert robust < 1.3 * clean < plain / 5


def test_a_great_effect_on_a_few_rows_is_not_wild():
    X, y = table(600)
    X["month"] = X["month"].astype(str).where(np.arange(600) % 20 > 0, "dec")
    y += 3_000 * (X["month"] == "dec")
    assert abs(fit(X, y, loss="huber").predict(X) - y).max() < 10


def test_a_limit_on_complexity_goes_by_the_loss(tmp_path):
    X, y = table(500)
    ef.save(fit(X, y + np.where(np.arange(500) % 50, 0, 1e4), loss="huber"), tmp_path / "m.json")
    front = ef.load(tmp_path / "m.json")
    assert (np.diff(front.training.errors) > 0).any()
    assert [front.select(max_complexity=each.complexity).selected for each in front] == list(front)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("seed", range(5))
def test_under_poisson_an_exact_tariff_is_found(seed):
    X = np.random.default_rng(seed).integers(2, size=(300, 2))
    y = 10 * 2 ** X[:, 0] * 3 ** X[:, 1]
    model = ef.AdditiveRegressor(loss="poisson", max_evaluations=5_000, random_state=seed)
    assert model.fit(X, y).predict(X) == pytest.approx(y, rel=0.01)


@pytest.mark.parametrize("unit", [1e-140, 1e140])
def test_poisson_refuses_targets_that_it_could_not_predict(unit):
    X, y = table(50)
    with pytest.raises(ef.InputError, match="rescale it"):
        fit(X, abs(y) * unit, loss="poisson")


def test_under_poisson_effects_multiply():
    X, _ = table(3_000)
    mean = 2 * 1.02 ** (X["speed"] - 50) * np.where(X["month"] == "aug", 1.4, 1)
    claims = pd.Series(np.random.default_rng(1).poisson(mean), name="claims")
    model = fit(X, claims, loss="poisson").select(max_complexity=2)
    assert (model.predict(X) / mean).mean() == pytest.approx(1, abs=0.03)
    assert any(
        line.startswith("IF month is aug THEN claims × 1.") for line in model.system_.lines()
    )
    assert np.exp(model.system_.rules[1].conclusion.intercept) == pytest.approx(1.4, abs=0.07)


def test_all_three_come_from_one_file(run, tmp_path):
    X, y = wavy()
    X.assign(wear=y).to_csv(data := tmp_path / "wear.csv", index=False)
    (file := tmp_path / "known.toml").write_text(
        'rules = "IF speed is at least schnell"\nmonotonic_cst = { load = -1 }\n'
        '[vocabulary]\nspeed = { langsam = 10, "中速" = 45.5, schnell = 80 }\n',
        "utf-8",
    )
    out = tmp_path / "model"
    run("fit", data, "--knowledge", file, "--set", "max_evaluations=20000", "--out", out)
    system = ef.load(out / "model.json").selected
    assert "IF speed is at least schnell (begins at 45.5, fully from 80)" in str(system)
    assert steps(system.predict, "load").max() <= 1e-9
    file.write_text(file.read_text("utf-8").replace("45.5", "46"), "utf-8")
    again = run("fit", data, "--knowledge", file, "--set", "max_evaluations=20000", "--out", out)
    assert "holds a different run" in again.err


def test_an_experiment_gives_each_setting_to_those_that_it_is_meant_for(run, tmp_path):
    X, y = table(60)
    X.assign(wear=y - y.min()).to_csv("wear.csv", index=False)
    X.assign(state=np.where(y > y.median(), "worn", "good")).to_csv("state.csv", index=False)
    (known := tmp_path / "known.toml").write_text(
        'monotonic_cst = { idle = 1 }\nloss = "huber"\nclass_weight = { worn = 2 }'
    )
    (tmp_path / "plan.toml").write_text(
        'data = ["state.csv", { source = "wear.csv", settings = { rules = "month is may" } }]\n'
        'methods = ["additive", "boosting"]\nsettings = { max_evaluations = 1000, max_iter = 2 }'
    )

    def tasks():
        config = read_config(tmp_path / "plan.toml", {"settings": read_toml(known)})
        return {(t.cell.dataset, t.cell.method): t for t in plan_tasks(config, load_sets(config))}

    before = tasks()
    assert {where: set(task.method.settings) for where, task in before.items()} == {
        ("wear", "additive"): {"max_evaluations", "monotonic_cst", "loss", "rules"},
        ("state", "additive"): {"max_evaluations", "monotonic_cst", "class_weight"},
        ("wear", "boosting"): {"max_iter"},
        ("state", "boosting"): {"max_iter", "class_weight"},
    }
    known.write_text(known.read_text().replace("idle = 1", "idle = -1"))
    for (name, method), task in tasks().items():
        assert (task.cell.key != before[name, method].cell.key) == (method == "additive")
    assert "no setting 'loss'" in run("experiment", "state.csv", "--knowledge", known).err
