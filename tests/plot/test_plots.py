from dataclasses import replace

import numpy as np
import pytest
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager
from sklearn.metrics import confusion_matrix

import evofuzzy as ef
from evofuzzy.fuzzy.front import Training
from evofuzzy.plot import fonts
from evofuzzy.plot.models import all_sets
from evofuzzy.plot.style import save_figure
from tests.samples import boiler, concrete, random_system, table

ODD = r"$\broken{ cost$"


@pytest.fixture
def ax():
    return Figure().add_subplot()


@pytest.fixture(scope="module")
def fitted():
    X, y = table()
    X, y = X.rename(columns={"speed": ODD}), y.rename(ODD + "2")
    return ef.HedgeRegressor(max_evaluations=5000, random_state=0).fit(X, y), X, y


def test_the_front_shows_training_and_test_errors(fitted, ax):
    model, X, y = fitted
    assert ef.plot.front(model.front_, X[:50], y[:50], ax=ax) is ax
    training, held_out, test = (line.get_xydata() for line in ax.lines)
    assert (training == model.front_.to_frame()[["complexity", "train_half_mse"]]).all(axis=None)
    assert tuple(held_out[:, 1]) == model.front_.training.held_out_errors
    assert test[-1, 1] == pytest.approx(
        np.mean((model.front_[-1].predict(X[:50]) - y[:50]) ** 2) / 2
    )


def test_sets_are_drawn_through_their_corners(ax):
    ef.plot.sets(boiler(), "outside", ax=ax)
    curves = ax.collections[1].get_segments()
    assert np.interp([-10, 0, 10, 30], *curves[1].T).tolist() == [0, 0.5, 1, 0]
    assert [text.get_text() for text in ax.texts] == ["low", "medium"]
    with pytest.raises(ef.InputError, match="they do of: outside, power"):
        ef.plot.sets(boiler(), "unused")


def test_fifty_sets_of_a_variable_fit_in_their_panel():
    rows = np.random.default_rng(0).random((300, 7))
    system = ef.SubtractiveRegressor().fit(rows[:, 1:], rows[:, 0]).system_
    (figure := all_sets(system)).draw_without_rendering()
    first = figure.axes[0]
    assert len(first.collections[1].get_segments()) == system.n_rules == 50
    assert first.get_position().width > 0.3


def test_users_names_are_drawn_as_text(fitted, ax):
    model, X, y = fitted
    ef.plot.predictions(model.system_, X, y, ax=ax).figure.draw_without_rendering()
    assert (ax.collections[0].get_offsets() == np.column_stack([y, model.predict(X)])).all()
    ef.plot.sets(model.system_, ODD).figure.draw_without_rendering()


def test_response_and_firing_are_those_of_the_system(ax):
    x, y = ef.plot.response(boiler(), "outside", ax=ax).lines[0].get_data()
    assert y == pytest.approx(boiler().predict({"outside": x, "day": ["work"] * len(x)}))
    mesh = ef.plot.firing(boiler(), 1).collections[0].get_array()
    assert mesh[:, [0, 100, 150]].tolist() == [[0, 0, 0], [0, 1, pytest.approx(0.5)]]


def test_regions_show_the_winning_class(ax):
    X = np.random.default_rng(0).random((200, 2))
    system = (
        ef.WeightedRuleClassifier().fit(X, y := np.where(X[:, 0] > 0.5, "_right", "$left")).system_
    )
    mesh = ef.plot.regions(system, "x0", "x1", X=X, y=y, ax=ax).collections[0].get_array()
    assert (mesh[:, :80] == 0).all()
    assert (mesh[:, 120:] == 1).all()
    assert [text.get_text() for text in ax.get_legend().get_texts()] == [r"\$left", "_right"]


def test_regions_over_two_of_more_inputs_are_called_a_slice(ax):
    assert "slice" in ef.plot.regions(random_system(0, "classes"), ax=ax).get_title()


def test_the_confusion_matrix_is_scikit_learns(ax):
    system, X = random_system(0, "classes"), table()[0]
    y = random_system(1, "classes").predict(X)
    shown = [float(text.get_text()) for text in ef.plot.confusion(system, X, y, ax=ax).texts]
    expected = confusion_matrix(y, system.predict(X), labels=system.output.labels)
    assert shown == expected.ravel().tolist()


@pytest.mark.filterwarnings("error:Glyph")
def test_a_letter_that_the_default_font_lacks_comes_from_another(ax, tmp_path):
    ax.set_title("\N{MATHEMATICAL SCRIPT CAPITAL A}")  # matplotlib's STIX fonts have it
    save_figure(ax.figure, tmp_path / "figure.png")
    assert len(ax.title.get_fontfamily()) == 2


def test_a_font_that_was_installed_after_matplotlib_is_found(monkeypatch):
    (letters, *_) = (each for each in fontManager.ttflist if each.name == "STIXGeneral")
    monkeypatch.setattr(fontManager, "ttflist", [])
    monkeypatch.setattr(fonts, "findSystemFonts", lambda: [__file__, letters.fname])
    fonts._regular_fonts.__wrapped__()
    assert {each.name for each in fontManager.ttflist} == {"STIXGeneral"}


def test_plots_of_training(ax):
    model = ef.ANFISRegressor(validation_fraction=0.2, max_epochs=4, random_state=0).fit(*table())
    assert ef.plot.learning_curve(model, ax=ax).lines[1].get_ydata() == pytest.approx(
        model.learning_curve_["checking_half_mse"]
    )
    model = ef.TwoStageRegressor().fit(*table())
    assert len(ef.plot.merging(model, "idle").lines) == sum(
        len(s.inputs[3].sets) for s in (model.unmerged_, model.system_)
    )


def test_the_front_shows_held_out_errors(ax):
    front = ef.Front((concrete(),), 0, Training((2.0,), 10.0, (8.0,)))
    curves = {line.get_label(): line.get_ydata()[0] for line in ef.plot.front(front, ax=ax).lines}
    assert curves == {"training": 2, "held-out": 8}


def test_each_relation_of_a_word_is_drawn(ax):
    curves = ef.plot.sets(concrete(), "Age", ax=ax).collections[1].get_segments()
    heights = [np.interp([1, 21, 365], *curve.T) for curve in curves]
    assert heights == pytest.approx(np.array([[0, 0.5, 0], [0, 0.5, 1], [1, 1, 0]]))
    assert {text.get_text() for text in ax.texts} == {"medium", "at least medium", "at most medium"}


def test_the_response_of_a_model_of_slopes_is_to_a_sloped_input(ax):
    system = replace(concrete(), inputs=concrete().inputs[::-1], rules=concrete().rules[:1])
    x, y = ef.plot.response(system, ax=ax).lines[0].get_data()
    assert y == pytest.approx(35.8 + 0.113 * (x - 273))
