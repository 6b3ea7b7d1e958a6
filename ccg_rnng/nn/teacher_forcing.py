"""Teacher forcing: the log-probability of each gold action, given the gold actions before it.

Those actions fix every vector that will be needed, so nothing steps through them. A batch is
planned first, and then run by levels, as in dynamic batching (Looks et al. 2017).
examples/plain_rnng.py computes the same numbers one action at a time.
"""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from ccg_rnng.arrays import Ints, ranges
from ccg_rnng.constraints.action_set import SHIFT_ID
from ccg_rnng.constraints.automaton import Automaton
from ccg_rnng.nn.kernels.rows import rows_of, to_device
from ccg_rnng.nn.network import Network
from ccg_rnng.nn.planning import BatchPlan, Examples, plan_batch
from ccg_rnng.nn.proposal import proposal_buffer
from ccg_rnng.nn.stack_lstm import ForestPlan


class Scores(NamedTuple):
    """All but the last are [decisions], sentence after sentence."""

    actions: Tensor
    """The gold action's log-probability."""
    words: Tensor
    """The word's log-probability, at a `SHIFT` of a generative model. Zero elsewhere."""
    argmax: Tensor
    """With `with_argmax`, the action that the model would have taken. Without, -1 for a choice."""
    proposal: Tensor
    """In training, the gold action's log-probability by the proposal model, if there is one."""
    tagging: Tensor
    """In training, the tagger's loss over the whole batch."""


class TeacherForcing(nn.Module):
    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = network

    def forward(self, examples: Examples, sentences: Ints, with_argmax: bool = False) -> Scores:
        """Plan the batch, compose its phrases, encode its stacks and score its decisions."""
        plan = plan_batch(examples, sentences, self.network)
        words, buffer, contexts = self.network.encode_words(plan.text)
        labels = self.network.label_vectors()
        action_inputs = self.network.action_inputs(labels)
        subtrees = self._compose(plan, words, labels)
        features = self._encode_stacks(plan, action_inputs, subtrees)
        actions, argmax = self._score_actions(plan, features, buffer, with_argmax)
        tagging, proposal = self._score_tags(plan, contexts, actions), torch.zeros_like(actions)
        if self.network.has_proposal and (
            self.network.training or self.network.settings.proposal_only
        ):
            buffer = proposal_buffer(self.network, words, plan.text)
            proposal, _ = self._score_actions(plan, features, buffer, False)
        return Scores(
            actions, self._score_words(plan, features, actions), argmax, proposal, tagging
        )

    def _compose(self, plan: BatchPlan, words: Tensor, labels: Tensor) -> Tensor:
        """[subtrees, size] The words' vectors and then the phrases', built from the lowest up."""
        composition = self.network.composition
        carries = composition.read_labels(rows_of(labels, plan.phrases.labels))
        return composition.forward(words, carries, plan.phrases, self.network.dropout_rate)

    def _encode_stacks(self, plan: BatchPlan, actions: Tensor, subtrees: Tensor) -> Tensor:
        """[states, features] The stack LSTM runs from the shallowest stacks to the deepest."""
        network, table = self.network, torch.cat([actions.to(subtrees.dtype), subtrees])
        states = network.stack(table, plan.inputs, plan.stack, network.dropout_rate)
        history = None
        if network.history:  # each sentence's actions are one chain
            nth = ranges(np.zeros_like(plan.counts), plan.counts)
            chains = ForestPlan.of(np.where(nth > 0, np.arange(len(nth)) - 1, -1), nth)
            inputs = plan.previous_actions[chains.order]
            history = network.history(actions, inputs, chains, network.dropout_rate)
            history = rows_of(history, chains.rank[plan.decision_of_state])
        return network.features(states, rows_of(table, plan.inputs), history)

    def _score_actions(
        self, plan: BatchPlan, features: Tensor, buffer: Tensor | None, with_argmax: bool
    ) -> tuple[Tensor, Tensor]:
        """One softmax for all the states that have a choice. A forced action has probability 1."""
        free = np.flatnonzero(plan.forced[plan.decision_of_state] < 0)
        log_probs = self.network.action_log_probs(
            rows_of(features, free),
            None if buffer is None else rows_of(buffer, plan.positions[free]),
            self.network.action_outputs(),
            illegal_actions(plan.automaton, plan.masks[free], features),
        )
        scored = to_device(plan.decision_of_state[free], features)
        gold = to_device(plan.actions, features)
        of_gold = log_probs.gather(1, gold[scored, None]).squeeze(1)
        argmax = to_device(plan.forced, features)
        if with_argmax:
            argmax = argmax.index_copy(0, scored, log_probs.argmax(1))
        return of_gold.new_zeros(len(gold)).index_copy(0, scored, of_gold), argmax

    def _score_words(self, plan: BatchPlan, features: Tensor, like: Tensor) -> Tensor:
        """One call to the word model, for all the states that shift."""
        if not (word_model := self.network.word_model):
            return torch.zeros_like(like)
        shifts = np.flatnonzero(plan.actions[plan.decision_of_state] == SHIFT_ID)
        words = word_model.log_probs(rows_of(features, shifts), plan.text, plan.positions[shifts])
        scored = to_device(plan.decision_of_state[shifts], like)
        return torch.zeros_like(like).index_copy(0, scored, words)

    def _score_tags(self, plan: BatchPlan, contexts: Tensor | None, like: Tensor) -> Tensor:
        network = self.network
        if not (network.training and network.tagger) or contexts is None:
            return like.new_zeros(())
        loss = network.tagger.loss(contexts, network.label_targets(), to_device(plan.tags, like))
        return network.settings.tagging * loss


def illegal_actions(automaton: Automaton, masks: Ints, like: Tensor) -> Tensor:
    """[masks, actions] True outside each of these masks. Only the distinct ones are copied over."""
    distinct, masks = np.unique(masks, return_inverse=True)
    return rows_of(to_device(~automaton.masks[distinct], like), masks)
