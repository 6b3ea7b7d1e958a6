"""Find the child that heads a phrase, which is the one that takes the others as arguments."""

from ccg_rnng.conversion.phrase import Phrase, Role
from ccg_rnng.conversion.tables import ADJUNCT_TAGS, ASIDES, CLAUSES, HEAD_RULES

_NOT_THE_PREDICATE = ADJUNCT_TAGS | {"SBJ", "TPC", "EXP"}
_MARKED_AS_HEAD = ("DETERMINER", "BASE")
# What could not be a modifier by itself.
_INTRODUCED = CLAUSES | {"NP", "FRAG", "VP", "ADJP", "N", "UCP", "QP", "CD", "NN", "NNP", "NNS"}


def find_head(phrase: Phrase) -> Phrase:
    children = phrase.children
    if phrase.label == "PRN" and is_introduced(children):
        return children[0]
    candidates = [
        child
        for child in children
        if not (child.mark or child.trace or child.role in (Role.TOPIC, Role.SHARED))
    ]
    if len(candidates) == 1:
        return candidates[0]
    if not candidates:
        return next((child for child in children if child.word), children[0])
    return _fixed_head(phrase, candidates) or _head_by_rule(phrase, _likely(phrase, candidates))


def is_introduced(children: list[Phrase]) -> bool:
    """Whether a bracket, dash or colon makes a modifier of what follows, and so heads it."""
    if children[0].mark not in ("LRB", ":"):
        return False
    content = next((child for child in children if not child.mark), children[0])
    if content.label == "PRN" and [each.label for each in content.children] == ["S"]:
        content = content.children[0]
    if content.label == "NP" and children[0].mark == "LRB":
        return True
    return content.label in _INTRODUCED and not (content.binds_gap or content.tags & ADJUNCT_TAGS)


def is_at_least(first: Phrase, last: Phrase) -> bool:
    return last.tag in ("JJS", "RBS") and first.word.lower() == "at"


def _fixed_head(phrase: Phrase, candidates: list[Phrase]) -> Phrase | None:
    """The head of a construction that an earlier step has built, or of a set phrase."""
    for at, child in enumerate(candidates):
        if child.tags and not child.tags.isdisjoint(_MARKED_AS_HEAD):
            return child
        if at and "AMOUNT" in child.tags:
            return candidates[at - 1]
    first, last = candidates[0], candidates[-1]
    if phrase.label == "THAN" or ("POSSESSIVE" in phrase.tags and last.label == "POS"):
        return last
    if phrase.label == "CONJP" and first.word.lower() in ("as", "rather", "instead", "along"):
        return last
    return first if phrase.label == "RANGE" or is_at_least(first, last) else None


def _likely(phrase: Phrase, candidates: list[Phrase]) -> list[Phrase]:
    """Those that function tags and punctuation do not rule out."""
    if phrase.label in CLAUSES:
        return [
            child
            for child in candidates
            if ("PRD" in child.tags or child.tags.isdisjoint(_NOT_THE_PREDICATE))
            and "FRONTED" not in child.tags
        ] or candidates
    if phrase.label == "FRAG":
        plain = [child for child in candidates if child.tags.isdisjoint(ADJUNCT_TAGS)] or candidates
        colon = next((at for at, each in enumerate(phrase.children) if each.mark == ":" and at), 0)
        before = [each for each in phrase.children[:colon] if each in plain]
        return [each for each in before if each.label not in ASIDES] or plain
    return candidates


def _head_by_rule(phrase: Phrase, candidates: list[Phrase]) -> Phrase:
    # A label with no rule is a word's tag, on a conjunct that holds the word and its modifiers.
    for from_right, labels in HEAD_RULES.get(phrase.label) or [(True, frozenset([phrase.label]))]:
        for child in reversed(candidates) if from_right else candidates:
            if child.label in labels or ("-PRD" in labels and "PRD" in child.tags):
                return child
    return next((child for child in candidates if child.label not in ASIDES), candidates[0])
