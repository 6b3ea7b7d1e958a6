"""Give noun phrases the inner structure that the Penn Treebank leaves out."""

from ccg_rnng.conversion.phrase import Phrase
from ccg_rnng.conversion.quantities import group_money_and_dates
from ccg_rnng.conversion.tables import ADJUNCT_TAGS, DETERMINERS, NOUNS, PRONOUNS, WH, WORDS

_NOUN_PHRASES = ("NP", "WHNP")
_PREMODIFIERS = frozenset({"RB", "ADVP", "CC", "CONJP", "LST", "INTJ", "UH"})
_POSTMODIFIERS = frozenset({"PP", "WHPP", "VP", "RRC", "PRN", "ADVP", "NAC"})
_BARE = NOUNS | {"CD", "QP", "JJ"}
_IN_COMPOUND = _BARE | {"ADJP", "JJR", "JJS", "VBG", "VBN"}


def structure_noun_phrase(phrase: Phrase) -> None:
    """Leave an NP over an NP and its modifiers, a determiner and an N, or an N alone."""
    children = phrase.children
    places = [at for at, child in enumerate(children) if not child.mark]
    if not places:
        return
    if children[places[-1]].label == "POS" and len(places) > 1:
        phrase.add_tag("POSSESSIVE")
        if len(places) > 2 or children[places[0]].label not in _NOUN_PHRASES:
            structure_noun_phrase(phrase.group(0, places[-1], "NP"))
        return
    start, end = places[0], _end_of_base(children, places)
    if _has_head([child for child in children[start:end] if not child.mark]):
        _join_close_apposition(phrase)
        _lower_complement(phrase)
    elif start or end < len(children):
        _structure_base(phrase.group(start, end, phrase.label))
    else:
        _structure_base(phrase)
    if phrase.tags or phrase.label == "WHNP":
        _lower_modifiers(phrase)


def _end_of_base(children: list[Phrase], places: list[int]) -> int:
    """Where the modifiers of the whole NP begin."""
    count = len(places)
    while count > 1 and _modifies_whole(children[places[count - 1]], children[places[count - 2]]):
        count -= 1
    end = places[count - 1] + 1
    if end < len(children) and children[end].mark in ("RQU", "RRB"):  # it stays with its partner
        end += any(child.mark in ("LQU", "LRB") for child in children[places[0] : end])
    return end


def _modifies_whole(child: Phrase, previous: Phrase) -> bool:
    if child.label == "SBAR":
        first = child.children[0] if child.is_coordination else child
        is_relative = "RELATIVE" in first.tags or any(
            each.label in WH for each in first.children[:1]
        )
        return is_relative or bool(child.tags & ADJUNCT_TAGS) or previous.label not in NOUNS
    return child.label in _POSTMODIFIERS or (previous.label == "PRP" and child.label not in NOUNS)


def _has_head(base: list[Phrase]) -> bool:
    """Whether an NP or a pronoun heads the phrase, so that it needs no N."""
    first = next((child for child in base if child.label not in _PREMODIFIERS), base[0])
    is_whole = first.label in _NOUN_PHRASES or "NOM" in first.tags
    if first is base[-1]:
        return is_whole or first.label in PRONOUNS
    if "POSSESSIVE" in first.tags or any(child.label in NOUNS for child in base):
        return False
    return is_whole or first.label == "PRP"


def _structure_base(phrase: Phrase) -> None:
    children = phrase.children
    start = 0
    for at, child in enumerate(children[:-1]):
        if child.label in DETERMINERS or "POSSESSIVE" in child.tags:
            start = at + 1
        elif child.label in NOUNS:
            break
    if start:
        children[start - 1].add_tag("DETERMINER")
    elif len(children) > 1 and children[0].label in ("PDT", "CC", "CONJP", "LST"):
        _structure_base(phrase.group(1, len(children), "NP"))
        return
    if len(children) - start > 1 or children[start].label != "N":
        structure_nominal(phrase.group(start, len(children), "N"))


def split_place(phrase: Phrase) -> None:
    """CCGbank has "Lyon, France" as two NPs in apposition."""
    commas = [at for at, child in enumerate(phrase.children) if child.mark == ","]
    if len(commas) != 1 or not 0 < commas[0] < len(phrase.children) - 1:
        return
    names = [child for child in phrase.children if child.mark != ","]
    words = [word for name in names for word in (name.children if name.label == "N" else [name])]
    if all(word.label == "NNP" for word in words) and words[-1].word not in WORDS["name_endings"]:
        phrase.group(commas[0] + 1, len(phrase.children), "NP")
        phrase.group(0, commas[0], "NP")


