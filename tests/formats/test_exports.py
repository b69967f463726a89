import io
import runpy
import subprocess
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import evofuzzy as ef
from evofuzzy.formats.exports.sugeno import to_fis
from evofuzzy.formats.fis_reader import parse_fis
from evofuzzy.fuzzy.rules import Condition, Line, Rule
from tests import naive
from tests.samples import KINDS, boiler, concrete, random_system, rule, same, table

ODD = {
    "speed": "max",
    "load": "é \"x\" */ ??/ '''\nimport os #\\",
    "idle": "max ",
    "month": "2 is /* if",
}


def rows(n_rows=40):
    """Inside the training range, and half a range outside it."""
    X = table(n_rows, seed=5)[0]
    return X.assign(speed=X["speed"] * 2 - 50, idle=X["idle"] * 2 - 0.5)


def with_odd_names(system):
    def renamed(part):
        return replace(part, variable=ODD[part.variable])

    rules = tuple(
        replace(
            rule,
            conditions=tuple(map(renamed, rule.conditions)),
            conclusion=replace(rule.conclusion, slopes=tuple(map(renamed, rule.slopes)))
            if rule.slopes
            else rule.conclusion,
        )
        for rule in system.rules
    )
    return replace(
        system, inputs=tuple(replace(v, name=ODD[v.name]) for v in system.inputs), rules=rules
    )


def sugeno(name):
    """Octave takes only bells whose slope is a whole number, so those stay untrained."""
    X, y = table()
    if name == "hedges":
        return (
            ef.HedgeRegressor(search="paes", max_evaluations=5000, random_state=0)
            .fit(X, y)
            .front_[-1]
        )
    if name in ("gaussian", "bell"):
        return (
            ef.ANFISRegressor(shape=name, max_epochs=3 * (name != "bell"))
            .fit(X.assign(month="aug"), y)
            .system_
        )
    if name == "relations":
        return random_system(1, "words")
    if name == "mixed":
        return without_level_slopes(random_system(2, "linear", with_relations=False))
    system = without_level_slopes(random_system(1, "additive", 0 if name == "base" else 12))
    # Octave merges rules with equal outputs, and a .fis weight is at most 1.
    awkward = (
        rule(Line(system.output.base), month="aug"),
        rule(Line(system.output.base), 2.5, speed="high"),
        rule(Line(0.0), month="jan"),
    )
    return replace(system, rules=system.rules + awkward * (name != "base"))


def without_level_slopes(system):
    rules = (
        replace(r, conclusion=replace(r.conclusion, slopes=r.slopes[:1])) for r in system.rules
    )
    return replace(system, rules=tuple(rules))


def codes(system, X):
    """Every input as a number, as the exports take them."""
    return X.assign(
        month=X["month"]
        .map({level: code for code, level in enumerate(system.inputs[2].levels)})
        .fillna(-1)
    ).to_numpy(float)


