"""The `ccg-rnng` command. Each subcommand is the `command` of the module with its name."""

import logging
import os
import signal
import sys
from contextlib import suppress
from copy import copy
from importlib import import_module
from pathlib import Path
from typing import Any

import click

from ccg_rnng.errors import CcgRnngError
from ccg_rnng.parallel.torchrun import is_first_process

COMMANDS = (
    "train",
    "parse",
    "evaluate",
    "surprisal",
    "beam",
    "generate",
    "probe",
    "check",
    "convert",
    "derive",
    "entails",
    "sweep",
    "crosscheck",
)


class BadInput(click.ClickException):
    exit_code = 2


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return import_module(f"{__name__}.{cmd_name}").command if cmd_name in COMMANDS else None

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        name, command, rest = super().resolve_command(ctx, args)
        if command:
            _refuse_repeats(command, rest)
        return name, command, rest

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # click ends quietly when the reader has gone
        except (CcgRnngError, OSError) as error:
            raise BadInput(str(error)) from error
        except KeyboardInterrupt:
            # To die of the signal skips PyTorch's slow teardown, and stops a shell's loop too.
            signal.signal(signal.SIGINT, signal.SIG_DFL)
            with suppress(OSError):
                sys.stdout.flush()
            signal.raise_signal(signal.SIGINT)


def _refuse_repeats(command: click.Command, args: list[str]) -> None:
    """Given two values for an option that takes one, click would silently keep the last."""
    single = [
        copy(option)
        for option in command.params
        if isinstance(option, click.Option) and not (option.multiple or option.is_flag)
    ]
    for option in single:
        option.multiple = True
    collector = click.Command(None, params=[*single])
    lenient = click.Context(collector, resilient_parsing=True, ignore_unknown_options=True)
    given, _, _ = collector.make_parser(lenient).parse_args(list(args))
    for option in single:
        if len(values := dict.fromkeys(given.get(str(option.name), ()))) > 1:
            shown = " and ".join(map(repr, values))
            raise CcgRnngError(f"{option.opts[0]} takes one value, but was given {shown}")


@click.group(cls=Commands, context_settings={"show_default": True})
@click.version_option(package_name="ccg-rnng")
def main() -> None:
    """Recurrent Neural Network Grammars for CCG and constituency treebanks."""
    if not (is_first := is_first_process()):
        sys.stdout = Path(os.devnull).open("w")  # noqa: SIM115
    sys.stdout.reconfigure(encoding="utf-8")  # type: ignore[union-attr]
    notes = logging.getLogger("ccg_rnng")
    notes.handlers = [logging.StreamHandler(sys.stderr)]
    notes.setLevel(logging.INFO if is_first else logging.ERROR)
