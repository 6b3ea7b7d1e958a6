"""`ccg-rnng train`."""

import shlex
import signal
from pathlib import Path
from typing import Any

import click

from ccg_rnng.cli.options import hardware_options, print_trees, rules_option
from ccg_rnng.errors import CcgRnngError
from ccg_rnng.parallel.torchrun import is_first_process
from ccg_rnng.settings import CHOICES, PRESETS, read_toml

_EXAMPLE = "Cats chase mice."
_POSITIVE = click.IntRange(1)


@click.command("train")
@click.option("--grammar", type=click.Choice(CHOICES["grammar"]), help="[default: ccg]")
@click.option(
    "--train",
    metavar="PATH",
    multiple=True,
    help="A file or folder. Repeat it for several.  [default: the bundled sample]",
)
@click.option(
    "--dev",
    metavar="PATH",
    multiple=True,
    help="Trees for early stopping. Repeat it for several.  [default: 5% of --train]",
)
@click.option("--corpus", metavar="ROOT", help="CCGbank or the Penn Treebank: its usual sections.")
@click.option("--out", metavar="DIR", help="The model's folder.  [default: a new one in runs/]")
@click.option("--model", type=click.Choice(CHOICES["model"]), help="[default: generative]")
@click.option("--strategy", help="top-down, left-corner, bottom-up or θ.  [default: left-corner]")
@click.option("--unconstrained", is_flag=True, default=None, help="No consistency masks.")
@rules_option("The CCG rules", "the best fit")
@click.option("--encoder", metavar="HF_NAME", help="Fine-tune this encoder as the reader.")
@click.option(
    "--adapter-rank",
    type=_POSITIVE,
    help="Leave the encoder as it is, and train and save only adapters of this rank, such as 16.",
)
@click.option("--language-model", metavar="HF_NAME", help="Take the words from this causal model.")
@click.option(
    "--window",
    type=click.Choice(CHOICES["window"]),
    help="What the language model reads before a word. A passage is a file's trees in order, or "
    "those whose IDs are NAME.1, NAME.2...  [default: passage]",
)
@click.option("--cache", metavar="DIR", help="Keep the language model's reading for later runs.")
@click.option("--init", metavar="MODEL", help="Fine-tune a copy of this model, such as english.")
@click.option("--preset", type=click.Choice(list(PRESETS)), help="A paper's settings.")
@click.option("--config", type=click.Path(dir_okay=False, path_type=Path), help="Settings in TOML.")
@click.option("--epochs", type=_POSITIVE, help="At most this many.")
@click.option("--batch-size", type=_POSITIVE, help="Sentences in a step.")
@click.option("--precision", type=click.Choice(CHOICES["precision"]), help="[default: auto]")
@click.option("--seed", type=click.IntRange(0), help="[default: 1]")
@click.option("--resume", is_flag=True, default=None, help="Continue from the last finished epoch.")
@hardware_options
def command(config: Path | None, **given: Any) -> None:
    """Train a model."""
    _let_ctrl_c_kill()
    from ccg_rnng.training import train

    options = _read_config(config) if config else {}
    options |= {name: value for name, value in given.items() if value not in (None, ())}
    folder = train(**options)
    if not is_first_process():
        return
    if not any(map(options.get, ("train", "corpus", "resume"))):
        _show_a_parse(folder, options.get("device"))
    model = shlex.quote(str(folder))
    click.echo(f'Next: echo "{_EXAMPLE}" | ccg-rnng parse {model} --format text', err=True)


def _let_ctrl_c_kill() -> None:
    """Python would wait for a backward pass to end, and training may safely die at any point."""
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        usual = signal.signal(signal.SIGINT, signal.SIG_DFL)
        click.get_current_context().call_on_close(lambda: signal.signal(signal.SIGINT, usual))


def _read_config(path: Path) -> dict[str, Any]:
    """Settings, and any of the command's options, which are checked as if they had been typed."""
    options, context = {}, click.get_current_context()
    for key, value in read_toml(path).items():
        if (name := key.replace("-", "_")) in options:
            raise CcgRnngError(f"{name} is given twice", path)
        options[name] = value
    for option in context.command.params:
        if option.name in options:
            value = options[option.name]
            if isinstance(value, list) and not option.multiple:
                raise CcgRnngError(f"{option.name} takes one value, not a list", path)
            texts = list(map(str, value if isinstance(value, list) else [value]))
            typed = texts if option.multiple else texts[0]
            options[option.name] = option.type_cast_value(context, typed)
    return options


def _show_a_parse(folder: Path, device: str | None) -> None:
    from ccg_rnng.parser import Parser

    parser = Parser.load(folder, device)
    print_trees([parser.parse(_EXAMPLE).tree], "text", parser)
