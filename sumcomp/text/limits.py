"""The largest inputs that sumcomp accepts. docs/formats.md lists them."""

from sumcomp.errors import SumcompError

MAX_FILE_BYTES = 200_000_000  # after decompression; batch files stream and have no limit
MAX_JOB_CHARS = 20_000_000  # about three million words
MAX_DOCUMENTS = 100_000
MAX_PDF_PAGES = 5_000

# A longer sentence is never refused: it is split into pieces.
MAX_SENTENCE_TOKENS = 160
MAX_UNPUNCTUATED_TOKENS = 70


def check_limit(size: int, limit: int, what: str, unit: str) -> None:
    if size > limit:
        raise SumcompError(f"{what} is over the limit of {limit:,} {unit}; split it into parts")
