"""Find what joins each finite clause to its sentence, so that none is left to be an adverb."""

from ccg_rnng.conversion.coordination import is_separator
from ccg_rnng.conversion.phrase import Phrase
from ccg_rnng.conversion.tables import ADJUNCT_TAGS, CLAUSES, FINITE, VERBS, WORDS

_ADVERBS = ("ADVP", "RB")


def is_main_clause(phrase: Phrase) -> bool:
    """Whether it could stand as a sentence, and no function tag gives it another use."""
    if phrase.label not in CLAUSES or phrase.tags - {"IMP", "CLF", "SEZ", "UNF"}:
        return False
    return phrase.label != "S" or "IMP" in phrase.tags or _is_finite(phrase)


def _is_finite(phrase: Phrase) -> bool:
    return phrase.label in FINITE or (
        phrase.label in ("S", "VP")
        and any(_is_finite(child) for child in phrase.children if not child.tags & ADJUNCT_TAGS)
    )


def lone_verb_phrase(clause: Phrase) -> Phrase | None:
    """The verb phrase of "he said" or "I would think", whose verb has nothing to take."""
    phrase = clause
    while inner := [child for child in phrase.children if child.label == "VP"]:
        if len(inner) > 1:
            return None
        phrase = inner[0]
    others = [each for each in phrase.children if not (each.mark or each.tags & ADJUNCT_TAGS)]
    labels = [each.label for each in others if each.label not in (*_ADVERBS, "PP", "PRT")]
    is_lone = phrase.label == "VP" and len(labels) == 1 and labels[0] in VERBS
    has_subject = any("SBJ" in child.tags for child in clause.children)
    return (
        phrase
        if is_lone and has_subject and not any("PRD" in each.tags for each in others)
        else None
    )


def join_clauses(phrase: Phrase) -> None:
    """Mend a clause, or a fragment that holds one, before its conjuncts are sought."""
    children = phrase.children
    _stops_as_colons(phrase)
    _close_first_clause(phrase)
    content = [child for child in children if not child.mark]
    if len(content) > 2 and is_main_clause(content[0]) and lone_verb_phrase(phrase):
        content[0].add_tag("FRONTED")  # reported speech whose trace is missing
    elif phrase.label in ("UCP", "FRAG") and sum(map(is_main_clause, content)) > 1:
        phrase.label = "S"
    elif len(content) > 1 and is_main_clause(content[-1]):
        start, end = children.index(content[-2]) + 1, children.index(content[-1]) + 1
        marks = [child.mark for child in children[start : end - 1]]
        if phrase.label == "UCP" and len(content) == 2 and marks[-1:] == [","]:
            phrase.label = "S"  # "Good news, it works"
        elif "LQU" in marks and lone_verb_phrase(phrase) is content[-2]:
            _lower(phrase, start, end)
    _link_by_adverb(phrase)


def _lower(phrase: Phrase, start: int, end: int) -> None:
    """Move some children into the one before them."""
    phrase.children[start - 1].children += phrase.children[start:end]
    del phrase.children[start:end]


def _stops_as_colons(phrase: Phrase) -> None:
    """In a tree of several sentences, each stop joins on the next as a colon or a dash would."""
    children = phrase.children
    for at in range(1, len(children) - 1):
        following = next((each for each in children[at:] if not each.mark), children[at])
        is_sentence = following.label in CLAUSES and following.tags.isdisjoint(ADJUNCT_TAGS)
        if children[at].mark == "." and is_sentence and children[at + 1].mark in ("", "LQU"):
            children[at].mark = ":"


def _link_by_adverb(phrase: Phrase) -> None:
    """In "it rained so we left", the adverb is the only conjunction."""
    children = phrase.children
    for at in range(len(children) - 1, 0, -1):
        inside = children[at].children
        if (
            len(inside) > 1
            and _is_linking(inside[0])
            and all(map(is_main_clause, children[at - 1 : at + 1]))
        ):
            children.insert(at, _as_conjunction(inside.pop(0)))


def _is_linking(phrase: Phrase) -> bool:
    is_one_word = phrase.label in _ADVERBS and len(phrase.children) < 2
    return is_one_word and phrase.first_word in WORDS["linking_adverbs"]


def _as_conjunction(adverb: Phrase) -> Phrase:
    word = adverb.first_leaf
    word.label = "CC"
    return word


