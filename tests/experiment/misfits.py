"""Estimators that go wrong, for config files to name."""

import os
import time
from pathlib import Path

from sklearn.dummy import DummyRegressor


class FailsOnOddRows(DummyRegressor):
    def fit(self, X, y):
        if len(y) % 2:
            raise RuntimeError("an odd number of rows")
        return super().fit(X, y)


class Crashes(DummyRegressor):
    def fit(self, X, y):
        os._exit(9)


class Slow(DummyRegressor):
    def fit(self, X, y):
        time.sleep(0.25)
        return super().fit(X, y)


class Stuck(DummyRegressor):
    def fit(self, X, y):
        Path(f"worker-{os.getpid()}").touch()
        time.sleep(300)
