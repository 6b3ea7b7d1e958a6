"""One sentence's word-synchronous beam search (Stern, Fried and Klein 2017).

Taking a word costs far more than any other action, so an ordinary beam would fill with hypotheses
that put it off. Here only hypotheses that have taken the same words compete. At each step:

1. every active hypothesis is extended by each action that can still lead to a whole tree;
2. those that take the word wait in the word beam, and the rest are pruned;
3. when none of the rest is left, the word beam becomes the active hypotheses for the next word.

`batch.py` scores the actions, for many beams at once.
"""

from collections.abc import Callable, Iterable
from math import inf

from ccg_rnng.constraints.action_set import FINISH_ID, SHIFT_ID
from ccg_rnng.constraints.automaton import NO_ACTIONS, NOT_FORCED
from ccg_rnng.search.pruning import BeamSettings, WordBeam, fast_track
from ccg_rnng.search.scorer import IMPOSSIBLE, Scorer
from ccg_rnng.state.hypotheses import Hypothesis, Successor, Transitions

Guide = Callable[[Hypothesis, int], bool]
"""Whether a hypothesis may take an action."""

_STOPS = NOT_FORCED, SHIFT_ID, FINISH_ID
_LEAST_MARGIN = 1e-6  # so that rounding cannot put the best action behind itself
_WIDEST_MARGIN = -IMPOSSIBLE / 2


