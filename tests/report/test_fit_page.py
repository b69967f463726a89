"""A fit's page says what is true of the picked model."""

import io
import json
import re
import shlex
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics
from sklearn.calibration import calibration_curve
from sklearn.inspection import partial_dependence

import evofuzzy as ef
from evofuzzy.experiment.holdout import Holdout, hold_out
from evofuzzy.experiment.methods import LEARNERS
from evofuzzy.experiment.scores import Score, Trial
from evofuzzy.fuzzy.front import Front, Objective, Training
from evofuzzy.fuzzy.outputs import EvidenceOutput
from evofuzzy.fuzzy.rules import Line, Rule, Slope
from evofuzzy.fuzzy.variables import Numeric
from evofuzzy.report.fit_page import write_fit_page
from evofuzzy.report.influence import Influence
from tests.report.made_up import COLUMNS, page_of
from tests.samples import random_system, table

TAB, DOWN = "\ue004", "\ue015"


def figures(cells):
    return [float(cell.replace(",", "").removesuffix(" %")) for cell in cells]


def about(values):
    """To the three digits that are shown."""
    return pytest.approx(np.ravel(values).tolist(), rel=5e-3, abs=6e-4)


def errors(system, X, y):
    predicted = system.predict(X)
    measures = metrics.root_mean_squared_error, metrics.mean_absolute_error, metrics.r2_score
    return about([measure(y, predicted) for measure in measures])


def test_the_answer_comes_first(browser, numbers):
    browser.open(numbers.page)
    test, second = numbers.holdout.test, numbers.holdout.front.selected
    own, linear, *_ = (figures(row[2:]) for row in browser.rows("Errors"))
    assert own == errors(second, test.X, test.y)
    assert linear[0] ** 2 / 2 == pytest.approx(numbers.holdout.linear.selected.test_error)
    saved = f"{100 * (1 - own[0] / linear[0]):.0f} % below the {linear[0]:,.0f} of a linear model"
    assert f"{own[0]:,.0f}. That is {saved}" in browser.text("#verdict .answer")
    assert "no better" not in browser.text("#verdict")
    assert browser.each("#verdict table", "element.getBoundingClientRect().bottom")[0] < 500
    assert len(browser.all("#misses .dot")) == len(test)


def test_all_of_it_follows_the_pick(browser, numbers, run):
    browser.open(numbers.page).pick(model=1)
    system, X, y, test = numbers.front[1], numbers.X, numbers.y, numbers.holdout.test
    like = numbers.holdout.front.select(max_complexity=system.complexity).selected
    assert numbers.front.selected_index > 1
    unseen, *_, training = (figures(row[2:]) for row in browser.rows("Errors"))
    assert (unseen, training) == (errors(like, test.X, test.y), errors(system, X, y))
    rules = ef.rule_table(system, X, y)
    assert browser.texts("#rules .place + span") == list(rules["rule"])
    shown = [value for row in browser.rows("Rules") for value in figures(row[1:])]
    assert shown == about(rules[["rows", "concludes", "mean_target"]])
    shares = system.importances(X).sort_values(ascending=False)[: len(system.used_inputs)]
    assert browser.texts("#influence h3") == list(shares.index)
    assert figures(browser.texts(".importance")) == pytest.approx(list(100 * shares), abs=0.06)
    assert len(browser.all(".words svg")) == sum(len(sets) for _, sets in system.worded())

    X.to_csv("new.csv", index=False)
    X.assign(**{y.name: y}).to_csv("known.csv", index=False)
    predicted, *others = (run(*shlex.split(line)[1:]) for line in browser.texts("#commands code"))
    assert [each.status for each in others] == [0, 0]
    found = pd.read_csv(io.StringIO(predicted.out))[["prediction", "lower", "upper"]]
    assert found.to_numpy() == pytest.approx(np.c_[system.predict(X), system.predict_interval(X)])
    ef.export(system, "expected/model.py")
    assert Path("model.py").read_text() == Path("expected/model.py").read_text()


