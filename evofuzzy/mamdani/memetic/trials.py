"""Trying one move on a model of word rules, and keeping it if it is good enough."""

from evofuzzy.evolution.chance import below, chance
from evofuzzy.hedge.annealing import REJECTED, Bar, allowance
from evofuzzy.hedge.chromosome import Chromosome, copy_chromosome, nearest_word, reshape
from evofuzzy.hedge.conditions import ABSENT, index_of, place_of
from evofuzzy.hedge.moves import (
    BORROW,
    DROP,
    INVENT,
    NUDGE,
    Scene,
    propose,
    random_nudge,
    rule_cost,
    used_input,
)
from evofuzzy.hedge.sample import Sample, n_tiles
from evofuzzy.jit import Record, compiled, inlined
from evofuzzy.mamdani.memetic.leash import UNSUPPORTED, leashed_word
from evofuzzy.mamdani.memetic.totals import (
    Totals,
    accept,
    evaluate_changed,
    evaluate_rule,
    rebuild,
    settle_all,
    total_error,
)
from evofuzzy.mamdani.scoring import decode, decode_rule

DOUBT = 9.0
"""A move is given up once it has lost the error of this many rows: about 1.5 standard errors."""
OUTPUT_NUDGES = 0.15
"""The share of nudges that move the target's words."""
NEW_RULE_ADDED, CHANGED_RULE_ADDED = 0.55, 0.1
"""The chance that a proposal goes beside the rule that it came from, and not in its place."""


@compiled
def evaluate(scene: Scene, totals: Totals) -> float:
    """A model from other rows is first put on the leash, and loses the rules with too few."""
    model, kept = scene.model, 0
    for index in range(model.n_rules[0]):
        model.rules[kept] = model.rules[index]
        kept += _leash(kept, model, scene, totals)
    model.n_rules[0] = kept
    decode(model, scene.space, totals.table)
    rebuild(totals, scene.sample, kept)
    return total_error(totals)


@inlined
def try_move(move: int, bar: Bar, scene: Scene, totals: Totals) -> float:
    random, n_rules = scene.random, scene.model.n_rules[0]
    source = below(random, n_rules)
    if move == NUDGE:
        accepted = _try_nudge(bar, scene, totals)
    elif move == DROP:
        scene.draft.rules[0].length = 0
        accepted = n_rules > scene.space.min_rules and _try_rule(source, bar, scene, totals)
    else:
        added = chance(random, NEW_RULE_ADDED if move in (INVENT, BORROW) else CHANGED_RULE_ADDED)
        added = n_rules < scene.space.min_rules or (added and n_rules < scene.space.max_rules)
        index = n_rules if added else source
        accepted = propose(move, source, scene) and _try_rule(index, bar, scene, totals)
    return total_error(totals) if accepted else REJECTED


@compiled
def _try_rule(index: int, bar: Bar, scene: Scene, totals: Totals) -> bool:
    """Put the draft's rule at `index`. One without conditions stands for dropping that rule."""
    model, rule = scene.model, scene.draft.rules[0]
    n_rules = model.n_rules[0]
    twin = index_of(rule, model.rules[:n_rules])
    if twin not in (ABSENT, index):
        return False
    refund = rule_cost(model.rules[index], scene) if index < n_rules else 0.0
    growth = rule_cost(rule, scene) - refund
    if not _conclude(rule, index, allowance(bar, totals.error[0], growth), scene, totals):
        return False
    if rule.length == 0:
        _drop(index, scene, totals)
    elif twin == index and rule.output == model.rules[index].output:
        return False
    else:
        model.n_rules[0] = max(n_rules, index + 1)
        _put(rule, index, scene, totals)
    return True