def output_of(*command, text=""):
    done = subprocess.run(command, input=text, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stderr
    return done.stdout


def octave(program, path, cells, tmp_path):
    np.savetxt(tmp_path / "rows.txt", cells)
    values = f"evalfis(load('{tmp_path}/rows.txt'), readfis('{path}'))"
    script = f"pkg load fuzzy-logic-toolkit; printf('%.17g\\n', {values})"
    return np.loadtxt(
        io.StringIO(output_of(program("octave-cli"), "--no-history", "--eval", script))
    )


def fuzzylite(program, system, cells, tmp_path):
    ef.export(system, tmp_path / "model.fll")
    np.savetxt(tmp_path / "rows.fld", cells, "%.15f")
    files = "-i", tmp_path / "model.fll", "-o", tmp_path / "out.fld", "-d", tmp_path / "rows.fld"
    output_of(program("fuzzylite"), *files, "-of", "fld", "-decimals", "15", "-dheader", "false")
    return np.loadtxt(tmp_path / "out.fld")[:, -1]


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(("seed", "n_rules"), [(0, 12), (3, 12), (1, 0), (4, 60)])
def test_c_and_python_match_on_every_kind(program, tmp_path, kind, seed, n_rules):
    system, X = random_system(seed, kind, n_rules), rows()
    X.loc[::7, "load"], X.loc[::9, "month"] = np.nan, "unseen"
    expected, odd = system.predict(X), with_odd_names(system)
    ef.export(odd, tmp_path / "model.py")
    module = runpy.run_path(str(tmp_path / "model.py"))
    records = X.rename(columns=ODD).to_dict("records")
    assert same([*map(module["predict"], records)], expected)
    ef.export(odd, tmp_path / "model.c")
    flags = "-std=c99 -Wall -Wextra -Werror -pedantic -DEVOFUZZY_MAIN -O1"
    output_of(program("gcc"), *flags.split(), tmp_path / "model.c", "-o", tmp_path / "model", "-lm")
    text = "\n".join(" ".join(map(repr, row)) for row in codes(system, X).tolist())
    found = np.loadtxt(io.StringIO(output_of(tmp_path / "model", text=text)))
    assert same(
        np.array(system.output.classes)[found.astype(int)] if system.output.labels else found,
        expected,
    )
    if system.output.labels:
        printed = output_of(tmp_path / "model", "--proba", text=text)
        assert same(np.loadtxt(io.StringIO(printed)), system.predict_proba(X))
        assert same([*map(module["predict_proba"], records)], system.predict_proba(X))


@pytest.mark.parametrize(
    "name", ["hedges", "gaussian", "bell", "mixed", "relations", "sum", "base"]
)
def test_octave_fuzzylite_and_our_reader_match(program, tmp_path, name):
    system, X = sugeno(name), rows(25)
    expected, cells, odd = system.predict(X), codes(system, X), with_odd_names(system)
    ef.export(odd, tmp_path / "model.fis")
    assert same(octave(program, tmp_path / "model.fis", cells, tmp_path), expected)
    assert same(ef.load(tmp_path / "model.fis").selected.predict(cells), expected)
    assert same(fuzzylite(program, odd, cells, tmp_path), expected, 1e-6 * 10)


@pytest.mark.parametrize("limits", [(20.0, None), (None, 40.0), (20.0, 40.0)])
def test_fuzzylite_keeps_the_limits_that_fis_refuses(program, tmp_path, limits):
    system = concrete(*limits)
    cells = np.random.default_rng(0).uniform([-400, 0, 0], [1500, 70, 0], (40, 3))
    expected = system.predict_encoded(cells)
    assert set(limits) - {None} <= set(expected)
    assert same(fuzzylite(program, system, cells, tmp_path), expected)
    with pytest.raises(ef.InputError, match=r"export \.fll, \.c or \.py, or fit with clamp=False"):
        ef.export(system, tmp_path / "model.fis")


def test_only_fll_takes_two_conditions_on_one_input(program, tmp_path):
    between = Condition("Age", "medium", "at least"), Condition("Age", "medium", "at most")
    system = replace(concrete(None), rules=(Rule(between, Line(10.0)),))
    assert same(fuzzylite(program, system, [[0, 21, 0], [0, 49, 0]], tmp_path), [40.8, 38.3])
    with pytest.raises(ef.InputError, match="two conditions on one input"):
        ef.export(system, tmp_path / "model.fis")


def test_our_weighted_sum_reads_back_to_the_same_text(tmp_path):
    ef.export(system := concrete(None), tmp_path / "model.fis")
    read, level = ef.load(tmp_path / "model.fis").selected, "b (begins at 0, fully at 1, ends at 2)"
    assert read.lines() == [line.replace("is b ", f"is {level} ") for line in system.lines()]


def test_a_foreign_weighted_sum_matches_octave(program, tmp_path):
    text = to_fis(sugeno("mixed"), "foreign").replace("wtaver", "wtsum")
    (tmp_path / "foreign.fis").write_text(text)
    system, cells = ef.load(tmp_path / "foreign.fis").selected, codes(sugeno("mixed"), rows(10))
    expected = octave(program, tmp_path / "foreign.fis", cells, tmp_path)
    assert same(system.predict(cells), expected)
    assert same(naive.predict(system, pd.DataFrame(cells, columns=rows().columns)), expected)


def test_fll_refuses_a_range_that_fuzzylite_would_blur(tmp_path):
    X = pd.DataFrame({"gap": np.linspace(0, 4e-6, 20)})
    system = ef.WangMendelRegressor().fit(X, 1e6 * X["gap"]).system_
    with pytest.raises(ef.InputError, match="'gap' spans only 4e-06"):
        ef.export(system, tmp_path / "model.fll")


def test_half_a_smooth_set_is_refused(tmp_path):
    with pytest.raises(ef.InputError, match="half of a smooth set"):
        ef.export(without_level_slopes(random_system(2, "linear")), tmp_path / "model.fll")


@pytest.mark.parametrize("suffix", [".fis", ".fll"])
@pytest.mark.parametrize(
    ("kind", "why"),
    [
        ("classes", "no classes"),
        ("odds", "no classes"),
        ("multiplying", "cannot multiply"),
        ("terms", "cannot cap"),
        ("linear", "level of 'month'"),
    ],
)
def test_what_a_format_cannot_express_is_refused(tmp_path, suffix, kind, why):
    with pytest.raises(ef.InputError, match=why):
        ef.export(random_system(0, kind), tmp_path / f"model{suffix}")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(("name", "tolerance"), [("tanksg", 5e-4), ("slcp1", 3e-3)])
def test_public_files_match_fuzzylites_values(shared_data, name, tolerance):
    known = pd.read_csv(shared_data / f"fis/{name}.fld", sep=r"\s+").to_numpy()
    assert same(
        ef.load(shared_data / f"fis/{name}.fis").selected.predict(known[:, :-1]),
        known[:, -1],
        tolerance,
    )


@pytest.mark.parametrize(
    "name", ["genfis-FISSUB", "genfis-FISSUBHyb", "octave-linear_tip_calculator"]
)
def test_public_files_match_octave(program, shared_data, tmp_path, name):
    path = shared_data / f"fis/{name}.fis"
    system = ef.load(path).selected
    low, high = np.array([(each.low, each.high) for each in system.inputs]).T
    cells = np.random.default_rng(0).uniform(low, high, (15, len(low)))
    as_matlab = path.read_text().replace("ImpMethod='min'", "ImpMethod='prod'")
    (path := tmp_path / path.name).write_text(
        as_matlab.replace("AggMethod='max'", "AggMethod='sum'")
    )
    expected = octave(program, path, cells, tmp_path)
    assert same(system.predict(cells), expected, 1e-8)
    ef.export(system, tmp_path / "model.py")
    assert same(
        [*map(runpy.run_path(str(tmp_path / "model.py"))["predict"], cells)], expected, 1e-8
    )
    assert ef.ANFISRegressor(init=system).fit(cells, expected).system_.n_rules == system.n_rules
    assert same(
        ef.tune_weights(system, cells, expected, max_evaluations=100).predict(cells), expected, 1e-6
    )


def test_rules_add_up_in_a_file_that_says_min_and_max(tmp_path):
    """At 0.5 both sets are a half. Two rules conclude 0 and one 30, so the maximum gives 15."""
    (tmp_path / "matlab.fis").write_text(
        "[System]\nType='sugeno'\nNumInputs=1\nNumOutputs=1\nNumRules=3\nAndMethod='prod'\n"
        "ImpMethod='min'\nAggMethod='max'\nDefuzzMethod='wtaver'\n"
        "[Input1]\nName='x'\nRange=[0 1]\nNumMFs=2\n"
        "MF1='low':'trimf',[-1 0 1]\nMF2='high':'trimf',[0 1 2]\n"
        "[Output1]\nName='y'\nRange=[0 30]\nNumMFs=2\n"
        "MF1='off':'constant',[0]\nMF2='on':'constant',[30]\n"
        "[Rules]\n1, 1 (1) : 1\n2, 1 (1) : 1\n2, 2 (1) : 1\n"
    )
    assert same(ef.load(tmp_path / "matlab.fis").selected.predict([0.5]), [10])


def test_a_mamdani_file_says_why_it_is_refused(shared_data):
    with pytest.raises(
        ef.InputError, match=r"line \d+: a Mamdani system needs area defuzzification"
    ):
        ef.load(shared_data / "fis/tipper-mamdani.fis")


FILES = to_fis(boiler(), "boiler"), to_fis(concrete(None), "concrete")


@pytest.mark.parametrize("text", FILES, ids=["mean", "sum"])
@given(st.integers(0, len(FILES[1])), st.integers(0, 25), st.text(" \n[]',:()=-.019e", max_size=4))
def test_a_mangled_fis_gives_a_model_or_a_clear_error(text, at, cut, insert):
    try:
        system = parse_fis(text[:at] + insert + text[at + cut :], "m.fis")
        outcome = np.isfinite(system.predict([0.0] * len(system.inputs))).all()
    except ef.InputError as error:
        outcome = str(error).startswith("m.fis")
    assert outcome
