import json
import pickle
import re
import subprocess
import sys
from copy import deepcopy
from dataclasses import replace
from itertools import takewhile
from math import exp

import pytest
import torch

from ccg_rnng import (
    Category,
    CcgRnngError,
    Parser,
    Templates,
    read_treebank,
    resources,
    write_treebank,
)
from ccg_rnng.ccg.audit import is_consistent
from ccg_rnng.constraints import grammar as grammar_module
from ccg_rnng.decoding import confidence, engine
from ccg_rnng.limits import MAX_SENTENCE_WORDS
from ccg_rnng.search import batch
from ccg_rnng.semantics.logical_forms import formula
from tests.models import STRATEGIES, sample, untrained
from tests.nn.test_teacher_forcing import DEVICES, MODELS

SENTENCES = [tree.words for tree in sample("ccg", "dev")[:6]]
ODD = [["the", "the", "of"], ["Hello"], ["f(x)", "<", ")", "a\\b", "🙂", "猫", "▁"], ["."] * 30]


def parser_of(**options):
    return Parser(untrained(**options))


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize("options", MODELS, ids=str)
def test_searchs_score_for_a_tree_is_trainings(options, device):
    model = untrained(**options)
    parser = Parser(replace(model, network=deepcopy(model.network).to(device)))
    parses = [p for best in parser.parse_all(SENTENCES[:3], 5, 3, nbest=3) for p in best.nbest]
    scores = Parser(model).action_log_probs(parse.tree for parse in parses)
    assert len(parses) > 3
    assert [parse.log_prob for parse in parses] == pytest.approx(list(map(sum, scores)), abs=1e-3)


@pytest.mark.parametrize("beam", [1, 10])
@pytest.mark.parametrize("unconstrained", [False, True])
@pytest.mark.parametrize("strategy", STRATEGIES)
def test_even_random_weights_end_in_a_consistent_derivation(strategy, unconstrained, beam):
    parser = parser_of(strategy=strategy, unconstrained=unconstrained)
    for words, parse in zip(SENTENCES + ODD, parser.parse_all(SENTENCES + ODD, beam), strict=True):
        assert parse.tree.words == tuple(words)
        assert is_consistent(parse.tree, parser.rules)


def test_an_unconstrained_model_is_pruned_or_filtered_but_not_renormalised():
    parser = parser_of(unconstrained=True)
    off, filtered, pruned = (
        parser.parse(SENTENCES[0], beam=3, consistency=mode)
        for mode in ("off", "filter", "constrain")
    )
    assert off.status == "ok" and not is_consistent(off.tree, parser.rules)
    assert (filtered.status, filtered.tree.words) == ("inconsistent", SENTENCES[0])
    assert pruned.log_prob == pytest.approx(
        sum(parser.action_log_probs([pruned.tree])[0]), abs=1e-3
    )


@pytest.mark.parametrize("model", ["generative", "discriminative"])
def test_a_sentence_parses_the_same_alone_in_a_batch_and_in_workers(trained, monkeypatch, model):
    parser = Parser.load(trained(model=model), "cpu")
    alone = [parser.parse(words) for words in SENTENCES]
    together = list(parser.parse_all(SENTENCES))
    monkeypatch.setattr(engine, "_MOST_WORDS_IN_BATCH", 10)
    monkeypatch.setattr(grammar_module, "_MOST_STATES", 50)
    monkeypatch.setattr(batch, "_FEWEST_SCORED_TO_COLLECT", 4)
    monkeypatch.setattr(torch, "get_num_threads", lambda: 2)
    for parses in (together, list(parser.parse_all(SENTENCES * 3))[-6:]):
        assert [parse.tree for parse in parses] == [parse.tree for parse in alone]
        assert [p.log_prob for p in parses] == pytest.approx([p.log_prob for p in alone], abs=1e-3)


def test_long_sentences_leave_their_neighbours_alone(trained):
    parser, long = Parser.load(trained()), ["cats", "and"] * 200
    sentences = [SENTENCES[0], long, ["a"] * (MAX_SENTENCE_WORDS + 1), SENTENCES[1]]
    parses = list(parser.parse_all(sentences, beam=2))
    assert [parse.status for parse in parses] == ["ok", "ok", "too-long", "ok"]
    assert [parse.tree.words for parse in parses] == list(map(tuple, sentences))
    assert parser.parse(["a" * 500] * 41).status == "too-long"
    assert parses[3].tree == parser.parse(SENTENCES[1], beam=2).tree


