"""The form works out what the model predicts, whatever its kind."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from evofuzzy.fuzzy.intervals import Intervals
from evofuzzy.levels import Spelling
from tests.report.made_up import COLUMNS, page_of
from tests.samples import KINDS, concrete, random_system, same, table

FILL_IN = """
const form = document.querySelector("form");
return arguments[0].map((row) => {
  for (const field of form.elements) field.value = row[field.name] ?? "";
  form.dispatchEvent(new Event("input"));
  const found = {};
  for (const each of document.querySelectorAll("#form data")) {
    (found[each.className] ??= []).push(each.value);
  }
  return found;
});
"""


def answers(browser, X):
    """By kind of figure, the exact values that the form gives for each row."""
    found = browser.run(FILL_IN, X.astype(object).where(X.notna(), None).to_dict("records"))
    return {kind: [row.get(kind, []) for row in found] for kind in set().union(*found)}


def with_one_target(system):
    if len(system.output.names) == 1:
        return system
    rules = tuple(replace(rule, conclusion=rule.conclusion[:1]) for rule in system.rules)
    output = replace(system.output, variables=system.output.variables[:1], else_values=(3.0,))
    return replace(system, rules=rules, output=output)


def with_intervals(system):
    """Two of its knots are the same."""
    by_rule = tuple(np.linspace(-0.3, 0.3, system.n_rules))
    knots, by_knot = (1.0, 2.9, 2.9, 3.4), (0.2, -0.4, 0.3, 0.1)
    intervals = Intervals(0.2, 0.3, (0.3, 0.7, 1.0, 1.3, 1.6), by_rule, knots, by_knot)
    return system if system.output.labels else system.with_intervals(intervals)


@pytest.mark.parametrize("kind", KINDS)
def test_it_agrees_with_the_model(browser, kind, tmp_path):
    systems = [with_intervals(with_one_target(random_system(seed, kind))) for seed in (0, 3)]
    systems = [system.with_spelling(Spelling(("-200",))) for system in systems]
    X = table(12, seed=1)[0]
    y = pd.Series(systems[0].predict(X), name="wear")
    browser.open(page_of(tmp_path, systems, X, y))
    X.loc[0, "speed"], X.loc[1, "load"], X.loc[2, "speed"], X.loc[3, "load"] = (
        np.nan,
        40,
        -900,
        -200,
    )
    for index, system in enumerate(systems):
        found = answers(browser.pick(model=index), X)
        assert same(
            np.ravel(found["prediction"]),
            system.predict(X).astype(str if system.output.labels else float),
        )
        if system.output.labels:
            assert same(found["probability"], system.predict_proba(X))
        else:
            assert same(np.hstack([found["lower"], found["upper"]]), system.predict_interval(X))


def test_typing_a_row_gives_each_rules_part(browser, tmp_path):
    X = pd.DataFrame({"Cement": [200.0, 400.0], "Age": [3.0, 90.0], "kind": ["a", "b"]})
    browser.open(page_of(tmp_path, [concrete()], X, pd.Series([20.0, 50.0], name="strength")))
    browser.type("Cement", "373").type("Age", "21").one("form [name=kind]").send_keys("b")
    # By hand: Age is halfway to medium, and Cement is 100 and 73 above the slopes' origins.
    parts = [[row[0][0], *row[1:]] for row in browser.rows("Parts")]
    assert parts == [
        ["2", "100 %", "-20"],
        ["0", "100 %", "+11.3"],
        ["1", "50 %", "+6.15"],
        ["3", "50 %", "-0.365"],
    ]
    assert float(browser.each(".prediction", "element.value")[0]) == pytest.approx(32.885)
    assert not browser.all(".lower")
    assert "Age is outside the range" in browser.type("Age", "400").text(".result")
    assert "Age is missing, and was filled in with 28" in browser.type("Age", "").text(".result")
    assert browser.type("Age", "1e").text(".result") == "Age is not a number."


def test_a_row_outlasts_a_change_of_model(browser, numbers):
    last = len(numbers.front) - 1
    browser.open(numbers.page, f"#model={last}").type(COLUMNS["speed"], "12.5").pick(model=last - 1)
    row = dict(browser.each("form [name]", "[element.name, element.value]"))
    assert row[COLUMNS["speed"]] == "12.5"
    shown = browser.each(".prediction, .lower, .upper", "element.value")
    system = numbers.front[last - 1]
    assert same(shown, [*system.predict(row), *system.predict_interval(row)[0]], tolerance=1e-3)


def test_the_curves_are_of_the_class_that_the_rules_speak_of(browser, tmp_path):
    system, X = random_system(3, "odds"), table(12)[0]
    browser.open(page_of(tmp_path, [system], X, pd.Series(system.predict(X), name="wear")))
    text = browser.run("return document.body.innerText")
    assert "the odds that state is good" in text
    assert "probability of good" in text
    assert "probability of worn" not in text
