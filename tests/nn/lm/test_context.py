"""Passages, windows and `lm:NAME`, against plain calculations with transformers."""

import json
from functools import cache
from itertools import permutations
from math import isnan, log

import pytest
import torch

from ccg_rnng import CcgRnngError, Parser, probe, read_suites, surprisal_table
from ccg_rnng.nn.lm.causal import LanguageModel
from ccg_rnng.nn.lm.pieces import END, SPACE
from ccg_rnng.text.detokenizer import written
from ccg_rnng.text.tokenizer import Tokenizer
from tests.language_models import tilted, tiny_language_model
from tests.models import sample
from tests.nn.lm.test_reading import FAMILIES, Plain

PASSAGE = "The owl didn't hunt. It was dark, and Lee slept. The owl didn't hunt."
CONTEXTS = ["It was dark.", "Cats chase mice.", ""]


@cache
def alone(family="gpt2", positions=64):
    return Parser.load(f"lm:{tiny_language_model(family, positions)}")


def values(rows, name="lm_surprisal"):
    return [getattr(row, name) for row in rows if row.word]


def table(tmp_path, parser, text, name="stimuli.csv", **options):
    (tmp_path / name).write_text(text)
    header, *rows = surprisal_table(parser, tmp_path / name, **options)
    return [dict(zip(header, row, strict=True)) for row in rows]


def story(sentences):
    trees = [tree for tree in sample("ccg") if tree.words[-1] == "." and '"' not in tree.words]
    return " ".join(written(tree.words, Tokenizer())[0] for tree in trees[:sentences])


@torch.no_grad()
def strided_bits(plain, text, window):
    """Each word's surprisal, from windows that overlap by half."""
    pieces, half = [plain.tokenizer.bos_token_id, *plain.encode(text)], window // 2
    rows = []
    for start in range(0, max(len(pieces) - half, 1), half):
        logits = plain.network(torch.tensor([pieces[start : start + window]])).logits[0]
        rows += logits.double().softmax(1)[half if start else 0 :]
    is_space = (plain.tables.kinds == SPACE) | (plain.tables.kinds == END)
    bits = [log(rows[0][is_space == is_space[pieces[1]]].sum(), 2)]
    for i, piece in enumerate(pieces[1:]):
        if i and is_space[piece]:
            ending = log(rows[i][is_space].sum(), 2)
            bits[-1:] = bits[-1] - ending, ending
        bits[-1] -= log(rows[i][piece], 2)
    bits[-1] -= log(rows[-1][is_space].sum(), 2)
    return len(pieces), bits


@pytest.mark.parametrize(("family", "window"), [("gpt2", 1024), ("llama", 16)])
def test_a_long_passage_is_read_in_windows_that_overlap_by_half(family, window):
    parser, text = tilted(family, window), story(150 if window > 100 else 6)
    pieces, expected = strided_bits(Plain(parser), text, window)
    assert pieces > 1.5 * window
    assert values(parser.surprisal(text, beam=1)) == pytest.approx(expected, abs=1e-3)
    assert values(alone(family, window).surprisal(text)) == pytest.approx(expected, abs=1e-3)


def test_batches_that_divide_a_passage_change_nothing_and_read_it_about_twice(monkeypatch):
    parser, text, run, read = alone(), story(60), LanguageModel.run, []
    whole = values(parser.surprisal(text))
    monkeypatch.setattr("ccg_rnng.parser.alone._WORDS_IN_BATCH", 150)
    monkeypatch.setattr(
        LanguageModel, "run", lambda self, x, **kw: read.append(x.numel()) or run(self, x, **kw)
    )
    assert values(parser.surprisal(text)) == pytest.approx(whole, abs=1e-4)
    assert sum(read) < 2.7 * len(Plain(tilted()).encode(text))


@pytest.mark.parametrize("window", ["passage", 3])
def test_equal_sentences_after_different_contexts_differ_in_any_batch_and_order(window):
    parser, texts = tilted(), [f"{context} The owl hunts.".strip() for context in CONTEXTS]

    def last(rows):
        return [getattr(row, name) for row in rows[-4:-1] for name in ("surprisal", "lm_surprisal")]

    each = {text: last(parser.surprisal(text, beam=3, window=window)) for text in texts}
    assert len({round(own[0], 3) for own in each.values()}) == len(texts)
    for order in permutations(texts):
        for text, rows in zip(order, parser.surprisal_all(order, 3, window=window), strict=True):
            assert last(rows) == pytest.approx(each[text], abs=1e-4)


