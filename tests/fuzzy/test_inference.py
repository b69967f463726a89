"""Large rule bases, of which the predictor skips most rules."""

from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd
import pytest

from evofuzzy import RuleSystem
from evofuzzy.fuzzy import inference
from evofuzzy.fuzzy.outputs import WordOutput
from evofuzzy.fuzzy.rules import Condition, Rule
from evofuzzy.fuzzy.variables import Numeric, with_even_sets
from tests import naive
from tests.samples import random_system, same, table


def shuffled_grid(n_inputs=4, n_words=7):
    *inputs, y = (with_even_sets(Numeric(f"x{i}", 0, 1, 0.5), n_words) for i in range(n_inputs + 1))
    random = np.random.default_rng(0)
    cells = list(product(*([Condition(x.name, word) for word in x.words] for x in inputs)))
    rules = (
        Rule(cells[place], str(random.choice(y.words)), random.random())
        for place in random.permutation(len(cells))
    )
    return RuleSystem(tuple(inputs), tuple(rules), WordOutput(y, 0.5, 1e-6))


@pytest.mark.parametrize("kind", ["words", "additive"])
@pytest.mark.parametrize("seed", [0, 1, 2])
def test_many_rules_of_any_length_match_their_twin(seed, kind):
    system, (X, _) = random_system(seed, kind, n_rules=300), table(66, seed)
    always = replace(system.rules[0], conditions=())
    system = replace(system, rules=(*system.rules, always))
    X.loc[::5, "load"], X.loc[2::9, "month"] = np.nan, "unseen"
    expected = naive.predict(system, X)
    assert same(system.predict(X), expected)
    assert same([system.predict(X.iloc[[row]])[0] for row in range(8)], expected[:8])


def test_a_grid_in_any_order_matches_its_twin_in_a_batch_and_by_the_row():
    system = shuffled_grid(n_words=5)
    rows = np.random.default_rng(1).uniform(-0.1, 1.1, (12, 4))
    rows[::3, 1], rows[1::4, 0] = 0.25, np.nan  # on the edges of two sets; missing
    expected = naive.predict(system, pd.DataFrame(rows).add_prefix("x"))
    assert same(system.predict(rows), expected)
    assert same([system.predict(row)[0] for row in rows], expected)


def test_rules_behind_a_failed_condition_are_never_looked_at(monkeypatch):
    system, row = shuffled_grid(), np.array([0.3, 0.9, 0.1, 0.55])
    program = inference._assemble(system.base, system.output.sugeno(system.base))
    first_tests = program.tests["condition"][program.terms["first"]]
    fails = abs(program.conditions["core"][first_tests] - row[0]) > 1 / 6
    behind = fails[1:] & (first_tests[1:] == first_tests[:-1])
    assert behind.sum() == 5 * (7**3 - 1)
    # These would now always fire, and spoil the sum.
    program.terms["stop"][1:][behind] = program.terms["first"][1:][behind]
    program.terms["value"][1:][behind] = np.nan
    expected = system.predict(row)
    monkeypatch.setattr(inference, "_assemble", lambda *_: program)
    spoiled = replace(system)
    assert same(spoiled.predict(row), expected)
    assert same(spoiled.predict(np.tile(row, (64, 1))), expected.repeat(64))


@pytest.mark.parametrize("n_inputs", [2, 4])
def test_a_rule_of_no_weight_hides_no_other_from_a_single_row(n_inputs):
    system = shuffled_grid(n_inputs, n_words=5)
    rules = (replace(rule, weight=place % 2) for place, rule in enumerate(system.rules))
    system = replace(system, rules=tuple(rules))
    rows = np.random.default_rng(1).random((20, n_inputs))
    assert same([system.predict(row)[0] for row in rows], system.predict(rows))