def test_a_root_is_kept_or_said_to_be_impossible():
    parser = parser_of()
    assert str(parser.parse(SENTENCES[0], root="S[wq]", beam=1).tree.label) == "S[wq]"
    impossible = parser.parse(["Cats"], root="S[wq]")
    assert (impossible.status, impossible.tree.words) == ("no-derivation", ("Cats",))
    with pytest.raises(CcgRnngError, match="never a root"):
        parser.parse(["Cats"], root="N/N")


@pytest.mark.parametrize("strategy", STRATEGIES[:3])
def test_given_spans_and_categories_are_kept(trained, strategy):
    parser, gold = Parser.load(trained(strategy=strategy)), sample("ccg")[40]
    spans = {(start, end) for _, start, end in gold.spans()}
    categories = dict(enumerate(leaf.label for leaf in gold.leaves))
    tree = parser.parse(gold.words, spans=spans, categories=categories).tree
    assert tree.leaves == gold.leaves
    assert {(start, end) for _, start, end in tree.spans()} == spans
    odd = parser.parse("Cats chase mice.", spans=[(0, 2)], categories={0: "NP"}).tree
    assert odd.leaves[0].label == Category.parse("NP")
    assert (0, 2) in {(start, end) for _, start, end in odd.spans()}
    assert parser.parse("Cats chase mice", spans=[(0, 2), (1, 3)]).status == "not-found"


def test_the_n_best_are_ranked_and_can_differ_in_meaning(trained):
    parser = Parser.load(trained())
    nbest = parser.parse(SENTENCES[1], nbest=4, distinct=True).nbest
    assert len({formula(parse.tree, parser.rules) for parse in nbest}) == 4
    assert sorted(nbest, key=lambda parse: -parse.log_prob) == list(nbest)


def test_distinct_goes_by_the_templates_that_are_asked_for():
    parser, templates = Parser.load("english"), Templates.load("english")
    options = {"nbest": 5, "distinct": True, "templates": "english"}
    nbest = parser.parse("Ann quietly moved the small green chair.", **options).nbest
    assert len({formula(parse.tree, parser.rules, templates) for parse in nbest}) == len(nbest) > 1


def test_a_parse_keeps_its_sentence_as_it_was_written(trained):
    parse = Parser.load(trained()).parse("Cats  don’t sleep.", nbest=2)
    assert {each.sentence.text for each in parse.nbest} == {"Cats  don’t sleep."}
    assert parse.sentence.tokens == parse.tree.words


def test_spans_that_cross_need_no_search(trained, monkeypatch):
    monkeypatch.delattr("ccg_rnng.decoding.trees.watched_search")
    parse = Parser.load(trained()).parse("Cats chase mice.", spans=[(1, 4), (0, 2)])
    assert parse.status == "not-found"


@pytest.mark.parametrize(
    "options", [{}, {"strategy": "top-down"}, {"unconstrained": True}], ids=str
)
def test_generated_derivations_are_consistent_scored_and_repeatable(trained, options):
    parser = Parser.load(trained(**options))
    samples = list(parser.generate(12, seed=1, max_words=9))
    assert all(is_consistent(s.tree, parser.rules) and len(s.tree.words) <= 9 for s in samples)
    scores = parser.action_log_probs(s.tree for s in samples)
    assert [s.log_prob for s in samples] == pytest.approx(list(map(sum, scores)), abs=1e-3)
    assert samples == list(parser.generate(12, seed=1, max_words=9))


@pytest.mark.parametrize("grammar", ["ccg", "cfg"])
@pytest.mark.parametrize("strategy", STRATEGIES[:3])
def test_surprisal_is_finite_and_blind_to_later_words(grammar, strategy):
    parser, words = parser_of(grammar=grammar, strategy=strategy), SENTENCES[0]
    whole, cut, *others = parser.token_measures([words, words[:2], *ODD], 2, 1)
    assert [m.surprisal for m in cut[:2]] == pytest.approx(
        [m.surprisal for m in whole[:2]], abs=1e-3
    )
    for row in (row for rows in (whole, cut, *others) for row in rows):
        assert row.surprisal < 1000


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_a_words_own_category_is_syntactic_only_if_it_opens_first(trained, strategy):
    [rows] = Parser.load(trained(strategy=strategy)).token_measures([SENTENCES[0]], 1000)
    opens_first = strategy in ("top-down", "0.35")
    assert rows[0].syntactic > 0.01 if opens_first else rows[0].syntactic < 1e-4
    assert sum(row.syntactic for row in rows[:-1]) > 0.5


