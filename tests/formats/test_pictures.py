import shutil
import subprocess
from xml.etree import ElementTree

import pytest
from wcwidth import wcswidth

from ccg_rnng import RuleSet, Templates, to_svg
from tests.formats.samples import AWKWARD_WORDS, OWLS, OWLS_PENN, leaf, node, read, written
from tests.semantics.english import derived

PRINTABLE = [word for word in AWKWARD_WORDS if word.isprintable()]
AWKWARD = [node("S", leaf("NP", word), leaf(r"S\NP", word), id=word) for word in AWKWARD_WORDS]


def chain(words):
    tree = leaf("N", "owl")
    for _ in range(words - 1):
        tree = node("N", leaf("N/N", "old"), tree)
    return tree


def texts(svg):
    return [element.text for element in ElementTree.fromstring(svg).iterfind(".//{*}text")]


def test_the_proof_layout():
    assert written([OWLS], "text").splitlines() == [
        "ID=woods.1",
        "Owls        hunt       voles",
        "-----  --------------  -----",
        r"  N    (S[dcl]\NP)/NP    N",
        "--lex                  --lex",
        " NP                     NP",
        "       -------------------->",
        r"             S[dcl]\NP",
        "---------------------------<",
        "           S[dcl]",
        "",
    ]


def test_wide_characters_take_two_cells():
    tree = node("S", leaf("NP", "梟たちが"), leaf(r"S\NP", "鳴いた"))
    _, words, bars, *_ = written([tree], "text").splitlines()
    assert bars == "--------  ------"
    assert wcswidth(words) == len(bars)


def test_a_violation_is_marked():
    tree = node("PP", leaf("NP", "owls"), leaf("NP", "voles"))
    assert "---*\n" in written([tree], "text")
    assert "*" in texts(to_svg(tree))
    assert r"\ccgfault{2}" in written([tree], "latex")


def test_a_constituency_tree_is_drawn_with_its_own_tags():
    [tree] = read(f"(S {OWLS_PENN} (-LRB- -LRB-))")
    assert {"VP", "hunt", "-LRB-", "("} <= {*texts(to_svg(tree))}


def test_words_stay_text_in_svg_and_html():
    assert {*PRINTABLE} <= {*texts(written(AWKWARD, "svg"))}
    page = written(AWKWARD, "html")
    body = page[page.index("<body>") : page.index("</html>")]
    assert {*PRINTABLE} <= {*texts(body)}
    assert "<script" not in page


@pytest.mark.parametrize("format", ["text", "svg", "html", "latex"])
def test_a_very_deep_tree_leaves_its_neighbours_alone(format):
    assert written([OWLS, chain(2500), OWLS], format).count("woods.1") == 2


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_latex_compiles(tmp_path):
    trees = [*AWKWARD, chain(120), chain(400), *read(OWLS_PENN)]
    (tmp_path / "trees.tex").write_text(written(trees, "latex"), encoding="utf-8")
    command = ["pdflatex", "-halt-on-error", "-draftmode", "trees.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, stdin=subprocess.DEVNULL)
    assert done.returncode == 0, done.stdout[-500:]


@pytest.mark.skipif(not shutil.which("swipl"), reason="needs SWI-Prolog")
def test_prolog_loads_with_the_same_words(tmp_path):
    words = [word for word in PRINTABLE if "-" not in word and "\\/" not in word]
    (tmp_path / "trees.pl").write_text(written([leaf("N", w) for w in words], "prolog"), "utf-8")
    goal = "set_stream(user_output, encoding(utf8)), forall(ccg(_, t(_, Word, _)), writeln(Word))"
    command = ["swipl", "-q", "-g", goal, "-t", "halt", tmp_path / "trees.pl"]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", stdin=subprocess.DEVNULL)
    assert (done.stdout.splitlines(), done.stderr) == (words, "")


def test_a_tree_draws_itself_in_a_notebook():
    assert {"Owls", "S[dcl]"} <= {*texts(OWLS._repr_svg_())}


def test_latex_draws_modalities():
    page = written([node("S", leaf("S/*NP", "hunt"), leaf("NP", "mice"))], "latex")
    assert r"S/$_\star$NP" in page
    assert "⋆" not in page


@pytest.mark.parametrize("format", ["text", "svg", "html", "latex"])
def test_each_nodes_meaning_is_under_its_category(format):
    plain = derived("every owl slept")
    drawn = written([Templates.load("english").applied_to(plain, RuleSet.load())], format)
    forms = ["F1(x3)", "x1.owl(x1)", "x1.sleep(x1)", "all x2.(owl(x2)", "all x1.(owl(x1)"]
    assert all(form in drawn for form in forms)
    assert "owl(" not in written([plain], format)


def test_derive_shows_the_meanings_of_nodes_when_asked(cli, tmp_path):
    (tmp_path / "a.lex").write_text(":- S, NP\nBo => NP {bo}\nhoots => S\\NP {\\x.hoot(x)}\n")
    command = "derive", tmp_path / "a.lex", "--limit", 1
    assert "x1.hoot(x1)" not in cli(*command, input="Bo hoots").stdout
    lines = cli(*command, "--meanings", input="Bo hoots").stdout.splitlines()
    assert [line.split() for line in lines[3:5]] == [["NP", "S\\NP"], ["bo", "\\x1.hoot(x1)"]]
