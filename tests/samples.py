"""Small tables and systems that several tests share."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from evofuzzy.fuzzy.hedge import words_for
from evofuzzy.fuzzy.outputs import (
    AdditiveOutput,
    ClassOutput,
    EvidenceOutput,
    LinearOutput,
    MultiplyingOutput,
    TermOutput,
    WordOutput,
)
from evofuzzy.fuzzy.rules import RELATIONS, Condition, Line, Rule, Slope
from evofuzzy.fuzzy.sets import Bell, Gaussian, Trapezoid, partition
from evofuzzy.fuzzy.system import RuleSystem
from evofuzzy.fuzzy.variables import Nominal, Numeric


def table(n_rows=300, seed=0, noise=0.1):
    """Two numbers and a month that matter, and a number that does not."""
    random = np.random.default_rng(seed)
    X = pd.DataFrame(
        {
            "speed": random.uniform(0, 100, n_rows),
            "load": random.normal(-5, 2, n_rows),
            "month": random.choice(["jan", "may", "aug"], n_rows),
            "idle": random.random(n_rows),
        }
    )
    y = X["speed"] / 20 + np.tanh(X["load"] + 5) + 3 * (X["month"] == "aug")
    return X.round(9), (y + noise * random.normal(size=n_rows)).round(9).rename("wear")


def rule(conclusion, weight=1.0, **conditions):
    return Rule(tuple(Condition(*pair) for pair in conditions.items()), conclusion, weight)


def boiler():
    """A system small enough to work out on paper."""
    return RuleSystem(
        (
            Numeric("outside", -10, 30, 8, partition(words_for(3), [-10.0, 10.0, 30.0])),
            Nominal("day", ("work", "rest"), "work"),
            Numeric("unused", 0, 1, 0.5),
        ),
        (rule("high", outside="low"), rule("low", outside="medium", day="rest")),
        WordOutput(Numeric("power", 0, 80, 40, partition(words_for(2), [20.0, 80.0])), 50.0, 0.01),
    )


def concrete(floor=0.0, ceiling=None):
    """An additive system small enough to work out on paper."""
    age = partition(words_for(3), [14.0, 28.0, 56.0])
    return RuleSystem(
        (
            Numeric("Cement", 100, 540, 270),
            Numeric("Age", 1, 365, 28, age),
            Nominal("kind", ("a", "b"), "a"),
        ),
        (
            Rule((), Line(0.0, (Slope("Cement", 0.113, origin=273.0),))),
            Rule((Condition("Age", "medium", "at least"), Condition("kind", "b")), Line(12.3)),
            Rule((Condition("Age", "medium", "at most"),), Line(-20.0)),
            rule(Line(0.0, (Slope("Cement", -0.01, origin=300.0),)), Age="medium"),
        ),
        AdditiveOutput(Numeric("strength", 0, 83, 35), 35.8, floor, ceiling),
    )


KINDS = ("additive", "multiplying", "evidence", "odds", "words", "linear", "classes", "terms")


def random_system(seed, kind="words", n_rules=12, with_relations=True):
    """Over the columns of `table`, with sets of every shape that the kind takes."""
    random, relating = np.random.default_rng(seed), np.random.default_rng(seed + 1)
    is_compiled = kind == "words" or (kind in KINDS[:4] and seed % 4 != 3)

    def numeric(name, low, high, shapes=(0,) if is_compiled else (0, 1, 2, 3)):
        cores = np.sort(random.uniform(low, high, random.integers(2, 9))).tolist()
        width = (high - low) / 4
        sets = [
            (
                each,
                Trapezoid(
                    each.word,
                    each.core - width,
                    each.core,
                    each.core + width / 3,
                    each.core + width,
                ),
                Gaussian(each.word, each.core, width * random.uniform(0.5, 1)),
                Bell(each.word, each.core, width, 2.0),
            )[random.choice(shapes)]
            for each in partition(words_for(len(cores)), cores)
        ]
        return Numeric(name, low, high, cores[0], tuple(sets))

    def word(variable):
        return str(random.choice(variable.words))

    def condition(variable):
        relations = RELATIONS if with_relations and variable is not month else ["is"]
        return Condition(variable.name, word(variable), str(relating.choice(relations)))

    def effect():
        slope = Slope("load", random.normal() / 2, origin=-5.0)
        general = Line(random.normal(), (slope, Slope("month", random.normal(), "may")))
        return (Line(random.normal()), Line(0.0, (slope,)), general)[random.integers(3)]

    def evidence(classes):
        return replace(effect(), label=str(random.choice(classes)))

    states = "good", "worn", "broken"
    month = Nominal("month", ("aug", "jan", "may"), "jan")
    inputs = numeric("speed", 0, 100), numeric("load", -9, -1), month, numeric("idle", 0, 1)
    wear, heat = numeric("wear", -1, 9, (2 * (kind == "terms"),)), numeric("heat", 0, 50, (2,))
    output, conclude = {
        "additive": (AdditiveOutput(wear, 3.0, *[(2.5, 3.5), (), (None, 3.2)][seed % 3]), effect),
        "multiplying": (MultiplyingOutput(wear, 1.0), effect),
        "evidence": (EvidenceOutput("state", states, (0.1, 0.0, -0.2)), lambda: evidence(states)),
        "odds": (
            EvidenceOutput("state", states[:2], (0.1, 0.3), positive=1 - seed % 2),
            lambda: evidence(states[:2]),
        ),
        "words": (WordOutput(wear, 3.0, 1e-3), lambda: word(wear)),
        "linear": (
            LinearOutput(wear, 3.0),
            lambda: Line(
                random.normal(),
                (Slope("load", random.normal()), Slope("month", random.normal(), "may")),
            ),
        ),
        "classes": (
            ClassOutput(
                "state",
                states,
                "worn",
                0.02 * (seed % 3),
                ("max", "sum")[seed % 2],
                smoothing=0.1 * (seed == 4),
            ),
            lambda: str(random.choice(["good", "worn", "broken"])),
        ),
        "terms": (
            kind == "terms" and TermOutput((wear, heat), (3.0, 20.0)),
            lambda: (word(wear), word(heat)),
        ),
    }[kind]
    rules = []
    for _ in range(n_rules):
        chosen = [inputs[i] for i in random.permutation(4)[: random.integers(1, 4)]]
        conclusion, weight = conclude(), random.uniform(0.1, 1)
        rules.append(Rule(tuple(map(condition, chosen)), conclusion, weight))
    conjunction = "min" if not is_compiled and seed // 2 % 2 else "product"
    return RuleSystem(inputs, tuple(rules), output, conjunction)


def same(found, expected, tolerance=1e-9):
    expected = np.asarray(expected)
    if expected.dtype.kind == "U":
        return list(found) == list(expected)
    return np.asarray(found, float) == pytest.approx(expected, abs=tolerance)


def write_keel(path, X, y):
    frame = X.assign(**{y.name: y})
    lines = ["@relation made"]
    for name, cells in frame.items():
        kind = "real" if cells.dtype.kind in "fi" else "{" + ", ".join(sorted(set(cells))) + "}"
        lines.append(f"@attribute {name} {kind}")
    path.write_text("\n".join([*lines, "@data", frame.to_csv(index=False, header=False)]))
    return path
