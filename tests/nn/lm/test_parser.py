"""A model with a language model, as users meet it."""

import json
import pickle
import shutil
import sys
from dataclasses import replace
from unittest.mock import Mock

import numpy as np
import pytest
import torch
from safetensors.torch import load_file, save_file

from ccg_rnng import CcgRnngError, Parser, probe, read_suites, train
from ccg_rnng.bridge.messages import export_model
from ccg_rnng.decoding.engine import Engine
from ccg_rnng.nn.hugging_face import Pin
from ccg_rnng.nn.lm.causal import LanguageModel, language_model
from ccg_rnng.nn.teacher_forcing import TeacherForcing
from ccg_rnng.parallel.process_group import ProcessGroup
from ccg_rnng.parser.results import tree_of
from ccg_rnng.search import sampling
from ccg_rnng.search.batch import beam_search
from ccg_rnng.search.pruning import BeamSettings
from ccg_rnng.sentence import Sentence
from ccg_rnng.settings import Settings
from tests.language_models import tilted, tiny_language_model, transformers
from tests.models import sample, untrained

SENTENCES = [
    "The owl didn't hunt.",
    "The owl did hunt mice.",
    "The owl, a cat.",
    "The owl , a cat.",
]


@pytest.fixture(scope="module")
def trained_folder(tmp_path_factory):
    causal = shutil.copytree(tiny_language_model(), tmp_path_factory.mktemp("causal") / "gpt2")
    trees, out = sample("ccg", "dev"), tmp_path_factory.mktemp("model")
    options = {"size": 16, "reader_size": 8, "epochs": 2, "batch_size": 8, "pieces": 400}
    return train(trees, trees, out=out, language_model=str(causal), **options)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"strategy": "top-down", "action_history": True},
        {"grammar": "cfg", "strategy": "bottom-up", "top_item": False},
    ],
)
def test_training_and_search_agree(options):
    parser = tilted(**options)
    sentences = [parser.tokenizer.tokenize(text) for text in SENTENCES]
    parses = [
        each for parse in parser.parse_all(sentences, beam=4, nbest=2) for each in parse.nbest
    ]
    scores = parser.action_log_probs(parse.tree for parse in parses)
    assert [parse.log_prob for parse in parses] == pytest.approx(list(map(sum, scores)), abs=1e-3)
    assert [parse.tree.notes["log_prob"] for parse in parses] == [p.log_prob for p in parses]


@pytest.mark.parametrize("grammar", ["ccg", "cfg"])
@torch.inference_mode()
def test_the_search_behind_surprisal_scores_as_training_does(grammar):
    parser = tilted(grammar=grammar)
    sentences = [parser.tokenizer.tokenize(text) for text in SENTENCES]
    engine = Engine(parser.model, ProcessGroup())
    found = beam_search(engine.scorer(parser.model.numbered(sentences)), BeamSettings(5, 3))
    for words, finished in zip(sentences, found, strict=True):
        scores = parser.action_log_probs(tree_of(parser.model, each, words) for each in finished)
        assert [each.score for each in finished] == pytest.approx(list(map(sum, scores)), abs=1e-3)


def test_first_words_are_sampled_with_their_probabilities():
    parser, count = tilted(seed=3), 400
    with torch.no_grad():  # one class takes about half of the first words
        tilt, [[piece, *_]] = parser.model.network.tilt, [parser.model.pieces([["a"]]).values]
        tilt.tables.inside.fill_(-40)
        tilt.hidden.weight.zero_(), tilt.hidden.bias.fill_(1), tilt.classes.zero_()
        tilt.tables.classes[piece] = 767
        tilt.classes[767] = 6 / 8
    drawn = [each.tree.words[0] for each in Parser(parser.model).generate(count, 0, max_words=2)]
    reading = parser.model.numbered([["a"]]).reading
    expected = tilt.log_probs(
        torch.zeros(1, 16), parser.model.numbered([["a"]]), np.array([0])
    ).exp()
    assert 0.2 < expected < 0.8 and np.exp(reading.log_probs[0]) < 0.02
    # Pieces that are no token, such as half a character, are drawn again.
    assert expected - 0.07 < drawn.count("a") / count < expected + 0.2


def test_a_row_does_not_change_with_later_words_or_its_batch():
    parser = tilted()
    for text, rows in zip(SENTENCES, parser.surprisal_all(SENTENCES, beam=10), strict=True):
        [*alone, _] = parser.surprisal(" ".join(text.split()[:3]), beam=10)
        for ours, theirs in zip(rows, alone, strict=False):
            assert ours.as_dict() == pytest.approx(theirs.as_dict(), abs=1e-3)


@pytest.fixture
def pieces_read(monkeypatch):
    """For each call of the language model, how many each sentence had."""
    predict, calls = LanguageModel.predict, []

    def counted(self, sentences, *args):
        calls.append(sentences.sizes.tolist())
        return predict(self, sentences, *args)

    monkeypatch.setattr(LanguageModel, "predict", counted)
    return calls


def test_the_language_model_reads_each_sentence_once(pieces_read):
    list(tilted().parse_all(SENTENCES, beam=4))
    assert list(map(len, pieces_read)) == [len(SENTENCES)]


