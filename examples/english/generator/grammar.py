r"""Read the frames, and fill them at random.

In a file of `frames/`, a string lists the frames of a slot. Each is a weight and then Penn
brackets, which may run on over indented lines. A table lists words by slot, under a pattern in
which `@` is the word. A frame may hold:

    cats/NNS      a word and its tag, which the words of [tags] do without
    ~cat/pl       a word to inflect
    <noun>        a slot
    <noun pl>     a slot within which one of the [features] has this value
    <tensed x>    a slot within which $body is x, since x is no feature's value
    ?number       a value of this feature, drawn for the frame and all within it
    $number       the feature's value. A kind with no <who_$kind> of its own uses <who_thing>
    _             a trace of the nearest phrase with index 1
    ^             a capital for the next word
    {VP/NP}       the category that the next word must get: see `expectations.py`
"""

import random
import re
import tomllib
from collections.abc import Iterator, Mapping
from itertools import count
from pathlib import Path

FRAMES = Path(__file__).with_name("frames")

_FRAME = re.compile(r"^(\d+) +(.+(?:\n .+)*)", re.MULTILINE)
_SLOT = re.compile(r"<([^<>]+)>")
_DRAW = re.compile(r"\?(\w+)")
_VARIABLE = re.compile(r"\$([a-z]+)")
_FILLER = re.compile(r"\(([A-Z-]+)-1 ")
_GAP = re.compile(r"(?<= )_(?=\))")
# A filler with one of these labels, and no function tag, is shared by conjuncts.
_RIGHT_NODES = {"NP", "NML", "PP", "VP", "SBAR", "ADJP"}


class Grammar:
    """`slots` holds each slot's frames, repeated as often as their weights say."""

    def __init__(self, parts: Mapping[str, list[str]]) -> None:
        self.slots = dict(parts)
        self.tags: dict[str, str] = {}
        self.features: dict[str, list[str]] = {}
        for path in sorted(FRAMES.glob("*.toml")):
            for key, entry in tomllib.loads(path.read_text(encoding="utf-8")).items():
                self._add(key, entry)
        self._feature_of = {
            value: feature for feature, values in self.features.items() for value in values
        }

    def fill(self, frame: str, chance: random.Random) -> str:
        """The frame with no slot left in it."""
        values = {name: chance.choice(values) for name, values in self.features.items()}
        return self._fill(frame, values, chance, count(1000))

    def _add(self, key: str, entry: str | dict[str, str]) -> None:
        if isinstance(entry, str):
            weighted = [(int(n), " ".join(frame.split())) for n, frame in _FRAME.findall(entry)]
            self._define(key, [frame for weight, frame in weighted for _ in range(weight)])
        elif key == "tags":
            self.tags |= {word: tag for tag, words in entry.items() for word in words.split()}
        elif key == "features":
            self.features |= {feature: values.split() for feature, values in entry.items()}
        else:
            for slot, words in entry.items():
                self._define(slot, [key.replace("@", word) for word in words.split()])

    def _define(self, slot: str, frames: list[str]) -> None:
        if slot in self.slots:
            raise ValueError(f"<{slot}> is defined twice")
        self.slots[slot] = frames

    def _fill(
        self, frame: str, values: dict[str, str], chance: random.Random, indices: Iterator[int]
    ) -> str:
        values = values | {
            name: chance.choice(self.features[name]) for name in _DRAW.findall(frame)
        }
        frame = _VARIABLE.sub(lambda name: values[name[1]], _DRAW.sub("", frame))
        if filler := _FILLER.search(frame):
            index = next(indices)
            values["trace"] = f"{'*RNR*' if filler[1] in _RIGHT_NODES else '*T*'}-{index}"
            frame = _FILLER.sub(rf"(\1-{index} ", frame)
        frame = _GAP.sub(lambda _: values["trace"], frame)

        def filled(slot: re.Match[str]) -> str:
            name, *arguments = slot[1].split()
            if name not in self.slots and name.endswith(f"_{values['kind']}"):
                name = name.removesuffix(values["kind"]) + "thing"
            if name not in self.slots:
                raise ValueError(f"these trees hold nothing that can fill <{name}>")
            given = {self._feature_of.get(value, "body"): value for value in arguments}
            return self._fill(chance.choice(self.slots[name]), values | given, chance, indices)

        return _SLOT.sub(filled, frame)