def test_commands_follow_a_folder_that_was_moved(browser, numbers, tmp_path):
    moved = shutil.copytree(numbers.folder, tmp_path / "$HOME `x`")
    browser.open(moved / "report.html")
    script = 'evofuzzy() { printf %s "$2"; }; ' + browser.texts("#commands code")[0]
    assert subprocess.check_output(["sh", "-c", script], text=True) == str(moved.resolve())
    assert str(numbers.folder.parent) not in numbers.page.read_text("utf-8")


def test_a_front_of_several_objectives(browser, tmp_path):
    def front(seed, gaps):
        systems = tuple(random_system(seed, "additive", n) for n in (1, 4, 8))
        sizes = tuple(system.complexity for system in systems)
        objectives = Objective("complexity", sizes), Objective("word_gap", gaps)
        return Front(systems, 0, Training((3.0, 1.0, 2.0), 4.0), objectives)

    data = ef.Dataset("made up", *table(30))
    first, second = front(0, (None, 0.9, 0.3)), front(0, (0.2, 0.8, 0.5))
    figures = second[0].assess(data.X, data.y).figures
    trial = Trial(tuple(Score(1, 1, error, 1, True, figures) for error in (3, 1, 2)), 1, 1)
    write_fit_page(tmp_path, first, data, Holdout(data, second, trial, trial))
    browser.open(tmp_path / "report.html")
    assert browser.texts("#front .x-title")[1:] == ["Word gap"]
    assert browser.texts("#picker option")[2].endswith(", word gap 0.3")
    assert "this method predicts" in browser.text("#verdict")
    _, narrowest = browser.all("#front .chart:last-child > svg g:first-of-type .dot")
    browser.click_at(narrowest)
    assert browser.picked() == {"model": "2"}
    # The second fit's more accurate models are no larger, but have a wider gap.
    assert f"a model of complexity {second[0].complexity} predicts" in browser.text("#verdict")
    assert "a model of this size predicts" in browser.pick(model=1).text("#verdict")


def test_picking_by_keyboard_by_click_and_by_address(browser, numbers):
    browser.open(numbers.page, "#model=0").press(TAB, DOWN)
    assert browser.picked() == {"model": "1"}
    reached = []
    while not browser.run("return document.activeElement.closest('form')"):
        browser.press(TAB)
        reached.append(browser.run("return document.activeElement.ariaLabel"))
        assert len(reached) < 20
    assert "Rules" in reached
    assert browser.picked() == {"model": "1"}
    last = len(numbers.front) - 1
    browser.click_at(browser.all("#front .chart > svg .dot")[last])
    browser.driver.refresh()
    assert browser.settled().picked() == {"model": str(last)}
    assert browser.texts("#rules .place + span") == numbers.front[last].rule_texts()
    assert browser.open(numbers.page, "#model=999").picked() == {
        "model": str(numbers.front.selected_index)
    }


def test_an_axis_is_whole_and_says_that_it_is_logarithmic(browser, numbers):
    browser.resize(360)
    browser.open(numbers.page)
    assert browser.text("#front .y-title") == "RMSE (logarithmic scale)"
    assert "1,000,000,000" in browser.texts("#front .y-ticks span")
    boxes = browser.each("#front .y-ticks span", "element.getBoundingClientRect().toJSON()")
    assert min(box["left"] for box in boxes) >= 0
    heights = [box["top"] + box["height"] / 2 for box in boxes]
    line = np.polyfit(np.log(figures(browser.texts("#front .y-ticks span"))), heights, 1)
    dots = browser.each("#front .chart > svg .dot", "element.getBoundingClientRect().toJSON()")
    rmse = np.sqrt(2 * np.array(numbers.front.training.errors))
    drawn = [dot["top"] + dot["height"] / 2 for dot in dots[: len(rmse)]]
    assert drawn == pytest.approx(np.polyval(line, np.log(rmse)), abs=1.5)


