"""LLMLingua-2 small, the peer for compression."""

from collections.abc import Callable
from types import SimpleNamespace
from unittest.mock import patch

from sumcomp.text.extras import require

MODEL = "microsoft/llmlingua-2-bert-base-multilingual-cased-meetingbank"


def llmlingua_compressor() -> Callable[[str, float], str]:
    """A function of a text and the share of it to keep."""
    llmlingua = require("llmlingua", "peers", "comparing with LLMLingua-2")
    # It downloads a tiktoken table only to count tokens. Words are what budgets count here.
    with patch("tiktoken.encoding_for_model", return_value=SimpleNamespace(encode=str.split)):
        model = llmlingua.PromptCompressor(MODEL, device_map="cpu", use_llmlingua2=True)
    return lambda text, rate: str(model.compress_prompt(text, rate=rate)["compressed_prompt"])