def open_inversion(clause: Phrase) -> None:
    """Bring an inverted verb beside its subject, where a word or a gap must pass between them."""
    children = clause.children
    is_echo = clause.first_word in WORDS["echoes"] and len(children[0].children) < 2
    verb = next((each for each in children if each.label == "VP" or each.label in VERBS), None)
    if verb is None or not any("SBJ" in each.tags for each in children[children.index(verb) :]):
        return
    is_echo = is_echo and verb is children[1] and _is_auxiliary(verb)
    if verb.children and (is_echo or (clause.binds_gap and verb.children[0].label in VERBS)):
        children[children.index(verb) : children.index(verb) + 1] = verb.children
    if is_echo:
        end = max(at for at, each in enumerate(children) if not each.mark) + 1
        clause.group(1, end, "SINV")
        children[0] = children[0].first_leaf
        children[0].label, clause.label = "IN", "SBAR"
        clause.add_tag("ECHO")


def _close_first_clause(phrase: Phrase) -> None:
    """In "we left; it rained", the first subject and verb may lack a bracket of their own."""
    children = phrase.children
    verb = next((at for at, child in enumerate(children) if child.label == "VP"), 0)
    subject = next((at for at in range(verb) if "SBJ" in children[at].tags), None)
    if subject is None:
        return
    if phrase.label not in CLAUSES:
        phrase.group(subject, verb + 1, "S")
        return
    following = next((each for each in children[verb + 1 :] if not is_separator(each)), None)
    is_set_off = following is not None and following is not children[verb + 1]
    if following and is_set_off and following.label == "S" and is_main_clause(following):
        phrase.group(0, verb + 1, "S")


def join_verb_phrases(phrase: Phrase) -> None:
    """Mend a verb phrase that holds others with no conjunction, or a quotation."""
    children = phrase.children
    for at in range(len(children) - 1, 0, -1):
        child, previous = children[at], children[at - 1]
        if child.label == previous.label == "VP" and child.first_leaf.label == "CC":
            if child.children[0].word and len(child.children) == 2:  # "(VP sat) (VP and rose)"
                children[at : at + 1] = child.children
        elif child.label == previous.label == "VP" and _is_auxiliary(previous):
            for place in range(at - 1, -1, -1):  # "can and will" are conjoined as words
                if children[place].label == "VP" and _is_auxiliary(children[place]):
                    children[place : place + 1] = children[place].children
        elif at > 1 and child.label == children[at - 2].label == "VP" and _is_linking(previous):
            children[at - 1] = _as_conjunction(previous)
        elif child.label == "S" and _takes_infinitive(previous.word.lower(), child, phrase):
            child.add_tag("CLR")
    _take_quotation(phrase)


def _takes_infinitive(verb: str, clause: Phrase, parent: Phrase) -> bool:
    """As in "go look" and "is used to cut", which treebanks tag as purposes."""
    if clause.first_word == "to":
        return verb in WORDS["purposive"] and "PASSIVE" in parent.tags
    return verb in WORDS["serial_verbs"] and clause.first_leaf.label == "VB"


def _is_auxiliary(phrase: Phrase) -> bool:
    words = [child for child in phrase.children or [phrase] if child.label != "RB"]
    auxiliaries = WORDS["be"] | WORDS["have"] | WORDS["do"]
    return len(words) == 1 and (words[0].label == "MD" or words[0].word.lower() in auxiliaries)


def _take_quotation(phrase: Phrase) -> None:
    """The quotation in `told us, "S"` or `rose and said, "S"` is the last verb's complement."""
    children = phrase.children
    for at, child in enumerate(children):
        is_quoted = "SEZ" in child.tags or (
            children[at - 1].mark == "LQU" and is_main_clause(child)
        )
        if not at or not is_quoted or any("QUOTED" in each.tags for each in children):
            continue
        verb = max((i for i in range(at) if children[i].label in VERBS | {"VP"}), default=None)
        if verb is None:
            return
        if children[verb].label == "VP" and children[verb].children:
            if not any(each.trace for each in children[verb].children):
                _lower(phrase, verb + 1, len(children))
        elif not any(each.label in CLAUSES | {"SBAR"} for each in children[verb:at]):
            child.add_tag("QUOTED")
        return


def open_heading(root: Phrase) -> None:
    """In "Results: it works", the clause is the sentence, and the heading modifies it."""
    phrase = root.children[0] if len(root.children) == 1 else root
    content = [child for child in phrase.children if child.mark != "."]
    if phrase is root and content and content[0].children:
        phrase, content = content[0], content[0].children if len(content) == 1 else []
    shape = [child.word or child.label for child in content]
    if phrase.label in ("NP", "FRAG") and shape == ["NP", ":", "S"] and is_main_clause(content[2]):
        phrase.label = "S"
