"""Prediction beside ex-fuzzy in batch and ferrifuzz by the row: python -m benchmarks.prediction"""

from benchmarks.timing import best_time, made_up, timed  # isort: skip

import tracemalloc

import ferrifuzz
import numpy as np
import pandas as pd

import evofuzzy as ef
from benchmarks.peers import fit_ex_fuzzy
from evofuzzy.fuzzy.outputs import WordOutput
from evofuzzy.fuzzy.rules import Condition, Rule
from evofuzzy.fuzzy.variables import Numeric, with_even_sets


def thirty_rules(n_inputs=8):
    """Of four conditions each."""
    random = np.random.default_rng(0)
    *inputs, output = (with_even_sets(Numeric(f"x{i}", 0, 1, 0.5), 3) for i in range(n_inputs + 1))
    rules = tuple(
        Rule(
            tuple(
                Condition(f"x{i}", str(random.choice(output.words)))
                for i in random.permutation(n_inputs)[:4]
            ),
            str(random.choice(output.words)),
        )
        for _ in range(30)
    )
    return ef.RuleSystem(tuple(inputs), rules, WordOutput(output, 0.5, 1e-12))


def in_ferrifuzz(system):
    peer = ferrifuzz.FuzzySystem(and_method="product", defuzz_method="weighted_average")
    for variable in system.inputs:
        peer.add_input(ferrifuzz.Variable(variable.name, 0, 1).automf(list(variable.words)))
    output = ferrifuzz.Variable("y", 0, 1)
    for each in system.output.variable.sets:
        output[each.word] = ferrifuzz.mf.singleton(each.core)
    peer.add_output(output)
    for rule in system.rules:
        premise = " AND ".join(f"{c.variable} IS {c.word}" for c in rule.conditions)
        peer += f"IF {premise} THEN y IS {rule.conclusion}"
    return peer


if __name__ == "__main__":
    system, (X, y) = thirty_rules(), made_up(1_000_000, 8)
    peer, frame = fit_ex_fuzzy(X[:500], y[:500], generations=5), pd.DataFrame(X).add_prefix("x")
    theirs = min(timed(lambda: peer.predict(X))[0] for _ in range(2))
    for label, rows in ("array", X), ("table", frame):
        seconds = best_time(lambda rows=rows: system.predict(rows))
        print(
            f"a million rows, {label}: {1 / seconds:.1f}M a second, {theirs / seconds:.0f}× ex-fuzzy"
        )
    tracemalloc.start()
    system.predict(X)
    print(
        f"peak memory {tracemalloc.get_traced_memory()[1] / 1e6:.1f} MB, of which 8 are the result"
    )
    tracemalloc.stop()
    peer, row = in_ferrifuzz(system), X[0]
    values, named = row.tolist(), frame.iloc[0].to_dict()
    np.testing.assert_allclose(system.predict(row), peer.evaluate(values), atol=1e-6)
    for label, ours, theirs in (
        ("array", lambda: system.predict(row), lambda: peer.evaluate(values)),
        ("list", lambda: system.predict(values), lambda: peer.evaluate(values)),
        ("dict", lambda: system.predict(named), lambda: peer.compute(named)),
    ):
        own = best_time(ours)
        print(f"one row, {label}: {own * 1e6:.1f} µs, {best_time(theirs) / own:.2f}× ferrifuzz")
