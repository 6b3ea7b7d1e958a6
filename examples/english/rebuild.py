"""Rebuild the bundled models `english` and `english-gpt2`, and the larger `english-roberta`.

    python rebuild.py work --masc masc/train --craft craft --texts downloads --held-out masc/dev

docs/english.md says where the corpora are. Each stage leaves its result in `work` and is not done
twice, so a run that was stopped continues with the same command.
"""

import argparse
import logging
import os
import random
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

import torch
from generator import made_sentences
from held_out import HeldOut
from open_text import open_text

from ccg_rnng import Parser, Tree, read_treebank, train, treebank_to_ccg, write_treebank
from ccg_rnng.collector import collector_paused

Trees = list[Tree[Any]]

COMMON = {"rules": "ccgbank", "tagging": 1.0, "bucketed": True, "patience": 0}
TEACHER = {
    "encoder": "FacebookAI/roberta-base",
    "reader_layers": 8,  # syntax is in the middle layers, so the top ones are not missed
    "frozen_layers": 2,
    "size": 192,
    "layers": 1,
}
FIRST_PASS = {"epochs": 1, "learning_rate": 2e-3, "encoder_learning_rate": 1e-4, "dropout": 0.0}
SECOND_PASS = FIRST_PASS | {"learning_rate": 7e-4, "encoder_learning_rate": 4e-5, "batch_size": 32}
STUDENT = {
    "model": "discriminative",
    "size": 160,
    "layers": 1,
    "reader_size": 256,
    "reader_layers": 3,
    "pieces": 16_000,
    "structured_categories": True,
}
SCHEDULE = {"optimizer": "muon", "batch_size": 128, "word_dropout": 0.05}
MAIN_EPOCHS = SCHEDULE | {"epochs": 3, "learning_rate": 4e-3, "dropout": 0.1}
LAST_EPOCHS = SCHEDULE | {"epochs": 2, "learning_rate": 1.5e-3, "dropout": 0.25}
# With widening, this beam is as accurate as one three times as wide.
SHIPPED = {"half_precision": True, "beam": 4, "word_beam": 3, "margin": 2.0}
GENERATIVE = {
    "language_model": "openai-community/gpt2",
    "structured_categories": True,
    "tagging": 0.0,
    "bucketed": False,
    "epochs": 5,
    "half_precision": True,
}

MADE_QUESTIONS = 4000
LONGEST = 70
# A rarer category is most often a slip of the annotator's or the converter's.
FEWEST_USES = 3
# In nats a word. About a twentieth of the teacher's parses fall below it.
LEAST_CONFIDENCE = -0.15
QUOTATION_MARKS = [('"', '"')] * 4 + [("``", "''"), ("“", "”")]


