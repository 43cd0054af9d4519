"""Cut documents or sentences to a hard budget by deletion alone, every word traceable."""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

from sumcomp.errors import BudgetError, SumcompError

if TYPE_CHECKING:
    from sumcomp.api import Model, compress, load, summarize
    from sumcomp.extraction.kernel import esk
    from sumcomp.rendering.result import Failure, Result, ResultSentence
    from sumcomp.text.files import read_documents
    from sumcomp.text.model import Document

# ONNX Runtime would otherwise report to its makers, and sumcomp stays offline.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

__version__ = "0.1.0"
__all__ = [
    "BudgetError",
    "Document",
    "Failure",
    "Model",
    "Result",
    "ResultSentence",
    "SumcompError",
    "compress",
    "esk",
    "load",
    "read_documents",
    "summarize",
]
# Imported on first use, so that a command pays only for what it needs.
_HOMES = {
    **dict.fromkeys(("Model", "compress", "load", "summarize"), "api"),
    **dict.fromkeys(("Failure", "Result", "ResultSentence"), "rendering.result"),
    "Document": "text.model",
    "esk": "extraction.kernel",
    "read_documents": "text.files",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name not in _HOMES:
            raise AttributeError(f"module 'sumcomp' has no attribute {name!r}")
        return getattr(import_module(f"sumcomp.{_HOMES[name]}"), name)

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
