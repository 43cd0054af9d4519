"""Made-up pairs with a plain editing rule, and ways to run the commands on them."""

import json
import random

from hydra import compose, initialize_config_dir

from sumcomp.resources import CONFIGS

SUBJECTS = ["council", "company", "museum", "school", "union", "airline", "hospital", "library"]
VERBS = ["approved", "rejected", "published", "delayed", "reviewed", "changed", "signed"]
OBJECTS = ["plan", "budget", "report", "contract", "timetable", "proposal", "policy"]
ADJECTIVES = ["new", "large", "local", "small", "old", "modern"]
TIMES = ["on Monday", "in March", "after a long debate", "before the holidays", "on Friday"]
PLACES = ["in Leeds", "at the town hall", "in the capital", "at its main office"]
QUICK = ["trainer.min_steps=24", "trainer.epochs=1", "trainer.batch_size=16", "trainer.rate=0.1"]


def toy_pairs(count, seed=0, gentle=False):
    """The editor drops adjectives, and the place and time too unless `gentle`."""
    pick, pairs = random.Random(seed).choice, {}
    while len(pairs) < count:
        subject, verb, thing = pick(SUBJECTS), pick(VERBS), pick(OBJECTS)
        tail = f"{pick(PLACES)} {pick(TIMES)} "
        source = f"the {subject} {verb} the {pick(ADJECTIVES)} {thing} {tail}."
        pairs[source] = f"the {subject} {verb} the {thing} {tail * gentle}."
    return list(pairs.items())


def write_pairs(path, pairs):
    rows = [{"source": source, "compressions": [short]} for source, short in pairs]
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def config(name, *overrides):
    with initialize_config_dir(str(CONFIGS), version_base="1.3"):
        return compose(name, ["cache=null", *overrides])
