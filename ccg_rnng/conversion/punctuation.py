"""Put punctuation where CCGbank has it, whatever the treebank's habit."""

from ccg_rnng.conversion.phrase import Phrase
from ccg_rnng.conversion.tables import CLAUSES, COMPLEMENT_TAGS, NOUNS, VERBS

_SEPARATORS = frozenset({",", ";", ":", "."})


def move_punctuation(phrase: Phrase) -> None:
    """Lift separators from the edges of phrases, and bring each bracket to its partner's level."""
    has_loose_marks = False
    for child in phrase.children:
        if child.children:
            move_punctuation(child)
            has_loose_marks |= bool(child.children[0].mark or child.children[-1].mark)
        elif child.mark == "RRB":
            has_loose_marks = True
    if has_loose_marks:
        phrase.children = [part for child in phrase.children for part in _without_edges(child)]
        if _unclosed(phrase.children) < 0:
            _lower_brackets(phrase)


def _unclosed(sisters: list[Phrase]) -> int:
    marks = [sister.mark for sister in sisters]
    return marks.count("LRB") - marks.count("RRB")


def _without_edges(phrase: Phrase) -> list[Phrase]:
    """The phrase, between the marks that it gives up."""
    inside = phrase.children
    if not inside or (phrase.label == "PRN" and inside[0].mark == ":"):
        return [phrase]
    before: list[Phrase] = []
    after: list[Phrase] = []
    while inside and _is_loose(inside[0], inside):
        before.append(inside.pop(0))
    while inside and _is_loose(inside[-1], inside):
        after.insert(0, inside.pop())
    return before + (inside if all(each.mark for each in inside) else [phrase]) + after


def _is_loose(edge: Phrase, sisters: list[Phrase]) -> bool:
    return edge.mark in _SEPARATORS or (edge.mark in ("LRB", "RRB") and _unclosed(sisters) != 0)


def _lower_brackets(phrase: Phrase) -> None:
    """A closing bracket joins an opening one on the right edge of the phrase before it."""
    kept: list[Phrase] = []
    for child in phrase.children:
        host = kept[-1] if kept and child.mark == "RRB" else child
        while host is not child and host.children and _unclosed(host.children) <= 0:
            host = host.children[-1]
        (host.children if host is not child and host.children else kept).append(child)
    phrase.children = kept


def group_brackets(phrase: Phrase) -> None:
    """Make a parenthetical of what stands in brackets, unless the phrase needs it."""
    children, opened = phrase.children, []
    at = 0
    while at < len(children):
        if children[at].mark == "LRB":
            opened.append(at)
        elif children[at].mark == "RRB" and opened and _is_aside(phrase, start := opened.pop(), at):
            aside, at = phrase.group(start, at + 1, "PRN"), start
            if len(aside.children) == 3 and aside.children[1].label == "PRN":
                aside.children[1:2] = aside.children[1].children
        at += 1


def _is_aside(phrase: Phrase, start: int, end: int) -> bool:
    before = [child for child in phrase.children[:start] if not child.mark]
    inside = [child for child in phrase.children[start:end] if not child.mark]
    if not before or not inside or before[-1].label in ("CC", "IN", "TO", "DT"):
        return False
    if phrase.label in ("NP", "N"):
        return inside[0].label != "CC"
    return not any(
        child.label in ("VP", "CC") or child.label in VERBS or child.tags & COMPLEMENT_TAGS
        for child in inside
    )


def group_parenthesis(phrase: Phrase) -> None:
    """Leave one phrase between the marks."""
    content = [child for child in phrase.children if not child.mark]
    if not content or (len(content) == 1 and content[0].label not in NOUNS | {"CD"}):
        return
    label = "FRAG"
    if any("SBJ" in child.tags for child in content):
        label = "S"
    elif any(child.label in CLAUSES for child in content):
        label = "FRAG"
    elif content[0].label == "NP" or all(child.word or child.label == "N" for child in content):
        label = "NP"
    phrase.group(phrase.children.index(content[0]), phrase.children.index(content[-1]) + 1, label)


def close_subject(clause: Phrase) -> None:
    """The comma that closes an aside within the subject belongs to the subject."""
    for at, subject in enumerate(clause.children[:-1]):
        if "SBJ" in subject.tags and clause.children[at + 1].mark == ",":
            if any(child.mark == "," for child in subject.children):
                clause.group(at, at + 2, subject.label).tags = subject.tags
            return