def test_a_lost_analysis_is_sought_more_widely_unless_the_beam_was_set(trained):
    model = Parser.load(trained()).model
    parser = Parser(replace(model, settings=replace(model.settings, beam=2, word_beam=1)))
    sentences = [tree.words for tree in sample("ccg", "dev")]
    usual, narrow, wide = (list(parser.token_measures(sentences, beam)) for beam in (None, 2, 20))
    for rows, begun in zip(usual, parser.token_measures(sentences, ends=False), strict=True):
        assert [r.surprisal for r in begun] == pytest.approx(
            [r.surprisal for r in rows[:-1]], abs=1e-3
        )
    mended = 0
    for found, first, second in zip(usual, narrow, wide, strict=True):
        kept = list(takewhile(lambda m: m.status == "ok" and m.syntactic <= 8, first))
        # From within the first 8 tokens, going back is searching from the start.
        expected = kept + second[len(kept) : len(kept) + 1] * (len(kept) < 8)
        begun = found[: len(expected)]
        assert [m.status for m in begun] == [m.status for m in expected]
        assert bits_of(begun) == pytest.approx(bits_of(expected), abs=1e-3)
        mended += first[-1].status == "reparsed" and found[-1].status == "ok"
    assert mended

    for words, whole in zip(sentences[:12], usual, strict=False):
        for cut in parser.token_measures([words[:end] for end in range(1, len(words))]):
            assert bits_of(cut[:-1]) == pytest.approx(bits_of(whole[: len(cut) - 1]), abs=1e-3)


def bits_of(rows):
    return [row.surprisal for row in rows]


@pytest.mark.parametrize("rule", [{"fast_track": 0.02}, {"max_actions": 1}], ids=str)
def test_a_models_search_settings_reach_its_search(rule):
    model = untrained(strategy="top-down")
    usual, changed = (
        Parser(replace(model, settings=replace(model.settings, **given))).parse_all(SENTENCES, 4)
        for given in ({}, rule)
    )
    assert [parse.tree for parse in usual] != [parse.tree for parse in changed]


@pytest.mark.parametrize("options", [{}, {"grammar": "cfg"}, {"model": "discriminative"}], ids=str)
def test_a_parser_can_be_pickled_after_use(trained, options):
    parser = Parser.load(trained(**options))
    expected = parser.parse("Cats don't chase mice.")
    assert pickle.loads(pickle.dumps(parser)).parse("Cats don't chase mice.") == expected


def test_an_empty_sentences_surprisal_owes_nothing_to_its_neighbours():
    [[alone]], ([beside], _) = (
        list(parser_of().token_measures(batch, 2)) for batch in ([[]], [[], ["a", "b"]])
    )
    assert (beside.surprisal, beside.status) == (alone.surprisal, "no-derivation")


def test_a_beam_of_one_counts_its_own_actions_and_rules(trained):
    parser = Parser.load(trained())
    [rows] = parser.token_measures([["Cats", "chase", "mice", "."]], 1, 1)
    assert {row.status for row in rows} == {"ok"}
    steps = sum(sum(row.rules.values()) for row in rows)
    assert sum(row.actions for row in rows) == 3 * 4 + 2 * steps + 1
    assert all(row.entropy == 0 for row in rows)


def test_the_command_keeps_line_numbers_however_the_file_was_saved(cli, trained):
    messy = "\ufeffCats  chase\xa0mice.\r\n\r\n \t\r\nDogs\tsleep.\r\n".encode()
    result = cli("parse", trained(), "--format", "json", "--nbest", 2, input=messy)
    clean = cli(
        "parse",
        trained(),
        "--format",
        "json",
        "--nbest",
        2,
        input="Cats chase mice.\n\n\nDogs sleep.",
    )
    offsets = re.compile(r'"(from|to)": \d+')  # which count the extra spaces
    assert offsets.sub("", result.stdout) == offsets.sub("", clean.stdout)
    assert [json.loads(line)["id"] for line in result.stdout.splitlines()] == ["1", "1", "4", "4"]


