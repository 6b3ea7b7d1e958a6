"""From Penn trees to CCGbank's grammar, by the method of Hockenmaier and Steedman (2007).

Each step has a module, and `_convert` runs them in order.
"""

import logging
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from ccg_rnng.ccg.category import Atom, Category, CategoryError
from ccg_rnng.conversion.categories import annotate
from ccg_rnng.conversion.clauses import open_heading
from ccg_rnng.conversion.cleaning import Sentence
from ccg_rnng.conversion.clusters import group_clusters
from ccg_rnng.conversion.derivation import derive
from ccg_rnng.conversion.guesses import guess_function_tags, guess_traces, has_untagged_subject
from ccg_rnng.conversion.phrase import UnconvertibleError
from ccg_rnng.conversion.prepositions import label_prepositions
from ccg_rnng.conversion.punctuation import move_punctuation
from ccg_rnng.conversion.structure import restructure
from ccg_rnng.conversion.traces import resolve_traces
from ccg_rnng.errors import CcgRnngError
from ccg_rnng.formats.penn import EMPTY
from ccg_rnng.limits import MAX_SENTENCE_WORDS
from ccg_rnng.tree import NO_LABEL, NO_TAG, Tree, failed_tree

__all__ = ["to_ccg", "treebank_to_ccg"]

_TREES_TO_JUDGE_BY, _LABELS_TO_NAME = 100, 10


def to_ccg(tree: Tree[str]) -> Tree[Category]:
    r"""The derivation of an English Penn tree, which is best read with `traces=True`.

    If it cannot be converted, the result is a flat tree of its words, with the reason as `failure`.

    >>> owls = Tree("NP", (Tree("NNS", word="Owls"),))
    >>> print(to_ccg(Tree("S", (owls, Tree("VP", (Tree("VBP", word="hunt"),))))))
    (S[dcl] (NP (N Owls)) (S[dcl]\NP hunt))
    """
    if not isinstance(tree.label, str):
        cause = "this is a CCG derivation already: only Penn trees can be converted"
        raise CcgRnngError(cause, tree.notes.get("file"), tree.notes.get("line"))
    notes = {key: value for key, value in tree.notes.items() if key not in ("full_label", "head")}
    words = None
    try:
        if tree.failure:
            raise UnconvertibleError(tree.failure)
        sentence = Sentence(tree)
        words = [word.word for word in sentence.words]
        if sentence.unknown_labels:
            notes["unknown_labels"] = tuple(dict.fromkeys(sentence.unknown_labels))
            raise UnconvertibleError("unknown-label")
        return _convert(sentence).noted(**notes)
    except UnconvertibleError as error:
        reason = error.args[0]
    except (RecursionError, CategoryError):
        reason = "too-deep"
    words = words or [leaf.word for leaf in tree.leaves if leaf.label != EMPTY]
    return failed_tree(words, reason, Atom(NO_LABEL)).noted(**notes | {"status": reason})


def treebank_to_ccg(trees: Iterable[Tree[str]]) -> Iterator[Tree[Category]]:
    """Convert each tree as it comes, and at the end log how many failed for each reason.

    A treebank is refused if most of its first trees have labels that are not the Penn Treebank's.
    """
    results = map(to_ccg, trees)
    first = list(islice(results, _TREES_TO_JUDGE_BY))
    _refuse_other_labels(first)
    outcomes: Counter[str | None] = Counter()
    unknown: Counter[str] = Counter()
    for tree in chain(first, results):
        outcomes[tree.failure] += 1
        unknown.update(tree.notes.get("unknown_labels", ()))
        yield tree
    total, converted = outcomes.total(), outcomes.pop(None, 0)
    reasons = ", ".join(f"{reason} {count:,}" for reason, count in outcomes.most_common())
    logging.getLogger(__name__).info(
        "Converted %s of %s sentences.%s%s",
        f"{converted:,}",
        f"{total:,}",
        f" Left flat: {reasons}." if reasons else "",
        f" Unknown labels: {_commonest(unknown)}." if unknown else "",
    )


def _refuse_other_labels(results: list[Tree[Category]]) -> None:
    foreign = [tree.notes for tree in results if "unknown_labels" in tree.notes]
    if 2 * len(foreign) <= len(results):
        return
    unknown = Counter(label for notes in foreign for label in notes["unknown_labels"])
    if set(unknown) == {NO_TAG}:
        cause = f"the words are tagged {NO_TAG}, and conversion needs their parts of speech"
    else:
        cause = f"only the Penn Treebank's labels can be converted, and not {_commonest(unknown)}"
    raise CcgRnngError(cause, foreign[0].get("file"), foreign[0].get("line"))


def _commonest(labels: Counter[str]) -> str:
    named = ", ".join(label for label, _ in labels.most_common(_LABELS_TO_NAME))
    return named + (
        f" and {len(labels) - _LABELS_TO_NAME} more" if len(labels) > _LABELS_TO_NAME else ""
    )


def _convert(sentence: Sentence) -> Tree[Category]:
    if not sentence.words:
        raise UnconvertibleError("disfluency")
    if len(sentence.words) > MAX_SENTENCE_WORDS:
        raise UnconvertibleError("too-long")
    root = sentence.root
    if "SBJ" not in sentence.function_tags or has_untagged_subject(root):
        guess_function_tags(root)
    if not sentence.empty_elements:
        guess_traces(root, sentence)
    resolve_traces(sentence)
    move_punctuation(root)
    if "=" in sentence.function_tags:
        group_clusters(root)
    label_prepositions(root)
    open_heading(root)
    restructure(root)
    annotate(root)
    if root.gap:
        raise UnconvertibleError("extraction")
    return derive(root, root.sought)
