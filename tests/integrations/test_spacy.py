import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from ccg_rnng import Parser

spacy = pytest.importorskip("spacy")

TEXTS = ["Cats  chase (the) mice.\nDogs don't bark.", "", " \n", "Birds sleep."]


def pipeline(**config):
    nlp = spacy.blank("en")
    nlp.add_pipe("sentencizer")
    nlp.add_pipe("ccg_rnng", config=config)
    return nlp


def results(docs):
    return [([s._.derivation for s in doc.sents], [t._.category for t in doc]) for doc in docs]


@pytest.mark.parametrize("options", [{}, {"grammar": "cfg"}])
def test_a_docs_own_tokens_are_parsed(trained, options):
    parser, nlp = Parser.load(trained(**options)), pipeline(model=str(trained(**options)))
    doc = nlp(TEXTS[0])
    for sentence in doc.sents:
        tokens, tree = [token for token in sentence if not token.is_space], sentence._.derivation
        assert tree == parser.parse([token.text for token in tokens]).tree
        for token, leaf in zip(tokens, tree.leaves, strict=True):
            assert (token._.category, token.idx) == (str(leaf.label), leaf.notes["from"])
    assert doc[1]._.category is None and doc[:2]._.derivation is None


def test_a_merged_token_is_one_word():
    nlp = pipeline(options={"root": "S"})
    doc = nlp("New York sleeps.", disable=["ccg_rnng"])
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[:2])
    [sentence] = nlp.get_pipe("ccg_rnng")(doc).sents
    assert sentence._.derivation.words == ("New York", "sleeps", ".")
    assert 0 < doc[1]._.confidence <= 1


def test_the_recipe_keeps_hyphenated_words_whole_and_otherwise_one_warning_comes(caplog):
    page = (Path(__file__).parents[2] / "docs" / "recipes.md").read_text(encoding="utf-8")
    exec(re.findall(r"```python\n(.*?)```", page, re.DOTALL)[-1], names := {})
    text, nlp = "The (well-fed) owl's mother-in-law is half-asleep.", names["nlp"]
    [sentence] = nlp(text).sents
    assert list(sentence._.derivation.words) == nlp.get_pipe("ccg_rnng").parser.tokenize(text)
    assert "token_match" not in caplog.text
    nlp.tokenizer = spacy.blank("en").tokenizer
    list(nlp.pipe([text, text]))
    assert caplog.text.count("token_match") == 1


def test_a_saved_pipeline_holds_its_model_and_runs_in_processes(trained, tmp_path):
    nlp = pipeline(model=str(shutil.copytree(trained(), tmp_path / "model")))
    expected = results(map(nlp, TEXTS))
    nlp.to_disk(tmp_path / "nlp")
    shutil.rmtree(tmp_path / "model")
    loaded = spacy.load(tmp_path / "nlp")
    assert results(loaded.pipe(TEXTS, n_process=2, batch_size=1)) == expected


def test_spacy_finds_the_component_without_loading_the_parser():
    script = """import spacy, sys
assert spacy.blank("en").has_factory("ccg_rnng") and "ccg_rnng.parser" not in sys.modules"""
    subprocess.run([sys.executable, "-c", script], check=True)
