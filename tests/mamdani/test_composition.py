"""Searches that users compose from their own operators and objectives."""

import copy
import pickle
from functools import partial
from types import ModuleType

import numpy as np
import pytest
from pymoo.algorithms.moo.sms import SMSEMOA
from sklearn.base import clone

import evofuzzy as ef
from evofuzzy.evolution.budget import Budget
from evofuzzy.fuzzy.rules import RELATIONS
from evofuzzy.genes import ANY, AT_LEAST, MEDIUM, WORDS, below, nearest_word, normal, uniform
from evofuzzy.jit import on_compile
from evofuzzy.mamdani.objectives import NAMES
from evofuzzy.mamdani.paes import HedgePaes
from evofuzzy.mamdani.pymoo import HedgeProblem
from tests import naive
from tests.mamdani.test_kernels import assert_valid
from tests.samples import table

X, y = table(150)
COMPOSERS = {
    "paes": ef.PAES,
    "nsga2": partial(ef.Genetic, "nsga2"),
    "pymoo": partial(ef.Genetic, SMSEMOA(pop_size=20)),
}


@pytest.fixture(params=COMPOSERS)
def composer(request):
    return COMPOSERS[request.param]


def fit(search, max_evaluations=400, **settings):
    model = ef.HedgeRegressor(search=search, max_evaluations=max_evaluations, random_state=0)
    return model.set_params(**settings).fit(X, y)


def half_mse(system):
    return np.mean((naive.predict(system, X) - y) ** 2) / 2


def creep(genes, random):
    genes.theta[below(random, len(genes.theta))] += 0.2 * normal(random)


def swap_alphas(a, b, random):
    for variable in range(len(a.alpha)):
        if uniform(random) < 0.5:
            a.alpha[variable], b.alpha[variable] = b.alpha[variable], a.alpha[variable]


def unevenness(genes):
    total = 0.0
    for theta in genes.theta:
        total += abs(theta - 0.5)
    return total


def any_but_the_ends(scores, random):
    return 1 + below(random, len(scores) - 2)


def compiled(function):
    """A twin, since the decorator marks the function itself."""
    parts = function.__code__, function.__globals__, None, function.__defaults__
    return ef.compiled(type(function)(*parts, function.__closure__))


def test_the_default_composition_is_the_published_search():
    assert fit(ef.PAES(), 3000).front_ == fit("paes", 3000).front_
    assert fit(ef.Genetic("spea2")).front_ == fit("spea2").front_
    assert fit(ef.PAES(mutate_shapes=0.9), 3000).front_ != fit("paes", 3000).front_


def test_genes_that_are_only_looked_at_come_back_as_they_were(composer):
    watched = composer(mutation=[lambda genes, random: genes, "paper"], cross_rules=0.0)
    assert (
        fit(watched, one_sided=True).front_ == fit(composer(cross_rules=0), one_sided=True).front_
    )


def test_compiled_functions_give_what_plain_ones_do():
    def front(made):
        search = ef.PAES(
            mutation=["paper", made(creep)],
            crossover=[made(swap_alphas), "paper"],
            archive=made(any_but_the_ends),
        )
        return fit(search, 2000, objectives=["rules", made(unevenness)], archive_size=12).front_

    assert front(compiled) == front(lambda function: function)


STEP, knobs = 0.01, ModuleType("knobs")


@ef.compiled
def stride(random):
    return STEP * knobs.scale * normal(random)


def test_compiled_code_reads_outer_names_as_they_are_at_each_fit(monkeypatch):
    shift, knobs.stride, knobs.scale = np.zeros(1), stride, 1.0

    def drift(genes, random, variable=0):
        genes.theta[variable] += knobs.stride(random) + shift[0]

    def changes_the_front():
        fronts.append(fit(ef.PAES(mutation=["paper", drift])).front_)
        assert fit(ef.PAES(mutation=["paper", quick])).front_ == fronts[-1]
        return fronts[-1] not in fronts[:-1]

    fronts, quick = [], compiled(drift)
    assert changes_the_front()
    monkeypatch.setitem(globals(), "STEP", 0.2)
    assert changes_the_front()
    knobs.scale = 0.25
    assert changes_the_front()
    shift[0] = 0.1
    assert changes_the_front()


