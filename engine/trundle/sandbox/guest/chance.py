"""Each run's own random numbers.

`random` and `numpy.random` keep one hidden generator for the whole process. Their functions are
replaced by ones that use the generator of the run that is calling, which starts from the run's seed.
"""

import random
import sys
from collections.abc import Callable
from functools import cache
from types import ModuleType
from typing import Any


class Chance:
    def __init__(self, seeds: list[int], marker: memoryview) -> None:
        self._seeds, self._marker = seeds, marker
        self._numpy_covered = False
        self._generator = cache(lambda slot: random.Random(seeds[slot]))
        self._redirect(random, random.Random, self._generator)
        random.Random.seed = self._seeded_by_the_run(random.Random.seed)  # type: ignore[method-assign]

    def cover_numpy(self) -> None:
        """Do the same for numpy, once it has been imported."""
        module = sys.modules.get("numpy.random")
        if self._numpy_covered or module is None or not hasattr(module, "test"):  # its last name
            return
        self._numpy_covered = True
        legacy = cache(lambda slot: module.RandomState(self._seeds[slot] % 2**32))
        self._redirect(module, module.RandomState, legacy)
        new_generator = module.default_rng
        vars(module).update(
            seed=lambda seed=None: legacy(self._marker[0]).seed(self._or_fresh(seed)),
            default_rng=lambda seed=None: new_generator(self._or_fresh(seed)),
        )

    def _redirect(self, module: ModuleType, kind: type, generator: Callable[[int], object]) -> None:
        marker = self._marker

        def of_current_run(name: str) -> Callable[..., Any]:
            return lambda *args, **kwargs: getattr(generator(marker[0]), name)(*args, **kwargs)

        for name in module.__all__:
            if hasattr(kind, name):
                setattr(module, name, of_current_run(name))

    def _seeded_by_the_run(self, seed: Callable[..., None]) -> Any:
        return lambda generator, a=None, version=2: seed(generator, self._or_fresh(a), version)

    def _or_fresh(self, seed: object) -> object:
        """A generator made with no seed would take one from the system, and never replay."""
        return self._generator(self._marker[0]).getrandbits(32) if seed is None else seed
