"""Fillers for slots, cut from Penn trees: phrases, and clauses inverted around a gap.

They are written as the frames are, and may have slots of their own. The subject has index 2.
"""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

from ccg_rnng import Tree
from generator.vocabulary import Lemmas, Vocabulary

Node = Tree[str]
Parts = Iterator[tuple[str, str]]

LONGEST_CLAUSE, LONGEST_PHRASE = 13, 7
# Without a limit, a few verbs such as "have" and "say" would head most of the clauses.
MOST_PARTS_TO_A_VERB = 12
TRACE = Tree("-NONE-", word="_")
BE = {"am", "is", "are", "was", "were", "be", "been", "being"}
HAVE_OR_DO = {"have", "has", "had", "do", "does", "did"}
DO_SUPPORT = {"VBD": "did", "VBZ": "does", "VBP": "do"}
BEFORE_NOT = {"can": "ca", "will": "wo"}
ADJUNCTS = {"TMP": "time", "LOC": "place", "PRP": "reason", "MNR": "manner"}

_PLAIN_PHRASE = re.compile(
    r"(S|SBAR|VP|NP|NML|PP|ADJP|ADVP|PRT|QP|WHNP|WHADVP)"
    r"(-(SBJ|PRD|CLR|TMP|LOC|DIR|MNR|PRP|DTV|LGS|NOM|PUT|EXT|\d+))*"
)
_PLAIN_LEAF = re.compile(
    r"NNPS? [A-Z][A-Za-z.]*|PRP I|JJ [A-Z][a-z]+|CD [\d,.]+|POS 's?"
    r"|(NNS?|JJ[RS]?|VB[DGNPZ]?|RB[RS]?|MD|DT|IN|TO|RP|CC|CD|PRP\$?|WDT|WP|WRB) (a|[a-z]{2,})"
    r"|-NONE- (0|\*|\*PRO\*|\*T\*)(-\d+)?"
)
# Words that lean on their context, or on a negation or a subject that the question will not have.
_UNWANTED = re.compile(
    r"not|never|no|nothing|any\w*|also|just|still|even|too|so|then|else|really|actually|such|but"
    r"|\w+sel(f|ves)|gon|na|wan|ta|ca|wo|ai|ought|uh|um"
)
_INDEX = re.compile(r"-(\d+)$")
_NOMINAL = re.compile(r"((JJ|NN|NNP) ){0,2}NNS?")
_NAME = re.compile(r"(DT )?(NNP ){0,3}NNP")
_MAIN_VERB = re.compile(r"~(\w+)|(\w+)/VB\w?(?: (?!\(VP|\(NP-SBJ|n\S+/RB)|\))")


def parts_by_slot(trees: Iterable[Node], chance: random.Random) -> dict[str, list[str]]:
    trees = [_lower_first_word(_with_full_labels(tree)) for tree in trees]
    vocabulary = Vocabulary(trees)
    parts = sorted({part for tree in trees for part in parts_of(tree, vocabulary.lemmas)})
    chance.shuffle(parts)
    slots = defaultdict(list, vocabulary.by_slot())
    uses: Counter[tuple[str, str]] = Counter()
    for slot, part in parts:
        verb = _MAIN_VERB.search(part)
        key = slot, verb[1] or verb[2] if verb else part
        uses[key] += 1
        if uses[key] <= MOST_PARTS_TO_A_VERB:
            slots[slot].append(part)
    return slots


def parts_of(tree: Node, lemmas: Lemmas) -> Parts:
    """Each slot that a piece of `tree` can fill, with that piece."""
    for node in tree.postorder():
        if _category(node) == "S":
            yield from _clause_parts(node, lemmas)
        elif node.label == "VP":
            yield from _verb_phrase_parts(_without_afterthoughts(node), lemmas)
        elif _category(node) in ("NP", "PP") and _is_plain(node, LONGEST_PHRASE):
            yield from _phrase_parts(node)


def _with_full_labels(tree: Node) -> Node:
    """The tree with its function tags and indices, which a reader keeps in notes, in its labels."""
    return tree.fold(
        lambda node, below: Tree(node.notes.get("full_label", node.label), tuple(below), node.word)
    )


def _phrase_parts(phrase: Node) -> Parts:
    tags = [leaf.label for leaf in phrase.leaves]
    if phrase.is_leaf or {"-NONE-", "PRP", "PRP$", "CC", "POS", "RB"} & set(tags):
        return
    shape, inside = " ".join(tags), _text(*phrase.children)
    first = phrase.words[0]
    if _category(phrase) == "PP":
        if phrase.label in ("PP-LOC", "PP-TMP") and {"NNP", "CD"} & set(tags):
            yield ADJUNCTS[phrase.label[3:]] + "_phrase", _text(phrase)
        return
    if _NAME.fullmatch(shape) and (first == "the" or tags[0] == "NNP"):
        yield "name", inside
        return
    head = phrase.children[0] if _category(phrase.children[0]) == "NP" else phrase
    if number := {"NN": "sg", "NNS": "pl"}.get(head.children[-1].label):
        if first in ("the", "a", "an") or (number == "pl" and tags[0] != "DT"):
            yield f"common_{number}", inside
        nominal = phrase.children[tags[0] == "DT" :]
        counted = number == "pl" or tags[0] == "DT"
        if counted and _NOMINAL.fullmatch(" ".join(node.label for node in nominal)):
            yield f"{'noun' if len(nominal) == 1 else 'nominal'}_{number}", _text(*nominal)


