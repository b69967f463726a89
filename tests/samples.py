"""Small tables and systems that several tests share."""

import numpy as np
import pandas as pd

from evofuzzy.fuzzy.hedge import words_for
from evofuzzy.fuzzy.outputs import WordOutput
from evofuzzy.fuzzy.rules import Condition, Rule
from evofuzzy.fuzzy.sets import partition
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
    return X, (y + noise * random.normal(size=n_rows)).rename("wear")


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


def random_system(seed, n_rules=12):
    """Over the columns of `table`, with unequal numbers of sets."""
    random = np.random.default_rng(seed)

    def numeric(name, low, high):
        cores = np.sort(random.uniform(low, high, random.integers(2, 9))).tolist()
        return Numeric(name, low, high, cores[0], partition(words_for(len(cores)), cores))

    month = Nominal("month", ("aug", "jan", "may"), "jan")
    inputs = numeric("speed", 0, 100), numeric("load", -9, -1), month, numeric("idle", 0, 1)
    output = numeric("wear", -1, 9)
    rules = []
    for _ in range(n_rules):
        chosen = [inputs[i] for i in random.permutation(4)[: random.integers(1, 4)]]
        conditions = {each.name: str(random.choice(each.words)) for each in chosen}
        rules.append(rule(str(random.choice(output.words)), random.uniform(0.1, 1), **conditions))
    return RuleSystem(inputs, tuple(rules), WordOutput(output, 3.0, 1e-3))


def write_keel(path, X, y):
    frame = X.assign(**{y.name: y})
    lines = ["@relation made"]
    for name, cells in frame.items():
        kind = "real" if cells.dtype.kind in "fi" else "{" + ", ".join(sorted(set(cells))) + "}"
        lines.append(f"@attribute {name} {kind}")
    path.write_text("\n".join([*lines, "@data", frame.to_csv(index=False, header=False)]))
    return path
