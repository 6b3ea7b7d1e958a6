"""Attach adverbs where CCGbank has them, whatever the treebank's habit."""

from ccg_rnng.conversion.phrase import NO_TAGS, Phrase
from ccg_rnng.conversion.tables import NOUNS, WORDS

_ADVERBS = ("ADVP", "RB")


def place_adverbs(phrase: Phrase) -> None:
    children = phrase.children
    for at in range(len(children) - 1, -1, -1):
        child, following = children[at], children[at + 1] if at + 1 < len(children) else None
        words = [each.word.lower() for each in child.children]
        if child.label == "CONJP" and words in (["but", "not"], ["and", "not"]):
            children[at : at + 1] = child.children
        elif words[:1] == ["the"] and _is_correlative(child, phrase):
            child.label, child.tags = "ADVP", NO_TAGS
            child.children[0].add_tag("BASE")
            child.group(1, 2, "ADJP").add_tag("CLR")
        elif _is_latin_preposition(child) and not _is_before_noun(phrase, at):
            child.label, child.children[0].label = "PP", "IN"
            child.group(1, 2, "NP")
            child.add_tag("ADV")
        elif at and following and _modifies_next(phrase, children[at - 1], child, following):
            following.children.insert(0, children.pop(at))


def _is_correlative(phrase: Phrase, parent: Phrase) -> bool:
    """Whether it opens either half of "the more we eat, the fatter we get"."""
    is_pair = len(phrase.children) == 2 and phrase.children[1].first_leaf.label in ("JJR", "RBR")
    is_loose = phrase.label != "NP" and not phrase.tags & {"PRD", "FRONTED", "SBJ"}
    return (
        is_pair and is_loose and parent.label in ("S", "SBAR") and phrase is not parent.children[-1]
    )


def _is_latin_preposition(phrase: Phrase) -> bool:
    """As in "in vitro"."""
    words = phrase.children
    is_pair = phrase.label in ("ADVP", "ADJP") and len(words) == 2 and words[1].label == "FW"
    return is_pair and words[0].word.lower() in ("in", "ex")


def _is_before_noun(phrase: Phrase, at: int) -> bool:
    is_modifier = phrase.label in ("N", "ADJP", "UCP")
    return is_modifier or any(each.label in NOUNS for each in phrase.children[at + 1 :])


def _modifies_next(parent: Phrase, previous: Phrase, adverb: Phrase, following: Phrase) -> bool:
    if adverb.label not in _ADVERBS or adverb.trace or not following.children:
        return False
    if any(child.label in ("CC", "CONJP", following.label) for child in following.children):
        return False
    if following.label == "VP":  # "to boldly go", "genes newly found"
        return previous.label == "TO" or parent.label == "NP"
    is_focusing = adverb.first_word in WORDS["focusing_adverbs"] and len(adverb.children) < 2
    return following.label == "PP" and is_focusing and "PRD" not in following.tags
