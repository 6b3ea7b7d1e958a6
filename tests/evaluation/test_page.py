"""The page of errors, in a browser."""

from ccg_rnng import evaluate
from ccg_rnng.evaluation.page import error_page
from tests.evaluation.test_ccg import FLAT, GOLD, MISTAGGED, UNRULY

pytest_plugins = ["tests.browser"]

REPORT = evaluate([GOLD] * 25, [GOLD, UNRULY, FLAT, *[MISTAGGED] * 22])


def test_the_commonest_confusion_is_at_the_top_and_leads_to_its_sentences(open_page):
    page = open_page(error_page(REPORT, 2))
    first = page.locator("#confusions tr").nth(1)
    assert first.inner_text().split() == ["22", r"(S[dcl]\NP)/NP", r"(S[b]\NP)/NP", "eat"]
    assert first.bounding_box()["y"] < 400
    first.locator("a").click()
    examples = page.locator(":target")
    assert "20 of its 22 words" in examples.inner_text()
    assert examples.locator("th").all_inner_texts() == list(map(str, range(4, 24)))
    assert set(examples.locator("mark").all_inner_texts()) == {"eat"}
    examples.locator("th a").first.click()
    assert page.inner_text(":target h2") == "Sentence 4"


def test_paper_has_the_marks_and_whole_trees(open_page):
    page = open_page(error_page(REPORT, 2).replace("<details open>", "<details>"), width=200)
    page.emulate_media(media="print")
    style = "each => [getComputedStyle(each).printColorAdjust, getComputedStyle(each).borderStyle]"
    assert page.locator(".words .gold").first.evaluate(style) == ["exact", "solid"]
    assert page.locator(".words .predicted").first.evaluate(style) == ["exact", "dashed"]
    tree = page.locator("svg").first
    assert tree.is_visible() and tree.bounding_box()["width"] <= 200
