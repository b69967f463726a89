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


def test_an_error_that_is_no_number_is_refused():
    assert filled([(1, 5), (0, np.nan), (0, np.inf)], 4) == [(1, 5)]


def test_random_numbers_are_splitmix64():
    draw, state = numba.njit(uniform), np.zeros(1, np.uint64)
    assert draw(state) == (0xE220A8397B1DCDAF >> 11) / 2**53  # its first output from 0
    assert stats.kstest([draw(state) for _ in range(5000)], "uniform").pvalue > 0.01