@pytest.mark.parametrize("options", [{}, {"grammar": "cfg"}, {"preset": "tagami-bekki"}], ids=str)
def test_evaluating_a_model_equals_evaluating_its_output(cli, trained, tmp_path, options):
    gold = resources.DATA / ("sample-dev.ptb" if "grammar" in options else "sample-dev.auto")
    text, predicted = "\n".join(" ".join(t.words) for t in read_treebank(gold)), tmp_path / "out"
    predicted.write_text(cli("parse", trained(**options), "--pretokenized", input=text).stdout)
    by_file = json.loads(cli("evaluate", gold, "--pred", predicted, "--json").stdout)
    report = json.loads(
        cli("evaluate", gold, "--model", trained(**options), "--json", "--gold-history").stdout
    )
    assert report["coverage"] == 100
    assert report["bracket_f1"] == by_file["bracket_f1"] > 20
    assert 50 < report["gold_history_action_micro_f1"] < 100
    scores = Parser.load(trained(**options)).action_log_probs(read_treebank(gold))
    assert report["underivable_gold"] == pytest.approx(
        100 * scores.count(None) / len(scores), abs=0.01
    )


def test_a_miss_is_searchs_error_only_if_the_gold_tree_scores_better(trained):
    parser, gold = Parser.load(trained()), sample("ccg", "dev")
    parses = parser.parse_all([tree.words for tree in gold], beam=1)
    pairs = zip(parser.action_log_probs(gold), parses, strict=True)
    gaps = [sum(scores) - parse.log_prob for scores, parse in pairs if scores]
    report = parser.evaluate(gold, beam=1)
    for figure, sign in ("search_errors", 1), ("model_errors", -1):
        count = sum(sign * gap > 0.001 for gap in gaps)
        assert count and report[figure] == pytest.approx(100 * count / len(gold), abs=0.01)


def test_perplexity_counts_the_trees_that_recombination_drops(trained):
    parser, gold = Parser.load(trained()), sample("ccg", "dev")[:6]
    recombined = sum(parse.sentence_log_prob for parse in parser.parse_all(SENTENCES))
    whole = sum(p.sentence_log_prob for p in parser.parse_all(SENTENCES, recombine=False))
    assert whole > recombined + 0.1
    perplexity = exp(-whole / sum(map(len, SENTENCES)))
    assert parser.evaluate(gold)["word_perplexity"] == pytest.approx(perplexity, rel=1e-4)


@pytest.mark.parametrize("command", ["parse", "evaluate"])
def test_the_commands_can_turn_recombination_off(cli, trained, monkeypatch, tmp_path, command):
    made, file = [], tmp_path / "input"

    def search(scorer, settings, guide):
        made.extend([settings] * (settings.recombination_margin < float("inf")))
        return confidence.watched_search(scorer, settings, guide)

    monkeypatch.setattr("ccg_rnng.decoding.trees.watched_search", search)
    with file.open("w") as stream:
        if command == "parse":
            stream.write("Cats chase mice.")
        else:
            write_treebank(sample("ccg", "dev")[:1], "auto", stream)
    arguments = [trained(), file] if command == "parse" else [file, "--model", trained()]
    assert cli(command, *arguments, "--no-recombine").exit_code == 0 and not made
    assert cli(command, *arguments).exit_code == 0 and made


def test_a_closed_pipe_ends_the_command_quietly(trained):
    command = [sys.executable, "-m", "ccg_rnng", "generate", trained(), "--count", "2000"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.readline().startswith(b"ID=1")
        process.stdout.close()
        assert process.stderr.read() == b""


@pytest.mark.parametrize("method", ["parse", "surprisal"])
@pytest.mark.parametrize("sentences", [["Cats sleep.", "Dogs bark."], [["Cats", "sleep"]]], ids=str)
def test_a_list_of_sentences_is_not_taken_for_tokens(method, sentences):
    with pytest.raises(CcgRnngError, match="token"):
        getattr(parser_of(), method)(sentences)


def test_a_discriminative_model_has_no_surprisal():
    with pytest.raises(CcgRnngError, match="generative"):
        parser_of(model="discriminative").surprisal("Cats sleep.")


def test_a_model_judges_actions_by_its_own_masks():
    assert parser_of().check_actions("SHIFT NT(N;1) REDUCE NT(NP;1) REDUCE").status == "prefix"
    assert parser_of().check_actions("SHIFT NT(N;1) REDUCE NT(PP/NP;1) REDUCE").index in (3, 4)


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
def test_a_gpu_agrees_with_the_cpu(trained):
    cpu, gpu = (Parser.load(trained(), device) for device in ("cpu", "cuda"))
    assert [p.tree for p in gpu.parse_all(SENTENCES)] == [p.tree for p in cpu.parse_all(SENTENCES)]
    bits = [[row.surprisal for row in parser.surprisal(SENTENCES[0])] for parser in (cpu, gpu)]
    assert bits[1] == pytest.approx(bits[0], abs=1e-3)
    assert len(list(gpu.generate(3, seed=0))) == 3
