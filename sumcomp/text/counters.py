"""A model's tokenizer, as a function that counts the tokens of a text."""

from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import Any

from sumcomp.errors import SumcompError
from sumcomp.text.extras import require

_TIKTOKEN_NAMES = ("tiktoken:", "r50k_", "p50k_", "cl100k_", "o200k_", "gpt-3", "gpt-4", "gpt-5")
_LONGEST_REMEMBERED = 40  # the decoder asks for the cost of every word


def token_counter(tokenizer: Any) -> Callable[[str], int]:
    """From a name, a file, a Hugging Face or tiktoken object, or a function that returns tokens
    or their number. Special tokens are not counted, and nothing is truncated or padded."""
    if isinstance(tokenizer, str | Path):
        return _named_counter(str(tokenizer))
    if hasattr(tokenizer, "encode_ordinary"):
        encode = tokenizer.encode_ordinary
    elif hasattr(tokenizer, "no_truncation"):
        encode = _whole_encoder(tokenizer)
    elif hasattr(tokenizer, "convert_tokens_to_ids"):
        encode = tokenizer.tokenize
    elif callable(tokenizer):
        encode = tokenizer
    else:
        raise SumcompError(f"a {type(tokenizer).__name__} is not a tokenizer or a function")

    def count(text: str) -> int:
        tokens = encode(text)
        return len(tokens) if hasattr(tokens, "__len__") else int(tokens)

    remembered = lru_cache(1 << 16)(count)
    return lambda text: (remembered if len(text) <= _LONGEST_REMEMBERED else count)(text)


def _whole_encoder(tokenizer: Any) -> Callable[[str], Any]:
    if tokenizer.truncation or tokenizer.padding:
        tokenizer = type(tokenizer).from_str(tokenizer.to_str())  # the caller's stays as it is
        tokenizer.no_truncation()
        tokenizer.no_padding()
    return lambda text: tokenizer.encode(text, add_special_tokens=False)


@lru_cache(8)
def _named_counter(name: str) -> Callable[[str], int]:
    try:
        return token_counter(_load(name))
    except SumcompError:
        raise
    except Exception as error:  # the tokenizers library raises plain Exceptions
        reason = (str(error).strip().splitlines() or [type(error).__name__])[0]
        raise SumcompError(
            f"cannot load the tokenizer {name!r} ({reason}); give a Hugging Face name, "
            "a tiktoken encoding or the path of a tokenizer.json"
        ) from error


def _load(name: str) -> Any:
    from tokenizers import Tokenizer

    path = Path(name).expanduser()
    if path.exists() or path.suffix == ".json":
        return Tokenizer.from_file(str(path / "tokenizer.json" if path.is_dir() else path))
    if name.startswith(_TIKTOKEN_NAMES):
        tiktoken = require("tiktoken", "tiktoken", f"the tokenizer {name}")
        name = name.removeprefix("tiktoken:")
        is_encoding = name in tiktoken.list_encoding_names()
        return tiktoken.get_encoding(name) if is_encoding else tiktoken.encoding_for_model(name)
    return Tokenizer.from_pretrained(name)