def test_classes(browser, classes):
    browser.open(classes.page)
    test, second = classes.holdout.test, classes.holdout.front.selected
    labels, predicted = list(second.output.labels), second.predict(test.X)
    matrix = metrics.confusion_matrix(test.y, predicted, labels=labels)
    assert [row[0] for row in browser.rows("Confusion matrix")] == labels
    assert [figures(row[1:]) for row in browser.rows("Confusion matrix")] == matrix.tolist()
    precision, recall, _, rows = metrics.precision_recall_fscore_support(
        test.y, predicted, labels=labels, average=None
    )
    shown = [value for row in browser.rows("Each class") for value in figures(row[1:])]
    assert shown == about(np.c_[rows, 100 * recall, 100 * precision])
    truth = test.y.to_numpy()[:, None] == labels
    was, said = calibration_curve(
        truth.ravel(), second.predict_proba(test.X).ravel(), n_bins=5, strategy="uniform"
    )
    shown = np.array([figures(row[:2]) for row in browser.rows("Calibration")])
    assert shown == pytest.approx(100 * np.c_[said, was], abs=0.06)
    assert f"right {100 * np.mean(predicted == test.y):.1f} %" in browser.text("#verdict .answer")
    assert f"hardest class is {labels[recall.argmin()]}, of whose unseen" in browser.text(
        "#verdict"
    )


def test_a_class_without_rows_is_said_to_be_untested(tmp_path):
    system, X = random_system(0, "classes"), table(30)[0]
    page = page_of(tmp_path, [system], X, pd.Series(["good", "worn"] * 15, name="state"))
    assert "No training row is of class broken." in page.read_text("utf-8")


def test_it_says_what_is_of_training_rows_and_weighs_them(browser, tmp_path):
    front, X = Front((random_system(0, "classes"),), 0, Training((1.0,), 1.0)), table(30)[0]
    y, weight = pd.Series(["good", "worn"] * 15, name="state"), pd.Series(range(30), name="hours")
    write_fit_page(tmp_path, front, ef.Dataset("made up", X, y, weight=weight), None)
    assert "of whose training rows it finds" in browser.open(tmp_path / "report.html").text("main")
    shares = ef.rule_table(front[0], X, y, weight)["confidence"].dropna()
    shown = [row[-1] for row in browser.rows("Rules") if "%" in row[-1]]
    assert figures(shown) == pytest.approx(list(100 * shares), abs=0.06)


def test_calibration_is_of_the_class_that_the_rules_speak_of(browser, tmp_path):
    X = table(200)[0][["speed"]]
    y = pd.Series(np.where(X["speed"].rank() + np.arange(200) % 60 > 190, "fault", "ok"), name="y")
    rare = Rule((), Line(0.0, (Slope("speed", 4 / X["speed"].std()),), "fault"))
    output = EvidenceOutput(
        "y", ("fault", "ok"), (-4 * X["speed"].max() / X["speed"].std(), 0.0), positive=0
    )
    system = ef.RuleSystem((Numeric("speed", 0, X["speed"].max(), 0),), (rare,), output)
    browser.open(page_of(tmp_path, [system], X, y))
    was, said = calibration_curve(
        y == "fault", system.predict_proba(X)[:, 0], n_bins=5, strategy="uniform"
    )
    shown = np.array([figures(row[:2]) for row in browser.rows("Calibration")])
    assert shown == pytest.approx(100 * np.c_[said, was], abs=0.06)
    assert "The probabilities of fault" in browser.text("#misses")


def test_noise_is_called_no_better_than_the_mean_whatever_its_columns_names(browser, tmp_path):
    X = pd.DataFrame(np.random.default_rng(0).random((60, 3)), columns=["append", "submit", "y"])
    data, learner = ef.Dataset("noise", X, y := X.pop("y")), LEARNERS["subtractive"]
    front = learner.build(0).fit(X, y).front_
    write_fit_page(tmp_path, front, data, hold_out(learner, 0, data))
    browser.open(tmp_path / "report.html")
    assert "It does no better than always guessing the mean." in browser.text("#verdict")
    assert browser.each("form input", "element.name") == ["append", "submit"]


