"""Optional dependencies, imported when they are used."""

from importlib import import_module
from types import ModuleType

from sumcomp.errors import SumcompError


class MissingExtraError(SumcompError, ImportError):
    """The job needs a package that is not installed."""


def require(module: str, extra: str, purpose: str) -> ModuleType:
    try:
        return import_module(module)
    except ImportError as error:
        raise MissingExtraError(
            f"{purpose} needs the '{extra}' extra ({error}); "
            f"in the sumcomp checkout, run: pip install '.[{extra}]'"
        ) from error
