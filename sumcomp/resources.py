"""Where the shipped configs and checkpoints are: in the package once installed, else beside it."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
_ROOT = _PACKAGE if (_PACKAGE / "configs").is_dir() else _PACKAGE.parent

CONFIGS = _ROOT / "configs"
CHECKPOINTS = _ROOT / "checkpoints"
