"""A generative Recurrent Neural Network Grammar (Dyer et al. 2016), one action at a time.

    python examples/plain_rnng.py MODEL TREES

prints each tree's log-probability under a saved model, or -inf if the model cannot derive it.

An RNNG writes a sentence and its tree together, as actions on a stack. NT(X;n) opens a node X over
the top n subtrees, SHIFT makes up a word and pushes it, REDUCE closes the innermost open node, and
FINISH ends. So

    log p(tree, words) = sum of log p(action | stack), plus log p(word | stack) at each SHIFT

The package gets the same numbers far faster, and its tests hold it to this file. Read `log_probs`
first; the methods after it are the parts that it calls. docs/model.md has the equations.
"""

import math
import sys
from typing import Any, NamedTuple

import torch
from torch import Tensor

from ccg_rnng import CcgRnngError, Parser, Tree, read_treebank
from ccg_rnng.nn.model import Model
from ccg_rnng.transitions import FINISH, REDUCE, SHIFT, Action, oracle
from ccg_rnng.vocab.views import as_predicted

SCALE = 8  # embeddings are stored short, and lengthened when they are used as inputs
COMMON_PIECES, CLASS_SIZE, PIECES_REMEMBERED = 256, 512, 4

State = tuple[Tensor, Tensor]
"""An LSTM layer's output h and memory c."""


class Entry(NamedTuple):
    """One thing on the stack: a finished subtree, or a node that is still open."""

    vector: Tensor
    states: list[State]
    """The stack LSTM's layers, once they have read the stack from the bottom up to here."""
    opened: Action | None = None
    """The NT action, if this is an open node."""