def test_evaluation_reads_only_for_its_searches(pieces_read):
    parser, gold = tilted(), sample("ccg", "dev")[:12]
    report = parser.evaluate(gold, beam=2, perplexity=False)
    assert sum(map(len, pieces_read)) == len(gold)
    underivable = parser.action_log_probs(gold).count(None)
    assert report["underivable_gold"] == pytest.approx(100 * underivable / len(gold))


def test_a_tree_past_the_limits_is_not_read(pieces_read):
    usual = sample("ccg")[0]
    long = replace(usual.leaves[0], word="a" * 1001)
    assert [bool(each) for each in tilted().action_log_probs([long, usual])] == [False, True]
    assert pieces_read[0][0] == 0


def test_equal_beginnings_are_shared_unless_they_are_written_differently():
    parser = tilted()
    text = parser.model.numbered([parser.tokenizer.sentence(text) for text in SENTENCES])
    owls, thirds = (text.word_ids[text.starts + i].tolist() for i in (1, 2))
    assert len(set(owls)) == 1 and len(set(thirds)) == 4


@torch.inference_mode()
def test_only_the_proposal_model_sees_later_words():
    engine, sentences = tilted()._engine, [["The", "owl", "hunts"], ["The", "owl", "mice"]]
    text, automata = engine.model.numbered(sentences), engine.automata(True)
    for scorer, differs in (engine.scorer, False), (engine.proposal, True):
        buffer = scorer(text, automata)._buffer
        assert np.allclose(buffer[:3], buffer[4:7], atol=1e-5) != differs


def test_training_begins_from_the_language_model_and_improves_on_it(trained_folder):
    first, second = map(json.loads, (trained_folder / "metrics.jsonl").read_text().splitlines())
    assert second["dev_loss"] < first["dev_loss"]
    assert Parser.load(trained_folder).model.network.tilt.classes.any()


def test_the_folder_holds_only_our_weights_and_names_the_language_model(trained_folder):
    description = json.loads((trained_folder / "model.json").read_text())
    assert description["settings"]["language_model"].endswith("gpt2")
    assert not [name for name in load_file(trained_folder / "weights.safetensors") if "wte" in name]
    assert not [path for path in trained_folder.iterdir() if path.is_dir()]


def test_every_job_works_with_a_saved_model(trained_folder, tmp_path):
    parser = pickle.loads(pickle.dumps(Parser.load(trained_folder)))
    figures = parser.evaluate(sample("ccg", "dev")[:3], beam=5).figures
    assert figures["coverage"] == 100 and figures["word_perplexity"] > 1

    samples = list(parser.generate(3, seed=0, max_words=6))
    assert [s.tree for s in samples] == [s.tree for s in parser.generate(3, seed=0, max_words=6)]
    scores = parser.action_log_probs(drawn.tree for drawn in samples)
    assert [drawn.log_prob for drawn in samples] == pytest.approx(list(map(sum, scores)), abs=1e-3)

    pair = {"sentence_good": "The owl.", "sentence_bad": "The owl zqx zqx zqx."}
    (tmp_path / "pairs.jsonl").write_text(json.dumps(pair))
    report = probe(parser, read_suites(tmp_path / "pairs.jsonl"), beam=5)
    assert report.as_dict()["language_model"]["blimp"] == report.means["blimp"] == 100
    assert "language model" in repr(report)


def test_it_can_be_fine_tuned(trained_folder, tmp_path):
    trees = sample("ccg")[:20]
    tuned = Parser.load(train(trees, trees, out=tmp_path, init=trained_folder, epochs=1))
    start = Parser.load(trained_folder)
    assert tuned.surprisal("Owls hunt.", 2)[0].lm_surprisal == pytest.approx(
        start.surprisal("Owls hunt.", 2)[0].lm_surprisal
    )


def test_a_resumed_run_reads_the_treebank_as_before(trained_folder, tmp_path):
    folder, trees = shutil.copytree(trained_folder, tmp_path / "model"), sample("ccg", "dev")
    train(trees, trees, out=folder, resume=True, epochs=3)
    *_, before, after = map(json.loads, (folder / "metrics.jsonl").read_text().splitlines())
    assert (before["epoch"], after["epoch"]) == (2, 3)
    assert after["dev_loss"] == pytest.approx(before["dev_loss"], abs=0.2)


def copied(trained_folder, tmp_path):
    """The model, pointed at a copy of its language model."""
    folder = shutil.copytree(trained_folder, tmp_path / "model")
    description = json.loads((folder / "model.json").read_text())
    causal = shutil.copytree(description["settings"]["language_model"], tmp_path / "causal")
    description["settings"]["language_model"] = str(causal)
    (folder / "model.json").write_text(json.dumps(description))
    return folder, causal


def test_a_language_model_that_has_changed_or_gone_is_refused(trained_folder, tmp_path):
    folder, causal = copied(trained_folder, tmp_path)
    Parser.load(folder)
    weights = load_file(causal / "model.safetensors")
    save_file({name: w + 0.01 for name, w in weights.items()}, causal / "model.safetensors")
    with pytest.raises(CcgRnngError, match="has changed"):
        Parser.load(folder)
    shutil.rmtree(causal)
    with pytest.raises(CcgRnngError, match="language model is missing"):
        Parser.load(folder)


