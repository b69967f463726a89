"""Additive rules, as the annealing plan sees them."""

from dataclasses import replace
from typing import Any

import numpy as np

from evofuzzy.additive.allocation import new_regression
from evofuzzy.additive.columns import BASE, add_effects, find_spreads
from evofuzzy.additive.losses import Loss
from evofuzzy.additive.regression import Regression
from evofuzzy.additive.trials import evaluate, try_move
from evofuzzy.errors import InputError
from evofuzzy.fuzzy.arrays import Array
from evofuzzy.fuzzy.outputs import Fitting
from evofuzzy.fuzzy.rules import Line, Rule, Slope
from evofuzzy.fuzzy.system import RuleSystem
from evofuzzy.hedge import moves
from evofuzzy.hedge.annealing import Course, annealing_loop
from evofuzzy.hedge.chromosome import SLOPE, Chromosome
from evofuzzy.hedge.decoding import table_for
from evofuzzy.hedge.elite import Elite, Slots
from evofuzzy.hedge.family import Family, Predictions, Temper
from evofuzzy.hedge.problem import Problem, premises_of
from evofuzzy.hedge.sample import Draw, Sample, lay_out
from evofuzzy.hedge.starts import blank
from evofuzzy.jit import kernel
from evofuzzy.lanes import Blocks, empty_blocks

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
        small_complexity=0,
        most_plainness=0.25,
    )
    anneal = staticmethod(_anneal)

    def __init__(self, problem: Problem, archive_size: int, loss: Loss, fitting: Fitting) -> None:
        """The problem was posed with the loss's targets."""
        super().__init__(problem, archive_size)
        self._loss, self._fitting = loss, fitting
        self.criterion = None if loss.is_the_error else loss
        if problem.data.classes is not None:
            self.temper = self.temper._replace(rule_length=1.5, size_factor=1.5)
        signs = dict(fitting.monotone)
        self.directions = np.array([signs.get(each.name, 0) for each in problem.data.inputs])

    def totals(self, sample: Sample, seed: np.random.Generator) -> tuple[Any, Blocks, Blocks]:
        space = self.problem.space
        fit = new_regression(sample, space, self._loss, self.directions, seed)
        fit.figures["n_rows"] *= self.problem.data.evenness
        return fit, fit.columns[space.n_targets :], fit.outcome.residuals[-1]

    def learning_sample(self, draw: Draw) -> Sample:
        sample, n_targets = lay_out(draw), self.problem.space.n_targets
        if n_targets > 1:  # a committee's trimmed means of probabilities need not sum to 1
            sample.columns[-n_targets:] /= sample.columns[-n_targets:].sum(axis=0)
        return sample

    def predictions(self, elite: Elite, slots: Slots, sample: Sample) -> Predictions:
        space = self.problem.space
        sums = empty_blocks(len(slots), space.n_targets, len(sample.is_real))
        add_effects(elite.population, slots, sample, space, table_for(1, space), sums)
        return self._loss.means(sample.by_row(sums))

    def constant_predictions(self) -> Predictions:
        return self._loss.means(self._loss.constant_sums[:, None])

    def errors(self, predictions: Predictions, sample: Sample) -> Array:
        return self._loss.errors(predictions, sample)

    def check_empty_front(self) -> None:
        super().check_empty_front()
        if len(self.problem.space.premises):
            raise InputError(
                "the rows give a premise in `rules` an effect that goes against `monotonic_cst`: "
                "leave out one of the two"
            )

    def constant_system(self) -> RuleSystem:
        """It has the user's premises, without effect."""
        output = self._loss.output(self._loss.constant_sums, self._fitting)
        return replace(self.system(blank(self.problem.space)), output=output)

    def system(self, chromosome: Chromosome) -> RuleSystem:
        """The rules come in order of importance: how much their parts vary over the rows."""
        problem, loss, n_targets = self.problem, self._loss, self.problem.space.n_targets
        lexicon, genes = problem.lexicon(chromosome), premises_of(chromosome)
        inputs, premises = problem.worded(genes, lexicon)
        spreads = np.zeros(len(genes))
        find_spreads(chromosome, self.all_rows, problem.space, table_for(1, problem.space), spreads)
        bases, rules = chromosome.partitions["core"][-n_targets:, BASE].astype(float), []
        effects = chromosome.rules["effect"].tolist()
        targets = (chromosome.rules["output"] * (n_targets > 1)).tolist()
        for index in np.argsort(-spreads, kind="stable").tolist():
            effect, label = effects[index] * loss.unit, loss.class_of(targets[index])
            line = Line(effect, label=label)
            for column, word, relation in genes[index]:
                if relation == SLOPE:
                    coefficient = effect / problem.axes[column].unit
                    core = lexicon(column)[word].core
                    # Without a premise any origin would do, and the median is the natural one.
                    origin = core if premises[index] else inputs[column].encoded_fill
                    bases[targets[index]] += coefficient * (origin - core) / loss.unit
                    slope = Slope(inputs[column].name, coefficient, origin=origin)
                    line = Line(0.0, (slope,), label)
            rules.append(Rule(premises[index], line))
        return RuleSystem(inputs, tuple(rules), loss.output(bases, self._fitting))
