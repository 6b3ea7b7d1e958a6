"""Class each child of a phrase as its head, a complement, an adjunct or punctuation."""

from ccg_rnng.conversion.atoms import S
from ccg_rnng.conversion.heads import find_head, is_at_least, is_introduced
from ccg_rnng.conversion.phrase import Phrase, Role
from ccg_rnng.conversion.tables import (
    ADJUNCT_TAGS,
    ASIDES,
    CLAUSES,
    COMPLEMENT_TAGS,
    COMPLEMENTS,
    VERBS,
    WORDS,
)

_ALWAYS_COMPLEMENTS = ("SBJ", "FRONTED", "AMOUNT", "CLEFT", "QUOTED")
_TAKE_ONE_OBJECT = frozenset({"PP", "WHPP", "SBAR", "SBARQ", "RANGE", "WHADJP", "WHADVP"})
_ADVERBIAL = ADJUNCT_TAGS - {"ADV", "VOC"}


def assign_roles(phrase: Phrase) -> None:
    head = phrase.head = find_head(phrase)
    is_after_head = has_marks = False
    for child in phrase.children:
        if child is head:
            child.role, is_after_head = Role.HEAD, True
        elif child.mark:
            child.role, has_marks = Role.PUNCTUATION, True
        elif child.role is Role.ADJUNCT and _is_complement(child, phrase, head, is_after_head):
            child.role = Role.COMPLEMENT
    if has_marks and len(phrase.children) > 2:
        _group_asides(phrase, head)


def _is_complement(child: Phrase, parent: Phrase, head: Phrase, is_after_head: bool) -> bool:
    label, tags = parent.label, child.tags
    if child.gap and _is_parasitic(child, parent):
        return False
    if child.gap:  # so that composition can reach it. Only an NP is raised over its modifier.
        return not (is_after_head and label == head.label == "NP" and child.label == "PP")
    if tags:
        if not tags.isdisjoint(_ALWAYS_COMPLEMENTS):
            return True
        if tags & COMPLEMENT_TAGS and label not in ("NP", "FRAG") and "TPC" not in tags:
            return is_after_head or label in CLAUSES
    if "DETERMINER" in head.tags:
        return is_after_head and child.label == "N"
    if head.mark or head.label == "POS" or label == "THAN":
        return True
    if child.label in ASIDES:
        return False
    if not is_after_head:
        return child.label == "NP" and _is_measure(child, label)
    if is_at_least(head, child):
        return True
    if label in ("WHADJP", "WHADVP") and head.first_word not in ("how", "however"):
        return False
    if label in _TAKE_ONE_OBJECT and head.label != label and head.label not in CLAUSES:
        return child is _object(parent, head)
    return tags.isdisjoint(ADJUNCT_TAGS) and _is_selected(child, parent, head)


def _is_parasitic(child: Phrase, parent: Phrase) -> bool:
    """As in "filed _ without reading _", where an adjunct shares the gap of its verb phrase."""
    before = parent.children[: parent.children.index(child)]
    is_adjunct = parent.label == "VP" and child.label in ("PP", "SBAR", "S")
    return is_adjunct and any(each.gap is child.gap for each in before)


def _is_measure(phrase: Phrase, parent_label: str) -> bool:
    """As in "two years ago" and "six feet tall"."""
    if parent_label != "ADJP":
        return parent_label in ("ADVP", "PP", "SBAR")
    return phrase.first_leaf.tag in ("CD", "DT", "RB", "IN") or phrase.head_word.tag == "NNS"


def _object(parent: Phrase, head: Phrase) -> Phrase | None:
    """What a preposition, a complementiser or a wh-phrase takes."""
    after = parent.children[parent.children.index(head) + 1 :]
    after = [each for each in after if not (each.mark or each.label in ASIDES or each.label == "N")]
    if parent.label in ("SBAR", "SBARQ"):
        likely = [each for each in after if each.label in CLAUSES and not each.tags & ADJUNCT_TAGS]
    else:
        likely = [each for each in after if each.label in ("NP", "WHNP", "PP", "S", "SBAR")]
    return next(
        iter(likely or after or [each for each in parent.children if each.label == "N"]), None
    )


def _is_selected(child: Phrase, parent: Phrase, head: Phrase) -> bool:
    """Whether a phrase with no function tag is a complement of the head before it."""
    label = parent.label
    is_lexical = head.word or head.label in VERBS or (head.label == "N" and child.label == "SBAR")
    is_adjectival = label == head.label == "ADJP" and head.first_word not in ("so", "such", "too")
    if not is_lexical and not (is_adjectival and child.label != "NP"):
        return False
    if child.label not in COMPLEMENTS.get(label, ()):
        return False
    if child.category is S or (
        child.label == "PP" and child.first_word in WORDS["adjunct_prepositions"]
    ):
        return False  # only an adverbial clause is a bare S
    before = parent.children[: parent.children.index(child)]
    if before[-1].mark == "," and child.label == "SBAR" and child.first_word == "which":
        return False  # a relative clause about the whole event
    is_set_off = child.label in ("NP", "S") and before[-1].mark in (",", ":")
    return not (is_set_off and any(each.role is Role.COMPLEMENT for each in before))


def _group_asides(phrase: Phrase, head: Phrase) -> None:
    """A colon or a dash heads the aside that it opens, and a comma licenses a loose NP."""
    children = phrase.children
    head_at = children.index(head)
    for at in range(len(children) - 1, -1, -1):
        if at >= len(children) or children[at].role is not Role.ADJUNCT or children[at].gap:
            continue
        aside, start = children[at], at - 1
        if start > head_at and children[start].mark == "LQU":
            start -= 1
        is_placed = start > head_at or (start > 0 and aside.label == "PRN")
        if is_placed and is_introduced([children[start], aside]):
            opener = children[start]
            opener.role, aside.role = Role.HEAD, Role.COMPLEMENT
            phrase.group(start, at + 1, "PRN").head = opener
            head_at = children.index(head)
        elif (
            aside.label == "NP" and phrase.label not in ("NP", "N") and not aside.tags & _ADVERBIAL
        ):
            comma = at - 1 if at > head_at else at + 1
            if children[comma].mark == "," and comma != head_at:
                phrase.group(min(at, comma), max(at, comma) + 1, "LOOSE").head = aside
