"""Chromosomes as rows of bytes, and kernels that each take a whole generation of those."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from evofuzzy.hedge.chromosome import (
    PARTITION,
    RULE,
    Chromosome,
    Population,
    Space,
    empty_population,
    member,
)
from evofuzzy.hedge.repair import repair
from evofuzzy.jit import compiled, inlined, kernel
from evofuzzy.mamdani.composition import Bench, cross, find_costs, mutate
from evofuzzy.mamdani.operators import Context, randomise
from evofuzzy.mamdani.scoring import score
from evofuzzy.mamdani.view import mend

Genomes = NDArray[np.uint8]
Spans = tuple[tuple[int, int], ...]
"""The bytes of each part of a genome: a chromosome's, then whether its rules were just crossed."""

_ATTEMPTS = 1000


def genome_layout(space: Space) -> tuple[np.dtype[Any], Spans]:
    parts = empty_population(space, 0)._asdict().items()
    fields = [(name, part.dtype, part.shape[1:]) for name, part in parts]
    genome = np.dtype([*fields, ("rules_crossed", "?")], align=True)
    layout: Any = genome.fields
    return genome, tuple((start, start + part.itemsize) for part, start in layout.values())


@inlined
def _chromosome(genome: Genomes, spans: Spans) -> Chromosome:
    """A view of the bytes. To unpack a generation would take longer than to score it."""
    partitions, rules, n_rules, _ = spans
    return Chromosome(
        genome[partitions[0] : partitions[1]].view(PARTITION),
        genome[rules[0] : rules[1]].view(RULE),
        genome[n_rules[0] : n_rules[1]].view(np.int64),
    )


@kernel
def score_all(
    genomes: Genomes, spans: Spans, context: Context, bench: Bench, scores: NDArray[np.float64]
) -> None:
    for slot in range(len(scores)):
        chromosome = _chromosome(genomes[slot], spans)
        scores[slot, 0] = score(chromosome, context.scorer) * bench.error_unit
        find_costs(chromosome, scores[slot, 1:], context, bench)


@kernel
def mend_all(genomes: Genomes, spans: Spans, context: Context, bench: Bench) -> None:
    bench.running[0] = 0
    for slot in range(len(genomes)):
        mend(_chromosome(genomes[slot], spans), bench.first, context.scorer.space, context.random)


@kernel
def repair_all(genomes: Genomes, spans: Spans, space: Space) -> bool:
    valid = True
    for slot in range(len(genomes)):
        valid &= repair(_chromosome(genomes[slot], spans), space)
    return valid


@kernel
def randomise_all(population: Population, context: Context) -> bool:
    valid = True
    for slot in range(len(population.rules)):
        valid = valid and _draw_valid(member(population, slot), context)
    return valid


@kernel
def cross_all(genomes: Genomes, spans: Spans, context: Context, bench: Bench) -> None:
    half, rules_crossed = len(genomes) // 2, spans[-1][0]
    for slot in range(half):
        a, b = genomes[slot], genomes[half + slot]
        crossed = cross(_chromosome(a, spans), _chromosome(b, spans), context, bench)
        a[rules_crossed] = b[rules_crossed] = crossed


@kernel
def mutate_all(genomes: Genomes, spans: Spans, context: Context, bench: Bench) -> bool:
    valid, rules_crossed = True, spans[-1][0]
    for slot in range(len(genomes)):
        child = _chromosome(genomes[slot], spans)
        mutate(child, genomes[slot, rules_crossed] != 0, context, bench)
        genomes[slot, rules_crossed] = False
        valid = valid and (repair(child, context.scorer.space) or _draw_valid(child, context))
    return valid


@compiled
def _draw_valid(child: Chromosome, context: Context) -> bool:
    """Draw random chromosomes until one is valid."""
    for _ in range(_ATTEMPTS):
        randomise(child, context)
        if repair(child, context.scorer.space):
            return True
    return False
