"""One part of a checkpoint on disk: a safetensors file, and a JSON file that vouches for it."""

import json
import os
import zlib
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy

from sumcomp.errors import SumcompError

FORMAT_VERSION = 1
Weights = dict[str, np.ndarray]


def has_part(folder: Path, name: str) -> bool:
    return (folder / f"{name}.json").exists() or (folder / f"{name}.safetensors").exists()


def save_part(folder: Path, name: str, description: dict[str, Any], weights: Weights) -> None:
    """Each file appears whole or not at all, and the checksum ties the two together."""
    folder.mkdir(parents=True, exist_ok=True)
    data = safetensors.numpy.save({key: np.ascontiguousarray(w) for key, w in weights.items()})
    header = {"format_version": FORMAT_VERSION, "crc32": zlib.crc32(data), **description}
    files = {
        folder / f"{name}.safetensors": data,
        folder / f"{name}.json": json.dumps(header, indent=1, ensure_ascii=False).encode() + b"\n",
    }
    for path, content in files.items():
        Path(f"{path}.partial").write_bytes(content)
    for path in files:
        os.replace(f"{path}.partial", path)


def load_part(folder: Path, name: str) -> tuple[dict[str, Any], Weights]:
    try:
        description = json.loads((folder / f"{name}.json").read_bytes())
        if description["format_version"] != FORMAT_VERSION:
            raise SumcompError(
                f"the checkpoint {folder} has format version {description['format_version']}, "
                f"and this sumcomp reads version {FORMAT_VERSION}; upgrade sumcomp"
            )
        data = (folder / f"{name}.safetensors").read_bytes()
        if zlib.crc32(data) != description["crc32"]:
            raise ValueError(f"{name}.safetensors does not match its checksum")
        return description, safetensors.numpy.load(data)
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise damaged(folder, name, error) from error


def damaged(folder: Path, name: str, error: Exception) -> SumcompError:
    reason = f"{error} is missing" if isinstance(error, KeyError) else str(error).splitlines()[0]
    return SumcompError(f"the {name} in the checkpoint {folder} is damaged: {reason}")
