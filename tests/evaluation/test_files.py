"""Dependency files, and the command."""

import gzip
import json

import pytest

from ccg_rnng import CcgRnngError, Tree
from ccg_rnng.ccg.dependencies import Dependency, dependencies
from ccg_rnng.evaluation import evaluate, read_sentences
from ccg_rnng.formats import write_treebank
from ccg_rnng.formats.dependencies import CANDC_HEADER, candc_dependencies, parg_dependencies
from tests.formats.samples import written
from tests.semantics.derivations import RULES, C, combined, derivation

TREES = [
    derivation(r"< ? < ? owls:NP sleep:S[dcl]\NP > .:. >").noted(id="a.1"),
    derivation("Hello:NP").noted(id="a.2"),
    derivation("< ? old:N/N owls:N >").noted(id="a.3"),
]
PARG = """<s id="a.1"> 2
0 \t 1 \t S[dcl]\\NP \t 1 \t owls sleep <XB>
<\\s>
<s id="a.2"> 0
<\\s>
<s id="a.3"> 1
1 \t 0 \t N/N \t 1 \t owls old
<\\s>
"""
CANDC = "# made for a test\n# by typing\n\nsleep_2 S[dcl]\\NP 1 owls_1\n\n\nold_1 N/N 1 owls_2\n\n"


@pytest.fixture
def save(tmp_path):
    def write(content, name="gold"):
        if isinstance(content, str):
            content = content.encode()
        (tmp_path / name).write_bytes(gzip.compress(content) if ".gz" in name else content)
        return tmp_path / name

    return write


@pytest.fixture
def parses(tmp_path):
    with (tmp_path / "parses.auto").open("w") as stream:
        write_treebank(TREES, "auto", stream)
    return tmp_path / "parses.auto"


@pytest.mark.parametrize("text", [PARG, CANDC], ids=["parg", "candc"])
@pytest.mark.parametrize(
    "saved",
    [str, str.rstrip, lambda text: "\ufeff" + text.replace("\n", " \r\n"), lambda t: t + "\n\n"],
)
@pytest.mark.parametrize("name", ["gold", "gold.gz"])
def test_both_formats_are_read_however_they_were_saved(save, text, saved, name):
    gold = read_sentences(save(saved(text), name))
    assert gold[0].dependencies == [Dependency(1, C(r"S[dcl]\NP"), 1, 0)]
    report = evaluate(gold, TREES)
    assert (report["sentences"], report["dependency_f1"]) == (3, 100)


def test_a_folder_of_parg_files(save, tmp_path):
    save(PARG, "wsj_0001.parg"), save(PARG, "wsj_0002.parg")
    assert evaluate(read_sentences(tmp_path), TREES * 2)["sentences"] == 6


def test_parg_is_written_as_ccgbank_lays_it_out():
    assert "".join(parg_dependencies(tree, RULES) for tree in TREES) == PARG.replace(" <XB>", "")


@pytest.mark.parametrize("write", [candc_dependencies, parg_dependencies])
@pytest.mark.parametrize("word", ["#", "<c>", "a_1", "a|b", "f(x)", "New York", "<XB>", "猫"])
def test_awkward_words_survive(save, write, word):
    tree = combined(Tree(C("N/N"), word=word), Tree(C("N"), word=word), 0).noted(id=f'"{word}"')
    [sentence] = read_sentences(save(write(tree, RULES)))
    assert (sentence.words, sentence.dependencies) == (tree.words, dependencies(tree, RULES))


@pytest.mark.parametrize("write", [candc_dependencies, parg_dependencies])
def test_failures_and_n_best_survive(save, write):
    flat = derivation("< X old:X owls:X >").noted(id="a.3", status="no-parse")
    parses = [TREES[0].noted(rank=1), TREES[0].noted(rank=2), TREES[1], flat]
    text = "".join(write(tree, RULES) for tree in parses)
    report = evaluate(TREES, read_sentences(save(text)))
    assert (report["coverage"], report["dependency_recall"]) == pytest.approx((200 / 3, 50))


