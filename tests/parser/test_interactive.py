"""Lines that arrive one at a time."""

import os
import signal
import subprocess
import sys
from contextlib import contextmanager
from threading import Timer

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ccg_rnng.formats.files import Pause, read_arriving_lines, read_lines
from ccg_rnng.text.available_lines import as_available

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs `select` on pipes")


@contextmanager
def pipe():
    """A name to read from, and the other end."""
    reading, writing = os.pipe()
    with os.fdopen(reading), os.fdopen(writing, "wb", buffering=0) as writer:
        yield f"/dev/fd/{reading}", writer


@contextmanager
def co_process(*arguments, stdin=subprocess.PIPE):
    command = [sys.executable, "-m", "ccg_rnng", *map(str, arguments)]
    settings = {k: v for k, v in os.environ.items() if k != "PYTHONUNBUFFERED"}
    with subprocess.Popen(
        command, stdin=stdin, stdout=subprocess.PIPE, text=True, bufsize=1, env=settings
    ) as process:
        watchdog = Timer(120, process.kill)
        watchdog.start()
        try:
            yield process
        finally:
            watchdog.cancel()
            process.send_signal(signal.SIGINT)


def test_every_whole_line_that_is_waiting_is_available():
    with pipe() as (name, writer):
        arriving = as_available(read_arriving_lines(name))
        writer.write(b"one\n" * 3000 + b"tw\xc3")
        assert list(next(arriving)) == ["one\n"] * 3000
        writer.write(b"\xb6\r\nthree")
        assert list(next(arriving)) == ["twö\n"]
        writer.close()
        assert [list(group) for group in arriving] == [["three"]]


@given(st.lists(st.text("aé猫\ufeff\r\n\x0c\u2028", min_size=1), min_size=1, max_size=3))
def test_a_pipe_gives_the_lines_that_a_file_does(tmp_path_factory, parts):
    file = tmp_path_factory.getbasetemp() / "lines"
    file.write_bytes("".join(parts).encode())
    with pipe() as (name, writer):
        arriving, lines = as_available(read_arriving_lines(name)), []
        for part in parts:
            writer.write(part.encode())
            lines += next(arriving)
        writer.close()
        assert [*lines, *next(arriving)] == list(read_lines(file))
    assert not any(isinstance(line, Pause) for line in read_arriving_lines(file))


def test_parse_answers_each_line_even_after_starting_workers(trained):
    options = "--format", "tokens", "--beam", 1, "--threads", 2
    with co_process("parse", trained(), *options) as process:
        many = [f"Cats chase {number} mice .\n" for number in range(200)]
        for lines in (["Dogs bark .\n"], many, ["Cats sleep .\n"]):
            process.stdin.write("".join(lines))
            assert [process.stdout.readline() for _ in lines] == lines
        process.stdin.close()
        assert process.wait() == 0


def test_parse_answers_at_a_prompt_with_a_constituency_model(trained):
    keyboard, terminal = os.openpty()
    with (
        os.fdopen(keyboard, "wb", buffering=0) as keys,
        os.fdopen(terminal) as stdin,
        co_process("parse", trained(grammar="cfg"), stdin=stdin) as process,
    ):
        for typed, word in (b"Dogs bark.\n", "bark"), (b"\nCats sleep.\n", "sleep"):
            keys.write(typed)
            assert word in process.stdout.readline()
        keys.write(b"\x04")
        assert process.wait() == 0


def test_the_lines_before_a_bad_one_are_answered(cli, trained):
    result = cli("parse", trained(), "--format", "tokens", input=b"Dogs bark .\n\xff\n")
    assert (result.exit_code, result.stdout) == (2, "Dogs bark .\n")
    assert "<stdin>:2" in result.stderr
