"""Documents, tables and foreign text, through the commands and Python."""

import csv
import io
import json
import logging
from itertools import count, islice

import pytest

from ccg_rnng import CcgRnngError, Parser, read_treebank, write_treebank
from ccg_rnng.parser.language import LanguageCheck

WRAPPED = "The farmer who saw the dog chased\nthe cats. “Birds sleep.”\n"
TABLE = "id,sentence\n1,Cats sleep.\n2,Dogs bark.\n"
GERMAN = ["Der Fährmann wartet heute am Ufer.", "Seine Schwester bringt ihm warmen Tee."]
JAPANESE = ["フェリーは六時に港を出た。"]


@pytest.fixture(scope="module")
def english():
    return Parser.load("english")


@pytest.fixture
def said(caplog, monkeypatch):
    monkeypatch.setattr(logging.getLogger("ccg_rnng"), "handlers", [])
    return lambda: [record.getMessage() for record in caplog.records]


def written(text, tree):
    return [text[leaf.notes["from"] : leaf.notes["to"]] for leaf in tree.leaves]


@pytest.mark.parametrize("options", [{}, {"grammar": "cfg"}])
def test_each_leaf_knows_its_characters(trained, options):
    parser = Parser.load(trained(**options))
    for source in (WRAPPED, io.StringIO(WRAPPED)):
        first, second = (parse.tree for parse in parser.parse_text(source))
        assert written(WRAPPED, first) == [*WRAPPED.split()[:8], "cats", "."]
        assert written(WRAPPED, second) == ["“", "Birds", "sleep", ".", "”"]
        assert second.notes["id"] == "2"
    for text in ("  Cats don’t sleep.", "Cats " * 1001):
        assert "".join(written(text, parser.parse(text).tree)) == text.replace(" ", "")
    assert "from" not in parser.parse(["Cats"]).tree.leaves[0].notes


def test_running_text_is_read_lazily(english):
    class Endless(io.TextIOBase):
        def readline(self, lines=count()):  # noqa: B008
            assert next(lines) < 50_000
            return "Cats sleep. Dogs\n"

    assert len(list(islice(english.parse_text(Endless()), 2))) == 2


@pytest.mark.parametrize("text", [b"Cats sleep.", io.BytesIO(b"Cats sleep."), None, ["Go", "."]])
def test_what_is_not_running_text_is_refused(english, text):
    with pytest.raises(CcgRnngError, match="a string or an open file"):
        list(english.parse_text(text))


@pytest.mark.parametrize("format", ["json", "prolog", "candc-xml", "jigg-xml"])
def test_formats_keep_offsets_and_confidence(english, tmp_path, format):
    tree = english.parse("“Cats” sleep.").tree
    write_treebank([tree], format, tmp_path / "tree")
    [again] = read_treebank(tmp_path / "tree")
    for key in ("from", "to", "confidence"):
        assert [leaf.notes[key] for leaf in again.leaves] == [w.notes[key] for w in tree.leaves]


@pytest.mark.parametrize("command", ["parse", "surprisal", "beam"])
def test_prose_gives_what_a_sentence_on_each_line_does(cli, trained, command):
    lines = "The farmer who saw the dog chased the cats.\n“Birds sleep.”\n"
    clean = cli(command, trained(), input=lines)
    prose = cli(command, trained(), "--prose", input=WRAPPED)
    if command == "surprisal":  # but for `part`, since each line is a passage
        found, expected = (
            csv.DictReader(io.StringIO(x.stdout), delimiter="\t") for x in (prose, clean)
        )
        assert list(found) == [row | {"part": row["sentence"]} for row in expected]
    else:
        assert prose.stdout == clean.stdout
    notes = [line.partition(":")[0] for line in (prose.stderr + clean.stderr).splitlines()]
    assert notes == ["each sentence is read alone"] * (command != "parse")
    assert cli(command, trained(), input=WRAPPED).stderr.count("--prose") == 1
    stated = ["--rows", "lines"] if command == "surprisal" else ["--lines"]
    assert cli(command, trained(), *stated, input=WRAPPED).stderr == ""
    assert "table" in cli(command, trained(), "--prose", input=TABLE).stderr


