"""Rebuild the bundled models `english-roberta`, `english` and `english-gpt2`.

    python rebuild.py work --masc masc/train --craft craft --texts downloads \\
        --earlier english-0.2.0 --held-out masc/dev

docs/english.md says where the corpora are. Each stage leaves its result in `work` and is not done
twice, so a run that was stopped continues with the same command.
"""

import argparse
import logging
import os
import random
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache, cached_property, partial
from itertools import groupby
from pathlib import Path
from typing import Any

from generator import informal, made_sentences
from held_out import HeldOut
from open_text import open_passages, open_text
from warm_start import warm_start

from ccg_rnng import Parser, Tree, read_treebank, train, treebank_to_ccg, write_treebank
from ccg_rnng.collector import collector_paused
from ccg_rnng.nn.storage import WEIGHTS, load_model, save_description, save_weights

Trees = list[Tree[Any]]

COMMON = {"rules": "ccgbank", "tagging": 1.0, "bucketed": True, "patience": 0}
# With widening, this beam is as accurate as one three times as wide.
SHIPPED = {"half_precision": True, "beam": 4, "word_beam": 3, "margin": 2.0}
TEACHER = {
    "encoder": "FacebookAI/roberta-base",
    "reader_layers": 10,  # syntax is in the middle layers, so the top ones are not missed
    "frozen_layers": 2,
    "adapter_rank": 32,
    "size": 192,
    "layers": 1,
    "structured_categories": True,
}
TEACHER_PASSES = [
    {"learning_rate": 2e-3, "encoder_learning_rate": 1e-3, "dropout": 0.0},
    {"learning_rate": 1e-3, "encoder_learning_rate": 6e-4, "dropout": 0.1},
    {"learning_rate": 4e-4, "encoder_learning_rate": 3e-4, "dropout": 0.1} | SHIPPED,
]
STUDENT = {
    "epochs": 1,
    "optimizer": "muon",
    "batch_size": 256,
    "dropout": 0.1,
    "word_dropout": 0.05,
}
STUDENT_PASSES = [{"learning_rate": 3e-3}, {"learning_rate": 1.5e-3}]
GENERATIVE = {
    "language_model": "openai-community/gpt2",
    "size": 160,
    "layers": 1,
    "reader_layers": 2,
    "structured_categories": True,
}
GENERATIVE_PASS = {
    "tagging": 0.0,
    "bucketed": False,
    "epochs": 1,
    "batch_size": 64,
    "dropout": 0.15,
    "learning_rate": 2e-3,
}
AGAINST_RIVALS = {"rivals": 3.0, "learning_rate": 1e-3, "batch_size": 32, "half_precision": True}
PROPOSAL = {"proposal_only": True, "epochs": 2, "half_precision": True}

MADE_SENTENCES = 20_000  # for each seed
FOR_PROPOSAL = 13_000  # natural sentences, and as many made ones
# Of short sentences, this share also comes in lower case or without its stop.
SHORT, INFORMAL_SHARE = 12, 0.2
PARTS_OF_TEXT, PARTS_OF_PASSAGES = 12, 24  # each is saved once it is labelled
LONGEST, SENTENCES_IN_PASSAGE = 70, 30
# A rarer category is most often a slip of the annotator's or the converter's.
FEWEST_USES = 3
# In nats a word. About a twentieth of the teacher's parses fall below it.
LEAST_CONFIDENCE = -0.15
QUOTATION_MARKS = [('"', '"')] * 4 + [("``", "''"), ("“", "”"), ("'", "'")]


