"""Additive rules, as the annealing plan sees them."""

from typing import Any

import numpy as np

from evofuzzy.additive.columns import BASE, add_effects, find_spreads
from evofuzzy.additive.regression import Regression, new_regression
from evofuzzy.additive.trials import evaluate, try_move
from evofuzzy.fuzzy.arrays import Array
from evofuzzy.fuzzy.outputs import AdditiveOutput
from evofuzzy.fuzzy.rules import Line, Rule, Slope
from evofuzzy.fuzzy.system import RuleSystem
from evofuzzy.hedge import moves
from evofuzzy.hedge.annealing import Course, annealing_loop
from evofuzzy.hedge.chromosome import SLOPE, Chromosome
from evofuzzy.hedge.decoding import table_for
from evofuzzy.hedge.elite import Elite, Slots
from evofuzzy.hedge.family import Family, Temper
from evofuzzy.hedge.problem import Problem, premises_of
from evofuzzy.hedge.sample import LEAST_ROWS, Sample
from evofuzzy.jit import kernel
from evofuzzy.lanes import Blocks, empty_blocks

CROWDED_END = 0.02
"""The target is clamped at an end on which this share of the rows sits."""

_loop = annealing_loop(evaluate, try_move)


@kernel
def _anneal(
    count: int,
    start: float,
    stop: float,
    course: Course,
    price: Array,
    scene: moves.Scene,
    fit: Regression,
    elite: Elite,
) -> None:
    _loop(count, start, stop, course, price, scene, fit, elite)


class Additive(Family):
    temper = Temper(
        {
            "invent": 20,
            "borrow": 10,
            "shift": 20,
            "relate": 10,
            "extend": 15,
            "swap": 15,
            "trim": 5,
            "drop": 3,
            "nudge": 2,
        },
        first_heat=2.0,
        cooling_share=0.45,
        steering=0.01,
        rule_length=3.3,
        fold_rows=8_192,
        round_rows=24_576,
        ladder_chains=6,
        small=0,
        most_plainness=0.25,
    )
    anneal = staticmethod(_anneal)

    def __init__(self, problem: Problem, archive_size: int, clamp: bool) -> None:
        super().__init__(problem, archive_size)
        y, target = problem.data.y, problem.data.output
        crowd = max(CROWDED_END * len(y), LEAST_ROWS) if clamp else np.inf
        self._floor = target.low if (y == target.low).sum() >= crowd else None
        self._ceiling = target.high if (y == target.high).sum() >= crowd else None
        ends = [
            -np.inf if self._floor is None else target.low,
            np.inf if self._ceiling is None else target.high,
        ]
        self._ends = tuple(problem.axes[-1].scaled(ends).astype(np.float32))

    def totals(self, sample: Sample, seed: np.random.Generator) -> tuple[Any, Blocks, Blocks]:
        fit = new_regression(sample, self.problem.space, self._ends, seed)
        return fit, fit.columns[1:], fit.residuals

    def predict(self, elite: Elite, slots: Slots, sample: Sample) -> Blocks:
        space, sums = self.problem.space, empty_blocks(len(slots), len(sample.is_real))
        add_effects(elite.population, slots, sample, space, table_for(1, space), sums)
        return sums.clip(*self._ends, out=sums)

    def system(self, chromosome: Chromosome) -> RuleSystem:
        """The rules come in order of importance: how much their parts vary over the rows."""
        problem, target = self.problem, self.problem.axes[-1]
        lexicon, genes = problem.hedges(chromosome), premises_of(chromosome)
        inputs, premises = problem.worded(genes, lexicon)
        spreads = np.zeros(len(genes))
        find_spreads(chromosome, self.all_rows, problem.space, table_for(1, problem.space), spreads)
        base = target.origin + target.unit * float(chromosome.partitions["core"][-1, BASE])
        effects, rules = (chromosome.rules["effect"].astype(float) * target.unit).tolist(), []
        for index in np.argsort(-spreads, kind="stable").tolist():
            line = Line(effects[index])
            for column, word, relation in genes[index]:
                if relation == SLOPE:
                    coefficient = effects[index] / problem.axes[column].unit
                    core = lexicon(column)[word].core
                    # Without a premise any origin would do, and the median is the natural one.
                    origin = core if premises[index] else inputs[column].encoded_fill
                    base += coefficient * (origin - core)
                    line = Line(0.0, (Slope(inputs[column].name, coefficient, origin=origin),))
            rules.append(Rule(premises[index], line))
        output = AdditiveOutput(problem.data.output, base, self._floor, self._ceiling)
        return RuleSystem(inputs, tuple(rules), output)