def test_nothing_is_left_out_of_a_large_single_model(browser, tmp_path):
    X = pd.DataFrame(np.random.default_rng(0).random((520, 26))).add_prefix("x")
    system = ef.WangMendelRegressor().fit(X, y := X["x0"].rename("y")).system_
    browser.open(page_of(tmp_path, [system], X, y))
    assert "not tested on unseen rows" in browser.text("#verdict .answer")
    assert not browser.one("#picker").is_displayed()
    assert not browser.all("#front svg")
    assert (len(browser.all("#influence svg[role]")), len(browser.all(".words"))) == (26, 27)
    assert browser.text("#rules .more").startswith("These are the first 100 of 520.")
    browser.one("#rules button").send_keys(" ")
    assert browser.texts("#rules .place + span") == system.rule_texts()


def test_slopes_are_not_called_conditions(browser, tmp_path):
    system = random_system(0, "linear", n_rules=4)
    browser.open(page_of(tmp_path, [system], *table(30)))
    conditions = sum(len(rule.conditions) for rule in system.rules)
    assert f"4 rules, with {conditions} conditions and 8 slopes." in browser.text("#rules")


@pytest.mark.parametrize("kind", ["additive", "evidence"])
@pytest.mark.parametrize("most", [1, 3])
def test_curves_are_partial_dependences_over_the_datas_spread(kind, most):
    system, X = random_system(1, kind), table(100)[0]
    weight = 1 + np.arange(100) % most
    influence = Influence(front := Front((system,)), front.encode(X), weight)
    X = X.iloc[np.repeat(range(100), weight)]
    spread = influence.shared["spreads"][0]
    (speed,) = (each for each in influence.of(system) if each["input"] == 0)
    expected = partial_dependence(system, X, ["speed"], custom_values={"speed": spread["points"]})
    assert speed["curves"] == pytest.approx(expected["average"])
    ends = np.quantile(X["speed"], [0.01, 0.99], method="inverted_cdf")
    assert spread["points"][[0, -1]] == pytest.approx(ends)


def test_a_wide_tables_idle_inputs_change_no_curve():
    system, X = random_system(1, "additive"), table(100)[0]
    idle = tuple(Numeric(f"idle {place}", 0, 1, 0.5) for place in range(50))
    fronts = Front((system,)), Front((replace(system, inputs=idle + system.inputs),))
    narrow, wide = (
        Influence(front, front.encode(X), np.ones(100)).of(front[0]) for front in fronts
    )
    for alone, among in zip(narrow, wide, strict=True):
        assert (among["input"], among["share"]) == (
            alone["input"] + 50,
            pytest.approx(alone["share"]),
        )
        assert among["curves"] == pytest.approx(alone["curves"])


def test_it_holds_no_rows_inputs(numbers):
    data = json.loads(re.search(r'id="data".*?>(.*)</script>', numbers.page.read_text("utf-8"))[1])
    held = set(map(float, re.findall(r"-?\d+\.\d+", json.dumps(data))))
    # The ends of its range, and the cores of its words, are values of some rows.
    assert numbers.X[COLUMNS["load"]].isin(held).mean() < 0.1


def test_a_fit_without_plots_loads_no_matplotlib(tmp_path):
    X, y = table(40)
    X.assign(wear=y).to_csv(tmp_path / "rows.csv", index=False)
    fit = ["fit", str(tmp_path / "rows.csv"), "--method", "subtractive", "--out", str(tmp_path)]
    fit.append("--no-plots")
    script = (
        f"import sys; from evofuzzy.cli.main import app; app({fit}, standalone_mode=False);"
        "sys.exit('matplotlib' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True, capture_output=True)
    assert (tmp_path / "report.html").exists()
