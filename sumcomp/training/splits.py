"""The train, dev and test pairs that a `data` config describes."""

import logging
import random
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from omegaconf import DictConfig, ListConfig

from sumcomp.errors import SumcompError
from sumcomp.runs import check_numbers
from sumcomp.training.pair_files import data_files
from sumcomp.training.pairs import Pair, read_pairs

log = logging.getLogger(__name__)

NAMES = ("train", "dev", "test")
_NAMED_FOR = {"train": "train(ing)?", "dev": "dev(el|elopment)?|val(id|idation)?", "test": "test"}


@dataclass
class Splits:
    train: list[Pair] = field(default_factory=list)
    dev: list[Pair] = field(default_factory=list)
    test: list[Pair] = field(default_factory=list)
    aside: list[Pair] = field(default_factory=list)

    def part(self, name: str) -> list[Pair]:
        if name not in (*NAMES, "all"):
            raise SumcompError(f"there is no split {name!r}; choose train, dev, test or all")
        whole = self.train + self.dev + self.test + self.aside
        if not (pairs := whole if name == "all" else getattr(self, name)):
            raise SumcompError(f"there are no {name} pairs; give data.{name}=FILE, or more pairs")
        return pairs


def load_splits(data: DictConfig) -> Splits:
    """Split files come first, whether given one by one or named so in the folder `path`."""
    if data.limit is not None:
        check_numbers(data, int, 1, "limit")
    given = {name: data[name] for name in NAMES if data[name] is not None}
    if data.path is not None and given and len(given) == len(NAMES):
        # The path replaces a named corpus's own files, so no score may carry that name.
        given, data.name = {}, "pairs"
    if not given and isinstance(data.path, str):
        given = _named_files(Path(data.path).expanduser())
    elif data.path is not None and given:
        given = {"train": data.path, **given}
    if given:
        splits = Splits(**{name: _read(entry, data) for name, entry in given.items()})
        if not splits.dev and len(splits.train) > 1:
            held = split_pairs(splits.train, [0.9, 0.1, 0.0], data.seed)
            splits.train, splits.dev = held.train, held.dev
    elif data.path is not None:
        splits = split_pairs(_read(data.path, data, limited=False), data.split, data.seed)
    else:
        raise SumcompError(f"data={data.name} needs a path. {data.origin}")
    for name in NAMES:
        setattr(splits, name, getattr(splits, name)[: data.limit])
    sizes = " / ".join(str(len(getattr(splits, name))) for name in NAMES)
    log.info(
        "%s: %s pairs for train / dev / test, %d set aside", data.name, sizes, len(splits.aside)
    )
    return splits


def _named_files(folder: Path) -> dict[str, Any]:
    files = data_files(folder) if folder.is_dir() else []
    found = {
        name: [path for path in files if re.search(f"(?i)(?<![a-z])({word})(?![a-z])", path.name)]
        for name, word in _NAMED_FOR.items()
    }
    return {name: paths for name, paths in found.items() if paths}


def _read(entry: Any, data: DictConfig, limited: bool = True) -> list[Pair]:
    if isinstance(entry, ListConfig) and any(isinstance(each, DictConfig) for each in entry):
        return [pair for each in entry for pair in _read(each, data, limited)]
    rows: dict[str, Any] = {"limit": None, "skip": 0, "sample": None}
    if isinstance(entry, DictConfig):
        given = {str(key): value for key, value in entry.items() if key != "path"}
        if not all(key in rows and isinstance(n, int) and n >= 0 for key, n in given.items()):
            raise SumcompError(f"a file takes a path and whole numbers for {', '.join(rows)}")
        entry, rows = entry.path, rows | given
    if limited and data.limit and not rows["sample"]:
        rows["limit"] = min(data.limit, rows["limit"] or data.limit)
    paths = [str(each) for each in entry] if isinstance(entry, list | ListConfig) else [str(entry)]
    for path in paths:
        if not Path(path).expanduser().exists():
            raise SumcompError(f"{path} does not exist. {data.origin}")
    pairs = read_pairs(paths, rows["limit"], rows["skip"])
    return (
        random.Random(data.seed).sample(pairs, min(len(pairs), rows["sample"]))
        if rows["sample"]
        else pairs
    )


def split_pairs(pairs: Sequence[Pair], sizes: Sequence[float], seed: int) -> Splits:
    """`sizes` are numbers of pairs or shares. No document or repeated source spans two splits."""
    if not (
        isinstance(sizes, Sequence)
        and len(sizes) == len(NAMES)
        and all(isinstance(size, int | float) and size >= 0 for size in sizes)
        and sum(sizes) > 0
    ):
        raise SumcompError(f"data.split needs three sizes, such as [0.8,0.1,0.1], not {sizes}")
    total = sum(sizes)
    by_count = 1.001 < total <= len(pairs)
    if total > max(1.001, len(pairs)):
        log.warning("%d pairs are fewer than %d, so each split shrinks in step", len(pairs), total)
    scale = 1 if by_count else len(pairs) / total
    room = [max(size > 0, round(size * scale)) for size in sizes]
    grouped: dict[str, list[Pair]] = {}
    for pair in pairs:
        grouped.setdefault(pair.doc or pair.source.casefold(), []).append(pair)
    groups = list(grouped.values())
    random.Random(seed).shuffle(groups)
    parts: list[list[Pair]] = [[], [], []]
    spare = []
    for group in groups:
        fits = [i for i in (2, 1, 0) if len(parts[i]) + len(group) <= room[i]]
        if fits:
            parts[fits[0]] += group
        else:
            spare.append(group)
    aside: list[Pair] = []
    for part, wanted in zip(parts, room, strict=True):
        if spare and len(part) < wanted and (by_count or not part):
            part += spare.pop()
            if by_count:
                aside += part[wanted:]
                del part[wanted:]
    (aside if by_count else parts[0]).extend(pair for group in spare for pair in group)
    return Splits(parts[0], parts[1], parts[2], aside)
