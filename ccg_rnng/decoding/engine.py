"""A model set up for search: its scorers, and the size of its batches."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial

import torch

from ccg_rnng.collector import collector_paused
from ccg_rnng.constraints.automaton import Automaton
from ccg_rnng.limits import too_long
from ccg_rnng.locking import DECODING
from ccg_rnng.nn.frozen.network import FrozenNetwork
from ccg_rnng.nn.frozen.tagger import FrozenTagger
from ccg_rnng.nn.lm.sampler import LanguageModelSampler
from ccg_rnng.nn.model import Model
from ccg_rnng.nn.proposal import ProposalScorer
from ccg_rnng.nn.sampler import NetworkSampler
from ccg_rnng.nn.scorer import NetworkScorer
from ccg_rnng.parallel.batches import Result, in_batches, usable_processes
from ccg_rnng.parallel.process_group import ProcessGroup
from ccg_rnng.search.pruning import BeamSettings
from ccg_rnng.sentence import Sentence
from ccg_rnng.vocab.text import NumberedText

_MOST_WORDS_IN_BATCH = 4000
_HYPOTHESES_IN_BATCH = 150_000
_GPU_BATCH_SCALE = 8
_ENOUGH_SENTENCES = 100
_USUAL_LENGTH = 16
_LONG_SENTENCE_DISCOUNT = 12


@contextmanager
def decoding() -> Iterator[None]:
    """Around all use of a scorer or an automaton."""
    with DECODING, torch.inference_mode(), collector_paused():
        yield


class Engine:
    def __init__(self, model: Model, process_group: ProcessGroup) -> None:
        self.model, self._process_group = model, process_group
        network = model.network
        self._frozen = FrozenNetwork(network)
        self._is_on_cpu = all(each.is_cpu for each in (*network.parameters(), *network.buffers()))
        self.tagger = network.tagger and FrozenTagger(network, model.grammar.lexical_labels)

    def automata(self, consistent: bool, root: frozenset[int] | None = None) -> list[Automaton]:
        """The model's own, then the one that prunes if that is stricter."""
        model, own = self.model, self.model.automaton
        consistent = model.constrained or (consistent and model.grammar.lexical)
        is_stricter = (consistent, root) != (model.constrained, None)
        return [own, model.grammar.automaton(consistent, root)] if is_stricter else [own]

    def scorer(self, text: NumberedText, automata: Sequence[Automaton] = ()) -> NetworkScorer:
        return NetworkScorer(self.model, self._frozen, text, automata or [self.model.automaton])

    def proposal(self, text: NumberedText, automata: Sequence[Automaton]) -> ProposalScorer:
        return ProposalScorer(self.model, self._frozen, text, automata)

    def sampler(self) -> NetworkSampler | LanguageModelSampler:
        kind = LanguageModelSampler if self.model.language_model else NetworkSampler
        return kind(self.model, self._frozen, self.model.numbered([[]]), self.automata(True))

    def stream(
        self,
        sentences: Iterable[Sequence[str]],
        settings: BeamSettings,
        handle: Callable[[list[Sentence]], list[Result]],
        refuse: Callable[[Sentence], Result],
    ) -> Iterator[Result]:
        """A result for each sentence: from `handle` in batches, or `refuse` if it is too long."""

        @decoding()
        def handle_fitting(batch: list[Sentence]) -> list[Result]:
            fitting = [words for words in batch if not too_long(words)]
            results = iter(handle(fitting) if fitting else ())
            return [refuse(words) if too_long(words) else next(results) for words in batch]

        widest = max(settings.beam, settings.word_beam)
        budget = min(_HYPOTHESES_IN_BATCH // widest, _MOST_WORDS_IN_BATCH)
        weight = partial(_weight, full_price=max(budget // _ENOUGH_SENTENCES, _USUAL_LENGTH))
        if self.model.network.action_bias.is_cuda:
            budget *= _GPU_BATCH_SCALE
        processes, group = usable_processes(self._is_on_cpu), self._process_group
        return in_batches(
            map(Sentence.of, sentences), handle_fitting, weight, budget, processes, group
        )


def _weight(words: Sentence, full_price: int) -> int:
    """A sentence's share of a batch. Words past `full_price` are discounted: a step is shared by
    sentences, not by words, and the words that search has passed take little memory."""
    return min(len(words) + 1, full_price + len(words) // _LONG_SENTENCE_DISCOUNT)
