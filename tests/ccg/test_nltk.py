import nltk
import pytest
from hypothesis import given
from hypothesis import strategies as st
from nltk.ccg import chart, combinator, lexicon

from ccg_rnng.ccg.audit import is_consistent
from ccg_rnng.ccg.category import Category
from ccg_rnng.ccg.rules import RuleSet
from ccg_rnng.errors import CcgRnngError
from ccg_rnng.semantics.nltk_objects import tree_from_nltk
from ccg_rnng.strategies import categories, derivations, rule_instances
from ccg_rnng.tree import Tree

RULES = RuleSet.load("basic").with_rule(">Bx").with_rule("<Bx").with_rule(">S").with_rule("<Sx")
# NLTK's plain composition is also the crossed one. It substitutes only over an atom.
THEIRS = {
    (">",): combinator.ForwardApplication,
    ("<",): combinator.BackwardApplication,
    (">B", ">Bx"): combinator.ForwardComposition,
    ("<B", "<Bx"): combinator.BackwardComposition,
    (">S",): combinator.ForwardSubstitution,
    ("<Sx",): combinator.BackwardSx,
}
# Where every atom has its features, NLTK's subsumption and unification are the same.
parts = categories(["S[a]", "S[b]", "NP[a]"], max_atoms=3)
pairs = st.tuples(parts, parts) | rule_instances(RULES, parts=parts).map(lambda i: i.children)


def differ_only_in_slashes(one, other):
    return one is not other and str(one).replace("\\", "/") == str(other).replace("\\", "/")


def test_unlike_nltk_we_heed_the_slashes_inside_an_argument():
    functor, wrong_way = Category.parse(r"NP/(S\NP)"), Category.parse("S/NP")
    assert differ_only_in_slashes(functor.argument, wrong_way)
    assert RULES.combine(functor, wrong_way) == []


@given(pairs)
def test_results_agree_with_nltk(pair):
    left, right = (category.to_nltk() for category in pair)
    steps = RULES.combine(*pair)
    for names, rule in THEIRS.items():
        if "S" in names[0] and not (pair[0].arity and pair[0].argument.arity == 0):
            continue
        functor, other = pair if names[0].startswith(">") else reversed(pair)
        offered = other.result if "B" in names[0] and other.arity else other
        if functor.arity and differ_only_in_slashes(functor.argument, offered):
            continue
        theirs = rule.combine(left, right) if rule.can_combine(left, right) else ()
        ours = [step.result for step in steps if step.rule.name in names]
        assert ours == list(map(Category.from_nltk, theirs))


@given(categories())
def test_categories_round_trip(category):
    assert Category.from_nltk(category.to_nltk()) is category


@given(derivations())
def test_derivations_round_trip(tree):
    assert tree_from_nltk(tree.to_nltk()) == tree


def test_a_deep_constituency_tree_round_trips():
    tree = Tree("NN", word="x")
    for _ in range(2000):
        tree = Tree("NP", (tree, Tree("NN", word="y")))
    assert tree_from_nltk(tree.to_nltk()) == tree


def test_derivations_from_nltks_parser():
    words = lexicon.fromstring(":- S, NP\nowls => NP[pl]\nhunt => (S\\NP[pl])/NP\nvoles => NP")
    parser = chart.CCGChartParser(words, chart.ApplicationRuleSet)
    [tree] = map(tree_from_nltk, parser.parse(["owls", "hunt", "voles"]))
    assert str(tree) == r"(S (NP[pl] owls) (S\NP[pl] ((S\NP[pl])/NP hunt) (NP voles)))"
    assert is_consistent(tree, RULES)


@pytest.mark.parametrize("text", [r"var\.,var/.,var", "S/.S", r"(S\_S)/(S\_S)"])
def test_variables_and_modalities_round_trip(text):
    if "_" in text and "_" not in lexicon.APP_RE.pattern:
        pytest.skip("this NLTK cannot read a variable direction")
    [token] = lexicon.fromstring(f":- S\nword => {text}").categories("word")
    category = Category.parse(text)
    assert Category.from_nltk(token.categ()) is Category.from_nltk(category.to_nltk()) is category


def test_what_has_no_counterpart_is_refused():
    with pytest.raises(CcgRnngError, match="cannot write the ×"):
        Category.parse("S/×S").to_nltk()
    with pytest.raises(CcgRnngError, match="conj"):
        Category.parse("NP[conj]").to_nltk()
    with pytest.raises(CcgRnngError, match="one word"):
        tree_from_nltk(nltk.Tree.fromstring("(NP the cat)"))
