"""Parts of speech, which a model learns if it is trained with `tagging`."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from ccg_rnng.settings import Settings
from ccg_rnng.tree import NO_TAG, Tree

_PENN_TAG = (
    r"CC|CD|DT|EX|FW|IN|JJ[RS]?|LS|MD|NNP?S?|PDT|POS|PRP\$?|RB[RS]?|RP|SYM|TO|UH|VB[DGNPZ]?"
    r"|WDT|WP\$?|WRB"
)
_FUNCTION_TAG = (
    "ADV|BNF|CLF|CLR|DIR|DTV|ETC|EXT|HLN|IMP|LGS|LOC|MNR|NOM|PRD|PRP|PUT|SBJ|SEZ|TMP|TPC|TTL"
    "|UNF|VOC"
)
# In other tag sets, what follows a hyphen is part of the tag, as the case is in IcePaHC's N-A.
_WITH_FUNCTION = re.compile(rf"^({_PENN_TAG})(?:-(?:{_FUNCTION_TAG})|[-=]\d+)+$")
_INDICES = re.compile(r"(?<=.)(?:[-=]\d+)+$")
_PENN_PHRASE = re.compile(
    r"((WH)?(ADJP|ADVP|NP|PP)|CONJP|FRAG|INTJ|LST|NAC|NML|NX|PRN|PRT|QP|RRC|UCP|VP"
    r"|S|SBARQ?|SINV|SQ)([-=].*)?"
)


def tag_of(leaf: Tree[Any], settings: Settings) -> str:
    return _bare(str(leaf.label if settings.grammar == "cfg" else leaf.notes.get("tag", NO_TAG)))


def learn_tags(
    trees: Sequence[Tree[Any]], settings: Settings, known: Sequence[str] = ()
) -> list[str]:
    """The `known` tags, then the trees' others. If the words have none, there is only `NO_TAG`."""
    if not settings.tagging:
        return []
    seen = {tag_of(leaf, settings) for tree in trees for leaf in tree.leaves} - {NO_TAG}
    tags = list(dict.fromkeys([*known, *sorted(seen)]))
    dropped = set(stray_tags(tags)) - set(range(len(known)))
    return [tag for i, tag in enumerate(tags) if i not in dropped] or [NO_TAG]


def stray_tags(tags: Sequence[str]) -> list[int]:
    """The numbers of those that are no part of speech. Treebanks have a few by mistake.

    >>> stray_tags(["DT", "CC-1", "NNP", "RB-TMP-TMP", "SBAR"]), stray_tags(["N-A", "NP", "-LRB-"])
    ([1, 3, 4], [])
    """
    is_penn = {"DT", "NNP"} <= set(tags)  # elsewhere, NP is a proper noun or a pronoun
    return [
        i
        for i, tag in enumerate(tags)
        if tag != _bare(tag) or (is_penn and _PENN_PHRASE.fullmatch(tag))
    ]


@lru_cache(maxsize=1 << 12)
def _bare(tag: str) -> str:
    return _INDICES.sub("", _WITH_FUNCTION.sub(r"\1", tag))
