import numpy as np
import pytest
from matplotlib.figure import Figure

import evofuzzy as ef
from tests.samples import boiler, table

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
    training, test = (line.get_xydata() for line in ax.lines)
    assert (training == model.front_.to_frame()[["complexity", "train_half_mse"]]).all(axis=None)
    assert test[-1, 1] == pytest.approx(
        np.mean((model.front_[-1].predict(X[:50]) - y[:50]) ** 2) / 2
    )


def test_sets_are_drawn_through_their_corners(ax):
    ef.plot.sets(boiler(), "outside", ax=ax)
    curves = [line.get_xydata() for line in ax.lines if line.get_clip_on()]
    assert np.interp([-10, 0, 10, 30], *curves[1].T).tolist() == [0, 0.5, 1, 0]
    assert [text.get_text() for text in ax.texts] == ["low", "medium"]
    with pytest.raises(ef.InputError, match="they do of: outside, power"):
        ef.plot.sets(boiler(), "unused")


def test_users_names_are_drawn_as_text(fitted, ax):
    model, X, y = fitted
    ef.plot.predictions(model.system_, X, y, ax=ax).figure.draw_without_rendering()
    assert (ax.collections[0].get_offsets() == np.column_stack([y, model.predict(X)])).all()
    ef.plot.sets(model.system_, ODD).figure.draw_without_rendering()
