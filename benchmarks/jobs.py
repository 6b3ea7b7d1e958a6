"""Which jobs there are, and the files that they read."""

import json
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import cycle, islice, product
from pathlib import Path

import click
from features import Job

TRAINING_SLICE = 320
LENGTHS = (20, 200)
ENDINGS = {"ccg": "auto", "cfg": "ptb"}
MODELS = ("generative", "discriminative")

Kind = tuple[str, str]
"""A grammar and a model."""


@dataclass(frozen=True)
class Plan:
    folder: Path
    load: int
    """Sentences in a treebank."""
    slice: int
    """Sentences to search or generate."""
    models: dict[Kind, Path]
    text: Path | None

    def jobs(self, feature: str) -> Iterator[Job]:
        if feature in ("import", "help"):
            yield Job(feature, "cli", "")
        elif feature == "set-up":
            yield from self._setting_up()
        elif feature == "train":
            yield from self._training()
        elif feature in ("read", "check", "convert", "evaluate"):
            yield from self._on_treebanks(feature)
        else:
            yield from self._with_models(feature)

    def model_folder(self, grammar: str, model: str) -> Path:
        """Where timing `train` on the command line leaves its model."""
        return self.folder / f"train-cli-slice-{grammar}-{model}"

    def _on_treebanks(self, feature: str) -> Iterator[Job]:
        counts = {"one": 1, "tenth": self.load // 10, "load": self.load}
        ways = ["api"] if feature == "read" else ["cli", "api"]
        for grammar, way, size in product(["ccg"] if feature == "check" else ENDINGS, ways, counts):
            if size != "tenth" or (way == ways[0] and feature != "evaluate"):
                file = self._synthetic(ENDINGS[grammar], counts[size])
                yield Job(feature, way, size, grammar, "", counts[size], file)

    def _setting_up(self) -> Iterator[Job]:
        for grammar, ending in ENDINGS.items():
            file, dev = (self._synthetic(ending, n) for n in (self.load, self.load // 10))
            out = str(self.folder / f"set-up-{grammar}")
            yield Job("set-up", "api", "load", grammar, MODELS[0], self.load, file, out, dev)

    def _training(self) -> Iterator[Job]:
        counts = {"one": 1, "slice": min(TRAINING_SLICE, self.load // 10)}
        for grammar, model, way, size in product(ENDINGS, MODELS, ["cli", "api"], counts):
            file, dev = (self._synthetic(ENDINGS[grammar], n) for n in (counts[size], 1))
            out = str(self.folder / f"train-{way}-{size}-{grammar}-{model}")
            yield Job("train", way, size, grammar, model, counts[size], file, out, dev)

    def _with_models(self, feature: str) -> Iterator[Job]:
        counts, tenth = {"one": 1, "slice": self.slice}, self.slice // 10
        runs = [(way, size, n) for way in ("cli", "api") for size, n in counts.items()]
        if feature == "first-parse":
            runs = [("api", "one", 1)]
        if feature in ("parse", "surprisal") and 10 * tenth == self.slice:
            runs.insert(1, ("cli", "tenth", tenth))
        if feature == "parse":
            runs += [("api", f"{n} words", self.slice) for n in LENGTHS]
        trained = {kind: self.model_folder(*kind) for kind in product(ENDINGS, MODELS)}
        for (grammar, model), folder in (self.models or trained).items():
            if model == "generative" or feature in ("first-parse", "parse"):
                for way, size, n in runs:
                    n += n % 2 * (feature == "probe")
                    file = "" if feature == "generate" else self._sentences(feature, size, n)
                    yield Job(feature, way, size, grammar, model, n, file, str(folder))

    def _synthetic(self, ending: str, count: int) -> str:
        # In a process of its own: a job's peak memory is never less than its parent's.
        path = self.folder / f"{count}.{ending}"
        if not path.exists():
            script = Path(__file__).with_name("synthetic.py")
            subprocess.run([sys.executable, script, path, str(count)], check=True)
        return str(path)

    def _sentences(self, feature: str, size: str, count: int) -> str:
        source = self.text or Path(self._synthetic("txt", self.slice + 100))
        lines = [line for line in source.read_text("utf-8-sig").splitlines() if line.strip()]
        if len(lines) < self.slice:
            raise click.UsageError(f"{source} has fewer sentences than --slice asks for")
        if size.endswith("words"):
            lines = _of_length(lines, int(size.split()[0]), count)
        elif feature == "probe":
            lines = list(map(_minimal_pair, lines[: count // 2]))
        else:
            lines = lines[:count]
        path = self.folder / f"{feature}-{size}.{'jsonl' if feature == 'probe' else 'txt'}"
        path.write_text("".join(line + "\n" for line in lines), "utf-8")
        return str(path)


def kind_of(folder: Path) -> Kind:
    settings = json.loads((folder / "model.json").read_bytes())["settings"]
    return settings["grammar"], settings["model"]


def _of_length(lines: list[str], length: int, count: int) -> list[str]:
    """Sentences joined with `and`, and cut."""
    source, sentences = cycle(lines), []
    for _ in range(count):
        words = (word for line in source for word in [*line.rstrip(" .?!").split(), "and"])
        sentences.append(" ".join([*islice(words, length - 1), "."]))
    return sentences


def _minimal_pair(line: str) -> str:
    words = line.split()
    words.insert(len(words) // 2, "of")
    return json.dumps({"sentence_good": line, "sentence_bad": " ".join(words)})
