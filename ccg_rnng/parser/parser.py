"""A trained model, ready to parse, score and generate."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from os import PathLike
from typing import Any, TextIO, cast

import numpy as np

from ccg_rnng.arrays import Floats
from ccg_rnng.decoding.engine import Engine, decoding
from ccg_rnng.decoding.reranking import rescored
from ccg_rnng.errors import CcgRnngError
from ccg_rnng.evaluation import Report
from ccg_rnng.formats.files import Pause
from ccg_rnng.limits import MAX_SENTENCE_WORDS, too_long
from ccg_rnng.nn.hardware import choose_device
from ccg_rnng.nn.model import Model
from ccg_rnng.nn.storage import load_model
from ccg_rnng.parallel.process_group import ProcessGroup
from ccg_rnng.parser.alone import PREFIX, LanguageModelAlone
from ccg_rnng.parser.assessment import assess
from ccg_rnng.parser.gold import score_trees
from ccg_rnng.parser.inputs import each_sentence, running_lines, text_or_tokens
from ccg_rnng.parser.language import LanguageCheck
from ccg_rnng.parser.measuring import Measuring
from ccg_rnng.parser.parsing import Parsing
from ccg_rnng.parser.results import Parse, tree_of
from ccg_rnng.parser.vectors import node_vectors, why_no_vectors
from ccg_rnng.search.sampling import sample
from ccg_rnng.sentence import Context, Sentence, Window
from ccg_rnng.state.verdicts import Verdict, judge
from ccg_rnng.surprisal.beam_view.recording import steps_of_each, view_beam
from ccg_rnng.surprisal.beam_view.view import BeamView
from ccg_rnng.surprisal.measures import Measures, RuleNumbers
from ccg_rnng.surprisal.stated import AnalysisRow, analysis_rows
from ccg_rnng.surprisal.tokens import TokenMeasurer
from ccg_rnng.surprisal.words import TextOrTokens
from ccg_rnng.text.available_lines import answered
from ccg_rnng.text.prose import numbered_prose
from ccg_rnng.transitions import Action
from ccg_rnng.tree import Tree

_SAMPLES_AT_ONCE = 256


class Parser(Measuring):
    """A sentence is raw text, or a list of tokens."""

    def __init__(self, model: Model, process_group: ProcessGroup | None = None) -> None:
        self.model, self.settings, self.tokenizer = model, model.settings, model.tokenizer
        self.rules = model.grammar.rules
        self._engine = Engine(model, process_group or ProcessGroup())
        self._rule_numbers = RuleNumbers(model.grammar)
        self.rule_names = self._rule_numbers.names
        self._language = LanguageCheck(model.vocabulary)

    @staticmethod
    def load(
        source: str | PathLike[str],
        device: str | None = None,
        threads: int | None = None,
        sharded: bool = False,
    ) -> Parser:
        """From a folder or `hf:OWNER/NAME`; or `lm:NAME`, which has only surprisal. With
        `sharded`, `torchrun`'s processes share the work, and must all make the same calls."""
        where = choose_device(device, threads)
        process_group = ProcessGroup.join(where) if sharded else None
        if isinstance(source, str) and source.startswith(PREFIX):
            return cast(
                Parser, LanguageModelAlone(source.removeprefix(PREFIX), where, process_group)
            )
        model = load_model(source)
        # Search waits for the host at every step, and is not known to gain by a GPU.
        if part := model.network if device else model.network.pretrained_part:
            part.to(where)
        return Parser(model, process_group)

    def __reduce__(self) -> tuple[Any, ...]:
        return Parser, (self.model,)  # without `torchrun`'s other processes

    def __repr__(self) -> str:
        settings = self.settings
        return f"<Parser: {settings.model}, {settings.strategy}, {settings.grammar.upper()}>"

    def tokenize(self, sentence: TextOrTokens) -> list[str]:
        return list(self._sentence(sentence))

    def parse(
        self,
        sentence: TextOrTokens,
        *,
        spans: Iterable[tuple[int, int]] = (),
        categories: Mapping[int, Any] | None = None,
        **options: Any,
    ) -> Parse:
        """As `parse_all`. Each of `spans`, a range of tokens counted from 0, will be a
        constituent, and the token at each position in `categories` will have that category."""
        spans = list(spans)
        if not (spans or categories):
            return next(self.parse_all([sentence], **options))
        parsing = Parsing(self._engine, **options)
        words = self._language.see(self._sentence(sentence))
        return parsing.guided(words, spans, categories or {}).noted(id="1")

    def parse_all(
        self,
        sentences: Iterable[TextOrTokens],
        beam: int | None = None,
        word_beam: int | None = None,
        **options: Any,
    ) -> Iterator[Parse]:
        """One result for each sentence, in order. The options are `margin`, `widen`, `nbest`,
        `distinct`, `templates`, `consistency`, `root` and `recombine`: see docs/parsing.md.

        A tree's `id` is its sentence's number. An open file's blank lines are no sentences.
        """
        numbered = each_sentence(sentences, self._sentence, skip_blank_lines=True)
        return self._parses(numbered, Parsing(self._engine, beam, word_beam, **options))

    def parse_text(self, text: str | TextIO, **options: Any) -> Iterator[Parse]:
        """As `parse_all`, for each sentence of running text, which is read only as it is needed.

        With each leaf's notes, `text[notes["from"] : notes["to"]]` is its token as written.
        """
        sentences = numbered_prose(running_lines(text), self.tokenizer)
        return self._parses(sentences, Parsing(self._engine, **options))

    def evaluate(
        self,
        gold: Iterable[Any],
        *,
        gold_history: bool = False,
        perplexity: bool = True,
        **options: Any,
    ) -> Report:
        """Parse the gold sentences, with the options of `parse_all`, and score the result.

        For a generative model, `word_perplexity` takes a second search, unless not `perplexity`.
        """
        parsing = Parsing(self._engine, **options)
        report = assess(self.model, gold, parsing, gold_history, perplexity)
        first = parsing.policy.first
        report.settings |= {"beam": first.beam, "word_beam": first.word_beam}
        return report

    def beam_view(
        self,
        text: TextOrTokens,
        beam: int | None = None,
        word_beam: int | None = None,
        *,
        top: int = 5,
        window: Window | None = None,
    ) -> BeamView:
        """The `top` likeliest partial analyses after each word, and each word's categories."""
        measurer = self._measurer("showing the beam", beam, word_beam)
        return view_beam(measurer, list(self._language.each(self._passage(text, window))), top)

    def beam_views(
        self,
        parts: Iterable[tuple[int, Sentence]],
        beam: int | None = None,
        word_beam: int | None = None,
        *,
        top: int = 5,
    ) -> Iterator[BeamView]:
        """Lazily, for sentences that have their contexts, each after its number in its passage."""
        measurer = self._measurer("showing the beam", beam, word_beam)
        seen = ((part, self._language.see(sentence)) for part, sentence in parts)
        return (BeamView([steps]) for steps in steps_of_each(measurer, seen, top))

    def analysis_probability(
        self,
        text: TextOrTokens,
        beam: int | None = None,
        word_beam: int | None = None,
        *,
        spans: Iterable[tuple[int, int]] = (),
        categories: Mapping[int, Any] | None = None,
        window: Window | None = None,
    ) -> list[AnalysisRow]:
        """After each word of the text's last sentence, how likely it is to have these `spans` and
        `categories`, which are as for `parse`. Any earlier sentences are its context."""
        measurer = self._measurer("an analysis's probability", beam, word_beam)
        *_, sentence = self._passage(text, window) or [self._sentence(text)]
        if cause := too_long(sentence):
            raise CcgRnngError(f"this sentence is too long: {cause}")
        stated = Parsing(self._engine).annotation(sentence, list(spans), categories or {})
        if not stated:
            raise CcgRnngError("two of these spans cross, so no tree has them all")
        return analysis_rows(measurer, self._language.see(sentence), stated)

    def context_after(self, sentence: Sentence) -> Context:
        return self.model.context_after(sentence)

    def token_measures(
        self,
        sentences: Iterable[Sequence[str]],
        beam: int | None = None,
        word_beam: int | None = None,
        *,
        ends: bool = True,
    ) -> Iterator[list[Measures]]:
        """As `surprisal_all`, but for each token. For beginnings of sentences, leave out the
        `ends`: finding a way to finish one can take most of the time."""
        measurer = self._measurer("surprisal", beam, word_beam)
        return measurer.stream(self._language.each(sentences), ends)

    def generate(
        self, count: int = 1, seed: int | None = None, max_words: int | None = None
    ) -> Iterator[Parse]:
        """Sampled sentences with their trees, by default no longer than the longest in training."""
        self._require_generative("generating")
        model, random = self.model, np.random.default_rng(seed)
        max_words = min(max_words or model.grammar.longest_sentence, MAX_SENTENCE_WORDS)
        for first in range(0, count, _SAMPLES_AT_ONCE):
            with decoding():
                sampler = self._engine.sampler()
                drawn = sample(sampler, min(count - first, _SAMPLES_AT_ONCE), max_words, random)
                if not drawn:
                    raise CcgRnngError(f"this model has no sentence of {max_words} words or fewer")
                sentences = [sampler.respelt(*each) for each in drawn]
                scorer = self._engine.scorer(model.numbered(sentences))
                scored = rescored(scorer, [[finished] for finished, _ in drawn])
            for i, [tree] in enumerate(scored):
                yield Parse(tree_of(model, tree, sentences[i]), tree.score).noted(
                    id=str(first + i + 1)
                )

    def action_log_probs(self, trees: Iterable[Tree[Any]]) -> list[list[float] | None]:
        """For each of each tree's actions, a `SHIFT` with its word; or None if the model cannot
        derive the tree."""
        return [
            (scored.actions + scored.words).tolist() if scored.complete else None
            for scored in score_trees(self.model, trees)
        ]

    def vectors(self, tree: Tree[Any]) -> Floats:
        """A row for each node, in the order of `tree.spans()`: what the model has on its stack
        once that node is built."""
        if (found := next(self.vectors_all([tree]))) is None:
            raise CcgRnngError(f"this tree has no vectors: {why_no_vectors(self.model, tree)}")
        return found

    def vectors_all(self, trees: Iterable[Tree[Any]]) -> Iterator[Floats | None]:
        """As `vectors`, lazily and in batches, with None for a tree that has none."""
        return node_vectors(self._engine, trees)

    @decoding()
    def check_actions(self, actions: Iterable[Action | str]) -> Verdict:
        """Judge a sequence by the masks that this model parses under."""
        return judge(self._engine.automata(consistent=True)[-1], actions)

    def _parses(
        self, numbered: Iterable[tuple[int, Sentence] | Pause], parsing: Parsing
    ) -> Iterator[Parse]:
        parses = answered(numbered, lambda some: parsing.stream(self._language.each(some)))
        return (parse.noted(id=str(number)) for number, parse in parses)

    def _sentence(self, given: TextOrTokens) -> Sentence:
        if not (sentence := self.tokenizer.sentence(text_or_tokens(given))):
            raise CcgRnngError("a sentence must have words, and none of them may be blank")
        return sentence

    def _measurer(self, purpose: str, beam: int | None, word_beam: int | None) -> TokenMeasurer:
        self._require_generative(purpose)
        return TokenMeasurer(self._engine, self._rule_numbers, beam, word_beam)

    def _require_generative(self, purpose: str) -> None:
        if not self.settings.generative:
            raise CcgRnngError(f"{purpose} needs a generative model, and this is discriminative")
