"""What a sweep's processes do. Only they import torch."""

import json
import logging
import pickle
import sys
import traceback
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from threading import RLock
from time import perf_counter, process_time
from typing import Any

from tqdm import tqdm

from ccg_rnng.atomic import write_atomically
from ccg_rnng.ccg.rules import RuleSet
from ccg_rnng.errors import CcgRnngError
from ccg_rnng.evaluation.corpus import corpus_figures
from ccg_rnng.experiments.sweep.config import Config, Treebank
from ccg_rnng.experiments.sweep.plan import TrainingRun, plan, scored_split
from ccg_rnng.settings import SEARCH_SETTINGS
from ccg_rnng.vocab.views import as_predicted

LOG = "log.txt"


def do_task(task: Callable[[int], Any], worker: int) -> Any:
    """A task is given its worker's number. A bug in one leaves its traceback in the log."""
    try:
        return task(worker)
    except CcgRnngError:
        raise
    except Exception as error:
        traceback.print_exc()
        raise CcgRnngError(f"{type(error).__name__}: {error}") from error


def find_devices(name: str | None, worker: int) -> list[str]:
    """Every GPU, unless one device is named or there is none."""
    import torch

    from ccg_rnng.nn.hardware import choose_device

    device = choose_device(name)
    if device.type == "cuda" and device.index is None:
        return [f"cuda:{index}" for index in range(torch.cuda.device_count())]
    return [str(device)]


def checked_plan(treebank: Treebank, config: Config, out: Path, worker: int) -> list[TrainingRun]:
    """A tiny untrained parser refuses now whatever a trained one would refuse hours later."""
    from ccg_rnng.nn.model import Model
    from ccg_rnng.parser import Parser

    try:
        runs = plan(treebank, config, out)
        tiny = replace(treebank.settings, size=2, reader_size=2, layers=1, pieces=0, encoder="")
        trees = [as_predicted(tree, tiny) for tree in pickle.loads(runs[0].packed_trees)["dev"][:9]]
        parser = Parser(Model.untrained(tiny, trees, RuleSet.load() if tiny.derivations else None))
        for beam in config.beams:
            parser.parse_all([], beam, consistency=treebank.consistency)
    except CcgRnngError as error:
        raise CcgRnngError(f"treebank {treebank.name}: {error}") from error
    return runs


def train_and_score(run: TrainingRun, devices: list[str], threads: int, worker: int) -> str:
    """Do whatever is left of a run, and say how long it took."""
    from ccg_rnng.parser import Parser
    from ccg_rnng.training import train
    from ccg_rnng.training.checkpoint import CHECKPOINT

    started, cpu_before = perf_counter(), process_time()
    treebank, device = run.treebank, devices[worker % len(devices)]
    tqdm.set_lock(RLock())  # its own is a semaphore, which a killed worker would leak
    run.folder.mkdir(parents=True, exist_ok=True)
    sys.stderr = (run.folder / LOG).open("a", buffering=1, encoding="utf-8")
    logging.basicConfig(level=logging.INFO, format="%(message)s", force=True)
    splits = pickle.loads(run.packed_trees)
    folder = run.folder / "model"
    options: dict[str, Any] = {"strategy": run.strategies[0], "seed": run.seed, **treebank.options}
    if (folder / CHECKPOINT).exists():
        options = {}  # by the folder's name they are the model's own, but perhaps for its search
    train(
        splits["train"],
        splits["dev"],
        out=folder,
        resume=True,
        device=device,
        threads=threads,
        **options,
    )
    model = Parser.load(folder, device).model
    search = {name: getattr(treebank.settings, name) for name in SEARCH_SETTINGS}
    parser = Parser(replace(model, settings=replace(model.settings, **search)))
    offered = scored = scored_split(splits)
    if treebank.drop_underivable:
        # A label or step that training never showed bars a tree under every strategy alike.
        derivable = parser.action_log_probs(offered)
        if not (scored := [tree for tree, own in zip(offered, derivable, strict=True) if own]):
            raise CcgRnngError("the model can derive none of the trees to be scored")
    corpus: dict[str, float | None] = {"dropped_as_unseen": len(offered) - len(scored)}
    for part, trees in (("train", splits["train"]), ("scored", scored)):
        figures = corpus_figures(trees, parser.settings)
        corpus |= {f"{part}_{name}": value for name, value in figures.items()}
    for beam in run.beams_left:
        report = parser.evaluate(
            scored, beam=beam, widen=False, consistency=treebank.consistency, gold_history=True
        )
        report.figures |= corpus
        write_atomically(run.result(beam), json.dumps(report.as_dict()).encode())
    return f"{perf_counter() - started:.0f} s ({process_time() - cpu_before:.0f} s of CPU)"
