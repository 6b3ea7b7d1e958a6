"""A treebank's reading on disk. It can take hours to make, and outgrow the memory."""

from collections.abc import Callable, Iterator, Sequence
from hashlib import sha256
from io import BytesIO
from pathlib import Path

import numpy as np
from tqdm import tqdm

from ccg_rnng.arrays import Ints, starts_of
from ccg_rnng.atomic import write_atomically
from ccg_rnng.nn.lm.causal import LanguageModel
from ccg_rnng.nn.lm.context import Stretches
from ccg_rnng.nn.lm.pieces import PieceTables
from ccg_rnng.nn.lm.reading import read
from ccg_rnng.sentence import Sentence
from ccg_rnng.vocab.text import LanguageModelReading

# A minute or two of GPT-2's time on one core, and 230 MB.
POSITIONS_IN_PART = 50_000


class StoredReading:
    """A `Reading` in parts, each in a file that is named by all that it depends on."""

    def __init__(
        self,
        model: LanguageModel,
        tables: PieceTables,
        sentences: Sequence[Sentence],
        split: Callable[[Sequence[Sentence]], Stretches],
        folder: Path,
    ) -> None:
        """Whatever parts the folder lacks are read now."""
        folder.mkdir(parents=True, exist_ok=True)
        self._parts = []
        for part in tqdm([*parts_of(sentences)], "reading", leave=False, disable=None):
            stretches = split(part)
            if not (path := folder / f"{_digest(model, tables, stretches)}.npy").exists():
                _save(read(model, tables, stretches, np.float16), path)
            self._parts.append(np.load(path, mmap_mode="r"))
        self._starts = starts_of(np.array([len(part) for part in self._parts]))

    def take(self, positions: Ints) -> LanguageModelReading:
        parts = np.searchsorted(self._starts, positions, side="right") - 1
        runs = np.split(np.arange(len(parts)), np.flatnonzero(np.diff(parts)) + 1)
        places = positions - self._starts[parts]
        return LanguageModelReading._make(
            np.concatenate([self._parts[parts[run[0]]][name][places[run]] for run in runs])
            for name in LanguageModelReading._fields
        )


def parts_of(sentences: Sequence[Sentence]) -> Iterator[Sequence[Sentence]]:
    start = positions = 0
    for end, sentence in enumerate(sentences, 1):
        positions += len(sentence) + 1
        if positions >= POSITIONS_IN_PART or end == len(sentences):
            yield sentences[start:end]
            start, positions = end, 0


def _digest(model: LanguageModel, tables: PieceTables, stretches: Stretches) -> str:
    digest = sha256(repr((model.pin, stretches.before, LanguageModelReading._fields)).encode())
    flags = stretches.sizes, stretches.lengths, stretches.is_raw, stretches.is_unspaced
    for array in *stretches.tokens, *flags, *(table.cpu().numpy() for table in tables.buffers()):
        digest.update(array.tobytes())
    return digest.hexdigest()[:32]


def _save(reading: LanguageModelReading, path: Path) -> None:
    """A record for each position, so that a sentence is one stretch of the disk."""
    columns = reading._asdict()
    layout = np.dtype([(name, x.dtype, x.shape[1:]) for name, x in columns.items()], align=True)
    records, content = np.zeros(len(reading.states), layout), BytesIO()
    for name, column in columns.items():
        records[name] = column
    np.save(content, records)
    write_atomically(path, content.getvalue())
