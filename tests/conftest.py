import os
from pathlib import Path

import pytest

import sumcomp

ROOT = Path(__file__).resolve().parent.parent


@pytest.fixture(scope="session")
def data_root():
    root = Path(os.environ.get("SUMCOMP_DATA", ROOT / "data"))
    if not root.is_dir():
        pytest.skip("the corpora are not here; set SUMCOMP_DATA to their folder")
    return root


@pytest.fixture(scope="session")
def model():
    return sumcomp.load(device="cpu")


@pytest.fixture(scope="session")
def examples():
    return ROOT / "examples"


@pytest.fixture(scope="session")
def articles(examples):
    return sumcomp.read_documents(examples / "flood")
