import json
import pickle
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import evofuzzy as ef
from evofuzzy.formats.model_file import from_json, to_json
from evofuzzy.fuzzy.front import Objective, Training
from evofuzzy.fuzzy.intervals import Intervals
from evofuzzy.levels import Spelling
from tests.samples import KINDS, boiler, concrete, random_system, table

VERSION_1 = Path(__file__).with_name("version-1.json")


@given(st.integers(0, 10_000), st.sampled_from(KINDS))
def test_a_saved_model_predicts_identically(seed, kind):
    system, (X, _) = random_system(seed, kind), table(40, seed)
    loaded = from_json(to_json(ef.Front((system,)))).selected
    assert loaded == system
    assert (loaded.predict(X) == system.predict(X)).all()


def test_a_fitted_front_survives_whole(tmp_path):
    model = ef.HedgeRegressor(max_evaluations=3000, random_state=0).fit(*table())
    ef.save(model, tmp_path / "model.json")
    assert ef.load(tmp_path / "model.json") == model.front_


def test_held_out_errors_are_saved():
    front = ef.Front((boiler(),), 0, Training((2.0,), 10.0, (8.0,)))
    assert from_json(to_json(front)).training.held_out_errors == (8,)


def edited(path, change, **layout):
    stored = json.loads(path.read_text())
    change(stored["front"])
    path.write_text(json.dumps(stored, **layout))
    return path


@pytest.fixture
def measured(tmp_path):
    intervals = Intervals(1.0, 1.0, (1.0,), (0.0,) * 4, (0.0,), (0.0,))
    systems = tuple(replace(concrete(floor), intervals=replace(intervals)) for floor in (0.0, 1.0))
    ef.save(ef.Front(systems, 0, Training((2.0, 1.0), 10.0, (8.0, 7.0))), tmp_path / "model.json")
    return tmp_path / "model.json"


@pytest.mark.parametrize(
    "change",
    [
        lambda system: system["rules"][1]["conclusion"].update(intercept=12.30001),
        lambda system: system["rules"].reverse(),
        lambda system: system["inputs"][1]["sets"][1].update(core=29),
        lambda system: system["inputs"][0].update(fill=300),
        lambda system: system["output"].update(floor=None),
        lambda system: system["spelling"].update(missing=["-200"]),
    ],
)
def test_an_edited_model_loses_what_was_measured(measured, change):
    front = ef.load(edited(measured, lambda front: change(front["systems"][0])))
    assert front.training is None
    assert [system.intervals is None for system in front] == [True, False]
    ef.save(front, measured)
    assert ef.load(measured).training is None


@pytest.mark.parametrize("passage", [lambda front: front, lambda f: pickle.loads(pickle.dumps(f))])
def test_a_model_edited_in_python_loses_what_was_measured(measured, passage):
    front = passage(replace(ef.load(measured), objectives=(Objective("gap", (1.0, 2.0)),)))
    first, second = front
    changed = replace(first, rules=(replace(first.rules[0], weight=0.5), *first.rules[1:]))
    assert changed.intervals is None
    for systems in (changed, second), (second, first), (second,):
        other = replace(front, systems=systems)
        assert (other.training, other.objectives) == (None, ())
    alike = replace(front, systems=(replace(first), second)).with_spelling(Spelling(("-",)))
    assert (alike.training, alike.objectives) == (front.training, front.objectives)
    assert alike.training.errors == (2, 1)
    assert alike[0].intervals


def test_a_model_can_be_cut_out_of_a_file(measured):
    front = ef.load(edited(measured, lambda front: front["systems"].pop(0)))
    assert (front.training, front.selected) == (None, concrete(1.0))
    assert front.selected.intervals


def test_another_layout_or_selection_is_no_edit(measured):
    before = ef.load(measured)
    edited(measured, lambda front: front.update(selected_index=1), indent=2, sort_keys=True)
    measured.write_text(measured.read_text().replace(".0,", ","))
    assert ef.load(measured) == before.select(1)
    assert ef.load(measured).selected.intervals


def test_a_version_1_file_still_opens():
    assert ef.load(VERSION_1).selected == boiler()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"version":1', '"version":99', "version 99"),
        ('"evofuzzy"', '"other"', "format"),
        ('"conclusion":"high"', '"conclusion":"hot"', "no word 'hot'"),
        ('"else_weight":0.01', '"else_weight":0', "else_weight"),
        ('"else_value":50.0', '"else_value":NaN', "finite"),
        ('"selected_index":0', '"selected_index":4', "no model 4"),
        ('"weight"', '"wieght"', "wieght"),
        ("}}", "", "line"),
    ],
)
def test_a_damaged_file_names_itself_and_the_cause(tmp_path, old, new, message):
    text = json.dumps(json.loads(VERSION_1.read_text()), separators=(",", ":"))
    (tmp_path / "bad.json").write_text(text.replace(old, new, 1))
    with pytest.raises(ef.InputError, match=f"bad.json: .*{message}"):
        ef.load(tmp_path / "bad.json")


def test_an_unfitted_estimator_is_refused(tmp_path):
    with pytest.raises(ef.InputError, match="fit it first"):
        ef.save(ef.HedgeRegressor(), tmp_path / "model.json")
