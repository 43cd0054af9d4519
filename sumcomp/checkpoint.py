"""A checkpoint folder, opened as a compressor."""

import sys
from importlib.util import find_spec
from pathlib import Path

from sumcomp.compression import compressor, noisy_channel
from sumcomp.compression.compressor import Compressor, RewriteModel
from sumcomp.compression.noisy_channel import NoisyChannel
from sumcomp.errors import SumcompError
from sumcomp.resources import CHECKPOINTS
from sumcomp.storage import has_part
from sumcomp.syntax import parser as bundled
from sumcomp.syntax.parser import Parser, TreeSource

DEFAULT = CHECKPOINTS / "default"


def load_compressor(
    path: str | Path | None = None, device: str | None = None, parser: str | None = None
) -> Compressor:
    """A part that the folder lacks is the shipped one.

    `parser` is "bundled", "benepar", or a benepar model's name or folder.
    """
    folder = DEFAULT if path is None else Path(path)
    parts = (bundled.PART, compressor.PART, noisy_channel.PART)
    if not any(has_part(folder, part) for part in parts) and not (folder / "selection").is_dir():
        problem = "holds no trained model" if folder.is_dir() else "is not a folder"
        raise SumcompError(f"the checkpoint {folder} {problem}")
    device = _checked(device) if device else default_device()
    model: RewriteModel | NoisyChannel
    if has_part(folder, noisy_channel.PART):
        model = NoisyChannel.load(folder)
    else:
        model = RewriteModel.load(folder if has_part(folder, compressor.PART) else DEFAULT)
    trees = load_tree_source(parser or model.record.get("parser"), device)
    return Compressor(load_parser(folder, device), model, trees)


def load_parser(path: str | Path | None = None, device: str = "cpu") -> Parser:
    folder = DEFAULT if path is None else Path(path)
    return Parser.load(folder if has_part(folder, bundled.PART) else DEFAULT, device)


def load_tree_source(name: str | None, device: str) -> TreeSource | None:
    """None stands for the bundled parser."""
    if name in (None, "bundled"):
        return None
    from sumcomp.syntax.benepar import BeneparParser

    model = "benepar_en3" if name == "benepar" else str(name).removeprefix("benepar:")
    return BeneparParser(model, device)


def default_device() -> str:
    """CUDA where it works. Importing torch to ask is slow, so first look for the driver."""
    driver = Path("C:/Windows/System32/nvcuda.dll" if sys.platform == "win32" else "/dev/nvidiactl")
    if not (driver.exists() or Path("/dev/dxg").exists()) or find_spec("torch") is None:
        return "cpu"
    import torch

    return "cuda" if torch.cuda.is_available() else "cpu"


def _checked(device: str) -> str:
    if device != "cpu":
        from sumcomp.syntax.network import torch_device

        torch_device(device)
    return device
