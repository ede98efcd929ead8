"""Decorators for numba code that is compiled once and then loads quickly. Part of the public API.

A kernel gets numbers and arrays and allocates nothing. Python cannot interrupt one, so a long search
keeps its place in an array, and returns after so many steps to be called again.
"""

import inspect
import logging
from collections.abc import Callable
from contextlib import suppress
from functools import cache, wraps
from pathlib import Path
from typing import Any, TypeVar, cast

from trundle.compiling import clock, kernel_folder

with clock.stopped():
    import numba
    from numba.core import entrypoints
    from numba.core.ccallback import CFunc
    from numba.core.extending import intrinsic

    # numba reads every package's entry points before its first call. One that is malformed must not stop
    # it, and it does not try twice.
    with suppress(Exception):
        entrypoints.init_all()

__all__ = ["Array", "Bits", "Record", "bit_count", "inline", "kernel", "trailing_zeros"]

Record = Any
"""One element of a structured array. Its fields are attributes."""
Array = Any
Bits = Any
"""A set, as the bits of a machine word."""

_Function = TypeVar("_Function", bound=Callable[..., Any])
# The kernels allocate nothing, so counting references to their arrays would be all cost.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


def inline(function: _Function) -> _Function:
    """For a function that only kernels call."""
    return cast(_Function, numba.njit(forceinline=True, no_cpython_wrapper=True, **_OPTIONS)(function))


def kernel(function: _Function) -> _Function:
    """For a function that Python calls, always with the same types. Getting it ready costs no budget any time."""
    folder = kernel_folder(Path(inspect.getfile(function)).parent)
    compiled: Any = cached_in(folder)(function)

    @wraps(function)
    def call(*arguments: Any) -> Any:
        if not compiled.overloads:
            if not any(folder.glob(f"*/*.{function.__name__}-*.nbc")):
                _announce()
            with clock.stopped():
                compiled.compile(tuple(map(numba.typeof, arguments)))
        return compiled(*arguments)

    return cast(_Function, call)


def cached_in(folder: Path) -> Callable[[_Function], _Function]:
    def decorate(function: _Function) -> _Function:
        compiled = numba.njit(**_OPTIONS)(function)
        _keep_in(folder, compiled)
        return cast(_Function, compiled)

    return decorate


def c_function_in(folder: Path) -> Callable[[Callable[[int], int]], Any]:
    """For a function of one machine word that C calls. The result has its `address`."""

    def decorate(function: Callable[[int], int]) -> Any:
        signature = (numba.intp,), numba.intp
        compiled = CFunc(function, signature, {}, _OPTIONS | {"no_cfunc_wrapper": False})
        _keep_in(folder, compiled)
        compiled.compile()
        return compiled

    return decorate


def _keep_in(folder: Path, compiled: Any) -> None:
    users_choice, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
    with suppress(RuntimeError):  # with nowhere to write, it is compiled each time
        compiled.enable_caching()
        _load_without_compiler(compiled._cache)
    numba.config.CACHE_DIR = users_choice


def _trailing_zeros(typing_context: Any, value: Any) -> Any:
    return value(value), lambda context, builder, _, bits: builder.cttz(bits[0], context.get_constant(numba.boolean, 0))


def _bit_count(typing_context: Any, value: Any) -> Any:
    return value(value), lambda context, builder, _, bits: builder.ctpop(bits[0])


trailing_zeros: Callable[[int], int] = intrinsic(_trailing_zeros)
"""In a kernel: the place of the lowest bit that is set."""
bit_count: Callable[[int], int] = intrinsic(_bit_count)
"""In a kernel: how many bits are set."""


@cache
def _announce() -> None:
    logging.getLogger("trundle").info("Compiling the search. This takes some seconds, the first time only.")


def _load_without_compiler(cache: Any) -> None:
    """Before it reads its cache, numba imports the whole compiler: half a second in every process.

    That is for code that calls numba's run-time library, which these kernels do not.
    """
    if hasattr(cache, "_load_overload"):

        def load(signature: Any, context: Any) -> Any:
            with suppress(Exception):
                return cache._load_overload(signature, context)
            with suppress(OSError):  # it is damaged. Its index must go, or saving the new code would read it again
                cache.flush()
            return None

        cache.load_overload = load
