"""From Penn trees to CCGbank's grammar, by the method of Hockenmaier and Steedman (2007).

Each step has a module, and `_convert` runs them in order.
"""

import logging
from collections import Counter
from collections.abc import Iterable, Iterator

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
from ccg_rnng.tree import NO_LABEL, Tree, failed_tree

__all__ = ["to_ccg", "treebank_to_ccg"]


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
        return _convert(sentence).noted(**notes)
    except UnconvertibleError as error:
        reason = error.args[0]
    except (RecursionError, CategoryError):
        reason = "too-deep"
    words = words or [leaf.word for leaf in tree.leaves if leaf.label != EMPTY]
    return failed_tree(words, reason, Atom(NO_LABEL)).noted(**notes | {"status": reason})


def treebank_to_ccg(trees: Iterable[Tree[str]]) -> Iterator[Tree[Category]]:
    """Convert each tree as it comes, and at the end log how many failed for each reason."""
    outcomes: Counter[str | None] = Counter()
    for tree in map(to_ccg, trees):
        outcomes[tree.failure] += 1
        yield tree
    total, converted = outcomes.total(), outcomes.pop(None, 0)
    reasons = ", ".join(f"{reason} {count:,}" for reason, count in outcomes.most_common())
    logging.getLogger(__name__).info(
        "Converted %s of %s sentences.%s",
        f"{converted:,}",
        f"{total:,}",
        f" Left flat: {reasons}." if reasons else "",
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
