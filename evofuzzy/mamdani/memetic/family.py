"""Word rules, as the annealing plan sees them."""

from typing import Any

import numpy as np

from evofuzzy.fuzzy.arrays import Array
from evofuzzy.fuzzy.system import RuleSystem
from evofuzzy.hedge import moves
from evofuzzy.hedge.annealing import Course, annealing_loop
from evofuzzy.hedge.chromosome import Chromosome, Population, member
from evofuzzy.hedge.elite import Elite, Slots
from evofuzzy.hedge.family import Family, Predictions, Temper
from evofuzzy.hedge.sample import Draw, Sample, n_blocks, n_tiles
from evofuzzy.jit import kernel
from evofuzzy.lanes import LANES, Blocks, empty_blocks, store
from evofuzzy.mamdani.evaluator import add_up_tile, predicted
from evofuzzy.mamdani.memetic.totals import Totals, empty_totals
from evofuzzy.mamdani.memetic.trials import evaluate, try_move
from evofuzzy.mamdani.problem import WordProblem
from evofuzzy.mamdani.row_order import lay_out_clustered
from evofuzzy.mamdani.scoring import Scorer, decode, new_scorer

_loop = annealing_loop(evaluate, try_move)


@kernel
def _anneal(
    count: int,
    start: float,
    stop: float,
    course: Course,
    price: Array,
    scene: moves.Scene,
    totals: Totals,
    elite: Elite,
) -> None:
    _loop(count, start, stop, course, price, scene, totals, elite)


class Memetic(Family):
    problem: WordProblem
    temper = Temper(
        {
            "invent": 10,
            "borrow": 3,
            "shift": 30,
            "relate": 15,
            "extend": 15,
            "swap": 15,
            "trim": 8,
            "drop": 3,
            "nudge": 7,
        },
        first_heat=18.0,
        cooling_share=0.8,
        steering=0.002,
        rule_length=2.7,
        fold_rows=4_096,
        round_rows=8_192,
        ladder_chains=10,
        small_complexity=40,
        most_plainness=0,
    )
    anneal = staticmethod(_anneal)

    def learning_sample(self, draw: Draw) -> Sample:
        return lay_out_clustered(draw)

    def totals(self, sample: Sample, seed: np.random.Generator) -> tuple[Any, Blocks, Blocks]:
        totals = empty_totals(sample, self.problem.space, self.problem.else_weight)
        return totals, totals.firing, totals.residuals

    def predictions(self, elite: Elite, slots: Slots, sample: Sample) -> Predictions:
        scorer = new_scorer(sample, self.problem.space, self.problem.else_weight)
        means = empty_blocks(len(slots), len(sample.is_real))
        _predict(elite.population, slots, scorer, means)
        return sample.by_row(means)[:, None]

    def constant_predictions(self) -> Predictions:
        return np.zeros((1, 1), np.float32)  # the target's axis begins at its mean

    def errors(self, predictions: Predictions, sample: Sample) -> Array:
        return sample.squared_error(predictions[:, 0]) * self.problem.half_mse(1.0)

    def system(self, chromosome: Chromosome) -> RuleSystem:
        return self.problem.system(chromosome)


@kernel
def _predict(models: Population, slots: Slots, scorer: Scorer, means: Blocks) -> None:
    sample, space, else_weight, table, sums = scorer
    for place in range(len(slots)):
        model = member(models, slots[place])
        decode(model, space, table)
        for tile in range(n_tiles(sample)):
            add_up_tile(sample, tile, table, model.n_rules[0], else_weight, sums)
            for block in range(n_blocks(sample, tile)):
                store(means[place, tile * LANES + block], predicted(sums[block]))
