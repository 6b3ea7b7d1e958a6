"""One freshly loaded parser, shared by threads."""

import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from ccg_rnng import Parser
from tests.models import sample

TREES = sample("ccg", "dev")
JOBS = {
    "parse": lambda parser, tree: [parser.parse(tree.words).log_prob],
    "surprisal": lambda parser, tree: [row.surprisal for row in parser.surprisal(tree.words, 10)],
    "gold": lambda parser, tree: parser.action_log_probs([tree])[0] or [],
}


@pytest.fixture(autouse=True)
def frequent_switches():
    usual = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    yield
    sys.setswitchinterval(usual)


@pytest.mark.parametrize(
    ("model", "jobs"), [("english", ["parse"]), ("english", ["parse", "gold"]), (None, [*JOBS])]
)
def test_four_threads_give_the_serial_results(trained, model, jobs):
    def results(mapping):
        parser = Parser.load(model or trained())
        tasks = [(JOBS[job], tree) for tree in TREES for job in jobs]
        return [x for own in mapping(lambda task: task[0](parser, task[1]), tasks) for x in own]

    with ThreadPoolExecutor(4) as pool:
        assert results(pool.map) == pytest.approx(results(map), abs=1e-4)