@pytest.mark.parametrize("window", ["passage", "sentence", 2])
def test_no_value_depends_on_a_later_word(window):
    parser, words = tilted(positions=16), PASSAGE.split()
    texts = [" ".join(words[:count]) for count in (len(words), 4, 5, 11)]
    whole, *begun = (parser.surprisal(text, 3, window=window) for text in texts)
    for rows in begun:
        for name in ("surprisal", "lm_surprisal", "lm_entropy"):
            ours = values(rows, name)
            assert ours == pytest.approx(values(whole, name)[: len(ours)], abs=1e-4)


@pytest.mark.parametrize("family", FAMILIES)
def test_a_window_of_words_shows_each_word_just_so_many(family):
    plain, words = Plain(tilted(family)), PASSAGE.split()
    expected = [
        plain.word_bits(" ".join(words[max(i - 3, 0) : i]), " ".join(words[max(i - 3, 0) : i + 1]))
        for i in range(len(words))
    ]
    assert values(alone(family).surprisal(PASSAGE, window=3)) == pytest.approx(expected, abs=1e-4)
    found = values(tilted(family).surprisal(PASSAGE, beam=2, window=3))
    assert found == pytest.approx(expected, abs=1e-4)


def test_a_window_that_holds_everything_is_the_passage_for_tokens_too():
    tokens = ["The", "owl", "did", "n't", "hunt", ",", "Lee", "."]
    wide, whole = (tilted().surprisal(tokens, 3, window=window) for window in (99, "passage"))
    for name in ("surprisal", "lm_surprisal", "lm_entropy"):
        assert values(wide, name) == pytest.approx(values(whole, name), abs=1e-4)


def test_lm_entropy_is_of_the_piece_that_begins_the_next_word():
    plain, words = Plain(tilted()), PASSAGE.split()
    is_space, expected = (plain.tables.kinds == SPACE) | (plain.tables.kinds == END), []
    for count in range(1, len(words) + 1):
        probs = plain.next(plain.encode(" ".join(words[:count])))[is_space]
        expected.append(torch.distributions.Categorical(probs).entropy().item() / log(2))
    rows = alone().surprisal(PASSAGE)
    assert values(rows, "lm_entropy") == pytest.approx(expected, abs=1e-4)
    assert isnan(rows[-1].lm_entropy)


def test_a_model_reads_as_it_was_trained_to_unless_it_is_told():
    older = tilted(window="sentence")
    first, *_, again = (own := values(older.surprisal(PASSAGE, beam=2)))[3::7]
    assert own[:4] == own[-4:] and first != again
    assert own == pytest.approx(values(alone().surprisal(PASSAGE, window="sentence")), abs=1e-4)
    told = values(older.surprisal(PASSAGE, beam=2, window="passage"))
    assert told == pytest.approx(values(alone().surprisal(PASSAGE)), abs=1e-4)


@pytest.mark.parametrize("window", [0, -1, "story", 2.5, True])
def test_a_window_that_is_none_of_these_is_refused(window):
    with pytest.raises(CcgRnngError, match="passage, sentence, or a number"):
        alone().surprisal_all([], window=window)


def test_every_layout_reads_the_same_passage(tmp_path):
    parser, words = alone(), PASSAGE.split()
    expected = values(parser.surprisal(PASSAGE))

    def bits(text, name="stimuli.csv", **options):
        rows = table(tmp_path, parser, text, name, **options)
        return [row["lm_surprisal"] for row in rows if row.get("word", True)]

    by_word = "story,word\n" + "".join(f'1,"{word}"\n' for word in words)
    assert bits(by_word) == pytest.approx(expected, abs=1e-4)
    wrapped = "# Owls\n\nGo.\n\n# The owl\n"
    assert bits(wrapped, "a.txt", prose=True)[-3:] == pytest.approx(
        bits("# The owl", "b.txt", prose=True)
    )
    prose = PASSAGE.replace("dark, ", "dark,\n").replace("slept. ", "slept.\n\n")
    assert bits(prose, "c.txt", prose=True) == pytest.approx(expected, abs=1e-4)
    leads = [" ".join(words[:i]) for i in range(len(words))]
    targets = "lead,target\n" + "".join(f'"{a}","{b}"\n' for a, b in zip(leads, words, strict=True))
    options = {"column": "target", "context": "lead", "rows": "targets"}
    assert bits(targets, **options) == pytest.approx(expected, abs=1e-4)
    assert [row["context_read"] for row in table(tmp_path, parser, targets, **options)] == leads


