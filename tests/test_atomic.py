"""Writing to a path, whatever is there."""

import errno
import os

import pytest

from ccg_rnng import CcgRnngError, write_treebank
from tests.formats.samples import OWLS, leaf

WRITTEN = "Owls hunt voles\n"
posix = pytest.mark.skipif(os.name != "posix", reason="needs links, pipes and modes")


@pytest.fixture
def earlier(tmp_path):
    (path := tmp_path / "trees").write_text("earlier\n")
    return path


def test_a_full_disk_leaves_the_earlier_file(earlier, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(CcgRnngError, match="trees: could not be saved: No space"):
        write_treebank([OWLS], "tokens", earlier)
    assert [path.read_text() for path in earlier.parent.iterdir()] == ["earlier\n"]


def test_text_that_cannot_be_encoded_leaves_the_earlier_file(earlier):
    with pytest.raises(UnicodeEncodeError):
        write_treebank([OWLS, leaf("N", "owl", lemma="\udc80")], "json", earlier)
    assert earlier.read_text() == "earlier\n"


def test_a_read_only_file_is_not_replaced(earlier, monkeypatch):
    monkeypatch.setattr(os, "access", lambda path, mode: False)  # to root, none is read-only
    with pytest.raises(CcgRnngError, match="read-only"):
        write_treebank([OWLS], "tokens", earlier)
    assert earlier.read_text() == "earlier\n"


@posix
def test_a_link_stays_a_link_and_a_private_file_private(earlier):
    earlier.chmod(0o600)
    (link := earlier.with_name("link")).symlink_to(earlier.name)
    write_treebank([OWLS], "tokens", link)
    assert link.is_symlink()
    assert (earlier.read_text(), earlier.stat().st_mode & 0o777) == (WRITTEN, 0o600)


@posix
def test_a_named_pipe_is_written_to(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)) as reader:
        write_treebank([OWLS], "tokens", pipe)
        assert reader.read() == WRITTEN


@posix
def test_a_descriptor_that_leads_to_a_file_goes_on_writing_to_it(earlier):
    with earlier.open("w") as log:
        print("earlier", file=log, flush=True)
        (link := earlier.with_name("stdout")).symlink_to(f"/dev/fd/{log.fileno()}")
        write_treebank([OWLS], "tokens", link)
        log.write("later\n")
    assert earlier.read_text() == f"earlier\n{WRITTEN}later\n"
