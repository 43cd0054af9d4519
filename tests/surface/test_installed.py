"""The package as users get it: outside the checkout, with no network."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import venv
import zipfile

import pytest

SHIPPED = [
    "sumcomp",
    "configs",
    "checkpoints",
    "pyproject.toml",
    "README.md",
    "LICENSE",
    "NOTICE",
    ".gitignore",
]
NO_NETWORK = """import sys
def refuse(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo"):
        raise SystemExit("sumcomp tried to use the network")
sys.addaudithook(refuse)
"""


def call(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def source(tmp_path_factory, examples):
    folder = tmp_path_factory.mktemp("source")
    for path in filter(os.path.exists, (examples.parent / name for name in SHIPPED)):
        (shutil.copytree if path.is_dir() else shutil.copy)(path, folder / path.name)
    return folder


@pytest.fixture(scope="module")
def wheel(source):
    call(sys.executable, "-m", "build", "--wheel", "--no-isolation", source)
    return next((source / "dist").glob("*.whl"))


@pytest.fixture(scope="module")
def installed(wheel, tmp_path_factory):
    """Runs a script of a new environment, which borrows only the dependencies from this one."""
    folder = tmp_path_factory.mktemp("environment")
    venv.create(folder, symlinks=True)
    call(
        sys.executable, "-m", "pip", "--python", folder, "install", "--no-deps", "--no-index", wheel
    )
    (packages,) = folder.glob("lib/*/site-packages")
    (packages / "borrowed.pth").write_text(f"{sysconfig.get_path('purelib')}\nimport no_network\n")
    (packages / "no_network.py").write_text(NO_NETWORK)
    variables = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    variables["NUMBA_DISABLE_JIT"] = "1"  # compiling would take longer than these small jobs
    return lambda script, *rest: call(folder / "bin" / script, *rest, cwd=folder, env=variables)


def test_a_git_url_gives_the_same_package(source, wheel, tmp_path):
    git = ["git", "-C", source, "-c", "user.name=test", "-c", "user.email=test@example.org"]
    for step in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "Test"]):
        call(*git, *step)
    pip = [sys.executable, "-m", "pip", "wheel", "--no-deps", "--no-build-isolation", "--no-index"]
    call(*pip, "--no-cache-dir", "--wheel-dir", tmp_path, f"git+{source.as_uri()}")
    first, second = (
        {member.filename: member.CRC for member in zipfile.ZipFile(path).infolist()}
        for path in (wheel, tmp_path / wheel.name)
    )
    assert first == second and "sumcomp/py.typed" in first
    assert {name.split("/")[0].split("-")[0] for name in first} == {"sumcomp"}


def test_the_wheel_summarises(installed, examples, model, articles):
    assert "environment" in installed("python", "-c", "import sumcomp; print(sumcomp.__file__)")
    page = installed(
        "sumcomp", "summarize", examples / "flood", "--format", "html", "--device", "cpu"
    )
    assert page == model.summarize(articles).to_html() + "\n"


def test_the_wheel_trains_and_evaluates(installed, tmp_path):
    pairs = [
        {
            "source": f"The {who} {did} the bridge on {day} .",
            "compressions": [f"The {who} {did} the bridge ."],
        }
        for who in ("mayor", "council", "army", "company")
        for did in ("opened", "closed", "repaired")
        for day in ("Monday", "Friday")
    ]
    (tmp_path / "pairs.jsonl").write_text("\n".join(map(json.dumps, pairs)))
    data, run = ["data=pairs", f"data.path={tmp_path}/pairs.jsonl"], tmp_path / "run"
    installed(
        "sumcomp-train", *data, "model=maxent", "trainer.min_steps=30", f"hydra.run.dir={run}"
    )
    report = installed(
        "sumcomp-evaluate", *data, f"checkpoint={run}", f"hydra.run.dir={tmp_path}/scores"
    )
    assert "1.000" in report