class Beam:
    """Without a guide, it finishes a tree if the grammar has any of the sentence's length.

    Every hypothesis can finish with exactly the words that remain, no pruning rule drops the last
    hypothesis, and a sentence of a given length has finitely many trees.
    """

    def __init__(
        self, scorer: Scorer, settings: BeamSettings, start: int, length: int, guide: Guide | None
    ) -> None:
        self.start, self.length = start, length
        """Where its sentence lies in the scorer's text."""
        self.transitions = Transitions(scorer.automata)
        self.active: list[Hypothesis] = []
        """Those that wait to be scored. There are none once the search is over."""
        self.finished: list[Hypothesis] = []
        """The best first."""
        self._guide, self._leaves = guide, scorer.leaves
        # The fast track and `max_actions` are defined on steps of exactly one action.
        self._takes_forced_actions = not settings.fast_track and settings.max_actions == inf
        free = (FINISH_ID,) if scorer.generative else (FINISH_ID, SHIFT_ID)
        self._unscored = free if self._takes_forced_actions else ()
        self._use(settings)

    def begin(self) -> None:
        self.resume(0, [self.transitions.begin()])

    def resume(self, position: int, hypotheses: list[Hypothesis]) -> None:
        """Go on from hypotheses that have just taken this many words."""
        self._start_word(position, hypotheses)
        self._move_on()

    def held(self) -> Iterable[Hypothesis]:
        """Those whose stacks may yet be scored."""
        return *self.active, *(shift[2] for shift in self.word_beam.shifts)

    def step(self, shifts: list[Successor], structural: Iterable[Successor]) -> None:
        """Keep the best of the active hypotheses' successors. Each list has its best first."""
        settings, word_beam = self._settings, self.word_beam
        if guide := self._guide:
            shifts = [each for each in shifts if guide(*each[2:])]
            structural = (each for each in structural if guide(*each[2:]))
        if settings.fast_track:
            shifts, structural = fast_track(shifts, list(structural), settings)
        if shifts:
            word_beam.add(shifts)
        self._steps += 1
        self._activate([] if word_beam.stops_early(self._steps) else self._survivors(structural))
        if not self.active:
            self._move_on()

    def _use(self, settings: BeamSettings) -> None:
        self._settings, guide = settings, self._guide
        # How far an action may fall behind the step's best, which a guide may yet refuse.
        self.margin = min(max(inf if guide else settings.margin, _LEAST_MARGIN), _WIDEST_MARGIN)
        may_refuse = guide or settings.recombination_margin < inf
        self.reach = inf if may_refuse else settings.beam
        """How far down a step's structural successors it can have to look."""

    def _survivors(self, structural: Iterable[Successor]) -> list[Hypothesis]:
        """Only now, and only as far down the list as the beam reaches, are actions taken.

        Hypotheses with one *signature* have the same labels and spans on their stacks, so their
        futures are nearly alike, and the better stands for both: this is recombination (Och,
        Ueffing and Ney 2001). It is approximate, as an RNNG does see inside its phrases, so one
        close behind the better is spared.
        """
        take, leaf = self.transitions.take, self._leaf
        bound, best = self.word_beam.bound, self._best
        width, margin = self._settings.beam, self._settings.recombination_margin
        kept: list[Hypothesis] = []
        dominated: list[Hypothesis] = []
        for score, _, previous, action in structural:
            if score <= bound or len(kept) == width:
                break
            if not (hypothesis := self._after_forced(take(previous, action, score, leaf))):
                continue
            rival = best.get(hypothesis.signature, -inf)
            if score > rival:
                best[hypothesis.signature] = score
            (dominated if score < rival - margin else kept).append(hypothesis)
        # What dominates them may have been pruned since, and something must go on.
        return kept if kept or self.word_beam.shifts else dominated[:width]

    def _after_forced(self, hypothesis: Hypothesis) -> Hypothesis | None:
        """A structural action that is the only legal one has probability 1, so it is taken at
        once. None is returned if the guide refuses it."""
        transitions, forced = self.transitions, self.transitions.trained.forced
        while self._takes_forced_actions and (action := forced[hypothesis.legal]) not in _STOPS:
            if self._guide and not self._guide(hypothesis, action):
                return None
            hypothesis = transitions.take(hypothesis, action, hypothesis.score, self._leaf)
        return hypothesis

    def _activate(self, hypotheses: Iterable[Hypothesis | None]) -> None:
        """Any that can only shift, and with nothing to pay for it, go straight to the word beam."""
        forced, within = self.transitions.trained.forced, self.transitions.strictest.legal_within
        (fewest, most), guide = self._words_to_come, self._guide
        active, shifts = [], []
        for hypothesis in filter(None, hypotheses):
            hypothesis.fitting = within(hypothesis.strict_state, fewest, most)
            if hypothesis.fitting == NO_ACTIONS:
                continue
            if (action := forced[hypothesis.legal]) not in self._unscored:
                active.append(hypothesis)
            elif not guide or guide(hypothesis, action):
                shifts.append((hypothesis.score, 0.0, hypothesis, action))
        if shifts:
            self.word_beam.add(shifts)
            bound = self.word_beam.bound
            active = [hypothesis for hypothesis in active if hypothesis.score > bound]
        self.active = active

    def _move_on(self) -> None:
        """Take words until there is something to score, or the search is over."""
        while not self.active:
            shifted = []
            for score, word_score, previous, action in self.word_beam.shifts:
                shifted.append(self.transitions.take(previous, action, score, self._leaf))
                shifted[-1].word_score = word_score
            if not self._word_taken(shifted):
                return

    def _word_taken(self, shifted: list[Hypothesis]) -> bool:
        """Whether the search goes on."""
        if not shifted:
            return False
        if self.position < self.length:
            self._start_word(self.position + 1, shifted)
            return True
        self.finished = shifted
        return False

    def _start_word(self, position: int, hypotheses: list[Hypothesis]) -> None:
        self.position, self.word_beam, self._steps = position, WordBeam(self._settings), 0
        self._leaf = self._leaves[self.start + position]
        self._words_to_come = self._count_on(self.length - position)
        self._best: dict[int, float] = {}  # the best score of each signature since the last word
        self.transitions.phrases.clear()  # they end at an earlier word, and cannot recur
        self._activate(map(self._after_forced, hypotheses))

    def _count_on(self, left: int) -> tuple[int, int]:
        """The fewest and the most words that a stack may expect, when this many are left."""
        return left, left
