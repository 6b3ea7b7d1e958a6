import html
import json
import math
import re
from itertools import pairwise

import pytest

from ccg_rnng import CcgRnngError, Parser
from ccg_rnng.constraints.grammar import Grammar
from ccg_rnng.state.hypotheses import Subtree, Transitions
from ccg_rnng.surprisal.beam_view.analyses import Analysis, nodes_of
from ccg_rnng.transitions import Action, Strategy, oracle
from ccg_rnng.tree import Tree

TEXT = "The cat that the dog chased didn't run."
MARKUP = "<b> </script><script>alert(1)</script> <!-- &amp; $data sleep."
STRATEGIES = ("left-corner", "top-down")


@pytest.fixture(scope="module")
def parser(trained):
    return Parser.load(trained())


def steps_of(parser, text=TEXT, beam=20, **options):
    [steps] = parser.beam_view(text, beam, **options).sentences
    return steps


def nodes_after(actions, grammar, position=0):
    automaton = grammar.automaton(False)
    transitions, word = Transitions([automaton]), Subtree(automaton.symbols.word)
    top = transitions.begin(position)
    for action in actions:
        top = transitions.take(top, grammar.actions.ids[action], 0.0, word)
    return nodes_of(top, grammar)


@pytest.mark.parametrize("strategy", [*STRATEGIES, "bottom-up"])
def test_a_whole_derivation_prints_as_its_tree(strategy):
    the, cat, sat = (Tree(label, word=word) for label, word in zip("DNV", "abc", strict=True))
    tree = Tree("S", (Tree("NP", (the, cat)), Tree("VP", (sat,))))
    labels = ["S", "NP", "VP", *"DNV"]
    grammar = Grammar(labels, Strategy.parse(strategy), None, 2, 2, 9, [0], False, [], [], [])
    nodes = nodes_after(oracle(tree, grammar.strategy, lexical=True), grammar)
    assert str(Analysis(1, 1.0, None, tree.words, 0, nodes)) == str(tree)


def test_analyses_after_a_restart_keep_their_places():
    grammar = Grammar(["S"], Strategy.parse("top-down"), None, 2, 2, 9, [0], False, [], [], [])
    nodes = nodes_after(map(Action.parse, ["NT(S;0)", "SHIFT", "SHIFT"]), grammar, 3)
    assert nodes == (("S", 3, 5, True),)
    assert str(Analysis(1, 1.0, None, ("a", "b"), 3, nodes)) == "(S a b"


@pytest.mark.parametrize("options", [{}, {"strategy": "top-down"}, {"grammar": "cfg"}])
def test_the_analyses_are_those_that_surprisal_measures(trained, options):
    parser = Parser.load(trained(**options))
    steps = steps_of(parser, top=100)
    for step, row in zip(steps, parser.surprisal(TEXT, 20), strict=True):
        shares = [analysis.probability for analysis in step.analyses]
        assert step.row.as_dict() == pytest.approx(row.as_dict(), abs=1e-4)
        assert shares == sorted(shares, reverse=True) and len(shares) == step.beam_size
        assert -sum(p * math.log2(p) for p in shares) == pytest.approx(row.entropy, abs=1e-4)
        opened = sum(a.probability * sum(n.is_open for n in a.nodes) for a in step.analyses)
        assert opened == pytest.approx(row.open_nodes, abs=1e-4)
    assert bool(steps[0].categories) == ("grammar" not in options)


def test_a_lost_analysis_widens_the_view_as_it_does_surprisal(parser):
    text = "the the chased and of"
    steps = steps_of(parser, text, None)
    assert steps[-1].is_widened and not steps[0].is_widened
    expected = [row.surprisal for row in parser.surprisal(text)]
    assert [step.row.surprisal for step in steps] == pytest.approx(expected, abs=1e-4)


def test_an_end_that_no_analysis_reaches_is_still_a_step(parser):
    view = parser.beam_view(["the", "cat", "and", "of", "the"], 1, 1)
    end = view.sentences[0][-1]
    assert (end.row.status, end.analyses, end.beam_size) == ("reparsed", (), 0)
    assert "reparsed" in str(view) and "reparsed" in view.to_html()


def test_each_analysis_shown_continues_one_that_is_shown(parser):
    steps = steps_of(parser, "The cat chased the dog slept and ran.", top=1)
    assert any(analysis.rank > 1 for step in steps for analysis in step.analyses)
    for before, step in pairwise(steps):
        ranked = {analysis.rank: analysis for analysis in before.analyses}
        for analysis in step.analyses:
            finished = [node for node in ranked[analysis.parent].nodes if not node.is_open]
            assert list(analysis.nodes[: len(finished)]) == finished


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_categories_are_distributions_that_no_later_word_changes(trained, strategy):
    parser = Parser.load(trained() if strategy == "left-corner" else trained(strategy=strategy))
    whole, cut = steps_of(parser)[2], steps_of(parser, "The cat that")[2]
    assert whole.last_is_predicted == (strategy == "left-corner")
    assert len(whole.categories) == 3
    for shares, same in zip(whole.categories, cut.categories, strict=True):
        assert shares == pytest.approx(same, abs=1e-4)
        assert sum(shares.values()) == pytest.approx(1, abs=0.03)


def test_a_predicted_category_has_the_probability_that_the_model_gives_it(parser):
    tree = parser.parse("Cats chase mice.").tree
    [[_, of_category, *_]] = parser.action_log_probs([tree])  # SHIFT, then the word's NT
    [shares] = steps_of(parser, "Cats chase mice.")[0].categories
    assert shares[str(tree.leaves[0].label)] == pytest.approx(math.exp(of_category), abs=1e-4)


def test_words_stay_text_in_the_page_and_the_notebook(parser):
    view = parser.beam_view(MARKUP, 5)
    page = view.to_html()
    assert page.count("<script") == page.count("</script") == 2
    assert "<b>" not in page and "<!--" not in page
    assert not re.search(r"https?:|src=|href=|innerHTML", page)
    [sentence] = json.loads(re.search(r'id="data">(.*?)</script>', page)[1])
    assert [step["word"] for step in sentence["steps"]] == [*MARKUP.split(), ""]
    assert html.unescape(re.search(r'srcdoc="([^"]*)"></iframe>$', view._repr_html_())[1]) == page


def test_the_command_writes_each_format(cli, trained):
    def run(*options):
        return cli(
            "beam", trained(), "--beam", 10, *options, input="Cats sleep. Go.\n\nDogs bark.\n"
        )

    records = [json.loads(line) for line in run("--format", "json").stdout.splitlines()]
    assert [record["steps"][0]["word"] for record in records] == ["Cats", "Go.", "Dogs"]
    assert records[0]["steps"][0]["analyses"][0]["brackets"] == "Cats"
    assert "Cats (predicted): " in run().stdout
    assert run("--format", "html").stdout.count("<!DOCTYPE html>") == 1
    assert "2. sleep.  " in run("--pretokenized").stdout


def test_refusals(cli, trained, parser):
    result = cli("beam", trained(), "--beam", 5, input="Cats sleep.\n" + "a " * 201)
    assert result.exit_code == 2 and re.search("2.*201 tokens.*at most 200", result.stderr)
    with pytest.raises(CcgRnngError, match="must have words"):
        parser.beam_view(" ")
    with pytest.raises(CcgRnngError, match="generative"):
        Parser.load(trained(model="discriminative")).beam_view("Cats sleep.")
