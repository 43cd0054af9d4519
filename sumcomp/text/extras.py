"""Optional dependencies, imported when they are used."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from types import ModuleType

from sumcomp.errors import SumcompError


class MissingExtraError(SumcompError, ImportError):
    """The job needs a package that is not installed."""


@contextmanager
def needing(extra: str, purpose: str) -> Iterator[None]:
    """Around the imports of an extra."""
    try:
        yield
    except ImportError as error:
        raise MissingExtraError(
            f"{purpose} needs the '{extra}' extra ({error}); "
            f"in the sumcomp checkout, run: pip install '.[{extra}]'"
        ) from error


def require(module: str, extra: str, purpose: str) -> ModuleType:
    with needing(extra, purpose), warnings.catch_warnings(action="ignore"):
        return import_module(module)