def structure_conjoined_nouns(phrase: Phrase) -> None:
    """Bare nouns are conjoined as Ns. Beside a whole NP, each is an NP itself."""
    children = phrase.children
    bare = [at for at, child in enumerate(children) if child.label in _BARE]
    if any(child.label in _NOUN_PHRASES or child.label in PRONOUNS for child in children):
        for at in bare:
            _structure_base(phrase.group(at, at + 1, "NP"))
    elif bare:
        phrase.group(0, len(children), "N").is_coordination = True
        phrase.is_coordination = False


def structure_nominal(phrase: Phrase) -> None:
    """Within an N, an inner NP is only a compound, and a parenthesis goes with the word before."""
    children = phrase.children
    is_before_noun = False
    for at in range(len(children) - 1, -1, -1):
        child = children[at]
        if child.label == "NP":
            child = children[at] = bare_nominal(child) or child
        if _is_compound(child):
            children[at : at + 1] = child.children
        elif child.label == "ADJP" and all(each.label == "ADJP" for each in child.children):
            children[at : at + 1] = child.children or [child]
        is_before_noun = is_before_noun or children[at].label in NOUNS
        has_aside = at + 2 < len(children) and children[at + 1].label == "PRN"
        if has_aside and is_before_noun and not child.mark and children[-1].label != "PRN":
            phrase.group(at, at + 2, "N")
    if len(children) > 1:
        group_money_and_dates(phrase)
        _group_numbered(phrase)


def _group_numbered(phrase: Phrase) -> None:
    """In "type 2 cells", the number modifies the noun before it."""
    children = phrase.children
    for at in range(len(children) - 3, -1, -1):
        if [each.tag for each in children[at : at + 2]] == ["NN", "CD"]:
            phrase.group(at, at + 2, "N").add_tag("NUMBERED")


def _is_compound(phrase: Phrase) -> bool:
    """Whether it is only a noun with modifiers before it, whose bracket CCGbank would not have."""
    if phrase.label != "N" or phrase.is_coordination or "NUMBERED" in phrase.tags:
        return False
    return bool(phrase.children) and all(
        child.label in _IN_COMPOUND and not child.tags for child in phrase.children
    )


def bare_nominal(phrase: Phrase) -> Phrase | None:
    """An NP as an N, if it has no determiner."""
    if phrase.label != "NP" or not phrase.children:
        return None
    first, *rest = phrase.children
    if first.label == "N" and not rest:
        return first
    parts = [bare_nominal(first)]
    parts += [
        bare_nominal(each) if phrase.is_coordination and each.children else each for each in rest
    ]
    if not all(parts):
        return None
    nominal = Phrase("N", [part for part in parts if part])
    nominal.is_coordination = phrase.is_coordination
    return nominal


def _join_close_apposition(phrase: Phrase) -> None:
    """CCGbank has "the poet Burns" as one compound, which the name heads."""
    if len(phrase.children) < 2 or phrase.children[1].label != "NP":
        return
    first, second = phrase.children[:2]
    if first.label == "NP" and first.children and not second.tags and not first.is_coordination:
        description, name = first.children[-1], bare_nominal(second)
        if name and description.label == "N" and description.children[-1].label in NOUNS:
            words = [description] if description.is_coordination else description.children
            first.children[-1] = Phrase("N", [*words, name])
            del phrase.children[1]


def _lower_complement(phrase: Phrase) -> None:
    """In "the fact that", the noun takes the clause, wherever the treebank attaches it."""
    if len(phrase.children) < 2 or not phrase.children[0].children:
        return
    nominal, clause = phrase.children[0].children[-1], phrase.children[1]
    if nominal.label != "N" or not nominal.children or nominal.is_coordination:
        return
    is_content = clause.label == "SBAR" and clause.first_word in ("that", "whether")
    if is_content and not _modifies_whole(clause, nominal.children[-1]):
        nominal.children.append(phrase.children.pop(1))


def _lower_modifiers(phrase: Phrase) -> None:
    """In "which city in Peru" and "the day before", the determiner heads the whole."""
    is_adverbial = "PRD" not in phrase.tags and not phrase.tags.isdisjoint(ADJUNCT_TAGS)
    inner, *modifiers = phrase.children
    if (phrase.label == "WHNP" or is_adverbial) and modifiers and len(inner.children) == 2:
        determiner, nominal = inner.children
        if "DETERMINER" in determiner.tags and modifiers[-1].label != "WHPP":
            nominal.add_tag("BASE")
            phrase.children = [determiner, Phrase("N", [nominal, *modifiers])]
