"""Confusions, saved parses and the page of the worst sentences."""

import json
import re
from html.parser import HTMLParser

import pytest

from ccg_rnng import CcgRnngError, Parser, Tree, evaluate, read_treebank, resources
from ccg_rnng.evaluation import read_sentences
from ccg_rnng.evaluation.differences import worst_sentences
from ccg_rnng.evaluation.page import error_page
from ccg_rnng.parser.parsing import Parsing
from tests.evaluation.test_ccg import FLAT, GOLD, MISTAGGED, RAISED, UNRULY
from tests.formats.samples import read, written
from tests.semantics.derivations import derivation

DEV = resources.DATA / "sample-dev.auto"


class Page(HTMLParser):
    def __init__(self, source):
        super().__init__()
        self.tags, self.text = set(), []
        self.feed(source)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)

    def handle_data(self, data):
        self.text.append(data)


def marked_labels(page):
    """Those of each picture."""
    return [
        re.findall(r'<rect class="mark"[^>]*>\n<text[^>]*>([^<]*)', picture)
        for picture in page.split("<svg")[1:]
    ]


def test_confusions_are_counted_and_leave_out_failed_parses():
    report = evaluate([GOLD] * 5, [UNRULY, MISTAGGED, FLAT, MISTAGGED, RAISED])
    assert report["supertag_confusions"] == [
        {"gold": r"(S[dcl]\NP)/NP", "predicted": r"(S[b]\NP)/NP", "count": 2},
        {"gold": r"(S[dcl]\NP)/NP", "predicted": "PP/NP", "count": 1},
    ]
    assert re.search(r"\n\(S\[dcl]\\NP\)/NP +PP/NP +1\n", str(report))


def test_what_a_stagged_file_overlooks_is_no_confusion(tmp_path):
    (tmp_path / "a.stagged").write_text("the||NP[nb]/N owl||NP")
    parse = derivation("< ? the:NP/N owl:N >")
    report = evaluate(read_sentences(tmp_path / "a.stagged"), [parse])
    assert report["supertag_confusions"] == [{"gold": "NP", "predicted": "N", "count": 1}]
    assert marked_labels(error_page(report)) == [["N"]]


def test_the_worst_come_first_and_keep_their_numbers_in_the_gold_standard():
    report = evaluate([FLAT, *[GOLD] * 4], [GOLD, RAISED, GOLD, FLAT, MISTAGGED])
    assert [each.number for each in worst_sentences(report, 9)] == [5, 4, 2]
    page = error_page(report, 2)
    assert re.findall(r"<h2>Sentence (\d+)", page) == ["5", "4"]
    assert "Not parsed: no-parse" in page
    assert "<h2>" not in error_page(evaluate([GOLD], [GOLD]))
    with pytest.raises(CcgRnngError, match="at least one"):
        error_page(report, 0)


def test_only_the_nodes_that_differ_are_marked():
    page = error_page(evaluate([GOLD], [RAISED]))
    assert marked_labels(page) == [[r"S[dcl]\NP"], [r"S/(S\NP)", "S[dcl]/NP"]]


def test_what_evalb_overlooks_is_not_marked():
    gold = read("(S (NP-SBJ (NP (NN Owls))) (VP (VB woke) (PRT (RP up))) (. .))")
    parse = read("(S (NP (XX Owls)) (VP (XX woke) (ADVP (PP (XX up))) (XX .)))")
    assert marked_labels(error_page(evaluate(gold, parse))) == [["NP"], ["PP"]]


@pytest.mark.parametrize("format", ["deps", "parg"])
@pytest.mark.parametrize("predicted", ["auto", "parg"])
def test_dependencies_that_differ(tmp_path, format, predicted):
    (tmp_path / "gold").write_text(written([GOLD], format))
    (tmp_path / "pred").write_text(written([UNRULY], predicted))
    report = evaluate(read_sentences(tmp_path / "gold"), read_sentences(tmp_path / "pred"))
    [found] = worst_sentences(report, 1)
    assert [(each.slot, each.argument) for each in found.gold.dependencies] == [(1, 0), (2, 2)]
    assert [str(each.category) for each in found.predicted.dependencies] == ["PP/NP"]
    assert {"owls", "eat", "mice", "PP/NP"} <= set(Page(error_page(report)).text)


def test_words_and_ids_stay_text():
    def hostile(tree):
        words = {"owls": "<b>", "eat": "</svg><script>", "mice": '"&amp;\x00'}
        renamed = tree.fold(lambda n, below: Tree(n.label, tuple(below), words.get(n.word, "")))
        return renamed.noted(id="<i>")

    failed = hostile(FLAT).noted(status="<u>", id="2")
    page = Page(error_page(evaluate([hostile(GOLD)] * 2, [hostile(MISTAGGED), failed])))
    assert page.tags.isdisjoint({"b", "script", "i", "u"})
    assert {"<b>", "</svg><script>", '"&amp;-U+0000-', "ID <i>"} <= set(page.text)


@pytest.mark.parametrize("options", [{}, {"grammar": "cfg"}, {"preset": "tagami-bekki"}], ids=str)
def test_saved_parses_give_the_same_scores_and_sentences(cli, trained, tmp_path, options):
    gold, saved = DEV.with_suffix(".ptb") if "grammar" in options else DEV, tmp_path / "parses"
    found = []
    for source in ("--model", trained(**options), "--save-parses", saved), ("--pred", saved):
        page = tmp_path / f"{source[0]}.html"
        result = cli("evaluate", gold, *source, "--beam", 1, "--html", page, "--worst", 3, "--json")
        report, marks = json.loads(result.stdout), marked_labels(page.read_text(encoding="utf-8"))
        found.append((report["bracket_f1"], report.get("supertag_confusions"), marks))
    assert found[0] == found[1]
    assert len(marks) == 6 and any(marks)


def test_an_output_that_cannot_be_written_is_refused_before_the_work(cli, tmp_path):
    (gold := tmp_path / "gold").write_text(written([GOLD], "auto"))
    for outputs, message in [
        (("--html", gold), "would change an input"),
        (("--html", tmp_path / "a", "--save-parses", tmp_path / "a"), "the other output"),
        (("--save-parses", tmp_path / "no" / "a"), "no folder"),
    ]:
        assert message in cli("evaluate", gold, "--model", "missing", *outputs).stderr


@pytest.mark.parametrize("option", ["--html", "--save-parses"])
def test_a_full_disk_leaves_the_earlier_file(cli, trained, tmp_path, option):
    resource = pytest.importorskip("resource")
    (earlier := tmp_path / "earlier").write_text("kept")
    model, limits = trained(), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1000, limits[1]))
    try:
        result = cli("evaluate", DEV, "--model", model, "--beam", 1, option, earlier)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert result.exit_code == 2 and "could not be saved" in result.stderr
    assert list(tmp_path.iterdir()) == [earlier] and earlier.read_text() == "kept"


def test_a_page_is_written_through_a_link(cli, tmp_path):
    (link := tmp_path / "link").symlink_to(page := tmp_path / "page")
    cli("evaluate", DEV, "--pred", DEV, "--html", link)
    assert link.is_symlink() and "Parsing errors" in page.read_text(encoding="utf-8")


def test_the_second_search_can_be_skipped(trained, monkeypatch):
    parser, gold = Parser.load(trained()), list(read_treebank(DEV))[:3]
    whole = parser.evaluate(gold).as_dict()
    monkeypatch.delattr(Parsing, "sentence_log_probs")
    assert whole.pop("word_perplexity") > 1
    assert parser.evaluate(gold, perplexity=False).as_dict() == whole
