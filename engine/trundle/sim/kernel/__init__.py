"""The compiled world step and referee. Only `trundle.sim.world` imports the numba modules."""
