"""`lm:NAME`: a causal language model with no grammar, wherever surprisal needs a model."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import Any, NoReturn

import torch

from ccg_rnng.errors import CcgRnngError
from ccg_rnng.locking import DECODING
from ccg_rnng.nn.lm.causal import language_model
from ccg_rnng.nn.lm.context import Splitter
from ccg_rnng.nn.lm.pieces import kinds_of
from ccg_rnng.nn.lm.words import WordPredictions
from ccg_rnng.parallel.batches import in_batches
from ccg_rnng.parallel.process_group import ProcessGroup
from ccg_rnng.parser.measuring import Measuring
from ccg_rnng.sentence import Context, Sentence
from ccg_rnng.settings import Settings
from ccg_rnng.surprisal.measures import Measures
from ccg_rnng.text.tokenizer import Tokenizer

PREFIX = "lm:"
# Each batch reads its first sentence's context again, which is a few hundred words.
_WORDS_IN_BATCH = 8000


class _NeedsGrammar(CcgRnngError, AttributeError):
    """Also what `hasattr` and `getattr` with a default expect."""


class LanguageModelAlone(Measuring):
    has_grammar = False

    def __init__(self, name: str, device: torch.device, group: ProcessGroup | None = None) -> None:
        if not name:
            raise CcgRnngError("after lm: give a name on the Hugging Face Hub, or a folder")
        self.settings, self.tokenizer = Settings.of(language_model=name), Tokenizer()
        self.rules, self.rule_names = None, []
        self._model, self._group = language_model(name), group or ProcessGroup()
        self._splitter = Splitter(self._model, None)
        self._kinds = torch.from_numpy(kinds_of(self._model.piece_texts(), name)).to(device)

    def __repr__(self) -> str:
        return f"<Language model: {self.settings.language_model}>"

    def context_after(self, sentence: Sentence) -> Context:
        return self._splitter.context_after(sentence)

    def token_measures(
        self,
        sentences: Iterable[Sequence[str]],
        beam: int | None = None,
        word_beam: int | None = None,
        *,
        ends: bool = True,
    ) -> Iterator[list[Measures]]:
        if beam or word_beam:
            self._refuse("a beam")
        measured = partial(self._measured, ends=ends)
        # One process, since threads share a language model's large products well.
        return in_batches(
            map(Sentence.of, sentences), measured, len, _WORDS_IN_BATCH, 1, self._group
        )

    def _measured(self, batch: list[Sentence], ends: bool) -> list[list[Measures]]:
        with DECODING, torch.inference_mode():
            predicted = WordPredictions(self._model, self._splitter.stretches(batch), self._kinds)
            for _ in predicted.run():
                pass
        rows = (
            Measures("ok", {}, bits, lm_surprisal=bits, lm_entropy=entropy)
            for bits, entropy in zip(*(each.tolist() for each in predicted.in_bits()), strict=True)
        )
        return [[next(rows) for _ in range(len(own) + 1)][: len(own) + ends] for own in batch]

    def _refuse(self, purpose: str) -> NoReturn:
        cause = f"{purpose} needs a grammar, and {PREFIX}NAME has only surprisal and probe"
        raise _NeedsGrammar(cause, PREFIX + self.settings.language_model)

    def __getattr__(self, name: str) -> Any:
        """Whatever else a `Parser` has."""
        if name.startswith("_"):
            raise AttributeError(name)
        self._refuse(f"`{name}`")