class Recipe:
    def __init__(self, options: argparse.Namespace) -> None:
        self.options, self.work = options, options.work
        self.held_out = HeldOut.from_files(options.held_out)
        self.trees = cache(self._trees)

    def teacher(self, passes: int) -> Path:
        own = {"init": self.teacher(passes - 1)} if passes > 1 else TEACHER
        settings = own | TEACHER_PASSES[passes - 1] | {"epochs": 1, "batch_size": 48}

        def own_share() -> Trees:
            return self._with_made_sentences(self._treebanks((passes - 1) % 2), [passes - 1])

        return self._model(f"teacher-{passes}", own_share, **settings)

    def english_roberta(self) -> Path:
        return self.teacher(len(TEACHER_PASSES))

    def student(self, passes: int) -> Path:
        init = self.student(passes - 1) if passes > 1 else self._student_at_the_start()
        settings = STUDENT | SHIPPED | STUDENT_PASSES[passes - 1]
        own_share = partial(self._student_trees, passes - 1)
        return self._model(f"student-{passes}", own_share, init=init, **settings)

    def english(self) -> Path:
        return self.student(len(STUDENT_PASSES))

    def english_gpt2(self) -> Path:
        """Only the proposal model sees made sentences: they would skew the joint probabilities,
        as biomedical text would."""
        masc = cache(lambda: without_rare_categories(self._training_masc()))

        def natural() -> Trees:
            return masc() + without_rare_categories(self.trees("passages", 0))

        def with_made() -> Trees:
            return masc()[:FOR_PROPOSAL] + self.trees("made", 2)[:FOR_PROPOSAL]

        one_pass = partial(self._model, cache=self.work / "reading", **GENERATIVE_PASS)
        model = one_pass("gpt2-masc", masc, **GENERATIVE)
        model = one_pass("gpt2-passages", natural, init=model, epochs=2)
        model = one_pass("gpt2-rivals", natural, init=model, **AGAINST_RIVALS)
        return one_pass("english-gpt2", with_made, init=model, **PROPOSAL)

    def _training_masc(self) -> Trees:
        return [tree for i, tree in enumerate(self.trees("masc")) if not is_for_tuning(i)]

    def _treebanks(self, half: int) -> Trees:
        """CRAFT is the larger corpus and the narrower, so only half goes with all of MASC."""
        return self._training_masc() + self.trees("craft")[half::2]

    def _student_trees(self, share: int) -> Trees:
        parts = [2 * share, 2 * share + 1]
        labelled = [tree for part in parts for tree in self.trees("labelled", part)]
        return self._with_made_sentences(self._treebanks(half=share) + labelled, seeds=parts)

    def _student_at_the_start(self) -> Path:
        if not ((folder := self.work / "warm-start") / WEIGHTS).exists():
            with collector_paused():
                model = warm_start(load_model(self.options.earlier), self._student_trees(0))
            folder.mkdir(exist_ok=True)
            save_description(model, folder)
            save_weights(model.network, folder)
        return folder

    def _with_made_sentences(self, natural: Trees, seeds: Sequence[int]) -> Trees:
        made = [tree for seed in seeds for tree in self.trees("made", seed)]
        return without_rare_categories(natural + informal_copies(natural, seeds[0]) + made)

    def _model(self, name: str, choose: Any, **settings: Any) -> Path:
        folder, done = self.work / name, self.work / f"{name}.done"
        if not done.exists():
            with collector_paused():
                trees = choose()
                dev = [tree for i, tree in enumerate(self.trees("masc")) if is_for_tuning(i)]
            precision = self.options.precision
            train(trees, dev, out=folder, resume=True, precision=precision, **COMMON | settings)
            done.touch()
        return folder

    def _trees(self, name: str, *seed: int) -> Trees:
        if not (path := self.work / f"{name}{''.join(map(str, seed))}.auto").exists():
            write_treebank(getattr(self, f"_{name}")(*seed), "auto", path)
        chance = random.Random(0)
        return [
            with_other_quotes(tree, chance)
            for tree in read_treebank(path)
            if not tree.failure and len(words := tree.words) <= LONGEST
            if " ".join(words) not in self.held_out
            if tree.notes.get("log_prob", 0) >= LEAST_CONFIDENCE * len(words)
        ]

    def _masc(self) -> Iterator[Tree[Any]]:
        trees = treebank_to_ccg(in_passages(read_treebank(self.options.masc, traces=True)))
        # MASC writes a slash as $$.
        return (respelled(tree, (word.replace("$$", "/") for word in tree.words)) for tree in trees)

    def _craft(self) -> Iterator[Tree[Any]]:
        return treebank_to_ccg(read_treebank(self.options.craft, traces=True))

    def _made(self, seed: int) -> Iterable[Tree[Any]]:
        masc = read_treebank(self.options.masc, traces=True)
        return made_sentences(masc, MADE_SENTENCES, seed, self.held_out)

    def _labelled(self, part: int) -> Iterator[Tree[Any]]:
        """A part of the open text as the teacher parses it: model-labelled."""
        texts = self._open_text[part::PARTS_OF_TEXT]
        return (parse.tree for parse in self._labeller.parse_all(texts))

    def _passages(self, part: int) -> Iterator[Tree[Any]]:
        """Likewise, of the running text."""
        texts = {
            f"passage{part}-{i}.{j}": text
            for i, passage in enumerate(self._open_passages[part::PARTS_OF_PASSAGES], 1)
            for j, text in enumerate(passage.splitlines(), 1)
        }
        parses = self._labeller.parse_all(texts.values())
        return (parse.tree.noted(id=name) for name, parse in zip(texts, parses, strict=True))

    @cached_property
    def _open_passages(self) -> list[str]:
        return [passage.text for passage in open_passages(self.options.texts, self.held_out)]

    @cached_property
    def _open_text(self) -> list[str]:
        return [sentence.text for sentence in open_text(self.options.texts, self.held_out)]

    @cached_property
    def _labeller(self) -> Parser:
        model = load_model(self.english_roberta())
        model.network.pretrained.parses_in_bfloat16 = self.options.precision == "bf16"
        return Parser(model)


def is_for_tuning(number: int) -> bool:
    """A thirtieth of MASC, in runs of 50 sentences, chooses the epoch. No test set does."""
    return number // 50 % 30 == 0


def in_passages(trees: Iterable[Tree[Any]]) -> Iterator[Tree[Any]]:
    """A longer passage would overflow the language model's window, and be read twice."""
    for file, own in groupby(trees, lambda tree: Path(tree.notes["file"]).name):
        for i, tree in enumerate(own):
            yield tree.noted(id=f"{file}-{i // SENTENCES_IN_PASSAGE + 1}.{i + 1}")


def informal_copies(trees: Trees, seed: int) -> Trees:
    chance = random.Random(seed)
    short = [tree for tree in trees if len(tree.leaves) <= SHORT]
    return [
        informal(tree, *chance.choice([(True, True), (True, False), (False, True)]))
        for tree in chance.sample(short, round(INFORMAL_SHARE * len(short)))
    ]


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
    parser.add_argument("--craft", type=Path, required=True, help="CRAFT's Penn trees")
    parser.add_argument("--texts", type=Path, help="the open texts' repositories")
    parser.add_argument("--earlier", type=Path, help="release 0.2.0's english, to start from")
    parser.add_argument("--held-out", type=Path, nargs="+", required=True, help="test sets")
    parser.add_argument("--models", nargs="+", choices=models, default=models)
    parser.add_argument(
        "--precision", default="auto", help="bf16 also speeds the teacher's parsing"
    )
    options = parser.parse_args()
    if options.models != ["english-roberta"] and not options.texts:
        parser.error("all models but english-roberta need --texts")
    if "english" in options.models and not options.earlier:
        parser.error("english needs --earlier")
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
