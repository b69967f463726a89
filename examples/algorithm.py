"""pymoo's NSGA-III, on error, complexity and the number of inputs in use."""

from pymoo.algorithms.moo.nsga3 import NSGA3
from pymoo.util.ref_dirs import get_reference_directions

import evofuzzy as ef

directions = get_reference_directions("das-dennis", 3, n_partitions=9)
model = ef.HedgeRegressor(search=NSGA3(directions), objectives=["complexity", "inputs_used"])
