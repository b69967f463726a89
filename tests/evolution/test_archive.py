import numba
import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from evofuzzy.evolution import archive as archives
from evofuzzy.evolution.chance import new_random, uniform
from tests import naive

admit = numba.njit(archives.admit)
points = st.lists(st.tuples(st.integers(0, 40), st.integers(0, 40)), min_size=1, max_size=80)


def filled(offers, capacity):
    archive = archives.empty_archive(capacity)
    random = new_random(np.random.default_rng(0))
    kept = {}
    for cost, error in offers:
        kept[admit(archive, float(cost), float(error), random)] = cost, error
    members = [(cost, error) for cost, error, _ in archive.members.tolist()]
    assert members == [kept[slot] for slot in archive.members["slot"]]
    return members


@given(points)
def test_with_room_it_holds_exactly_the_non_dominated(offers):
    assert filled(offers, 100) == naive.non_dominated(offers)


@given(points, st.integers(2, 5))
def test_when_full_it_stays_non_dominated_and_keeps_both_ends(offers, capacity):
    offers = [(cost, 80 - 2 * cost + error // 10) for cost, error in offers]
    members, front = filled(offers, capacity), naive.non_dominated(offers)
    assert members == naive.non_dominated(members)
    assert len(members) <= capacity
    assert (members[0], members[-1]) == (front[0], front[-1])


def test_a_member_of_the_most_crowded_cell_leaves():
    members = filled([(cost, 100 - cost) for cost in (0, 100, 30, 52, 53, 54, 80)], 6)
    assert {0, 30, 80, 100} < {cost for cost, _ in members}


@numba.njit
def offer(archive, scores, random):
    place = archives.enter(archive, scores[1], scores[2:], scores[0])
    if archives.is_overfull(archive):
        archives.remove(archive, archives.most_crowded(archive, place, random))


def filled_in_three(offers, capacity):
    archive, random = archives.empty_archive(capacity, 2), new_random(np.random.default_rng(0))
    for scores in offers:
        offer(archive, np.array(scores, float), random)
    return sorted((e, cost, *archive.further[slot]) for cost, e, slot in archive.members.tolist())


triples = st.lists(st.tuples(*[st.integers(0, 6)] * 3), min_size=1, max_size=80)


@given(triples)
def test_with_room_it_holds_the_non_dominated_of_three_objectives(offers):
    unbeaten = {a for a in offers if not any(a != b and all(np.less_equal(b, a)) for b in offers)}
    assert filled_in_three(offers, 100) == sorted(unbeaten)


@given(triples, st.integers(3, 6))
def test_when_full_it_keeps_the_best_of_each_of_three_objectives(offers, capacity):
    offers = [(a, b, 20 - a - b + c // 5) for a, b, c in offers]
    members = filled_in_three(offers, capacity)
    assert len(members) <= capacity
    assert np.min(members, axis=0).tolist() == np.min(offers, axis=0).tolist()


def test_crowding_counts_the_third_objective():
    ends = [(0, 100, 100), (100, 0, 100), (100, 100, 0)]
    apart = [(51, 53, 60), (52, 52, 30), (53, 51, 80)]
    assert {*ends, *apart} < {*filled_in_three([*ends, (30, 80, 52), (31, 79, 52), *apart], 7)}


def test_an_error_that_is_no_number_is_refused():
    assert filled([(1, 5), (0, np.nan), (0, np.inf)], 4) == [(1, 5)]


def test_random_numbers_are_splitmix64():
    draw, state = numba.njit(uniform), np.zeros(1, np.uint64)
    assert draw(state) == (0xE220A8397B1DCDAF >> 11) / 2**53  # its first output from 0
    assert stats.kstest([draw(state) for _ in range(5000)], "uniform").pvalue > 0.01
