"""Random numbers with no state: each is a hash of the run's key, the step and what it is for.

So a run's noise does not depend on which other runs share its process. The hash is the output
function of SplitMix64 (Steele, Lea and Flood, 2014).
"""

import math

import numpy as np

from trundle.jit import Record, inline

# What a number is for. Sensors take one lane each, from SENSORS on.
START_X, START_Y, START_HEADING, INTERVAL, LEFT_MOTOR, RIGHT_MOTOR, FIRST_FLIP, SENSORS = range(8)
_LANES = 256


@inline
def uniform(run: Record, lane: int) -> float:
    """From 0 up to 1."""
    z = run.key + np.uint64(run.step * _LANES + lane + 1) * np.uint64(0x9E3779B97F4A7C15)
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    z ^= z >> np.uint64(31)
    return float(np.int64(z >> np.uint64(11))) * 2.0**-53


@inline
def within(run: Record, lane: int, spread: float) -> float:
    return spread * (2 * uniform(run, lane) - 1)


@inline
def misses(run: Record, lane: int, chance: float) -> int:
    """How many tries pass before one with this chance comes up: one draw in place of one for each try."""
    never = 2.0**62
    if chance == 0:
        return int(never)
    return int(min(math.log(1 - uniform(run, lane)) / math.log1p(-chance), never))


@inline
def whole_within(run: Record, lane: int, spread: int) -> int:
    """From -spread to spread, both included."""
    return int(uniform(run, lane) * (2 * spread + 1)) - spread
