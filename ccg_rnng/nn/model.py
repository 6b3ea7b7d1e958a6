"""A network with everything that gives its numbers a meaning."""

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from ccg_rnng.arrays import Ints, Ragged
from ccg_rnng.ccg.coindexation import usual_coindexation
from ccg_rnng.ccg.rules import RuleSet
from ccg_rnng.constraints.action_set import SHIFT_ID
from ccg_rnng.constraints.automaton import Automaton
from ccg_rnng.constraints.grammar import Grammar
from ccg_rnng.locking import DECODING
from ccg_rnng.nn.lm.causal import LanguageModel, language_model
from ccg_rnng.nn.lm.context import Splitter
from ccg_rnng.nn.lm.reading import read
from ccg_rnng.nn.lm.stored import StoredReading
from ccg_rnng.nn.network import Network
from ccg_rnng.nn.planning import Examples
from ccg_rnng.nn.pretrained import PretrainedEncoder
from ccg_rnng.nn.tagger import UNTAGGED
from ccg_rnng.sentence import Context, Sentence
from ccg_rnng.settings import Settings
from ccg_rnng.state.traces import UNKNOWN_ACTION, trace
from ccg_rnng.text.detokenizer import written
from ccg_rnng.text.tokenizer import Tokenizer
from ccg_rnng.transitions import Strategy, oracle
from ccg_rnng.tree import Tree
from ccg_rnng.vocab.labels import label_parts
from ccg_rnng.vocab.tags import learn_tags, tag_of
from ccg_rnng.vocab.text import NumberedText
from ccg_rnng.vocab.words import Vocabulary