def test_a_function_that_has_not_changed_is_compiled_once():
    search, compiles = ef.PAES(mutation=compiled(creep)), []
    fit(search)
    with on_compile(lambda: compiles.append(True)):
        fit(search)
    assert not compiles


def test_compiled_code_may_allocate_and_be_sent_to_a_worker_with_its_helpers():
    def search(made):
        @made
        def used(genes):
            return np.flatnonzero((genes.words[:, :-1] != ANY).sum(axis=0))

        @made
        def swap_thetas(a, b, random):
            places = used(a)
            a.theta[places], b.theta[places] = b.theta[places], a.theta[places]

        return ef.PAES(crossover=["paper", swap_thetas])

    sent = pickle.loads(pickle.dumps(ef.HedgeRegressor(search=search(ef.compiled)))).search
    assert fit(sent).front_ == fit(search(lambda function: function)).front_ != fit("paes").front_


def test_the_genes_say_what_the_system_says():
    seen = []
    spy = named("spy", lambda genes: seen.append(copy.deepcopy(genes)) or 0)
    model = ef.HedgeRegressor(search="paes", objectives=[spy], one_sided=True, random_state=0)
    problem = model.problem(X, y)
    hedges = HedgeProblem(problem)
    hedges.objectives(genomes := hedges.founders(5, [], 0))
    for genes, system in zip(seen, hedges.systems(genomes), strict=True):

        def words(row, relations, inputs=system.inputs):
            said = [
                (v.name, v.levels[w] if v.name == "month" else WORDS[w], RELATIONS[r])
                for v, w, r in zip(inputs, row, relations, strict=False)
                if w != ANY
            ]
            return *said, WORDS[row[-1]]

        assert set(map(words, genes.words[: genes.n_rules], genes.relations)) == {
            (*((c.variable, c.word, c.relation) for c in rule.conditions), rule.conclusion)
            for rule in system.rules
        }
        assert (genes.words[genes.n_rules :] == ANY).all()
    assert np.sort(seen[0].rows[:, -1]) == pytest.approx(np.sort((y - y.min()) / np.ptp(y)))


def named(name, function):
    function.__name__ = name
    return function


def wild(genes, random):
    """Everything that is to be repaired."""
    row, rule = genes.rows[below(random, len(genes.rows))], below(random, len(genes.words))
    genes.words[rule] = [nearest_word(genes, v, cell) for v, cell in enumerate(row)]
    genes.relations[rule] = AT_LEAST
    genes.words[below(random, len(genes.words)), :-1] = ANY
    genes.k[below(random, len(genes.k))] = below(random, 20) - 10
    genes.theta[below(random, len(genes.k))] += normal(random)
    genes.alpha[0] = np.inf


@pytest.mark.parametrize("mutation", [["paper", creep], wild])
def test_the_archive_holds_the_true_error_of_what_an_operator_made(mutation):
    settings = {"max_conditions": 2, "one_sided": True, "else_weight": 0.01, "random_state": 0}
    problem = ef.HedgeRegressor(search="paes", **settings).problem(X, y)
    search = HedgePaes(ef.PAES(mutation=mutation), problem, 16, [], np.random.default_rng(0))
    search.run(Budget(1500))
    errors = search._state.elite.archive.members["error"]
    assert len(errors) > 2
    for chromosome, error in zip(search.chromosomes(), errors, strict=True):
        assert_valid(chromosome, problem.space)
        assert problem.half_mse(error) == pytest.approx(half_mse(search.system(chromosome)), 1e-3)


def test_a_theta_that_is_set_through_unpack_and_pack_is_scored():
    hedges = HedgeProblem(ef.HedgeRegressor(random_state=0).problem(X, y))
    population, _ = hedges.unpack(before := hedges.founders(6, [], 0))
    population.partitions["theta"], population.partitions["k"] = 0.25, 1
    errors = hedges.objectives(after := hedges.pack(population))[:, 0]
    assert errors == pytest.approx([*map(half_mse, hedges.systems(after))], rel=1e-3)
    assert (abs(errors / hedges.objectives(before)[:, 0] - 1) > 1e-3).all()


