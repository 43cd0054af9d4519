import json
import subprocess
import sys
from pathlib import Path

import numpy as np


def test_the_model_is_a_stage_on_two_workers(model, articles, tmp_path):
    jobs = [{"id": n, "source": each.text} for n, each in enumerate(articles)]
    jobs.append({"id": len(jobs), "source": "No."})
    command = [sys.executable, Path(__file__).with_name("ray_job.py"), tmp_path]
    output = subprocess.check_output(command, input=json.dumps(jobs), text=True, timeout=400)
    *rows, failed = sorted(json.loads(output.splitlines()[-1]), key=lambda row: row["id"])
    assert [row["text"] for row in rows] == [
        r.text for r in model.compress_batch(jobs[:-1], ratio=0.7)
    ]
    assert len({row["worker"] for row in rows}) == 2
    assert "smallest budget" in failed["error"]


def test_a_column_of_documents_is_summarised(model, articles):
    documents = np.array([[{"id": each.id, "text": each.text} for each in articles]] * 2)
    columns = model({"documents": documents, "words": np.array([30, np.nan])}, words=50)
    assert columns["text"] == [model.summarize(articles, words=n).text for n in (30, 50)]
    assert json.loads(columns["trace"][0])[0]["document"] in [each.id for each in articles]