class PlainRNNG:
    def __init__(self, model: Model) -> None:
        self.model, self.settings, self.grammar = model, model.settings, model.grammar
        self.weights = dict(model.network.named_parameters())
        self.zero = self.weights["n_inputs"].new_zeros(self.settings.size)

    def log_probs(self, tree: Tree[Any]) -> Tensor | None:
        """Of each of the tree's actions, a SHIFT together with its word."""
        masks = self.legal_actions(tree)
        if masks is None:
            return None
        words, vectors, outputs = tree.words, self.word_vectors(tree.words), self.action_outputs()
        start = self.action_input(FINISH)  # never pushed otherwise, so it can mark the bottom
        stack = [Entry(start, self.lstm("stack", start))]
        history = self.lstm("history", start) if self.settings.action_history else None
        position, log_probs = 0, []

        def push(vector: Tensor, opened: Action | None = None) -> None:
            # A stack LSTM continues from whatever is on top. So after a pop, it has forgotten all
            # that was popped, at no cost.
            stack.append(Entry(vector, self.lstm("stack", vector, stack[-1].states), opened))

        actions = oracle(tree, self.grammar.strategy, self.grammar.lexical)
        for action, legal in zip(actions, masks, strict=True):
            # Score the action: a softmax over those that are legal on this stack.
            features = self.features(stack[-1], history)
            logits = outputs @ self.hidden(features, position) + self.weights["action_bias"]
            log_prob = logits[self.grammar.actions.ids[action]] - logits[legal].logsumexp(0)

            # Then take it.
            if action == SHIFT:
                log_prob = log_prob + self.word_log_prob(features, words[position])
                push(vectors[position])
                position += 1
            elif action == REDUCE:
                push(self.compose(*pop_phrase(stack)))
            elif action != FINISH:
                push(self.action_input(action), opened=action)
            if history:
                history = self.lstm("history", self.action_input(action), history)
            log_probs.append(log_prob)
        return torch.stack(log_probs)

    def legal_actions(self, tree: Tree[Any]) -> Tensor | None:
        """[steps, actions] True where some whole tree could still follow. This is grammar, with
        no weights in it, so we leave it to the package: see docs/consistency.md."""
        traces = self.model.examples([tree]).traces
        masks = traces.automaton.masks[traces.masks]
        return torch.from_numpy(masks) if traces.complete.all() else None

    # What makes the model recursive: a finished phrase becomes one vector, as a word is.

    def compose(self, label: Any, children: list[Tensor]) -> Tensor:
        """Two LSTMs read the label and then the children, one from the left, one from the right."""
        ends = []
        for direction, in_order in enumerate([children, children[::-1]]):
            state = self.zero, self.zero
            for x in [SCALE * self.label_vector("label_inputs", label), *in_order]:
                projected = self.linear("composition.inputs", x).chunk(2)[direction]
                state = lstm_cell(
                    projected, state, self.weights["composition.recurrent"][direction]
                )
            ends.append(state[0])
        return self.linear("composition.output", torch.cat(ends)).tanh()

    def node_vectors(self, tree: Tree[Any]) -> Tensor:
        """[nodes, size] In postorder. In CCG a word's category is a node over it."""
        words, vectors = iter(self.word_vectors(tree.words)), []

        def vector(node: Tree[Any], children: list[Tensor]) -> Tensor:
            below = children or [next(words)]
            is_phrase = children or self.grammar.lexical
            vectors.append(self.compose(node.label, below) if is_phrase else below[0])
            return vectors[-1]

        tree.fold(vector)
        return torch.stack(vectors)

    # Scoring actions

    def features(self, top: Entry, history: list[State] | None) -> Tensor:
        """All that the next action and word depend on."""
        parts = [top.states[-1][0]]
        if history:
            parts.append(history[-1][0])
        if self.settings.top_item:
            parts.append(top.vector)
        return torch.cat(parts)

    def hidden(self, features: Tensor, position: int) -> Tensor:
        """A discriminative model would add what it knows of the words from `position` on."""
        return self.linear("action_hidden", features).relu()

    def action_outputs(self) -> Tensor:
        """[actions, size] SHIFT, REDUCE and FINISH, then NT(X;n) for each n and each label X."""
        labels = torch.stack([self.label_vector("label_outputs", x) for x in self.grammar.labels])
        by_n = zip(self.weights["n_scales"], self.weights["n_outputs"], strict=True)
        openings = [labels * scale + offset for scale, offset in by_n]
        return torch.cat([self.weights["plain_outputs"], *openings])

    # Scoring words

    def word_log_prob(self, features: Tensor, word: str) -> Tensor:
        """A word is spelt in pieces, each given the stack and a fading sum of the last few."""
        pieces, table = self.pieces(word), self.weights["pieces"]
        log_probs = []
        for i, piece in enumerate(pieces):
            nearest_first = pieces[:i][::-1][:PIECES_REMEMBERED]
            spelled = sum((table[p] / 2**back for back, p in enumerate(nearest_first)), self.zero)
            hidden = self.linear("speller.hidden", features)
            hidden = hidden + self.linear("speller.spelled", SCALE * spelled)
            query = self.linear("speller.output", hidden.relu())
            log_probs.append(self.piece_log_prob(query, piece))
        return torch.stack(log_probs).sum()

    def piece_log_prob(self, query: Tensor, piece: int) -> Tensor:
        """Pick a common piece, or else a class of rare pieces and then one of its members."""
        logits = self.weights["pieces"] @ query + self.weights["speller.bias"]
        classes = self.weights["speller.classes"] @ query + self.weights["speller.class_bias"]
        first_choice = torch.cat([logits[:COMMON_PIECES], classes]).log_softmax(0)
        if piece < COMMON_PIECES:
            return first_choice[piece]
        number, member = divmod(piece - COMMON_PIECES, CLASS_SIZE)
        second_choice = logits[COMMON_PIECES:].split(CLASS_SIZE)[number].log_softmax(0)
        return first_choice[COMMON_PIECES + number] + second_choice[member]

    # Embeddings

    def word_vectors(self, words: tuple[str, ...]) -> list[Tensor]:
        """From each word's pieces, and from clues such as its shape and its ending."""
        vectors = []
        for word in words:
            clues = self.model.vocabulary.clues_of([word]).values.tolist()
            both = self.bag("pieces", self.pieces(word)) + self.bag("clues", clues)
            vectors.append(SCALE * both)
        return vectors

    def pieces(self, word: str) -> list[int]:
        return list(self.model.vocabulary.split([word]).values)

    def action_input(self, action: Action) -> Tensor:
        numbered = self.grammar.actions
        if action.kind != "NT":
            return SCALE * self.weights["plain_inputs"][numbered.ids[action]]
        n = self.weights["n_inputs"][numbered.ns.index(action.n)]
        return SCALE * (self.label_vector("label_inputs", action.label) + n)

    def label_vector(self, table: str, label: Any) -> Tensor:
        """A label is usually one row. With `structured_categories` it is a bag of shared parts."""
        return self.bag(table, self.model.label_parts[self.grammar.labels.index(label)])

    def bag(self, table: str, rows: list[int]) -> Tensor:
        return self.weights[table][rows].sum(0) / math.sqrt(max(len(rows), 1))

    # Layers, by the names of their saved weights

    def linear(self, name: str, x: Tensor) -> Tensor:
        return self.weights[f"{name}.weight"] @ x + self.weights.get(f"{name}.bias", 0)

    def lstm(self, name: str, x: Tensor, states: list[State] | None = None) -> list[State]:
        """Each layer's state after reading x. With no earlier states, they start from zero."""
        after = []
        for layer, state in enumerate(states or [(self.zero, self.zero)] * self.settings.layers):
            projected = self.linear(f"{name}.inputs.{layer}", x)
            after.append(lstm_cell(projected, state, self.weights[f"{name}.recurrent.{layer}"][0]))
            x = after[-1][0]
        return after


def pop_phrase(stack: list[Entry]) -> tuple[Any, list[Tensor]]:
    """Remove the innermost open node and its children, and return its label and their vectors."""
    later: list[Tensor] = []
    while not (opened := stack[-1].opened):
        later.insert(0, stack.pop().vector)
    stack.pop()
    earlier = [stack.pop().vector for _ in range(opened.n)]  # those finished before its NT
    return opened.label, earlier[::-1] + later


def lstm_cell(projected: Tensor, state: State, recurrent: Tensor) -> State:
    """The usual LSTM, but that g is halved, which only rescales its weights."""
    h, c = state
    i, f, g, o = (projected + h @ recurrent).chunk(4)
    c = f.sigmoid() * c + i.sigmoid() * (g / 2).tanh()
    return o.sigmoid() * c.tanh(), c


def main(folder: str, treebank: str) -> None:
    model = Parser.load(folder, "cpu").model
    if not model.settings.generative:
        raise CcgRnngError("this example is the generative model, and that one is discriminative")
    if model.settings.language_model:
        raise CcgRnngError("this example spells its words, and that model has a language model")
    rnng = PlainRNNG(model)
    for tree in read_treebank(treebank, model.settings.grammar):
        log_probs = None if tree.failure else rnng.log_probs(as_predicted(tree, model.settings))
        print(-math.inf if log_probs is None else f"{log_probs.sum():.6f}")


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit("usage: python examples/plain_rnng.py MODEL TREES")
    try:
        main(*sys.argv[1:])
    except (CcgRnngError, OSError) as error:
        sys.exit(f"Error: {error}")