def _verb_phrase_parts(phrase: Node, lemmas: Lemmas) -> Parts:
    """An active verb with the arguments that it had, in whichever form a frame wants."""
    verb, *rest = phrase.children
    lemma = lemmas.get((verb.label, verb.word))
    if not lemma or not rest or verb.label == "VBN" or _is_elliptical(phrase):
        return
    if not _is_plain(phrase, LONGEST_PHRASE + 1) or {"VP", "CC"} & {each.label for each in rest}:
        return
    if "*T*" in str(phrase) or any(each.leaves[-1].label == "-NONE-" for each in rest):
        return
    phrase = Tree("VP", (Tree("$form", word=f"~{lemma}"), *map(_without_indices, rest)))
    yield "real_verb_phrase", _text(phrase)
    for slot, _, gapped in _gaps(phrase):
        if slot in ("object_gap", "stranded_gap", "far_gap"):
            yield "real_final_gap" if gapped.words[-1] == "_" else "real_inner_gap", _text(gapped)


def _clause_parts(clause: Node, lemmas: Lemmas) -> Parts:
    subject = next((node for node in clause.children if node.label.startswith("NP-SBJ")), None)
    predicate = next((node for node in clause.children if node.label == "VP"), None)
    if not subject or not predicate or predicate.children[0].label not in (*DO_SUPPORT, "MD"):
        return
    clause = Tree("S", (subject, _without_afterthoughts(predicate)))
    if not _is_plain(clause, LONGEST_CLAUSE) or not _binds_its_traces(clause):
        return
    subject, predicate = _reindexed(clause).children
    verb = predicate.children[0]
    if subject.leaves[0].label == "-NONE-" or verb.word == "am" or _is_elliptical(predicate):
        return
    number = "pl" if verb.label == "VBP" or verb.word == "were" else "sg"
    # Short clauses mostly begin with a pronoun, and questions with a name or a description.
    is_pronoun = len(subject.leaves) == 1 and not subject.leaves[0].label.startswith("NN")
    inside = f"<quiz_subject_{number}>" if is_pronoun else _text(*subject.children)
    subject_text = f"(NP-SBJ-2 {inside})"
    if len(predicate.words) > 2:
        yield f"predicate_{number}", _text(predicate)
        yield "statement", f"(S {subject_text} {_text(predicate)})"
    if verb.label == "MD" or verb.word in BE or _is_auxiliary(predicate):
        auxiliary, rest = verb, Tree("VP", predicate.children[1:])
    elif base := lemmas.get((verb.label, verb.word)):
        auxiliary = Tree(verb.label, word=DO_SUPPORT[verb.label])
        bare = Tree("VP", (Tree("VB", word=base), *predicate.children[1:]))
        rest = Tree("VP", (bare,))
        if verb.label == "VBD" and len(bare.words) > 2 and "-2)" not in str(bare):
            yield "action", _text(bare)
    else:
        return
    yield from _inversions(auxiliary, subject_text, rest)


def _inversions(auxiliary: Node, subject: str, rest: Node) -> Parts:
    """The auxiliary before the subject, and then the `rest` both whole and with each gap."""
    stem = replace(auxiliary, word=BEFORE_NOT.get(auxiliary.word, auxiliary.word))
    negatives = [f"{_text(auxiliary)} {subject} not"]
    if auxiliary.word not in ("may", "might", "shall", "must"):
        negatives.append(f"{_text(stem)} n't {subject}")
    yield "inverted", f"{_text(auxiliary)} {subject} {_text(*rest.children)}"
    yield from (("negative", f"{start} {_text(*rest.children)}") for start in negatives)
    for slot, preposition, gapped in _gaps(rest):
        ending = _text(*gapped.children)
        inverted = f"{_text(auxiliary)} {subject} {ending}"
        if preposition:
            inverted = f"(WHPP-1 {_text(preposition)} (WHNP <$body>)) (SQ {inverted})"
        yield slot, inverted
        if slot == "reason_gap":
            yield "negative_reason_gap", f"{negatives[-1]} {ending}"