def test_an_older_model_says_how_to_have_a_context_read(tmp_path):
    text, older = (
        "lead,text\nIt was dark.,Owls hunt.\nIt was noon.,Owls hunt.\n",
        tilted(window="sentence"),
    )
    with pytest.raises(CcgRnngError, match="Give --window passage"):
        table(tmp_path, older, text, context="lead")
    first, second = table(tmp_path, older, text, context="lead", window="passage", beam=2)
    assert abs(first["surprisal"] - second["surprisal"]) > 0.01


@pytest.mark.parametrize(
    "text",
    [
        "story,sentence_id,word\n1,1,Owls\n1,1,hunt.\n1,2,Mice\n1,2,hide.\n",
        "story,position,word\n1,1,Owls\n1,2,hunt.\n1,1,Mice\n1,2,hide.\n",
        "story,sentence\n1,Owls hunt.\n1,Mice hide.\n",
        "x,word\n" + "".join(f"{x},Owls\n{x},often\n{x},{verb}.\n" for x, verb in ("ab", "cd")),
    ],
)
def test_a_table_whose_passages_are_in_doubt_is_refused_only_if_that_matters(tmp_path, text):
    with pytest.raises(CcgRnngError, match="Say which is meant"):
        table(tmp_path, alone(), text)
    assert table(tmp_path, alone(), text, window="sentence")


def test_a_language_model_alone_has_no_grammars_columns_or_limits(tmp_path):
    [row] = table(tmp_path, alone(), "item,sentence\n1," + "owls hunt " * 800 + "mice.\n")
    assert list(row) == ["item", "sentence", "surprisal", "status", "lm_surprisal", "lm_entropy"]
    assert row["surprisal"] == row["lm_surprisal"] > 1600
    for ask in (lambda p: p.parse("Go."), lambda p: p.surprisal("Go.", beam=3)):
        with pytest.raises(CcgRnngError, match="needs a grammar"):
            ask(alone())
    assert not hasattr(alone(), "parse")
    with pytest.raises(CcgRnngError, match="effort is counted in a parse"):
        alone().surprisal("Go.", effort=True)


def test_words_of_a_script_without_spaces_are_joined_without_them():
    plain = Plain(tilted())
    pieces = plain.encode("猫が寝た")
    bits = -sum(log(plain.next(pieces[:i])[piece], 2) for i, piece in enumerate(pieces))
    assert sum(values(alone().surprisal("猫が 寝た"))) == pytest.approx(bits, abs=1e-3)


@pytest.mark.parametrize("window", ["passage", 2])
@pytest.mark.parametrize(
    "text",
    ["We saw 東京都庁 , too", "猫が 寝た means that it slept", "Go. 3 匹 の iPad を 2 台 買う"],
)
def test_a_later_word_in_another_script_changes_no_value(text, window):
    words = text.split()
    for join in (" ".join, list):
        texts = [join(words[:count]) for count in range(len(words), 0, -1)]
        whole, *begun = alone().surprisal_all(texts, window=window)
        for name in ("lm_surprisal", "lm_entropy"):
            for ours in (values(rows, name) for rows in begun):
                assert ours == pytest.approx(values(whole, name)[: len(ours)], abs=1e-4)


def test_a_probes_item_is_a_passage(tmp_path):
    texts = [f"{context} The owl hunts." for context in ("It was dark.", "It was late.")]
    worse, better = sorted(texts, key=lambda text: -sum(values(alone().surprisal(text))))
    pair = {"sentence_good": better, "sentence_bad": worse, "UID": "context"}
    (tmp_path / "pairs.jsonl").write_text(json.dumps(pair))
    suites = read_suites([tmp_path / "pairs.jsonl"])
    report = probe(alone(), suites)
    assert report.means == probe(tilted(), suites, 2).language_model.means == {"blimp": 100}
    assert report.language_model is None
