"""A whole training run, from a fresh start or from its checkpoint."""

import logging
from contextlib import nullcontext
from dataclasses import asdict, replace
from os import PathLike
from pathlib import Path
from shutil import rmtree
from typing import Any

import numpy as np
import torch

from ccg_rnng.ccg.audit import best_rule_set
from ccg_rnng.ccg.rules import RuleSet
from ccg_rnng.collector import collector_paused
from ccg_rnng.errors import CcgRnngError
from ccg_rnng.nn.hardware import choose_device
from ccg_rnng.nn.model import Model
from ccg_rnng.nn.planning import Examples
from ccg_rnng.nn.storage import load_description, load_model, save_description, save_weights
from ccg_rnng.parallel.process_group import ProcessGroup
from ccg_rnng.sentence import Sentence
from ccg_rnng.settings import Settings, with_preset
from ccg_rnng.training.checkpoint import CHECKPOINT, read_origin, restore, save_checkpoint
from ccg_rnng.training.data import Data, LeftOut, Source, listed
from ccg_rnng.training.documents import examples_of, sentences_of
from ccg_rnng.training.fine_tuning import fine_tuning_settings, grown
from ccg_rnng.training.folder import (
    default_folder,
    report_left_out,
    require_unused,
    sole_writer,
    write_reports,
)
from ccg_rnng.training.trainer import Trainer
from ccg_rnng.transitions import oracle
from ccg_rnng.tree import Tree
from ccg_rnng.vocab.text import NumberedText

log = logging.getLogger(__name__)

_MAY_CHANGE_ON_RESUME = ("epochs", "min_steps", "patience", "precision")
_CACHE = ".reading"


def train(
    train: Source | None = None,
    dev: Source | None = None,
    *,
    corpus: str | PathLike[str] | None = None,
    out: str | PathLike[str] | None = None,
    resume: bool = False,
    init: str | PathLike[str] | None = None,
    cache: str | PathLike[str] | None = None,
    device: str | None = None,
    threads: int | None = None,
    preset: str | None = None,
    rules: RuleSet | str | PathLike[str] | None = None,
    **options: Any,
) -> Path:
    """Train on a path, a list of paths or trees, or the bundled sample; return the model's folder.

    `options` are the fields of `Settings`. With `resume`, whatever is not given is as before.
    With `init`, training fine-tunes a copy of that model. A language model's reading of the trees
    is kept until the run ends, or in the folder `cache` for good.
    """
    rule_set = rules if isinstance(rules, RuleSet | None) else RuleSet.load(rules)
    if rule_set:
        options["rules"] = rule_set.name
    # These are not saved with the model, so a folder must be found again from anywhere.
    for kept_apart in ["language_model", *["encoder"] * bool(options.get("adapter_rank"))]:
        if (name := options.get(kept_apart)) and Path(name).is_dir():
            options[kept_apart] = str(Path(name).absolute())
    where = choose_device(device, threads)
    process_group = ProcessGroup.join(where)
    folder = Path(out) if out else default_folder(options.get("grammar", "ccg"), resume)
    sources: dict[str, Any] = {"train": train, "dev": dev, "corpus": corpus}
    resuming = resume and (folder / CHECKPOINT).exists()
    if not resuming:
        require_unused(folder)
        if resume and train is None and corpus is None:
            raise CcgRnngError("there is no run to resume here", folder)
    process_group.gather(None)  # all have seen the folder as it was

    with collector_paused():
        if resuming:
            model, data, origin = _reopen(folder, sources, with_preset(preset, options))
            if rule_set and rule_set != model.grammar.rules:
                raise CcgRnngError("this run began with other rules", folder)
        elif init is None:
            settings = Settings.of(preset, **options)
            if settings.proposal_only:
                raise CcgRnngError("proposal_only trains a part of a trained model: give --init")
            data, origin = _first_reading(settings, sources)
            model = _new_model(settings, data, rule_set)
        else:
            start = load_model(init)
            if rule_set and rule_set != start.grammar.rules:
                raise CcgRnngError("the initial model has other rules", init)
            settings = fine_tuning_settings(start.settings, with_preset(preset, options))
            data, origin = _first_reading(settings, sources)
            model = _grown_model(start, settings, data)
        origin["settings"] = {name: getattr(model.settings, name) for name in _MAY_CHANGE_ON_RESUME}
        if model.settings.proposal_only:
            data = _within_grammar(model, data)
        model.network.to(where)
        examples, dev_examples = _examples(
            model, data, Path(cache or folder / _CACHE), process_group
        )
        underivable = _underivable(model, data.dev, dev_examples)
    assert examples.traces.complete.all()
    if init is None:
        model.network.start_from(examples.traces.actions.values, examples.text)
    trainer = Trainer(model, where, process_group)

    def save() -> None:
        # In this order, a run killed between any two writes repeats an epoch at worst.
        if 0 < trainer.progress.best_epoch == trainer.progress.epochs:
            save_weights(trainer.average, folder)
        save_checkpoint(trainer, origin, folder)
        if trainer.progress.epochs:
            write_reports(model, data, trainer.progress, folder)

    with sole_writer(folder) if process_group.is_first else nullcontext():
        if resuming:
            restore(trainer, folder)
            log.info("Resuming %s after epoch %d.", folder, trainer.progress.epochs)
        elif process_group.is_first:
            require_unused(folder)
            save_description(model, folder)
            report_left_out(data.unusable, underivable, folder)
        while True:
            if process_group.is_first:
                save()
            if trainer.is_done(len(data.train)):
                break
            log.info(_EPOCH, trainer.run_epoch(examples, dev_examples))
    process_group.gather(None)  # the folder is complete for all
    del examples, dev_examples  # some systems delete no file that is open
    rmtree(folder / _CACHE, ignore_errors=True)
    log.info("The best model, from epoch %d, is in %s.", trainer.progress.best_epoch, folder)
    return folder


