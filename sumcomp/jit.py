"""Loops that start interpreted and are compiled once that pays.

Importing numba and loading a cached kernel costs more than interpreting one short job, and
compiling costs far more. A kernel must therefore give the same result both ways: it calls no
other kernel, sums floats in float64, and keeps integers below 2**63.
"""

import time
from collections.abc import Callable
from functools import wraps
from typing import Any, ParamSpec, TypeVar

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

PATIENCE_SECONDS = 0.4  # about what numba's import and its cache cost
_interpreted_seconds = 0.0


def compile_from_now_on() -> None:
    """For callers that know that a large job is coming."""
    global _interpreted_seconds
    _interpreted_seconds = PATIENCE_SECONDS


def compiled(kernel: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    native: Any = None

    @wraps(kernel)
    def run(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        global _interpreted_seconds
        nonlocal native
        if _interpreted_seconds < PATIENCE_SECONDS:
            started = time.perf_counter()
            result = kernel(*args, **kwargs)
            _interpreted_seconds += time.perf_counter() - started
            return result
        if native is None:
            import numba

            try:
                native = numba.njit(cache=True, nogil=True)(kernel)
            except RuntimeError:  # there is no writable folder for the cache
                native = numba.njit(nogil=True)(kernel)
        return native(*args, **kwargs)

    return run