def test_any_bytes_are_refused_or_scored_truly():
    hedges = HedgeProblem(ef.HedgeRegressor(random_state=0, max_rules=3).problem(X[:40], y[:40]))
    random, refused = np.random.default_rng(0), 0
    for genome in hedges.founders(80, [], 0)[:, None]:
        genome[0, random.integers(hedges.n_var, size=25)] = random.integers(256, size=25)
        try:
            error, (system,) = hedges.objectives(genome)[0, 0], hedges.systems(genome)
        except ef.InputError:
            refused += 1
        else:
            assert error == pytest.approx(np.mean((system.predict(X[:40]) - y[:40]) ** 2) / 2, 1e-3)
    assert 10 < refused < 70


def setting(field, place, value):
    def spoil(genes, random):
        getattr(genes, field)[place] = value

    return spoil


@pytest.mark.parametrize(
    ("mutation", "message"),
    [
        (setting("words", (0, 0), 33), r"spoil made words\[0, 0\] = 33; .* from 0 to 32, or ANY"),
        (setting("words", (0, 0), -1), r"words\[0, 0\] = -1"),
        (setting("words", (0, list(X).index("month")), MEDIUM), "must be a level from 0 to"),
        (setting("words", (..., -1), ANY), "= ANY; .* must conclude"),
        (setting("relations", ..., AT_LEAST), "one_sided=True"),
        (setting("alpha", 1, np.nan), r"alpha\[1\] = nan"),
        (lambda genes, random: genes._replace(k=genes.k + 1), "in place"),
    ],
)
def test_a_gene_that_cannot_be_repaired_is_named(composer, mutation, message):
    with pytest.raises(ef.InputError, match=message):
        fit(composer(mutation=mutation))


def test_a_functions_own_error_comes_through(composer):
    with pytest.raises(IndexError) as raised:
        fit(composer(mutation=setting("theta", 99, 0.5)))
    assert raised.traceback[-1].name == "spoil"
    with pytest.raises(ValueError, match="read-only"):
        fit(composer(mutation=setting("rows", 0, 0.5)))


def test_a_fault_in_a_fold_run_is_not_swallowed():
    def late(genes, random):
        genes.words[0, 0] = MEDIUM if len(genes.rows) == len(X) else 99

    with pytest.raises(ef.InputError, match="late made"):
        fit(ef.PAES(mutation=late))


def test_compiled_code_cannot_write_out_of_bounds():
    @ef.compiled
    def poke(words, rule):
        words[rule, 0] = MEDIUM

    @ef.compiled
    def overrun(genes, random):
        poke(genes.words, 10**9)

    @ef.compiled
    def misspelt(genes, random):
        genes.thetas[0] = 0.5

    with pytest.raises(ef.InputError, match=r"overrun .* index out of range"):
        fit(ef.PAES(mutation=overrun))
    with pytest.raises(ef.InputError, match=r"misspelt cannot be compiled .*thetas.*line \d+"):
        fit(ef.PAES(mutation=misspelt))


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"search": ef.PAES}, r"write PAES\(...\)"),
        ({"search": ef.PAES(mutate_rules=2)}, "mutate_rules must be a number from 0 to 1"),
        ({"search": ef.PAES(mutation="gauss")}, "mutation takes 'paper' and functions"),
        ({"search": ef.Genetic("paes")}, "algorithm must be one of"),
        ({"search": ef.PAES(mutation=setting("words", ..., ANY))}, "no rule"),
        ({"search": ef.PAES(archive=lambda *_: 3), "archive_size": 2}, "number of a row"),
        ({"search": "memetic", "objectives": "rules"}, "complexity alone"),
        ({"objectives": ["half_mse"]}, "the error is always one"),
        ({"objectives": []}, "a list of 1 to"),
        ({"objectives": ["rules", "rules"]}, "twice"),
        ({"objectives": [lambda genes: 1]}, "needs another"),
        ({"objectives": [named("void", lambda genes: None)]}, "void must return one finite"),
        ({"objectives": [named("void", lambda genes: np.nan)]}, "void must return one finite"),
        ({"objectives": NAMES, "archive_size": 5}, "archive_size must be above 5"),
    ],
)
def test_a_bad_composition_is_explained(settings, message):
    with pytest.raises(ef.InputError, match=message):
        fit(**{"search": "paes", **settings})