def _gaps(phrase: Node, embedded: bool = False) -> Iterator[tuple[str, Node | None, Node]]:
    """Each way to extract from `phrase`: its slot, any preposition that moves too, what is left.

    The path runs through complements alone, so that nothing leaves an island.
    """
    labels = [child.label for child in phrase.children]
    if "CC" in labels:
        return
    for position, child in enumerate(phrase.children):

        def with_child(new: Node, at: int = position) -> Node:
            return Tree(phrase.label, (*phrase.children[:at], new, *phrase.children[at + 1 :]))

        if child.label == "NP" and _is_overt(child) and _is_last_object(labels, position):
            yield "far_gap" if embedded else "object_gap", None, with_child(Tree("NP", (TRACE,)))
        elif child.label in ("PP", "PP-CLR", "PP-DIR", "PP-LOC", "PP-DTV") and _has_object(child):
            preposition, noun_phrase = child.children
            if child.label == "PP-CLR" or position == len(labels) - 1 == 1:
                stranded = Tree(child.label, (preposition, Tree(noun_phrase.label, (TRACE,))))
                yield "stranded_gap", None, with_child(stranded)
            yield "fronted_preposition", preposition, with_child(Tree(child.label, (TRACE,)))
        elif child.label in ("VP", "S", "ADJP-PRD") or _is_that_clause(child):
            for kind, moved, gapped in _gaps(child, embedded or child.label != "VP"):
                yield kind, moved, with_child(gapped)
    has_main_verb = labels[0].startswith("VB") and "VP" not in labels
    if has_main_verb and not embedded and not any("PRD" in label for label in labels):
        for function, adjunct in ADJUNCTS.items():
            kept = [child for child in phrase.children if function not in child.label]
            is_clausal = any(_category(child) in ("S", "SBAR") for child in kept)
            if not is_clausal and len(Tree("VP", tuple(kept)).words) <= 6:
                yield f"{adjunct}_gap", None, Tree("VP", (*kept, Tree("$body", (TRACE,))))


def _is_last_object(labels: list[str], position: int) -> bool:
    return {"NP", "SBAR"}.isdisjoint(labels[position + 1 :])


def _is_auxiliary(predicate: Node) -> bool:
    verb, *rest = predicate.children
    return verb.word in HAVE_OR_DO and any(node.label == "VP" for node in rest)


def _is_elliptical(predicate: Node) -> bool:
    return predicate.words[-1] in BE | HAVE_OR_DO or predicate.leaves[-1].label in ("MD", "TO")


def _is_overt(phrase: Node) -> bool:
    return phrase.leaves[0].label != "-NONE-" and not re.search(r"-\d", str(phrase))


def _has_object(phrase: Node) -> bool:
    labels = [child.label for child in phrase.children]
    is_simple = labels[0] in ("IN", "TO") and labels[1:] in (["NP"], ["NP-LGS"])
    return is_simple and _is_overt(phrase.children[1])


def _is_that_clause(phrase: Node) -> bool:
    return phrase.label == "SBAR" and phrase.children[0].word in ("that", "0")


def _is_plain(phrase: Node, longest: int) -> bool:
    """Whether a phrase is short and free of punctuation, disfluencies and rare constructions."""
    nodes = phrase.postorder()
    return sum(node.is_leaf for node in nodes) <= longest and all(
        _PLAIN_LEAF.fullmatch(f"{node.label} {node.word}") and not _UNWANTED.fullmatch(node.word)
        if node.is_leaf
        else _PLAIN_PHRASE.fullmatch(node.label)
        for node in nodes
    )


def _binds_its_traces(clause: Node) -> bool:
    text = str(clause)
    return set(re.findall(r"\*-(\d+)\)", text)) <= set(re.findall(r"[A-Z]-(\d+) ", text))


def _reindexed(clause: Node) -> Node:
    """The clause with index 2 for its subject, and the other indices clear of the frames' own."""
    subject_index = _INDEX.findall(clause.children[0].label)

    def moved(text: str) -> str:
        return _INDEX.sub(lambda old: "-2" if old[1] in subject_index else f"-9{old[1]}", text)

    return clause.fold(lambda node, below: Tree(moved(node.label), tuple(below), moved(node.word)))


def _without_indices(phrase: Node) -> Node:
    return phrase.fold(
        lambda node, below: Tree(
            _INDEX.sub("", node.label), tuple(below), _INDEX.sub("", node.word)
        )
    )


def _without_afterthoughts(phrase: Node) -> Node:
    """A verb phrase up to its first comma or adverbial clause."""
    kept: list[Node] = []
    for child in phrase.children:
        if kept and re.match(r",|S(BAR)?-(ADV|TMP|PRP)", child.label):
            break
        kept.append(_without_afterthoughts(child) if child.label == "VP" else child)
    return replace(phrase, children=tuple(kept))


def _lower_first_word(tree: Node) -> Node:
    if tree.children:
        first, *rest = tree.children
        return Tree(tree.label, (_lower_first_word(first), *rest))
    keeps_capital = tree.label.startswith(("NNP", "JJ", "-NONE-")) or not tree.word[1:].islower()
    return tree if keeps_capital and tree.word != "A" else replace(tree, word=tree.word.lower())


def _category(node: Node) -> str:
    return node.label.partition("-")[0]


def _text(*nodes: Node) -> str:
    def written(node: Node, below: list[str]) -> str:
        if below:
            return f"({node.label} {' '.join(below)})"
        return node.word if node.label == "-NONE-" else f"{node.word}/{node.label}"

    return " ".join(node.fold(written) for node in nodes)
