"""The decorators of the kernels."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast

import numba
from numba.core import entrypoints

from trundle.sim.kernel.cache import kernel_folder

Record = Any
"""One element of a structured array from `layout`. Its fields are attributes."""
Array = Any

# numba reads every package's entry points before its first call. One that is malformed must not stop
# it, and it does not try twice.
with suppress(Exception):
    entrypoints.init_all()

_Function = TypeVar("_Function", bound=Callable[..., Any])
# The kernels allocate nothing, so counting references to their arrays would be all cost.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


def inline(function: _Function) -> _Function:
    """For a function that only other kernels call."""
    return cast(_Function, numba.njit(forceinline=True, no_cpython_wrapper=True, **_OPTIONS)(function))


def _load_without_compiler(cache: Any) -> None:
    """Before it reads its cache, numba imports the whole compiler: half a second in every process.

    That is for code that calls numba's run-time library, which these kernels do not.
    """
    if hasattr(cache, "_load_overload"):

        def load(signature: Any, context: Any) -> Any:
            with suppress(Exception):  # a damaged cache is compiled again
                return cache._load_overload(signature, context)

        cache.load_overload = load


def kernel(function: _Function) -> _Function:
    """For a function that Python calls."""
    compiled = numba.njit(**_OPTIONS)(function)
    users_choice, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(kernel_folder())
    with suppress(RuntimeError):  # with nowhere to write, it is compiled each time
        compiled.enable_caching()
        _load_without_compiler(compiled._cache)
    numba.config.CACHE_DIR = users_choice
    return cast(_Function, compiled)
