"""The language model's part, against its own forward pass, one piece at a time."""

import tracemalloc
from dataclasses import replace
from math import log

import numpy as np
import pytest
import torch

from ccg_rnng.arrays import Ragged
from ccg_rnng.nn.lm.causal import LanguageModel
from ccg_rnng.nn.lm.context import Splitter
from ccg_rnng.nn.lm.pieces import END, SPACE
from ccg_rnng.nn.lm.reading import read
from ccg_rnng.sentence import Sentence
from ccg_rnng.text.tokenizer import Tokenizer
from ccg_rnng.vocab.text import NO_CLASS
from tests.language_models import tilted, transformers

FAMILIES = ["gpt2", "llama"]
TEXT = 'The owl didn\'t hunt 3.5 mice, "Lee."'


class Plain:
    def __init__(self, parser):
        name, self.tables = parser.settings.language_model, parser.model.network.tilt.tables
        self.network = transformers.AutoModelForCausalLM.from_pretrained(name).eval()
        self.tokenizer = transformers.AutoTokenizer.from_pretrained(name)

    def encode(self, text):
        return self.tokenizer(text, add_special_tokens=False)["input_ids"]

    @torch.no_grad()
    def next(self, pieces):
        logits = self.network(torch.tensor([[self.tokenizer.bos_token_id, *pieces]])).logits
        return logits[0, -1].double().softmax(0)

    def inside(self, pieces):
        """For each next piece, the probability that it goes on with the same token."""
        kinds = self.tables.kinds.long()
        return self.tables.inside[pieces[-1]].double().sigmoid()[kinds] if pieces else kinds * 0

    def token_log_prob(self, before, own, tilts):
        first = self.next(before) * (1 - self.inside(before)) * (self.tables.kinds != END)
        first = first * tilts.exp()[self.tables.classes.long()]
        probability, pieces = first[own[0]] / first.sum(), [*before, own[0]]
        for piece in own[1:]:
            probability *= (self.next(pieces) * self.inside(pieces))[piece]
            pieces.append(piece)
        return log(probability * (self.next(pieces) * (1 - self.inside(pieces))).sum())

    def word_bits(self, before, after):
        """Pimentel and Meister's surprisal of the word that takes one text to the other."""
        is_space = (self.tables.kinds == SPACE) | (self.tables.kinds == END)
        start, pieces = len(self.encode(before)), self.encode(after)
        probability = self.next(pieces)[is_space].sum()
        probability /= self.next(pieces[:start])[is_space == is_space[pieces[start]]].sum()
        for i in range(start, len(pieces)):
            probability *= self.next(pieces[:i])[pieces[i]]
        return -log(probability, 2)


def features_for(parser, count):
    torch.manual_seed(1)
    return 5 * torch.randn(1, parser.model.network.tilt.hidden.in_features).expand(count, -1)


@pytest.mark.parametrize("family", FAMILIES)
@torch.no_grad()
def test_a_tokens_probability_is_the_tilted_language_models(family):
    parser = tilted(family)
    model, plain, tokens = parser.model, Plain(parser), parser.tokenize(TEXT)
    pieces, features = model.pieces([tokens]), features_for(parser, len(tokens))
    assert pieces.values.tolist() == plain.encode(TEXT)
    tilt, text = model.network.tilt, model.numbered([["Mice"], tokens]).take(np.array([1]))[0]
    found = tilt.log_probs(features, text, np.arange(len(tokens))).tolist()
    values, tilts = pieces.values.tolist(), tilt(features)[0]
    expected = [
        plain.token_log_prob(values[:start], values[start : start + size], tilts) if size else 0
        for start, size in zip(pieces.starts[:-1], pieces.sizes[:-1], strict=True)
    ]
    assert found == pytest.approx(expected, abs=1e-4)
    assert NO_CLASS in text.reading.classes[:-1]  # some piece holds two tokens
    assert np.abs(found - text.reading.log_probs[:-1]).max() > 0.3


