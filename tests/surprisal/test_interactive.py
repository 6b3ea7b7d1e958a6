"""Text and tables that come through a pipe a little at a time."""

import os

import pytest

from ccg_rnng import CcgRnngError, Parser, surprisal_table
from ccg_rnng.formats.files import Pause
from tests.models import untrained
from tests.parser.test_interactive import co_process


@pytest.mark.skipif(os.name != "posix", reason="needs `select` on pipes")
def test_each_line_is_answered_before_the_next_is_sent(trained):
    with co_process("surprisal", trained(), "--beam", 1) as process:
        for number in range(1, 13):
            process.stdin.write("Dogs bark.\n")
            rows = [process.stdout.readline().split("\t") for _ in range(3 + (number == 1))]
            assert [(row[0], row[2]) for row in rows[-2:]] == [
                (f"{number}", w) for w in ("bark.", "")
            ]
        process.stdin.close()
        assert process.wait() == 0


def test_a_slow_table_is_not_taken_for_text(monkeypatch):
    def rows(*lines):
        arriving = (each for line in lines for each in (f"{line}\n", Pause()))
        monkeypatch.setattr("ccg_rnng.stimuli.sources.read_arriving_lines", lambda _: arriving)
        return list(surprisal_table(Parser(untrained()), "-", beam=1))

    table = ["item,sentence", "1,Dogs bark.", "2,Cats sleep."]
    assert [",".join(row[:2]) for row in rows(*table)] == table
    with pytest.raises(CcgRnngError, match="--column"):
        rows("Experiment 1", *table)
