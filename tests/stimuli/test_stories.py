"""A model that reads context must never lose it in silence. ` / ` stands between rows."""

import pytest

from ccg_rnng.errors import CcgRnngError
from ccg_rnng.sentence import Context
from ccg_rnng.settings import Settings
from tests.stimuli.test_layouts import keywords
from tests.surprisal.bigram import Bigram

WORDS = "1,1,Owls / 1,2,hunt. / 1,1,Mice / 1,2,hide."
SENTENCES = "1,1,Owls hunt. / 1,2,Mice hide."


class InContext(Bigram):
    settings = Settings(language_model="any", window="passage")

    def context_after(self, sentence):
        self.contexts.append(sentence.text)
        return Context((1,))

    def _measures(self, tokens):
        rows = super()._measures(tokens)
        for row in rows:
            row.lm_surprisal = row.lm_entropy = 1.0
        return rows


@pytest.fixture
def contexts(run):
    def contexts(table, options=""):
        parser = InContext()
        parser.contexts = []
        run(table.replace(" / ", "\n"), parser=parser, **keywords(options))
        return parser.contexts

    return contexts


@pytest.mark.parametrize(
    ("table", "options"),
    [
        (f"item,position,word / {WORDS}", ""),
        (f"item,position,word / {WORDS}", "--order position"),
        (f"tale,position,word / {WORDS}", "--group tale"),
        (f"item,sentence_id,sentence / {SENTENCES}", ""),
        (f"trial,n,sentence / {SENTENCES}", ""),
        ("item,sent_no,text / 1,2,Mice hide. / 2,1,Go on. / 1,1,Owls hunt.", ""),
    ],
)
def test_sentences_of_one_item_are_refused_with_both_readings(contexts, table, options):
    with pytest.raises(CcgRnngError, match="Say which is meant") as refusal:
        contexts(table, options)
    apart, joined = (line for line in str(refusal.value).splitlines() if line.startswith("  --"))
    assert (contexts(table, apart), contexts(table, joined)) == ([], ["Owls hunt."])
    assert contexts(table, f"{options} --window sentence") == []


@pytest.mark.parametrize(
    "table",
    [
        f"rt,position,word / {WORDS}",
        f"rt,sentence_id,sentence / {SENTENCES}",
        "sentence_id,word / 1,Owls / 1,hunt. / 2,Mice / 2,hide.",
    ],
)
def test_numbered_sentences_with_no_item_get_a_warning(contexts, caplog, table):
    assert contexts(table) == []
    [warning] = [record for record in caplog.records if record.levelname == "WARNING"]
    caplog.clear()
    joined, apart = map(str, warning.args)
    assert (contexts(table, joined), contexts(table, apart)) == (["Owls hunt."], [])
    assert "WARNING" not in caplog.text


@pytest.mark.parametrize(
    "table",
    [
        "item,sentence / 1,Owls hunt. / 1,Owls hunted.",
        "item,condition,sentence_id,sentence / 1,a,1,Owls hunt. / 1,b,2,Owls hunted.",
        "id,sentence / 1,Owls hunt. / 2,Mice hide.",
        "item,position,word / 1,1,Owls / 1,2,hunt. / 1,1,Owls / 1,2,hunt.",
    ],
)
def test_versions_and_repeats_are_no_story(contexts, caplog, table):
    assert contexts(table) == [] and "WARNING" not in caplog.text