def test_a_model_needs_every_word(save):
    text = CANDC_HEADER + "".join(candc_dependencies(tree, RULES) for tree in TREES)
    sentences = read_sentences(save(text), to_parse=True)
    assert [sentence.words for sentence in sentences] == [tree.words for tree in TREES]
    with pytest.raises(CcgRnngError, match="--pred"):
        read_sentences(save(PARG), to_parse=True)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (PARG.removesuffix("<\\s>\n"), "gold:6: this sentence has no closing"),
        (PARG.replace("1 \t owls old", ""), "gold:7: expected a dependency"),
        (CANDC.replace("N/N", "N/"), "gold:7: 'N/' is not a category"),
        (CANDC.replace("N/N", "(N{Y}/N{Y}<1>){_}"), "gold:7: these slots are numbered as in C&C"),
        (CANDC.replace("old", "wise"), "sentence 3 has 'old' as word 1"),
        (CANDC.replace("owls_2", "owls_9"), "has 2 words, where the gold standard has 9 or more"),
        ("(S (NN owls) (VB sleep) (. .)) (NN Hello) (NP (JJ old) (NN owls))", "cannot be scored"),
        ("", "empty"),
    ],
)
def test_bad_gold_gets_one_message(cli, save, parses, text, message):
    result = cli("evaluate", save(text), "--pred", parses)
    assert result.exit_code == 2
    assert message in result.stderr


def test_the_command_prints_figures_and_settings(cli, parses):
    report = json.loads(cli("evaluate", parses, "--pred", parses, "--json").stdout)
    keys = "coverage bracket_f1 exact_match consistent supertag_accuracy dependency_f1"
    assert [report[key] for key in ["sentences", *keys.split()]] == [3] + [100] * 6
    text = cli("evaluate", parses, "--pred", parses, "--against", parses).stdout
    assert "not C&C's scorer" in text
    assert "paired bootstrap" in text


@pytest.mark.parametrize(
    "options", [[], ["--model", "m", "--pred", "p"], ["--pred", "p", "--gold-history"]]
)
def test_usage_errors(cli, parses, options):
    assert cli("evaluate", parses, *options).exit_code == 2


def test_corpus_figures_stand_alone_and_need_trees(cli, save, parses):
    report = json.loads(cli("evaluate", parses, "--corpus-figures", "--json").stdout)
    assert (report["sentences"], report["distinct_words"]) == (3, 5)
    assert "treebank" in cli("evaluate", save(PARG), "--corpus-figures").stderr


@pytest.mark.parametrize("gold", ["derivations", "dependencies", "supertags"])
def test_a_constituency_model_is_not_scored_on_ccg(cli, save, trained, gold):
    flat = derivation("< X old:X owls:X >").noted(id="a.0", status="no-parse")
    text = {
        "derivations": written([flat, *TREES], "ptb"),
        "dependencies": written(TREES, "deps"),
        "supertags": "old|JJ|N/N owls|NNS|N",
    }
    result = cli("evaluate", save(text[gold]), "--model", trained(grammar="cfg"))
    assert result.exit_code == 2
    assert f"constituency trees cannot be scored against these CCG {gold}" in result.stderr


def test_a_model_is_scored_around_a_gold_sentence_with_no_analysis(cli, save, trained):
    flat = derivation("< X old:X owls:X sleep:X >").noted(id="a.0", status="damaged")
    options = "--model", trained(), "--beam", 1, "--gold-history", "--json"
    clean, mixed = (
        json.loads(cli("evaluate", save(written(trees, "auto")), *options).stdout)
        for trees in (TREES, [flat, *TREES])
    )
    keys = ["sentences", "supertag_accuracy", "underivable_gold", "gold_history_action_micro_f1"]
    assert [mixed[key] for key in keys] == [clean[key] for key in keys]


def test_an_invisible_character_does_not_make_another_word():
    gold, parse = (derivation(f"< ? old:N/N {word}:N >") for word in ("ow\xadls", "owls"))
    assert evaluate([gold], [parse], RULES).as_dict()["supertag_accuracy"] == 100