def test_an_archive_function_sees_the_scores_and_picks_who_leaves():
    seen = []

    def dearest(scores, random):
        seen.append(scores.copy())
        return scores[:, 1].argmax()

    front = fit(ef.PAES(archive=dearest), 3000, archive_size=3).front_
    assert front[-1].complexity < fit("paes", 3000, archive_size=3).front_[-1].complexity
    assert (np.diff(seen, axis=1) * [-1, 1] > 0).all()
    assert seen[-1][0, 0] == pytest.approx(front.training.errors[0], rel=0.5)


def test_a_search_survives_cloning_and_pickling():
    model = fit(ef.PAES(mutation=["paper", creep]), objectives=["complexity", unevenness])
    for twin in clone(model), pickle.loads(pickle.dumps(model)):
        assert twin.fit(X, y).front_ == model.front_
    assert clone(model).set_params(search__cross_rules=1).fit(X, y).front_ != model.front_
    assert model.search.cross_rules == 0.3


@pytest.mark.parametrize("search", [SMSEMOA(pop_size=20), ef.Genetic(SMSEMOA(pop_size=20))])
def test_so_does_an_algorithm_of_pymoos_that_pickle_alone_refuses(search):
    model = fit(search, 60)
    for twin in clone(model), copy.copy(model), pickle.loads(pickle.dumps(model)):
        assert twin.fit(X, y).front_ == model.front_


def test_every_objective_is_what_its_name_says(composer, tmp_path):
    front = fit(composer(), objectives=[*NAMES, unevenness]).front_
    ef.save(front, tmp_path / "model.json")
    frame = ef.load(tmp_path / "model.json").to_frame()
    for system, row in zip(front, frame.to_dict("records"), strict=True):
        expected = {"complexity": system.complexity, "rules": system.n_rules}
        expected |= ef.readability(system, X, y)
        if system.n_rules and expected["coverage"]:
            assert [row[n] for n in NAMES] == pytest.approx([expected[n] for n in NAMES], abs=1e-3)
    points = frame[["train_half_mse", *NAMES, "unevenness"]].dropna().to_numpy()
    assert len(points) > 10
    assert ((points[:, None] <= points).all(axis=2).sum(axis=0) == 1).all()


def test_a_third_objective_keeps_models_that_two_would_drop_but_selects_none_of_them(composer):
    front = fit(composer(), 1000, objectives=["complexity", unevenness]).front_
    pairs = list(zip([system.complexity for system in front], front.training.errors, strict=True))
    assert pairs[front.selected_index] in naive.non_dominated(pairs)
    assert len(naive.non_dominated(pairs)) < len(pairs)
    assert [pair for pair, each in zip(pairs, front, strict=True) if each.intervals] == (
        naive.non_dominated(pairs)
    )


def test_the_search_lowers_the_objective_that_it_is_given():
    def least(objectives):
        front = fit("paes", 4000, objectives=objectives, min_rules=5).front_
        return min(ef.readability(system, X, y)["conclusion_gap"] for system in front)

    assert least(["conclusion_gap"]) < least(["complexity"]) / 2


def test_threads_do_not_change_a_users_objective():
    one, three = (fit("nsga2", objectives=["rules", unevenness], n_jobs=n) for n in (1, 3))
    assert one.front_ == three.front_


def test_a_pymoo_problems_front_keeps_a_subclasss_objective():
    class Three(HedgeProblem):
        def objectives(self, genomes):
            thetas = self.unpack(genomes)[0].partitions["theta"][:, 0]
            return np.column_stack([super().objectives(genomes), thetas])

    hedges = copy.deepcopy(Three(ef.HedgeRegressor(random_state=0).problem(X, y), n_obj=3))
    genomes = hedges.founders(40, [], 0)
    costs = hedges.front(genomes).costs.dropna()
    assert list(costs) == ["complexity", "objective_3"]
    assert costs["objective_3"].min() == hedges.objectives(genomes)[:, 2].min()
