"""Turn each empty element into a gap, a feature or a function tag, or drop it.

Afterwards the only empty elements are gaps: arguments that are missing from their place, which
type raising and composition will carry up to the phrase that `binds_gap`.
"""

from ccg_rnng.conversion.atoms import NP, PP, clause, predicate
from ccg_rnng.conversion.clauses import is_main_clause, lone_verb_phrase
from ccg_rnng.conversion.cleaning import Sentence
from ccg_rnng.conversion.phrase import Phrase, Role
from ccg_rnng.conversion.tables import (
    ADJUNCT_TAGS,
    CLAUSES,
    COMPLEMENT_TAGS,
    FINITE,
    RELATIVE_PRONOUNS,
    VERBS,
    WH,
)


def resolve_traces(sentence: Sentence) -> None:
    # Null wh-words go last, since their traces must find them in place.
    for empty in sorted(sentence.empty_elements, key=lambda empty: empty.trace == "0"):
        antecedent = sentence.antecedents.get(empty.index)
        if empty.trace in ("*", "*PRO*"):
            _passive_or_control(empty, antecedent)
        elif antecedent and empty.trace == "*T*":
            _extraction(empty, antecedent)
        elif antecedent and empty.trace == "*RNR*":
            _right_node_raising(empty, antecedent)
        elif antecedent and empty.trace == "*EXP*":
            antecedent.add_tag("EXP")
            empty.parent.add_tag("EXPLETIVE")
        elif antecedent and empty.trace == "*ICH*":
            _extraposition(empty, antecedent)
        elif empty.trace == "0" and empty.label in WH:
            empty.parent.add_tag("RELATIVE")
        if not empty.gap:
            empty.detach()
    for empty in sentence.empty_elements:
        if empty.gap:
            _replace_empty_parents(empty)
    _add_missing_quotations(sentence.root)


def _add_missing_quotations(phrase: Phrase) -> None:
    """A parenthetical such as "I think" lacks the clause around it, with or without a trace."""
    for child in phrase.children:
        if child.children:
            _add_missing_quotations(child)
        if phrase.label == "PRN" and child.label in ("S", "SINV") and not child.binds_gap:
            is_bracketed = any(each.mark == "LRB" for each in phrase.children)
            if is_main_clause(child) and not is_bracketed and (host := lone_verb_phrase(child)):
                gap = Phrase("S", [])
                gap.trace, gap.gap, child.binds_gap = "*T*", clause("dcl"), True
                verb = next(at for at, each in enumerate(host.children) if each.label in VERBS)
                host.children.insert(verb + 1, gap)


def _replace_empty_parents(gap: Phrase) -> None:
    """A phrase that holds nothing but a gap is that gap."""
    while len(gap.parent.children) == 1 and not gap.parent.binds_gap:
        sisters = gap.parent.parent.children
        sisters[sisters.index(gap.parent)] = gap
        gap.parent = gap.parent.parent


def _is_argument(trace: Phrase) -> bool:
    return bool(trace.tags & {"PRD", "CLR"}) or trace.tags.isdisjoint(ADJUNCT_TAGS)


def _passive_or_control(trace: Phrase, antecedent: Phrase | None) -> None:
    parent = trace.parent
    if "SBJ" in trace.tags:
        parent.has_subject_control = bool(antecedent and "SBJ" in antecedent.tags)
    elif parent.label == "VP":
        parent.add_tag("PASSIVE")
    elif parent.label == "PP" and parent.parent.label == "VP" and trace.label == "NP":
        # In "was laughed at", the verb takes a PP that lacks its object.
        trace.gap, parent.binds_gap = NP, True
        parent.add_tag("CLR")
        parent.parent.add_tag("PASSIVE")


def _extraposition(trace: Phrase, modifier: Phrase) -> None:
    modifier.add_tag("ICH")
    if modifier.first_leaf.tag in RELATIVE_PRONOUNS:
        modifier.first_leaf.has_subject_control = "SBJ" in trace.parent.tags


def _extraction(trace: Phrase, filler: Phrase) -> None:
    above = list(trace.ancestors())
    if filler in above:
        _parenthetical(trace, above[: above.index(filler)])
    elif filler.parent not in above:
        return
    elif filler.label in WH:
        _wh_movement(trace, filler, above[: above.index(filler.parent)])
    elif _is_argument(trace) and (trace.label not in ("PP", "ADVP") or "PRD" in trace.tags):
        is_inverted = filler.parent.label == "SINV"
        if trace.label == filler.label == "NP" and not is_inverted and "SBJ" not in trace.tags:
            trace.gap, filler.role = NP, Role.TOPIC
        else:
            filler.add_tag("FRONTED")