@dataclass(frozen=True)
class Model:
    settings: Settings
    grammar: Grammar
    vocabulary: Vocabulary
    tokenizer: Tokenizer
    label_parts: list[list[int]]
    """The rows of the label tables that make up each label's vector."""
    category_counts: dict[Any, int]
    """How many training words had each lexical category."""
    coindexation: dict[Any, str]
    """The indices that each lexical category usually had, which dependencies are read from."""
    tags: list[str]
    """The parts of speech that the network's tagger chooses among, if it has one."""
    network: Network
    language_model: LanguageModel | None = None

    @staticmethod
    def untrained(
        settings: Settings, trees: Sequence[Tree[Any]], rules: RuleSet | None = None
    ) -> "Model":
        grammar = Grammar.learn(trees, Strategy.parse(settings.strategy), rules)
        sentences = [tree.words for tree in trees]
        vocabulary = Vocabulary.learn(sentences, settings.pieces, settings.spelling_clues)
        parts = [[label] for label in range(len(grammar.labels))]
        if rules and settings.structured_categories:
            counts = Counter(node.label for tree in trees for node in tree.postorder())
            parts = label_parts(grammar.labels, [counts[label] for label in grammar.labels])
        derivations = trees if rules else ()
        tags, encoder = learn_tags(trees, settings), None
        if settings.encoder:
            encoder = PretrainedEncoder(settings)
        causal = language_model(settings.language_model) if settings.language_model else None
        model = Model(
            settings,
            grammar,
            vocabulary,
            Tokenizer.learn(sentences),
            parts,
            Counter(leaf.label for tree in derivations for leaf in tree.leaves),
            usual_coindexation(derivations),
            tags,
            Network(settings, grammar.actions, parts, vocabulary, encoder, len(tags), causal),
            causal,
        )
        if causal and (tilt := model.network.tilt):
            tilt.tables.learn(causal, model.pieces(sentences), model._roles(trees))
        return model

    @property
    def constrained(self) -> bool:
        return self.grammar.lexical and not self.settings.unconstrained

    @property
    def automaton(self) -> Automaton:
        """The masks within which the model's probabilities sum to one."""
        return self.grammar.automaton(self.constrained)

    def context_after(self, sentence: Sentence) -> Context:
        assert self.language_model
        return Splitter(self.language_model, self.tokenizer).context_after(sentence)

    def numbered(
        self, sentences: Sequence[Sequence[str]], store: Path | None = None
    ) -> NumberedText:
        """A language model reads them here, once for all searches or epochs. In a `store` the
        reading has fewer digits, and outlives the process."""
        if not ((causal := self.language_model) and (tilt := self.network.tilt)):
            return NumberedText.of(sentences, self.vocabulary)
        given, split = list(map(Sentence.of, sentences)), Splitter(causal, self.tokenizer).stretches
        if store:
            stored = StoredReading(causal, tilt.tables, given, split, store)
            return replace(NumberedText.of(given, self.vocabulary), reading=stored)
        stretches = split(given)
        text = NumberedText.of(given, self.vocabulary, _spellings(given, stretches.tokens))
        return replace(text, reading=read(causal, tilt.tables, stretches))

    def pieces(self, sentences: Sequence[Sequence[str]]) -> Ragged:
        """[positions, pieces of each] As the language model splits their text."""
        assert self.language_model
        return self.language_model.encode([written(words, self.tokenizer) for words in sentences])

    def action_numbers(self, tree: Tree[Any]) -> list[int]:
        grammar, numbers = self.grammar, self.grammar.actions.ids
        actions = oracle(tree, grammar.strategy, grammar.lexical)
        return [numbers.get(action, UNKNOWN_ACTION) for action in actions]

    def examples(self, trees: Sequence[Tree[Any]], text: NumberedText | None = None) -> Examples:
        """The trees traced for teacher forcing, by their oracle actions."""
        text = text or self.numbered([tree.words for tree in trees])
        examples = self.traced(text, list(map(self.action_numbers, trees)))
        return examples._replace(tags=self._gold_tags(trees)) if self.tags else examples

    def traced(
        self,
        text: NumberedText,
        sequences: Sequence[Sequence[int]],
        after: Sequence[Sequence[int]] = (),
    ) -> Examples:
        leaves = self.network.vector_rows(text)
        with DECODING:
            traces = trace(sequences, self.automaton, text.starts, leaves, after)
        return Examples(text, leaves, traces, np.zeros((len(leaves), 0), np.int64))

    def _roles(self, trees: Sequence[Tree[Any]]) -> list[list[tuple[int, int]]]:
        """[positions] The actions around each word's `SHIFT`, which tell of its category."""
        roles: list[list[tuple[int, int]]] = []
        for actions in map(self.action_numbers, trees):
            for i, action in enumerate(actions):
                if action == SHIFT_ID:
                    near = (j for j in (i - 1, i + 1, i + 2) if 0 <= j < len(actions))
                    roles.append([(j - i, actions[j]) for j in near])
            roles.append([])  # the sentence's end
        return roles

    def _gold_tags(self, trees: Sequence[Tree[Any]]) -> Ints:
        """[positions, 2] The numbers of each word's lexical category and part of speech."""
        categories = {self.grammar.labels[i]: i for i in self.grammar.lexical_labels}
        tags, rows = {tag: i for i, tag in enumerate(self.tags)}, []
        for tree in trees:
            for leaf in tree.leaves:
                tag = tag_of(leaf, self.settings)
                rows.append((categories.get(leaf.label, UNTAGGED), tags.get(tag, UNTAGGED)))
            rows.append((UNTAGGED, UNTAGGED))  # the sentence's end
        return np.array(rows, np.int64)


def _spellings(sentences: Sequence[Sentence], tokens: Ragged) -> list[Hashable]:
    """[positions] Search shares the beginnings that have equal words, so all that the language
    model sees of a word must be part of it: its pieces, and for the first its context."""
    rows = np.split(tokens.values, tokens.starts[1:])
    spellings: list[Hashable] = [tuple(own.tolist()) for own in rows]
    start = 0
    for sentence in sentences:
        if sentence:
            spellings[start] = spellings[start], sentence.context, bool(sentence.text)
        start += len(sentence) + 1
    return spellings
