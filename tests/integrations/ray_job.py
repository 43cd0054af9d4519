"""Compresses the JSON rows on stdin on a local Ray with two workers, and prints the rows."""

import json
import os
import sys
import time
from pathlib import Path
from unittest.mock import patch

os.environ |= {"RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0", "RAY_USAGE_STATS_ENABLED": "0"}  # loopback

import ray  # noqa: E402

import sumcomp  # noqa: E402


def meet(batch, folder):
    """Holds a worker until a second has come, and records which one it was."""
    (folder / str(os.getpid())).touch()
    deadline = time.monotonic() + 120
    while len(list(folder.iterdir())) < 2 and time.monotonic() < deadline:
        time.sleep(0.05)
    return batch | {"worker": [os.getpid()] * len(batch["id"])}


if __name__ == "__main__":
    # Ray's API server asks cloud metadata addresses where it runs, even with statistics off.
    with patch("ray._private.node.Node.start_api_server"):
        ray.init(
            address="local",
            num_cpus=2,
            num_gpus=0,
            object_store_memory=200 << 20,
            log_to_driver=False,
        )
    rows = ray.data.from_items(json.load(sys.stdin), override_num_blocks=2)
    rows = rows.map_batches(sumcomp.load(device="cpu"), fn_kwargs={"ratio": 0.7})
    rows = rows.map_batches(meet, fn_args=[Path(sys.argv[1])])
    print(json.dumps(rows.take_all()))
