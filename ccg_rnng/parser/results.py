"""What a parser returns."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from itertools import count, repeat
from math import inf
from typing import Any

from ccg_rnng.ccg.category import Atom
from ccg_rnng.formats.penn import bare_label
from ccg_rnng.nn.model import Model
from ccg_rnng.sentence import Sentence
from ccg_rnng.state.hypotheses import Hypothesis
from ccg_rnng.tree import NO_LABEL, NO_NOTES, NO_TAG, Tree, failed_tree

Confidence = Callable[[int, int], float]
"""The probability that the word at a position has a label."""

_CONFIDENCE_DIGITS = 3


@dataclass(frozen=True)
class Parse:
    """If `status` is not "ok", `tree` is flat and only keeps the words."""

    tree: Tree[Any]
    log_prob: float = -inf
    """In nats: of the tree and its words, or, for a discriminative model, given its words."""
    status: str = "ok"
    word_log_prob: float = -inf
    """The part of `log_prob` that is the words' own, given the actions before each."""
    sentence_log_prob: float = -inf
    """Summed over every tree that search finished: a lower bound, the looser for recombination."""
    runners_up: tuple["Parse", ...] = ()
    sentence: Sentence = field(default=Sentence(()), compare=False, repr=False)

    @property
    def nbest(self) -> tuple["Parse", ...]:
        return self, *self.runners_up

    def noted(self, **notes: Any) -> "Parse":
        runners_up = tuple(parse.noted(**notes) for parse in self.runners_up)
        return replace(self, tree=self.tree.noted(**notes), runners_up=runners_up)

    def _repr_svg_(self) -> str:
        return self.tree._repr_svg_()


def failed(model: Model, words: Sequence[str], status: str) -> Parse:
    label = Atom(NO_LABEL) if model.grammar.lexical else NO_LABEL
    flat = failed_tree(words, status, label)
    leaves = (
        leaf.noted(**own) for leaf, own in zip(flat.children, _word_notes(words), strict=True)
    )
    return Parse(replace(flat, children=tuple(leaves)), status=status, sentence=Sentence.of(words))


def _word_notes(words: Sequence[str]) -> list[dict[str, Any]]:
    if isinstance(words, Sentence) and words.offsets:
        return [{"from": start, "to": end} for start, end in words.offsets]
    return [{} for _ in words]


def tree_of(
    model: Model,
    finished: Hypothesis,
    words: Sequence[str],
    tags: Sequence[int] = (),
    confidence: Confidence | None = None,
) -> Tree[Any]:
    """`tags` are the numbers of the words' parts of speech, if the model has a tagger."""
    labels, lexical, coindexation = model.grammar.labels, model.grammar.lexical, model.coindexation
    has_full_labels = model.settings.grammar == "cfg" and model.settings.function_tags
    tagged = zip(
        count(),
        words,
        [model.tags[tag] for tag in tags] or repeat(NO_TAG),
        _word_notes(words),
        strict=False,
    )
    built: list[Tree[Any]] = []
    for subtree in [step.subtree for step in finished.path() if step.subtree]:  # in postorder
        if not subtree.children:
            position, word, tag, notes = next(tagged)
            if not lexical:
                built.append(Tree(tag, (), word, notes))
            continue
        label, first = labels[subtree.label], len(built) - len(subtree.children)
        if lexical and not subtree.children[0].children:  # the category of the last word
            if indexed := coindexation.get(label):
                notes["indexed"] = indexed
            if confidence:
                notes["confidence"] = round(confidence(position, subtree.label), _CONFIDENCE_DIGITS)
            if tag != NO_TAG:
                notes["tag"] = tag
            built.append(Tree(label, (), word, notes))
            continue
        own = {"full_label": label} if has_full_labels else NO_NOTES
        label = bare_label(label) if has_full_labels else label
        built[first:] = [Tree(label, tuple(built[first:]), "", own)]
    return built[0].noted(log_prob=finished.score, status="ok")
