"""Surprisal's time beside one plain pass of its language model through transformers.

    python benchmarks/surprisal_speed.py TEXT [MODEL...]

TEXT has a passage on each line, or is Natural Stories' `all_stories.tok`. The jobs take turns at
each passage, on one thread, and are timed by CPU time once they are loaded and warm. The plain pass
gives each piece's log-probability, in the same windows as ours and again in ones that do not
overlap, which leave some words no context.
"""

import csv
import time
from collections import Counter
from collections.abc import Callable
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import Any

import click
import torch
import transformers

from ccg_rnng import Parser

PLAIN = "transformers"


def passages_of(path: Path) -> list[str]:
    with path.open(encoding="utf-8") as file:
        if path.suffix != ".tok":
            return [line.strip() for line in file if line.strip()]
        rows = csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
        stories = groupby(rows, lambda row: row["item"])
        return [" ".join(row["word"] for row in own) for _, own in stories]


@torch.inference_mode()
def plain_pass(network: Any, tokenizer: Any, overlap: float, text: str) -> None:
    pieces = torch.tensor([tokenizer.bos_token_id, *tokenizer(text, verbose=False)["input_ids"]])
    window = min(network.config.max_position_embeddings, 1024)
    shared = int(overlap * window)
    for start in range(0, max(len(pieces) - 1 - shared, 1), window - shared):
        following, first = pieces[start + 1 : start + window + 1], shared * bool(start)
        logits = network(pieces[None, start : start + len(following)], use_cache=False).logits[0]
        logits[first:].log_softmax(1).gather(1, following[first:, None])


@click.command(help=__doc__)
@click.argument("text", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.argument("models", nargs=-1)
@click.option("--passages", type=click.IntRange(1), help="Time only the first so many.")
def main(text: Path, models: tuple[str, ...], passages: int | None) -> None:
    models = models or ("english-gpt2", "lm:openai-community/gpt2")
    parsers = {model: Parser.load(model, "cpu", threads=1) for model in models}
    name = parsers[models[0]].settings.language_model
    kinds = transformers.AutoModelForCausalLM, transformers.AutoTokenizer
    plain = partial(plain_pass, *(kind.from_pretrained(name) for kind in kinds))
    jobs: dict[str, Callable[[str], Any]] = {
        PLAIN: partial(plain, 0.5),
        f"{PLAIN}, with no overlap": partial(plain, 0.0),
        **{model: parser.surprisal for model, parser in parsers.items()},
    }
    for job in jobs.values():
        job("Owls hunt at night.")
    texts, seconds = passages_of(text)[:passages], Counter[str]()
    for passage in texts:
        for title, job in jobs.items():
            started = time.process_time()
            job(passage)
            seconds[title] += time.process_time() - started
    words = sum(len(passage.split()) for passage in texts)
    print(
        f"{words} words in {len(texts)} passage(s)\n\n| | Words/s | Plain passes |\n|---|---|---|"
    )
    for title, spent in seconds.items():
        print(f"| {title} | {words / spent:.0f} | {spent / seconds[PLAIN]:.2f} |")


if __name__ == "__main__":
    main()
