"""What incremental search shows of each token. docs/surprisal.md defines each measure.

Surprisal is the fall in the log-probability of the sentence's prefix (Hale 2001), and a prefix's
probability is that of the analyses in its word beam.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from math import log, nan

import numpy as np

from ccg_rnng.arrays import Floats, Ints
from ccg_rnng.constraints.action_set import SHIFT_ID
from ccg_rnng.constraints.grammar import Grammar
from ccg_rnng.search.incremental import IncrementalSearch
from ccg_rnng.state.hypotheses import LEAF, Hypothesis, Subtree, log_total

OTHER_RULE = "other"
UNFINISHED = ("reparsed", "no-derivation")
"""The status of a sentence's end if no analysis in the beam could finish."""
_NO_RULE = -1


@dataclass(frozen=True, slots=True)
class Measures:
    """Of one token, or of a sentence's end. Information is in bits."""

    status: str
    rules: dict[str, float]
    surprisal: float = nan
    syntactic: float = nan
    lexical: float = nan
    entropy: float = nan
    open_nodes: float = nan
    actions: float = nan
    lm_surprisal: float | None = None
    lm_entropy: float | None = None
    """These two are the pretrained language model's own, if the model has one."""


class RuleNumbers:
    """Which of `names` built each phrase. A constituency grammar has no names."""

    def __init__(self, grammar: Grammar) -> None:
        self._labels, self._rules = grammar.labels, grammar.rules
        self.names = [*dict.fromkeys(map(str, self._rules)), OTHER_RULE] if self._rules else []
        self._number = cache(self._find_number)

    def of(self, phrase: Subtree) -> int:
        children = phrase.children
        return self._number(phrase.label, children[0].label, children[-1].label, len(children))

    def _find_number(self, parent: int, first: int, last: int, arity: int) -> int:
        if first == LEAF or not self._rules:
            return _NO_RULE
        step = (self._labels[label] for label in (parent, first, last)[: arity + 1])
        return self.names.index(str(self._rules.identify(*step) or OTHER_RULE))


def measure(
    search: IncrementalSearch,
    rules: RuleNumbers,
    unfinished: Ints,
    reparsed: Floats,
    of_language_model: Sequence[Floats] = (),
) -> list[list[Measures]]:
    """A row for each token and each sentence's end, from a search that has run.

    For each sentence that it left `unfinished`, `reparsed` has the log-probability from a search
    that knew the length. If that found no tree either, ending costs a guess among the actions.
    `of_language_model` has a pretrained one's surprisal and entropy at each position.
    """
    starts, ends, searched_at = search.starts, search.ends, search.prefixes.searched_at
    size, word_beams = len(searched_at), search.word_beams
    analyses = [analysis for word_beam in word_beams.values() for analysis in word_beam]
    positions = np.array([at for at in word_beams for _ in word_beams[at]], np.int64)
    status = np.full(size, "ok", object)
    status[search.restarts] = "restarted"

    # [positions] The log-probability of the prefix, with each token and without it.
    after = np.array([log_total(word_beams.get(at, ())) for at in searched_at.tolist()])
    before = np.array([search.before.get(at, 0.0) for at in searched_at.tolist()])
    lost, found = ends[unfinished], reparsed > -np.inf
    status[lost] = np.where(found, *UNFINISHED)
    guess = log(len(search.scorer.automata[0].actions))
    after[lost] = np.where(found, np.minimum(reparsed, before[lost]), before[lost] - guess)

    # Each analysis's weight after its token.
    log_q = np.array([analysis.score for analysis in analyses]) - after[positions]
    q = np.exp(log_q)

    def expected(values: Floats | Ints) -> Floats:
        return np.bincount(positions, q * values, size).astype(float)

    # With weights p before the token, surprisal = E_q[-log p(token | analysis)] + KL(q || p).
    lexical = expected(np.array([-analysis.word_score for analysis in analyses])) / log(2)
    syntactic = np.maximum((before - after) / log(2) - lexical, 0)
    entropy = np.maximum(expected(-log_q), 0) / log(2)
    open_counts = np.array([analysis.open_nodes for analysis in analyses])
    open_nodes, actions, *uses = map(expected, [open_counts, *_counts_since_shift(analyses, rules)])

    columns = [syntactic + lexical, syntactic, lexical, entropy, open_nodes, actions]
    columns = [column[searched_at] for column in columns]
    values = np.transpose([*columns, *of_language_model]).tolist()
    of_rules = np.reshape(uses, (len(uses), size)).T[searched_at].tolist()
    rows = [
        Measures(flag, dict(zip(rules.names, counts, strict=True)), *row)
        for flag, counts, row in zip(status[searched_at], of_rules, values, strict=True)
    ]
    return [rows[start : end + 1] for start, end in zip(starts, ends, strict=True)]


def _counts_since_shift(analyses: list[Hypothesis], rules: RuleNumbers) -> Ints:
    """[1 + rules, analyses] Each one's actions since the previous token, then its uses of each
    rule."""
    counts = []
    for analysis in analyses:
        own, step = [1] + [0] * len(rules.names), analysis.previous
        while step.previous and step.action != SHIFT_ID:
            own[0] += 1
            if step.subtree and (rule := rules.of(step.subtree)) != _NO_RULE:
                own[1 + rule] += 1
            step = step.previous
        counts.append(own)
    return np.array(counts, np.int64).reshape(len(analyses), 1 + len(rules.names)).T
