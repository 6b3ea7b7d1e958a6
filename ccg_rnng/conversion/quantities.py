"""Give quantifiers, sums of money, dates and ranges the structure that CCGbank gives them."""

from ccg_rnng.conversion.phrase import Phrase
from ccg_rnng.conversion.tables import WORDS

_NUMBERS = ("CD", "QP")
_DATES = ("month CD", "month , CD", "month CD CD", "month CD , CD", "CD month CD", "CD month , CD")
_MODIFIERS = ("QP", "N", "ADJP", "ADVP")


def open_quantity(phrase: Phrase) -> None:
    """MASC makes one modifier of "some of" and of "a few". CCGbank has an NP and a determiner."""
    for at, modifier in enumerate(phrase.children[:-1]):
        if modifier.label not in _MODIFIERS or len(modifier.children) < 2:
            continue
        if modifier.children[-1].word.lower() == "of":
            _open_partitive(phrase, at)
            return
        if not at and (end := _end_of_article(modifier.children)):
            phrase.children[:0] = modifier.children[:end]
            del modifier.children[:end]
            return


def _open_partitive(phrase: Phrase, at: int) -> None:
    children, quantity = phrase.children, phrase.children[at].children
    phrase.group(at + 1, len(children), "NP")
    children.insert(at + 1, quantity.pop())
    children[at + 1].label = "IN"
    phrase.group(at + 1, at + 3, "PP")
    if quantity[-1].label == "RB":  # "kind of"
        quantity[-1].label = "NN"
    if quantity[-1].label not in _NUMBERS:
        children[at : at + 1] = quantity


def _end_of_article(modifier: list[Phrase]) -> int:
    """Zero if there is none, or if it belongs to only a part of the modifier."""
    if any(each.label in ("CC", "IN", "POS", "TO") for each in modifier):
        return 0
    words = (each.word.lower() for each in modifier[:-1])
    return next((end for end, word in enumerate(words, 1) if word in ("a", "an", "the")), 0)


def flatten_date(phrase: Phrase) -> None:
    """A date with a year is a compound that the year heads, however the treebank brackets it."""
    if phrase.first_leaf.word not in WORDS["months"] and phrase.first_leaf.label != "CD":
        return
    words = [word for child in phrase.children for word in child.children or [child]]
    shape = " ".join("month" if word.word in WORDS["months"] else word.label for word in words)
    if shape in _DATES and len(words[-1].word) == 4:
        phrase.children = words
        words[-1].add_tag("BASE")
        for word in words:
            word.label = "NN" if word.label == "CD" else word.label


def group_money_and_dates(phrase: Phrase) -> None:
    """A currency sign takes its number, and a month its day. The pair may modify a noun."""
    children = phrase.children
    for at in range(len(children) - 1, 0, -1):
        unit, number = children[at - 1], children[at]
        if number.label not in _NUMBERS or "AMOUNT" in number.tags:
            continue
        is_date = unit.word in WORDS["months"] and 0 < len(number.word) < 3
        if is_date or unit.label == "$":
            end = at + 1
            while not is_date and end < len(children) and children[end].label == "CD":
                end += 1
            phrase.group(at, end, "QP").add_tag("AMOUNT")
            whole = phrase.group(at - 1, at + 1, "N" if is_date else "QP")
            if len(children) == 1:
                phrase.children = whole.children


def structure_quantity(phrase: Phrase) -> None:
    """Find the units of a QP: "more than", "at least", a sum of money, or the end of a range."""
    group_money_and_dates(phrase)
    children = phrase.children
    words = [child.word.lower() for child in children]
    for at in range(len(children) - 2, -1, -1):
        if words[at] in WORDS["comparatives"] and words[at + 1] == "than" and len(children) > 2:
            phrase.group(at, at + 2, "THAN")
        elif words[at] == "at" and words[at + 1] in ("least", "most") and len(children) > 2:
            phrase.group(at, at + 2, "ADVP")
        elif at and words[at] in WORDS["ranges"] and children[at - 1].label in _NUMBERS:
            if len(children) - at > 2:
                structure_quantity(phrase.group(at + 1, len(children), "QP"))
            children[at].mark = ""
            phrase.group(at, at + 2, "RANGE")
