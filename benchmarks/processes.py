"""Time and peak memory of a whole process."""

import json
import os
import subprocess
import sys
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from sumcomp.errors import SumcompError

SUMCOMP = [sys.executable, "-m", "sumcomp"]
# A child's peak starts at its parent's, so a small process starts the one that is measured.
_LAUNCHER = """
import json, resource, subprocess, sys, time
started = time.perf_counter()
status = subprocess.call(sys.argv[1:], stdout=subprocess.DEVNULL)
peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
print(json.dumps([time.perf_counter() - started, peak, status]))
"""


class Usage(NamedTuple):
    seconds: float
    megabytes: float


def measure(command: Sequence[object], variables: Mapping[str, str] | None = None) -> Usage:
    done = subprocess.run(
        [sys.executable, "-S", "-c", _LAUNCHER, *map(str, command)],
        env={**os.environ, **(variables or {})},
        capture_output=True,
        check=True,
        text=True,
    )
    seconds, peak, status = json.loads(done.stdout)
    if status:
        raise SumcompError(f"{' '.join(map(str, command))} failed: {done.stderr[-500:]}")
    return Usage(seconds, peak / (1e6 if sys.platform == "darwin" else 1e6 / 1024))
