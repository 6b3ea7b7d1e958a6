"""Each construction gets CCGbank's categories and dependencies."""

import re
import tomllib
from pathlib import Path

import pytest

from ccg_rnng import RuleSet, dependencies

RULES = RuleSet.load("ccgbank")
CASES = tomllib.loads(Path(__file__).with_name("constructions.toml").read_text(encoding="utf-8"))
# Without traces and function tags, nothing tells these from a commoner construction.
NEED_ANNOTATION = {
    "purpose clause",
    "prepositional passive",
    "argument clusters",
    "clusters with adjuncts",
    "right node raising",
    "degree question",
    "gap within a noun phrase",
    "topicalisation",
    "tough movement",
    "cleft",
    "extraposed subject",
    "tough movement with a subject",
    "infinitival relative with a subject",
    "extraposed object",
    "parasitic gap",
    "shared clause",
    "shared prepositional phrase",
    "shared participle",
    "noun shared by two clauses",
    "small clauses as clusters",
    "embedded degree question",
}


def categories(tree):
    return " ".join(str(leaf.label) for leaf in tree.leaves)


def named_dependencies(tree):
    found, words = dependencies(tree, RULES), tree.words
    return ", ".join(f"{words[each.functor]} {each.slot} {words[each.argument]}" for each in found)


def steps(tree):
    return [
        RULES.identify(node.label, *(child.label for child in node.children))
        for node in tree.postorder()
        if node.children
    ]


def as_a_parser_gives_it(text):
    text = re.sub(r"\(([A-Z]+)[-=]\S+", r"(\1", re.sub(r"\(-NONE- \S+?\)", "", text))
    while (shorter := re.sub(r"\([A-Z]+ +\)", "", text)) != text:
        text = shorter
    return text


@pytest.mark.parametrize("name", CASES)
def test_categories_and_dependencies(name, convert):
    tree = convert(CASES[name]["tree"])
    assert categories(tree) == CASES[name]["categories"]
    assert named_dependencies(tree) == CASES[name]["dependencies"]
    assert all(steps(tree))


@pytest.mark.parametrize("name", CASES)
def test_without_traces_or_function_tags(name, convert):
    annotated = convert(CASES[name]["tree"])
    bare = convert(as_a_parser_gives_it(CASES[name]["tree"]))
    assert not bare.failure
    assert bare.words == annotated.words
    assert (bare == annotated) == (name not in NEED_ANNOTATION)


@pytest.mark.parametrize(
    ("name", "rules"),
    [
        ("object relative", {">T", ">B", "<Bx"}),
        ("gap before a complement", {">T", "<T", "<Bx"}),
        ("right node raising", {">T", ">B", "coord"}),
        ("argument clusters", {"<T", "<B", "coord"}),
        ("parasitic gap", {">B", "<Sx"}),
        ("apposition", {"conj", "coord", "rp"}),
        ("vocative", {"rtc"}),
    ],
)
def test_the_rules_are_ccgbanks_choice(name, rules, convert):
    assert rules <= {rule.name for rule in steps(convert(CASES[name]["tree"]))}


def test_an_index_may_stand_on_the_label_of_a_trace(convert):
    text = CASES["object relative"]["tree"]
    assert convert(text.replace("(NP (-NONE- *T*-1))", "(NP-1 (-NONE- *T*))")) == convert(text)


def test_heads_are_those_of_auto_files(convert):
    tree = convert("(S (NP-SBJ (DT The) (NN tide)) (VP (VBD turned) (ADVP (RB late))) (. .))")
    heads = {" ".join(node.words): node.notes.get("head") for node in tree.postorder()}
    assert heads["The tide"] == heads["The tide turned late"] == 1
    assert heads["turned late"] == heads["The tide turned late ."] == 0
