import subprocess
import sys
from itertools import permutations
from pathlib import Path

import pytest

from ccg_rnng.formats import FORMATS
from ccg_rnng.lexicon.lexicon import Lexicon
from ccg_rnng.resources import DATA

ROOT = Path(__file__).parents[2]
OWLS = ROOT / "examples" / "owls.lex"
SENTENCE = "Kim saw and Lee fed a mouse\n"
READABLE = ("auto", "ptb", "json", "prolog", "candc-xml", "jigg-xml", "ja")


def test_the_tutorial_shows_what_is_printed(cli):
    printed = cli("derive", OWLS, "--distinct", input="every owl saw a mouse").stdout
    assert printed.endswith("all x1.(owl(x1) -> exists x2.(mouse(x2) & see(x1,x2)))\n\n")
    assert printed.rstrip() in (ROOT / "docs" / "tutorials/lexicons.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("format", FORMATS)
def test_every_format_is_written_and_derivations_pass_check(cli, format):
    written = cli("derive", OWLS, "--format", format, input=SENTENCE)
    assert written.exit_code == 0 and "mouse" in written.stdout
    if format in READABLE:
        count = int(cli("derive", OWLS, "--count", input=SENTENCE).stdout)
        assert (
            f"{count} of {count} der"
            in cli("check", "--rules", "nltk", input=written.stdout).stdout
        )


def test_the_example_derives_only_english_word_order():
    lexicon = Lexicon.load(OWLS)
    for sentence, others in [
        ("a owl sleeps", []),
        ("Kim saw a owl", ["a owl saw Kim"]),
        ("a owl near Kim sleeps", []),
        ("a owl that Kim saw sleeps", []),
    ]:
        orders = map(" ".join, permutations(sentence.split()))
        assert set(filter(lexicon.derive, orders)) == {sentence, *others}


def test_json_keeps_the_meanings(cli):
    written = cli("derive", OWLS, "--format", "json", input=SENTENCE).stdout
    again = cli("convert", "--format", "lambda", "--rules", "nltk", input=written)
    assert again.stdout == cli("derive", OWLS, "--format", "lambda", input=SENTENCE).stdout


def test_a_sentence_with_no_derivation_keeps_its_place(cli):
    text = "Kim sleeps\n\nKim snores\nLee sleeps\n"
    counted = cli("derive", OWLS, "--count", "--distinct", input=text)
    assert (counted.exit_code, counted.stdout.split()) == (1, ["1", "0", "1"])
    assert "<stdin>:3: the lexicon has no 'snores'" in counted.stderr
    assert "STATUS=no-derivation" in cli("derive", OWLS, "--format", "auto", input=text).stdout


def test_too_many_to_list(cli):
    text = "Kim saw a mouse" + " near a barn" * 14
    refused = cli("derive", OWLS, input=text)
    assert (refused.exit_code, refused.stdout) == (2, "") and "--limit" in refused.stderr
    assert cli("derive", OWLS, "--limit", 3, input=text).stdout.count("ID=1") == 3


def test_a_treebank_with_templates(cli):
    options = "--treebank", "--templates", "english", "--limit", 1, "--format", "lambda"
    found = cli("derive", DATA / "sample-dev.auto", *options, input="A letter from London")
    assert "(letter(x2) & from(x2,london))" in found.stdout


def test_neither_torch_nor_nltk_is_loaded():
    program = f"""
import sys
from ccg_rnng.cli import main
main(["derive", {str(OWLS)!r}], standalone_mode=False)
assert not {{"torch", "nltk", "numpy"}} & set(sys.modules)
"""
    done = subprocess.run([sys.executable, "-c", program], input=b"Kim sleeps", capture_output=True)
    assert done.returncode == 0 and b"sleep(kim)" in done.stdout
