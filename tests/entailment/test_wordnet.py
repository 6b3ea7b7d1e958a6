import pytest

from ccg_rnng import CcgRnngError, entails
from ccg_rnng.entailment.wordnet import wordnet_thesaurus


class SmallThesaurus:
    def implies(self, word, other, part_of_speech):
        pairs = {"noun": ["owl bird", "hat clothing", "barn_owl bird"], "verb": ["hoot sing"]}
        return f"{word} {other}" in pairs.get(part_of_speech, ())

    def excludes(self, word, other, part_of_speech):
        return {word, other} == {"old", "red"}


@pytest.mark.parametrize(
    ("premise", "hypothesis", "answer"),
    [
        ("An owl hoots.", "A bird sings.", "entailment"),
        ("No bird sings.", "An owl hoots.", "contradiction"),
        ("Kim believes that Bo hoots.", "Kim believes that Bo sings.", "entailment"),
        ("Bo is an old owl.", "Bo is a red owl.", "contradiction"),
    ],
)
def test_a_thesaurus_adds_axioms(parser, premise, hypothesis, answer):
    assert entails(parser, premise, hypothesis).answer == "neutral"
    assert entails(parser, premise, hypothesis, wordnet=SmallThesaurus()).answer == answer


def test_hypernyms_run_one_way(parser):
    assert (
        entails(parser, "A bird slept.", "An owl slept.", wordnet=SmallThesaurus()).answer
        == "neutral"
    )


def test_without_the_data_one_line_says_how_to_get_it(cli, parser, monkeypatch):
    class Absent:
        def ensure_loaded(self):
            raise LookupError("many\nlines")

    monkeypatch.setattr("nltk.corpus.wordnet", Absent())
    wordnet_thesaurus.cache_clear()
    problem = '{"premises": ["Kim slept."], "hypothesis": "Kim slept."}'
    result = cli("entails", "english", "--wordnet", input=problem)
    assert (result.exit_code, result.stdout) == (2, "")
    assert result.stderr == "Error: to get WordNet, run: python -m nltk.downloader wordnet\n"


def test_the_real_wordnet():
    try:
        wordnet = wordnet_thesaurus()
    except CcgRnngError:
        pytest.skip("no WordNet in NLTK's data folder")
    assert wordnet.implies("owl", "animal", "noun") and not wordnet.implies("animal", "owl", "noun")
    assert wordnet.implies("sofa", "couch", "noun") and wordnet.implies("stroll", "walk", "verb")
    assert wordnet.excludes("wet", "dry", "adjective")