@pytest.mark.parametrize("before", [[], ["The", "owl"]])
@torch.no_grad()
def test_the_next_words_probabilities_sum_to_one(before):
    """Over every token of one piece or two, when the tables allow hardly any third."""
    parser = tilted(seed=2)
    model, tilt = parser.model, parser.model.network.tilt
    tables, rows = tilt.tables, []
    if before:
        pieces = model.pieces([before])
        rows = [own.tolist() for own in np.split(pieces.values, pieces.starts[1:])[:-1]]
    firsts = np.flatnonzero(tables.kinds != END).tolist()
    going_on, seconds = firsts[100:103], np.flatnonzero(tables.kinds == SPACE).tolist()
    tables.inside.fill_(-40)[going_on, SPACE] = 1
    tokens = [[v] for v in firsts] + [[v, w] for v in going_on for w in seconds]
    assert not {*going_on} & {*seconds}

    sentences = [[*before, "?"]] * len(tokens)
    pieces = Ragged.of([own for token in tokens for own in (*rows, token, [])])
    text = model.numbered(sentences[:1])
    stretches = Splitter(model.language_model, model.tokenizer).stretches(sentences)
    text = replace(
        text, reading=read(model.language_model, tables, stretches._replace(tokens=pieces))
    )
    positions = np.arange(len(tokens)) * (len(before) + 2) + len(before)
    probabilities = tilt.log_probs(features_for(parser, len(tokens)), text, positions).exp()
    assert probabilities.sum() == pytest.approx(1, abs=1e-5)
    assert probabilities[len(firsts) :].sum() > 1e-4


@pytest.mark.parametrize("family", FAMILIES)
def test_lm_surprisal_is_the_language_models_own_with_the_words_end(family):
    parser, words = tilted(family), TEXT.split()
    plain, texts = Plain(parser), [" ".join(words[:i]) for i in range(len(words) + 1)]
    *rows, end = parser.surprisal(TEXT, beam=2)
    expected = list(map(plain.word_bits, texts, texts[1:]))
    assert [row.lm_surprisal for row in rows] == pytest.approx(expected, abs=1e-4)
    assert np.isnan(end.lm_surprisal)


def test_text_is_read_as_it_was_written():
    model, split = tilted().model, tilted().tokenizer.sentence
    plain, curly, spaced = (
        model.pieces([split(text)]).values.tolist()
        for text in ("Owls don't hunt.", "Owls don’t hunt.", "Owls don't hunt .")
    )
    assert plain == curly == model.pieces([["Owls", "do", "n't", "hunt", "."]]).values.tolist()
    assert spaced != plain


def test_a_special_tokens_name_is_only_text():
    model = tilted().model
    pieces = model.pieces([["<|endoftext|>"]]).values
    assert len(pieces) > 1 and END not in model.network.tilt.tables.kinds[pieces]


def test_a_sentence_longer_than_the_window_is_read_without_looking_ahead():
    model, words = tilted(positions=8).model, ["The", "owl", "hunts", "mice", "and"] * 8
    whole, begun = model.numbered([words]).reading, model.numbered([["A"], words[:23]]).reading
    for ours, theirs in zip(whole, begun, strict=True):
        np.testing.assert_allclose(ours[:23], theirs[2:25], atol=1e-4)
    assert np.isfinite(whole.log_probs).all() and whole.states[:40].any(axis=1).all()


def stored_and_exact(model, sentences, folder):
    texts = (model.numbered(sentences, store) for store in (folder, None))
    return (text.take(np.arange(len(sentences)))[0].reading for text in texts)


def test_training_reads_what_search_does_even_in_bfloat16(tmp_path):
    model, sentences = tilted(precision="bf16").model, [TEXT.split()]
    rough, exact = stored_and_exact(model, sentences, tmp_path)
    assert rough.states.dtype == np.float16
    np.testing.assert_array_equal(rough.log_probs, exact.log_probs)


def test_states_too_large_for_float16_are_kept_whole(monkeypatch, tmp_path):
    model, run = tilted().model, LanguageModel.run

    def with_large_states(self, pieces):
        states, logits = run(self, pieces)
        return 1e6 * states, logits

    monkeypatch.setattr(LanguageModel, "run", with_large_states)
    rough, exact = stored_and_exact(model, [TEXT.split()], tmp_path)
    np.testing.assert_allclose(rough.states, exact.states, rtol=0.01)


def test_memory_grows_with_the_words_and_hardly_with_their_pieces():
    model, sentences = tilted().model, [["🦉" * 250] * 10]
    tracemalloc.start()
    model.numbered(sentences)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 1000 * len(model.pieces(sentences).values)  # a row of classes is 3,072 bytes


def test_without_spaces_no_word_pays_for_its_end():
    parser = tilted()
    model, plain = replace(parser.model, tokenizer=Tokenizer(unspaced=True)), Plain(parser)
    pieces = plain.encode("猫")
    bits = -sum(log(plain.next(pieces[:i])[piece], 2) for i, piece in enumerate(pieces))
    sentences = [["猫"], ["猫", "が"], ["猫", "a"]]
    for given in (
        sentences,
        [replace(Sentence.of(words), text="".join(words)) for words in sentences],
    ):
        text = model.numbered(given)
        assert text.reading.surprisals[text.starts] == pytest.approx(bits, abs=1e-4)