def _parenthetical(trace: Phrase, path: list[Phrase]) -> None:
    """In "prices, he said, rose", the verb lacks the clause that surrounds it."""
    clauses = [phrase for phrase in path if phrase.label in CLAUSES]
    if clauses:
        trace.gap, clauses[-1].binds_gap = clause("dcl"), True


def _wh_movement(trace: Phrase, filler: Phrase, path: list[Phrase]) -> None:
    """`path` leads from the trace's parent to the wh-phrase's sister."""
    if not path or not _is_argument(trace):
        return
    if "SBJ" in trace.tags and all(phrase.label in CLAUSES for phrase in path):
        return  # the clause is simply a verb phrase
    if filler.trace and _is_comparative(filler.parent):
        return
    is_question, is_degree = path[-1].label == "SQ", filler.first_word == "how"
    if trace.label == "NP":
        trace.gap = NP
    elif is_question and filler.label == "WHPP" and trace.tags & {"PRD", "CLR"}:
        trace.gap = PP
    elif (is_question or is_degree) and "PRD" in trace.tags:
        trace.gap = predicate("adj") if trace.label == "ADJP" or is_degree else NP
    else:
        return  # CCGbank extracts no other category
    path[-1].binds_gap = True
    if "SBJ" in trace.tags:
        _embedded_subject(trace, path)


def _is_comparative(subordinate: Phrase) -> bool:
    """CCGbank has no gap in "more than he has"."""
    has_marker = any(each.word in ("than", "as") for each in subordinate.children)
    return has_marker or subordinate.parent.label == "PP"


def _embedded_subject(trace: Phrase, path: list[Phrase]) -> None:
    """In "who we think left", the verb takes a verb phrase and then the missing subject."""
    complement = path[1] if len(path) > 1 and path[1].label == "SBAR" else path[0]
    above = complement.parent
    # Some treebanks put no SBAR over a finite clause that has no complementiser.
    is_finite = any(child.first_leaf.label in FINITE for child in path[0].children)
    if above in path and above.label in ("VP", "ADJP") and (complement is not path[0] or is_finite):
        trace.parent.children.remove(trace)
        above.children.insert(above.children.index(complement) + 1, trace)
        trace.parent = above


def _right_node_raising(trace: Phrase, shared: Phrase) -> None:
    parent = trace.parent
    above = list(trace.ancestors())
    if shared.parent not in above[1:] or shared not in shared.parent.children:
        return
    path = above[: above.index(shared.parent)]
    if all(phrase.label in ("NP", "N") for phrase in (trace, *path, shared.parent)):
        # In "old _ and new _ books", what is left of each conjunct modifies the noun.
        for phrase in (*path, shared):
            phrase.label = "N"
    elif trace.label == "NP" != parent.label and _is_argument(trace):
        trace.gap, shared.role = NP, Role.SHARED
    elif _is_complement(trace, shared):
        trace.gap, trace.filler, shared.role = NP, shared, Role.SHARED
    elif trace.label in ("NP", "N", "VP") and _is_just_before(trace, path, shared):
        shared.detach()
        parent.children.append(shared)
        shared.parent = parent


def _is_complement(trace: Phrase, shared: Phrase) -> bool:
    """Whether a verb lacks it, or it is the noun of "Bo has three _ and Ada has four _ cats"."""
    if trace.label == "N":
        return shared.parent.label in CLAUSES | {"VP"}
    tags = trace.tags | shared.tags
    is_clausal = trace.label in ("VP", "S", "SBAR", "ADJP") and tags.isdisjoint(ADJUNCT_TAGS)
    return trace.parent.label == "VP" and (is_clausal or bool(tags & COMPLEMENT_TAGS))


def _is_just_before(trace: Phrase, path: list[Phrase], shared: Phrase) -> bool:
    sisters = shared.parent.children
    is_last = all(phrase.parent.children[-1] is phrase for phrase in (trace, *path[:-1]))
    return is_last and sisters.index(path[-1]) + 1 == sisters.index(shared)
