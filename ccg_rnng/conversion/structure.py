"""Reshape the tree until its brackets are those of the derivation, bar binarisation."""

from ccg_rnng.conversion.adverbs import place_adverbs
from ccg_rnng.conversion.clauses import join_clauses, join_verb_phrases, open_inversion
from ccg_rnng.conversion.coordination import group_conjuncts, is_separator
from ccg_rnng.conversion.nominals import (
    split_place,
    structure_conjoined_nouns,
    structure_nominal,
    structure_noun_phrase,
)
from ccg_rnng.conversion.phrase import Phrase
from ccg_rnng.conversion.punctuation import close_subject, group_brackets, group_parenthesis
from ccg_rnng.conversion.quantities import (
    flatten_date,
    group_money_and_dates,
    open_quantity,
    structure_quantity,
)
from ccg_rnng.conversion.tables import ADJUNCT_TAGS, CLAUSES, VERBS, WH, WORDS

_ADVERBS = ("ADVP", "RB")
_NEVER_SMALL = ADJUNCT_TAGS | {"TPC", "EXP", "SEZ"}


def restructure(phrase: Phrase) -> None:
    if len(phrase.children) > 1 and not phrase.is_coordination:
        place_adverbs(phrase)
        if first_step := _FIRST_STEPS.get(phrase.label):
            first_step(phrase)
    if phrase.label in ("NP", "WHNP") and len(phrase.children) > 1 and not phrase.is_coordination:
        open_quantity(phrase)
    elif phrase.label == "QP":  # so that "$5 and $7" conjoins whole sums
        group_money_and_dates(phrase)
    if len(phrase.children) > 2 and any(
        child.mark or is_separator(child) for child in phrase.children
    ):
        group_brackets(phrase)
        if phrase.label == "PRN":
            group_parenthesis(phrase)
        elif not phrase.is_coordination:
            group_conjuncts(phrase)
    for child in phrase.children:
        if child.children:
            restructure(child)
    if phrase.is_coordination:
        if phrase.label == "NP":
            structure_conjoined_nouns(phrase)
    elif step := _STEPS.get(phrase.label):
        step(phrase)


def _open_small_clause(phrase: Phrase) -> None:
    """In "saw him leave" and "with him gone", the subject and the predicate are both arguments."""
    for at, clause in enumerate(phrase.children):
        if at and clause.label in ("S", "SINV") and _is_small(clause, phrase):
            for child in clause.children:
                if child.label == "VP" or "PRD" in child.tags:
                    child.add_tag("PRD")
                    child.binds_gap = clause.binds_gap
                    child.has_subject_control = clause.has_subject_control
                elif "SBJ" in child.tags:
                    child.tags = child.tags - {"SBJ"} | {"CLR"}
            phrase.children[at : at + 1] = clause.children
            return


def _is_small(clause: Phrase, parent: Phrase) -> bool:
    if clause.tags & _NEVER_SMALL or parent.children[0].label in WH:
        return False
    verb = next((child for child in clause.children if child.label == "VP"), None)
    if verb is None:
        return any("PRD" in child.tags for child in clause.children)
    if not any("SBJ" in child.tags for child in clause.children):
        return False
    while inside := [each for each in verb.children if not (each.mark or each.label in _ADVERBS)]:
        verb = inside[0]
    is_subjunctive = parent.label == "SBAR" and verb.label == "VB"
    return verb.label in ("TO", "VB", "VBG", "VBN") and not is_subjunctive


def _structure_prepositional(phrase: Phrase) -> None:
    """In "because of it" the first word takes a PP. In "such as it" it only modifies one."""
    _open_small_clause(phrase)
    first, *rest = phrase.children
    if len(first.children) == 1 and first.first_word in WORDS["complex_prepositions"]:
        first = phrase.children[0] = first.children[0]
    if not first.word or first.mark or not rest:
        return
    is_flat = len(rest) > 1 and rest[0].label in ("IN", "TO")
    if is_flat:
        phrase.group(1, len(phrase.children), "PP")
    if is_flat or rest[0].label == "PP":
        if first.label in VERBS or first.first_word in WORDS["complex_prepositions"]:
            first.label = "IN"
        elif first.first_word in ("such", "rather"):
            first.label = "RB"


def _structure_subordinate(phrase: Phrase) -> None:
    """In "so that" and "as if", the first word takes the clause that the second opens."""
    _open_small_clause(phrase)
    children = phrase.children
    if len(children) < 3 or not (children[0].word and children[1].word):
        return
    if children[1].label == "NN":  # "in order to", "in case"
        children[0].add_tag("BASE")
        children[1].label = "N"
        children[1].add_tag("CLR")
        if children[2].word:
            phrase.group(2, len(children), "SBAR")
    elif children[1].first_word in ("that", "if", "though") and not _is_adverb(children[0]):
        children[0].label = "IN"
        phrase.group(1, len(children), "SBAR").add_tag("INNER")


def _is_adverb(word: Phrase) -> bool:
    """As in "even if"."""
    return word.label == "RB" and word.first_word not in ("so", "now")


def _structure_clause(phrase: Phrase) -> None:
    if len(phrase.children) > 2:
        close_subject(phrase)
    if "CLF" in phrase.tags:
        _mark_cleft(phrase)
    if phrase.label == "SINV":
        open_inversion(phrase)
    if phrase.label == "SQ":
        _lower_adverbs(phrase)


def _mark_cleft(phrase: Phrase) -> None:
    """In "it was Kim who left", the copula takes the relative clause."""
    for child in phrase.children:
        if child.label == "VP":
            _mark_cleft(child)
        elif child.label == "SBAR" and child.tags.isdisjoint(ADJUNCT_TAGS):
            child.add_tag("CLEFT")


def _lower_adverbs(question: Phrase) -> None:
    """In "has she ever left", the adverb modifies what follows it."""
    children = question.children
    for at in range(len(children) - 2, 1, -1):
        adverb, predicate = children[at : at + 2]
        is_predicate = predicate.label in ("VP", "ADJP") and predicate.children
        if adverb.label in _ADVERBS and "PRD" not in adverb.tags and is_predicate:
            question.group(at, at + 2, predicate.label).tags = predicate.tags
            predicate.add_tag("BASE")


def _open_date_or_place(phrase: Phrase) -> None:
    flatten_date(phrase)
    split_place(phrase)


def _conjoin_or_not(phrase: Phrase) -> None:
    """In "whether or not", both words are complementisers."""
    if [child.word.lower() for child in phrase.children[:3]] == ["whether", "or", "not"]:
        phrase.children[0].label = phrase.children[2].label = "IN"


# What comes before the conjuncts are found, and what comes after the children are done.
_FIRST_STEPS = {
    "VP": join_verb_phrases,
    "SBAR": _conjoin_or_not,
    "NP": _open_date_or_place,
    "N": flatten_date,
    **dict.fromkeys(["S", "SINV", "UCP", "FRAG"], join_clauses),
}
_STEPS = {
    "NP": structure_noun_phrase,
    "WHNP": structure_noun_phrase,
    "N": structure_nominal,
    "ADJP": group_money_and_dates,
    "QP": structure_quantity,
    "VP": _open_small_clause,
    "PP": _structure_prepositional,
    "SBAR": _structure_subordinate,
    **dict.fromkeys(CLAUSES, _structure_clause),
}
