import pytest

from ccg_rnng.surprisal.files import surprisal_table
from tests.surprisal.bigram import Bigram


@pytest.fixture
def run(tmp_path):
    """The rows for a file with this text, or with None for one that is already there."""

    def run(text, name="stimuli.csv", parser=None, **options):
        if text is not None:
            (tmp_path / name).write_bytes(text.encode())
        header, *rows = surprisal_table(parser or Bigram(), tmp_path / name, **options)
        return [dict(zip(header, row, strict=True)) for row in rows]

    return run
