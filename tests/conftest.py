import os
from functools import cache
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import settings

from ccg_rnng.cli import main

# The tests' models are too small to gain from threads, and lose much on a busy machine.
os.environ.setdefault("OMP_NUM_THREADS", "1")

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=100)
settings.register_profile("thorough", deadline=None, max_examples=5000)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def real_data():
    """The folder of real treebanks, which are not part of the project."""
    beside = Path(__file__).parents[2] / "shared" / "data"
    folder = Path(os.environ.get("CCG_RNNG_DATA", beside))
    if not folder.is_dir():
        pytest.skip("no real treebanks: set CCG_RNNG_DATA")
    return folder


@pytest.fixture(scope="session")
def bundled():
    """Load a bundled model, or skip if its pretrained network is out of reach."""
    from ccg_rnng import CcgRnngError, Parser

    def load(name):
        try:
            return Parser.load(name)
        except CcgRnngError as error:
            if "could not be downloaded" in error.cause:
                pytest.skip(error.cause)
            raise

    return load


@pytest.fixture(scope="session")
def cli():
    """Run `ccg-rnng` in this process; the result has `exit_code`, `stdout` and `stderr`."""

    def run(*arguments, input=None):
        return CliRunner().invoke(main, list(map(str, arguments)), input, catch_exceptions=False)

    return run


@pytest.fixture(scope="session")
def trained(tmp_path_factory):
    """Train a small model on the bundled sample, once for each set of options."""
    from ccg_rnng import train

    @cache
    def folder(**options):
        small = {"size": 32, "reader_size": 32, "epochs": 6, "learning_rate": 0.02, "dropout": 0.1}
        return train(out=tmp_path_factory.mktemp("model"), device="cpu", **{**small, **options})

    return folder
