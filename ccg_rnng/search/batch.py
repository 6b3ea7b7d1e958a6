"""Many sentences' beams side by side. Each goes at its own pace, and all share each call to the
scorer."""

from collections.abc import Sequence

import numpy as np

from ccg_rnng.arrays import Floats, Ints, ranges
from ccg_rnng.collector import collector_paused
from ccg_rnng.constraints.action_set import FINISH_ID, SHIFT_ID
from ccg_rnng.search.beam import Beam, Guide
from ccg_rnng.search.pruning import BeamSettings
from ccg_rnng.search.scorer import IMPOSSIBLE, Scorer
from ccg_rnng.state.hypotheses import Hypothesis, Successor

_FEWEST_SCORED_TO_COLLECT = 512
_FEWEST_TO_TRIM = 1000


def beam_search(
    scorer: Scorer, settings: BeamSettings, guide: Guide | None = None
) -> list[list[Hypothesis]]:
    """Each sentence's finished hypotheses, the best first."""
    spans = zip(scorer.starts.tolist(), scorer.lengths.tolist(), strict=True)
    beams = [Beam(scorer, settings, start, length, guide) for start, length in spans]
    for beam in beams:
        beam.begin()
    run(beams, scorer)
    return [beam.finished for beam in beams]


@collector_paused()
def run(beams: Sequence[Beam], scorer: Scorer) -> None:
    """Step the beams until none has an active hypothesis."""
    scored = 0
    while going := _first_unfinished(beams, scorer.most_at_once):
        scored += sum(len(beam.active) for beam in going)
        successors, ends = _successors(going, scorer)
        for i, beam in enumerate(going):
            start, middle, end = ends[2 * i : 2 * i + 3]
            beam.step(successors[start:middle], successors[middle:end])
        if scored > _FEWEST_SCORED_TO_COLLECT:
            scored = -_collect(beams, scorer)  # the more there is to walk, the less often


def _first_unfinished(beams: Sequence[Beam], hypotheses: int) -> list[Beam]:
    """As many as have this many active hypotheses. The others wait their turn."""
    going = []
    for beam in beams:
        if beam.active:
            going.append(beam)
            if (hypotheses := hypotheses - len(beam.active)) <= 0:
                break
    return going


def _successors(beams: list[Beam], scorer: Scorer) -> tuple[list[Successor], list[int]]:
    """Each active hypothesis with each action that fits and scores well enough.

    They come in runs, each with its best first: a beam's shifts, its structural successors, the
    next beam's shifts, and so on. The second list has the runs' boundaries.
    """
    active = [hypothesis for beam in beams for hypothesis in beam.active]
    sizes = np.array([len(beam.active) for beam in beams])
    owners = np.arange(len(beams)).repeat(sizes)
    positions = np.array([beam.start + beam.position for beam in beams])[owners]
    before = np.array([hypothesis.score for hypothesis in active])
    log_probs = _fitting_log_probs(active, positions, scorer)

    # Threshold pruning: an action must come within the margin of the best that its beam can take.
    best = np.maximum.reduceat(before + log_probs.max(1), sizes.cumsum() - sizes)
    bounds = np.maximum(
        best - [beam.margin for beam in beams], [beam.word_beam.bound for beam in beams]
    )
    needed = (bounds[owners] - before).astype(log_probs.dtype)
    rows, actions = np.divmod(
        (log_probs >= needed[:, None]).ravel().nonzero()[0], log_probs.shape[1]
    )

    scores, word_scores = before[rows] + log_probs[rows, actions], np.zeros(len(rows))
    shifts = actions == SHIFT_ID
    if scorer.generative and len(shifting := rows[shifts]):
        hypotheses = [active[row] for row in shifting.tolist()]
        word_scores[shifts] = scorer.word_log_probs(hypotheses, positions[shifting])
        scores += word_scores

    runs = 2 * owners[rows] + (~shifts & (actions != FINISH_ID))
    order = np.lexsort((-scores, runs))
    ends = runs[order].searchsorted(np.arange(2 * len(beams) + 1))
    if len(order) > _FEWEST_TO_TRIM:
        counts = np.diff(ends)
        counts[1::2] = np.minimum(counts[1::2], [beam.reach for beam in beams])
        order, ends = order[ranges(ends[:-1], counts)], np.append(0, counts.cumsum())
    previous = map(active.__getitem__, rows[order].tolist())
    columns = scores[order].tolist(), word_scores[order].tolist(), previous, actions[order].tolist()
    return list(zip(*columns, strict=True)), ends.tolist()


def _fitting_log_probs(active: list[Hypothesis], positions: Ints, scorer: Scorer) -> Floats:
    """The softmax is over the legal actions, as in training. Keeping only those that fit the
    number of words to come changes no score."""
    log_probs, automata = scorer.action_log_probs(active, positions), scorer.automata
    is_stricter = len(automata) > 1
    if rows := [i for i, h in enumerate(active) if is_stricter or h.fitting != h.legal]:
        unfit = ~automata[-1].masks[[active[row].fitting for row in rows]]
        log_probs[rows] += unfit * np.float32(IMPOSSIBLE)
    return log_probs


def _collect(beams: Sequence[Beam], scorer: Scorer) -> int:
    """Let the scorer free what no stack holds, and say how many entries they do hold."""
    held: dict[Hypothesis, None] = {}
    for beam in beams:
        if beam.active:
            beam.transitions.phrases.clear()
            for entry in beam.held():
                while entry and entry not in held:
                    held[entry] = None
                    entry = entry.below
    scorer.keep_only(list(held))
    return len(held)