_EPOCH = (
    "epoch %(epoch)d: train loss %(train_loss).3f, dev loss %(dev_loss).3f, "
    "%(sentences_per_second).0f sentences/s"
)


def _within_grammar(model: Model, data: Data) -> Data:
    text = NumberedText.of([tree.words for tree in data.train], model.vocabulary)
    pairs = [*zip(data.train, model.examples(data.train, text).traces.complete, strict=True)]
    reason = "it needs a label or a step that the initial model lacks"
    if not (kept := [tree for tree, fits in pairs if fits]):
        raise CcgRnngError(f"no usable tree: {LeftOut(data.train[0], reason)}")
    left_out = [LeftOut(tree, reason) for tree, fits in pairs if not fits]
    return replace(data, train=kept, unusable=data.unusable + left_out)


def _examples(model: Model, data: Data, store: Path, group: ProcessGroup) -> list[Examples]:
    """For training, and for dev."""
    in_context = sentences_of(model, data.documents)

    def sentence_of(tree: Tree[Any]) -> Sentence:
        return in_context[tree.notes["place"]] if in_context else Sentence.of(tree.words)

    if not model.language_model:
        return [model.examples(trees) for trees in (data.train, data.dev)]
    return [
        examples_of(model, trees, list(map(sentence_of, trees)), store, group)
        for trees in (data.train, data.dev)
    ]


def _first_reading(settings: Settings, sources: dict[str, Any]) -> tuple[Data, dict[str, Any]]:
    """The trees, and what a checkpoint needs to find them again and know them."""
    paths: dict[str, Any] = dict.fromkeys(sources)
    for name in ("train", "dev"):
        if sources[name] is not None:
            sources[name] = listed(sources[name])
            if not any(isinstance(given, Tree) for given in sources[name]):
                paths[name] = [str(Path(path).absolute()) for path in sources[name]]
    paths["corpus"] = sources["corpus"] and str(Path(sources["corpus"]).absolute())
    data = Data.read(settings, **sources)
    return data, {"paths": paths, "fingerprint": data.fingerprint()}


def _reopen(
    folder: Path, sources: dict[str, Any], options: dict[str, Any]
) -> tuple[Model, Data, dict[str, Any]]:
    model, origin = load_description(folder, CHECKPOINT, "network/"), read_origin(folder)
    model = replace(model, settings=_resumed_settings(model, origin, options))
    model.network.settings = model.settings
    if all(source is None for source in sources.values()):
        sources = origin["paths"]
    data = Data.read(model.settings, **sources)
    if data.fingerprint() != origin["fingerprint"]:
        raise CcgRnngError("this run began on other data: give the same trees", folder)
    return model, data, origin


def _new_model(settings: Settings, data: Data, rules: RuleSet | None = None) -> Model:
    if settings.derivations:
        rules = rules or best_rule_set(data.train)
        settings = replace(settings, rules=rules.name)
    torch.manual_seed(settings.seed)
    model = Model.untrained(settings, data.train, rules)
    grammar = model.grammar
    log.info("%d training trees, with %d labels.", len(data.train), len(grammar.labels))
    if rules:
        message = "The %s rules license %d steps among them; %d more are only seen in training."
        log.info(message, rules.name, len(grammar.licensed), len(grammar.only_seen))
    return model


def _grown_model(start: Model, settings: Settings, data: Data) -> Model:
    torch.manual_seed(settings.seed)
    model = grown(start, settings, data.train)
    added = len(model.grammar.labels) - len(start.grammar.labels)
    log.info("%d training trees, with %d labels that are new.", len(data.train), added)
    before, after = (each.grammar.labelled(each.grammar.only_seen) for each in (start, model))
    if model.grammar.rules and (unlicensed := after - before):
        # In trees corrected by hand, such a step is most often a slip.
        first = min(f"{' '.join(map(str, below))} => {parent}" for parent, below in unlicensed)
        log.warning(
            "The model will learn %d new steps that no rule licenses, such as %s. "
            "`ccg-rnng check` finds them.",
            len(unlicensed),
            first,
        )
    return model


def _resumed_settings(model: Model, origin: dict[str, Any], options: dict[str, Any]) -> Settings:
    before = {**asdict(model.settings), **origin["settings"]}
    settings = Settings.of(**{**before, **options})
    for name, value in asdict(settings).items():
        if value != before[name] and name not in _MAY_CHANGE_ON_RESUME:
            raise CcgRnngError(f"this run began with {name} = {before[name]!r}, not {value!r}")
    return settings


def _underivable(model: Model, dev: list[Tree[Any]], examples: Examples) -> list[LeftOut]:
    grammar, left_out = model.grammar, []
    for i in np.flatnonzero(~examples.traces.complete):
        tree, place = dev[i], examples.traces.legal[i]
        action = oracle(tree, grammar.strategy, grammar.lexical)[place]
        known = action in grammar.actions.ids
        why = "no step or limit from training allows it" if known else "training never showed it"
        left_out.append(LeftOut(tree, f"action {place + 1} is {action}, and {why}"))
    if not examples.traces.complete.any():
        raise CcgRnngError(
            "the training trees' labels and steps can build none of the dev trees: "
            "give more training trees, or dev trees that are more like them"
            f" ({left_out[0]})"
        )
    return left_out
