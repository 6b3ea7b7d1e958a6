r"""The categories that frames demand of their key words.

A demand is a category in which the names below may stand. `S[any]` is a clause of any kind, `...`
at the end allows further arguments, and `|` parts alternatives.
"""

import re
from functools import cache

from ccg_rnng.ccg.category import Category, Functor

ABBREVIATIONS = {
    "VP": r"(S[any]\NP)",
    "DCL": r"(S[dcl]\NP)",
    "BARE": r"(S[b]\NP)",
    "TO": r"(S[to]\NP)",
    "ING": r"(S[ng]\NP)",
    "PSS": r"(S[pss]\NP)",
    "ADJ": r"(S[adj]\NP)",
    "ADV": r"((S\NP)\(S\NP))",
    "MOD": r"(NP\NP)",
}


@cache
def meets(category: Category, demand: str) -> bool:
    if "|" in demand:
        return any(meets(category, each) for each in demand.split("|"))
    if demand.endswith("...") and isinstance(category, Functor) and meets(category.result, demand):
        return True
    spelt = re.sub("[A-Z]+", lambda name: ABBREVIATIONS.get(name[0], name[0]), demand)
    pattern = re.escape(str(Category.parse(spelt.removesuffix("...")))).replace("any", r"\w+")
    return bool(re.fullmatch(pattern, str(category).replace("[nb]", "")))