def test_the_commands_offsets_are_in_the_whole_text_or_else_in_the_line(cli, trained):
    def first_word(*options):
        text = "\ufeffCats sleep.\r\n Dogs bark.\r\n"
        output = cli("parse", trained(), "--format", "json", *options, input=text).stdout
        return json.loads(output.splitlines()[1])["nodes"][0]["from"]

    assert (first_word("--prose"), first_word()) == (13, 1)


def test_a_paragraph_on_a_line_is_not_one_sentence(cli, trained):
    assert "--prose" in cli("parse", trained(), input="Cats sleep. Dogs bark. Birds eat.").stderr


@pytest.mark.parametrize("command", ["parse", "beam"])
def test_a_table_is_refused(cli, trained, command):
    result = cli(command, trained(), input=TABLE)
    assert (result.exit_code, result.stdout) == (2, "") and "this is a table" in result.stderr
    assert cli(command, trained(), "--lines", input=TABLE).exit_code == 0


def test_an_open_file_is_checked_too(english, said):
    with pytest.raises(CcgRnngError, match="this is a table"):
        list(english.parse_all(io.StringIO(TABLE)))
    assert len(list(english.parse_all(io.StringIO(WRAPPED)))) == 2
    assert ["parse_text" in message for message in said()] == [True]


@pytest.mark.parametrize(
    "sentences",
    [
        GERMAN,
        JAPANESE,
        ["Паром ушёл утром."],
        ["Το πλοίο έφυγε νωρίς."],
        [
            "Le bateau quitte chaque matin son petit port.",
            "Personne ne sait pourquoi il revient.",
            "Nous avons attendu deux heures sous la pluie.",
        ],
    ],
)
def test_another_language_is_named_once_and_still_parsed(english, said, sentences):
    parses = list(Parser(english.model).parse_all(["The ferry left.", *sentences * 3]))
    assert [parse.status for parse in parses] == ["ok"] * (1 + 3 * len(sentences))
    assert ["this model was trained on" in message for message in said()] == [True]


@pytest.mark.parametrize("command", ["parse", "surprisal", "beam"])
def test_each_command_says_so(cli, trained, command):
    result = cli(command, trained(), input="\n".join(JAPANESE * 2))
    assert result.exit_code == 0 and result.stderr.count("Japanese or Chinese script") == 1


ODD_ENGLISH = [
    "omg lol cant wait 4 tmrw @zq_fan #hyped",
    "Phosphorylated IκBα undergoes ubiquitin-dependent proteasomal degradation.",
    "Nguyen Thi Huong, Krzysztof Wojciechowski, Oluwaseun Adeyemi, Xu Zhiyuan",
    "She whispered ありがとうございました and left.",
    "He calls it Schadenfreude, or joie de vivre.",
    "The florp snerked a vimble.",
    "A zib was tulvering the quoll.",
    "The dax that the fep gorped is mipping.",
    "THE FERRY LEFT AT SIX",
    *("blick", "snarp", "vonk", "frum", "zorb", "plizz", "krell", "α", "12 + 7"),
]


def test_odd_english_raises_no_alarm(english, said):
    for sentences in (ODD_ENGLISH * 5, *([each] for each in ODD_ENGLISH)):
        list(LanguageCheck(english.model.vocabulary).each(map(english.tokenize, sentences)))
    assert said() == []


@pytest.mark.parametrize("name", ["masc/dev", "genia/dev.ptb", "gum-cfg/dev.ptb.gz"])
def test_real_english_raises_no_alarm(english, said, real_data, name):
    trees = read_treebank(real_data / name)
    list(LanguageCheck(english.model.vocabulary).each(tree.words for tree in trees))
    assert not any("trained on" in message for message in said())