def test_a_language_models_own_code_is_never_run(trained_folder, tmp_path):
    folder, causal = copied(trained_folder, tmp_path)
    (causal / "mine.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    names = {"AutoConfig": "mine.C", "AutoModelForCausalLM": "mine.M"}
    (causal / "config.json").write_text(json.dumps({"model_type": "mine", "auto_map": names}))
    with pytest.raises(CcgRnngError, match="cannot load this language model"):
        Parser.load(folder)
    assert not (tmp_path / "ran").exists()


def test_offline_the_message_says_what_is_missing(monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    with pytest.raises(CcgRnngError, match=f"nobody/nothing, commit {'0' * 40}, is not on this"):
        LanguageModel("nobody/nothing", Pin("0" * 40, ""))


def test_a_mistyped_name_is_not_blamed_on_the_connection(monkeypatch):
    def not_found(*args, **options):
        raise RepositoryNotFoundError("404", response=Mock(headers={}))

    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    with pytest.raises(CcgRnngError, match="is no folder, nor a model"):
        language_model("./models/gtp2")
    from huggingface_hub.errors import RepositoryNotFoundError

    monkeypatch.setattr("huggingface_hub.snapshot_download", not_found)
    with pytest.raises(CcgRnngError, match="is no folder, nor a model"):
        language_model("gtp2")


def test_without_transformers_nothing_is_downloaded(monkeypatch):
    monkeypatch.setitem(sys.modules, "transformers", None)
    monkeypatch.setattr("huggingface_hub.snapshot_download", download := Mock(side_effect=OSError))
    with pytest.raises(CcgRnngError, match="'transformers' extra"):
        LanguageModel("nobody/nothing", Pin("0" * 40, ""))
    download.assert_not_called()


def test_models_that_look_ahead_or_lose_characters_are_refused(tmp_path):
    with pytest.raises(CcgRnngError, match="loses characters"):
        language_model(tiny_language_model("llama", lossless=False))
    with pytest.raises(CcgRnngError, match="holds two words"):
        untrained(language_model=tiny_language_model("llama", across_words=True))
    folder = shutil.copytree(tiny_language_model(), tmp_path / "bert")
    sizes = {"hidden_size": 8, "num_hidden_layers": 1, "num_attention_heads": 2}
    config = transformers.BertConfig(vocab_size=500, initializer_range=0.5, **sizes)
    transformers.BertLMHeadModel(config).save_pretrained(folder)
    tokenizer = transformers.AutoTokenizer.from_pretrained(tiny_language_model())
    tokenizer.bos_token = tokenizer.eos_token = None  # as BERT's has neither
    tokenizer.save_pretrained(folder)
    with pytest.raises(CcgRnngError, match="left-to-right"):
        language_model(str(folder))
    with pytest.raises(CcgRnngError, match="generative"):
        Settings.of(language_model="gpt2", model="discriminative")


def test_the_haskell_reference_refuses_it_by_name(tmp_path):
    with pytest.raises(CcgRnngError, match=r"no language model, and this model has .*gpt2"):
        export_model(tilted().model, tmp_path / "weights")


@pytest.mark.parametrize("family", ["gpt2", "llama"])
@torch.inference_mode()
def test_a_sample_draws_its_actions_as_a_reading_of_its_text_scores_them(family):
    engine = Engine(tilted(family).model, ProcessGroup())
    sampler, compared, offered = engine.sampler(), 0, {}
    action_log_probs = sampler.action_log_probs

    def recorded(hypotheses, positions):
        offered.update(
            zip(hypotheses, found := action_log_probs(hypotheses, positions), strict=True)
        )
        return found

    sampler.action_log_probs = recorded
    for drawn, words in sampling.sample(sampler, 12, 5, np.random.default_rng(0)):
        written, tree = sampler._written(drawn).tokens, tree_of(engine.model, drawn, words)
        whole = engine.model.pieces([written])
        alone = [engine.model.pieces([beginning(written, n)]).values for n in range(1, len(words))]
        if all(
            np.array_equal(own, whole.values[: whole.starts[n]]) for n, own in enumerate(alone, 1)
        ):
            text = engine.model.numbered([written])
            examples = engine.model.traced(text, [engine.model.action_numbers(tree)])
            scores = TeacherForcing(engine.model.network).eval()(examples, np.array([0]))
            own = [offered[step.previous][step.action] for step in drawn.path() if step.previous]
            assert own == pytest.approx(scores.actions.tolist(), abs=1e-3)
            compared += len(words) > 1
    assert compared > 3


def beginning(sentence, count):
    """Its first tokens. A later one may merge its first piece with their last."""
    words = []
    for _, tokens in sentence.words:
        if own := tokens[: max(count, 0)]:
            words.append(("".join(own), own))
        count -= len(tokens)
    return Sentence(tuple(words), " ".join(word for word, _ in words))
