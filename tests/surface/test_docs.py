"""The Python examples in the manual run as they are written."""

import re

import pytest


@pytest.mark.parametrize("page", ["api.md", "integrations.md"])
def test_the_examples_run(page, examples, monkeypatch, capsys):
    monkeypatch.chdir(examples.parent)
    text = (examples.parent / "docs" / page).read_text("utf-8")
    blocks = re.findall(r"^```python\n(.*?)^```", text, re.DOTALL | re.MULTILINE)
    exec("\n".join(block for block in blocks if "import ray" not in block), {})  # Ray: test_ray.py
    assert "bridge" in capsys.readouterr().out.lower()
