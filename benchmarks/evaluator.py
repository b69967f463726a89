"""The evaluator beside a row-by-row numba loop and column-wise NumPy: python -m benchmarks.evaluator

All three score the same evolved models. Both rivals work in float32, and the loop stops a rule at
its first false condition.
"""

from benchmarks.timing import best_time, made_up  # isort: skip

import re

import numba
import numpy as np

import evofuzzy as ef
from evofuzzy.fuzzy.firing import RuleTable
from evofuzzy.mamdani.evaluator import mean_squared_error
from evofuzzy.mamdani.scoring import new_scorer, score

REPEATS = 20


@numba.njit
def ours(sample, table, n_rules, else_weight, totals):
    error = 0.0
    for _ in range(REPEATS):  # as in a search, where no call comes from Python
        error += mean_squared_error(sample, table, n_rules, else_weight, totals, np.inf)
    return error / REPEATS


@numba.njit(error_model="numpy")
def row_by_row(rows, table, else_weight):
    error, one = 0.0, np.float32(1)
    for row in rows:
        weighted, weights = np.float32(0), np.float32(else_weight)
        for rule in table.rules:
            firing = one
            for c in table.conditions[rule.first : rule.stop]:
                offset = row[c.variable] - c.core
                firing *= max(min(one + offset * c.rise, one - offset * c.fall), np.float32(0))
                if firing == 0:
                    break
            weighted, weights = weighted + firing * rule.value, weights + firing
        error += (row[-1] - weighted / weights) ** 2
    return error / len(rows)


def column_wise(columns, table, else_weight):
    weighted, weights = np.zeros_like(columns[0]), np.full_like(columns[0], else_weight)
    conditions = table.conditions.tolist()
    for first, stop, _, value, _ in table.rules.tolist():
        firing = 1.0
        for variable, core, rise, fall in conditions[first:stop]:
            offset = columns[variable] - core
            firing = firing * np.maximum(np.minimum(1 + offset * rise, 1 - offset * fall), 0)
        weighted += firing * value
        weights += firing
    return np.mean(np.square(columns[-1] - weighted / weights))


def compare(chromosome, n_rows):
    problem = ef.HedgeRegressor(search="paes", random_state=0).problem(*made_up(n_rows, 8))
    scorer, n_rules = new_scorer(problem.sample, problem.space, 1e-5), chromosome.n_rules[0]
    error = score(chromosome, scorer)
    table = RuleTable(scorer.table.rules[:n_rules], scorer.table.conditions)
    columns = problem.draw.columns
    rows = columns.T.copy()
    runs = (
        lambda: ours(problem.sample, table, n_rules, 1e-5, scorer.sums),
        lambda: row_by_row(rows, table, 1e-5),
        lambda: column_wise(columns, table, 1e-5),
    )
    np.testing.assert_allclose([run() for run in runs], error, rtol=1e-3)
    own, loop, numpy = np.array([*map(best_time, runs)]) / [REPEATS, 1, 1]
    work = n_rows * chromosome.rules["length"][:n_rules].sum()
    print(f"{n_rows:>8,} rows  {own / work * 1e9:.3f} ns a condition and row", end="  ")
    print(f"{loop / own:4.0f}× the loop  {numpy / own:4.0f}× NumPy")


if __name__ == "__main__":
    model = ef.HedgeRegressor(search="paes", random_state=0).fit(*made_up(1000, 8))
    print(repr(model.front_[-1]))
    for size in 1_000, 5_000, 20_000, 200_000:
        compare(model._chromosomes[-1], size)
    assembly = ours.inspect_asm(ours.signatures[0])
    print({kind: len(re.findall(rf"ps\s.*%{kind}", assembly)) for kind in ("zmm", "ymm", "xmm")})
