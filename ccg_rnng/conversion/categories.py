"""From the words up, find the category that each phrase has as a complement or a root."""

from ccg_rnng.ccg.category import Atom, Category
from ccg_rnng.conversion.atoms import NP, PP, N, S, clause, is_predicate, predicate
from ccg_rnng.conversion.phrase import Phrase, Role
from ccg_rnng.conversion.roles import assign_roles
from ccg_rnng.conversion.tables import CATEGORIES, CLAUSES, FEATURES, VERBS, WH, WORDS

_NUMBER, _THERE, _EXPLETIVE = Atom("N", ["num"]), Atom("NP", ["thr"]), Atom("NP", ["expl"])
_OF_WORD = {
    **{tag: predicate(FEATURES.get(tag, "dcl")) for tag in (*VERBS, "TO")},
    **CATEGORIES,
    "EX": _THERE,
}


def annotate(phrase: Phrase) -> None:
    """Give the phrase, and all within it, a head, roles, a category and any gap."""
    children = phrase.children
    # A right-node-raised phrase goes first, since its gaps take their category from it.
    for child in sorted(children, key=lambda child: child.role is not Role.SHARED):
        if child.children:
            annotate(child)
        elif child.filler:
            child.category = child.gap = child.filler.sought
        elif category := child.gap or _OF_WORD.get(child.label):
            child.category = category
    if phrase.is_coordination:
        phrase.head = children[0]
        is_nominal = phrase.label in ("NP", "N")
        phrase.category = CATEGORIES.get(phrase.label, NP) if is_nominal else children[0].category
    else:
        assign_roles(phrase)
        phrase.category = _category(phrase)
    for child in children:
        if child.gap:
            _pass_gap(phrase, child.gap)


def _pass_gap(phrase: Phrase, gap: Category) -> None:
    if any(child.role in (Role.TOPIC, Role.SHARED) for child in phrase.children):
        return
    if phrase.binds_gap:
        phrase.bound_gap = gap
    else:
        phrase.gap = gap


def _category(phrase: Phrase) -> Category:
    label, head = phrase.label, phrase.head
    assert head
    if "EXPLETIVE" in phrase.tags:
        return _EXPLETIVE
    if "AMOUNT" in phrase.tags:
        return _NUMBER
    if label == "NP":
        return head.category if head.category in (_THERE, _EXPLETIVE) else NP
    if label == "VP":
        return _verb_phrase(phrase, head)
    if label in CLAUSES:
        return _clause(phrase, head)
    if label == "SBAR":
        return _subordinate(phrase, head)
    if head.word in ("at", "At"):
        for complement in phrase.complements:
            if complement.tag in ("JJS", "RBS"):
                complement.category = predicate("asup")
    if label in CATEGORIES:
        return CATEGORIES[label]
    return NP if label in WH or head.mark or label == "QP" else head.sought


def _verb_phrase(phrase: Phrase, head: Phrase) -> Category:
    _govern(head, phrase.complements)
    if "PASSIVE" in phrase.tags and head.label in ("VBD", "VBN", "VB", "JJ"):
        return predicate("pss")
    if head.word.lower() == "been":
        return predicate("pt")
    return head.category if is_predicate(head.category) and head.label != "JJ" else predicate("dcl")


def _govern(verb: Phrase, complements: list[Phrase]) -> None:
    """An auxiliary settles the form of its verb phrase, which tags leave open or get wrong."""
    for complement in complements:
        if complement.has_subject_control and len(complements) > 1:
            verb.has_subject_control = True
        if complement.label != "VP" or not complement.tags.isdisjoint(("PRD", "FRONTED")):
            continue
        if complement.category not in (predicate("pss"), predicate("dcl")):
            continue
        word = verb.head_word.word.lower()
        if verb.label in ("MD", "TO") or word in WORDS["do"]:
            complement.category = predicate("b")
        elif word in WORDS["have"]:
            complement.category = predicate("pt")
        elif _is_passive(complement) or (word in WORDS["be"] | WORDS["get"] and word != "'s"):
            complement.category = predicate("pss")
        elif complement.head_word.tag == "VBN":
            complement.category = predicate("pt")
        if complement.filler:
            complement.gap = complement.filler.category = complement.category


def _is_passive(phrase: Phrase) -> bool:
    return "PASSIVE" in phrase.tags or bool(phrase.head and _is_passive(phrase.head))


def _clause(phrase: Phrase, head: Phrase) -> Category:
    complements = phrase.complements
    if head.label in VERBS:
        _govern(head, complements)
    if phrase.label == "SBARQ" and head.label not in CLAUSES:
        _ask_quantity(head)
        return clause("wq")
    subject = next((child for child in complements if "SBJ" in child.tags), None)
    if subject is None or head.label in CLAUSES:
        return head.sought
    if "CLF" in phrase.tags:
        subject.category = _EXPLETIVE
    elif subject.category is predicate("ng") or (
        is_predicate(subject.category) and "NOM" in subject.tags
    ):
        subject.add_tag("GERUND")
    if phrase.label == "SQ" and phrase.children.index(head) < phrase.children.index(subject):
        return clause("q")
    # A past tense that is tagged as a participle has no passive trace.
    is_mistagged = head.category is predicate("pss") and not phrase.tags and not _is_passive(head)
    if phrase.label == "SINV" or is_mistagged or not is_predicate(head.category):
        return clause("dcl")
    return head.category.target


def _ask_quantity(phrase: Phrase) -> None:
    """Direct questions follow Rimell and Clark (2008): "many" after "how" is NP/N, or NP."""
    for child in phrase.children:
        if child.word.lower() in ("many", "much") and child.role is Role.COMPLEMENT:
            child.category = NP / N if "DETERMINER" in phrase.tags else NP
        _ask_quantity(child)


def _subordinate(phrase: Phrase, head: Phrase) -> Category:
    if head.label in WH:
        is_free_relative = head.label == "WHNP" and not phrase.tags.isdisjoint(("NOM", "SBJ"))
        return NP if is_free_relative or head.first_word.endswith("ever") else clause("qem")
    for child in phrase.children:
        if child.label == "SINV" and child.head and child.head.word:
            child.category = clause("inv")
            child.head.add_tag("INVERTED")
    if "ECHO" in phrase.tags:
        return clause("dcl")
    if not head.word and head.label not in ("IN", "ADVP"):
        return head.sought
    word = head.first_word
    if word == "that":
        is_subjunctive = any(child.category is clause("b") for child in phrase.children)
        return clause("bem" if is_subjunctive else "em")
    if word in ("if", "though") and "INNER" in phrase.tags:
        return clause("poss")
    if word in ("whether", "if"):
        return clause("qem")
    if word == "for":
        return clause("for")
    return PP if phrase.tags & {"CLR", "PRD"} else S
