"""Language models that differ from GPT-2 as published ones do."""

import json
import shutil
from pathlib import Path

import pytest
import sentencepiece
import torch

from ccg_rnng import CcgRnngError, Parser, train
from ccg_rnng.arrays import Ragged
from ccg_rnng.nn.lm.causal import language_model
from ccg_rnng.nn.lm.continuing import Continuer
from tests.language_models import tiny_language_model, transformers
from tests.models import sample
from tests.nn.test_storage import edit

CPU = torch.device("cpu")
TEXT = "The owl hunts mice, and the cat chased the dog."


def saved(folder, family="gpt2", tokenizer=None, **options):
    tokenizer = tokenizer or tokenizer_with()
    sizes = {"hidden_size": 8, "num_hidden_layers": 2, "num_attention_heads": 2}
    sizes |= {"vocab_size": len(tokenizer), "bos_token_id": 0, "eos_token_id": 0}
    config = transformers.AutoConfig.for_model(family, initializer_range=0.3, **sizes | options)
    torch.manual_seed(0)
    transformers.AutoModelForCausalLM.from_config(config).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return str(folder)


def tokenizer_with(**options):
    return transformers.AutoTokenizer.from_pretrained(tiny_language_model(), **options)


def trained_with(name, folder):
    trees = sample("ccg", "dev")[:10]
    return train(trees, trees, out=folder, language_model=name, size=4, reader_size=4, epochs=1)


@pytest.mark.parametrize(
    ("family", "options", "keeps_memory"),
    [
        ("gpt2", {"n_positions": 6}, True),
        ("gpt_neox", {"intermediate_size": 8, "rotary_pct": 0.5}, True),
        ("llama", {"intermediate_size": 8, "rope_theta": 50_000_000}, True),
        ("mistral", {"intermediate_size": 8, "num_key_value_heads": 1, "sliding_window": 3}, True),
        ("opt", {"ffn_dim": 8, "word_embed_proj_dim": 4, "do_layer_norm_before": False}, True),
        ("mpt", {"max_seq_len": 6}, True),
        ("mamba", {}, False),
    ],
)
@torch.inference_mode()
def test_a_family_is_read_as_the_library_reads_it(tmp_path, family, options, keeps_memory):
    model = language_model(saved(tmp_path, family, **options))
    plain = transformers.AutoModelForCausalLM.from_pretrained(tmp_path)
    [(_, states, logits)] = model.predict(Ragged.of([[9, 8, 7]]), CPU)
    assert states.shape == (4, model.width)
    wanted = plain(torch.tensor([[model.start, 9, 8, 7]])).logits[0]
    torch.testing.assert_close(logits, wanted, atol=1e-4, rtol=0)

    continuer = Continuer(model, CPU)
    assert (continuer.empty.memory is not None) == keeps_memory
    prefixes = [continuer.empty] * 3
    for sequences in (
        [[9], [9, 8, 7], []],
        [[9, 8], [9, 8, 7, 6], [5]],
        [[9, 3, 4], [9, 8], []],
        [[9, 3, 4, *range(10, 20)], [9, 8, 1], [2]],  # beyond some of the windows
    ):
        prefixes = continuer.continued(prefixes, sequences)
        for ours, theirs in zip(prefixes, continuer.reread(sequences), strict=True):
            torch.testing.assert_close(ours[:3], theirs[:3], atol=1e-3, rtol=0)


def test_a_tokenizer_that_adds_a_space_trains_and_generates(tmp_path):
    name = saved(tmp_path / "causal", tokenizer=tokenizer_with(add_prefix_space=True))
    parser = Parser.load(trained_with(name, tmp_path / "model"))
    assert all(0 < row.lm_surprisal < 100 for row in parser.surprisal(TEXT, beam=2)[:-1])
    assert next(parser.generate(1, seed=0, max_words=4)).status == "ok"


def test_a_chat_model_is_read_as_a_document_unless_it_was_trained_otherwise(tmp_path):
    tokenizer = tokenizer_with(bos_token="<|im_start|>", eos_token="<|im_end|>")
    ids = {"bos_token_id": tokenizer.bos_token_id, "eos_token_id": tokenizer.eos_token_id}
    folder = trained_with(saved(tmp_path / "chat", tokenizer=tokenizer, **ids), tmp_path / "model")
    start = Parser.load(folder).model.language_model.start
    assert start == tokenizer.convert_tokens_to_ids("<|endoftext|>") != tokenizer.bos_token_id
    pin = json.loads((folder / "model.json").read_text())["language_model"]
    del pin["start"]
    edit(folder / "model.json", format=3, language_model=pin)
    assert Parser.load(folder).model.language_model.start == tokenizer.bos_token_id


def test_a_start_token_that_has_no_vector_is_never_used(tmp_path):
    pieces = len(tokenizer_with())
    late = tokenizer_with(bos_token="<late>")
    assert language_model(saved(tmp_path / "a", tokenizer=late, vocab_size=pieces)).start == 0
    vocabulary = json.loads(late.backend_tokenizer.to_str())["model"]["vocab"]
    vocabulary["ordinary"] = vocabulary.pop("<|endoftext|>")
    only_late = transformers.GPT2Tokenizer(vocabulary, [])
    with pytest.raises(CcgRnngError, match="no start or end token that the model has a vector"):
        language_model(saved(tmp_path / "b", tokenizer=only_late, vocab_size=pieces))


def test_a_tokenizer_needs_no_configuration(tmp_path):
    folder = shutil.copytree(tiny_language_model(), tmp_path / "causal")
    (folder / "tokenizer_config.json").unlink()
    bare, whole = (language_model(str(name)) for name in (folder, tiny_language_model()))
    assert bare.encode([(TEXT, [])]).values.tolist() == whole.encode([(TEXT, [])]).values.tolist()


def test_a_sentencepiece_model_alone_loads_or_names_the_package_that_it_needs(tmp_path):
    name = saved(tmp_path, "llama", intermediate_size=8)
    for path in tmp_path.glob("tokenizer*"):
        path.unlink()
    with Path(name, "tokenizer.model").open("wb") as file:
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=iter([TEXT]),
            model_writer=file,
            model_type="bpe",
            vocab_size=290,
            byte_fallback=True,
            minloglevel=2,
        )
    if transformers.utils.is_protobuf_available():
        assert language_model(name).start == 1
    else:
        with pytest.raises(CcgRnngError, match="pip install protobuf"):
            language_model(name)
