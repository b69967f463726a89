"""Short classification rules from data, chosen one at a time."""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import nnls

from evofuzzy.estimator.batch import Batch
from evofuzzy.fuzzy.arrays import Array
from evofuzzy.fuzzy.outputs import ClassOutput
from evofuzzy.fuzzy.premises import Conjunction
from evofuzzy.fuzzy.rules import Condition, Rule
from evofuzzy.fuzzy.variables import Variable

SEARCH_ROWS = 4_000
BEAM = 6
PRICE = 3.0
"""A condition must take off as much of the squared distance as this many average rows have."""


def grow_rules(
    inputs: Sequence[Variable],
    output: ClassOutput,
    batch: Batch,
    conjunction: Conjunction,
    count: int,
    longest: int,
) -> list[Rule]:
    """Up to `count` rules of up to `longest` conditions, chosen one at a time.

    Each is the one that most shortens the distance between degrees and labels.
    """
    sample = batch.head(SEARCH_ROWS)
    atoms = [
        (i, word) for i, variable in enumerate(inputs) if variable.varies for word in variable.words
    ]
    if not atoms or len(output.classes) < 2:
        return []
    search = _Search(
        np.array([inputs[i].set_of(word).membership(sample.columns[i]) for i, word in atoms]),
        np.array([column for column, _ in atoms]),
        sample.weight,
        conjunction,
    )
    labels = (np.arange(len(output.classes))[:, None] == sample.y).astype(float)
    classes = [_Class(label, sample.weight) for label in labels]
    offers = [search.best(each, longest) for each in classes]
    chosen: list[tuple[int, tuple[int, ...]]] = []
    while len(chosen) < count and (best := max(offers))[0] > 0:
        label, premise = offers.index(best), best[1]
        chosen.append((label, premise))
        classes[label].add(premise, search.firing(premise))
        offers[label] = search.best(classes[label], longest)
    return [
        Rule(
            tuple(Condition(inputs[atoms[a][0]].name, atoms[a][1]) for a in premise),
            output.words[label],
            float(np.clip(classes[label].weights[premise], 0.05, 1)),
        )
        for label, premise in chosen
    ]


class _Class:
    """One class's rules so far, with least-squares weights, and what they leave of its label."""

    def __init__(self, label: Array, weight: Array) -> None:
        self._label, self._root = label, np.sqrt(weight)
        self._firing: dict[tuple[int, ...], Array] = {}
        self.weights: dict[tuple[int, ...], float] = {}
        self.residual, self.basis = label * self._root, np.zeros((len(label), 0))

    def add(self, premise: tuple[int, ...], firing: Array) -> None:
        self._firing[premise] = firing * self._root
        design = np.column_stack(list(self._firing.values()))
        solution = nnls(design, self._label * self._root)[0]
        self.weights = dict(zip(self._firing, solution.tolist(), strict=True))
        self.residual = self._label * self._root - design @ solution
        self.basis = np.linalg.qr(design)[0]


class _Search:
    """An atom is a row of `memberships`: one word of the input in `column`. A premise has a few."""

    def __init__(
        self, memberships: Array, column: Array, weight: Array, conjunction: Conjunction
    ) -> None:
        self._memberships, self._column, self._root = memberships, column, np.sqrt(weight)
        self._join = np.minimum if conjunction == "min" else np.multiply
        self._row_share = float(weight @ weight)

    def firing(self, premise: tuple[int, ...]) -> Array:
        return np.asarray(self._join.reduce(self._memberships[list(premise)], initial=1.0))

    def best(self, state: _Class, longest: int) -> tuple[float, tuple[int, ...]]:
        """A beam search that adds a condition at a time. Each condition must pay its price."""
        price = PRICE * self._row_share * float(state.residual @ state.residual) + 1e-9
        beam: list[tuple[int, ...]] = [()]
        best: tuple[float, tuple[int, ...]] = (0.0, ())
        for length in range(1, longest + 1):
            gains: dict[tuple[int, ...], float] = {}
            for stem in beam:
                found = self._gains(stem, state)
                for atom in np.argsort(-found, kind="stable")[:BEAM].tolist():
                    if (
                        found[atom] > -np.inf
                        and (premise := tuple(sorted((*stem, atom)))) not in state.weights
                    ):
                        gains[premise] = round(found[atom] - price * length, 10)
            beam = sorted(gains, key=gains.__getitem__, reverse=True)[:BEAM]
            best = max([best, *((gains[premise], premise) for premise in beam)])
        return best

    def _gains(self, stem: tuple[int, ...], state: _Class) -> Array:
        """The fall in squared distance from each extension, with the other weights refitted."""
        design = self._join(self._memberships, self.firing(stem)) * self._root
        norms = np.square(design).sum(axis=1)
        fresh = norms - np.square(design @ state.basis).sum(axis=1)
        pull = design @ state.residual
        weight = np.minimum(pull / (fresh + 1e-9), 1)
        gains = np.sign(pull) * weight * (2 * pull - weight * fresh)
        return np.where(
            np.isin(self._column, self._column[list(stem)]) | (norms == 0), -np.inf, gains
        )