@inlined
def _conclude(rule: Record, index: int, allowed: float, scene: Scene, totals: Totals) -> bool:
    """Give a proposed rule its best word on the leash. Returns whether the move then passes."""
    sample, table, spare = scene.sample, totals.table, scene.space.max_rules
    decode_rule(rule, scene.model.partitions, scene.space, table, spare)
    table.rules[spare].weight = rule.length > 0
    words, old_value = scene.model.partitions[-1], totals.values[index]
    offset = slope = curvature = best = 0.0
    for tile in range(n_tiles(sample)):
        parts = evaluate_rule(totals, index, sample, tile, table.rules[spare])
        offset, slope, curvature = offset + parts[0], slope + parts[1], curvature + parts[2]
        best = old_value + slope / (curvature + 1e-30)
        step = words.core[nearest_word(words, best, words.k)] - old_value
        change = offset + step * (step * curvature - 2 * slope)
        if _is_hopeless(change, allowed, tile, sample, totals):
            return False
    if rule.length == 0:
        return True
    rule.output = leashed_word(best, words, sample, table, spare)
    step = words.core[rule.output] - old_value
    change = offset + step * (step * curvature - 2 * slope)
    return bool(rule.output != UNSUPPORTED and change <= allowed)


@compiled
def _try_nudge(bar: Bar, scene: Scene, totals: Totals) -> bool:
    """Move one variable's words. The rules that speak of it must then keep to the leash."""
    model, draft, space, random = scene.model, scene.draft, scene.space, scene.random
    output = len(model.partitions) - 1
    variable = output if chance(random, OUTPUT_NUDGES) else used_input(model, random)
    if space.n_levels[variable]:
        return False
    copy_chromosome(model, draft)
    partition, steps = model.partitions[variable], random_nudge(random)
    theta, alpha = partition.theta + steps[0], partition.alpha + steps[1]
    reshape(draft.partitions, variable, theta, alpha, space)
    changed = totals.changed[: model.n_rules[0]]
    for index in range(len(changed)):
        changed[index] = variable == output or place_of(model.rules[index], variable) != ABSENT
    allowed = allowance(bar, totals.error[0], 0.0)
    if not _draft_passes(allowed, scene, totals):
        return False
    reworded = False
    for index in range(len(changed)):
        if changed[index] and not _leash(index, draft, scene, totals):
            return False
        reworded |= draft.rules[index].output != model.rules[index].output
    if reworded and not _draft_passes(allowed, scene, totals):
        return False
    copy_chromosome(draft, model)
    for index in range(len(changed)):
        if changed[index]:
            accept(totals, index, scene.sample, False)
    settle_all(totals, scene.sample)
    return True


@compiled
def _draft_passes(allowed: float, scene: Scene, totals: Totals) -> bool:
    draft, change = scene.draft, 0.0
    changed = totals.changed[: draft.n_rules[0]]
    for index in range(len(changed)):
        if changed[index]:
            decode_rule(draft.rules[index], draft.partitions, scene.space, totals.table, index)
    for tile in range(n_tiles(scene.sample)):
        change += evaluate_changed(totals, changed, scene.sample, tile)
        if _is_hopeless(change, allowed, tile, scene.sample, totals):
            return False
    return True


@compiled
def _leash(index: int, model: Chromosome, scene: Scene, totals: Totals) -> bool:
    """Pull a rule's word in if it has strayed. Returns whether the rule has enough rows."""
    rule, words = model.rules[index], model.partitions[-1]
    decode_rule(rule, model.partitions, scene.space, totals.table, index)
    wanted = float(words.core[rule.output])
    rule.output = leashed_word(wanted, words, scene.sample, totals.table, index)
    return bool(rule.output != UNSUPPORTED)


@inlined
def _is_hopeless(change: float, allowed: float, tile: int, sample: Sample, totals: Totals) -> bool:
    """After the last tile this is the exact test. Before it, most bad moves already fail."""
    seen = (tile + 1) / n_tiles(sample)
    doubt = DOUBT * totals.error[0] / sample.n_rows if seen < 1 else 0.0
    return not change <= allowed * seen + doubt


@inlined
def _put(rule: Record, index: int, scene: Scene, totals: Totals) -> None:
    scene.model.rules[index] = rule
    decode_rule(rule, scene.model.partitions, scene.space, totals.table, index)
    accept(totals, index, scene.sample, True)


@compiled
def _drop(index: int, scene: Scene, totals: Totals) -> None:
    """The last rule moves into the gap."""
    last = scene.model.n_rules[0] - 1
    scene.model.n_rules[0] = last
    totals.table.rules[last].weight = 0
    accept(totals, last, scene.sample, True)
    if index < last:
        _put(scene.model.rules[last], index, scene, totals)
