"""Derivations that the tests of branching share."""

from hypothesis import strategies as st

from ccg_rnng import RuleSet, Tree, strategies
from tests.semantics import derivations as meaning
from tests.semantics.derivations import C, derivation

RULES = RuleSet.load("ccgbank")

OWLS_HUNT = derivation(r"< ? Owls:NP < ? hunt:(S[dcl]\NP)/NP mice:NP > >")
AT_NIGHT = derivation(
    r"< ? Owls:NP < ? < ? hunt:(S[dcl]\NP)/NP mice:NP > nightly:(S\NP)\(S\NP) > >"
)


def brackets(tree):
    """Only the shape: `(Owls (hunt mice))`. A unary node does not show."""
    return tree.fold(
        lambda node, parts: f"({' '.join(parts)})" if parts[1:] else "".join(parts) or node.word
    )


def completed(tree):
    """How many inner nodes end at each word."""
    ends = [end for node, _, end in tree.spans() if node.children]
    return [ends.count(end) for end in range(1, len(tree.leaves) + 1)]


@st.composite
def sentences(draw):
    """Derivations like English ones, with spurious composition and some punctuation."""
    random = draw(st.randoms(use_true_random=False))

    def punctuate(node, children):
        node = Tree(node.label, tuple(children), node.word, node.notes)
        if random.random() < 0.9:
            return node
        pair = (node, Tree(C(","), word=","))
        return Tree(node.label, pair if random.random() < 0.5 else pair[::-1])

    return meaning.rearranged(draw(meaning.derivations()), random).fold(punctuate)


@st.composite
def under_any_rules(draw):
    """A bundled rule set, and a derivation that may use any of its rules."""
    rules = RuleSet.load(draw(st.sampled_from(["ccgbank", "basic", "gum-ccg", "japanese"])))
    return rules, draw(strategies.derivations(rules, max_steps=12))


def chain(length, link="S/S"):
    """Sentence adverbs before one clause, branching right."""
    tree = Tree(C("S[dcl]"), word="go")
    for _ in range(length):
        tree = Tree(tree.label, (Tree(C(link), word="now"), tree))
    return tree
