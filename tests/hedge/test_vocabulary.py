"""Every hedge search keeps to the vocabulary that it is given, and uses all of it."""

from functools import partial

import pytest

import evofuzzy as ef
from evofuzzy.fuzzy.hedge import WORDS
from tests import naive
from tests.samples import table

SEARCHES = {
    "additive": partial(ef.AdditiveRegressor, max_evaluations=30_000),
    "memetic": partial(ef.HedgeRegressor, max_evaluations=60_000),
    "paes": partial(ef.HedgeRegressor, search="paes", max_evaluations=300),
    "nsga2": partial(ef.HedgeRegressor, search="nsga2", max_evaluations=200),
}


@pytest.fixture(params=SEARCHES)
def fit(request):
    return lambda seed=0, **settings: SEARCHES[request.param](random_state=seed, **settings).fit(
        *table()
    )


def conditions(model):
    rules = (rule for system in model.front_ for rule in system.rules)
    return [each for rule in rules for each in rule.conditions if each.variable != "month"]


def worded(model):
    return [variable for system in model.front_ for variable, _ in system.worded()]


@pytest.mark.parametrize("layered", [True, False])
@pytest.mark.parametrize("one_sided", [True, False])
def test_sets_and_relations(fit, layered, one_sided):
    model = fit(layered=layered, one_sided=one_sided)
    relations = {each.relation for each in conditions(model)}
    assert relations == ({"is", "at least", "at most"} if one_sided else {"is"})
    partitions = [
        all(low.right == high.core for low, high in zip(v.sets, v.sets[1:], strict=False))
        for v in worded(model)
    ]
    assert all(partitions) != layered
    assert layered or len({len(variable.sets) for variable in worded(model)}) > 1


def test_additive_rules_have_slopes_without_one_sided_conditions():
    model = SEARCHES["additive"](one_sided=False, random_state=0).fit(*table())
    assert any(rule.slopes for system in model.front_ for rule in system.rules)


def test_only_a_length_of_four_brings_the_longest_words(fit):
    def said(k):
        models = (fit(seed, max_word_length=k, layered=True) for seed in range(4))
        return {each.word for model in models for each in conditions(model)}

    assert said(3) <= set(WORDS[::2])
    assert said(4) & set(WORDS[1::2])


def test_the_genes_keep_to_their_bounds(fit):
    model = fit(theta_bounds=(0.85, 0.9), alpha_bounds=[0.1, 0.15])
    for chromosome in model._chromosomes:
        assert chromosome.partitions["theta"] == pytest.approx(0.875, abs=0.0251)
        assert chromosome.partitions["alpha"] == pytest.approx(0.125, abs=0.0251)


def test_fixed_genes_give_the_algebras_own_values():
    model = SEARCHES["paes"](theta_bounds=(0.3, 0.3), alpha_bounds=(0.6, 0.6), max_word_length=4)
    values = dict(zip(WORDS, naive.word_values(0.3, 0.6, 4), strict=True))
    for variable in worded(model.set_params(random_state=0).fit(*table())):
        shares = [
            (each.core - variable.low) / (variable.high - variable.low) for each in variable.sets
        ]
        assert shares == pytest.approx([values[word] for word in variable.words], abs=1e-6)


@pytest.mark.parametrize(
    "setting",
    [
        {"theta_bounds": 0.5},
        {"theta_bounds": (0.7, 0.3)},
        {"alpha_bounds": (0, 1)},
        {"alpha_bounds": "ab"},
        {"layered": "no"},
        {"one_sided": 1},
        {"max_word_length": 5},
    ],
)
def test_a_bad_setting_is_named(fit, setting):
    with pytest.raises(ef.InputError, match=next(iter(setting))):
        fit(**setting)