class Recipe:
    def __init__(self, options: argparse.Namespace) -> None:
        self.options, self.work = options, options.work
        self.held_out = HeldOut.from_files(options.held_out)
        self.trees = cache(self._trees)

    def teacher(self) -> Path:
        return self._model("teacher", lambda: self._gold(half=0), **TEACHER, **FIRST_PASS)

    def english_roberta(self) -> Path:
        init = self.teacher()
        return self._model("english-roberta", lambda: self._gold(half=1), init=init, **SECOND_PASS)

    def student(self) -> Path:
        def everything() -> Trees:
            return self._gold(half=0) + self._gold(half=1) + self.trees("labelled")

        return self._model("student", everything, **STUDENT, **MAIN_EPOCHS)

    def english(self) -> Path:
        """Smaller steps at the end, and more of them on the annotators' trees."""

        def mostly_gold() -> Trees:
            return self._gold(half=0) + self._gold(half=1) + self.trees("labelled")[::2]

        init = self.student()
        return self._model("english", mostly_gold, init=init, **SHIPPED, **LAST_EPOCHS)

    def english_gpt2(self) -> Path:
        """Biomedical text and made questions would skew what it expects of ordinary English."""
        return self._model("english-gpt2", self._training_masc, **GENERATIVE)

    def _training_masc(self) -> Trees:
        return [tree for i, tree in enumerate(self.trees("masc")) if not is_for_tuning(i)]

    def _gold(self, half: int) -> Trees:
        """CRAFT is the larger corpus and the narrower, so only half goes with all of MASC."""
        return self._training_masc() + self.trees("craft")[half::2] + self.trees("questions")

    def _model(self, name: str, choose: Any, **settings: Any) -> Path:
        folder, done = self.work / name, self.work / f"{name}.done"
        if not done.exists():
            with collector_paused():
                trees = without_rare_categories(choose())
                dev = [tree for i, tree in enumerate(self.trees("masc")) if is_for_tuning(i)]
            precision = self.options.precision
            train(trees, dev, out=folder, resume=True, precision=precision, **COMMON | settings)
            done.touch()
        return folder

    def _trees(self, name: str) -> Trees:
        if not (path := self.work / f"{name}.auto").exists():
            partial = path.with_suffix(".partial")
            with partial.open("w", encoding="utf-8") as file:
                write_treebank(getattr(self, f"_{name}")(), "auto", file)
            partial.rename(path)
        chance = random.Random(0)
        return [
            with_other_quotes(tree, chance)
            for tree in read_treebank(path)
            if not tree.failure and len(words := tree.words) <= LONGEST
            if " ".join(words) not in self.held_out
            if tree.notes.get("log_prob", 0) >= LEAST_CONFIDENCE * len(words)
        ]

    def _masc(self) -> Iterator[Tree[Any]]:
        trees = treebank_to_ccg(read_treebank(self.options.masc, traces=True))
        # MASC writes a slash as $$.
        return (respelled(tree, (word.replace("$$", "/") for word in tree.words)) for tree in trees)

    def _craft(self) -> Iterator[Tree[Any]]:
        return treebank_to_ccg(read_treebank(self.options.craft, traces=True))

    def _questions(self) -> Iterator[Tree[Any]]:
        masc = read_treebank(self.options.masc, traces=True)
        return iter(made_sentences(masc, MADE_QUESTIONS, held_out=self.held_out))

    def _labelled(self) -> Iterator[Tree[Any]]:
        """The open text as the teacher parses it: model-labelled."""
        teacher = Parser.load(self.teacher())
        if self.options.precision == "bf16":
            teacher.model.network.pretrained.encoder.to(torch.bfloat16)
        texts = (sentence.text for sentence in open_text(self.options.texts, self.held_out))
        return (parse.tree for parse in teacher.parse_all(texts, beam=3))


def is_for_tuning(number: int) -> bool:
    """A thirtieth of MASC, in runs of 50 sentences, chooses the epoch. No test set does."""
    return number // 50 % 30 == 0


def without_rare_categories(trees: Trees) -> Trees:
    labels = {id(tree): [node.label for node in tree.postorder()] for tree in trees}
    uses = Counter(label for own in labels.values() for label in own)  # a repeat counts once
    return [tree for tree in trees if min(map(uses.get, labels[id(tree)])) >= FEWEST_USES]


def with_other_quotes(tree: Tree[Any], chance: random.Random) -> Tree[Any]:
    """MASC has only straight quotation marks, and users' tokens come with every kind."""
    if '"' not in tree.words:
        return tree
    marks = dict(zip(("LRB", "RRB"), chance.choice(QUOTATION_MARKS), strict=True))
    words = (marks.get(str(x.label), '"') if x.word == '"' else x.word for x in tree.leaves)
    return respelled(tree, words)


def respelled(tree: Tree[Any], words: Iterable[str]) -> Tree[Any]:
    unused = iter(words)
    return tree.fold(
        lambda node, children: replace(
            node, children=tuple(children), word="" if children else next(unused)
        )
    )


def main() -> None:
    models = ("english", "english-gpt2", "english-roberta")
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("work", type=Path, help="a folder for the models and what leads to them")
    parser.add_argument("--masc", type=Path, required=True, help="MASC's Penn trees to train on")
    parser.add_argument("--craft", type=Path, help="CRAFT's Penn trees")
    parser.add_argument("--texts", type=Path, help="the open texts' repositories")
    parser.add_argument("--held-out", type=Path, nargs="+", required=True, help="test sets")
    parser.add_argument("--models", nargs="+", choices=models, default=models)
    parser.add_argument(
        "--precision", default="auto", help="bf16 also speeds the teacher's parsing"
    )
    options = parser.parse_args()
    if options.models != ["english-gpt2"] and not (options.craft and options.texts):
        parser.error("all models but english-gpt2 need --craft and --texts")
    logging.basicConfig(format="%(asctime)s %(message)s")
    logging.getLogger("ccg_rnng").setLevel(logging.INFO)
    # In bfloat16 a CPU compiles a kernel for each of an encoder's shapes, and keeps too few.
    os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "3000")
    options.work.mkdir(parents=True, exist_ok=True)
    recipe = Recipe(options)
    for name in options.models:
        print(getattr(recipe, name.replace("-", "_"))())


if __name__ == "__main__":
    main()
