"""The conventions of Penn-style treebanks: wrappers, function tags, markup and empty elements."""

import re
from functools import lru_cache

WRAPPERS = frozenset({"", "TOP", "ROOT", "VROOT", "S1", "NODE"})
EMPTY = "-NONE-"

# A label ends at a function tag (-), an index (- or =), Keyaki's ; or {, or SPMRL's ##.
_BARE = re.compile(r"-.*|.(?:\[[^][]*\]|[^-=;{#]|#(?!#))*")
_MARKUP = re.compile(r"(?:CODE|CODING|COMMENT|METADATA|VERSION)(?:-|$)")
_PHRASAL = re.compile(r"W?(?:NP|PP|ADVP|ADJP|IP|CP)(?:[-=;{]|$)")
_MAY_BE_SILENT = re.compile(r"(?:C|P|TO|CONJ|W(?:NP|PP|ADVP|ADJP|QP|XP))(?:[-=]|$)")
_STARRED = re.compile(r"\*(?:\S+\*)?(?:[-=]\d+)*")
_TRACE = re.compile(r"\*(?:T|ICH|EXP|RNR|PPA|PRO)\*-\d+")
_EMPHASISED = re.compile(r"\*(?!(?:pro|con|exp|arb)\*)[A-Za-z][a-z]+\*")
_SYMBOL_TAGS = frozenset({"SYM", "NFP", "PU", "PUNC", "LS", ".", ",", ":"})
_TO_PARENTHESES, _TO_BRACES = str.maketrans("{}", "()"), str.maketrans("()", "{}")


@lru_cache(maxsize=1 << 14)
def bare_label(label: str) -> str:
    """A phrase's label without function tags, indices or morphology.

    >>> [bare_label(label) for label in ("NP-SBJ-1", "PP;*SBJ*", "NP[case=ga]")]
    ['NP', 'PP', 'NP[case=ga]']
    """
    found = _BARE.match(_with_parentheses(label))
    return found[0] if found else ""


def bare_tag(tag: str) -> str:
    """A word's tag without SPMRL's `##morphology##`."""
    return _with_parentheses(tag.partition("##")[0] or tag)


def _with_parentheses(label: str) -> str:
    return label.translate(_TO_PARENTHESES) if "/" in label or "\\" in label else label


def with_braces(label: str) -> str:
    """A category as one token. evalb would cut a label short at the hyphen of `-LRB-`."""
    return label.translate(_TO_BRACES)


@lru_cache(maxsize=1 << 14)
def is_markup(label: str) -> bool:
    """Whether this node holds an editor's remark, such as a page number, and not language."""
    return bool(_MARKUP.match(label))


def is_empty_element(tag: str, token: str, has_id: bool = False) -> bool:
    """Whether a leaf is a trace or the like, and not a word.

    Treebanks in CorpusSearch's style give each tree an `(ID ...)` node and have no `-NONE-` tag.
    They mark these with stars or a zero alone.

    >>> [is_empty_element(*leaf, True) for leaf in [("C", "0"), ("VB", "*"), ("NP", "*pro*")]]
    [True, True, True]
    >>> [is_empty_element(*leaf, True) for leaf in [("CD", "0"), ("SYM", "*"), ("UH", "*sigh*")]]
    [False, False, False]
    """
    if tag.startswith(EMPTY) or _TRACE.fullmatch(token):  # CHILDES has -NONE-A-PASS- and the like
        return True
    if token[0] not in "*0":
        return False
    if token == "0":
        return bool(_MAY_BE_SILENT.match(tag))
    if not _STARRED.fullmatch(token):
        return False
    is_word = not has_id or tag in _SYMBOL_TAGS or _EMPHASISED.fullmatch(token)
    return bool(_PHRASAL.match(tag)) or not is_word
