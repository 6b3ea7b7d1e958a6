"""The lexicons and sentences of NLTK's own doctests, read from the installed package."""

import doctest
import tomllib
from functools import cache
from itertools import product
from pathlib import Path
from unittest.mock import patch

import nltk
from hypothesis import given
from hypothesis import strategies as st
from nltk.ccg import chart, lexicon

from ccg_rnng.ccg.audit import is_consistent
from ccg_rnng.ccg.category import Category
from ccg_rnng.ccg.rule_file import write_toml
from ccg_rnng.ccg.rules import RuleSet
from ccg_rnng.lexicon.lexicon import Lexicon
from ccg_rnng.semantics.logical_forms import logical_form
from ccg_rnng.semantics.nltk_objects import tree_from_nltk

NLTK = RuleSet.load("nltk")
# NLTK's plain composition is also the crossed one.
ALSO = {">B": [">Bx"], "<B": ["<Bx"]}


@cache
def recorded():
    """Each lexicon's text, and each parser's lexicon, rules and sentence, as the doctests run."""
    texts, parsed = {}, []
    read, parse = lexicon.fromstring, chart.CCGChartParser.parse

    def reading(text, *options):
        made = read(text, *options)
        texts[made] = text
        return made

    def parsing(parser, words):
        parsed.append((parser, words))
        return parse(parser, words)

    with (
        patch.object(lexicon, "fromstring", reading),
        patch.object(chart.CCGChartParser, "parse", parsing),
    ):
        for name in ("ccg.doctest", "ccg_semantics.doctest"):
            text = (Path(nltk.__file__).parent / "test" / name).read_text(encoding="utf-8")
            test = doctest.DocTestParser().get_doctest(text, {}, name, name, 0)
            for example in test.examples:
                example.options.pop(doctest.SKIP, None)
            doctest.DocTestRunner(verbose=False).run(test, out=lambda report: None)
            # The prose suggests further sentences, each in quotes on a line of its own.
            suggested = [line.strip('"') for line in text.splitlines() if line.startswith('"')]
            parsed += [(parsed[0][0], sentence.split()) for sentence in suggested]
    return texts, parsed


def cases(with_meanings):
    texts, parsed = recorded()
    for parser, words in parsed:
        text = texts[parser.lexicon()]
        if ("{" in text) == with_meanings:
            yield Lexicon.parse(text), parser, words


def like(parser):
    names = {name for rule in parser._rules for name in [str(rule), *ALSO.get(str(rule), ())]}
    document = tomllib.loads(NLTK.source)
    document["rules"] = [r for r in document["rules"] if r["name"] in names]
    return RuleSet(write_toml(document))


def test_every_lexicon_has_the_same_entries():
    texts, _ = recorded()
    assert len(texts) >= 12
    for theirs, text in texts.items():
        ours = Lexicon.parse(text)
        assert ours.starts == [Category.from_nltk(theirs.start())]
        for word, tokens in theirs._entries.items():
            assert [e.category for e in ours[word]] == [
                Category.from_nltk(t.categ()) for t in tokens
            ]


def pieces(*choices):
    """Text made of one choice from each list or strategy."""
    parts = (st.sampled_from(each) if isinstance(each, list) else each for each in choices)
    return st.tuples(*parts).map("".join)


SPACE = ["", " ", "  "]
ATOM = pieces(
    ["S", "NP", "X", "Fam", "conj"], ["", "", "[sg]", "[sg,f]", "[sg,]", "[,f,,m]", "[,]"]
)
VARIABLE_DIRECTION = "_" * ("_" in lexicon.APP_RE.pattern)  # NLTK 3.9.1 cannot read it
SLASH = pieces(["/", "\\"], ["", "", ".", VARIABLE_DIRECTION, ","], ["", "", ".", ","])
CATEGORY = st.recursive(
    ATOM | st.just("var"),
    lambda part: pieces(part, SLASH, part) | pieces(["("], part, [")"]),
    max_leaves=4,
)
WORD = ["owl", "o'er", "a-b", "é", ",", ":", "::", "->", "=>", ">", "\\", "{", "a=b", "S", "_"]
ENDING = ["", " ", "# no => NP", "{a}", " { a } ;", " {a}} # b"]
LINE = st.one_of(
    pieces(SPACE, WORD, [" ", "\t"], ["=>", "->", "==>", "-=->"], SPACE, CATEGORY, ENDING),
    pieces(["owl=>", "Fam::", "NP :: ", "var :: ", "V_t :: ", "2 :: "], CATEGORY),
    pieces([":-"], ["", ",", " PP,", ", PP,, AP", " var", " A B", " N_sg", " S", " N[sg]"]),
)


@given(st.lists(pieces(LINE, ["\n", "\r\n", "\r", "\f", "\u2028"]), max_size=4))
def test_what_nltk_reads_is_read_the_same(lines):
    text = ":-S, NP ,X,conj,\nFam :: S/NP\nKim => NP\n" + "".join(lines)
    theirs, ours = lexicon.fromstring(text), Lexicon.parse(text)
    assert list(ours) == list(theirs._entries)
    for word, tokens in theirs._entries.items():
        expected = {Category.from_nltk(token.categ()) for token in tokens}
        assert {entry.category for entry in ours[word]} == expected


def test_the_meanings_are_the_same():
    compared = 0
    for ours, parser, words in cases(with_meanings=True):
        parses = list(parser.parse(words))
        [meaning] = {parse.label()[0].semantics() for parse in parses}
        derivations = ours.derive(words, like(parser))
        assert all(logical_form(tree, NLTK) == meaning for tree in derivations)
        assert [logical_form(tree, NLTK) for tree in derivations.distinct()] == [meaning]
        assert all(logical_form(tree_from_nltk(parse), NLTK) == meaning for parse in parses)
        compared += 1
    assert compared >= 5


def valid(parses):
    """NLTK ignores the direction of a slash inside an argument, and so makes some false steps."""
    return {tree for tree in map(tree_from_nltk, parses) if is_consistent(tree, NLTK)}


def completed(parser, words):
    """NLTK's parses if its rules run until nothing is new.

    Its parser raises a phrase only on meeting the neighbour, too late for shorter spans to use it.
    """
    edges = chart.CCGChart(words)
    for at, word in enumerate(words):
        for token in parser.lexicon().categories(word):
            edges.insert(chart.CCGLeafEdge(at, token, word), ())
    is_growing = True
    while is_growing:
        pairs = [(a, b) for a in edges.edges() for b in edges.select(start=a.end())]
        new = [list(rule.apply(edges, None, *pair)) for pair, rule in product(pairs, parser._rules)]
        is_growing = any(new)
    return edges.parses(parser.lexicon().start())


def test_the_derivations_are_the_same():
    compared = 0
    for ours, parser, words in cases(with_meanings=False):
        assert set(ours.derive(words, like(parser))) == valid(completed(parser, words))
        compared += 1
    assert compared >= 10
